//! A track's samples as evidence: each with how far it may be out.

use glam::DVec2;

use crate::sim::math::stats;
use crate::track::movement::{self, MOVED};
use crate::track::{BallTrack, Sample, Track};

/// Samples nearer in time than this are more work and little more evidence, s.
const CLOSEST: f64 = 0.015;
/// The same for a ball that waits, and the spacing of the sightings that fill a wait with no samples.
const CLOSEST_AT_REST: f64 = 0.15;
/// A tracker that writes only what moves says nothing of a ball until it has gone about this far, m.
const SILENCE: f64 = 0.015;

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub t: f64,
    pub position: DVec2,
    /// The way that the ball was going.
    heading: DVec2,
    /// One standard error along the heading and across it, m.
    error: DVec2,
}

impl Sighting {
    /// How far a place is from it, in standard errors.
    pub fn miss(&self, place: DVec2) -> DVec2 {
        let miss = place - self.position;
        DVec2::new(miss.dot(self.heading), self.heading.perp_dot(miss)) / self.error
    }
}

/// A camera's error.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    /// On each axis, m.
    pub of_place: f64,
    /// A fast ball is out by more along its path, s.
    of_time: f64,
}

impl Noise {
    /// From how far each sample is off the chord between its neighbours.
    pub fn of(track: &Track) -> Self {
        /// The median size of that departure, in standard errors of one sample.
        const MEDIAN_DEPARTURE: f64 = 0.6745 * 1.2247;
        /// Slower balls say little about the clock, m/s.
        const FAST: f64 = 0.7;
        // A camera also has smooth errors, which neighbours share.
        const LEAST_OF_PLACE: f64 = 0.0015;
        const LEAST_OF_TIME: f64 = 0.0005;
        let mut across = Vec::new();
        let mut late = Vec::new();
        for [before, sample, after] in track.balls.iter().flat_map(|trail| trail.samples.array_windows()) {
            let seconds = after.t - before.t;
            if seconds > 0.0 && seconds < 2.0 * CLOSEST_AT_REST {
                let velocity = (after.position - before.position) / seconds;
                let heading = velocity.normalize_or(DVec2::X);
                let departure = sample.position - before.position - velocity * (sample.t - before.t);
                across.push(heading.perp_dot(departure).abs());
                if velocity.length() > FAST {
                    late.push(heading.dot(departure).abs() / velocity.length());
                }
            }
        }
        let error = |departures: Vec<f64>| stats::quantile(departures, 0.5).unwrap_or(0.0) / MEDIAN_DEPARTURE;
        Self { of_place: error(across).max(LEAST_OF_PLACE), of_time: error(late).max(LEAST_OF_TIME) }
    }
}

/// A ball's sightings up to the track's end, in order of time.
pub fn of(trail: &BallTrack, noise: Noise, end: f64) -> Vec<Sighting> {
    let moving = movement::moving(trail);
    let mut sightings: Vec<Sighting> = Vec::new();
    for (index, sample) in trail.samples.iter().enumerate() {
        let next = trail.samples.get(index + 1);
        let closest = if moving.contains(&index) || next.is_none() { CLOSEST } else { CLOSEST_AT_REST };
        if sightings.last().is_none_or(|last| sample.t - last.t >= closest) || next.is_none() {
            let velocity = velocity_at(&trail.samples, index);
            let along = DVec2::new(noise.of_place, noise.of_time * velocity.length()).length();
            let error = DVec2::new(along, noise.of_place);
            sightings.push(Sighting {
                t: sample.t,
                position: sample.position,
                heading: velocity.normalize_or(DVec2::X),
                error,
            });
        }
        // A ball that was on its way may only be hidden, or in a pocket.
        let was_still = index == 0 || velocity_at(&trail.samples[..=index], index).length() < MOVED / CLOSEST_AT_REST;
        if was_still {
            sightings.extend(silence(sample, next.map_or(end, |next| next.t - CLOSEST_AT_REST)));
        }
    }
    sightings
}

/// That a ball stayed near where it was last seen.
fn silence(last: &Sample, until: f64) -> impl Iterator<Item = Sighting> {
    const MOST: usize = 100;
    let times = (0..MOST).map(move |back| until - back as f64 * 2.0 * CLOSEST_AT_REST);
    let mut times: Vec<f64> = times.take_while(|t| *t > last.t + CLOSEST_AT_REST).collect();
    times.reverse();
    times.into_iter().map(|t| Sighting { t, position: last.position, heading: DVec2::X, error: DVec2::splat(SILENCE) })
}

/// Between a sample's neighbours.
pub fn velocity_at(samples: &[Sample], index: usize) -> DVec2 {
    let from = &samples[index.saturating_sub(1)];
    let to = samples.get(index + 1).unwrap_or(&samples[index]);
    if to.t > from.t { (to.position - from.position) / (to.t - from.t) } else { DVec2::ZERO }
}
