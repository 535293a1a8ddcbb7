//! Questions about runs: measures, experiments, fitting, calibration, tuning, prediction and audits.

pub mod audit;
pub mod calibration;
pub mod constant_fitter;
pub mod driving;
pub mod experiments;
pub mod matching;
pub mod measure;
pub mod prediction;
pub mod setup;
pub mod stroke_fit;
pub mod tuning;
pub mod verify;
