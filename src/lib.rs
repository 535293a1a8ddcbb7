//! A billiards physics engine with the real cushion models, and the laboratory built on it.
//!
//! A [`Scene`] holds a table's constants, the balls and a stroke. [`simulate`] turns it into a [`Run`]: events, and
//! analytic segments that give any ball's state at any time. The same scene gives the same bits on every platform.
//!
//! ```
//! use cushionlab::{Ending, EventKind, Preset, Scene, simulate};
//!
//! let mut scene = Scene::new(Preset::open("carom")?);
//! let white = scene.add_ball("white", [-0.7, 0.0])?;
//! scene.set("strike.speed", 1.5)?;
//! scene.set("strike.aim_deg", 30.0)?;
//! scene.set("cushion.model", "stronge")?;
//!
//! let run = simulate(&scene);
//! assert_eq!(run.ending(), Ending::Rest);
//! let cushion = run.events().iter().find(|event| event.kind() == EventKind::Cushion).unwrap();
//! let (state, _) = run.state_at(white, cushion.time());
//! assert!(state.velocity()[1] < 0.0);
//! # Ok::<(), cushionlab::Error>(())
//! ```
//!
//! The laboratory's own work is here too, each with an example:
//!
//! | To | Use |
//! |---|---|
//! | List every input, with its unit and range | [`keys`] |
//! | Resolve one cushion impact | [`Scene::cushion_impact`] |
//! | See where the energy went | [`Run::energy_at`] |
//! | Compare two runs, or a run and a track | [`Recording::diff`], [`Recording::diff_track`] |
//! | Read a number off a run, or off a grid of runs | [`Measure`], [`Sweep`] |
//! | Judge a shot by a game's rules | [`judge`] |
//! | Simulate many strokes on all cores | [`simulate_many`] |
//! | Check shots against targets, and tune constants to them | [`ShotSet`] |
//! | Examine another engine's log | [`audit()`] |
//! | Read camera tracks, and find their table | [`read_tracks`], [`table_of`] |
//! | Recover their strokes, or their table's constants | [`fit`], [`calibrate`], with [`Progress`] |
//! | Read tracks that are in a video's pixels | [`Camera`] |
//! | Predict the rest of a measured shot | [`predict`] |
//!
//! A networked game exchanges whole numbers, and checks each command before it simulates anything:
//!
//! ```
//! use std::time::Duration;
//!
//! use cushionlab::{CommandGate, Place, Preset, Refusal, Scene};
//!
//! let mut table = Scene::new(Preset::open("pool-9ft")?);
//! table.add_ball_at("cue", [0, 0])?;
//! table.add_ball_at("1", [0, 40_000])?;
//! let mut gate = CommandGate::new(Duration::from_secs(2));
//! let now = Duration::ZERO;
//!
//! let command = r#"{"ball": "cue", "dx": 0, "dy": 1, "power": 120, "sy": -250}"#;
//! let outcome = gate.admit_json(now, "player one", command, &table)?.play(&table)?;
//! assert_eq!(outcome.places()[1], Place::Pocket(1));
//!
//! gate.hold_until(now + Duration::from_secs_f64(outcome.run().duration()));
//! assert_eq!(gate.admit_json(now, "player two", command, outcome.next_scene()), Err(Refusal::TableInMotion));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Units are SI. The origin is the table's centre on the slate, with x along its length and z up. Build with
//! `default-features = false` to leave the window out. The feature `ffi` adds the C interface of `cushionlab.h`.

#![deny(unsafe_code)]
#![warn(missing_docs, clippy::unwrap_used)]
#![cfg_attr(
    not(feature = "gui"),
    allow(dead_code, unused_imports, reason = "the window is the only user of some analyses")
)]

mod ambiguity;
mod cli;
mod embed;
mod error;
mod formats;
mod lab;
mod output;
mod progress;
mod sim;
mod text;
mod track;
mod validation;
#[cfg(feature = "gui")]
mod workbench;

pub use ambiguity::Ambiguity;
pub use embed::{CommandGate, Outcome, Place, Refusal};
pub use error::{Error, ErrorKind};
pub use formats::opener::{TrackFile, read_tracks, table_of};
pub use formats::{Reading, Recording};
pub use lab::audit::report::{AuditReport, audit};
pub use lab::audit::{AuditFinding, EngineTrait, FindingKind, TraitKind};
pub use lab::calibration::{Calibration, CalibrationPlan, CalibrationScores, calibrate};
pub use lab::constant_fitter::Estimate;
pub use lab::experiments::batch::simulate_many;
pub use lab::experiments::sweep::{Axis, Measured, Sweep, SweepRow};
pub use lab::measure::Measure;
pub use lab::measure::diff::{Change, Diff, Divergence};
pub use lab::measure::energy::{EnergyBalance, Loss};
pub use lab::measure::impact::Impact;
pub use lab::prediction::{PredictedBall, Prediction, PredictionSummary, Spread, predict};
pub use lab::stroke_fit::{Fit, FitPlan, Score, fit};
pub use lab::tuning::{ShotSet, TargetScore, TargetScores, Tuned};
pub use progress::Progress;
pub use sim::engine::{Simulator, simulate, simulate_unless_cancelled};
pub use sim::model::{Allowed, BallState, Game, IntegerShot, Key, MotionState, Preset, Scene, Value, keys};
pub use sim::rules::{Ruling, Verdict, judge};
pub use sim::run::{Alarm, AlarmKind, Digest, Ending, Event, EventKind, PHYSICS_VERSION, Run, Segment};
pub use track::Track;
pub use track::camera::Camera;

/// The `cushionlab` program. It is here for the binary alone, and is no part of the library's interface.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    #[cfg(feature = "gui")]
    let workbench = workbench::open;
    #[cfg(not(feature = "gui"))]
    let workbench =
        |_, _, _| Err(Error::new(ErrorKind::Invalid, "this build has no window; try `cushionlab run round-the-table`"));
    cli::main(workbench)
}
