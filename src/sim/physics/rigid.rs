//! A rigid ball against a fixed surface: the slate, Han's cushion, and any cushion met in the air.

use glam::DVec3;

use super::{Rebound, TANGENTIAL_COMPLIANCE, Twist};
use crate::sim::model::Regime;

/// The contact point's speed into a surface, and its slip along it. `normal` points from the surface to the ball.
#[inline]
pub fn approach_and_slip(before: &Twist, normal: DVec3) -> (f64, DVec3) {
    let contact = before.velocity - before.surface.cross(normal);
    let approach = -contact.dot(normal);
    (approach, contact + approach * normal)
}

/// Newton's restitution with Coulomb friction, which can stop the slip but not reverse it.
#[inline(always)]
pub fn impact(before: &Twist, normal: DVec3, restitution: f64, friction: f64) -> Rebound {
    let (approach, slip) = approach_and_slip(before, normal);
    let to_stop = slip.length() / TANGENTIAL_COMPLIANCE;
    let limit = friction * (1.0 + restitution) * approach;
    let regime = if limit < to_stop { Regime::Slip } else { Regime::Stick };
    rebound(before, normal, restitution, limit.min(to_stop), regime)
}

/// Completes an impact, given the impulse that friction sets against the slip.
#[inline(always)]
pub fn rebound(before: &Twist, normal: DVec3, restitution: f64, tangential_impulse: f64, regime: Regime) -> Rebound {
    let (approach, slip) = approach_and_slip(before, normal);
    let slip_speed = slip.length();
    let normal_impulse = (1.0 + restitution) * approach;
    let friction = if slip_speed > 0.0 { slip * (-tangential_impulse / slip_speed) } else { DVec3::ZERO };
    // An impulse does work at the mean of the contact's speeds before and after it.
    let mean_approach = 0.5 * (1.0 - restitution) * approach;
    let mean_slip = slip_speed - 0.5 * TANGENTIAL_COMPLIANCE * tangential_impulse;
    Rebound {
        after: Twist {
            velocity: before.velocity + normal_impulse * normal + friction,
            surface: before.surface - 2.5 * normal.cross(friction),
        },
        normal_impulse,
        tangential_impulse: tangential_impulse.abs(),
        loss: normal_impulse * mean_approach + tangential_impulse * mean_slip,
        regime: Some(regime),
        exhausted: false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slate_does_not_change_the_final_rolling_velocity() {
        let before = Twist { velocity: DVec3::new(1.0, 0.4, -1.5), surface: DVec3::new(2.0, -3.0, 0.5) };
        let rolling = |twist: &Twist| (5.0 * twist.velocity + 2.0 * twist.surface.cross(DVec3::Z)).truncate() / 7.0;
        for friction in [0.05, 2.0] {
            let out = impact(&before, DVec3::Z, 0.6, friction);
            assert!(rolling(&out.after).distance(rolling(&before)) < 1e-15);
            assert!((out.after.velocity.z - 0.9).abs() < 1e-15);
            assert!((before.energy() - out.after.energy() - out.loss).abs() < 1e-14);
        }
    }
}
