//! A scene in, a run out. Nothing here reads a file.
//!
//! `model` says what is simulated, `physics` has the laws, `engine` applies them in time, `run` is the result, and
//! `rules` judges it as a referee would.

pub mod engine;
pub mod math;
pub mod model;
pub mod physics;
pub mod rules;
pub mod run;
