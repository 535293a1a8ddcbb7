//! Finds constants that meet a set's targets.
//!
//! The error is rugged, so the search starts from the present constants and from the best of many scattered guesses.
//! Each start descends under a loss that grows softer by stages: first every target pulls, and in the end only those
//! that are nearly met. A weak pull towards the starting values settles whatever the targets leave free.
//!
//! Outcomes, such as a pot, come before all else: a result never gives one up for any number of other targets.
//!
//! Last, each target that is still missed is forced in turn. If that breaks nothing it is kept; otherwise what it
//! breaks is what it conflicts with.

use rayon::prelude::*;
use serde::Serialize;

use super::case::{Case, UNKNOWN_INPUT_LOSS_SCALE, lowest_cost};
use super::shots::TrialShots;
use super::target::{CheckedTarget, INVALID_SCENE_MISS, WRONG_OUTCOME_MISS, is_met};
use crate::error::{Error, Result};
use crate::lab::constant_fitter::{ConstantFitter, Estimate, FreeConstant};
use crate::progress::Progress;
use crate::sim::engine::{Ensemble, Simulator};
use crate::sim::math::least_squares::{Batched, cauchy_residual, sum_of_squares};
use crate::sim::math::random::Random;
use crate::sim::model::{Fitting, Group, MAX_DURATION, NumericInput, Params, Spec};

/// The scattered points that are costed, to choose the starts from.
const GUESSES: u64 = 200;
const GUESSES_PER_BATCH: usize = 8;
/// The descents: one from the present constants, and the rest from the best guesses.
const STARTS: usize = 8;
/// The miss, in tolerances, beyond which a target's pull fades, at each stage.
const STAGE_LOSS_SCALES: [f64; 3] = [30.0, MIDDLE_LOSS_SCALE, FINAL_LOSS_SCALE];
const MIDDLE_LOSS_SCALE: f64 = 4.0;
const FINAL_LOSS_SCALE: f64 = 1.0;
const ROUNDS_PER_STAGE: usize = 15;
/// Moving a constant across its whole slider costs as much as missing a target by this many tolerances.
const PRIOR_WEIGHT: f64 = 2.0;
/// How many times the nearest missed targets are forced, in the hope of meeting more, and how many of them.
const FORCINGS: usize = 3;
const FORCED_AT_A_TIME: usize = 24;
/// A forcing simulates at most this many other shots, so that its cost does not grow with the set.
const MAX_SHOTS_PER_FORCING: usize = 48;

pub struct Tuning {
    pub estimates: Vec<Estimate>,
    pub conflicts: Vec<Conflict>,
}

/// A target that is missed. Targets go by their index in the whole set.
#[derive(Clone, Debug, Serialize)]
pub struct Conflict {
    pub target: usize,
    /// The other targets that break when this one is met. Empty if no constants were found that meet it.
    pub breaks: Vec<usize>,
}

impl Conflict {
    /// The conflict as a sentence. `names` has a name for every target.
    pub fn in_words(&self, names: &[String]) -> String {
        let name = |target: &usize| names.get(*target).map_or("", String::as_str);
        const MAX_NAMED: usize = 8;
        let breaks = self.breaks.iter().take(MAX_NAMED).map(name).collect::<Vec<_>>().join(", ");
        match self.breaks.len() {
            0 => format!("No constants were found that meet {}.", name(&self.target)),
            1..=MAX_NAMED => format!("Meeting {} breaks {breaks}.", name(&self.target)),
            count => format!("Meeting {} breaks {breaks} and {} more.", name(&self.target), count - MAX_NAMED),
        }
    }
}

/// Whether the window offers to solve for an input. Each shot of a set keeps its own sizes, so those are not offered.
pub fn is_offered<T>(spec: &Spec<T>) -> bool {
    spec.fitting != Fitting::NotOffered && spec.group != Group::Table
}

/// The constants with these keys, each once.
pub fn constants_to_tune(keys: &[String]) -> Result<Vec<NumericInput<Params>>> {
    let mut constants = Vec::<NumericInput<Params>>::new();
    for key in keys {
        let constant = Params::spec(key)?.number().filter(|number| !number.range.whole);
        let constant = constant.ok_or_else(|| Error::invalid(key, "only a quantity can be tuned; leave it out"))?;
        if constants.iter().all(|earlier| earlier.key != key) {
            constants.push(constant);
        }
    }
    Ok(constants)
}

/// The keys of those constants that move no ball, at `table`'s values or at a few other places.
pub fn idle_constants(
    cases: &[Case],
    table: &Params,
    constants: &[NumericInput<Params>],
    seed: u64,
) -> Vec<&'static str> {
    TuningProblem::new(cases, table, constants, &Progress::new()).idle_constants(seed)
}

/// Searches for the constants, from their values in `table`. The result is the same on any number of threads.
pub fn tune(
    cases: &[Case],
    table: &Params,
    constants: &[NumericInput<Params>],
    seed: u64,
    progress: &Progress,
) -> Result<Tuning> {
    // The order of the constants moves the search, so it is always the same.
    let mut in_order = constants.to_vec();
    in_order.sort_by_key(|constant| Params::index_of(constant.key));
    let mut problem = TuningProblem::new(cases, table, &in_order, progress);
    if let Some(key) = problem.idle_constants(seed).first() {
        return Err(Error::invalid(key, "it has no effect on these shots; leave it out"));
    }
    progress.start(STARTS * STAGE_LOSS_SCALES.len() + FORCINGS + 1);
    problem.shots.guess_unknown_inputs(&problem.fitter.start(), progress);

    let guesses: Vec<Vec<f64>> = (0..GUESSES).map(|number| problem.scattered(seed, number)).collect();
    let cost_each = |points: &[Vec<f64>]| {
        let residuals = problem.residuals(points, MIDDLE_LOSS_SCALE, &mut Ensemble::default());
        points.iter().zip(residuals).map(|(point, residuals)| problem.cost(point, residuals)).collect::<Vec<_>>()
    };
    let costs: Vec<f64> = guesses.par_chunks(GUESSES_PER_BATCH).flat_map_iter(cost_each).collect();
    let mut starts = vec![problem.fitter.start()];
    starts.extend(lowest_cost(costs.into_iter().zip(guesses).collect(), STARTS - 1));
    let mut found = vec![problem.evaluate(problem.fitter.start())];
    found.par_extend(starts.into_par_iter().flat_map_iter(|point| problem.clone().descend(point)));
    let mut best = found.into_iter().reduce(TuningCandidate::or_better).expect("the start is among them");

    problem.shots.guess_unknown_inputs(&best.point, progress);
    for _ in 0..FORCINGS {
        let mut nearest = best.missed();
        nearest.sort_by(|&a, &b| best.misses[a].abs().total_cmp(&best.misses[b].abs()));
        nearest.truncate(FORCED_AT_A_TIME);
        let forced: Vec<TuningCandidate> = nearest.par_iter().map(|&target| problem.force(&best, target)).collect();
        progress.advance(1);
        match forced.into_iter().reduce(TuningCandidate::or_better) {
            Some(better) if better.rank() > best.rank() => best = better,
            _ => break,
        }
    }
    let conflicts = problem.conflicts(&best);

    let mut estimates = problem.estimates(&best);
    estimates.sort_by_key(|estimate| constants.iter().position(|constant| constant.key == estimate.key));
    Ok(Tuning { estimates, conflicts })
}

struct TuningCandidate {
    point: Vec<f64>,
    /// Every target's miss, in tolerances.
    misses: Vec<f64>,
    outcomes_met: usize,
    met: usize,
    cost: f64,
}

impl TuningCandidate {
    fn meets(&self, target: usize) -> bool {
        is_met(self.misses[target])
    }

    fn missed(&self) -> Vec<usize> {
        (0..self.misses.len()).filter(|&target| !self.meets(target)).collect()
    }

    fn rank(&self) -> (usize, usize) {
        (self.outcomes_met, self.met)
    }

    fn or_better(self, other: Self) -> Self {
        if (other.rank(), -other.cost) > (self.rank(), -self.cost) { other } else { self }
    }

    fn conflict(&self, target: usize, forced: &Self) -> Conflict {
        let breaks = |other: &usize| forced.meets(target) && self.meets(*other) && !forced.meets(*other);
        Conflict { target, breaks: (0..self.misses.len()).filter(breaks).collect() }
    }
}

#[derive(Clone)]
struct TuningProblem<'a> {
    shots: TrialShots<'a>,
    /// Every shot's targets, in order.
    targets: Vec<&'a CheckedTarget>,
    constants: &'a [NumericInput<Params>],
    fitter: ConstantFitter,
    progress: &'a Progress,
}

impl<'a> TuningProblem<'a> {
    fn new(
        cases: &'a [Case],
        table: &'a Params,
        constants: &'a [NumericInput<Params>],
        progress: &'a Progress,
    ) -> Self {
        let mut fitter = ConstantFitter::new(constants, table, PRIOR_WEIGHT);
        // A tuning has no measured sizes to go by, so even the table's size may be anywhere on its slider.
        for FreeConstant { range, .. } in &mut fitter.constants {
            range.leeway = range.typical.width();
        }
        let targets = cases.iter().flat_map(|case| &case.targets).collect();
        Self { shots: TrialShots::new(cases, table, constants), targets, constants, fitter, progress }
    }

    /// A random point anywhere on the sliders, and more often near the start.
    fn scattered(&self, seed: u64, number: u64) -> Vec<f64> {
        let mut random = Random::new(seed, number);
        let reach = random.between(0.1, 1.0);
        let value = |(constant, start): (&NumericInput<Params>, &f64)| {
            start + reach * (random.between(constant.range.typical.low, constant.range.typical.high) - start)
        };
        self.constants.iter().zip(&self.fitter.start()).map(value).collect()
    }

    fn idle_constants(&self, seed: u64) -> Vec<&'static str> {
        /// A constant may act only under other values of the rest, so some random points are tried besides the start.
        const RANDOM_BASES: u64 = 3;
        /// The small and large moves that a constant is given, as shares of its slider's span.
        const PROBE_STEPS: [f64; 4] = [0.02, -0.02, 0.5, -0.5];
        let mut idle = Vec::new();
        let mut simulator = Simulator::new();
        let mut outcome = |case: &Case, point: &[f64]| {
            let scene = self.shots.scene(case, point);
            scene.validate().ok().map(|()| simulator.trial(&scene, MAX_DURATION).digest())
        };
        let random_bases = (0..RANDOM_BASES).map(|number| self.scattered(seed, number));
        let bases: Vec<_> = [self.fitter.start()].into_iter().chain(random_bases).collect();
        for (index, constant) in self.constants.iter().enumerate() {
            let mut acts_at = |base: &Vec<f64>, share: f64| {
                let mut moved = base.clone();
                moved[index] = constant.range.clamp(base[index] + share * constant.range.typical.width());
                self.shots
                    .cases
                    .iter()
                    .any(|case| outcome(case, base).zip(outcome(case, &moved)).is_some_and(|(a, b)| a != b))
            };
            if !bases.iter().any(|base| PROBE_STEPS.into_iter().any(|share| acts_at(base, share))) {
                idle.push(constant.key);
            }
        }
        idle
    }

    /// The misses as a descent sees them. Once the work is cancelled every point is as bad as can be, which ends it.
    fn trial_misses(&self, points: &[Vec<f64>], scale: f64, ensemble: &mut Ensemble) -> Vec<Vec<f64>> {
        self.shots.misses(points, scale.max(UNKNOWN_INPUT_LOSS_SCALE), ensemble, self.progress)
    }

    /// The misses that results are judged by, which are wanted even once the work is cancelled.
    fn misses(&self, points: &[Vec<f64>], ensemble: &mut Ensemble) -> Vec<Vec<f64>> {
        self.shots.misses(points, UNKNOWN_INPUT_LOSS_SCALE, ensemble, &Progress::new())
    }

    /// At each point, every target's miss under a Cauchy loss of this scale.
    fn residuals(&self, points: &[Vec<f64>], scale: f64, ensemble: &mut Ensemble) -> Vec<Vec<f64>> {
        map_misses(self.trial_misses(points, scale, ensemble), |(target, miss)| {
            self.targets[target].residual(miss, scale)
        })
    }

    fn cost(&self, point: &[f64], mut residuals: Vec<f64>) -> f64 {
        residuals.extend(self.fitter.prior_residuals(point));
        sum_of_squares(&residuals)
    }

    fn evaluate(&self, point: Vec<f64>) -> TuningCandidate {
        let misses = self.misses(std::slice::from_ref(&point), &mut Ensemble::default()).swap_remove(0);
        let scored = || self.targets.iter().zip(misses.iter().copied());
        let cost = self.cost(&point, scored().map(|(target, miss)| target.residual(miss, FINAL_LOSS_SCALE)).collect());
        // Constants that make some scene invalid are no answer, however many targets they meet in the others.
        let is_possible = !misses.contains(&INVALID_SCENE_MISS);
        let met = || scored().filter(|&(_, miss)| is_possible && is_met(miss));
        let outcomes_met = met().filter(|(target, _)| target.is_an_outcome()).count();
        let met = met().count();
        TuningCandidate { cost: if is_possible { cost } else { f64::INFINITY }, outcomes_met, met, point, misses }
    }

    /// Where each stage of one descent ends. As the constants move, the unknown inputs are searched for anew.
    fn descend(mut self, mut point: Vec<f64>) -> [TuningCandidate; STAGE_LOSS_SCALES.len()] {
        let mut ensemble = Ensemble::default();
        self.shots.guess_unknown_inputs(&point, self.progress);
        STAGE_LOSS_SCALES.map(|scale| {
            let residuals = Batched(|points: &[Vec<f64>]| self.residuals(points, scale, &mut ensemble));
            self.fitter.minimise(&mut point, ROUNDS_PER_STAGE, residuals);
            self.shots.guess_unknown_inputs(&point, self.progress);
            self.progress.advance(1);
            self.evaluate(point.clone())
        })
    }

    /// What each missed target breaks when it is met. None are given once the work is cancelled.
    ///
    /// Targets are forced some at a time, and constants that meet one often meet many that are still waiting.
    fn conflicts(&self, best: &TuningCandidate) -> Vec<Conflict> {
        let mut conflicts = Vec::new();
        let mut waiting = best.missed();
        while !waiting.is_empty() && !self.progress.is_cancelled() {
            let batch: Vec<usize> = waiting.drain(..waiting.len().min(FORCED_AT_A_TIME)).collect();
            let forced: Vec<TuningCandidate> = batch.par_iter().map(|&target| self.force(best, target)).collect();
            conflicts.extend(batch.iter().zip(&forced).map(|(&target, forced)| best.conflict(target, forced)));
            waiting.retain(|&target| {
                let mildest = forced.iter().filter(|forced| forced.meets(target)).max_by_key(|forced| forced.rank());
                conflicts.extend(mildest.map(|forced| best.conflict(target, forced)));
                mildest.is_none()
            });
        }
        conflicts.sort_by_key(|conflict| conflict.target);
        if self.progress.is_cancelled() { Vec::new() } else { conflicts }
    }

    /// The shot of a target that is to be forced, and those whose met targets have the least room to spare.
    fn cases_to_simulate(&self, best: &TuningCandidate, forced: usize) -> Vec<usize> {
        let urgency = |case: usize| {
            let targets = self.shots.targets_of(case);
            if targets.contains(&forced) {
                return Some(f64::INFINITY);
            }
            targets.filter(|&target| best.meets(target)).map(|target| best.misses[target].abs()).reduce(f64::max)
        };
        let mut ranked: Vec<_> = (0..self.shots.cases.len()).filter_map(|case| Some((urgency(case)?, case))).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut cases: Vec<usize> = ranked.into_iter().take(1 + MAX_SHOTS_PER_FORCING).map(|(_, case)| case).collect();
        cases.sort_unstable();
        cases
    }

    /// The constants that meet one more target, at the least cost to those that are met.
    fn force(&self, best: &TuningCandidate, forced: usize) -> TuningCandidate {
        const FORCING_ROUNDS: usize = 6;
        /// The forced target's weight against each of the others, so that it wins any conflict.
        const FORCED_WEIGHT: f64 = 30.0;
        /// The scale of the Cauchy loss on the targets that are met, in tolerances. One that must break is let go.
        const MET_TARGET_SCALE: f64 = 4.0;
        /// Only a miss beyond this share of its tolerance counts, so the targets that are met may use their room.
        const FREE_MISS: f64 = 0.8;
        let mut ensemble = Ensemble::default();
        let mut point = best.point.clone();
        let cases = self.cases_to_simulate(best, forced);
        let targets: Vec<usize> = cases.iter().flat_map(|&case| self.shots.targets_of(case)).collect();
        let residual = |(place, miss): (usize, f64)| {
            let target = targets[place];
            let excess = miss - miss.clamp(-FREE_MISS, FREE_MISS);
            if target == forced {
                FORCED_WEIGHT * excess
            } else if best.meets(target) {
                cauchy_residual(excess, MET_TARGET_SCALE)
            } else {
                0.0
            }
        };
        let residuals = Batched(|points: &[Vec<f64>]| {
            let misses = self.shots.misses_of(&cases, points, UNKNOWN_INPUT_LOSS_SCALE, &mut ensemble, self.progress);
            map_misses(misses, residual)
        });
        self.fitter.minimise(&mut point, FORCING_ROUNDS, residuals);
        self.evaluate(point)
    }

    /// A constant's uncertainty is how far it could move, with the others following, while the targets that are met
    /// move by one tolerance in all.
    fn estimates(&self, best: &TuningCandidate) -> Vec<Estimate> {
        let mut ensemble = Ensemble::default();
        let change = |(target, miss): (usize, f64)| {
            // An outcome that flips, or a contact that vanishes, has no slope.
            let has_slope =
                best.meets(target) && !self.targets[target].is_an_outcome() && miss.abs() < WRONG_OUTCOME_MISS;
            if has_slope { miss - best.misses[target] } else { 0.0 }
        };
        let changes = Batched(|points: &[Vec<f64>]| map_misses(self.misses(points, &mut ensemble), change));
        self.fitter.estimates(&best.point, 1.0, changes)
    }
}

/// At each point, what `residual` makes of each target's index and miss.
fn map_misses(misses: Vec<Vec<f64>>, residual: impl Fn((usize, f64)) -> f64) -> Vec<Vec<f64>> {
    misses.into_iter().map(|at_point| at_point.into_iter().enumerate().map(&residual).collect()).collect()
}
