//! How fast a tracked ball goes.

use super::BallTrack;

/// No stroke, even a break, sends a ball faster, m/s.
pub const MAX_BALL_SPEED: f64 = 20.0;
/// Speeds are taken over at least this long, because a camera's clock is rounded to its frames, s.
const WINDOW: f64 = 0.075;

/// Mean speed over each stretch of at least [`WINDOW`], as (time, m/s).
pub fn speeds(ball_track: &BallTrack) -> impl Iterator<Item = [f64; 2]> {
    ball_track.samples.iter().enumerate().filter_map(|(index, from)| {
        let later = &ball_track.samples[index..];
        let to = later.get(later.partition_point(|sample| sample.t < from.t + WINDOW))?;
        Some([from.t.midpoint(to.t), from.position.distance(to.position) / (to.t - from.t)])
    })
}
