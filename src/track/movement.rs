//! When a tracked ball is moving, told apart from a camera's jitter.

use std::ops::Range;

use glam::DVec2;

use super::{BallTrack, Sample};
use crate::sim::math::stats;

/// A ball that is on its way has left its place once it is this far from it, m.
pub const MIN_DISPLACEMENT: f64 = 0.004;
/// No jitter, shadow or passing hand shifts a resting ball this far, m.
const MAX_JITTER: f64 = 0.03;

/// Where a ball waits, and for how many samples.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    pub place: DVec2,
    pub samples: usize,
}

/// The wait before a ball sets off. One that never gets clear of its place waits throughout.
pub fn first_wait(ball_track: &BallTrack) -> Wait {
    wait(&ball_track.samples.iter().map(|sample| sample.position).collect::<Vec<_>>())
}

/// The wait after a ball has stopped. If it never does, that is its last sample.
pub fn last_wait(ball_track: &BallTrack) -> Wait {
    wait(&ball_track.samples.iter().rev().map(|sample| sample.position).collect::<Vec<_>>())
}

/// The indices of a ball's samples from its setting off to its stopping.
pub fn moving(ball_track: &BallTrack) -> Range<usize> {
    let start = first_wait(ball_track).samples;
    start..(ball_track.samples.len() + 1 - last_wait(ball_track).samples).max(start)
}

/// A ball's samples from the first that shows it on its way.
pub fn after_setting_off(ball_track: &BallTrack) -> &[Sample] {
    &ball_track.samples[first_wait(ball_track).samples..]
}

/// When a ball sets off, if it does. One that is hidden as it does so is first seen well on its way, and is traced back.
pub fn departure(ball_track: &BallTrack) -> Option<f64> {
    /// A ball was hidden if it goes unseen for longer than this, s, and further than this, m.
    const MIN_GAP: f64 = 0.06;
    const MIN_LEAD: f64 = 0.06;
    let wait = first_wait(ball_track);
    let [resting, first, later @ ..] = &ball_track.samples[wait.samples - 1..] else { return None };
    let lead = first.position.distance(wait.place);
    match later.first().filter(|_| first.t - resting.t > MIN_GAP && lead > MIN_LEAD) {
        Some(next) => Some(resting.t.max(first.t - lead * (next.t - first.t) / first.position.distance(next.position))),
        None => Some(first.t),
    }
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
    const MIN_SAMPLES_AWAY: usize = 3;
    let is_away =
        |index: &usize| path[*index..].iter().take(MIN_SAMPLES_AWAY).all(|point| point.distance(place) > MAX_JITTER);
    let Some(mut first) = (1..path.len()).find(is_away) else { return path.len() };
    let direction = (path[first] - place).normalize();
    let reach = |index: usize| (path[index] - place).dot(direction);
    while first > 1 && (MIN_DISPLACEMENT..=reach(first)).contains(&reach(first - 1)) {
        first -= 1;
    }
    first
}

/// The median of a wait's first samples.
fn resting_place(wait: &[DVec2]) -> DVec2 {
    /// A tracker that writes only what moves gives fewer, and only the first of those is sure to be at rest.
    const MIN_SAMPLES: usize = 5;
    /// A wait's later samples may follow a slight touch.
    const MAX_SAMPLES: usize = 15;
    let points = &wait[..if wait.len() < MIN_SAMPLES { 1 } else { wait.len().min(MAX_SAMPLES) }];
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
        let ball_track = jittery(0.5);
        let Range { start, end } = moving(&ball_track);
        assert!((49..=52).contains(&start) && (99..=103).contains(&end), "{start}..{end}");
        // The median of 15 samples is good to 1.25 × 3 / √15 = 1 mm on each axis.
        assert!(first_wait(&ball_track).place.length() < 0.003);
    }

    #[test]
    fn a_ball_that_only_jitters_or_leaps_away_for_a_frame_never_moves() {
        let mut ball_track = jittery(0.0);
        ball_track.samples[7].position.y += 0.4;
        assert!(moving(&ball_track).is_empty() && after_setting_off(&ball_track).is_empty());
    }
}
