//! An impact from its start to its end, or one in each lane.
//!
//! The method is Dormand–Prince 5(4) in the normal impulse, with the friction laws (the [`FrictionMode`]) held fixed
//! through each step. A step is the shortest of three lengths:
//!
//! 1. **Accuracy.** A trial length shrinks when the error estimate exceeds the tolerance, and grows when it is far
//!    below. Where the cushion's grip changes the estimate is too hopeful, so there the tolerance is much tighter.
//! 2. **Stability**, from `step_limits`. `dying_slip` lets the last of a slip go faster.
//! 3. **The end**, as `ending` predicts it. The last sliver is one midpoint step.

use super::dying_slip::DyingSlip;
use super::equations::{FrictionMode, MathavanEquations};
use super::inputs::NO_SLIP;
use super::state::{SlipState, TrialStep, dormand_prince};
use crate::sim::math::lanes::{Mask, Real};

/// The first trial length: about half of an impact.
const FIRST_STEP: f64 = 0.76;
/// A step across a kink can be a hundred times worse than its estimate, so it gets this share of the tolerance.
const KINK_TOLERANCE_SHARE: f64 = 0.005;
/// Above this friction at the cushion the tolerance is tightened.
const USUAL_FRICTION: f64 = 0.25;
/// Below this rate of fall in the approach speed the tolerance is tightened.
const USUAL_DECELERATION: f64 = 1.0;
/// The tolerance is tightened to no less than this share of itself.
const MIN_TOLERANCE_SHARE: f64 = 0.002;
/// After a step whose error was below this share of the tolerance, the trial length grows by [`GROWTH_FACTOR`].
const GROW_BELOW: f64 = 0.01;
const GROWTH_FACTOR: f64 = 3.0;
/// A rejected step is cut to this share of the length that would just pass.
const SAFETY_FACTOR: f64 = 0.8;
/// A rejected step keeps at least this share of its length.
const MIN_SHRINK_FACTOR: f64 = 0.2;
/// About the share of a step at its end that the stages before the last cannot see.
const LAST_STAGE_WEIGHT: f64 = 0.1;
/// What is left is a sliver once its length squared, times the rates' change, is below this share of the tolerance.
const SLIVER_TOLERANCE_SHARE: f64 = 0.5;
/// The rates are assumed to change at least this fast, which keeps the last sliver short.
const MIN_CURVATURE: f64 = 0.02;
/// A ball with no slip on the cloth is taken to slide through a step that would give it this much.
const SLIDE_ONSET_SLIP: f64 = 10.0 * NO_SLIP;
const MAX_STEPS: usize = 100_000;

/// How finely to integrate.
#[derive(Clone, Copy)]
pub struct Accuracy {
    /// Estimated error allowed in one smooth step, as a share of the approach speed.
    pub tolerance: f64,
    pub max_step: f64,
}

/// An impact that is under way.
pub struct Integration<R: Real> {
    equations: MathavanEquations<R>,
    accuracy: Accuracy,
    pub state: SlipState<R>,
    rates: SlipState<R>,
    mode: FrictionMode<R>,
    pub impulse: R,
    pub compressing: R::Mask,
    /// The work at which the ball leaves. It is known once compression ends.
    final_work: R,
    /// Set until only the last sliver of the impact is left.
    pub is_active: R::Mask,
    /// The length that accuracy allows.
    trial_step: R,
    /// The length that reaches a kink, just after a step has run past it.
    step_to_kink: R,
    /// How fast the rates changed over the last step.
    curvature: R,
}

/// What the next step is to be.
struct StepPlan<R: Real> {
    length: R,
    stable_step: R,
    tolerance: R,
    /// The cloth has no slip, and is not about to have one.
    cloth_holds: R::Mask,
    dying_slip: DyingSlip<R>,
}

impl<R: Real> Integration<R> {
    #[inline(always)]
    pub fn new(equations: MathavanEquations<R>, state: SlipState<R>, accuracy: Accuracy) -> Self {
        let lanes = state.work;
        let mode = equations.mode(&state);
        let state = mode.zero_stopped_slips(&state);
        Self {
            equations,
            accuracy,
            state,
            rates: equations.rates(&state, &mode),
            mode,
            impulse: lanes.splat(0.0),
            compressing: lanes.splat_mask(true),
            final_work: lanes.splat(0.0),
            is_active: lanes.splat_mask(true),
            trial_step: lanes.splat(FIRST_STEP),
            step_to_kink: lanes.splat(f64::INFINITY),
            curvature: lanes.splat(f64::INFINITY),
        }
    }

    /// Goes on to the end, or until the budget is spent. `observe` is called before each try of a step.
    #[inline(always)]
    pub fn finish(&mut self, mut observe: impl FnMut(&Self)) {
        for _ in 0..MAX_STEPS {
            observe(self);
            let Some(plan) = self.plan() else { break };
            let step = self.try_step(&plan);
            self.accept_or_reject(&plan, &step);
        }
        let sliver = self.impulse_left().replaced_where(self.is_active, 0.0);
        let midpoint = self.state + self.rates * (sliver * 0.5);
        self.state = self.state + self.equations.rates(&midpoint, &self.mode) * sliver;
        self.impulse = self.impulse + sliver;
    }

    #[inline(always)]
    fn impulse_left(&self) -> R {
        self.equations.impulse_left(&self.state, &self.rates, self.compressing, self.final_work)
    }

    /// The error allowed in the next step. It is less under strong friction, whose many steps add their errors up, and
    /// where the approach speed falls slowly, since a small error in that is then a large one in the impulse.
    #[inline(always)]
    fn tolerance(&self) -> R {
        let by_friction = (self.equations.friction.recip() * USUAL_FRICTION).min(1.0);
        let by_deceleration = (self.equations.deceleration(&self.rates) * (1.0 / USUAL_DECELERATION)).min(1.0);
        (by_friction * by_deceleration).squared().max(MIN_TOLERANCE_SHARE) * self.accuracy.tolerance
    }

    /// The next step, unless no lane needs one.
    #[inline(always)]
    fn plan(&mut self) -> Option<StepPlan<R>> {
        let tolerance = self.tolerance();
        let mut impulse_left = self.impulse_left();
        let mut dying_slip = self.equations.dying_slip(&self.state, &self.rates, &self.mode, impulse_left);
        let stops = self.is_active & dying_slip.is_negligible(&self.state, tolerance);
        if stops.any() {
            self.stick(stops, &dying_slip);
            dying_slip.influence = dying_slip.influence.replaced_where(stops, 1.0);
            impulse_left = self.impulse_left();
        }

        let stable_step = self.equations.stable_step(&self.state, &self.rates, &self.mode, dying_slip.influence);
        let is_straight = (impulse_left.squared() * self.curvature).is_below(tolerance * SLIVER_TOLERANCE_SHARE);
        let is_sliver = (is_straight & impulse_left.abs().is_below(stable_step))
            | impulse_left.abs().is_below(tolerance * KINK_TOLERANCE_SHARE);
        self.is_active = self.is_active & !is_sliver;
        if !self.is_active.any() {
            return None;
        }
        let longest = self.trial_step.min(self.accuracy.max_step).min(self.step_to_kink).min(stable_step);
        let length = impulse_left.min(longest).max(-longest);
        let starts_sliding =
            (self.rates.cloth_slip * length).length_squared().is_above(SLIDE_ONSET_SLIP * SLIDE_ONSET_SLIP);
        let cloth_holds = self.is_active & !(self.mode.cloth_slides | starts_sliding);
        Some(StepPlan { length, stable_step, tolerance, cloth_holds, dying_slip })
    }

    /// Stops the cushion's slip at once.
    #[inline(always)]
    fn stick(&mut self, stops: R::Mask, dying_slip: &DyingSlip<R>) {
        let equations = &self.equations;
        self.state = self.state.replaced_where(stops, &equations.stuck(&self.state, dying_slip.drag));
        self.mode = self.mode.replaced_where(stops, &equations.mode(&self.state));
        self.rates = self.rates.replaced_where(stops, &equations.rates(&self.state, &self.mode));
        self.trial_step = self.trial_step.replaced_where(stops, f64::INFINITY);
        self.curvature = self.curvature.replaced_where(stops, f64::INFINITY);
        let ends_compression = stops & self.compressing & !equations.approach(&self.state).is_above(0.0);
        self.final_work = self.final_work.replaced_where(ends_compression, equations.final_work(self.state.work));
        self.compressing = self.compressing & !ends_compression;
    }

    #[inline(always)]
    fn try_step(&self, plan: &StepPlan<R>) -> TrialStep<R> {
        let Self { equations, state, rates, .. } = self;
        // A lane that is done is taken to slide, which is the least work.
        let mode: FrictionMode<R> = FrictionMode {
            slides: self.mode.slides | !self.is_active,
            creeps: self.mode.creeps & self.is_active,
            cloth_slides: !plan.cloth_holds,
            lifted: self.mode.lifted,
        };
        if (mode.slides & mode.cloth_slides).all() {
            dormand_prince(
                *state,
                *rates,
                plan.length,
                #[inline(always)]
                |state| equations.sliding_rates(&state, mode.lifted),
            )
        } else {
            dormand_prince(
                *state,
                *rates,
                plan.length,
                #[inline(always)]
                |state| equations.rates(&state, &mode),
            )
        }
    }

    /// Keeps the step just tried, or asks for a shorter one.
    #[inline(always)]
    fn accept_or_reject(&mut self, plan: &StepPlan<R>, step: &TrialStep<R>) {
        let next_mode = self.equations.mode(&step.end);
        let length = step.length.abs();

        let passes_lift = self.mode.slides & next_mode.slides & (self.mode.lifted ^ next_mode.lifted);
        self.step_to_kink = length.splat(f64::INFINITY);
        if passes_lift.any() {
            self.step_to_kink =
                self.step_to_kink.replaced_where(passes_lift, self.equations.step_to_lift(step, plan.tolerance));
        }
        let is_smooth = self.is_active & !self.step_to_kink.is_below(f64::INFINITY);

        let error_ratio = self.error_ratio(plan, step, &next_mode);
        let is_rejected = is_smooth & error_ratio.is_above(1.0);
        if is_rejected.any() {
            // The fourth root is a shade bolder than the usual fifth, and needs no `pow`.
            let shrink = (error_ratio.sqrt().sqrt().recip() * SAFETY_FACTOR).max(MIN_SHRINK_FACTOR);
            self.trial_step = self.trial_step.replaced_where(is_rejected, length * shrink);
        }
        let is_accepted = is_smooth & !is_rejected;
        if is_accepted.any() {
            let grows = is_accepted & !length.is_below(self.trial_step) & error_ratio.is_below(GROW_BELOW);
            self.trial_step = self.trial_step.replaced_where(grows, self.trial_step * GROWTH_FACTOR);
            self.accept(is_accepted, plan, step, &next_mode);
        }
    }

    /// The estimated error of the step just tried, over the error that it is allowed.
    #[inline(always)]
    fn error_ratio(&self, plan: &StepPlan<R>, step: &TrialStep<R>, next_mode: &FrictionMode<R>) -> R {
        let mut cloth_error = step.error.cloth_slip;
        if plan.dying_slip.is_dying().any() {
            let lasting = self.equations.stuck(&step.error, plan.dying_slip.drag).cloth_slip;
            cloth_error = cloth_error.replaced_where(plan.dying_slip.is_dying(), lasting);
        }
        let cushion_error = step.error.cushion_slip.max_abs() * plan.dying_slip.influence;
        let error = cloth_error.max_abs().max(cushion_error).max(step.error.work.abs());

        let is_kinked = self.mode.creeps | self.mode.differs_at_cushion(next_mode);
        let mut ratio = error * plan.tolerance.replaced_where(is_kinked, plan.tolerance * KINK_TOLERANCE_SHARE).recip();
        // A step may let go of either contact only at its very end.
        if plan.cloth_holds.any() {
            let unforeseen = (step.end_rates.cloth_slip - step.start_rates.cloth_slip).max_abs() * step.length.abs();
            ratio = ratio.replaced_where(plan.cloth_holds, ratio.max(unforeseen * (1.0 / SLIDE_ONSET_SLIP)));
        }
        let unforeseen = step
            .end
            .cushion_slip
            .max_abs()
            .max(step.end_rates.cushion_slip.max_abs() * step.length.abs() * LAST_STAGE_WEIGHT);
        ratio.replaced_where(self.mode.sticks(), ratio.max(unforeseen * (1.0 / NO_SLIP)))
    }

    /// Moves on to the end of a step.
    #[inline(always)]
    fn accept(&mut self, is_accepted: R::Mask, plan: &StepPlan<R>, step: &TrialStep<R>, next_mode: &FrictionMode<R>) {
        let equations = &self.equations;
        let ends_compression = is_accepted & self.compressing & !equations.approach(&step.end).is_above(0.0);
        if ends_compression.any() {
            self.final_work =
                self.final_work.replaced_where(ends_compression, equations.final_work(equations.peak_work(step)));
            self.compressing = self.compressing & !ends_compression;
        }
        let is_leaving = is_accepted & !self.compressing;
        if is_leaving.any() {
            let at_cushion = step.end_rates.cushion_slip - step.start_rates.cushion_slip;
            let on_cloth = step.end_rates.cloth_slip - step.start_rates.cloth_slip;
            let measured = at_cushion.max_abs().max(on_cloth.max_abs()) / step.length.abs();
            let min_curvature = plan.stable_step.min(1.0).recip() * MIN_CURVATURE;
            self.curvature = self.curvature.replaced_where(is_leaving, measured.max(min_curvature));
        }
        self.state = self.state.replaced_where(is_accepted, &step.end);
        self.rates = self.rates.replaced_where(is_accepted, &step.end_rates);
        self.impulse = self.impulse.replaced_where(is_accepted, self.impulse + step.length);
        let changes_law = is_accepted & self.mode.differs_from(next_mode);
        if changes_law.any() {
            self.mode = self.mode.replaced_where(changes_law, next_mode);
            self.state = self.state.replaced_where(changes_law, &self.mode.zero_stopped_slips(&self.state));
            self.rates = self.rates.replaced_where(changes_law, &equations.rates(&self.state, &self.mode));
        }
    }
}
