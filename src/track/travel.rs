//! How far a log's balls move, against how far their velocities say.

use super::{Sample, Track};
use crate::sim::math::stats;

/// Two ratios agree to within this share. A wrong unit is out by much more.
const RATIO_TOLERANCE: f64 = 0.1;

pub fn is_near(ratio: f64, other: f64) -> bool {
    (ratio / other - 1.0).abs() < RATIO_TOLERANCE
}

/// The change of position over what the velocity predicts, for each of x and y in which the balls move enough to tell.
/// Positions must be in metres.
pub fn ratios(tracks: &[Track]) -> Vec<f64> {
    /// Rounding may spoil a shorter move, m.
    const MIN_DISTANCE: f64 = 0.002;
    /// A move is measured over this many steps, to make it longer than the rounding.
    const FRAMES_APART: usize = 4;
    /// A velocity that changes by a larger share in those steps may have met something.
    const MAX_VELOCITY_CHANGE: f64 = 0.3;
    /// The columns agree if more than one move in this many does, since a wrong unit would spoil them all.
    const AGREEING_ONE_IN: usize = 4;
    /// Fewer moves prove nothing, and more would only take longer to sort.
    const MIN_MOVES: usize = 8;
    const MAX_MOVES: usize = 50_000;
    let spans = tracks
        .iter()
        .flat_map(|track| &track.balls)
        .flat_map(|ball_track| ball_track.samples.windows(FRAMES_APART + 1));
    let ratio_along = |axis: usize| {
        let ratio = move |span: &[Sample]| {
            let displacement = span[FRAMES_APART].position[axis] - span[0].position[axis];
            let mean = |[from, to]: &[Sample; 2]| 0.5 * (from.velocity + to.velocity)[axis] * (to.t - from.t);
            let predicted: f64 = span.array_windows().map(mean).sum();
            let [first, last] = [&span[0], &span[FRAMES_APART]].map(Sample::planar_velocity);
            let is_smooth = first.distance(last) < MAX_VELOCITY_CHANGE * first.length();
            (displacement.abs() > MIN_DISTANCE && predicted != 0.0 && !predicted.is_nan() && is_smooth)
                .then(|| displacement / predicted)
        };
        let ratios: Vec<f64> = spans.clone().filter_map(ratio).take(MAX_MOVES).collect();
        let agreeing = ratios.iter().filter(|&&ratio| is_near(ratio, 1.0)).count();
        match ratios.len() {
            ..MIN_MOVES => None,
            count if AGREEING_ONE_IN * agreeing > count => Some(1.0),
            _ => stats::quantile(ratios, 0.5),
        }
    };
    [0, 1].into_iter().filter_map(ratio_along).collect()
}
