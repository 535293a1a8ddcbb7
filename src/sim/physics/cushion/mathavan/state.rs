//! What is integrated, and one step of the method.

use std::ops::{Add, Mul};

use crate::sim::math::lanes::{Real, Vector};

/// The integrated quantities, or their rates.
#[derive(Clone, Copy, Debug)]
pub struct SlipState<R> {
    pub cushion_slip: Vector<R>,
    pub cloth_slip: Vector<R>,
    /// The work done on the cushion.
    pub work: R,
    /// The heat made by both frictions.
    pub heat: R,
}

impl<R: Real> SlipState<R> {
    /// `other` in the lanes where `mask` is set, and this in the rest.
    #[inline(always)]
    pub fn replaced_where(&self, mask: R::Mask, other: &Self) -> Self {
        Self {
            cushion_slip: self.cushion_slip.replaced_where(mask, other.cushion_slip),
            cloth_slip: self.cloth_slip.replaced_where(mask, other.cloth_slip),
            work: self.work.replaced_where(mask, other.work),
            heat: self.heat.replaced_where(mask, other.heat),
        }
    }
}

impl<R: Real> Add for SlipState<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            cushion_slip: self.cushion_slip + other.cushion_slip,
            cloth_slip: self.cloth_slip + other.cloth_slip,
            work: self.work + other.work,
            heat: self.heat + other.heat,
        }
    }
}

impl<R: Real> Mul<R> for SlipState<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        Self {
            cushion_slip: self.cushion_slip * factor,
            cloth_slip: self.cloth_slip * factor,
            work: self.work * factor,
            heat: self.heat * factor,
        }
    }
}

/// A step that has been tried.
pub struct TrialStep<R> {
    /// The impulse that the step spans. It is negative for a step back, after one that passed the impact's end.
    pub length: R,
    pub start: SlipState<R>,
    pub start_rates: SlipState<R>,
    pub end: SlipState<R>,
    pub end_rates: SlipState<R>,
    /// The fifth-order result less the fourth-order one.
    pub error: SlipState<R>,
}

/// One Dormand–Prince 5(4) step of length `h` from `y`, whose rates are `k1`.
#[inline(always)]
pub fn dormand_prince<R: Real>(
    y: SlipState<R>,
    k1: SlipState<R>,
    h: R,
    rates: impl Fn(SlipState<R>) -> SlipState<R>,
) -> TrialStep<R> {
    let k2 = rates(y + k1 * (h * 0.2));
    let k3 = rates(y + k1 * (h * 0.075) + k2 * (h * 0.225));
    let k4 = rates(y + k1 * (h * (44.0 / 45.0)) + k2 * (h * (-56.0 / 15.0)) + k3 * (h * (32.0 / 9.0)));
    let y5 = y + k1 * (h * (19372.0 / 6561.0)) + k2 * (h * (-25360.0 / 2187.0)) + k3 * (h * (64448.0 / 6561.0));
    let k5 = rates(y5 + k4 * (h * (-212.0 / 729.0)));
    let y6 = y + k1 * (h * (9017.0 / 3168.0)) + k2 * (h * (-355.0 / 33.0)) + k3 * (h * (46732.0 / 5247.0));
    let k6 = rates(y6 + k4 * (h * (49.0 / 176.0)) + k5 * (h * (-5103.0 / 18656.0)));
    let y7 = y + k1 * (h * (35.0 / 384.0)) + k3 * (h * (500.0 / 1113.0)) + k4 * (h * (125.0 / 192.0));
    let end = y7 + k5 * (h * (-2187.0 / 6784.0)) + k6 * (h * (11.0 / 84.0));
    let k7 = rates(end);
    let early = k1 * (h * (71.0 / 57600.0)) + k3 * (h * (-71.0 / 16695.0)) + k4 * (h * (71.0 / 1920.0));
    let error = early + k5 * (h * (-17253.0 / 339200.0)) + k6 * (h * (22.0 / 525.0)) + k7 * (h * -0.025);
    TrialStep { length: h, start: y, start_rates: k1, end, end_rates: k7, error }
}
