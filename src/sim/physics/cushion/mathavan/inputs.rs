//! What one impact on Mathavan's cushion starts from.

use glam::DVec2;

use crate::sim::physics::Twist;

/// A slip below this has no direction worth following.
pub const NO_SLIP: f64 = 1e-5;

/// A ball that arrives, and the constants that it meets.
#[derive(Clone, Copy, Debug)]
pub struct MathavanImpact {
    pub before: Twist,
    /// As it arrives, over its approach speed.
    pub cushion_slip: DVec2,
    pub cloth_slip: DVec2,
    /// C and S.
    pub tilt: DVec2,
    pub restitution: f64,
    pub friction: f64,
    pub cloth_friction: f64,
}
