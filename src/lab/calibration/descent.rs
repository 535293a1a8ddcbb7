//! One search for the constants: fresh strokes and Levenberg–Marquardt steps, in turn.
//!
//! The cost is the sum over the shots of log(scale + mean square error). That is a Cauchy loss, whose scale is the
//! median shot's error, so a shot that is fitted wrongly has little say. A weak prior adds the square of each
//! constant's distance from its start, in leeways, which holds in place whatever the shots cannot see. Any `targets`
//! add their misses.
//!
//! One step adds up every shot's reduced normal equations (see `reduction`) and solves them for the constants. It then
//! carries each stroke along by its linear response, polishes it, and keeps the result if the cost fell.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::reduction::{MIN_COST, ReducedNormalEquations, Weighting, limit_influence};
use super::shared::SharedUnknowns;
use super::targets::TargetTerm;
use crate::lab::stroke_fit::problem::{
    Candidate, FitConditions, Objective, STROKE_LEN, StrokeProblem, StrokeVector, polish,
};
use crate::lab::stroke_fit::stroke;
use crate::progress::Progress;
use crate::sim::math::least_squares::{Batched, Residuals, damped_step, min_slope_jacobian};
use crate::sim::math::{log, stats};

/// What the constants are fitted to in each round. Wrong constants can only fit the start of a shot.
pub const ROUNDS: [Objective; 5] = [
    Objective::Robust(3.0),
    Objective::Robust(4.0),
    Objective::Robust(f64::INFINITY),
    Objective::Plain,
    Objective::Plain,
];
/// Each round searches for every stroke afresh, and keeps the last round's if that is better.
const SEARCH_EFFORT: usize = 8;
const STEPS_PER_ROUND: usize = 14;
/// How often a step is tried, with ever more damping, before it is given up.
const TRIES_PER_STEP: usize = 4;
/// The minimiser's rounds for a stroke that has been carried along.
const POLISHING_ROUNDS: usize = 8;
/// The most shots that a thread polishes in step. More would fill its lanes no better.
const MAX_SHOTS_IN_STEP: usize = 12;
/// The share of the shots, at each extreme, that has no say in whether a step is taken.
const TRIMMED_SHARE: f64 = 0.1;
// The Levenberg–Marquardt damping. It rises after every try, and falls by more after one that succeeds. It is capped
// between steps, so that one failed step does not stall the rest.
const INITIAL_DAMPING: f64 = 1e-2;
const DAMPING_RISE: f64 = 8.0;
const DAMPING_FALL: f64 = 40.0;
const MIN_DAMPING: f64 = 1e-5;
const MAX_CARRIED_DAMPING: f64 = 0.1;

pub struct Descent<'a> {
    shared: &'a SharedUnknowns,
    targets: TargetTerm<'a>,
    /// The best values of the shared unknowns so far.
    pub values: Vec<f64>,
    pub problems: Vec<StrokeProblem>,
    /// Each shot's stroke, and its cost in the last round.
    pub best: Vec<Candidate>,
}

impl<'a> Descent<'a> {
    /// Goes through every round from some starting values, unless it is cancelled.
    pub fn run(
        shared: &'a SharedUnknowns,
        values: Vec<f64>,
        problems: Vec<StrokeProblem>,
        seed: u64,
        progress: &Progress,
    ) -> Self {
        let mut descent = Self { shared, targets: shared.targets(), values, problems, best: Vec::new() };
        descent.targets.0.guess_unknown_inputs(&descent.values, progress);
        descent.settle(ROUNDS[0]);
        for (objective, round) in ROUNDS.into_iter().zip(1..) {
            if progress.is_cancelled() {
                break;
            }
            descent.problems.par_iter_mut().with_max_len(1).for_each(|problem| {
                stroke::search(problem, SEARCH_EFFORT, seed << 8 | round, progress);
                progress.advance(1);
            });
            descent.descend(objective, progress);
            descent.targets.0.guess_unknown_inputs(&descent.values, progress);
        }
        descent
    }

    pub fn conditions(&self) -> FitConditions {
        self.shared.conditions(&self.values)
    }

    /// The part of the cost that no track has a say in: the prior's and the targets'.
    fn prior_cost(&self, values: &[f64]) -> f64 {
        let of_start: f64 = self.shared.fitter.prior_residuals(values).map(|residual| residual * residual).sum();
        of_start + self.targets.cost(values)
    }

    /// The descent's cost, with a scale that other searches share.
    pub fn cost(&self, cauchy_scale: f64) -> f64 {
        self.best.iter().map(|shot| log(cauchy_scale + shot.cost)).sum::<f64>() + self.prior_cost(&self.values)
    }

    /// Polishes a stroke for each shot under some values.
    fn polish_all(&mut self, values: &[f64], strokes: Vec<StrokeVector>, objective: Objective) -> Vec<Candidate> {
        let conditions = self.shared.conditions(values);
        self.problems.iter_mut().for_each(|problem| problem.set_conditions(&conditions));
        let starts: Vec<_> = self.problems.iter().zip(strokes).collect();
        let in_step = starts.len().div_ceil(rayon::current_num_threads()).min(MAX_SHOTS_IN_STEP);
        let polished = |starts: &[(&StrokeProblem, StrokeVector)]| {
            polish(starts, objective, POLISHING_ROUNDS, &mut starts[0].0.ensemble())
        };
        starts.par_chunks(in_step).flat_map_iter(polished).collect()
    }

    /// Leaves every problem with the present values and its best stroke.
    fn keep_the_best(&mut self) {
        let conditions = self.conditions();
        for (problem, candidate) in self.problems.iter_mut().zip(&self.best) {
            problem.set_conditions(&conditions);
            problem.stroke = candidate.stroke;
        }
    }

    /// Polishes every stroke where the constants are.
    fn settle(&mut self, objective: Objective) {
        let strokes = self.problems.iter().map(|problem| problem.stroke).collect();
        self.best = self.polish_all(&self.values.clone(), strokes, objective);
        self.keep_the_best();
    }

    fn descend(&mut self, objective: Objective, progress: &Progress) {
        self.settle(objective);
        let scale = cauchy_scale(&self.best);
        let mut damping = INITIAL_DAMPING;
        for _ in 0..STEPS_PER_ROUND {
            if progress.is_cancelled() {
                break;
            }
            let shots = self.reduce_each(objective, Weighting::for_a_step(scale));
            let curvature = self.curvature(&shots);
            let gradient = self.gradient(&shots);
            let first_damping = damping;
            let mut has_moved = false;
            for _ in 0..TRIES_PER_STEP {
                let step = damped_step(&self.values, &self.shared.fitter.unknowns(), &curvature, &gradient, damping);
                damping *= DAMPING_RISE;
                let Some(values) = step.filter(|values| self.shared.are_valid(values)) else { continue };
                let trial = self.polish_all(&values, self.carried_to(&values, &shots), objective);
                if change_in_cost(&trial, &self.best, scale) + self.prior_cost(&values) < self.prior_cost(&self.values)
                {
                    self.values = values;
                    self.best = trial;
                    damping = (damping / DAMPING_FALL).max(MIN_DAMPING);
                    has_moved = true;
                    break;
                }
            }
            self.keep_the_best();
            damping = damping.min(MAX_CARRIED_DAMPING);
            let would_repeat = !has_moved && damping == first_damping;
            if would_repeat {
                break;
            }
        }
    }

    /// Each shot's stroke, moved by its linear response to new constants.
    fn carried_to(&self, values: &[f64], shots: &[ReducedNormalEquations]) -> Vec<StrokeVector> {
        let shared = self.shared.fitter.unknowns();
        let change = DVector::from_fn(values.len(), |row, _| (values[row] - self.values[row]) / shared[row].step);
        let carry = |(problem, shot): (&StrokeProblem, &ReducedNormalEquations)| {
            let shift = &shot.stroke_response * &change;
            let unknowns = problem.unknowns();
            std::array::from_fn(|index| problem.stroke[index] + shift[index] * unknowns[index].step)
        };
        self.problems.iter().zip(shots).map(carry).collect()
    }

    /// The equations of each shot, and then of each scene with targets.
    fn reduce_each(&self, objective: Objective, weighting: Weighting) -> Vec<ReducedNormalEquations> {
        let unknowns = self.shared.fitter.unknowns();
        let reduce = |problem: &StrokeProblem| {
            let point = [&problem.stroke[..], &self.values].concat();
            let unknowns = [&problem.unknowns()[..], &unknowns].concat();
            let mut ensemble = problem.ensemble();
            let mut residuals = Batched(|points: &[Vec<f64>]| {
                let parts = points.iter().map(|point| point.split_at(STROKE_LEN));
                let trials: Vec<_> = parts.map(|(stroke, values)| (stroke, self.shared.conditions(values))).collect();
                problem.residuals_under(&trials, objective, &mut ensemble)
            });
            let mut here = Vec::new();
            residuals.at(&point, &mut here);
            let slopes = min_slope_jacobian(&point, &here, &unknowns, &mut residuals);
            ReducedNormalEquations::new(slopes, DVector::from_vec(here), &point, &unknowns, weighting)
        };
        let mut shots: Vec<_> = self.problems.par_iter().map(reduce).collect();
        limit_influence(&mut shots);
        shots.extend(self.targets.equations(&self.values, &unknowns));
        shots
    }

    /// What each shot says about the constants, where the search has ended.
    pub fn linearised(&mut self) -> Vec<ReducedNormalEquations> {
        self.settle(Objective::Plain);
        self.reduce_each(Objective::Plain, Weighting::for_the_uncertainty(cauchy_scale(&self.best)))
    }

    /// The curvature of the whole cost: the prior's, and every shot's.
    pub fn curvature(&self, shots: &[ReducedNormalEquations]) -> DMatrix<f64> {
        let count = self.values.len();
        let of_prior = DMatrix::from_diagonal_element(count, count, self.shared.fitter.prior_curvature());
        shots.iter().fold(of_prior, |sum, shot| sum + &shot.curvature)
    }

    fn gradient(&self, shots: &[ReducedNormalEquations]) -> DVector<f64> {
        let of_prior = self.shared.fitter.prior_gradient(&self.values);
        shots.iter().fold(of_prior, |sum, shot| sum + &shot.gradient)
    }
}

/// The median shot's mean square error, m².
pub fn cauchy_scale(strokes: &[Candidate]) -> f64 {
    stats::quantile(strokes.iter().map(|stroke| stroke.cost), 0.5).unwrap_or(0.0).max(MIN_COST)
}

/// Any step tips a few shots over the edge of a contact. The next search mends those, so they cannot veto the step.
fn change_in_cost(new: &[Candidate], old: &[Candidate], scale: f64) -> f64 {
    let mut changes: Vec<f64> =
        new.iter().zip(old).map(|(new, old)| log((scale + new.cost) / (scale + old.cost))).collect();
    changes.sort_by(f64::total_cmp);
    let ignored = (TRIMMED_SHARE * changes.len() as f64).round() as usize;
    changes[ignored..changes.len() - ignored].iter().sum()
}
