//! A ball's saved states, and the motion between them.

use glam::{DVec2, DVec3};

use crate::error::Result;
use crate::formats::foreign::tree::Node;
use crate::sim::model::{BallState, Motion, MotionState};

#[derive(Clone, Copy)]
pub struct State {
    pub t: f64,
    pub ball: BallState,
    pub doing: MotionState,
}

/// A ball's constants, as decelerations in m/s² and rad/s².
pub struct Drag {
    pub radius: f64,
    pub gravity: f64,
    sliding: f64,
    rolling: f64,
    pub spinning: f64,
}

pub struct History {
    pub drag: Drag,
    pub states: Vec<State>,
}

/// pooltool's x is along the short side, so its vectors take a quarter turn clockwise.
pub fn turned(vector: DVec3) -> DVec3 {
    DVec3::new(vector.y, -vector.x, vector.z)
}

pub fn drag(params: &Node<'_>) -> Result<Drag> {
    let gravity = params.number_at("g")?;
    Ok(Drag {
        radius: params.number_at("R")?,
        gravity,
        sliding: params.number_at("u_s")? * gravity,
        rolling: params.number_at("u_r")? * gravity,
        spinning: 2.5 * params.number_at("u_sp_proportionality")? * gravity,
    })
}

/// JSON lists the states. msgpack has three arrays instead: their vectors, their modes and their times.
pub fn history(node: &Node<'_>, centre: DVec2) -> Result<Vec<State>> {
    if !node.value.is_array() {
        return node.get("states")?.items()?.iter().map(|node| listed_state(node, centre)).collect();
    }
    match &node.items()?.iter().map(Node::items).collect::<Result<Vec<_>>>()?[..] {
        [vectors, modes, times] if vectors.len() == modes.len() && modes.len() == times.len() => {
            let states = vectors.iter().zip(modes).zip(times);
            states.map(|((vectors, mode), t)| state(vectors, mode.number()?, t.number()?, centre)).collect()
        }
        _ => Err(node.fail("it needs three arrays of one length; save the file again")),
    }
}

pub fn listed_state(node: &Node<'_>, centre: DVec2) -> Result<State> {
    state(&node.get("rvw")?, node.number_at("s")?, node.number_at("t")?, centre)
}

fn state(node: &Node<'_>, mode: f64, t: f64, centre: DVec2) -> Result<State> {
    use MotionState::{Airborne, Pocketed, Resting, Rolling, Sliding, Spinning};
    let [position, velocity, spin] = &node.items()?[..] else {
        return Err(node.fail("it needs a position, a velocity and a spin; save the file again"));
    };
    let doing = [Resting, Spinning, Sliding, Rolling, Pocketed, Airborne]
        .into_iter()
        .zip(0..)
        .find(|(_, code)| f64::from(*code) == mode);
    let (doing, _) = doing.ok_or_else(|| node.fail(format!("s = {mode} is not a state of motion; use 0 to 5")))?;
    let position = turned(position.vector()?) - centre.extend(0.0);
    let ball = BallState { position, velocity: turned(velocity.vector()?), spin: turned(spin.vector()?) };
    Ok(State { t, ball, doing })
}

pub fn motion(State { ball, doing, .. }: State, drag: &Drag) -> Motion {
    let (acceleration, roll_rate) = match doing {
        MotionState::Sliding => (-drag.sliding * ball.slip(drag.radius).normalize_or_zero(), -2.5),
        MotionState::Rolling => (-drag.rolling * ball.velocity.truncate().normalize_or_zero(), 1.0),
        MotionState::Spinning => (DVec2::ZERO, 0.0),
        MotionState::Airborne => {
            return Motion { acceleration: -drag.gravity * DVec3::Z, ..Motion::uniform(doing, ball) };
        }
        _ => return Motion::uniform(doing, BallState::at_rest(ball.position.with_z(drag.radius))),
    };
    let decay = if ball.spin.z == 0.0 { 0.0 } else { -drag.spinning.copysign(ball.spin.z) };
    let spin_rate = (acceleration.perp() * (roll_rate / drag.radius)).extend(decay);
    Motion { acceleration: acceleration.extend(0.0), spin_rate, ..Motion::uniform(doing, ball) }
}
