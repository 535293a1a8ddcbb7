//! A slip at the cushion that is about to stop.
//!
//! As a slip nears zero its direction turns ever faster, so following it takes ever shorter steps. But if it is sure to
//! stop, the impulse that stops it is known in advance, and the path that it takes matters only through the work done
//! on the way, the turn of the cloth's friction meanwhile, and any lift. Its *influence* is the share of an error in
//! the slip that reaches the rebound by those routes. The integrator weighs errors by it, and stops the slip in one go
//! once the whole of it no longer matters.

use super::equations::{FrictionMode, MathavanEquations};
use super::state::SlipState;
use crate::sim::math::lanes::{Mask, Real, Vector};

/// A slip is sure to stop only if friction exceeds what holding it will take, by this share of friction's square.
const FRICTION_MARGIN: f64 = 0.06;
/// More of that margin for each radian that the cloth's friction will turn: about four times what the turn uses up.
const MARGIN_PER_RADIAN: f64 = 4.0;
/// The slip must also be due to stop within this share of the impulse that is left, which is itself an estimate.
const MAX_SHARE_OF_IMPULSE_LEFT: f64 = 0.9;
/// The slip must stop before the cloth's slip loses this share of itself, since that friction reverses at zero.
const MAX_CLOTH_SLIP_LOST: f64 = 0.7;
/// The influence of a slip for each unit of impulse that it lasts.
const INFLUENCE_PER_IMPULSE: f64 = 0.08;
/// A slip is stopped in one go only below this share of the cloth's, so that the cloth's friction hardly turns.
const NEGLIGIBLE_BESIDE_CLOTH: f64 = 0.05;

#[derive(Clone, Copy)]
pub struct DyingSlip<R> {
    /// The share of an error in the slip that reaches the rebound: 1 for a slip that is not dying.
    pub influence: R,
    /// The cloth's friction over its load.
    pub drag: Vector<R>,
}

impl<R: Real> DyingSlip<R> {
    #[inline(always)]
    pub fn none(lanes: R) -> Self {
        Self { influence: lanes.splat(1.0), drag: Vector::zero(lanes) }
    }

    #[inline(always)]
    pub fn is_dying(&self) -> R::Mask {
        self.influence.is_below(1.0)
    }

    /// Whether stopping the slip at once errs by less than `allowed`.
    #[inline(always)]
    pub fn is_negligible(&self, state: &SlipState<R>, allowed: R) -> R::Mask {
        let squared = state.cushion_slip.length_squared();
        let max_squared = state.cloth_slip.length_squared() * (NEGLIGIBLE_BESIDE_CLOTH * NEGLIGIBLE_BESIDE_CLOTH);
        self.is_dying()
            & (self.influence.squared() * squared).is_below(allowed.squared())
            & squared.is_below(max_squared)
    }
}

impl<R: Real> MathavanEquations<R> {
    /// Under a steady load and equal compliances K the slip s follows a pursuit curve, along which μ|s| - hold·s falls
    /// at the steady rate K (μ² - hold²). That gives the impulse that it lasts. The lesser compliance errs on the long
    /// side.
    #[inline(always)]
    pub fn dying_slip(
        &self,
        state: &SlipState<R>,
        rates: &SlipState<R>,
        mode: &FrictionMode<R>,
        impulse_left: R,
    ) -> DyingSlip<R> {
        let cloth_squared = state.cloth_slip.length_squared();
        let may_die = mode.slides & mode.cloth_slides & state.cushion_slip.length_squared().is_below(cloth_squared);
        if !may_die.any() {
            return DyingSlip::none(impulse_left);
        }
        let speed = state.cushion_slip.length();
        let over_cloth_squared = cloth_squared.recip();
        let over_cloth_speed = cloth_squared.sqrt() * over_cloth_squared;
        let drag = state.cloth_slip * self.cloth_friction * over_cloth_speed;
        let hold = self.holding_friction(drag);
        let spare = self.friction.squared() - hold.length_squared();
        let impulse_to_stop =
            (self.friction * speed - hold.dot(state.cushion_slip)) / (self.effective_compliance(drag) * spare);
        // The load changes as the cloth's friction turns.
        let turn = impulse_to_stop * (state.cloth_slip.perp_dot(rates.cloth_slip).abs() * over_cloth_squared);
        // The cloth's part in the load counts where it is large beside the cushion's own friction.
        let load_scale = self.friction + self.sin * self.cloth_friction * 2.0;
        let needed = (turn * load_scale * MARGIN_PER_RADIAN + self.friction * FRICTION_MARGIN) * self.friction;
        let cloth_share_lost = impulse_to_stop * (-state.cloth_slip.dot(rates.cloth_slip) * over_cloth_squared);
        let is_soon = impulse_to_stop.is_below(impulse_left * MAX_SHARE_OF_IMPULSE_LEFT)
            & cloth_share_lost.is_below(MAX_CLOTH_SLIP_LOST);
        let is_sure = may_die & impulse_to_stop.is_above(0.0) & spare.is_above(needed) & is_soon;

        let mut per_impulse = (over_cloth_speed + 1.0) * INFLUENCE_PER_IMPULSE;
        let may_lift = self.max_lift().is_above(0.0) & state.cushion_slip.y.is_below(0.0);
        if may_lift.any() {
            let lost_friction = self.cloth_friction * self.max_lift() * 2.5;
            per_impulse = per_impulse.replaced_where(may_lift, per_impulse + lost_friction / speed);
        }
        DyingSlip { influence: (impulse_to_stop * per_impulse).min(1.0).replaced_where(!is_sure, 1.0), drag }
    }

    /// The state after the impulse at the cushion that stops its slip at once.
    #[inline(always)]
    pub fn stuck(&self, state: &SlipState<R>, drag: Vector<R>) -> SlipState<R> {
        let slip = state.cushion_slip;
        let y = -slip.y * self.effective_compliance(drag).recip();
        let b = drag * (self.cos * y);
        let a = Vector::new((slip.x + self.coupling.x * b.x) * (-1.0 / 3.5), y);
        let cloth_slip = state.cloth_slip + self.coupling.mul_elementwise(a) + b.scaled(3.5);
        let heat = (a.dot(slip) + b.dot(state.cloth_slip + cloth_slip)) * -0.5;
        SlipState { cushion_slip: Vector::zero(y), cloth_slip, work: state.work, heat: state.heat + heat }
    }
}
