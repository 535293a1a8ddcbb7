//! The options with which a command drives the user's own engine, and `tune` for such an engine.

use std::path::{Path, PathBuf};

use super::output::{self, Output, Status};
use super::progress;
use crate::error::{Error, Result};
use crate::formats::disk::sources;
use crate::formats::parameters;
use crate::formats::{self, Overrides};
use crate::lab::driving::{DrivenEngine, EngineTuning, TunedEngine};
use crate::progress::Progress;
use crate::sim::math::brief;
use crate::sim::model::{Params, Preset, Scene};

const HEADING: &str = "Driving your own engine";
/// What a parameter's name starts with, where it could be one of our keys.
pub const PREFIX: &str = "engine.";

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Start this program, and have it play the shots. No shell runs it. --set engine.NAME=VALUE changes a parameter
    #[arg(long, help_heading = HEADING, value_name = "COMMAND")]
    engine: Option<String>,
    /// Start from the engine's parameters in a file, such as `tune --engine` writes
    #[arg(long, help_heading = HEADING, value_name = "FILE", requires = "engine")]
    parameters: Option<PathBuf>,
}

/// A running engine, and the values that the options give its parameters.
pub struct Driven {
    pub engine: DrivenEngine,
    pub values: Vec<f64>,
}

impl EngineArgs {
    pub fn starts_from(&self, path: &Path) -> bool {
        self.parameters.as_deref().is_some_and(|own| sources::is_same_file(own, path))
    }

    /// Starts the engine, if one is named. Its parameters are taken out of the overrides.
    pub fn start(&self, overrides: &mut Overrides) -> Result<Option<Driven>> {
        let typed: Vec<_> = overrides.values.extract_if(.., |(key, _)| key.starts_with(PREFIX)).collect();
        let Some(command) = &self.engine else {
            let needs_an_engine = |key| Error::invalid(key, "it is a parameter of your own engine; give --engine too");
            return typed.first().map_or(Ok(None), |(key, _)| Err(needs_an_engine(key)));
        };
        let engine = DrivenEngine::start(command, &Progress::new())?;
        let is_only_the_engines = |key: &str| engine.index_of(key).is_ok() && Params::find(key).is_none();
        let mut changes = self.parameters.as_deref().map_or(Ok(Vec::new()), parameters::open)?;
        changes.extend(overrides.values.extract_if(.., |(key, _)| is_only_the_engines(key)));
        changes.extend(typed.into_iter().map(|(key, value)| (key[PREFIX.len()..].to_owned(), value)));
        Ok(Some(Driven { values: engine.values_with(&changes)?, engine }))
    }
}

/// The table that an engine is held against: the measured pool table, unless the options name another.
pub fn table(overrides: &Overrides) -> Result<Scene> {
    overrides.applied_to(Scene::new(Preset::open("pool-measured")?))
}

/// Runs a tuning, saves its values, and reports. `more_lines` come first in the text.
pub fn tune(
    tuning: &EngineTuning<'_>,
    path: &Path,
    output: Output,
    more_lines: impl FnOnce(&TunedEngine) -> Vec<String>,
) -> Result<Status> {
    formats::check_writable(path)?;
    let (tuned, cancelled) = progress::with_bar("Tuning", |progress| tuning.run(progress));
    let tuned = tuned?;
    let text = parameters::to_json(&tuning.engine.greeting, &tuned.values, &tuned.summary());
    formats::write_text(&progress::result_path(path, cancelled), &text)?;
    output.show(&tuned, || [more_lines(&tuned), describe(&tuned)].concat())?;
    Ok(Status::of(!cancelled && tuned.scores.as_ref().is_none_or(|scores| scores.met() == scores.targets.len())))
}

fn describe(tuned: &TunedEngine) -> Vec<String> {
    let rows = tuned.parameters.iter().map(|parameter| {
        [parameter.name.clone(), brief(parameter.start, 4), brief(parameter.value, 4), parameter.status.remark().into()]
    });
    let mut lines = output::headed_table(["parameter", "was", "is", ""], rows);
    if !tuned.remaining.is_empty() {
        lines.push("\nStill unlike a real table:".into());
        lines.extend(tuned.remaining.iter().map(|each| format!("  {}", each.in_words())));
    }
    lines.push(format!("\n{}", tuned.summary()));
    lines
}
