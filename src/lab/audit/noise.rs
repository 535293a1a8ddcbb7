//! How far the log's own numbers can be trusted, from its rounding, its noise and its clock.

use glam::DVec3;

use super::log::{Evidence, Log};
use crate::sim::math::stats;
use crate::track::Sample;

/// Contacts and changes of state are fewer than the rest of the frames, so they lie above this quantile.
const SMOOTH: f64 = 0.75;
/// m/s
const SLOW: f64 = 0.06;

/// Each is about the largest error that smooth motion shows in this log.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    /// m
    pub position: f64,
    /// m/s
    velocity: f64,
    /// rad/s
    pub spin: f64,
    /// How far a state may be from its stated time, s.
    pub lag: f64,
    /// The error that this makes in a velocity that was taken from positions, as a share of the speed.
    share: f64,
}

/// How far a ball's move is from what its velocities say.
pub fn drift([from, to]: [&Sample; 2]) -> f64 {
    (to.position - from.position).distance(0.5 * (from.planar_velocity() + to.planar_velocity()) * (to.t - from.t))
}

/// Whether positions are worse than rounding to a tenth of a millimetre would make them. The cloth keeps a ball on a
/// parabola, so this is how far each position is from the parabola through the three before it.
pub fn is_a_cameras(log: &Log) -> bool {
    let off_parabola = |samples: &[Sample; 4]| {
        let [first, second, third, fourth] = samples;
        let along = |from: &Sample, to: &Sample| from.position.lerp(to.position, (fourth.t - from.t) / (to.t - from.t));
        let expected = along(first, second).lerp(along(second, third), (fourth.t - first.t) / (third.t - first.t));
        fourth.position.distance(expected)
    };
    let fours = log.balls.iter().flat_map(|trail| trail.samples.array_windows::<4>());
    let moving = fours.filter(|[first, second, third, fourth]| {
        travels(first, second, third) && !log.is_a_gap((fourth.t - first.t) / 3.0)
    });
    stats::quantile(moving.map(off_parabola), SMOOTH).is_some_and(|error| error > 7e-4)
}

/// Whether a ball is on its way. One that only trembles is no guide to the noise, since that may be the fault.
fn travels(first: &Sample, second: &Sample, third: &Sample) -> bool {
    (second.position - first.position).dot(third.position - second.position) > 0.0
        && second.planar_velocity().length() > SLOW
}

impl Noise {
    pub fn of(log: &Log) -> Self {
        /// From that quantile to the largest error.
        const TAIL: f64 = 3.0;

        const BRISK: f64 = 0.3;
        let largest = |errors: &mut dyn Iterator<Item = f64>| TAIL * stats::quantile(errors, SMOOTH).unwrap_or(0.0);
        let threes = log.balls.iter().flat_map(|trail| trail.samples.array_windows::<3>());
        let threes = threes
            .filter(|[first, second, third]| travels(first, second, third) && !log.is_a_gap(0.5 * (third.t - first.t)));
        let roughness = |of: fn(&Sample) -> DVec3| {
            let off_line = |[first, second, third]: &[Sample; 3]| {
                of(second).distance(of(first).lerp(of(third), (second.t - first.t) / (third.t - first.t)))
            };
            largest(&mut threes.clone().map(off_line))
        };
        let moves = |is_brisk: bool| {
            let speeds = if is_brisk { BRISK..f64::INFINITY } else { SLOW..BRISK };
            log.steps().filter(move |[from, _]| speeds.contains(&from.planar_velocity().length()))
        };
        let unevenness = log.times.array_windows().map(|[from, to]| (to - from - log.step).abs());
        let mut noise = Self {
            position: largest(&mut moves(false).map(|[from, to]| drift([from, to]))),
            velocity: roughness(|sample| sample.planar_velocity().extend(0.0)),
            spin: roughness(|sample| sample.spin),
            lag: largest(&mut moves(true).map(|[from, to]| drift([from, to]) / from.planar_velocity().length())),
            share: 0.0,
        };
        if log.evidence != Evidence::Velocities {
            noise.position = noise.position.max(roughness(|sample| sample.position.extend(0.0)));
            noise.velocity = noise.velocity.max(noise.position / log.step);
            noise.lag = noise.lag.max(largest(&mut unevenness.clone()).min(0.001));
            noise.share = 2.0 * noise.lag / log.step;
        }
        noise
    }

    /// Of a velocity, at a speed.
    pub fn velocity(&self, speed: f64) -> f64 {
        self.velocity + self.share * speed
    }

    /// Of a position, at a speed.
    pub fn place(&self, speed: f64) -> f64 {
        self.position + self.lag * speed
    }
}
