//! Views that have work of their own to keep. Like panels, they change the scene only through actions.

pub mod calibrate;
mod contact_drawing;
pub mod impact;
pub mod validate;

#[derive(Default)]
pub struct Views {
    pub impact: impact::ImpactView,
    pub calibrate: calibrate::CalibrateView,
    pub validate: validate::ValidateView,
}
