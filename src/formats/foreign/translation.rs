//! A scene in another program's terms, and what was lost on the way.

use glam::DVec3;

use crate::error::{Error, Result};
use crate::formats::Document;
use crate::sim::math::brief;
use crate::sim::model::{BallState, Group, PARAMS, Params, Regime, Scene};
use crate::sim::physics::{Twist, rigid};
use crate::sim::run::{EventKind, Shot};

pub struct Translation {
    /// The file's contents.
    pub text: String,
    /// What could not be carried over, and what the user has to do in the other program.
    pub notes: Vec<String>,
    pub read_back: ReadBack,
}

/// What the other program will play, in our terms.
pub struct ReadBack {
    pub scene: Result<Scene>,
    /// The other program's id for each of our balls.
    pub ids: Vec<String>,
}

impl ReadBack {
    pub(super) fn of(document: Result<Document>, ids: impl IntoIterator<Item = String>) -> Self {
        let scene = document.and_then(|document| match document {
            Document::Scene(scene) => Ok(*scene),
            other => Err(Error::format(format!("it is {}", other.noun()))),
        });
        Self { scene, ids: ids.into_iter().collect() }
    }
}

/// Each ball just after the stroke, since no two programs have the same cue.
pub fn after_the_stroke(shot: &Shot) -> Vec<BallState> {
    let time = shot.scene.strike.map_or(0.0, |strike| strike.time);
    let after = |ball: usize| {
        // A ball that is struck into its neighbour or a cushion meets it in the same instant. That contact is left
        // to the other program.
        let stroke = shot.run.events.iter().find(|event| event.kind == EventKind::Strike);
        match stroke {
            Some(stroke) if stroke.regime == Some(Regime::Cluster) => shot.run.state_at(ball, time).0,
            Some(stroke) if stroke.involves(ball) => shot.run.across(stroke, ball).after,
            Some(stroke) => shot.run.across(stroke, ball).before,
            None => shot.run.segments[ball].motion.start,
        }
    };
    (0..shot.scene.balls.len()).map(|ball| land_on_cloth(after(ball), shot, ball)).collect()
}

/// Lands a ball that a raised cue drives into the slate, for a program with no slate to bounce on.
///
/// Over all its hops the slate takes the ball's downward momentum, and its friction acts in proportion. One impact with
/// no rebound does the same.
fn land_on_cloth(state: BallState, shot: &Shot, ball: usize) -> BallState {
    let body = &shot.run.bodies[ball];
    if state.velocity.z >= 0.0 || state.position.z > body.radius {
        return state;
    }
    let falling = Twist { velocity: state.velocity, surface: state.spin * body.radius };
    let landed = rigid::impact(&falling, DVec3::Z, 0.0, shot.scene.params.cloth.slide_friction * body.friction).after;
    BallState { velocity: landed.velocity, spin: landed.surface / body.radius, ..state }
}

/// A note for each constant that acts on our run, and that the other program has otherwise.
pub fn constants_lost(ours: &Params, theirs: &Params) -> Vec<String> {
    /// A difference within this share is only rounding.
    const RELATIVE_TOLERANCE: f64 = 1e-4;
    // The stroke is carried as motion, and pockets have a note of their own.
    let is_compared = |group: Group| !matches!(group, Group::Cue | Group::Pocket | Group::Curve | Group::ModelChoice);
    let compared = PARAMS.iter().filter(|spec| is_compared(spec.group) && spec.applies(ours) && spec.applies(theirs));
    let lost = compared.filter_map(|spec| {
        let [here, there] = match spec.number() {
            Some(number) => {
                let [here, there] = [ours, theirs].map(number.get);
                ((here - there).abs() > RELATIVE_TOLERANCE * here.abs())
                    .then(|| [here, there].map(|value| brief(value, 5)))?
            }
            None => (spec.get(ours) != spec.get(theirs))
                .then(|| [ours, theirs].map(|params| spec.get(params).to_string()))?,
        };
        Some(format!("{} is {here} here, and {there} there", spec.key))
    });
    lost.collect()
}
