//! pooltool's constants, collision models and stroke in our terms.

use glam::DVec3;

use super::history::read_constants;
use crate::error::Result;
use crate::formats::Notes;
use crate::formats::foreign::stroke;
use crate::formats::foreign::tree::JsonNode;
use crate::sim::math::{atan, brief, heading};
use crate::sim::model::{Body, CushionModel, CushionParams, Kind, Params, Scene};
use crate::sim::physics::Twist;
use crate::sim::physics::cushion::{self, NoseContact, RailFrame};
use crate::sim::run::{EventKind, Run};
use crate::text::excerpt;

/// Takes the table's constants from one ball's.
pub fn adopt_constants(params: &mut Params, ball: &JsonNode<'_>) -> Result<()> {
    let constants = read_constants(ball)?;
    params.gravity = constants.gravity;
    params.airborne = false;
    params.ball.radius = constants.radius;
    params.ball.mass = ball.number_at("m")?;
    params.ball.restitution = ball.number_or("e_b", 1.0)?;
    params.cloth.slide_friction = ball.number_at("u_s")?;
    params.cloth.roll_friction = ball.number_at("u_r")?;
    params.cloth.spin_decay = constants.spinning;
    params.cloth.restitution = ball.number_or("e_t", params.cloth.restitution)?;
    let restitution = ball.number_at("e_c")?;
    let friction = ball.number_at("f_c")?;
    let mut cushion = CushionParams::DEFAULT;
    cushion.mathavan.restitution = restitution;
    cushion.mathavan.friction = friction;
    cushion.mathavan.cloth_friction = params.cloth.slide_friction;
    cushion.stronge.restitution = restitution;
    cushion.stronge.friction = friction;
    cushion.han.restitution = restitution;
    cushion.han.friction = friction;
    params.cushion = cushion;
    // Releases that save no constants for ball on ball have elastic, frictionless balls.
    if ball.find("u_b").is_none() {
        params.ball.friction_floor = 0.0;
        params.ball.friction_excess = 0.0;
    }
    Ok(())
}

/// A ball's differences from `usual`, the ball that gave the table's constants. What a kind cannot hold is noted.
pub fn kind_of(id: &str, own: &JsonNode<'_>, usual: &JsonNode<'_>, notes: &mut Notes) -> Result<Kind> {
    /// Constants that differ by less than this share are equal, as the frictions in our own export are.
    const RELATIVE_TOLERANCE: f64 = 1e-6;
    /// Two ratios of friction that differ by less than this differ only by rounding.
    const RATIO_TOLERANCE: f64 = 1e-9;
    let differing = |key: &str| -> Result<Option<f64>> {
        let value = own.number_or(key, 0.0)?;
        let usual = usual.number_or(key, 0.0)?;
        Ok(((value - usual).abs() > RELATIVE_TOLERANCE * usual.abs()).then_some(value))
    };
    let ratio =
        |key: &str| -> Result<f64> { Ok(differing(key)?.unwrap_or(usual.number_at(key)?) / usual.number_at(key)?) };
    // Rolling friction decides where a ball stops, so that is the one to keep if they are out of proportion.
    let friction = ratio("u_r")?;
    if (ratio("u_s")? - friction).abs() > RATIO_TOLERANCE {
        notes.count("balls whose own sliding friction, u_s, was not carried over", || excerpt(id));
    }
    for key in ["u_sp_proportionality", "e_b", "e_c", "f_c", "e_t", "g"] {
        if differing(key)?.is_some() {
            let place = || format!("{key} of {}", excerpt(id));
            notes.count("constants of single balls, such as friction or restitution, not carried over", place);
        }
    }
    let friction = (friction.is_finite() && friction != 1.0).then_some(friction);
    Ok(Kind { radius: differing("R")?, mass: differing("m")?, friction, ..Kind::default() })
}

/// The constants under a cushion model, on cushions of the saved height.
pub fn with_cushion(params: &Params, model: CushionModel, height: f64) -> Params {
    let mut params = params.with_model(model);
    let radius = params.ball.radius;
    params.cushion.nose_height = if model == CushionModel::Stronge {
        // pooltool takes the height above the ball's centre for the contact angle's tangent, where we take the sine.
        let slope = (height - radius) / radius;
        radius * (1.0 + slope / (1.0 + slope * slope).sqrt())
    } else {
        height
    };
    params
}

/// Han's cushion as the releases before 0.6.0 have it. They leave the friction out of the test for sticking, so the
/// ball sticks wherever a friction of 1 would hold it.
fn with_older_han(params: &Params, height: f64) -> Params {
    let mut params = with_cushion(params, CushionModel::Han, height);
    params.cushion.han.friction = 1.0;
    params
}

/// The constants under each cushion that some release of pooltool has, the likeliest first.
fn candidate_cushions(params: &Params, height: f64) -> Vec<Params> {
    /// Release 0.4.3's Mathavan meets the ball this many radii up, whatever the cushion's height.
    const FIXED_NOSE_RADII: f64 = 1.4;
    let stronge = with_cushion(params, CushionModel::Stronge, height);
    let mut candidates = vec![
        stronge,
        with_cushion(params, CushionModel::Mathavan, height),
        with_cushion(params, CushionModel::Mathavan, FIXED_NOSE_RADII * params.ball.radius),
        with_older_han(params, height),
        with_cushion(params, CushionModel::Han, height),
    ];
    // A save does not hold Stronge's ratio of frequencies, which users set between 1 and 2.
    for hundredths in 101..200 {
        let mut other = stronge;
        other.cushion.stronge.omega_ratio = f64::from(hundredths) / 100.0;
        candidates.push(other);
    }
    candidates
}

/// The constants under the default cushion of the release that wrote a save, as far as its keys tell.
pub fn default_cushion(
    params: &Params,
    height: f64,
    ball: &JsonNode<'_>,
    cue: &JsonNode<'_>,
    notes: &mut Notes,
) -> Params {
    if ball.find("u_b").is_none() {
        with_older_han(params, height)
    } else if cue.find("specs").is_some_and(|specs| specs.find("butt_radius").is_some()) {
        notes.add("pooltool 0.4.2 has other laws than ours for the cue and for ball on ball");
        with_older_han(params, height)
    } else {
        with_cushion(params, CushionModel::Stronge, height)
    }
}

/// The constants under the cushion that best reproduces a run's rebounds from the rails, if it has any.
pub fn best_fitting_cushion(run: &Run, params: &Params, height: f64, notes: &mut Notes) -> Option<Params> {
    /// Residuals beyond this share of a ball's speed all count alike, so that one odd rebound decides nothing.
    const MAX_RESIDUAL: f64 = 0.1;
    /// Mean residuals that differ by less than this are equal, and the likelier cushion wins.
    const TIE_TOLERANCE: f64 = 1e-9;
    /// A model that is off by more than this share of a ball's speed is not the one that was used.
    const MAX_MATCHING_RESIDUAL: f64 = 0.02;
    let has_usual_radius = |ball: u16| run.bodies[usize::from(ball)].radius == params.ball.radius;
    let rebounds = run.events.iter().filter(|event| event.kind == EventKind::Cushion && has_usual_radius(event.ball));
    let rebounds: Vec<[Twist; 2]> = rebounds
        .map(|event| {
            let across = run.across(event, event.ball.into());
            [across.before, across.after]
                .map(|state| RailFrame::facing(event.normal.truncate()).enter(&state, params.ball.radius))
        })
        .filter(|[before, _]| before.velocity.y > 0.0)
        .collect();
    if rebounds.is_empty() {
        return None;
    }
    let score = |params: Params| {
        params.validate().ok()?;
        let residual = |[before, after]: &[Twist; 2]| {
            let ours =
                cushion::impact(&params.cushion, before, &NoseContact::on_cloth(&Body::new(&params, None))).after;
            let difference =
                (ours.velocity - after.velocity).truncate().length() + 0.4 * ours.surface.distance(after.surface);
            difference / before.velocity.length()
        };
        Some((
            params,
            rebounds.iter().map(|rebound| residual(rebound).min(MAX_RESIDUAL)).sum::<f64>() / rebounds.len() as f64,
        ))
    };
    let better =
        |best: (Params, f64), other: (Params, f64)| if other.1 < best.1 - TIE_TOLERANCE { other } else { best };
    let (nearest, mean_residual) = candidate_cushions(params, height).into_iter().filter_map(score).reduce(better)?;
    if mean_residual > MAX_MATCHING_RESIDUAL {
        let model = nearest.cushion.model;
        let percent = brief(100.0 * mean_residual, 2);
        notes.add(format!(
            "none of our cushions reproduces the saved rebounds; {model} is the nearest, {percent} % off"
        ));
    }
    Some(nearest)
}

/// Gives the scene the saved stroke, unless pooltool would make none.
pub fn strike(scene: &mut Scene, cue: &JsonNode<'_>, notes: &mut Notes) -> Result<()> {
    let cue_speed = cue.number_at("V0")?;
    let ball = scene.ball_index(&cue.get("cue_ball_id")?.name()?);
    if scene.balls.iter().any(|ball| ball.velocity != DVec3::ZERO || ball.spin != DVec3::ZERO) {
        notes.add("a ball already moves, so pooltool makes no stroke, and the cue is left out");
        return Ok(());
    }
    let (Ok(ball), true) = (ball, cue_speed != 0.0) else {
        notes.add("the cue has no speed or its ball is not on the table, so there is no stroke");
        return Ok(());
    };
    let specs = cue.get("specs")?;
    let ours = &mut scene.params.cue;
    ours.restitution = 1.0;
    ours.mass = specs.number_at("M")?;
    ours.end_mass = specs.number_or("end_mass", 0.0)?;
    let cue_mass = ours.mass;
    let end_mass = ours.end_mass;
    if specs.find("end_mass").is_none() {
        notes.add("the stroke follows pooltool 0.6.0, and the release that saved it gives less spin");
    }

    let mass = scene.body(ball).mass;
    let side = cue.number_at("a")?;
    let top = cue.number_at("b")?;
    let aim_deg = cue.number_at("phi")? - 90.0;
    let [cos, sin] = heading(cue.number_at("theta")?).to_array();
    let speed = 2.0 * cue_speed / (1.0 + mass / cue_mass + 2.5 * (side * side + top * top));
    let depth_squared = 1.0 - side * side;
    let squirt = -atan(2.5 * side * depth_squared.sqrt() / (1.0 + mass / end_mass + 2.5 * depth_squared));
    let forward = heading(aim_deg).extend(0.0);
    let motion = Twist {
        velocity: speed * cos * heading(aim_deg + squirt.to_degrees()).extend(0.0),
        surface: 2.5 * speed * (top * DVec3::Z.cross(forward) - side * (sin * forward + cos * DVec3::Z)),
    };
    stroke::strike(scene, ball, &motion);
    Ok(())
}
