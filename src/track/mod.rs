//! Measured motion: what it shows by itself, the stroke and the constants that explain it, and what comes next.

pub mod alarms;
pub mod camera;
pub mod contacts;
pub mod control;
pub mod known_stroke;
pub mod movement;
pub mod opening;
pub mod samples;
mod sampling;
pub mod speeds;
pub mod table;
pub mod turns;

pub use known_stroke::KnownStroke;
pub use samples::{BallTrack, Sample, Track};
