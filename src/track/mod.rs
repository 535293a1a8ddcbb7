//! Measured motion, and what can be read off it with no simulation.

pub mod alarms;
pub mod camera;
pub mod clock;
pub mod contacts;
pub mod known_stroke;
pub mod mid_shot;
pub mod movement;
pub mod opening;
pub mod repair;
pub mod samples;
mod sampling;
pub mod shot_choices;
pub mod speeds;
pub mod table;
pub mod travel;
pub mod turns;
pub mod video;

pub use known_stroke::KnownStroke;
pub use samples::{BallTrack, ReadAs, Sample, Track};
