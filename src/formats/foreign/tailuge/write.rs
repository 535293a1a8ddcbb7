//! A scene as the input of tailuge's worker.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3};
use serde_json::{Value, json};

use super::{GRAVITY, POOL_MU, reach, worker};
use crate::error::{Error, Result};
use crate::formats::foreign::translation::{ReadBack, Translation, after_the_stroke, constants_lost};
use crate::formats::foreign::tree::JsonNode;
use crate::formats::{Notes, Overrides, json};
use crate::sim::math::{atan, atan2, brief, sincos};
use crate::sim::model::{BallState, CushionModel, CushionParams, Edge, Game, Params, Scene};
use crate::sim::run::Shot;

pub fn worker_input(shot: &Shot) -> Result<Translation> {
    /// A ball this little beyond a cushion line is there only by rounding, m.
    const ROOM_TOLERANCE: f64 = 1e-9;
    let scene = &shot.scene;
    let ours = &scene.params;
    if scene.balls.is_empty() || ours.table.edge == Edge::Open {
        return Err(Error::format("tailuge plays on a billiard table; give a scene with cushions and a ball"));
    }
    let is_carom = ours.table.edge == Edge::Cushions;
    let mut notes = Vec::new();
    let model =
        if ours.cushion.model == CushionModel::Stronge { CushionModel::Stronge } else { CushionModel::Mathavan };
    if model != ours.cushion.model {
        notes.push(format!(
            "it has no {} cushion of ours, so it gets this table's Mathavan constants",
            ours.cushion.model
        ));
    }
    let constants = constants(ours, is_carom);
    let mut theirs = super::table(is_carom, Some(&JsonNode::root(&constants)))?.params.with_model(model);
    if model == CushionModel::Stronge {
        theirs.cushion.nose_height = theirs.ball.radius;
    }
    // tailuge's gravity is fixed, and its frictions make up for that.
    theirs.cloth.slide_friction *= GRAVITY / ours.gravity;
    theirs.cloth.roll_friction *= GRAVITY / ours.gravity;
    theirs.gravity = ours.gravity;
    notes.extend(constants_lost(&ours.with_model(model), &theirs));
    if let Some(ball) = scene.balls.iter().find(|ball| ball.place.abs().cmpgt(theirs.room() + ROOM_TOLERANCE).any()) {
        notes.push(format!("ball {} starts beyond its cushion line; move it in", ball.id));
    }

    let states = after_the_stroke(shot);
    let cue_ball = scene.cue_ball();
    let stroke = stroke(&states[cue_ball], cue_ball, ours.ball.radius, &mut notes);
    if states.iter().enumerate().any(|(ball, state)| ball != cue_ball && !state.is_still()) {
        notes.push("only one ball can be set moving, so the others start at rest".into());
    }
    notes.extend(general_notes(scene));
    let ball =
        |(id, state): (usize, &BallState)| json!({ "id": id, "pos": { "x": state.position.x, "y": state.position.y } });
    let file = json!({
        "ruleType": rule(scene, is_carom),
        "cushionModel": model.name(),
        "shot": stroke,
        "params": constants,
        // tailuge's usual step, and enough of them for two minutes.
        "stepSize": 1.0 / 512.0,
        "maxIterations": 512 * 120,
        "balls": states.iter().enumerate().map(ball).collect::<Vec<_>>(),
        "id": 1,
    });
    let read = worker::read_input(&JsonNode::root(&file), Overrides::NONE, &mut Notes::default());
    let read_back = ReadBack::of(read, (0..states.len()).map(|number| number.to_string()));
    Ok(Translation { text: json::document(&file), notes, read_back })
}

/// Our constants under tailuge's names. Its table has fixed proportions, and is given our length.
fn constants(ours: &Params, is_carom: bool) -> Value {
    let radius = ours.ball.radius;
    let gravity_ratio = ours.gravity / GRAVITY;
    let mu = if is_carom { SQRT_2 * ours.cloth.roll_friction * gravity_ratio } else { POOL_MU };
    let CushionParams { mathavan, stronge, .. } = ours.cushion;
    json!({
        "mu": mu,
        "muS": ours.cloth.slide_friction * gravity_ratio,
        "rho": 0.6 * ours.cloth.spin_decay * radius * radius / (mu * GRAVITY),
        "m": ours.ball.mass,
        "R": radius,
        "ee": mathavan.restitution,
        "μs": mathavan.cloth_friction,
        "μw": mathavan.friction,
        "stronge_omega_ratio": stronge.omega_ratio,
        "stronge_e_n": stronge.restitution,
        "stronge_μ": stronge.friction,
        "tableSize": 10.0 * (ours.table.length / (2.0 * radius) - 1.0) / reach(is_carom).x,
    })
}

/// tailuge's name for the game. The game decides its table, so one that is not played on this kind is replaced.
fn rule(scene: &Scene, is_carom: bool) -> String {
    let usual = if is_carom { Game::ThreeCushion } else { Game::NineBall };
    let suits = |game: &Game| matches!(game, Game::ThreeCushion | Game::Sagu) == is_carom;
    scene.game.as_ref().map(|game| game.rules).filter(suits).unwrap_or(usual).name().replace('-', "")
}

/// The stroke that gives a ball this motion in tailuge. Raising the cue turns side into spin about the line of travel.
fn stroke(state: &BallState, ball: usize, radius: f64, notes: &mut Vec<String>) -> Value {
    /// tailuge's law changes for a cue that is raised beyond 60°.
    const MAX_ELEVATION_TANGENT: f64 = 1.732;
    /// A surface speed below this is only rounding, m/s.
    const MIN_SURFACE_SPEED: f64 = 1e-9;
    let (forward, speed) = state.velocity.truncate().normalize_and_length();
    let surface = state.spin * radius;
    let spin = DVec3::new(surface.truncate().dot(forward), surface.truncate().dot(forward.perp()), surface.z);
    let tangent = spin.x / spin.z;
    let elevation = if (0.0..MAX_ELEVATION_TANGENT).contains(&tangent) { atan(tangent) } else { 0.0 };
    if elevation == 0.0 && spin.x.abs() > MIN_SURFACE_SPEED {
        notes.push(format!(
            "no cue of its gives this spin about the line of travel, {} rad/s",
            brief(spin.x / radius, 3)
        ));
    }
    let (_, cos) = sincos(elevation);
    let offset = if speed > 0.0 { DVec2::new(-spin.z / cos, spin.y) * cos * cos / (2.5 * speed) } else { DVec2::ZERO };
    let reachable = offset.clamp_length_max(1.0);
    if reachable != offset {
        notes.push("the ball has more spin than a tip can give, so it gets less".into());
    }
    json!({
        "cueBallId": ball,
        "angle": atan2(forward.y, forward.x),
        "power": speed / cos / (1.0 - reachable.length_squared() / 4.0),
        "offset": { "x": reachable.x, "y": reachable.y },
        "elevation": elevation,
    })
}

fn general_notes(scene: &Scene) -> Vec<String> {
    let mut notes = Vec::new();
    if scene.ball_ids().enumerate().any(|(number, id)| id != number.to_string()) {
        notes.push(format!(
            "balls go by their place in the list, from 0: {}",
            scene.ball_ids().collect::<Vec<_>>().join(", ")
        ));
    }
    if !scene.kinds.is_empty() {
        notes.push("its balls are all alike, so kinds are left out".into());
    }
    if scene.params.table.edge == Edge::Pockets {
        notes.push("its pockets have their own shape and law".into());
    }
    notes.push("it ends each slide early, at a slip of 0.05 m/s, which reading back does not show, and which is worth about 0.1 m of travel".into());
    notes
}
