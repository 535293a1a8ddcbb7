//! Ball against ball, with throw (Alciatore, technical proof A-14, extended to unequal balls).

use glam::DVec3;

use super::TANGENTIAL_COMPLIANCE;
use crate::sim::math::exp;
use crate::sim::model::{BallState, Body, Params, Regime};

/// The impulse that one ball gives another, N s, and the work that it absorbs, J.
#[derive(Clone, Copy, Debug)]
pub struct Collision {
    pub normal_impulse: f64,
    pub friction_impulse: DVec3,
    pub loss: f64,
    pub regime: Regime,
}

/// Friction between two balls falls as they slip faster.
#[inline]
pub fn friction(slip_speed: f64, params: &Params) -> f64 {
    params.ball.friction_floor + params.ball.friction_excess * exp(-params.ball.friction_decay * slip_speed)
}

#[inline]
pub fn reduced_mass([first, second]: [&Body; 2]) -> f64 {
    first.mass * second.mass / (first.mass + second.mass)
}

/// How fast the first ball's surface closes on the second's, and slips over it. `normal` points at the second.
#[inline]
pub fn approach_and_slip(balls: [&BallState; 2], bodies: [&Body; 2], normal: DVec3) -> (f64, DVec3) {
    let surface = bodies[0].radius * balls[0].spin + bodies[1].radius * balls[1].spin;
    let relative = balls[0].velocity - balls[1].velocity;
    let approach = relative.dot(normal);
    (approach, relative - approach * normal + surface.cross(normal))
}

pub fn collide(balls: [&BallState; 2], bodies: [&Body; 2], normal: DVec3, params: &Params) -> Collision {
    let (approach, slip) = approach_and_slip(balls, bodies, normal);
    let mass = reduced_mass(bodies);
    let restitution = params.ball.restitution;
    let slip_speed = slip.length();
    let normal_impulse = (1.0 + restitution) * mass * approach;
    let limit = friction(slip_speed, params) * normal_impulse;
    let to_stop = mass * slip_speed / TANGENTIAL_COMPLIANCE;
    let tangential = limit.min(to_stop);
    let mean_slip = slip_speed - 0.5 * TANGENTIAL_COMPLIANCE * tangential / mass;
    Collision {
        normal_impulse,
        friction_impulse: if slip_speed > 0.0 { slip * (tangential / slip_speed) } else { DVec3::ZERO },
        loss: normal_impulse * 0.5 * (1.0 - restitution) * approach + tangential * mean_slip,
        regime: if limit < to_stop { Regime::Slip } else { Regime::Stick },
    }
}

impl Collision {
    /// Both balls after the collision. Their spins change the same way, because arm and impulse both flip.
    pub fn apply(&self, balls: [&BallState; 2], bodies: [&Body; 2], normal: DVec3) -> [BallState; 2] {
        let impulse = self.normal_impulse * normal + self.friction_impulse;
        let twist = -normal.cross(self.friction_impulse);
        [bodies[0].pushed(balls[0], -impulse, twist), bodies[1].pushed(balls[1], impulse, twist)]
    }
}
