//! Rewrites a set's targets to what its shots do now, so that the set becomes a regression suite.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::case::Case;
use super::hold::hold_with_targets;
use super::new_target::{VALUE_DECIMALS, rounded};
use super::scores::{TargetScore, TargetScores};
use super::shot_set::{ShotSet, with_place};
use crate::error::{Error, Result};
use crate::formats::disk::{self, sources};
use crate::formats::native::scene;
use crate::formats::{self, Overrides};
use crate::progress::Progress;
use crate::sim::engine::try_simulate;
use crate::sim::model::{Target, Value};

/// The new text of each of a set's files that has to change. Only the targets differ from what the user wrote.
pub struct Update {
    files: BTreeMap<PathBuf, String>,
    /// How many scenes have other targets in them.
    pub scenes: usize,
}

impl Update {
    /// Refuses a set with a scene that cannot be rewritten, so that none is changed unless all can be.
    pub fn of(set: &ShotSet, overrides: &Overrides, progress: &Progress) -> Result<Self> {
        let mut update = Self { files: BTreeMap::new(), scenes: 0 };
        // From the last to the first, so that a scene's place in its file is not moved by those before it.
        for (entry, case) in set.entries.iter().zip(set.cases(overrides)).rev() {
            let case = case?;
            let no_file = || Error::format("it is in no file that can be rewritten; save it as a scene, and give that");
            let mut rewrite = || {
                let (path, span) = entry.source.as_ref().ok_or_else(no_file)?;
                let targets = present_targets(&case, progress)?;
                if targets == case.scene.targets { Ok(()) } else { update.rewrite(path, span.clone(), &targets) }
            };
            rewrite().map_err(|error| with_place(&entry.place, &error))?;
        }
        Ok(update)
    }

    fn rewrite(&mut self, path: &Path, span: Range<usize>, targets: &[Target]) -> Result<()> {
        let mut text = self.files.remove(path).map_or_else(|| disk::read_text(path), Ok)?;
        if text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Error::format("some of its letters could not be read, and would be lost; save it as UTF-8"));
        }
        let old = text.get(span.clone()).ok_or_else(|| Error::format("it changed while it was read; try again"))?;
        text.replace_range(span, &scene::with_targets(old, targets)?);
        self.files.insert(path.to_owned(), text);
        self.scenes += 1;
        Ok(())
    }

    pub fn save(&self) -> Result<()> {
        for path in self.files.keys() {
            sources::release(path);
            formats::check_writable(path)?;
        }
        self.files.iter().try_for_each(|(path, text)| formats::write_text(path, text))
    }
}

/// A shot's targets at today's values. A run with an alarm is no standard to hold others to, so it changes none.
fn present_targets(case: &Case, progress: &Progress) -> Result<Vec<Target>> {
    let mut scene = case.scene.clone();
    let run = try_simulate(&scene, progress)?;
    if scene.targets.is_empty() {
        if let Some(alarm) = run.alarms.first() {
            return Err(Error::format(format!(
                "its run has an alarm, so it cannot be held; mend that first ({alarm})"
            )));
        }
        hold_with_targets(&mut scene, &run);
        return Ok(scene.targets);
    }
    let scores = TargetScores::of(std::slice::from_ref(case), progress)?;
    for (target, score) in scene.targets.iter_mut().zip(scores.targets) {
        if let Some(value) = present_value(score).filter(|value| value.to_string() != target.value.to_string()) {
            target.value = value;
        }
    }
    Ok(scene.targets)
}

fn present_value(score: TargetScore) -> Option<Value> {
    /// A value is rounded, to be readable, unless that would use up more than this share of its tolerance.
    const MAX_ROUNDING: f64 = 0.05;
    let got = score.got.filter(|_| score.alarms.is_empty())?;
    let (Value::Number(number), Some(tolerance)) = (&got, score.tolerance) else { return Some(got) };
    let short = rounded(*number, VALUE_DECIMALS);
    Some(if (short - number).abs() < MAX_ROUNDING * tolerance { short.into() } else { got })
}
