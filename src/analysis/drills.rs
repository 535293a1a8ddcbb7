//! Known shots as a graded test of a table's constants.

use super::play;
use super::verdict::{self, Verdict};
use crate::error::{Error, Result};
use crate::model::Scene;
use crate::run::Shot;

/// A drill as it plays once `change` has been made to it.
pub fn grade(drill: &Scene, change: impl FnOnce(&mut Scene) -> Result<()>) -> Result<(Shot, Verdict)> {
    let mut scene = drill.clone();
    scene.edit(change)?;
    let shot = play(scene);
    let verdict = verdict::judge(&shot.scene, &shot.run);
    Ok((
        shot,
        verdict.ok_or_else(|| {
            Error::invalid("game", "missing; a drill needs one, as in \"game\": {\"rules\": \"three-cushion\"}")
        })?,
    ))
}
