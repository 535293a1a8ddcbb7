//! What every cushion model starts from: the rail's frame, and where the nose touches the ball.

use glam::{DVec2, DVec3};

use crate::sim::model::{BallState, Body};
use crate::sim::physics::Twist;

/// The rail's frame, as seen from the table's.
#[derive(Clone, Copy, Debug)]
pub struct RailFrame {
    along: DVec2,
}

impl RailFrame {
    /// `outward` points from the cushion to the ball.
    #[inline]
    pub fn facing(outward: DVec2) -> Self {
        Self { along: outward.perp() }
    }

    #[inline]
    pub fn enter(&self, ball: &BallState, radius: f64) -> Twist {
        let turn = |vector: DVec3| (self.along * DVec2::new(1.0, -1.0)).rotate(vector.truncate()).extend(vector.z);
        Twist { velocity: turn(ball.velocity), surface: turn(ball.spin) * radius }
    }

    #[inline]
    pub fn leave(&self, twist: &Twist, position: DVec3, radius: f64) -> BallState {
        let turn = |vector: DVec3| self.along.rotate(vector.truncate()).extend(vector.z);
        BallState { position, velocity: turn(twist.velocity), spin: turn(twist.surface) * (1.0 / radius) }
    }
}

/// The normal from nose to centre, given the cosine and sine of the contact's angle above the centre.
#[inline]
pub fn normal(tilt: DVec2) -> DVec3 {
    DVec3::new(0.0, -tilt.x, -tilt.y)
}

/// Where the nose meets a ball.
#[derive(Clone, Copy, Debug)]
pub struct NoseContact {
    /// The ball's radius, m.
    pub radius: f64,
    /// Cosine and sine of the contact's angle above the centre.
    pub tilt: DVec2,
    pub on_cloth: bool,
}

impl NoseContact {
    #[inline]
    pub fn on_cloth(body: &Body) -> Self {
        Self { radius: body.radius, tilt: body.nose, on_cloth: true }
    }
}

/// A restitution that falls in proportion to the approach speed.
pub fn falling_restitution(at_rest: f64, fall: f64, before: &Twist) -> f64 {
    (at_rest - fall * before.velocity.y.max(0.0)).max(0.0)
}
