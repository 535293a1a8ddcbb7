//! The cue's strike, with squirt (Alciatore, technical proofs ).

use glam::DVec3;

use super::{Rebound, Twist};
use crate::sim::math::heading;
use crate::sim::model::{Params, Strike};

/// The cue's direction of travel.
pub fn direction(strike: &Strike) -> DVec3 {
    let pitch = heading(strike.elevation_deg);
    (heading(strike.aim_deg) * pitch.x).extend(-pitch.y)
}

/// How the tip holds a ball.
#[derive(Clone, Copy, Debug)]
pub struct TipGrip {
    /// The cue's direction of travel.
    pub along: DVec3,
    /// The vector from the ball's centre to the tip, in radii.
    pub arm: DVec3,
    /// The impulse on the ball for each unit of impulse along the cue. The difference is squirt.
    pub thrust: DVec3,
    /// The tangent of the squirt angle, over the tip's offset.
    squirt: f64,
    /// The ball's mass over the reduced mass of cue and ball at the tip.
    pub compliance: f64,
}

impl TipGrip {
    #[inline]
    pub fn new(strike: &Strike, ball_mass: f64, params: &Params) -> Self {
        let cue = &params.cue;
        let along = direction(strike);
        let right = -heading(strike.aim_deg).perp().extend(0.0);
        let offset = strike.side * right + strike.top * right.cross(along);
        let offset_squared = strike.tip().length_squared();
        let depth = (1.0 - offset_squared).sqrt();
        let squirt = 2.5 * depth * cue.end_mass / (cue.end_mass * (1.0 + 2.5 * depth * depth) + ball_mass);
        let compliance = 1.0 + ball_mass / cue.mass + 2.5 * offset_squared * (1.0 - depth * squirt);
        Self { along, arm: offset - depth * along, thrust: along - squirt * offset, squirt, compliance }
    }
}

/// The surface speed that a stroke's release adds to a ball that leaves at `speed`.
pub fn release(strike: &Strike, speed: f64) -> DVec3 {
    heading(strike.roll_deg).perp().extend(0.0) * (strike.roll * speed)
}

/// Strikes a ball at rest. The tip grips, and its restitution acts along the cue. The loss is negative: a gain.
pub fn strike(strike: &Strike, ball_mass: f64, params: &Params) -> Rebound {
    let TipGrip { arm, thrust, squirt, compliance, .. } = TipGrip::new(strike, ball_mass, params);
    let normal_impulse = (1.0 + params.cue.restitution) * strike.speed / compliance;
    let velocity = normal_impulse * thrust;
    let surface = 2.5 * arm.cross(velocity);
    let release = release(strike, velocity.length());
    let tip_work = 0.5 * velocity.dot(velocity + surface.cross(arm));
    let release_work = 0.4 * release.dot(surface + 0.5 * release);
    Rebound {
        after: Twist { velocity, surface: surface + release },
        normal_impulse,
        tangential_impulse: normal_impulse * squirt * strike.tip().length_squared().sqrt(),
        loss: -(tip_work + release_work),
        ..Rebound::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::math::degrees_of;

    fn struck(side: f64, top: f64, mass_ratio: f64) -> Twist {
        let mut params = Params::DEFAULT;
        params.cue.end_mass = params.ball.mass / mass_ratio;
        strike(&Strike { speed: 2.0, side, top, ..Strike::default() }, params.ball.mass, &params).after
    }

    #[test]
    fn squirt_matches_alciatores_worked_examples_and_points_away_from_the_tip() {
        for (mass_ratio, degrees) in [(15.0, 3.466), (20.0, 2.709), (40.0, 1.446)] {
            let after = struck(0.5, 0.0, mass_ratio);
            // The published values have three decimals.
            assert!((degrees_of(after.velocity.truncate()) - degrees).abs() < 5e-4);
            assert!(after.surface.z > 0.0);
        }
    }

    #[test]
    fn two_fifths_of_a_radius_above_centre_rolls_at_once() {
        let after = struck(0.0, 0.4, f64::INFINITY);
        assert!((after.surface.y - after.velocity.x).abs() < 1e-15);
    }
}
