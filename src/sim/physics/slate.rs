//! A ball on the slate. Motion too small to follow is given up by degrees, so that no threshold makes a step.

use glam::DVec3;

use super::{Rebound, Twist, rigid};

/// Anything slower than this does not bounce, m/s. The bounce given up is a fraction of a micrometre.
pub const LEAST_BOUNCE: f64 = 1e-3;
/// A hop lower than this is not taken in full, which ends the endless series of bounces, m.
const LEAST_HOP: f64 = 1e-4;
/// Below this share of the least hop's speed, none of it is taken.
const NO_HOP: f64 = 0.8;

#[derive(Clone, Copy, Debug)]
pub struct Slate {
    pub restitution: f64,
    /// The cloth's, for sliding.
    pub friction: f64,
    pub gravity: f64,
}

impl Slate {
    /// The bounce of a falling ball.
    pub fn bounce(&self, before: &Twist) -> Rebound {
        let grip = (-before.velocity.z / LEAST_BOUNCE - 1.0).clamp(0.0, 1.0);
        let mut rebound = rigid::impact(before, DVec3::Z, self.restitution, grip * self.friction);
        let rise = rebound.after.velocity.z;
        let kept = rise_kept(rise, 0.0, self.gravity);
        rebound.after.velocity.z = kept;
        rebound.loss += 0.5 * (rise * rise - kept * kept);
        rebound
    }
}

/// What a ball keeps of the vertical velocity that a contact leaves it, with its lowest point at `height`.
#[inline]
pub fn rise_kept(rise: f64, height: f64, gravity: f64) -> f64 {
    if rise == 0.0 || rise <= -LEAST_BOUNCE || height >= LEAST_HOP {
        return rise;
    }
    let least = (2.0 * gravity * LEAST_HOP).sqrt();
    let on_the_slate = rise.min((rise - NO_HOP * least) / (1.0 - NO_HOP)).max(0.0);
    on_the_slate + (rise - on_the_slate) * (height / LEAST_HOP).max(0.0)
}
