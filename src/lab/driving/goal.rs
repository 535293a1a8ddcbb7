//! What an engine is tuned towards: a table's paths, or a set's targets.

use rayon::prelude::*;

use super::engine::{DrivenEngine, of_the_engine};
use super::launch;
use super::reference::ReferenceShot;
use crate::error::{Error, Result};
use crate::formats::protocol::{Answer, Launch};
use crate::lab::audit::Audit;
use crate::lab::tuning::{Case, TargetScores, UNKNOWN_INPUT_LOSS_SCALE};
use crate::progress::Progress;
use crate::sim::math::evolution::Evolution;
use crate::sim::math::log;
use crate::sim::model::Scene;

/// The cost of a shot that the engine refuses, as it may under wild values. No shot that is played costs so much.
const REFUSAL_COST: f64 = 1e4;

#[derive(Clone)]
pub enum Goal {
    /// To follow this table, on the reference shots.
    Table(Box<Scene>),
    /// To meet these shots' targets. There is at least one.
    Targets(Vec<Case>),
}

impl Goal {
    pub fn table(&self) -> &Scene {
        match self {
            Self::Table(table) => table,
            Self::Targets(cases) => &cases[0].scene,
        }
    }

    /// The shots for a search. Any unknown inputs are those that suit `values`.
    pub(super) fn trials(
        &self,
        engine: &DrivenEngine,
        values: &[f64],
        seed: u64,
        progress: &Progress,
    ) -> Result<Vec<Trial<'_>>> {
        /// So many that a search cannot fit their accidents, such as where in a frame a hit lands.
        const SEARCH_SHOTS: usize = 360;
        match self {
            Self::Table(table) => {
                let shots = ReferenceShot::for_searching(&launch::closed(table)?, seed, SEARCH_SHOTS);
                Ok(shots.into_iter().map(|shot| Trial::Reference(shot.into())).collect())
            }
            Self::Targets(cases) => cases
                .par_iter()
                .map(|case| {
                    let (scene, _) = with_unknown_inputs(case, engine, values, progress)?;
                    Ok(Trial::Targets(case, launch::of_scene(&scene, progress)?.into()))
                })
                .collect(),
        }
    }
}

/// One shot of a search.
pub enum Trial<'a> {
    Reference(Box<ReferenceShot>),
    Targets(&'a Case, Box<Launch>),
}

impl Trial<'_> {
    /// How badly the engine plays it. It is a logarithm, so that a shot that goes wholly astray does not swamp the rest.
    pub fn cost(&self, engine: &DrivenEngine, values: &[f64], progress: &Progress) -> Result<f64> {
        /// Shots that are nearer than this are all about as good, m.
        const NEAR_ENOUGH: f64 = 0.02;
        let launch = match self {
            Self::Reference(shot) => &shot.launch,
            Self::Targets(_, launch) => launch,
        };
        let Answer::Played(track) = engine.answer(values, launch, progress)? else { return Ok(REFUSAL_COST) };
        match self {
            Self::Reference(shot) => Ok(log(1.0 + shot.distance(&track) / NEAR_ENOUGH)),
            Self::Targets(case, _) => {
                let shot = Audit::replay_as(*track, &launch.scene).map_err(of_the_engine)?;
                let misses = case.misses_in(&shot.scene, &shot.run).zip(&case.targets);
                let residuals = misses.map(|(miss, target)| target.residual(miss, UNKNOWN_INPUT_LOSS_SCALE));
                Ok(log(1.0 + residuals.map(|residual| residual * residual).sum::<f64>()))
            }
        }
    }
}

/// Scores every target on the engine's runs.
pub fn score_targets(
    cases: &[Case],
    engine: &DrivenEngine,
    values: &[f64],
    progress: &Progress,
) -> Result<TargetScores> {
    let score = |case: &Case| {
        let (scene, unknown) = with_unknown_inputs(case, engine, values, progress)?;
        Ok(case.scores_in(&scene, &engine.run(values, &scene, progress)?.run, &unknown))
    };
    Ok(cases.par_iter().map(score).collect::<Result<Vec<_>>>()?.into_iter().collect())
}

/// A case's scene with the unknown inputs, such as a speed, under which the engine comes nearest to its targets.
fn with_unknown_inputs(
    case: &Case,
    engine: &DrivenEngine,
    values: &[f64],
    progress: &Progress,
) -> Result<(Scene, Vec<f64>)> {
    const GENERATIONS_PER_INPUT: usize = 8;
    const GENERATION_SIZE: usize = 8;
    const FIRST_STEP: f64 = 0.3;
    let inputs = &case.scene.unknown;
    let at = |shares: &[f64]| {
        let mut scene = case.scene.clone();
        let found: Vec<f64> =
            inputs.iter().zip(shares).map(|(input, share)| input.range.low + share * input.range.width()).collect();
        case.set_unknown(&mut scene, &found).map(|()| (scene, found))
    };
    let mut search = Evolution::new(&vec![0.5; inputs.len()], FIRST_STEP, GENERATION_SIZE, 0);
    let mut best = (f64::INFINITY, search.centre());
    for _ in 0..GENERATIONS_PER_INPUT * inputs.len() {
        let mut cost = |shares: &Vec<f64>| {
            let Ok((scene, _)) = at(shares) else { return Ok(REFUSAL_COST) };
            let cost =
                Trial::Targets(case, launch::of_scene(&scene, progress)?.into()).cost(engine, values, progress)?;
            if cost < best.0 {
                best = (cost, shares.clone());
            }
            Ok::<_, Error>(cost)
        };
        search.advance(|points| points.iter().map(&mut cost).collect())?;
    }
    at(&best.1)
}
