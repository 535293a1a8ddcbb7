//! The unknowns that all the shots share: the table's constants, and then perhaps the terms of the camera's lens.

use super::targets::TargetTerm;
use crate::lab::constant_fitter::{ConstantFitter, FreeConstant};
use crate::lab::stroke_fit::problem::FitConditions;
use crate::lab::tuning::{Case, TrialShots};
use crate::sim::math::random::Random;
use crate::sim::model::{NumericInput, Params};
use crate::track::camera::{Camera, Lens, Reprojection};

/// The finite difference, in leeways. It is finer than usual, since a long shot magnifies a change many times.
const STEP: f64 = 2e-4;
/// Moving a constant by one leeway costs about as much as one shot does.
const PRIOR_WEIGHT: f64 = 1.0;

pub struct SharedUnknowns {
    params: Params,
    constants: Vec<NumericInput<Params>>,
    camera: Option<Camera>,
    /// The scenes of the targets that are to be met too.
    cases: Vec<Case>,
    pub fitter: ConstantFitter,
}

impl SharedUnknowns {
    pub fn new(params: Params, constants: Vec<NumericInput<Params>>, camera: Option<Camera>, cases: Vec<Case>) -> Self {
        let mut fitter = ConstantFitter { step: STEP, ..ConstantFitter::new(&constants, &params, PRIOR_WEIGHT) };
        if let Some(camera) = &camera {
            fitter.constants.extend(Lens::TERMS.iter().map(|term| FreeConstant::of(term, &camera.setup().lens)));
        }
        Self { params, constants, camera, cases, fitter }
    }

    pub fn targets(&self) -> TargetTerm<'_> {
        TargetTerm(TrialShots::new(&self.cases, &self.params, &self.constants))
    }

    /// Other values, about as far from these as a preset may be from a real table.
    pub fn scattered(&self, values: &[f64], random: &mut Random) -> Vec<f64> {
        /// The standard deviation of each value's shift, in leeways.
        const SCATTER_SIGMA: f64 = 0.06;
        let scatter = |(term, &value): (&FreeConstant, &f64)| {
            term.range.around(value, 1.0).clamp(value + SCATTER_SIGMA * term.range.leeway * random.normal())
        };
        let scattered: Vec<f64> = self.fitter.constants.iter().zip(values).map(scatter).collect();
        if self.are_valid(&scattered) { scattered } else { values.to_vec() }
    }

    pub fn are_valid(&self, values: &[f64]) -> bool {
        self.params.with_values(&self.constants, values).validate().is_ok()
    }

    pub fn conditions(&self, values: &[f64]) -> FitConditions {
        let reread = |from: Camera| {
            let mut lens = Lens::default();
            for (term, &value) in Lens::TERMS.iter().zip(&values[self.constants.len()..]) {
                (term.set)(&mut lens, value);
            }
            Reprojection { from, to: from.with_lens(lens) }
        };
        FitConditions {
            params: self.params.with_values(&self.constants, values),
            reprojection: self.camera.map(reread),
        }
    }
}
