//! Known shots as a graded test of a table's constants.

use crate::error::{Error, Result};
use crate::sim::engine::play;
use crate::sim::model::{Params, Scene};
use crate::sim::rules::{self, Verdict};

/// A drill under other constants. It keeps its own table and size of ball, which its layout depends on.
/// It takes the other pockets only if they were made for its balls.
pub fn with_constants(drill: &Scene, constants: &Params) -> Result<Scene> {
    /// The share by which balls of one game differ in size. Snooker's are 8 % smaller than pool's.
    const LIKE_BALLS: f64 = 0.04;
    let own = &drill.params;
    let mut params = *constants;
    params.table = own.table;
    let are_like_balls = (constants.ball.radius / own.ball.radius - 1.0).abs() < LIKE_BALLS;
    if constants.table.edge != own.table.edge || !are_like_balls {
        params.pocket = own.pocket;
    }
    params.ball.radius = own.ball.radius;
    params.cushion.nose_height *= own.ball.radius / constants.ball.radius;
    params.cue.miscue_limit = params.cue.miscue_limit.max(own.cue.miscue_limit);
    let scene = Scene { params, ..drill.clone() };
    scene.validate()?;
    Ok(scene)
}

pub fn grade(drill: Scene) -> Result<Verdict> {
    let shot = play(drill);
    let missing =
        || Error::invalid("game", "missing; a drill needs one, as in \"game\": {\"rules\": \"three-cushion\"}");
    let verdict = rules::judge(&shot.scene, &shot.run).ok_or_else(missing)?;
    Ok(match shot.run.alarms.first() {
        Some(alarm) => Verdict::missed(format!("the run cannot be trusted, as it raised an alarm: {alarm}")),
        None => verdict,
    })
}
