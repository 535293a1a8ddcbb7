//! What one shot says about the constants, once its own stroke is eliminated.
//!
//! Near the present values a shot's residuals are r + S s + C c, where s is a change in its stroke and c a change in
//! the constants, each counted in that unknown's `step`. For any c the best stroke is s = F c, with F = -(SᵀS)⁻¹ SᵀC.
//! Putting that in leaves a least-squares problem in c alone, whose Jacobian is C + S F. Its normal equations are the
//! Schur complement of the stroke's block, and those of different shots simply add.

use nalgebra::{DMatrix, DVector};

use crate::lab::stroke_fit::problem::STROKE_LEN;
use crate::lab::stroke_fit::stroke::MUTATION_SIGMA;
use crate::sim::math::least_squares::Unknown;
use crate::sim::math::stats;

/// A mean square error is taken to be at least this, so that a perfect fit still has a finite weight, m².
pub const MIN_COST: f64 = 1e-12;

/// How a shot's equations are weighted.
#[derive(Clone, Copy)]
pub struct Weighting {
    /// The scale of a Cauchy loss, so that a shot that fits badly counts less, m².
    pub cauchy_scale: f64,
    /// What it costs to move a stroke by a whole mutation, as a share of the shot's error.
    pub stroke_stiffness: f64,
}

impl Weighting {
    /// Some mixtures of spin and elevation are barely seen. Left free, a step would move them far beyond where the
    /// slopes hold.
    pub fn for_a_step(cauchy_scale: f64) -> Self {
        Self { cauchy_scale, stroke_stiffness: 0.1 }
    }

    /// In the end the strokes are free, and holding them would make the constants look surer than they are.
    pub fn for_the_uncertainty(cauchy_scale: f64) -> Self {
        Self { cauchy_scale, stroke_stiffness: 1e-3 }
    }
}

pub struct ReducedNormalEquations {
    pub curvature: DMatrix<f64>,
    pub gradient: DVector<f64>,
    /// F above: how the best stroke moves as the constants do.
    pub stroke_response: DMatrix<f64>,
}

impl ReducedNormalEquations {
    /// `jacobian`, `point` and `unknowns` have the stroke first, then the constants.
    pub fn new(
        mut jacobian: DMatrix<f64>,
        residuals: DVector<f64>,
        point: &[f64],
        unknowns: &[Unknown],
        weighting: Weighting,
    ) -> Self {
        /// No small step moves a shot this far unless it made or unmade a contact, m. Such a slope means nothing.
        const MAX_SMOOTH_CHANGE: f64 = 0.01;
        if jacobian.column_iter().any(|column| column.norm() > MAX_SMOOTH_CHANGE) {
            jacobian.fill(0.0);
        }
        // A part of the stroke that is at its limit cannot follow.
        for index in (0..STROKE_LEN).filter(|&index| unknowns[index].bounds.ends_at(point[index])) {
            jacobian.fill_column(index, 0.0);
        }
        let count = point.len() - STROKE_LEN;
        let of_stroke = jacobian.columns(0, STROKE_LEN);
        let of_constants = jacobian.columns(STROKE_LEN, count);
        let cost = residuals.norm_squared().max(MIN_COST);

        let mut stroke_curvature = of_stroke.tr_mul(&of_stroke);
        for index in 0..STROKE_LEN {
            let step_in_sigmas = unknowns[index].step / MUTATION_SIGMA[index];
            stroke_curvature[(index, index)] += weighting.stroke_stiffness * cost * step_in_sigmas * step_in_sigmas;
        }
        let stroke_response = match stroke_curvature.cholesky() {
            Some(factor) => -factor.solve(&of_stroke.tr_mul(&of_constants)),
            None => DMatrix::zeros(STROKE_LEN, count),
        };

        let reduced_jacobian = of_constants + of_stroke * &stroke_response;
        let curvature = reduced_jacobian.tr_mul(&of_constants);
        let weight = 1.0 / (weighting.cauchy_scale + cost);
        Self {
            curvature: (&curvature + curvature.transpose()) * (0.5 * weight),
            gradient: reduced_jacobian.tr_mul(&residuals) * weight,
            stroke_response,
        }
    }
}

/// A shot with a grazing contact is hugely sensitive, but only over a tiny range. Its slopes would set the whole step,
/// so no shot may be much more sensitive than the typical one.
pub fn limit_influence(shots: &mut [ReducedNormalEquations]) {
    /// The limit on a shot's curvature, as a multiple of the typical shot's, on average over the constants.
    const MAX_INFLUENCE: f64 = 3.0;
    /// The quantile of the shots' curvatures that counts as typical.
    const TYPICAL: f64 = 0.6;
    /// The share of the total curvature that is added to each constant's, so that an unseen one does not divide by 0.
    const FLOOR_SHARE: f64 = 1e-9;
    let count = shots.first().map_or(0, |first| first.gradient.len());
    let with_slopes = || shots.iter().filter(|shot| shot.curvature.trace() > 0.0);
    let typical_of = |index: usize| {
        stats::quantile(with_slopes().map(|shot| shot.curvature[(index, index)]), TYPICAL).unwrap_or(0.0)
    };
    let typical: Vec<f64> = (0..count).map(typical_of).collect();
    let floor = FLOOR_SHARE * typical.iter().sum::<f64>() + f64::MIN_POSITIVE;
    for shot in shots {
        let influence: f64 = (0..count).map(|index| shot.curvature[(index, index)] / (typical[index] + floor)).sum();
        let share = (MAX_INFLUENCE * count as f64 / influence).clamp(0.0, 1.0);
        shot.curvature *= share;
        shot.gradient *= share;
    }
}
