//! One cushion impact on its own, in the rail's frame: x along the cushion, y into it.

use glam::DVec3;

use crate::error::{Error, Result};
use crate::math::brief;
use crate::model::{Body, MAX_SPEED, Params};
use crate::physics::{Rebound, Twist, cushion};

/// A ball on the cloth, about to meet a cushion.
pub fn approach(velocity: [f64; 2], spin: [f64; 3], radius: f64) -> Result<Twist> {
    /// Slower than this, scaling by the approach speed would overflow, m/s.
    const SLOWEST: f64 = 1e-9;
    let twist = Twist { velocity: DVec3::new(velocity[0], velocity[1], 0.0), surface: DVec3::from(spin) * radius };
    for (field, vector) in [("velocity", twist.velocity), ("spin", twist.surface)] {
        if !(0.0..=MAX_SPEED).contains(&vector.length()) {
            let speed = brief(vector.length(), 6);
            return Err(Error::limit(format!("a speed of {speed} m/s is over the limit of {MAX_SPEED} m/s")).at(field));
        }
    }
    if velocity[1] < SLOWEST {
        return Err(Error::invalid(
            "velocity",
            format!("VY is {}; the ball must move into the cushion, so make it positive", velocity[1]),
        ));
    }
    Ok(twist)
}

/// What the chosen model does to a ball on the cloth, before the slate acts.
pub fn rebound(params: &Params, before: &Twist) -> Rebound {
    cushion::impact(&params.cushion, before, Body::new(params, None).nose, true)
}
