//! A ball on the slate. Motion too small to follow is given up by degrees, so that no threshold makes a step.

use glam::DVec3;

use super::{Rebound, Twist, rigid};

/// Anything slower than this does not bounce, m/s. The bounce given up is a fraction of a micrometre.
pub const MIN_BOUNCE_SPEED: f64 = 1e-3;
/// A hop lower than this is not taken in full, which ends the endless series of bounces, m.
const MIN_HOP_HEIGHT: f64 = 1e-4;
/// A ball that rises slower than this share of the speed for [`MIN_HOP_HEIGHT`] does not hop at all.
const NO_HOP_SHARE: f64 = 0.8;

#[derive(Clone, Copy, Debug)]
pub struct Slate {
    pub restitution: f64,
    /// The cloth's sliding friction.
    pub friction: f64,
    pub gravity: f64,
}

impl Slate {
    /// The bounce of a falling ball.
    #[inline]
    pub fn bounce(&self, before: &Twist) -> Rebound {
        let friction_share = (-before.velocity.z / MIN_BOUNCE_SPEED - 1.0).clamp(0.0, 1.0);
        let mut rebound = rigid::impact(before, DVec3::Z, self.restitution, friction_share * self.friction);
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
    if rise == 0.0 || rise <= -MIN_BOUNCE_SPEED || height >= MIN_HOP_HEIGHT {
        return rise;
    }
    let min_hop_speed = (2.0 * gravity * MIN_HOP_HEIGHT).sqrt();
    let on_the_slate = rise.min((rise - NO_HOP_SHARE * min_hop_speed) / (1.0 - NO_HOP_SHARE)).max(0.0);
    on_the_slate + (rise - on_the_slate) * (height / MIN_HOP_HEIGHT).max(0.0)
}
