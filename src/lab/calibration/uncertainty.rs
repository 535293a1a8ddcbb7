//! How sure a calibration is. Three variances add.
//!
//! **Between shots.** Samples within a shot err together, so a shot counts as one observation. Each one's gradient is
//! turned into the shift that it makes in the constants. A fit leans towards every shot that it has seen, which hides
//! part of that shift, so each is enlarged by its leverage: the cluster-robust estimator known as CR2.
//!
//! **Between searches.** The cost is rough, and a search stops somewhere in a wide valley that the slopes there do not
//! show. So the other searches' distances from the best are measured.
//!
//! **From the start.** What the shots hardly see stays near its starting value, and keeps a share of that value's error.

use nalgebra::{DMatrix, DVector};

use super::descent::Descent;
use super::reduction::ReducedNormalEquations;
use super::shared::SharedUnknowns;
use crate::lab::constant_fitter::{Estimate, FreeConstant};
use crate::sim::math::stats;

/// Two constants whose errors are correlated beyond this trade against each other.
const TRADE_OFF_CORRELATION: f64 = 0.8;
/// How far a starting value is taken to be out, in leeways. A constant that the shots cannot see keeps that error,
/// which is too large for it to count as pinned down.
const START_SIGMA: f64 = 0.16;
/// A few searches say little about one constant, so what they say of the typical one counts as this many more.
const POOLED_SEARCHES: f64 = 2.0;
/// Fewer shots than this may agree by luck, so their scatter is given a floor.
const MIN_SHOTS_FOR_SCATTER: usize = 4;

/// `rivals` are the values at which other searches ended.
pub fn estimates(shared: &SharedUnknowns, best: &mut Descent<'_>, rivals: &[Vec<f64>]) -> Vec<Estimate> {
    let constants = &shared.fitter.constants;
    let shots = best.linearised();
    let whitening = inverse_root(best.curvature(&shots));
    let covariance = &whitening * &whitening;
    let steps = DVector::from_iterator(constants.len(), shared.fitter.unknowns().iter().map(|unknown| unknown.step));
    let mut in_steps = between_shots(&shots, &whitening);
    if shots.len() < MIN_SHOTS_FOR_SCATTER {
        // A shot alone is as unsure of a constant as the change that would double its error.
        in_steps = in_steps.sup(&(covariance.diagonal() / shots.len() as f64));
    }
    let of_shots = in_steps.component_mul(&steps).component_mul(&steps);
    let of_searches = between_searches(&best.values, rivals, &of_shots);
    let sensitivity_to_start = &covariance * shared.fitter.prior_curvature();

    let estimate = |(index, constant): (usize, &FreeConstant)| {
        let of_start = sensitivity_to_start.row(index).norm() * START_SIGMA * constant.range.leeway;
        let uncertainty = (of_shots[index] + of_searches[index] + of_start * of_start).sqrt();
        let correlation = |other: usize| {
            covariance[(index, other)] / (covariance[(index, index)] * covariance[(other, other)]).sqrt()
        };
        let partners =
            (0..constants.len()).filter(|&other| other != index && correlation(other).abs() > TRADE_OFF_CORRELATION);
        Estimate {
            trades_with: partners.map(|other| constants[other].key).collect(),
            ..constant.estimate(best.values[index], uncertainty)
        }
    };
    constants.iter().enumerate().map(estimate).collect()
}

/// The inverse of the square root of a positive definite matrix.
fn inverse_root(matrix: DMatrix<f64>) -> DMatrix<f64> {
    /// The smallest eigenvalue allowed, as a share of the largest. Rounding can leave a smaller one negative.
    const FLOOR: f64 = 1e-14;
    let mut eigen = matrix.symmetric_eigen();
    let floor = FLOOR * eigen.eigenvalues.max();
    eigen.eigenvalues.apply(|value| *value = value.max(floor).sqrt().recip());
    eigen.recompose()
}

/// Each constant's variance, in its steps. `whitening` is the inverse root of the whole curvature.
fn between_shots(shots: &[ReducedNormalEquations], whitening: &DMatrix<f64>) -> DVector<f64> {
    let count = whitening.nrows();
    // A bound or the prior may hold a constant against all the shots' pull, and that is no scatter.
    let mean = shots.iter().fold(DVector::zeros(count), |sum, shot| sum + &shot.gradient) / shots.len() as f64;
    shots.iter().fold(DVector::zeros(count), |sum, shot| {
        let leverage = whitening * &shot.curvature * whitening;
        let enlargement = inverse_root(DMatrix::identity(count, count) - leverage);
        let shift = whitening * enlargement * whitening * (&shot.gradient - &mean);
        sum + shift.component_mul(&shift)
    })
}

/// Each constant's variance from where the other searches ended, pooled with the typical constant's.
fn between_searches(best: &[f64], rivals: &[Vec<f64>], between_shots: &DVector<f64>) -> DVector<f64> {
    let own = DVector::from_fn(best.len(), |index, _| {
        let distance = stats::rms(rivals.iter().map(|rival| rival[index] - best[index]));
        distance * distance
    });
    let ratios = own.iter().zip(between_shots).map(|(own, shots)| own / shots).filter(|ratio| ratio.is_finite());
    let pooled = between_shots * stats::quantile(ratios, 0.5).unwrap_or(0.0);
    let searches = rivals.len() as f64;
    (own * searches + pooled * POOLED_SEARCHES) / (searches + POOLED_SEARCHES)
}
