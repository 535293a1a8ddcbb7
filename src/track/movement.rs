//! When a tracked ball is moving, told apart from a camera's jitter.

use std::ops::Range;

use glam::DVec2;

use super::{BallTrack, Sample};
use crate::sim::math::stats;

/// A ball that is on its way has left its place once it is this far from it, m.
pub const MOVED: f64 = 0.004;
/// No jitter, shadow or passing hand shifts a resting ball this far, m.
const CLEAR: f64 = 0.03;

/// Where a ball waits, and for how many samples.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    pub place: DVec2,
    pub samples: usize,
}

/// The wait before a ball sets off. One that never gets clear of its place waits throughout.
pub fn first_wait(trail: &BallTrack) -> Wait {
    wait(&trail.samples.iter().map(|sample| sample.position).collect::<Vec<_>>())
}

/// The wait after a ball has stopped. If it never does, that is its last sample.
pub fn last_wait(trail: &BallTrack) -> Wait {
    wait(&trail.samples.iter().rev().map(|sample| sample.position).collect::<Vec<_>>())
}

/// The places among a ball's samples of those from its setting off to its stopping.
pub fn moving(trail: &BallTrack) -> Range<usize> {
    let start = first_wait(trail).samples;
    start..(trail.samples.len() + 1 - last_wait(trail).samples).max(start)
}

/// A ball's samples from the first that shows it on its way.
pub fn after_setting_off(trail: &BallTrack) -> &[Sample] {
    &trail.samples[first_wait(trail).samples..]
}

/// Finds where the ball is clearly away, and goes back from there for as long as it was already leaving.
fn wait(path: &[DVec2]) -> Wait {
    // The first sample has jitter of its own, so it only serves to find the others.
    let rough = resting_place(&path[..samples_near(path, path[0])]);
    let samples = samples_near(path, rough);
    Wait { place: resting_place(&path[..samples]), samples }
}

fn samples_near(path: &[DVec2], place: DVec2) -> usize {
    /// One or two samples that leap away and back are the tracker's mistake.
    const STAYS_AWAY: usize = 3;
    let is_away = |index: &usize| path[*index..].iter().take(STAYS_AWAY).all(|point| point.distance(place) > CLEAR);
    let Some(mut first) = (1..path.len()).find(is_away) else { return path.len() };
    let direction = (path[first] - place).normalize();
    let reach = |index: usize| (path[index] - place).dot(direction);
    while first > 1 && (MOVED..=reach(first)).contains(&reach(first - 1)) {
        first -= 1;
    }
    first
}

/// The median of a wait's first samples. Later ones may follow a slight touch.
fn resting_place(wait: &[DVec2]) -> DVec2 {
    /// A tracker that writes only what moves gives fewer, and only the first of those is sure to be at rest.
    const FEWEST: usize = 5;
    const MOST: usize = 15;
    let points = &wait[..if wait.len() < FEWEST { 1 } else { wait.len().min(MOST) }];
    let along = |axis: usize| stats::quantile(points.iter().map(|point| point[axis]), 0.5).unwrap_or_default();
    DVec2::new(along(0), along(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::math::random::Random;

    /// At 50 Hz with 3 mm of jitter: still for a second, then 0.5 m/s for a second, then still.
    fn jittery(distance: f64) -> BallTrack {
        let mut random = Random::new(0, 0);
        let sample = |frame: u32| {
            let t = f64::from(frame) / 50.0;
            let jitter = 0.003 * DVec2::new(random.normal(), random.normal());
            Sample::new(t, DVec2::X * distance * (t - 1.0).clamp(0.0, 1.0) + jitter)
        };
        BallTrack { id: "white".into(), samples: (0..150).map(sample).collect() }
    }

    #[test]
    fn jitter_neither_starts_a_ball_nor_moves_its_place() {
        let trail = jittery(0.5);
        let Range { start, end } = moving(&trail);
        assert!((49..=52).contains(&start) && (99..=103).contains(&end), "{start}..{end}");
        // The median of 15 samples is good to 1.25 × 3 / √15 = 1 mm on each axis.
        assert!(first_wait(&trail).place.length() < 0.003);
    }

    #[test]
    fn a_ball_that_only_jitters_or_leaps_away_for_a_frame_never_moves() {
        let mut trail = jittery(0.0);
        trail.samples[7].position.y += 0.4;
        assert!(moving(&trail).is_empty() && after_setting_off(&trail).is_empty());
    }
}
