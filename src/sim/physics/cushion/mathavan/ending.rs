//! Where compression ends, and where the ball leaves.
//!
//! Compression ends where the approach speed passes zero, and the work done up to there is read off a quintic through
//! that step. The ball leaves once the cushion has handed back restitution² of that work.

use super::equations::MathavanEquations;
use super::state::{SlipState, TrialStep};
use crate::sim::math::lanes::{Mask, Real};

/// Floor on the approach speed's rate of fall. It keeps the predicted end finite where friction has all but cancelled
/// the cushion's push.
const MIN_DECELERATION: f64 = 1e-3;

impl<R: Real> MathavanEquations<R> {
    /// The greatest work within a step that ends compression, from the quintic that fits both of its ends.
    #[inline(always)]
    pub fn peak_work(&self, step: &TrialStep<R>) -> R {
        // The work gained is c1 x + c2 x² + ... + c5 x⁵, where x runs from 0 to 1 through the step.
        let last_slope = step.end_rates.work * step.length;
        let half_curvature_per_rate = self.cos * step.length.squared() * 0.5;
        let c1 = step.start_rates.work * step.length;
        let c2 = self.approach(&step.start_rates) * half_curvature_per_rate;
        // What those two terms leave unexplained at the far end.
        let value = step.end.work - step.start.work - c1 - c2;
        let slope = last_slope - c1 - c2 * 2.0;
        let curvature = self.approach(&step.end_rates) * half_curvature_per_rate - c2;
        let c3 = value * 10.0 - slope * 4.0 + curvature;
        let c4 = value * -15.0 + slope * 7.0 - curvature * 2.0;
        let c5 = value * 6.0 - slope * 3.0 + curvature;

        // Two of Newton's steps, from where a straight line through the end slopes crosses zero.
        let mut x = c1 / (c1 - last_slope);
        let mut peak = x;
        for _ in 0..2 {
            let rise = x * (c1 + x * (c2 + x * (c3 + x * (c4 + x * c5))));
            let slope = c1 + x * (c2 * 2.0 + x * (c3 * 3.0 + x * (c4 * 4.0 + x * (c5 * 5.0))));
            let curvature = c2 * 2.0 + x * (c3 * 6.0 + x * (c4 * 12.0 + x * (c5 * 20.0)));
            let shift = (-slope / curvature).max(-x).min(-x + 1.0).replaced_where(!curvature.is_below(0.0), 0.0);
            x = x + shift;
            peak = rise + slope * shift * 0.5;
        }
        step.start.work + peak
    }

    /// The work at which the ball leaves, given that of compression.
    #[inline(always)]
    pub fn final_work(&self, peak_work: R) -> R {
        peak_work - self.restitution.squared() * peak_work
    }

    /// How fast the approach speed falls.
    #[inline(always)]
    pub fn deceleration(&self, rates: &SlipState<R>) -> R {
        (-self.approach(rates)).max(MIN_DECELERATION)
    }

    /// The impulse until the ball leaves, if the approach speed kept falling at its present rate.
    #[inline(always)]
    pub fn impulse_left(&self, state: &SlipState<R>, rates: &SlipState<R>, compressing: R::Mask, final_work: R) -> R {
        let approach = self.approach(state);
        let deceleration = self.deceleration(rates);
        let speed_squared_per_work = deceleration * (self.cos.recip() * 2.0);
        let leaving_squared = compressing.select(
            self.restitution.squared() * (approach.squared() + speed_squared_per_work * state.work),
            approach.squared() + speed_squared_per_work * (state.work - final_work),
        );
        (approach + leaving_squared.max(0.0).sqrt()) * deceleration.recip()
    }
}
