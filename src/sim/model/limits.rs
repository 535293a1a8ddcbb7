//! The limits of a scene. Past them it is refused.

pub const MAX_BALLS: usize = 1000;

/// The greatest speed of a ball's centre, of its surface, or of a cue, m/s.
pub const MAX_SPEED: f64 = 100.0;

/// The longest simulated time, s.
pub const MAX_DURATION: f64 = 3600.0;
