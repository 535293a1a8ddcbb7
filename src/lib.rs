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
//! Units are SI. The origin is the table's centre on the slate, with x along its length and z up. Build with
//! `default-features = false` to leave the window out.

mod analysis;
mod cli;
mod engine;
mod error;
mod files;
mod math;
mod model;
mod physics;
mod run;
#[cfg(feature = "gui")]
mod workbench;

pub use engine::{Simulator, simulate};
pub use error::{Error, ErrorKind};
pub use files::Recording;
pub use model::{BallState, MotionState, Preset, Scene, Value};
pub use run::{Alarm, AlarmKind, Digest, Ending, Event, EventKind, PHYSICS_VERSION, Run, Segment};

/// The `cushionlab` program. It is here for the binary alone, and is no part of the library's interface.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    #[cfg(feature = "gui")]
    let workbench = workbench::open;
    #[cfg(not(feature = "gui"))]
    let workbench =
        |_, _| Err(Error::new(ErrorKind::Invalid, "this build has no window; try `cushionlab run round-the-table`"));
    cli::main(workbench)
}
