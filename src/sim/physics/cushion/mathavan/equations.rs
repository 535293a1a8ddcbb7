//! The rates of the state, under each law that the two frictions can follow.

use super::inputs::{MathavanImpact, NO_SLIP};
use super::state::SlipState;
use crate::sim::math::lanes::{Mask, Real, Vector};

/// A slip that friction can barely check *creeps* below this share of the approach speed: its direction is slaved to
/// the load.
pub const CREEP_SLIP: f64 = 5e-4;
/// The impulse over which a creeping slip is steered to that direction. Longer means longer steps and more lag.
pub const CREEP_LAG: f64 = 0.04;
/// A slip creeps only if holding it would take this share of the friction.
const CREEP_LOAD: f64 = 0.9;
/// A slip creeps only if it lies along the load, with the square of the cosine between them above this.
const CREEP_ALIGNMENT: f64 = 0.99;

/// Which friction law each contact follows for the length of a step.
#[derive(Clone, Copy)]
pub struct FrictionMode<R: Real> {
    /// The cushion's contact slides, creeps or sticks.
    pub slides: R::Mask,
    pub creeps: R::Mask,
    pub cloth_slides: R::Mask,
    /// The cloth bears no load.
    pub lifted: R::Mask,
}

impl<R: Real> FrictionMode<R> {
    #[inline(always)]
    pub fn sticks(&self) -> R::Mask {
        !(self.slides | self.creeps)
    }

    /// A state with each slip that has stopped made exactly zero, so that it sets off again in the right direction.
    #[inline(always)]
    pub fn zero_stopped_slips(&self, state: &SlipState<R>) -> SlipState<R> {
        let zero = Vector::zero(state.work);
        SlipState {
            cushion_slip: state.cushion_slip.replaced_where(self.sticks(), zero),
            cloth_slip: state.cloth_slip.replaced_where(!self.cloth_slides, zero),
            ..*state
        }
    }

    #[inline(always)]
    pub fn differs_at_cushion(&self, other: &Self) -> R::Mask {
        (self.slides ^ other.slides) | (self.creeps ^ other.creeps)
    }

    #[inline(always)]
    pub fn differs_from(&self, other: &Self) -> R::Mask {
        self.differs_at_cushion(other) | (self.cloth_slides ^ other.cloth_slides) | (self.lifted ^ other.lifted)
    }

    /// `other` in the lanes where `mask` is set, and this in the rest.
    #[inline(always)]
    pub fn replaced_where(&self, mask: R::Mask, other: &Self) -> Self {
        Self {
            slides: self.slides.replaced_where(mask, other.slides),
            creeps: self.creeps.replaced_where(mask, other.creeps),
            cloth_slides: self.cloth_slides.replaced_where(mask, other.cloth_slides),
            lifted: self.lifted.replaced_where(mask, other.lifted),
        }
    }
}

/// The constants of the equations.
#[derive(Clone, Copy)]
pub struct MathavanEquations<R> {
    pub sin: R,
    pub cos: R,
    pub restitution: R,
    pub friction: R,
    pub cloth_friction: R,
    /// How an impulse at one contact changes the slip at the other: k.
    pub coupling: Vector<R>,
    /// How an impulse at the cushion changes the slip there.
    compliance: Vector<R>,
    over_one_plus_sin: R,
}

impl<R: Real> MathavanEquations<R> {
    #[inline(always)]
    pub fn of<'a>(lanes: R, impact_in: impl Fn(usize) -> &'a MathavanImpact) -> Self {
        let sin = lanes.gather(|lane| impact_in(lane).tilt.y);
        Self {
            sin,
            cos: lanes.gather(|lane| impact_in(lane).tilt.x),
            restitution: lanes.gather(|lane| impact_in(lane).restitution),
            friction: lanes.gather(|lane| impact_in(lane).friction),
            cloth_friction: lanes.gather(|lane| impact_in(lane).cloth_friction),
            coupling: Vector::new(sin * -2.5 + 1.0, -sin + 2.5),
            compliance: Vector::new(lanes.splat(3.5), sin.squared() + 2.5),
            over_one_plus_sin: (sin + 1.0).recip(),
        }
    }

    /// Speed into the cushion. Being linear, it also gives that speed's rate from the state's.
    #[inline(always)]
    pub fn approach(&self, state: &SlipState<R>) -> R {
        (state.cloth_slip.y - state.cushion_slip.y) * self.over_one_plus_sin
    }

    /// The cloth's load N, under a friction at the cushion. It is negative where that would lift the ball.
    #[inline(always)]
    fn load(&self, friction: Vector<R>) -> R {
        self.sin - self.cos * friction.y
    }

    /// The cloth's load N while the cushion's contact slides.
    #[inline(always)]
    pub fn sliding_load(&self, state: &SlipState<R>) -> R {
        self.load(state.cushion_slip.with_length(-self.friction))
    }

    /// How far below zero friction can take the load. Under a high nose it cannot, and this is negative.
    #[inline(always)]
    pub fn max_lift(&self) -> R {
        self.cos * self.friction - self.sin
    }

    /// The compliance of the cushion's slip in y, counting the friction that the change of load adds on the cloth.
    #[inline(always)]
    pub fn effective_compliance(&self, drag: Vector<R>) -> R {
        self.compliance.y + self.coupling.y * self.cos * drag.y
    }

    /// The friction that would keep the cushion's slip as it is. `drag` is -b/N.
    #[inline(always)]
    pub fn holding_friction(&self, drag: Vector<R>) -> Vector<R> {
        let y = self.sin * (self.coupling.y * drag.y - self.cos) / self.effective_compliance(drag);
        Vector::new(self.coupling.x * drag.x * (1.0 / 3.5) * (self.sin - self.cos * y), y)
    }

    /// The change in the cloth's slip, but for the cloth's own friction.
    #[inline(always)]
    fn cloth_drive(&self, friction: Vector<R>) -> Vector<R> {
        Vector::new(self.coupling.x * friction.x, self.coupling.y * friction.y - self.cos)
    }

    /// The cloth's friction over its load. It lies along the slip, or with no slip along the way that one would start.
    ///
    /// With no slip the cloth holds if it can, but never while the cushion grips too: the ball would then be wedged.
    #[inline(always)]
    fn cloth_drag(&self, state: &SlipState<R>, friction: Vector<R>, mode: &FrictionMode<R>) -> Vector<R> {
        let cloth_friction = self.cloth_friction.replaced_where(mode.lifted, 0.0);
        let sliding = state.cloth_slip.with_length(cloth_friction);
        if mode.cloth_slides.all() {
            return sliding;
        }
        let drive = self.cloth_drive(friction);
        let limit = mode.slides.select(cloth_friction * self.load(friction) * 3.5, drive.x.splat(0.0));
        let holding = drive * (cloth_friction / drive.length().max(limit).max(f64::MIN_POSITIVE));
        holding.replaced_where(mode.cloth_slides, sliding)
    }

    /// The cushion's friction while it sticks or creeps.
    #[inline(always)]
    fn grip(&self, state: &SlipState<R>, drag: Vector<R>, mode: &FrictionMode<R>) -> Vector<R> {
        let mut grip = self.holding_friction(drag);
        // A slip that friction already opposes gets all of it. One that has passed zero is only steered back.
        let mut slips = mode.creeps;
        if mode.creeps.any() {
            slips = mode.creeps & grip.dot(state.cushion_slip).is_below(0.0);
            grip = grip.replaced_where(mode.creeps, grip - state.cushion_slip.scaled(1.0 / CREEP_LAG));
        }
        let is_at_its_limit = slips | (!mode.slides & grip.length_squared().is_above(self.friction.squared()));
        if is_at_its_limit.any() {
            grip = grip.replaced_where(is_at_its_limit, grip.with_length(self.friction));
        }
        grip
    }

    #[inline(always)]
    pub fn rates(&self, state: &SlipState<R>, mode: &FrictionMode<R>) -> SlipState<R> {
        let mut a = Vector::zero(self.sin);
        if mode.slides.any() {
            a = a.replaced_where(mode.slides, state.cushion_slip.with_length(-self.friction));
        }
        let drag = self.cloth_drag(state, a, mode);
        if !mode.slides.all() {
            a = self.grip(state, drag, mode).replaced_where(mode.slides, a);
        }
        self.rates_under(state, a, drag)
    }

    /// A quicker [`Self::rates`] for when both contacts slide in every lane, which is most of the work.
    #[inline(always)]
    pub fn sliding_rates(&self, state: &SlipState<R>, lifted: R::Mask) -> SlipState<R> {
        let frictions = [-self.friction, self.cloth_friction.replaced_where(lifted, 0.0)];
        let [a, drag] = R::with_lengths([state.cushion_slip, state.cloth_slip], frictions);
        self.rates_under(state, a, drag)
    }

    #[inline(always)]
    fn rates_under(&self, state: &SlipState<R>, a: Vector<R>, drag: Vector<R>) -> SlipState<R> {
        let load = self.load(a);
        let cushion_drive = Vector::new(self.compliance.x * a.x, self.compliance.y * a.y + self.sin * self.cos);
        SlipState {
            cushion_slip: cushion_drive - self.coupling.mul_elementwise(drag) * load,
            cloth_slip: self.cloth_drive(a) - drag.scaled(3.5) * load,
            work: self.cos * self.approach(state),
            heat: drag.dot(state.cloth_slip) * load - a.dot(state.cushion_slip),
        }
    }

    /// Chooses the friction laws for the next step.
    #[inline(always)]
    pub fn mode(&self, state: &SlipState<R>) -> FrictionMode<R> {
        let squared = state.cushion_slip.length_squared();
        let cloth_slides = state.cloth_slip.length_squared().is_above(NO_SLIP * NO_SLIP);
        let mut slides = squared.is_above(CREEP_SLIP * CREEP_SLIP);
        let no = squared.splat_mask(false);
        let mut creeps = no;
        if !slides.all() {
            let gripping = FrictionMode { slides: no, creeps: no, cloth_slides, lifted: no };
            let hold = self.holding_friction(self.cloth_drag(state, Vector::zero(squared), &gripping));
            let is_near_its_limit = hold.length_squared().is_above((self.friction * CREEP_LOAD).squared());
            let pull = -hold.dot(state.cushion_slip);
            let is_in_line = (pull * pull.abs()).is_above(hold.length_squared() * squared * CREEP_ALIGNMENT);
            let is_slipping = squared.is_above(NO_SLIP * NO_SLIP);
            slides = slides | (is_slipping & !(is_near_its_limit & is_in_line & cloth_slides));
            let sticks = !is_slipping & hold.length_squared().is_below(self.friction.squared());
            creeps = !(slides | sticks);
        }
        // This is the sliding load being negative, with no root taken.
        let lift = self.cos * self.friction * -state.cushion_slip.y;
        let lifted = slides & (lift * lift.abs()).is_above(self.sin.squared() * squared);
        FrictionMode { slides, creeps, cloth_slides, lifted }
    }
}
