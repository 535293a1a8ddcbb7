//! Scoring shots against what they should do, and finding the constants under which they do it.

mod case;
mod hold;
mod new_target;
mod scores;
mod shot_set;
mod shots;
mod spot;
mod stroke;
mod target;
mod tune;
mod tuner;
mod update;

pub use case::{Case, UNKNOWN_INPUT_LOSS_SCALE};
pub use hold::hold_with_targets;
pub use new_target::{set_target, target_index};
pub use scores::{TargetScore, TargetScores};
pub use shot_set::{ShotSet, built_in_drills, built_in_set_names};
pub use shots::TrialShots;
pub use spot::{Spot, pocket_at};
pub use stroke::solve_stroke;
pub use target::CheckedTarget;
pub use tune::is_offered;
pub use tuner::{LoadedSet, Tuned, Tuner};
pub use update::Update;
