//! What the log's cloth does to a ball: measured from its smooth stretches, and used to carry a ball between frames.

use glam::{DVec2, DVec3};

use super::log::{Evidence, Log};
use super::noise::Noise;
use crate::lab::constant_fitter::{Estimate, FreeConstant};
use crate::sim::math::stats;
use crate::sim::model::{BallState, Params};
use crate::track::Sample;

/// A ball that is higher than this is in the air, m.
const OFF_THE_CLOTH: f64 = 2e-4;
/// A ball that is slower than this is seldom in the air, m/s.
const SLOW: f64 = 0.2;

pub fn is_airborne(state: &BallState) -> bool {
    state.position.z > OFF_THE_CLOTH || state.velocity.z.abs() > 0.03
}

/// A rate of slowing, and its standard error.
#[derive(Clone, Copy, Debug)]
struct Rate {
    value: f64,
    error: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Cloth {
    /// m/s²
    sliding: Option<Rate>,
    rolling: Option<Rate>,
    /// rad/s²
    spinning: Option<Rate>,
    /// What the chosen table's cloth does to a sliding ball, m/s².
    usual_sliding: f64,
    radius: f64,
    /// Less slip than this is rolling, m/s.
    least_slip: f64,
    has_spin: bool,
    /// Whether even a slow ball is seen to slow in every frame, so that rounding cannot be taken for flight.
    shows_in_every_frame: bool,
}

impl Cloth {
    pub fn measure(log: &Log, noise: &Noise, radius: f64, chosen: &Params) -> Self {
        /// Without spin, a ball that slows faster than this share of gravity is taken to slide.
        const SLIDES: f64 = 0.051;
        let slowest_slide = SLIDES * log.gravity;
        // Six times the usual decay, or twice the chosen table's if that is more, rad/s².
        let fastest_spin_decay = (2.0 * chosen.cloth.spin_decay).max(60.0);
        let least_slip = 0.003 + noise.velocity(0.0) + radius * noise.spin;
        let acceleration =
            |from: &Sample, to: &Sample| (to.planar_velocity() - from.planar_velocity()).length() / (to.t - from.t);
        let slides = |from: &Sample, to: &Sample| {
            let [before, after] = [from, to].map(|sample| sample.state().slip(radius));
            if log.has_spin {
                after.length() > 5.0 * least_slip && before.dot(after) > 0.0
            } else {
                acceleration(from, to) > slowest_slide
            }
        };
        let rolls = |from: &Sample, to: &Sample| {
            let grips = [from, to].iter().all(|sample| {
                sample.state().slip(radius).length() < least_slip + 0.002 * sample.planar_velocity().length()
            });
            to.planar_velocity().length() > 0.02
                && if log.has_spin { grips } else { acceleration(from, to) < slowest_slide }
        };
        let spins = |from: &Sample, to: &Sample| {
            let change = from.spin.z - to.spin.z;
            to.spin.z.abs() > 1.0 + noise.spin
                && change.abs() < noise.spin + fastest_spin_decay * (to.t - from.t).max(1.0 / 60.0)
        };
        let slowing = |from: &Sample, to: &Sample| from.planar_velocity().length() - to.planar_velocity().length();
        let velocity_noise = noise.velocity(1.0);
        let mut cloth = Self {
            sliding: rate(
                log,
                noise,
                slides,
                |from, to| from.planar_velocity().distance(to.planar_velocity()),
                velocity_noise,
            ),
            rolling: rate(log, noise, rolls, slowing, velocity_noise),
            spinning: rate(log, noise, spins, |from, to| from.spin.z.abs() - to.spin.z.abs(), noise.spin),
            usual_sliding: chosen.cloth.slide_friction * chosen.gravity,
            radius,
            least_slip,
            has_spin: log.has_spin,
            shows_in_every_frame: false,
        };
        // A camera's differences are too noisy to tell sliding from rolling. `calibrate` fits whole paths instead.
        if log.evidence == Evidence::Camera {
            return Self { sliding: None, rolling: None, ..cloth };
        }
        let slow = || log.steps().filter(|[from, _]| (0.03..SLOW).contains(&from.planar_velocity().length()));
        let unslowed = slow().filter(|[from, to]| acceleration(from, to) < cloth.least_slowing());
        cloth.shows_in_every_frame = 4 * unslowed.count() < slow().count();
        cloth
    }

    /// Less than this is not the cloth's doing, m/s².
    fn least_slowing(&self) -> f64 {
        0.5 * self.rolling().max(0.02)
    }

    /// Whether a ball's `change` of velocity is surely less than the cloth would make it, as it is in the air.
    pub fn is_unslowed(&self, sample: &Sample, change: DVec2, duration: f64, noise: &Noise) -> bool {
        let speed = sample.planar_velocity().length();
        let (slowest, error) =
            if self.shows_in_every_frame { (0.03, 0.0) } else { (SLOW, 0.5 * noise.velocity(speed)) };
        speed > slowest && change.length() + error < self.least_slowing() * duration
    }

    /// m/s²
    pub fn sliding(&self) -> f64 {
        self.sliding.map_or(self.usual_sliding, |rate| rate.value)
    }

    /// m/s²
    pub fn rolling(&self) -> f64 {
        self.rolling.map_or(0.0, |rate| rate.value)
    }

    pub fn is_sliding(&self, state: &BallState) -> bool {
        self.has_spin && state.slip(self.radius).length() > self.least_slip
    }

    /// A ball some time later, or earlier, if nothing touches it. With no spin to go by, it keeps its velocity.
    pub fn carry(&self, state: &BallState, time: f64) -> BallState {
        let slowing = |rate: Option<Rate>| rate.map_or(0.0, |rate| rate.value.max(0.0));
        let mut carried = *state;
        let mut accelerate = |acceleration: DVec2, duration: f64| {
            carried.position += (carried.velocity.truncate() + 0.5 * acceleration * duration).extend(0.0) * duration;
            carried.velocity += acceleration.extend(0.0) * duration;
        };
        if is_airborne(state) || !self.has_spin {
            accelerate(DVec2::ZERO, time);
            return carried;
        }
        let (direction, slip) = state.slip(self.radius).normalize_and_length();
        let friction = -self.sliding() * direction;
        let sliding_time = if self.is_sliding(state) { time.min(slip / (3.5 * self.sliding())) } else { 0.0 };
        accelerate(friction, sliding_time);
        let (heading, speed) = (state.velocity.truncate() + friction * sliding_time).normalize_and_length();
        let resistance = if speed > 0.0 { -slowing(self.rolling) * heading } else { DVec2::ZERO };
        let rolling_time = (time - sliding_time).min(speed / slowing(self.rolling).max(1e-9));
        accelerate(resistance, rolling_time);
        let turned = (resistance * rolling_time - 2.5 * friction * sliding_time).perp() / self.radius;
        let side = state.spin.z;
        let side = if side == 0.0 { 0.0 } else { (side.abs() - slowing(self.spinning) * time).max(0.0).copysign(side) };
        BallState { spin: DVec3::from((state.spin.truncate() + turned, side)), ..carried }
    }

    pub fn estimates(&self, start: &Params) -> Vec<Estimate> {
        /// However exact the log, its engine's gravity may be 9.8.
        const LEAST_SHARE: f64 = 1e-3;
        let rates = [
            ("cloth.slide_friction", self.sliding, start.gravity),
            ("cloth.roll_friction", self.rolling, start.gravity),
            ("cloth.spin_decay", self.spinning, 1.0),
        ];
        let estimate = |(key, rate, unit): (&str, Option<Rate>, f64)| {
            let Rate { value, error } = rate?;
            let uncertainty = error.max(LEAST_SHARE * value.abs());
            Some(FreeConstant::named(key, start)?.estimate(value / unit, uncertainty / unit))
        };
        rates.into_iter().filter_map(estimate).collect()
    }
}

/// The median rate of some `change` over the smooth stretches in which a ball `is_so`, the longer counting for more.
fn rate(
    log: &Log,
    noise: &Noise,
    is_so: impl Fn(&Sample, &Sample) -> bool,
    change: impl Fn(&Sample, &Sample) -> f64,
    error_of_a_change: f64,
) -> Option<Rate> {
    let is_smooth = |from: &Sample, to: &Sample| {
        let most = log.most_change(to.t - from.t) + noise.velocity(from.planar_velocity().length());
        let is_on_the_cloth = !is_airborne(&from.state()) && !is_airborne(&to.state());
        !log.is_a_gap(to.t - from.t)
            && is_on_the_cloth
            && from.planar_velocity().distance(to.planar_velocity()) < most
            && is_so(from, to)
    };
    let stretches = log.balls.iter().flat_map(|trail| trail.samples.chunk_by(is_smooth));
    // Without spin, the end frames of a stretch may be partly of the stretch beside it.
    let trim = usize::from(!log.has_spin);
    let measured = |stretch: &[Sample]| match stretch.get(trim..stretch.len() - trim)? {
        [first, _, .., last] => Some((change(first, last) / (last.t - first.t), last.t - first.t)),
        _ => None,
    };
    let mut rates: Vec<(f64, f64)> = stretches.filter_map(measured).collect();
    rates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let total: f64 = rates.iter().map(|(_, duration)| duration).sum();
    let mut passed = 0.0;
    let &(value, duration) = rates.iter().find(|(_, duration)| {
        passed += duration;
        passed >= 0.5 * total
    })?;
    let scatter = 1.5 * stats::quantile(rates.iter().map(|(rate, _)| (rate - value).abs()), 0.5)?;
    Some(Rate { value, error: (scatter + error_of_a_change / duration) / (rates.len() as f64).sqrt() })
}
