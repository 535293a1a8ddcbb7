//! A simulated save's events and states as a run.

use glam::DVec3;

use super::history::{BallHistory, motion};
use crate::error::Result;
use crate::formats::foreign::tree::JsonNode;
use crate::sim::model::{Edge, MotionState, Scene, Work};
use crate::sim::run::{Ending, Event, EventKind, Run, Segment};
use crate::text::excerpt;

/// pooltool sets bodies that touch a few micrometres apart, m.
pub const SPACING: f64 = 1e-5;

fn event_kind(name: &str, node: &JsonNode<'_>) -> Result<Option<EventKind>> {
    Ok(Some(match name {
        "none" => return Ok(None),
        "stick_ball" => EventKind::Strike,
        "ball_ball" => EventKind::Ball,
        "ball_linear_cushion" => EventKind::Cushion,
        "ball_circular_cushion" => EventKind::Jaw,
        "ball_table" => EventKind::Slate,
        "ball_pocket" => EventKind::Pocket,
        "sliding_rolling" => EventKind::Roll,
        "rolling_spinning" => EventKind::Spin,
        "rolling_stationary" | "spinning_stationary" => EventKind::Rest,
        _ => {
            return Err(node.error(format!(
                "\"{}\" is not an event of pooltool 0.3 to 0.6; save it with one of those",
                excerpt(name)
            )));
        }
    }))
}

/// Builds a run from the saved events and states. The histories start just after `events[0]`.
pub fn replay(scene: &Scene, histories: &[BallHistory], events: &[JsonNode<'_>], kinds: &[String]) -> Result<Run> {
    let mut run = Run { bodies: scene.bodies().collect(), gravity: scene.params.gravity, ..Run::default() };
    let segment = |ball: usize, index: usize, t| {
        let BallHistory { constants, states } = &histories[ball];
        Segment { t, ball: ball as u32, motion: motion(states[index], constants), absorbed: Work::NONE }
    };
    let mut current: Vec<Segment> = (0..histories.len()).map(|ball| segment(ball, 0, 0.0)).collect();
    run.segments.clone_from(&current);
    let start_time = histories.first().map_or(0.0, |history| history.states[0].t);
    for (index, (node, name)) in events.iter().zip(kinds).enumerate().skip(1) {
        let t = node.number_at("time")? - start_time;
        let first_segment = run.segments.len() as u32;
        let mut balls = Vec::new();
        run.duration = t;
        for agent in node.get("agents")?.items()? {
            if agent.get("agent_type")?.name()? == "ball" {
                balls.push(scene.ball_index(&agent.get("id")?.name()?).map_err(|error| error.at("events"))?);
            }
        }
        let mut loss = 0.0;
        let mut impulse = DVec3::ZERO;
        for (ball, body) in run.bodies.iter().enumerate() {
            let next = segment(ball, index, t);
            let before = current[ball].at(t);
            // A ball that departs from its law between its own events is kept as saved, for the audit to see.
            let has_departed =
                next.state() != current[ball].state() || before.position.distance(next.motion.start.position) > SPACING;
            if balls.contains(&ball) || has_departed {
                loss += body.energy(&before, run.gravity) - body.energy(&next.motion.start, run.gravity);
                if balls.first() == Some(&ball) {
                    impulse = body.mass * (next.motion.start.velocity - before.velocity);
                }
                current[ball] = next;
                run.segments.push(next);
            }
        }
        let Some(kind) = event_kind(name, node)? else { continue };
        let other = match balls[..] {
            [_] if kind != EventKind::Ball => None,
            [ball, other] if kind == EventKind::Ball && ball != other => Some(other),
            _ => {
                return Err(
                    node.error(format!("a {name} event cannot have {} balls; save the file again", balls.len()))
                );
            }
        };
        let mut event =
            Event { other: other.map(|other| other as u16), segment: first_segment, ..Event::new(t, kind, balls[0]) };
        if !kind.is_transition() {
            event.loss = loss;
        }
        if kind.is_contact() {
            let position_of = |ball: usize| current[ball].motion.start.position;
            let rail = (kind == EventKind::Cushion).then(|| rail_normal(scene, position_of(balls[0]))).flatten();
            event.kind = if kind == EventKind::Cushion && rail.is_none() { EventKind::Jaw } else { kind };
            event.normal = other
                .map(|other| position_of(balls[0]) - position_of(other))
                .or(rail)
                .unwrap_or(impulse)
                .normalize_or_zero();
            event.normal_impulse = impulse.dot(event.normal);
            event.tangential_impulse = (impulse - event.normal * event.normal_impulse).length();
        }
        run.events.push(event);
    }
    if current.iter().any(|last| last.state().in_play() && last.state() != MotionState::Resting) {
        run.ending = Ending::TimeLimit;
    }
    Ok(run)
}

/// The inward normal of the rail that a ball touches, unless it is in a pocket's mouth.
fn rail_normal(scene: &Scene, position: DVec3) -> Option<DVec3> {
    /// A ball this near a rail's line touches the rail, and any other touches a jaw, m.
    const MAX_RAIL_GAP: f64 = 1e-4;
    let room = scene.params.room();
    let gap = (room - position.truncate().abs()).abs();
    let axis = if gap.x < gap.y { DVec3::X } else { DVec3::Y };
    (gap.min_element() < MAX_RAIL_GAP || scene.params.table.edge != Edge::Pockets).then(|| -axis * position.signum())
}
