//! A set's shots under trial values of some constants, and how far each then misses its targets.

use std::ops::Range;

use rayon::prelude::*;

use super::case::Case;
use super::target;
use crate::progress::Progress;
use crate::sim::engine::{Ensemble, RunLength, Simulator};
use crate::sim::model::{MAX_DURATION, NumericInput, Params, Scene};

/// The minimiser's rounds on a shot's unknown inputs in each trial.
const REFINING_ROUNDS: usize = 5;

/// A set's shots, to be simulated at many *points*. A point has a value for each of the constants.
#[derive(Clone)]
pub struct TrialShots<'a> {
    pub cases: &'a [Case],
    table: &'a Params,
    constants: &'a [NumericInput<Params>],
    /// For each case, its unknown inputs as last searched for. Every trial refines them from there.
    guesses: Vec<Vec<f64>>,
    /// For each case, its targets' indices in the whole set.
    targets: Vec<Range<usize>>,
}

/// A case at a point, each by its index.
struct Pairing {
    case: usize,
    point: usize,
}

impl<'a> TrialShots<'a> {
    pub fn new(cases: &'a [Case], table: &'a Params, constants: &'a [NumericInput<Params>]) -> Self {
        let mut targets = Vec::<Range<usize>>::new();
        for case in cases {
            let first = targets.last().map_or(0, |earlier| earlier.end);
            targets.push(first..first + case.targets.len());
        }
        Self { cases, table, constants, guesses: Vec::new(), targets }
    }

    pub fn targets_of(&self, case: usize) -> Range<usize> {
        self.targets[case].clone()
    }

    pub fn scene(&self, case: &Case, point: &[f64]) -> Scene {
        Scene { params: case.scene.params.with_values(self.constants, point), ..case.scene.clone() }
    }

    pub fn guess_unknown_inputs(&mut self, point: &[f64], progress: &Progress) {
        if progress.is_cancelled() && !self.guesses.is_empty() {
            return;
        }
        // Half a search would leave guesses that spoil the best constants so far.
        let uncancellable = Progress::new();
        let search = |simulator: &mut Simulator, case: &Case| {
            case.search_unknown(&mut self.scene(case, point), simulator, &uncancellable)
        };
        self.guesses = self.cases.par_iter().map_init(Simulator::new, search).collect();
    }

    /// At each point, every target's miss, in tolerances. Unknown inputs are fitted under a loss of this `scale`.
    ///
    /// The miss is [`target::INVALID_SCENE_MISS`] where the point makes no valid scene, and once the work is cancelled.
    pub fn misses(
        &self,
        points: &[Vec<f64>],
        scale: f64,
        ensemble: &mut Ensemble,
        progress: &Progress,
    ) -> Vec<Vec<f64>> {
        self.misses_of(&(0..self.cases.len()).collect::<Vec<_>>(), points, scale, ensemble, progress)
    }

    /// [`Self::misses`], for the targets of only some cases.
    pub fn misses_of(
        &self,
        cases: &[usize],
        points: &[Vec<f64>],
        scale: f64,
        ensemble: &mut Ensemble,
        progress: &Progress,
    ) -> Vec<Vec<f64>> {
        let is_valid = |point: &Vec<f64>| self.table.with_values(self.constants, point).validate().is_ok();
        let are_valid: Vec<bool> = points.iter().map(is_valid).collect();
        // One shot's runs are alike, so they go side by side.
        let of_case = |case: usize| (0..points.len()).map(move |point| Pairing { case, point });
        let pairings: Vec<Pairing> = cases.iter().copied().flat_map(of_case).collect();

        let mut simulator = Simulator::new();
        let vary = |pairing: &Pairing, scene: &mut Scene| {
            if !are_valid[pairing.point] || progress.is_cancelled() {
                return Err(());
            }
            let case = &self.cases[pairing.case];
            *scene = self.scene(case, &points[pairing.point]);
            let mut values = self.guesses[pairing.case].clone();
            if !values.is_empty() {
                case.refine_unknown(scene, &mut values, REFINING_ROUNDS, scale, &mut simulator, progress);
            }
            case.set_unknown(scene, &values).map_err(drop)
        };
        let found = ensemble.run(
            &pairings,
            |_| RunLength::Trial { seconds: MAX_DURATION },
            vary,
            |pairing, scene, run| self.cases[pairing.case].misses_in(scene, run).collect::<Vec<f64>>(),
        );

        let mut misses = vec![Vec::new(); points.len()];
        for (pairing, found) in pairings.iter().zip(found) {
            let impossible = |()| vec![target::INVALID_SCENE_MISS; self.cases[pairing.case].targets.len()];
            misses[pairing.point].extend(found.unwrap_or_else(impossible));
        }
        misses
    }
}
