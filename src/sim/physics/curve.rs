//! The bend of a biased bowl or a turning stone. The law is empirical: there is no physics behind it.

use glam::{DVec2, DVec3};

use crate::sim::model::{BallState, Motion, MotionState, Params};

/// The largest half-tangent of one turn.
const MAX_TURN: f64 = 0.002;
/// Slower than this a body runs straight, which ends the series of ever shorter stretches, m/s.
const MIN_CURVING_SPEED: f64 = 0.005;
/// A body turns again by the time that it has lost this share of its speed, since the rate depends on speed.
const MAX_SPEED_SHARE_LOST: f64 = 0.1;

/// Signed growth of the turn's half-tangent, 1/s.
pub fn rate(strength: f64, motion: &Motion, params: &Params) -> f64 {
    let law = &params.curve;
    let speed = motion.start.velocity.length();
    if speed < MIN_CURVING_SPEED || motion.state == MotionState::Airborne {
        return 0.0;
    }
    let slowness = law.reference_speed / speed.max(law.floor_speed);
    let growth = (0..law.power as u32).fold(law.gain * strength.abs(), |growth, _| growth * slowness);
    growth.min(law.max_rate).copysign(strength)
}

/// Seconds until the next turn: when it reaches its cap, or too much of the speed is gone.
pub fn interval(rate: f64, motion: &Motion) -> f64 {
    (MAX_TURN / rate.abs()).min(MAX_SPEED_SHARE_LOST * motion.start.velocity.length() / motion.acceleration.length())
}

/// Turns velocity and roll together about the vertical. This needs no trigonometry and adds no energy.
pub fn turn(ball: &BallState, half_tangent: f64) -> BallState {
    let square = half_tangent * half_tangent;
    let rotation = DVec2::new(1.0 - square, 2.0 * half_tangent) / (1.0 + square);
    let turned = |vector: DVec3| rotation.rotate(vector.truncate()).extend(vector.z);
    BallState { position: ball.position, velocity: turned(ball.velocity), spin: turned(ball.spin) }
}
