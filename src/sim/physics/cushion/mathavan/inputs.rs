//! What one impact on Mathavan's cushion starts from.

use glam::DVec2;

use crate::sim::physics::Twist;

/// A slip below this share of the approach speed has no direction worth following.
pub const NO_SLIP: f64 = 1e-5;

/// A ball that arrives, and the constants that it meets.
#[derive(Clone, Copy, Debug)]
pub struct MathavanImpact {
    pub before: Twist,
    /// The slip at the cushion as the ball arrives, over its approach speed. `cloth_slip` is scaled likewise.
    pub cushion_slip: DVec2,
    pub cloth_slip: DVec2,
    /// Cosine and sine of the contact's angle above the centre: C and S in the equations.
    pub tilt: DVec2,
    pub restitution: f64,
    pub friction: f64,
    pub cloth_friction: f64,
}
