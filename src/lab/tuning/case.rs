//! A scene whose targets have been checked, and its scoring.

use rayon::prelude::*;

use super::scores::{InferredInput, TargetScores};
use super::target::{self, CheckedTarget};
use crate::error::{Error, Result};
use crate::progress::{Cancelled, Progress};
use crate::sim::engine::{RunLength, Simulator};
use crate::sim::math::least_squares::Unknown;
use crate::sim::math::minimiser::minimise;
use crate::sim::math::random::Random;
use crate::sim::model::{MAX_DURATION, Scene, UnknownInput};
use crate::sim::run::Run;
use crate::text::excerpt;

/// The scale of the Cauchy loss when unknown inputs are fitted, in tolerances. A miss far beyond it is given up on.
pub const UNKNOWN_INPUT_LOSS_SCALE: f64 = 5.0;

/// A scene whose targets and unknown inputs have been checked.
#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub scene: Scene,
    pub targets: Vec<CheckedTarget>,
}

impl Case {
    pub fn new(name: String, scene: Scene) -> Result<Self> {
        let targets = scene.targets.iter().enumerate().map(|(index, target)| {
            let place = format!("targets[{index}] ({})", excerpt(&target.measure));
            CheckedTarget::of(target, &scene).map_err(|error| Error::invalid(place, error.to_string()))
        });
        let targets = targets.collect::<Result<_>>()?;
        for input in &scene.unknown {
            check_unknown(input, &scene)
                .map_err(|error| Error::invalid(format!("unknown ({})", excerpt(&input.key)), error.to_string()))?;
        }
        Ok(Self { name, scene, targets })
    }

    /// Scores the scene's targets, with its unknown inputs fitted to them.
    pub(crate) fn score(&self, simulator: &mut Simulator, progress: &Progress) -> Result<TargetScores, Cancelled> {
        let mut scene = self.scene.clone();
        let values = self.search_unknown(&mut scene, simulator, progress);
        let run = simulator.try_run(&scene, RunLength::Whole, progress)?;
        Ok(self.scores_in(&scene, run, &values))
    }

    /// The scores of a run of the scene, whose unknown inputs have these `values`.
    pub(crate) fn scores_in(&self, scene: &Scene, run: &Run, values: &[f64]) -> TargetScores {
        let inferred = |(input, &value): (&UnknownInput, &f64)| InferredInput {
            scene: self.name.clone(),
            key: input.key.clone(),
            value,
        };
        TargetScores {
            targets: self.targets.iter().map(|target| target.score(&self.name, scene, run)).collect(),
            unknown: scene.unknown.iter().zip(values).map(inferred).collect(),
        }
    }

    /// Adds each target's miss, in tolerances, for the scene with these values for its unknown inputs.
    fn misses(
        &self,
        scene: &mut Scene,
        values: &[f64],
        simulator: &mut Simulator,
        progress: &Progress,
        misses: &mut Vec<f64>,
    ) {
        if self.set_unknown(scene, values).is_ok()
            && let Ok(run) = simulator.try_run(scene, RunLength::Trial { seconds: MAX_DURATION }, progress)
        {
            misses.extend(self.misses_in(scene, run));
        } else {
            misses.extend(std::iter::repeat_n(target::INVALID_SCENE_MISS, self.targets.len()));
        }
    }

    pub(crate) fn misses_in(&self, scene: &Scene, run: &Run) -> impl Iterator<Item = f64> {
        self.targets.iter().map(|target| target.miss(scene, run))
    }

    pub(crate) fn set_unknown(&self, scene: &mut Scene, values: &[f64]) -> Result<()> {
        for (input, &value) in self.scene.unknown.iter().zip(values) {
            scene.store(&input.key, &value.into())?;
        }
        scene.validate()
    }

    /// Improves a guess at the unknown inputs, and returns its cost. Misses count under a Cauchy loss of `scale`.
    pub(crate) fn refine_unknown(
        &self,
        scene: &mut Scene,
        values: &mut [f64],
        rounds: usize,
        scale: f64,
        simulator: &mut Simulator,
        progress: &Progress,
    ) -> f64 {
        /// The step of a finite difference, as a share of the input's range.
        const DIFFERENCE_STEP: f64 = 1e-5;
        let unknown =
            |input: &UnknownInput| Unknown { bounds: input.range, step: DIFFERENCE_STEP * input.range.width() };
        let unknowns: Vec<Unknown> = self.scene.unknown.iter().map(unknown).collect();
        minimise(values, &unknowns, rounds, |values: &[f64], residuals: &mut Vec<f64>| {
            self.misses(scene, values, simulator, progress, residuals);
            for (miss, target) in residuals.iter_mut().zip(&self.targets) {
                *miss = target.residual(*miss, scale);
            }
        })
    }

    /// Gives the scene the unknown inputs that best meet its targets, and returns them.
    pub(crate) fn search_unknown(&self, scene: &mut Scene, simulator: &mut Simulator, progress: &Progress) -> Vec<f64> {
        const GUESSES_PER_INPUT: usize = 24;
        /// Rounds of refining, each with how many guesses go on from there. A ball can stop at one place before a
        /// cushion or after it, and which fits better shows only once both have been refined.
        const ELIMINATION_STAGES: [(usize, usize); 3] = [(0, 16), (3, 3), (20, 1)];
        if self.scene.unknown.is_empty() {
            return Vec::new();
        }
        let inputs = &self.scene.unknown;
        let as_written = |input: &UnknownInput| {
            input.range.clamp(self.scene.get(&input.key).and_then(|value| value.to_number().ok()).unwrap_or(0.0))
        };
        let mut random = Random::new(0, 0);
        let mut guesses: Vec<Vec<f64>> = vec![inputs.iter().map(as_written).collect()];
        for _ in 0..GUESSES_PER_INPUT * inputs.len() {
            guesses.push(inputs.iter().map(|input| random.between(input.range.low, input.range.high)).collect());
        }
        for (rounds, kept) in ELIMINATION_STAGES {
            let refined = |mut guess: Vec<f64>| {
                (self.refine_unknown(scene, &mut guess, rounds, UNKNOWN_INPUT_LOSS_SCALE, simulator, progress), guess)
            };
            guesses = lowest_cost(guesses.into_iter().map(refined).collect(), kept);
        }
        let best = guesses.remove(0);
        if self.set_unknown(scene, &best).is_err() {
            // No guess made a valid scene, so it is scored as it was written.
            scene.clone_from(&self.scene);
        }
        best
    }
}

pub fn check_unknown(UnknownInput { key, range }: &UnknownInput, scene: &Scene) -> Result<()> {
    scene.get(key).ok_or_else(|| scene.unknown_key(key))?;
    let Some((allowed, unit)) = scene.range_of(key).filter(|(allowed, _)| !allowed.whole) else {
        return Err(Error::format("only a quantity can be unknown; leave it out"));
    };
    if range.low >= range.high {
        return Err(Error::format(format!("{} to {} is no range; give the lower end first", range.low, range.high)));
    }
    range.to_array().into_iter().try_for_each(|end| allowed.check(end, unit)).map_err(Error::format)
}

/// The `count` points of least cost. Ties go to the earlier point.
pub fn lowest_cost(mut costed: Vec<(f64, Vec<f64>)>, count: usize) -> Vec<Vec<f64>> {
    costed.sort_by(|a, b| a.0.total_cmp(&b.0));
    costed.into_iter().take(count).map(|(_, point)| point).collect()
}

impl TargetScores {
    /// Scores every target, in order, with each scene's unknown inputs fitted to its own targets.
    pub(crate) fn of(cases: &[Case], progress: &Progress) -> Result<Self, Cancelled> {
        Ok(Self::of_each(cases, progress)?.into_iter().collect())
    }

    /// Each case's scores on their own.
    pub(crate) fn of_each(cases: &[Case], progress: &Progress) -> Result<Vec<Self>, Cancelled> {
        cases.par_iter().map_init(Simulator::new, |simulator, case| case.score(simulator, progress)).collect()
    }
}
