//! A Hertz spring, k d^1.5, with damping in proportion to d^0.25 times the closing speed. That makes its restitution
//! the same at every speed.

use crate::sim::math::{acos, exp, log};

/// An elastic contact lasts this many times its greatest deflection over its closing speed.
pub const HERTZ_TIME: f64 = 2.943;
/// Steps in one contact. This keeps two balls' velocities within 0.1 % of the striking speed.
pub const STEPS_PER_CONTACT: f64 = 40.0;
/// This damping ratio gives a restitution of 0.014. More would need ever shorter steps.
const MAX_DAMPING_RATIO: f64 = 4.0;

/// The force of the spring and its damper, N. It is negative where they would pull.
#[inline]
pub fn force(stiffness: f64, damping: f64, deflection: f64, approach: f64) -> f64 {
    let root = deflection.sqrt();
    stiffness * deflection * root + damping * root.sqrt() * approach
}

/// The damper that gives a damping ratio, between bodies of this reduced mass.
#[inline]
pub fn damping(ratio: f64, mass: f64, stiffness: f64) -> f64 {
    ratio * (5.0 * mass * stiffness).sqrt()
}

/// Damping is integrated to first order only, so the more there is, the shorter the step: by this factor.
#[inline]
pub fn step_divisor(ratio: f64) -> f64 {
    1.0 + 10.0 * ratio
}

/// The damping ratio at which a spring that cannot pull has the given restitution.
///
/// In the variable d^1.25 the Hertz contact follows the same path through phase space as a linear one, whose
/// restitution is exp(-2 ζ acos ζ / √(1 - ζ²)) (Schwager and Pöschel, 2007).
pub fn damping_ratio(restitution: f64) -> f64 {
    /// These narrow the ratio to under 1e-9, far below the integrator's error.
    const BISECTIONS: usize = 32;
    let restitution_at = |ratio: f64| {
        let root = (1.0 - ratio * ratio).abs().sqrt();
        let angle = if ratio < 1.0 { acos(ratio) } else { log(ratio + root) };
        exp(-2.0 * ratio * if root > 0.0 { angle / root } else { 1.0 })
    };
    let mut low = 0.0;
    let mut high = MAX_DAMPING_RATIO;
    for _ in 0..BISECTIONS {
        let middle = 0.5 * (low + high);
        if restitution_at(middle) > restitution {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}
