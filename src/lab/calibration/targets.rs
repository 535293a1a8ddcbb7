//! What a set of targets says about the constants, beside the tracks.
//!
//! A track is trusted as far as it can be fitted, and a target as far as its tolerance says. A miss of one tolerance
//! costs about as much as fitting one shot a sixth worse. In the uncertainty, each scene counts as one more shot.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::reduction::ReducedNormalEquations;
use crate::lab::tuning::TrialShots;
use crate::progress::Progress;
use crate::sim::engine::Ensemble;
use crate::sim::math::least_squares::{Batched, Unknown, min_slope_jacobian, sum_of_squares};

/// The scale of the Cauchy loss, in tolerances. Sources disagree, so a target far beyond it is given up on.
const LOSS_SCALE: f64 = 1.5;
/// The residual of a miss of one tolerance. A target is one number, and a track says about as much as three.
const WEIGHT: f64 = 0.6;

#[derive(Clone)]
pub struct TargetTerm<'a>(pub TrialShots<'a>);

impl TargetTerm<'_> {
    /// The residuals of one scene's targets, at each point.
    fn residuals(&self, case: usize, points: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let scene = &self.0.cases[case].scene;
        let targets = &self.0.cases[case].targets;
        let ensemble = &mut Ensemble::new(scene.clone());
        // Half a step's residuals would spoil the best constants so far, so nothing cancels them.
        let mut all = self.0.misses_of(&[case], points, LOSS_SCALE, ensemble, &Progress::new());
        for (miss, target) in all.iter_mut().flat_map(|misses| misses.iter_mut().zip(targets)) {
            *miss = WEIGHT * target.residual(*miss, LOSS_SCALE);
        }
        all
    }

    fn residuals_at(&self, case: usize, values: &[f64]) -> Vec<f64> {
        self.residuals(case, &[values.to_vec()]).remove(0)
    }

    pub fn cost(&self, values: &[f64]) -> f64 {
        let cases = (0..self.0.cases.len()).into_par_iter();
        let costs: Vec<f64> = cases.map(|case| sum_of_squares(&self.residuals_at(case, values))).collect();
        costs.iter().sum()
    }

    pub fn equations(&self, values: &[f64], unknowns: &[Unknown]) -> Vec<ReducedNormalEquations> {
        let of_case = |case: usize| {
            let here = self.residuals_at(case, values);
            let mut residuals = Batched(|points: &[Vec<f64>]| self.residuals(case, points));
            let slopes = min_slope_jacobian(values, &here, unknowns, &mut residuals);
            ReducedNormalEquations {
                curvature: slopes.tr_mul(&slopes),
                gradient: slopes.tr_mul(&DVector::from_vec(here)),
                stroke_response: DMatrix::zeros(0, values.len()),
            }
        };
        (0..self.0.cases.len()).into_par_iter().map(of_case).collect()
    }
}
