//! What the log's cloth does to a ball: measured from its smooth stretches, and used to extrapolate between frames.

use glam::{DVec2, DVec3};

use super::log::{Log, LogKind, MAX_ENGINE_STEP, Spin};
use super::noise::{LogNoise, robust_sigma};
use crate::lab::constant_fitter::{Estimate, FreeConstant};
use crate::sim::model::{BallState, Params};
use crate::track::Sample;

/// A ball that is higher than this is in the air, m.
const MIN_AIRBORNE_HEIGHT: f64 = 2e-4;
/// A ball that is slower than this is seldom in the air, m/s.
const MIN_FLIGHT_SPEED: f64 = 0.2;
/// A ball that rises or falls faster than this is in the air, however low it is, m/s.
const MIN_AIRBORNE_SPEED: f64 = 0.03;
/// A slower ball is as good as at rest, so the cloth need not be seen to slow it, m/s.
const MIN_SLOWING_SPEED: f64 = 0.03;

pub fn is_airborne(state: &BallState) -> bool {
    state.position.z > MIN_AIRBORNE_HEIGHT || state.velocity.z.abs() > MIN_AIRBORNE_SPEED
}

/// A rate of slowing, and its standard error.
#[derive(Clone, Copy, Debug)]
struct Deceleration {
    value: f64,
    error: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct MeasuredCloth {
    /// How fast a sliding ball slows, m/s².
    sliding: Option<Deceleration>,
    /// How fast a rolling ball slows, m/s².
    rolling: Option<Deceleration>,
    /// The share of its speed that drag takes from a ball a second, on top of those.
    drag_rate: f64,
    /// How fast side spin decays, rad/s².
    spinning: Option<Deceleration>,
    /// What the chosen table's cloth does to a sliding ball, m/s².
    usual_sliding: f64,
    radius: f64,
    /// The balls' moment of inertia, over m R².
    pub inertia: f64,
    /// Less slip than this is rolling, m/s.
    min_slip: f64,
    has_spin: bool,
    /// Whether even a slow ball is seen to slow in every frame, so that rounding cannot be taken for flight.
    shows_in_every_frame: bool,
    /// Whether a ball that is not slowed may be in the air. It is not in a flat engine, or on a cloth that slows none.
    shows_flight: bool,
}

impl MeasuredCloth {
    pub fn measure(log: &Log, noise: &LogNoise, radius: f64, chosen: &Params) -> Self {
        /// Without spin, a ball that slows faster than this share of gravity is taken to slide.
        const MIN_SLIDE_FRICTION: f64 = 0.051;
        /// Side spin may decay this fast, which is six times the usual, rad/s².
        const MAX_SPIN_DECAY: f64 = 60.0;
        /// Side spin may also decay this many times as fast as on the chosen table.
        const SPIN_DECAY_MARGIN: f64 = 2.0;
        /// Less slip than this, beyond the log's noise, is rolling, m/s.
        const MIN_SLIP: f64 = 0.003;
        /// Sliding is measured only at this many times the least slip, so that the slide has not ended in the step.
        const SLIDING_MARGIN: f64 = 5.0;
        /// A rolling ball may seem to slip at this share of its speed, if the radius is a little out.
        const ROLLING_SLIP_SHARE: f64 = 0.002;
        /// Rolling is not measured below this speed, where an engine may snap a ball to rest, m/s.
        const MIN_ROLLING_SPEED: f64 = 0.02;
        /// The decay of side spin is measured only above this, so that the spin has not ended in the step, rad/s.
        const MIN_SPIN: f64 = 1.0;
        /// Slowing shows in every frame if fewer than one slow step in this many lacks it.
        const UNSLOWED_ONE_IN: usize = 4;
        /// A cloth that slows a ball at all does so in at least one step in this many, however the log is rounded.
        const SLOWED_ONE_IN: usize = 20;
        /// A log with no more motion than this could be all flight, s.
        const MAX_FLIGHT_TIME: f64 = 2.0;
        let min_slide_deceleration = MIN_SLIDE_FRICTION * log.gravity;
        let max_spin_decay = (SPIN_DECAY_MARGIN * chosen.cloth.spin_decay).max(MAX_SPIN_DECAY);
        let min_slip = MIN_SLIP + noise.velocity(0.0) + radius * noise.spin;
        let acceleration =
            |from: &Sample, to: &Sample| (to.planar_velocity() - from.planar_velocity()).length() / (to.t - from.t);
        let slides = |from: &Sample, to: &Sample| {
            let [before, after] = [from, to].map(|sample| sample.state().slip(radius));
            if log.has_spin() {
                after.length() > SLIDING_MARGIN * min_slip && before.dot(after) > 0.0
            } else {
                acceleration(from, to) > min_slide_deceleration
            }
        };
        let rolls = |from: &Sample, to: &Sample| {
            let grips = [from, to].iter().all(|sample| {
                sample.state().slip(radius).length() < min_slip + ROLLING_SLIP_SHARE * sample.planar_velocity().length()
            });
            to.planar_velocity().length() > MIN_ROLLING_SPEED
                && if log.has_spin() { grips } else { acceleration(from, to) < min_slide_deceleration }
        };
        let spins = |from: &Sample, to: &Sample| {
            let change = from.spin.z - to.spin.z;
            to.spin.z.abs() > MIN_SPIN + noise.spin
                && change.abs() < noise.spin + max_spin_decay * (to.t - from.t).max(MAX_ENGINE_STEP)
        };
        let slowing = |from: &Sample, to: &Sample| from.planar_velocity().length() - to.planar_velocity().length();
        let velocity_change = |from: &Sample, to: &Sample| from.planar_velocity().distance(to.planar_velocity());
        let velocity_noise = noise.velocity(1.0);
        let mut cloth = Self {
            sliding: median_rate(log, noise, slides, velocity_change, velocity_noise),
            rolling: median_rate(log, noise, rolls, slowing, velocity_noise),
            spinning: median_rate(log, noise, spins, |from, to| from.spin.z.abs() - to.spin.z.abs(), noise.spin),
            usual_sliding: chosen.cloth.slide_friction * chosen.gravity,
            drag_rate: log.drag_rate(),
            radius,
            inertia: super::inertia::of(log, noise, radius),
            min_slip,
            has_spin: log.has_spin(),
            shows_in_every_frame: false,
            shows_flight: log.spin != Spin::SideOnly,
        };
        if let Some(drag) = log.drag {
            cloth.rolling = Some(Deceleration { value: drag.constant, error: 0.0 });
            // With no spin, a fast ball's drag would pass for sliding.
            cloth.sliding = cloth.sliding.filter(|_| log.has_spin());
        }
        // A camera's differences are too noisy to tell sliding from rolling. `calibrate` fits whole paths instead.
        if log.kind == LogKind::Camera {
            return Self { sliding: None, rolling: None, ..cloth };
        }
        let slow = || {
            log.steps()
                .filter(|[from, _]| (MIN_SLOWING_SPEED..MIN_FLIGHT_SPEED).contains(&from.planar_velocity().length()))
        };
        let unslowed = slow().filter(|[from, to]| acceleration(from, to) < cloth.min_deceleration());
        cloth.shows_in_every_frame = UNSLOWED_ONE_IN * unslowed.count() < slow().count();
        let moving = || log.steps().filter(|[from, _]| from.planar_velocity().length() > MIN_SLOWING_SPEED);
        let slowed = moving().filter(|[from, to]| acceleration(from, to) >= cloth.min_deceleration());
        let is_ever_slowed = SLOWED_ONE_IN * slowed.count() >= moving().count();
        cloth.shows_flight &= is_ever_slowed || moving().count() as f64 * log.step < MAX_FLIGHT_TIME;
        cloth
    }

    /// The least that the cloth slows a ball: half of its rolling resistance, m/s².
    fn min_deceleration(&self) -> f64 {
        /// A cloth whose rolling resistance is less, or was not measured, is taken to have this much, m/s².
        const MIN_ROLLING_DECELERATION: f64 = 0.02;
        0.5 * self.rolling_deceleration().max(MIN_ROLLING_DECELERATION)
    }

    /// Whether a ball's `change` of velocity is surely less than the cloth would make it, as it is in the air.
    pub fn is_unslowed(&self, sample: &Sample, change: DVec2, duration: f64, noise: &LogNoise) -> bool {
        let speed = sample.planar_velocity().length();
        let (min_speed, error) = if self.shows_in_every_frame {
            (MIN_SLOWING_SPEED, 0.0)
        } else {
            (MIN_FLIGHT_SPEED, 0.5 * noise.velocity(speed))
        };
        self.shows_flight && speed > min_speed && change.length() + error < self.min_deceleration() * duration
    }

    /// How fast a sliding ball slows, m/s². If that was not measured, it is as on the chosen table.
    pub fn sliding_deceleration(&self) -> f64 {
        self.sliding.map_or(self.usual_sliding, |rate| rate.value)
    }

    /// How fast a rolling ball slows, m/s². It is zero if it was not measured.
    pub fn rolling_deceleration(&self) -> f64 {
        self.rolling.map_or(0.0, |rate| rate.value)
    }

    /// Friction ends slip at this many times the rate that it changes the velocity: 3.5 for a solid ball.
    pub fn slip_rate(&self) -> f64 {
        1.0 + 1.0 / self.inertia
    }

    pub fn is_sliding(&self, state: &BallState) -> bool {
        self.has_spin && state.slip(self.radius).length() > self.min_slip
    }

    /// A ball some time later, or earlier, if nothing touches it. With no spin to go by, it keeps its velocity.
    pub fn extrapolate(&self, state: &BallState, time: f64) -> BallState {
        /// Keeps the time to rest finite on a cloth with no rolling resistance, m/s².
        const MIN_DECELERATION: f64 = 1e-9;
        let slowing = |rate: Option<Deceleration>| rate.map_or(0.0, |rate| rate.value.max(0.0));
        let mut extrapolated = *state;
        let mut accelerate = |acceleration: DVec2, duration: f64| {
            extrapolated.position +=
                (extrapolated.velocity.truncate() + 0.5 * acceleration * duration).extend(0.0) * duration;
            extrapolated.velocity += acceleration.extend(0.0) * duration;
        };
        if is_airborne(state) || !self.has_spin {
            accelerate(DVec2::ZERO, time);
            return extrapolated;
        }
        let (direction, slip) = state.slip(self.radius).normalize_and_length();
        let friction = -self.sliding_deceleration() * direction;
        let sliding_time = if self.is_sliding(state) {
            time.min(slip / (self.slip_rate() * self.sliding_deceleration()))
        } else {
            0.0
        };
        accelerate(friction, sliding_time);
        let (heading, speed) = (state.velocity.truncate() + friction * sliding_time).normalize_and_length();
        let resistance =
            if speed > 0.0 { -(slowing(self.rolling) + self.drag_rate * speed) * heading } else { DVec2::ZERO };
        let rolling_time = (time - sliding_time).min(speed / slowing(self.rolling).max(MIN_DECELERATION));
        accelerate(resistance, rolling_time);
        let turned = (resistance * rolling_time - friction * sliding_time / self.inertia).perp() / self.radius;
        let side = state.spin.z;
        let side = if side == 0.0 { 0.0 } else { (side.abs() - slowing(self.spinning) * time).max(0.0).copysign(side) };
        BallState { spin: DVec3::from((state.spin.truncate() + turned, side)), ..extrapolated }
    }

    /// How fast a sliding ball slows, if the log has shown it, m/s².
    pub fn measured_sliding(&self) -> Option<f64> {
        self.sliding.map(|rate| rate.value)
    }

    /// How fast a rolling ball slows, if the log has shown it, m/s².
    pub fn measured_rolling(&self) -> Option<f64> {
        self.rolling.map(|rate| rate.value)
    }

    /// None under drag, where the rates change with speed and so are no constants of our laws.
    pub fn estimates(&self, start: &Params) -> Vec<Estimate> {
        /// The least uncertainty, as a share of the value. However exact the log, its engine's gravity may be 9.8.
        const MIN_RELATIVE_UNCERTAINTY: f64 = 1e-3;
        let rates = [
            ("cloth.slide_friction", self.sliding, start.gravity),
            ("cloth.roll_friction", self.rolling, start.gravity),
            ("cloth.spin_decay", self.spinning, 1.0),
        ];
        let estimate = |(key, rate, unit): (&str, Option<Deceleration>, f64)| {
            let Deceleration { value, error } = rate?;
            let uncertainty = error.max(MIN_RELATIVE_UNCERTAINTY * value.abs());
            let estimate = FreeConstant::named(key, start)?.estimate(value / unit, uncertainty / unit);
            // A rate beyond what our constant can be is a trait, and no estimate.
            (estimate.value == value / unit).then_some(estimate)
        };
        rates.into_iter().filter(|_| self.drag_rate == 0.0).filter_map(estimate).collect()
    }
}

/// The median rate of some `change` over the smooth stretches that `applies` accepts, weighted by their durations.
fn median_rate(
    log: &Log,
    noise: &LogNoise,
    applies: impl Fn(&Sample, &Sample) -> bool,
    change: impl Fn(&Sample, &Sample) -> f64,
    change_noise: f64,
) -> Option<Deceleration> {
    let is_smooth = |from: &Sample, to: &Sample| {
        let max_change = log.max_cloth_change(to.t - from.t, from.planar_velocity().length())
            + noise.velocity(from.planar_velocity().length());
        let is_on_the_cloth = !is_airborne(&from.state()) && !is_airborne(&to.state());
        !log.is_a_gap(to.t - from.t)
            && is_on_the_cloth
            && from.planar_velocity().distance(to.planar_velocity()) < max_change
            && applies(from, to)
    };
    let stretches = log.balls.iter().flat_map(|ball_track| ball_track.samples.chunk_by(is_smooth));
    // Without spin, the end frames of a stretch may be partly of the stretch beside it.
    let trim = usize::from(!log.has_spin());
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
    let sigma = robust_sigma(rates.iter().map(|(rate, _)| *rate), value)?;
    // Noise averages out over many stretches. What they differ by beyond that is a misfit of the law, and does not.
    let noise = change_noise / duration;
    Some(Deceleration {
        value,
        error: (sigma - noise).max(0.0) + (sigma.min(noise) + noise) / (rates.len() as f64).sqrt(),
    })
}
