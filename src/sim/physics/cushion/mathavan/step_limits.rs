//! What limits a step besides its estimated error.
//!
//! Friction points along the slip, whose direction turns quickly when the slip is small. So a step may change each
//! slip by only a share of itself, its *stride*.
//!
//! The cloth's friction has a kink where its load reaches zero, and no error estimate holds across a kink. So a step
//! keeps the law that it began with, and may end only a little past the kink.

use super::equations::{CREEP_LAG, CREEP_SLIP, FrictionMode, MathavanEquations};
use super::inputs::NO_SLIP;
use super::state::{SlipState, TrialStep};
use crate::sim::math::lanes::{Mask, Real, Vector};

/// The stride of the cushion's slip as it shrinks.
const CUSHION_SHRINK_STRIDE: f64 = 0.5;
/// The less influence a dying slip has, the faster it may shrink: below each influence, the stride beside it.
const DYING_STRIDES: [[f64; 2]; 3] = [[1.0, 0.6], [0.12, 0.77], [0.03, 0.91]];
/// The stride of the cushion's slip as it grows. A longer step's error estimate misses how sharply it turned at first.
const CUSHION_GROW_STRIDE: f64 = 0.6;
/// The cloth's slip has longer strides, since its friction is the weaker.
const CLOTH_SHRINK_STRIDE: f64 = 0.68;
const CLOTH_GROW_STRIDE: f64 = 0.7;
/// Limit on friction times step over slip. Any nearer the edge of stability, and steps can settle on a tiny false slip.
const STABILITY_LIMIT: f64 = 0.6;
/// A creeping slip keeps its direction, so it may all but stop in one step.
const CREEP_SHRINK_STRIDE: f64 = 0.95;
/// The longest step while a slip creeps, which is well inside the stability limit of its steering.
const MAX_CREEP_STEP: f64 = 0.8 * CREEP_LAG;

/// The square of the longest step that one slip allows.
#[inline(always)]
fn max_step_squared<R: Real>(slip: Vector<R>, rate: Vector<R>, friction: R, shrinking: R, growing: f64) -> R {
    let stride = slip.dot(rate).is_below(0.0).select(shrinking, shrinking.splat(growing));
    let min_rate = friction * (1.0 / STABILITY_LIMIT) * stride;
    slip.length_squared() * stride.squared() / rate.length_squared().max(min_rate.squared()).max(f64::MIN_POSITIVE)
}

impl<R: Real> MathavanEquations<R> {
    /// The longest step over which neither slip's direction can run away from the integrator.
    #[inline(always)]
    pub fn stable_step(&self, state: &SlipState<R>, rates: &SlipState<R>, mode: &FrictionMode<R>, influence: R) -> R {
        let mut shrinking = influence.splat(CUSHION_SHRINK_STRIDE);
        for [below, stride] in DYING_STRIDES {
            shrinking = shrinking.replaced_where(influence.is_below(below), stride);
        }
        let mut cushion =
            max_step_squared(state.cushion_slip, rates.cushion_slip, self.friction, shrinking, CUSHION_GROW_STRIDE)
                .replaced_where(!mode.slides, f64::INFINITY);
        if mode.creeps.any() {
            let shrinks = state.cushion_slip.dot(rates.cushion_slip).is_below(0.0);
            let to_a_stop = state.cushion_slip.length_squared().max(NO_SLIP * NO_SLIP)
                * (CREEP_SHRINK_STRIDE * CREEP_SHRINK_STRIDE);
            let creeping =
                to_a_stop.replaced_where(!shrinks, CREEP_SLIP * CREEP_SLIP) / rates.cushion_slip.length_squared();
            cushion = cushion.replaced_where(mode.creeps, creeping.min(MAX_CREEP_STEP * MAX_CREEP_STEP));
        }
        let max_friction = self.cloth_friction * (self.sin + self.friction * self.cos);
        let shrinking = influence.splat(CLOTH_SHRINK_STRIDE);
        let cloth = max_step_squared(state.cloth_slip, rates.cloth_slip, max_friction, shrinking, CLOTH_GROW_STRIDE);
        cushion.replaced_where(mode.cloth_slides & !mode.lifted, cushion.min(cloth)).sqrt()
    }

    /// For a step in which the load changed sign: a shorter one, if it ran so far past that the error exceeds
    /// `allowed`. Otherwise infinity.
    #[inline(always)]
    pub fn step_to_lift(&self, step: &TrialStep<R>, allowed: R) -> R {
        let first_load = self.sliding_load(&step.start);
        let last_load = self.sliding_load(&step.end);
        let overrun = step.length * last_load / (last_load - first_load);
        let error = self.cloth_friction * (last_load * overrun).abs() * (0.5 * 3.5);
        // The error grows as the square of the overrun. Half of what is allowed still ends past the kink.
        let kept = overrun * (allowed / error).sqrt() * 0.5;
        (step.length - overrun + kept).abs().replaced_where(!error.is_above(allowed), f64::INFINITY)
    }
}
