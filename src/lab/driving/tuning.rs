//! Finds an engine's parameters. Engines with a fixed step are noisy, so the search uses no derivatives.

use rayon::prelude::*;
use serde::Serialize;

use super::engine::DrivenEngine;
use super::goal::{Goal, Trial, score_targets};
use super::reference::{self, ReferenceShot};
use super::remedies::{self, Remaining};
use super::{launch, probes};
use crate::error::{Error, ErrorKind, Result};
use crate::lab::tuning::TargetScores;
use crate::progress::Progress;
use crate::sim::math::brief;
use crate::sim::math::evolution::Evolution;
use crate::text::listed;

/// About how many shots a search has the engine play.
pub const DEFAULT_RUNS: usize = 12_000;
/// The points in each generation of the search.
const GENERATION_SIZE: usize = 12;
/// Each generation is compared on this many shots, and the next on others.
const SHOTS_A_GENERATION: usize = 16;
/// Two results are compared on this many shots at most.
const SHOTS_A_COMPARISON: usize = 80;

pub struct EngineTuning<'a> {
    pub engine: &'a DrivenEngine,
    pub start: &'a [f64],
    /// The names of the parameters that may move. If there are none, all but the switches may.
    pub names: &'a [String],
    pub goal: &'a Goal,
    pub runs: usize,
    pub seed: u64,
}

/// What a tuning found. It serialises as `cushionlab tune --engine --json` prints it.
#[derive(Clone, Serialize)]
pub struct TunedEngine {
    pub engine: String,
    pub preset: String,
    #[serde(skip)]
    pub values: Vec<f64>,
    pub parameters: Vec<TunedParameter>,
    /// From the table before and after, on shots that the search never saw, m.
    pub distance: [f64; 2],
    /// How many of a set's targets were met before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub met_before: Option<usize>,
    #[serde(flatten)]
    pub scores: Option<TargetScores>,
    /// Empty if the tuning was cancelled.
    pub remaining: Vec<Remaining>,
    pub cancelled: bool,
}

#[derive(Clone, Serialize)]
pub struct TunedParameter {
    pub name: String,
    pub start: f64,
    pub value: f64,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The parameter was not allowed to move.
    Held,
    NoEffect,
    /// A large change to it costs next to nothing.
    Loose,
    PinnedDown,
    /// The tuning was cancelled before that was known.
    Unknown,
}

impl Status {
    pub fn remark(self) -> &'static str {
        match self {
            Self::Held => "held",
            Self::NoEffect => "no effect",
            Self::Loose => "not pinned down",
            Self::PinnedDown | Self::Unknown => "",
        }
    }
}

impl EngineTuning<'_> {
    /// If it is cancelled once the search has begun, the result is the best so far.
    pub fn run(&self, progress: &Progress) -> Result<TunedEngine> {
        let trials = self.goal.trials(self.engine, self.start, self.seed, progress)?;
        let test_shots = ReferenceShot::for_testing(&launch::closed(self.goal.table())?);
        let before = reference::median_distance(self.engine, self.start, &test_shots, progress)?;
        let met_before = self.scores(self.start, progress)?.map(|scores| scores.met());
        let mut statuses = self.statuses_at_the_start(progress)?;
        let free: Vec<usize> = (0..statuses.len()).filter(|&index| statuses[index] == Status::Unknown).collect();
        if free.is_empty() {
            return Err(Error::format("no parameter that may move has any effect").in_file("the engine"));
        }
        let (found, trials) = self.search(&free, trials, progress)?;

        // The best so far needs its scores too, so nothing cancels these.
        let uncancelled = &Progress::new();
        let sample = &trials[..trials.len().min(SHOTS_A_COMPARISON)];
        let costs = self.costs(&[self.start.to_vec(), found.clone()], sample.iter(), uncancelled)?;
        let values = if costs[1] < costs[0] { found } else { self.start.to_vec() };
        let after = reference::median_distance(self.engine, &values, &test_shots, uncancelled)?;
        let scores = self.scores(&values, uncancelled)?;

        let idle: Vec<usize> = (0..statuses.len()).filter(|&index| statuses[index] == Status::NoEffect).collect();
        let explained = self.find_the_loose(&values, &free, sample, &mut statuses, progress);
        let remaining = match explained
            .and_then(|()| remedies::remaining(self.engine, &values, &idle, self.goal.table(), progress))
        {
            Err(error) if error.kind() == ErrorKind::Cancelled => Vec::new(),
            other => other?,
        };
        let row = |(index, status): (usize, Status)| TunedParameter {
            name: self.engine.parameters()[index].name.clone(),
            start: self.start[index],
            value: values[index],
            status,
        };
        Ok(TunedEngine {
            engine: self.engine.name().into(),
            preset: self.goal.table().preset.name.clone(),
            parameters: statuses.into_iter().enumerate().map(row).collect(),
            values,
            distance: [before, after],
            met_before,
            scores,
            remaining,
            cancelled: progress.is_cancelled(),
        })
    }

    fn scores(&self, values: &[f64], progress: &Progress) -> Result<Option<TargetScores>> {
        let Goal::Targets(cases) = self.goal else { return Ok(None) };
        score_targets(cases, self.engine, values, progress).map(Some)
    }

    /// The mean cost of each list of values over some shots.
    fn costs<'t>(
        &self,
        candidates: &[Vec<f64>],
        trials: impl Iterator<Item = &'t Trial<'t>>,
        progress: &Progress,
    ) -> Result<Vec<f64>> {
        let trials: Vec<&Trial<'_>> = trials.collect();
        let mean = |values: &Vec<f64>| {
            let costs = trials.par_iter().map(|trial| trial.cost(self.engine, values, progress));
            Ok(costs.collect::<Result<Vec<f64>>>()?.iter().sum::<f64>() / trials.len() as f64)
        };
        candidates.par_iter().map(mean).collect()
    }

    /// Some values, with one of them at a share of its range.
    fn moved(&self, values: &[f64], index: usize, share: f64) -> Vec<f64> {
        let mut moved = values.to_vec();
        moved[index] = self.engine.parameters()[index].at_share(share);
        moved
    }

    /// Which parameters are held, and which do nothing. The rest are not yet known.
    fn statuses_at_the_start(&self, progress: &Progress) -> Result<Vec<Status>> {
        let parameters = self.engine.parameters();
        let named = self.names.iter().map(|name| self.engine.index_of(name)).collect::<Result<Vec<_>>>()?;
        if let Some(switch) = named.iter().map(|&index| &parameters[index]).find(|parameter| parameter.is_a_switch) {
            return Err(Error::invalid(format!("engine.{}", switch.name), "a switch is not tuned; set it to 0 or 1"));
        }
        let may_move = |index: usize| {
            let parameter = &parameters[index];
            !parameter.is_a_switch && parameter.min < parameter.max && (named.is_empty() || named.contains(&index))
        };
        // One parameter may act only once another has left its start, as friction does once there is some to combine.
        let to_the_middle = |values: Vec<f64>, index| self.moved(&values, index, 0.4);
        let middle = (0..parameters.len()).filter(|&index| may_move(index)).fold(self.start.to_vec(), to_the_middle);
        // The probes have every kind of contact, at every speed. An engine may refuse some under wild values.
        let probes = probes::on(&launch::closed(self.goal.table())?)?;
        let status = |index: usize| {
            if !may_move(index) {
                return Ok(Status::Held);
            }
            let ends = [0.05, 0.95].map(|share| self.moved(&middle, index, share));
            let [low, high] = ends.map(|values| self.engine.play_all(&values, &probes, progress));
            match (low, high) {
                (Err(error), _) | (_, Err(error)) if error.kind() != ErrorKind::Format => Err(error),
                (Ok(low), Ok(high)) if low == high => Ok(Status::NoEffect),
                _ => Ok(Status::Unknown),
            }
        };
        (0..parameters.len()).map(status).collect()
    }

    /// Returns the values that it ends on, and the shots as they then are.
    fn search<'t>(
        &'t self,
        free: &[usize],
        mut trials: Vec<Trial<'t>>,
        progress: &Progress,
    ) -> Result<(Vec<f64>, Vec<Trial<'t>>)> {
        /// The first generation's spread, as a share of each range.
        const FIRST_STEP: f64 = 0.25;
        /// The unknown inputs of a set's shots are found afresh before each of this many parts of the search.
        const STAGES: usize = 3;
        const MAX_GENERATIONS: usize = 1000;
        let parameters = self.engine.parameters();
        let values_at = |shares: &Vec<f64>| {
            free.iter()
                .zip(shares)
                .fold(self.start.to_vec(), |values, (&index, &share)| self.moved(&values, index, share))
        };
        let shots = trials.len().min(SHOTS_A_GENERATION);
        let generations = (self.runs / (GENERATION_SIZE * shots)).clamp(1, MAX_GENERATIONS);
        let start: Vec<f64> = free.iter().map(|&index| parameters[index].share_of(self.start[index])).collect();
        let mut search = Evolution::new(&start, FIRST_STEP, GENERATION_SIZE, self.seed);
        // Explaining the result takes about a generation's time for each parameter.
        progress.start(generations + parameters.len());
        let mut advance = |generation: usize| {
            if generation > 0 && generation.is_multiple_of(generations.div_ceil(STAGES)) {
                trials = self.goal.trials(self.engine, &values_at(&search.centre()), self.seed, progress)?;
            }
            let batch = trials.iter().cycle().skip(generation * shots % trials.len()).take(shots);
            search.advance(|points| self.costs(&points.iter().map(values_at).collect::<Vec<_>>(), batch, progress))?;
            progress.advance(1);
            Ok::<(), Error>(())
        };
        match (0..generations).try_for_each(&mut advance) {
            Err(error) if error.kind() != ErrorKind::Cancelled => return Err(error),
            _ => {}
        }
        let mut values = values_at(&search.centre());
        for &index in free {
            let rounded = brief(values[index], 4).parse().unwrap_or(values[index]);
            values[index] = f64::clamp(rounded, parameters[index].min, parameters[index].max);
        }
        Ok((values, trials))
    }

    fn find_the_loose(
        &self,
        values: &[f64],
        free: &[usize],
        trials: &[Trial<'_>],
        statuses: &mut [Status],
        progress: &Progress,
    ) -> Result<()> {
        /// A parameter is moved either way by this share of its range.
        const MOVE: f64 = 0.2;
        /// A parameter is loose if either move makes the shots less than this share worse.
        const MIN_WORSENING: f64 = 0.04;
        let cost = self.costs(&[values.to_vec()], trials.iter(), progress)?[0];
        for &index in free {
            let share = self.engine.parameters()[index].share_of(values[index]);
            let shares = [share - MOVE, share + MOVE].into_iter().filter(|share| (0.0..=1.0).contains(share));
            let moved: Vec<Vec<f64>> = shares.map(|share| self.moved(values, index, share)).collect();
            let is_loose =
                self.costs(&moved, trials.iter(), progress)?.iter().any(|other| other - cost < MIN_WORSENING);
            statuses[index] = if is_loose { Status::Loose } else { Status::PinnedDown };
        }
        Ok(())
    }
}

impl TunedEngine {
    /// Before and after, in a sentence or two.
    pub fn summary(&self) -> String {
        let [before, after] = self.distance.map(|metres| brief(100.0 * metres, 2));
        let targets = self.scores.as_ref().zip(self.met_before).map_or(String::new(), |(scores, before)| {
            format!("{} of {} targets are met, where {before} were. ", scores.met(), scores.targets.len())
        });
        let cancelled = if self.cancelled { " The tuning was cancelled, so this is the best so far." } else { "" };
        format!(
            "{targets}{} goes from {before} to {after} cm from {}, on {} shots that the search did not use.{cancelled}",
            self.engine,
            self.preset,
            reference::TEST_SHOTS
        )
    }

    /// A sentence that names the parameters which are not pinned down, if there are any.
    pub fn loose_in_words(&self) -> Option<String> {
        let loose = self.parameters.iter().filter(|parameter| parameter.status == Status::Loose);
        let names = listed(loose.map(|parameter| &parameter.name));
        (!names.is_empty()).then(|| format!("Not pinned down: {names}."))
    }
}
