//! Scoring shots against what they should do, and finding the constants under which they do it.

mod case;
mod goal;
mod scores;
pub mod shot_set;
mod shots;
mod spot;
mod stroke;
mod tune;
pub mod tuner;

pub use case::Case;
pub use scores::{Row, Scores};
pub use spot::{Spot, hold, target_on, want};
pub use stroke::solve_stroke;
pub use tune::{Conflict, Tuning, constants_to_tune, idle_constants, is_offered, tune};
