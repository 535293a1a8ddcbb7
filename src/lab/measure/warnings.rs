//! What a user should know about a run that is not a fault of the engine's.

use serde::Serialize;

use crate::sim::math::brief;
use crate::sim::model::{CushionModel, Scene, named_enum};
use crate::sim::rules::cue::{self, Obstacle, Surroundings};
use crate::sim::run::{Event, EventKind, Run};

named_enum! {
    WarningKind {
        FastCushion = "fast-cushion",
        CueBlocked = "cue-blocked",
        DoubleHit = "double-hit",
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
    pub t: f64,
    /// The index in the run of the event that the warning is about.
    #[serde(skip)]
    pub event: usize,
}

/// A run's warnings, in the order of their events.
pub fn of(scene: &Scene, run: &Run) -> Vec<Warning> {
    // Another program's strokes and bounces are not the models' work.
    if run.imported_from.is_some() {
        return Vec::new();
    }
    let before_second_hit = cue::double_hit(scene, run);
    let mut warnings = Vec::new();
    for (index, event) in run.events.iter().enumerate() {
        let mut warn = |kind, message| warnings.push(Warning { kind, message, t: event.t, event: index });
        if let Some(message) = blocked_cue(scene, run, event) {
            warn(WarningKind::CueBlocked, message);
        }
        if before_second_hit == Some(event) {
            warn(WarningKind::DoubleHit, double_hit(scene, event));
        }
        if let Some(message) = fast_cushion(scene, run, event) {
            warn(WarningKind::FastCushion, message);
        }
    }
    warnings
}

fn obstacle_name(scene: &Scene, obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::Ball(ball) => format!("ball {}", scene.balls[ball].id),
        Obstacle::Rail => "a rail".into(),
    }
}

fn blocked_cue(scene: &Scene, run: &Run, event: &Event) -> Option<String> {
    if event.kind != EventKind::Strike {
        return None;
    }
    let strike = scene.strike?;
    let surroundings = Surroundings::new(scene, |ball| run.place_at(ball, event.t));
    let obstacle = obstacle_name(scene, surroundings.obstacle(&strike)?);
    let remedy = match surroundings.clearing_elevation(&strike) {
        Some(degrees) => format!("the least elevation that clears is {degrees}°"),
        None => "no elevation clears it, so move the tip or the aim".into(),
    };
    Some(format!("the cue would pass through {obstacle}; {remedy}"))
}

fn double_hit(scene: &Scene, contact: &Event) -> String {
    let met = obstacle_name(scene, contact.partner_of(scene.cue_ball()).map_or(Obstacle::Rail, Obstacle::Ball));
    format!("the cue ball meets {met} so soon that the tip would hit it again; play at more of an angle")
}

/// The speed of approach up to which a model's authors trust it, m/s. `None` if they state no limit.
fn trusted_speed(model: CushionModel) -> Option<f64> {
    match model {
        // Mathavan, Jackson and Parkin 2010: beyond this the cushion is not rigid.
        CushionModel::Mathavan => Some(2.5),
        CushionModel::Stronge | CushionModel::Han | CushionModel::Damped | CushionModel::Compliant => None,
    }
}

fn fast_cushion(scene: &Scene, run: &Run, event: &Event) -> Option<String> {
    if !event.kind.is_rail() {
        return None;
    }
    let model = scene.params.cushion.model;
    let limit = trusted_speed(model)?;
    let ball = usize::from(event.ball);
    let approach = -run.across(event, ball).before.velocity.truncate().dot(event.normal.truncate().normalize_or_zero());
    (approach > limit).then(|| {
        format!(
            "at {:.3} s ball {} approaches a cushion at {} m/s, and the {} model's authors trust it up to {limit} m/s",
            event.t,
            scene.balls[ball].id,
            brief(approach, 3),
            model.title()
        )
    })
}
