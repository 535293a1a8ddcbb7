//! The limits of a scene. Past them it is refused.

pub const MAX_BALLS: usize = 1000;

/// For a centre, a cue, or a ball's surface, m/s.
pub const MAX_SPEED: f64 = 100.0;

/// Simulated time, s.
pub const MAX_DURATION: f64 = 3600.0;
