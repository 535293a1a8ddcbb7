//! A ball's saved states, and the motion between them.

use glam::{DVec2, DVec3};

use crate::error::Result;
use crate::formats::foreign::tree::JsonNode;
use crate::sim::model::{BallState, Motion, MotionState};

#[derive(Clone, Copy)]
pub struct SavedState {
    pub t: f64,
    pub ball: BallState,
    pub motion_state: MotionState,
}

/// The constants of a ball's free motion. Its frictions are held as decelerations, in m/s² and rad/s².
pub struct MotionConstants {
    pub radius: f64,
    pub gravity: f64,
    sliding: f64,
    rolling: f64,
    pub spinning: f64,
}

pub struct BallHistory {
    pub constants: MotionConstants,
    pub states: Vec<SavedState>,
}

/// Turns a vector into our axes. pooltool's x is along the short side, so this is a quarter turn clockwise.
pub fn to_our_axes(vector: DVec3) -> DVec3 {
    DVec3::new(vector.y, -vector.x, vector.z)
}

pub fn read_constants(params: &JsonNode<'_>) -> Result<MotionConstants> {
    let gravity = params.number_at("g")?;
    Ok(MotionConstants {
        radius: params.number_at("R")?,
        gravity,
        sliding: params.number_at("u_s")? * gravity,
        rolling: params.number_at("u_r")? * gravity,
        spinning: 2.5 * params.number_at("u_sp_proportionality")? * gravity,
    })
}

/// Reads a ball's states. JSON lists them, and msgpack has three arrays: their vectors, modes and times.
pub fn read_states(node: &JsonNode<'_>, centre: DVec2) -> Result<Vec<SavedState>> {
    if !node.value.is_array() {
        return node.get("states")?.items()?.iter().map(|node| read_listed_state(node, centre)).collect();
    }
    match &node.items()?.iter().map(JsonNode::items).collect::<Result<Vec<_>>>()?[..] {
        [vectors, modes, times] if vectors.len() == modes.len() && modes.len() == times.len() => {
            let states = vectors.iter().zip(modes).zip(times);
            states.map(|((vectors, code), t)| read_state(vectors, code.number()?, t.number()?, centre)).collect()
        }
        _ => Err(node.error("it needs three arrays of one length; save the file again")),
    }
}

pub fn read_listed_state(node: &JsonNode<'_>, centre: DVec2) -> Result<SavedState> {
    read_state(&node.get("rvw")?, node.number_at("s")?, node.number_at("t")?, centre)
}

fn read_state(node: &JsonNode<'_>, code: f64, t: f64, centre: DVec2) -> Result<SavedState> {
    use MotionState::{Airborne, Pocketed, Resting, Rolling, Sliding, Spinning};
    let [position, velocity, spin] = &node.items()?[..] else {
        return Err(node.error("it needs a position, a velocity and a spin; save the file again"));
    };
    let motion_state = [Resting, Spinning, Sliding, Rolling, Pocketed, Airborne]
        .into_iter()
        .zip(0..)
        .find(|(_, known_code)| f64::from(*known_code) == code);
    let (motion_state, _) =
        motion_state.ok_or_else(|| node.error(format!("s = {code} is not a state of motion; use 0 to 5")))?;
    let position = to_our_axes(position.vector()?) - centre.extend(0.0);
    let ball = BallState { position, velocity: to_our_axes(velocity.vector()?), spin: to_our_axes(spin.vector()?) };
    Ok(SavedState { t, ball, motion_state })
}

pub fn motion(SavedState { ball, motion_state, .. }: SavedState, constants: &MotionConstants) -> Motion {
    let (acceleration, roll_rate) = match motion_state {
        MotionState::Sliding => (-constants.sliding * ball.slip(constants.radius).normalize_or_zero(), -2.5),
        MotionState::Rolling => (-constants.rolling * ball.velocity.truncate().normalize_or_zero(), 1.0),
        MotionState::Spinning => (DVec2::ZERO, 0.0),
        MotionState::Airborne => {
            return Motion { acceleration: -constants.gravity * DVec3::Z, ..Motion::uniform(motion_state, ball) };
        }
        _ => return Motion::uniform(motion_state, BallState::at_rest(ball.position.with_z(constants.radius))),
    };
    let decay = if ball.spin.z == 0.0 { 0.0 } else { -constants.spinning.copysign(ball.spin.z) };
    let spin_rate = (acceleration.perp() * (roll_rate / constants.radius)).extend(decay);
    Motion { acceleration: acceleration.extend(0.0), spin_rate, ..Motion::uniform(motion_state, ball) }
}
