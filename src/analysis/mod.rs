//! Numbers from runs and measured tracks. The window and the command line both get theirs here.

pub mod diff;
pub mod drawing;
pub mod energy;
pub mod figure;
pub mod impact;
mod layout;
pub mod measured;
pub mod palette;
pub mod soak;
pub mod timing;
pub mod traces;

use crate::model::Scene;
use crate::run::Shot;

/// Simulates a scene and keeps it with its run.
pub fn play(scene: Scene) -> Shot {
    Shot { run: crate::engine::simulate(&scene), scene }
}
