//! The one fitter of named constants, for tuning, calibrating, matching two models and auditing a log.
//!
//! Each of those supplies its own residuals. The rest is here, and is the same for all:
//!
//! - **Bounds.** A constant stays within its valid range.
//! - **Prior.** Moving a constant from its start adds a residual of `prior_weight` for each *leeway* moved. The leeway
//!   is the span of the constant's slider, unless it is known better. This settles whatever the data leave free.
//! - **Uncertainty.** It is one standard error. A constant is *pinned down* if that is a small part of its leeway.
//!
//! A *point* has one value for each constant, in order.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use crate::sim::math::least_squares::{self, Batched, Residuals, Unknown};
use crate::sim::math::minimiser;
use crate::sim::model::{InputRange, NumericInput, Params};

/// The usual finite difference, in leeways. It is far above an integrated cushion's error, and still a straight line.
const USUAL_STEP: f64 = 1e-3;
/// A constant whose standard error is over this many leeways is not pinned down: the fit has hardly narrowed its slider.
const LOOSE_SHARE: f64 = 0.15;

/// A fitted constant, and how sure it is.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The constant's key, as [`Scene::get`](crate::Scene::get) takes it.
    pub key: &'static str,
    /// The value that the fit started from.
    pub start: f64,
    /// The fitted value.
    pub value: f64,
    /// One standard error. In a calibration it covers the scatter between shots, and that between searches.
    pub uncertainty: f64,
    /// False if the error is a large part of the usual range, or the value is at a limit.
    pub pinned_down: bool,
    /// In a calibration, the constants that could make up for a change in this one, so that the shots hardly tell.
    pub trades_with: Vec<&'static str>,
}

impl Estimate {
    /// Whether more data would help. It would not for a constant that is surely at the limit of its range.
    pub(crate) fn needs_more_data(&self) -> bool {
        let is_sure = |number: NumericInput<Params>| self.uncertainty < LOOSE_SHARE * number.range.leeway;
        !self.pinned_down && !Params::find(self.key).and_then(|spec| spec.number()).is_some_and(is_sure)
    }
}

/// A constant that a fit may move.
#[derive(Clone, Copy)]
pub struct FreeConstant {
    pub key: &'static str,
    pub range: InputRange,
    pub start: f64,
}

impl FreeConstant {
    /// `owner` has the starting value: a table's constants, or a lens.
    pub fn of<T>(number: &NumericInput<T>, owner: &T) -> Self {
        Self { key: number.key, range: number.range, start: (number.get)(owner) }
    }

    /// The table's constant with this key, if it is a number.
    pub fn named(key: &str, start: &Params) -> Option<Self> {
        Some(Self::of(&Params::find(key)?.number()?, start))
    }

    /// The constant's estimate from a value, however found. A value beyond the bounds is brought within them.
    pub fn estimate(&self, value: f64, uncertainty: f64) -> Estimate {
        let value = self.range.clamp(value);
        let pinned_down = uncertainty < LOOSE_SHARE * self.range.leeway && !self.range.valid.ends_at(value);
        Estimate { key: self.key, start: self.start, value, uncertainty, pinned_down, trades_with: Vec::new() }
    }
}

#[derive(Clone)]
pub struct ConstantFitter {
    pub constants: Vec<FreeConstant>,
    /// The residual of moving a constant by one leeway, in the unit of the other residuals.
    pub prior_weight: f64,
    /// The finite difference, in leeways. Slopes and curvatures count each constant in these steps.
    pub step: f64,
}

impl ConstantFitter {
    pub fn new(numbers: &[NumericInput<Params>], start: &Params, prior_weight: f64) -> Self {
        let constants = numbers.iter().map(|number| FreeConstant::of(number, start)).collect();
        Self { constants, prior_weight, step: USUAL_STEP }
    }

    pub fn start(&self) -> Vec<f64> {
        self.constants.iter().map(|constant| constant.start).collect()
    }

    pub fn unknowns(&self) -> Vec<Unknown> {
        let unknown =
            |FreeConstant { range, .. }: &FreeConstant| Unknown { bounds: range.valid, step: self.step * range.leeway };
        self.constants.iter().map(unknown).collect()
    }

    pub fn prior_residuals(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        let pairs = self.constants.iter().zip(point);
        pairs.map(|(constant, value)| self.prior_weight * (value - constant.start) / constant.range.leeway)
    }

    /// The prior's part of each diagonal term of the normal equations, for a fit that builds its own.
    pub fn prior_curvature(&self) -> f64 {
        self.prior_slope() * self.prior_slope()
    }

    /// The prior's part of the gradient in those equations.
    pub fn prior_gradient(&self, point: &[f64]) -> DVector<f64> {
        DVector::from_iterator(point.len(), self.prior_residuals(point).map(|residual| self.prior_slope() * residual))
    }

    fn prior_slope(&self) -> f64 {
        self.prior_weight * self.step
    }

    fn with_prior(&self, mut data: impl Residuals) -> impl Residuals {
        Batched(move |points: &[Vec<f64>]| {
            let mut all = data.at_each(points);
            for (residuals, point) in all.iter_mut().zip(points) {
                residuals.extend(self.prior_residuals(point));
            }
            all
        })
    }

    /// Improves `point` in place, in at most `rounds` rounds.
    pub fn minimise(&self, point: &mut [f64], rounds: usize, data: impl Residuals) {
        minimiser::minimise(point, &self.unknowns(), rounds, self.with_prior(data));
    }

    /// The constants at `point`, with errors from the slopes there, if each residual has this `variance`.
    pub fn estimates(&self, point: &[f64], variance: f64, data: impl Residuals) -> Vec<Estimate> {
        let unknowns = self.unknowns();
        let mut residuals = self.with_prior(data);
        let mut at_point = Vec::new();
        residuals.at(point, &mut at_point);
        let jacobian = least_squares::jacobian(point, &at_point, &unknowns, &mut residuals);
        let unbounded = || DMatrix::repeat(point.len(), point.len(), f64::INFINITY);
        let covariance = jacobian.tr_mul(&jacobian).try_inverse().unwrap_or_else(unbounded);
        let estimate = |(index, constant): (usize, &FreeConstant)| {
            let standard_error = (variance * covariance[(index, index)]).sqrt() * unknowns[index].step;
            constant.estimate(point[index], standard_error)
        };
        self.constants.iter().enumerate().map(estimate).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitter(keys: [&str; 2]) -> ConstantFitter {
        let numbers = keys.map(|key| Params::find(key).unwrap().number().unwrap());
        ConstantFitter::new(&numbers, &Params::DEFAULT, 1e-3)
    }

    #[test]
    fn a_mean_gets_its_standard_error_and_a_constant_that_is_not_seen_stays_loose_at_its_start() {
        let fitter = fitter(["cloth.slide_friction", "cloth.roll_friction"]);
        let readings = [0.23, 0.25, 0.24, 0.26];
        let sigma: f64 = 0.01;
        let data = |point: &[f64], residuals: &mut Vec<f64>| {
            residuals.extend(readings.map(|reading| (point[0] - reading) / sigma));
        };
        let mut point = fitter.start();
        fitter.minimise(&mut point, 20, data);
        let [seen, unseen] = &fitter.estimates(&point, 1.0, data)[..] else { panic!("two constants") };
        assert!((seen.value - 0.245).abs() < 1e-4 && seen.pinned_down);
        // The standard error of the mean of four.
        assert!((seen.uncertainty - sigma / 2.0).abs() < 1e-6);
        assert!(unseen.value == unseen.start && !unseen.pinned_down);
    }

    #[test]
    fn a_constant_stops_at_its_bound_and_is_not_pinned_down_there() {
        let fitter = fitter(["ball.restitution", "cloth.roll_friction"]);
        let data = |point: &[f64], residuals: &mut Vec<f64>| residuals.push(100.0 * (point[0] - 1.5));
        let mut point = fitter.start();
        fitter.minimise(&mut point, 20, data);
        let estimate = fitter.estimates(&point, 1.0, data).remove(0);
        assert!(estimate.value == 1.0 && !estimate.pinned_down);
    }

    #[test]
    fn a_constant_that_is_surely_at_its_limit_needs_no_more_data() {
        let rise = FreeConstant::named("cloth.roll_friction_rise", &Params::DEFAULT).unwrap();
        let sure = rise.estimate(0.0, 1e-6);
        assert!(!sure.pinned_down && !sure.needs_more_data());
        assert!(rise.estimate(0.0, rise.range.leeway).needs_more_data());
    }
}
