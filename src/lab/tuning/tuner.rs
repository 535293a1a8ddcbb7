//! Checking a set of shots against its targets, and tuning a preset to it.

use serde::Serialize;

use super::case::Case;
use super::scores::TargetScores;
use super::shot_set::ShotSet;
use super::tune::{self, Conflict};
use crate::error::{Error, Result};
use crate::formats::Overrides;
use crate::lab::constant_fitter::Estimate;
use crate::progress::Progress;
use crate::sim::model::{NumericInput, PARAMS, Params, Preset, Scene, Spec, Value};
use crate::text::{counted, excerpt};

/// A set's scenes, sorted by whether they can be scored.
pub struct LoadedSet {
    pub cases: Vec<Case>,
    /// What was passed over: scenes with no targets, and files that are no scenes.
    pub notes: Vec<String>,
    pub refused: Vec<Error>,
}

impl LoadedSet {
    pub fn of(set: &ShotSet, overrides: &Overrides) -> Self {
        let mut loaded = Self { cases: Vec::new(), notes: set.notes.clone(), refused: Vec::new() };
        for case in set.cases(overrides) {
            match case {
                Ok(case) if case.scene.targets.is_empty() => loaded.notes.push(format!("{} has no targets", case.name)),
                Ok(case) => loaded.cases.push(case),
                Err(error) => loaded.refused.push(error),
            }
        }
        loaded
    }

    pub fn require_targets(&self) -> Result<()> {
        if self.cases.is_empty() {
            let example = r#""targets": [{"measure": "stop-x", "value": 1, "tolerance": 0.05}]"#;
            return Err(Error::format(format!("it has no targets that can be scored; a scene needs {example}"))
                .with_option(", which `check --update` writes"));
        }
        Ok(())
    }

    pub fn require_every_scene(&self) -> Result<()> {
        self.refused.first().map_or_else(|| self.require_targets(), |error| Err(error.clone()))
    }
}

/// A tuning that has been checked, and is ready to run. The command, the library and the window all go through it.
pub struct Tuner<'a> {
    set: &'a ShotSet,
    start: Preset,
    /// What is changed in every scene, besides the constants that are tuned.
    values: Vec<(String, Value)>,
    constants: Vec<NumericInput<Params>>,
    /// The set under the starting constants.
    pub loaded: LoadedSet,
}

/// What [`ShotSet::tune`] found. It serialises as `cushionlab tune --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuned {
    /// The starting preset with the new constants.
    #[serde(skip)]
    pub preset: Preset,
    /// The targets' scores under the new constants.
    #[serde(flatten)]
    pub scores: TargetScores,
    /// Each tuned constant, in the order of the keys.
    #[serde(rename = "constants")]
    pub estimates: Vec<Estimate>,
    pub(crate) conflicts: Vec<Conflict>,
    /// Whether the tuning was cancelled. If so, these are the best constants so far.
    pub cancelled: bool,
}

impl Tuned {
    /// A sentence for each target that is missed, on which others stand in its way.
    pub(crate) fn conflicts_in_words(&self) -> Vec<String> {
        let names: Vec<_> = self.scores.targets.iter().map(|row| format!("{} ({})", row.scene, row.measure)).collect();
        self.conflicts.iter().map(|conflict| conflict.in_words(&names)).collect()
    }
}

impl<'a> Tuner<'a> {
    pub fn new(set: &'a ShotSet, given: Overrides, keys: &[String]) -> Result<Self> {
        let constants = tune::constants_to_tune(keys)?;
        let (start, values) = starting_table(set, given, &constants)?;
        let loaded = LoadedSet::of(set, &Overrides { preset: Some(start.clone()), values: values.clone() });
        let tuner = Self { set, start, values, constants, loaded };
        for constant in &tuner.constants {
            refuse_if_fixed(constant, &tuner.start.params, |params| set.cases(&tuner.under(params)))?;
        }
        Ok(tuner)
    }

    fn under(&self, params: Params) -> Overrides {
        Overrides { preset: Some(Preset { params, ..self.start.clone() }), values: self.values.clone() }
    }

    /// Leaves out the constants that have no effect on these shots, which would be refused, and returns their keys.
    #[cfg(feature = "gui")]
    pub fn drop_idle_constants(&mut self, seed: u64) -> Vec<&'static str> {
        let idle = tune::idle_constants(&self.loaded.cases, &self.start.params, &self.constants, seed);
        self.constants.retain(|constant| !idle.contains(&constant.key));
        idle
    }

    pub fn run(&self, seed: u64, progress: &Progress) -> Result<Tuned> {
        let cases = &self.loaded.cases;
        let tuning = tune::tune(cases, &self.start.params, &self.constants, seed, progress)?;
        let found: Vec<f64> = tuning.estimates.iter().map(|estimate| estimate.value).collect();
        let params = self.start.params.with_values(&self.constants, &found);
        // The set is read again under the result, so that this is just what a check with it will say. The best so far
        // needs its scores too, so nothing cancels that.
        let scores = TargetScores::of(&LoadedSet::of(self.set, &self.under(params)).cases, &Progress::new())?;
        let note =
            format!("Tuned from {} to meet {} of {} targets.", self.start.name, scores.met(), scores.targets.len());
        let mut preset = self.start.retuned("tuned".into(), note, params);
        let keys = self.constants.iter().map(|constant| constant.key);
        preset.fitted.note_a_fit(keys, counted(scores.targets.len(), "target"));
        Ok(Tuned {
            preset,
            scores,
            estimates: tuning.estimates,
            conflicts: tuning.conflicts,
            cancelled: progress.is_cancelled(),
        })
    }
}

/// The preset to start from, with the constants of `--set` in it, and what of `--set` is to act on every scene.
fn starting_table(
    set: &ShotSet,
    given: Overrides,
    tuned: &[NumericInput<Params>],
) -> Result<(Preset, Vec<(String, Value)>)> {
    let mut preset = given.preset.clone().map_or_else(|| own_table(set, &given, tuned), Ok)?;
    for (key, value) in given.values.iter().filter(|(key, _)| Params::find(key).is_some()) {
        preset.params.set(key, value)?;
    }
    preset.params.validate()?;
    let mut values = given.values;
    values.retain(|(key, _)| tuned.iter().all(|constant| constant.key != key));
    Ok((preset, values))
}

/// The one preset under which each of a set's scenes keeps its own constants, but for those that are tuned.
fn own_table(set: &ShotSet, given: &Overrides, tuned: &[NumericInput<Params>]) -> Result<Preset> {
    let cases = LoadedSet::of(set, given).cases;
    let Some(first) = cases.first() else { return Preset::open("pool-9ft") };
    let is_tuned = |spec: &&Spec<Params>| tuned.iter().any(|constant| constant.key == spec.key);
    // Where the scenes differ, they must each have typed their own value over a preset's.
    let mut params = first.scene.preset.params;
    for spec in PARAMS {
        let value = spec.get(&first.scene.params);
        if is_tuned(&spec) || cases.iter().all(|case| spec.get(&case.scene.params) == value) {
            spec.set(&mut params, &value)?;
        }
    }
    let Preset { name, note, .. } = Preset::clone(&first.scene.preset);
    let preset = Scene { params, ..first.scene.clone() }.to_preset(name, note);

    let moved = set.cases(&Overrides { preset: Some(preset.clone()), values: given.values.clone() });
    for (own, moved) in set.cases(given).into_iter().zip(moved) {
        let Some(own) = own.ok().filter(|case| !case.scene.targets.is_empty()) else { continue };
        // A scene that is no longer valid would have had the preset's constants.
        let moved = moved.map_or(params, |case| case.scene.params);
        let changes = |spec: &&Spec<Params>| !is_tuned(spec) && spec.get(&own.scene.params) != spec.get(&moved);
        if let Some(spec) = PARAMS.iter().find(changes) {
            return Err(different_tables_error(&own, spec, &cases));
        }
    }
    Ok(preset)
}

fn different_tables_error(one: &Case, spec: &Spec<Params>, cases: &[Case]) -> Error {
    let value = |case: &Case| spec.get(&case.scene.params);
    let in_words = |case: &Case| format!("{} in \"{}\"", value(case), excerpt(&case.name));
    let other = cases.iter().find(|case| value(case) != value(one)).unwrap_or(one);
    let message = format!(
        "one preset cannot serve scenes on different tables, and this is {} but {}; tune them apart, or choose one \
         table for all",
        in_words(one),
        in_words(other)
    );
    Error::invalid(spec.key, message).with_option(" with --preset")
}

/// Refuses a constant that some scene would not take from the preset. That shows when the preset's value is moved.
fn refuse_if_fixed(
    constant: &NumericInput<Params>,
    start: &Params,
    cases_under: impl Fn(Params) -> Vec<Result<Case>>,
) -> Result<()> {
    /// The move, as a share of the slider's span. It is tiny so that the scenes stay valid.
    const PROBE_STEP: f64 = 1e-9;
    for direction in [1.0, -1.0] {
        let step = direction * PROBE_STEP * constant.range.typical.width();
        let value = constant.range.clamp((constant.get)(start) + step);
        let mut params = *start;
        (constant.set)(&mut params, value);
        if let Some(case) =
            cases_under(params).iter().flatten().find(|case| (constant.get)(&case.scene.params) != value)
        {
            let message = format!(
                "the scene \"{}\" sets this itself, so no preset can change it; remove it there, or leave it out",
                case.name
            );
            return Err(Error::invalid(constant.key, message));
        }
    }
    Ok(())
}

impl ShotSet {
    /// Scores every target, under a preset or else each scene's own constants.
    ///
    /// # Errors
    /// If a scene or a target is not valid, there are no targets, or the work is cancelled.
    pub fn check(&self, preset: Option<&Preset>, progress: &Progress) -> Result<TargetScores> {
        let loaded = LoadedSet::of(self, &Overrides { preset: preset.cloned(), values: Vec::new() });
        loaded.require_every_scene()?;
        Ok(TargetScores::of(&loaded.cases, progress)?)
    }

    /// Finds values of some constants that meet the targets, on all cores. It starts from a preset, or else from the
    /// scenes' own constants. Another seed scatters the search differently.
    ///
    /// # Errors
    /// As [`Self::check`], or if a key cannot be tuned, or there is no `start` and the scenes are on different tables.
    pub fn tune(&self, keys: &[String], start: Option<&Preset>, seed: u64, progress: &Progress) -> Result<Tuned> {
        let tuner = Tuner::new(self, Overrides { preset: start.cloned(), values: Vec::new() }, keys)?;
        tuner.loaded.require_every_scene()?;
        tuner.run(seed, progress)
    }
}
