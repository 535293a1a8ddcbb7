//! A track's samples as observations, each with its standard error.

use glam::DVec2;

use crate::sim::math::stats;
use crate::track::movement::{self, MIN_DISPLACEMENT};
use crate::track::{BallTrack, Sample, Track};

/// Samples nearer in time than this are more work and little more evidence, s.
const MIN_SPACING: f64 = 0.015;
/// The least time between a waiting ball's observations, s. A wait with no samples is filled at twice this spacing.
const MIN_SPACING_AT_REST: f64 = 0.15;
/// A tracker that writes only what moves says nothing of a ball until it has gone about this far, m.
const UNREPORTED_SIGMA: f64 = 0.015;

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub t: f64,
    pub position: DVec2,
    /// The way that the ball was going.
    heading: DVec2,
    /// One standard error along the heading and across it, m.
    sigma: DVec2,
}

impl Observation {
    /// How far a place is from the observation, along the heading and across it, in standard errors.
    pub fn residual(&self, place: DVec2) -> DVec2 {
        let offset = place - self.position;
        DVec2::new(offset.dot(self.heading), self.heading.perp_dot(offset)) / self.sigma
    }
}

/// A camera's error.
#[derive(Clone, Copy, Debug)]
pub struct MeasurementNoise {
    /// The standard error of a position on each axis, m.
    pub position_sigma: f64,
    /// The standard error of a time, s. It puts a fast ball further out along its path.
    time_sigma: f64,
}

impl MeasurementNoise {
    /// Estimates the noise from how far each sample is off the chord between its neighbours.
    pub fn of(track: &Track) -> Self {
        /// The median size of that departure, in standard errors of one sample.
        const MEDIAN_DEPARTURE: f64 = 0.6745 * 1.2247;
        /// Slower balls say little about the clock, m/s.
        const MIN_TIMING_SPEED: f64 = 0.7;
        // A camera also has smooth errors, which neighbours share, so the estimates have floors, in m and s.
        const MIN_POSITION_SIGMA: f64 = 0.0015;
        const MIN_TIME_SIGMA: f64 = 0.0005;
        let mut across = Vec::new();
        let mut late = Vec::new();
        for [before, sample, after] in track.balls.iter().flat_map(|ball_track| ball_track.samples.array_windows()) {
            let seconds = after.t - before.t;
            if seconds > 0.0 && seconds < 2.0 * MIN_SPACING_AT_REST {
                let velocity = (after.position - before.position) / seconds;
                let heading = velocity.normalize_or(DVec2::X);
                let departure = sample.position - before.position - velocity * (sample.t - before.t);
                across.push(heading.perp_dot(departure).abs());
                if velocity.length() > MIN_TIMING_SPEED {
                    late.push(heading.dot(departure).abs() / velocity.length());
                }
            }
        }
        let error = |departures: Vec<f64>| stats::quantile(departures, 0.5).unwrap_or(0.0) / MEDIAN_DEPARTURE;
        Self { position_sigma: error(across).max(MIN_POSITION_SIGMA), time_sigma: error(late).max(MIN_TIME_SIGMA) }
    }
}

/// A ball's observations up to the track's end, in order of time.
pub fn of(ball_track: &BallTrack, noise: MeasurementNoise, end: f64) -> Vec<Observation> {
    let moving = movement::moving(ball_track);
    let mut observations: Vec<Observation> = Vec::new();
    for (index, sample) in ball_track.samples.iter().enumerate() {
        let next = ball_track.samples.get(index + 1);
        let closest = if moving.contains(&index) || next.is_none() { MIN_SPACING } else { MIN_SPACING_AT_REST };
        if observations.last().is_none_or(|last| sample.t - last.t >= closest) || next.is_none() {
            let velocity = velocity_at(&ball_track.samples, index);
            let along = DVec2::new(noise.position_sigma, noise.time_sigma * velocity.length()).length();
            let sigma = DVec2::new(along, noise.position_sigma);
            observations.push(Observation {
                t: sample.t,
                position: sample.position,
                heading: velocity.normalize_or(DVec2::X),
                sigma,
            });
        }
        // A ball that was on its way may only be hidden, or in a pocket.
        let was_still = index == 0
            || velocity_at(&ball_track.samples[..=index], index).length() < MIN_DISPLACEMENT / MIN_SPACING_AT_REST;
        if was_still {
            observations.extend(implied_rest(sample, next.map_or(end, |next| next.t - MIN_SPACING_AT_REST)));
        }
    }
    observations
}

/// Observations that a ball with no samples stayed near where it was last seen.
fn implied_rest(last: &Sample, until: f64) -> impl Iterator<Item = Observation> {
    /// The limit on the observations for one wait, which bounds the work on a long pause.
    const MAX_OBSERVATIONS: usize = 100;
    let times = (0..MAX_OBSERVATIONS).map(move |back| until - back as f64 * 2.0 * MIN_SPACING_AT_REST);
    let mut times: Vec<f64> = times.take_while(|t| *t > last.t + MIN_SPACING_AT_REST).collect();
    times.reverse();
    times.into_iter().map(|t| Observation {
        t,
        position: last.position,
        heading: DVec2::X,
        sigma: DVec2::splat(UNREPORTED_SIGMA),
    })
}

/// The mean velocity between a sample's neighbours.
pub fn velocity_at(samples: &[Sample], index: usize) -> DVec2 {
    let from = &samples[index.saturating_sub(1)];
    let to = samples.get(index + 1).unwrap_or(&samples[index]);
    if to.t > from.t { (to.position - from.position) / (to.t - from.t) } else { DVec2::ZERO }
}
