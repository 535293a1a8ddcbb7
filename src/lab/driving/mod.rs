//! Drives the user's own engine: plays shots in it, assesses it, and tunes its parameters.
//!
//! `process` is one running copy of it, and `engine` keeps as many as are in use. `probes` are the shots that bring out
//! faults, and `reference` those that measure its distance from a table. `assessment` and `tuning` use them.

mod assessment;
mod engine;
mod goal;
mod launch;
mod probes;
mod process;
mod reference;
mod remedies;
mod tuning;

pub use assessment::Assessment;
pub use engine::DrivenEngine;
pub use goal::{Goal, score_targets};
pub use tuning::{DEFAULT_RUNS, EngineTuning, TunedEngine};
