//! What one impact on the compliant cushion starts from.

use glam::DVec2;

use crate::sim::physics::Twist;

/// How long an undamped impact lasts, in the scaled time.
pub const HERTZ_TIME: f64 = 2.943;

/// A ball that arrives, and the constants that it meets, scaled.
#[derive(Clone, Copy, Debug)]
pub struct CompliantImpact {
    pub before: Twist,
    /// The unit of speed, m/s.
    pub approach: f64,
    /// The unit of time, s.
    pub time_unit: f64,
    /// The unit of length, in radii.
    pub length_unit: f64,
    /// Cosine and sine of the contact's angle above the centre, before any rubber is dragged.
    pub tilt: DVec2,
    pub on_cloth: bool,
    pub damping: f64,
    pub friction: f64,
    pub shear_stiffness: DVec2,
    pub shear_time: f64,
    pub coupling: f64,
    pub cloth_friction: f64,
}
