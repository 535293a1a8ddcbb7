//! How far the log's own numbers can be trusted, from its rounding, its noise and its clock.

use glam::DVec3;

use super::log::{Log, LogKind};
use crate::sim::math::stats;
use crate::track::Sample;

/// Contacts and changes of state are fewer than the rest of the frames, so they lie above this quantile.
const SMOOTH_QUANTILE: f64 = 0.75;
/// A slower ball may be only jittering, so it is not used to measure the noise, m/s.
const MIN_SPEED: f64 = 0.06;

/// About the largest errors that smooth motion shows in a log. A difference of two samples may be out by twice these.
#[derive(Clone, Copy, Debug)]
pub struct LogNoise {
    /// The error of a slow ball's position, m.
    pub position: f64,
    /// The error of a velocity, apart from what `lag` adds, m/s.
    velocity: f64,
    /// The error of a spin, rad/s.
    pub spin: f64,
    /// How far a state may be from its stated time, s.
    pub lag: f64,
    /// The error that `lag` makes in a velocity that was taken from positions, as a share of the speed.
    speed_share: f64,
}

/// How far a ball's move is from what its velocities say.
pub fn drift([from, to]: [&Sample; 2]) -> f64 {
    (to.position - from.position).distance(0.5 * (from.planar_velocity() + to.planar_velocity()) * (to.t - from.t))
}

/// Whether positions are worse than rounding to a tenth of a millimetre would make them. The cloth keeps a ball on a
/// parabola, so this is how far each position is from the parabola through the three before it.
pub fn has_camera_noise(log: &Log) -> bool {
    /// Rounding to a tenth of a millimetre keeps a position this near to the parabola, m.
    const MAX_ROUNDING_ERROR: f64 = 7e-4;
    let off_parabola = |samples: &[Sample; 4]| {
        let [first, second, third, fourth] = samples;
        let along = |from: &Sample, to: &Sample| from.position.lerp(to.position, (fourth.t - from.t) / (to.t - from.t));
        let expected = along(first, second).lerp(along(second, third), (fourth.t - first.t) / (third.t - first.t));
        fourth.position.distance(expected)
    };
    let windows = log.balls.iter().flat_map(|ball_track| ball_track.samples.array_windows::<4>());
    let moving = windows.filter(|[first, second, third, fourth]| {
        is_travelling(first, second, third) && !log.is_a_gap((fourth.t - first.t) / 3.0)
    });
    stats::quantile(moving.map(off_parabola), SMOOTH_QUANTILE).is_some_and(|error| error > MAX_ROUNDING_ERROR)
}

/// Whether a ball keeps moving one way. One that only jitters is no guide to the noise, since that may be the fault.
fn is_travelling(first: &Sample, second: &Sample, third: &Sample) -> bool {
    (second.position - first.position).dot(third.position - second.position) > 0.0
        && second.planar_velocity().length() > MIN_SPEED
}

/// A standard deviation about a `median` that outliers do not move. `None` if there are no values.
pub fn robust_sigma(values: impl Iterator<Item = f64>, median: f64) -> Option<f64> {
    /// A normal distribution's standard deviation is about this many times its median absolute deviation.
    const SIGMA_PER_DEVIATION: f64 = 1.5;
    Some(SIGMA_PER_DEVIATION * stats::quantile(values.map(|value| (value - median).abs()), 0.5)?)
}

impl LogNoise {
    pub fn of(log: &Log) -> Self {
        /// The largest error is taken to be this many times the one at [`SMOOTH_QUANTILE`].
        const TAIL_FACTOR: f64 = 3.0;
        /// A faster ball's drift is put down to the clock, and a slower one's to its position, m/s.
        const FAST_SPEED: f64 = 0.3;
        /// Times that are logged to the millisecond are out by no more than this, s.
        const MAX_CLOCK_ERROR: f64 = 0.001;
        let largest = |errors: &mut dyn Iterator<Item = f64>| {
            TAIL_FACTOR * stats::quantile(errors, SMOOTH_QUANTILE).unwrap_or(0.0)
        };
        let triples = log.balls.iter().flat_map(|ball_track| ball_track.samples.array_windows::<3>());
        let triples = triples.filter(|[first, second, third]| {
            is_travelling(first, second, third) && !log.is_a_gap(0.5 * (third.t - first.t))
        });
        let roughness = |of: fn(&Sample) -> DVec3| {
            let off_line = |[first, second, third]: &[Sample; 3]| {
                of(second).distance(of(first).lerp(of(third), (second.t - first.t) / (third.t - first.t)))
            };
            largest(&mut triples.clone().map(off_line))
        };
        let moves = |is_fast: bool| {
            let speeds = if is_fast { FAST_SPEED..f64::INFINITY } else { MIN_SPEED..FAST_SPEED };
            log.steps().filter(move |[from, _]| speeds.contains(&from.planar_velocity().length()))
        };
        let mut unevenness = log.times.array_windows().map(|[from, to]| (to - from - log.step).abs());
        let mut noise = Self {
            position: largest(&mut moves(false).map(|[from, to]| drift([from, to]))),
            velocity: roughness(|sample| sample.planar_velocity().extend(0.0)),
            spin: roughness(|sample| sample.spin),
            lag: largest(&mut moves(true).map(|[from, to]| drift([from, to]) / from.planar_velocity().length())),
            speed_share: 0.0,
        };
        if log.kind != LogKind::Velocities {
            noise.position = noise.position.max(roughness(|sample| sample.position.extend(0.0)));
            noise.velocity = noise.velocity.max(noise.position / log.step);
            noise.lag = noise.lag.max(largest(&mut unevenness).min(MAX_CLOCK_ERROR));
            noise.speed_share = 2.0 * noise.lag / log.step;
        }
        noise
    }

    /// The error of a velocity at a speed, m/s.
    pub fn velocity(&self, speed: f64) -> f64 {
        self.velocity + self.speed_share * speed
    }

    /// The error of a position at a speed, m.
    pub fn position_at(&self, speed: f64) -> f64 {
        self.position + self.lag * speed
    }
}
