//! `check` and `tune`: score shots against their targets, and find constants that meet them.

use std::path::{Path, PathBuf};

use super::engine::{self, Driven, EngineArgs};
use super::output::{self, Output, Status};
use super::{Settings, calibrate, progress};
use crate::error::{Error, Result};
use crate::formats::disk::{self, sources};
use crate::formats::{self, Overrides};
use crate::lab::driving::{self, EngineTuning, Goal, TunedEngine};
use crate::lab::tuning::{LoadedSet, ShotSet, TargetScore, TargetScores, Tuned, Tuner, Update};
use crate::progress::Progress;
use crate::sim::math::brief;
use crate::sim::model::Value;
use crate::text::counted;

#[derive(clap::Args)]
pub struct CheckArgs {
    /// A scene with targets, a folder of them, a file with one a line, or a built-in set: drills, pool-tests,
    /// snooker-tests, carom-tests, pool-observations, snooker-observations
    #[arg(value_name = "SET")]
    shots: PathBuf,
    /// First rewrite each target to today's result, and give a scene that has none some that keep it as it is
    #[arg(long, conflicts_with = "engine")]
    update: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    engine: EngineArgs,
}

impl CheckArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let mut overrides = self.settings.inputs()?.overrides;
        let driven = self.engine.start(&mut overrides)?;
        if self.update {
            let update = Update::of(&ShotSet::open(&self.shots)?, &overrides, &Progress::new())?;
            update.save()?;
            output::message(format_args!("note: the targets of {} were rewritten", counted(update.scenes, "scene")));
        }
        let loaded = LoadedSet::of(&ShotSet::open(&self.shots)?, &overrides);
        report_unscorable(&loaded, &self.shots)?;
        let scores = match &driven {
            Some(Driven { engine, values }) => driving::score_targets(&loaded.cases, engine, values, &Progress::new())?,
            None => TargetScores::of(&loaded.cases, &Progress::new())?,
        };
        output.show(&scores, || describe(&scores))?;
        exit_status(&loaded, &scores, &self.shots)
    }
}

#[derive(clap::Args)]
pub struct TuneArgs {
    /// The shots and their targets, as for `check`. An engine needs none: it is then tuned to follow --preset
    #[arg(value_name = "SET", required_unless_present = "engine")]
    shots: Option<PathBuf>,
    /// The constants that may move. Of an engine's parameters, all may unless some are named
    #[arg(long, value_name = "KEY,...", value_delimiter = ',', required_unless_present = "engine")]
    fit: Vec<String>,
    /// The preset to write, or an engine's parameters
    #[arg(short, long, value_name = "FILE.json")]
    output: PathBuf,
    /// About how many shots the search has an engine play
    #[arg(long, value_name = "N", default_value_t = driving::DEFAULT_RUNS, requires = "engine")]
    runs: usize,
    /// Another seed scatters the search's starting points differently
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    engine: EngineArgs,
}

impl TuneArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let mut given = self.settings.inputs()?.overrides;
        match (self.engine.start(&mut given)?, &self.shots) {
            (Some(driven), _) => self.tune_engine(&driven, &given, output),
            (None, Some(shots)) => self.tune_constants(shots, given, output),
            (None, None) => unreachable!("the parser requires one or the other"),
        }
    }

    fn tune_engine(&self, Driven { engine, values }: &Driven, given: &Overrides, output: Output) -> Result<Status> {
        // Refining a file of parameters in place is what the command is for.
        if self.engine.starts_from(&self.output) {
            sources::release(&self.output);
        }
        let goal = match &self.shots {
            Some(path) => {
                let loaded = LoadedSet::of(&ShotSet::open(path)?, given);
                report_unscorable(&loaded, path)?;
                refuse_unscored(&loaded, path)?;
                Goal::Targets(loaded.cases)
            }
            None => Goal::Table(engine::table(given)?.into()),
        };
        let names: Vec<String> = self.fit.iter().map(|key| key.trim_start_matches(engine::PREFIX).into()).collect();
        let tuning =
            EngineTuning { engine, start: values, names: &names, goal: &goal, runs: self.runs, seed: self.seed };
        let scores = |tuned: &TunedEngine| {
            tuned.scores.iter().flat_map(|scores| [describe(scores), vec![String::new()]].concat()).collect()
        };
        engine::tune(&tuning, &self.output, output, scores)
    }

    fn tune_constants(&self, shots: &Path, given: Overrides, output: Output) -> Result<Status> {
        // Only the preset has been read so far, and refining that in place is what the command is for.
        sources::release(&self.output);
        let set = ShotSet::open(shots)?;
        let tuner = Tuner::new(&set, given, &self.fit)?;
        report_unscorable(&tuner.loaded, shots)?;
        formats::check_writable(&self.output)?;

        let (tuned, cancelled) = progress::with_bar("Tuning", |progress| tuner.run(self.seed, progress));
        let mut tuned = tuned?;
        tuned.preset.name = formats::stem(&self.output);
        tuned.preset.save(progress::result_path(&self.output, cancelled))?;
        output.show(&tuned, || describe_tuning(&tuned))?;
        let status = exit_status(&tuner.loaded, &tuned.scores, shots)?;
        Ok(if cancelled { Status::Failed } else { status })
    }
}

/// Reports the scenes that cannot be scored, and refuses a set that has no others.
fn report_unscorable(loaded: &LoadedSet, path: &Path) -> Result<()> {
    for note in &loaded.notes {
        output::message(format_args!("note: {note}"));
    }
    for error in &loaded.refused {
        output::message(format_args!("error: {error}"));
    }
    loaded.require_targets().map_err(|error| error.in_file(disk::name(path)))
}

/// Reports each run's alarms, and gives the exit status.
fn exit_status(loaded: &LoadedSet, scores: &TargetScores, path: &Path) -> Result<Status> {
    for rows in scores.targets.chunk_by(|a, b| a.scene == b.scene && a.alarms == b.alarms) {
        for alarm in &rows[0].alarms {
            output::message(format_args!("alarm: {}: {alarm}", rows[0].scene));
        }
    }
    refuse_unscored(loaded, path).map(|()| Status::of(scores.met() == scores.targets.len()))
}

fn refuse_unscored(loaded: &LoadedSet, path: &Path) -> Result<()> {
    match loaded.refused.len() {
        0 => Ok(()),
        refused => Err(Error::format(format!("scenes that could not be scored: {refused}")).in_file(disk::name(path))),
    }
}

fn result_label(row: &TargetScore) -> &'static str {
    match (row.met, row.alarms.is_empty()) {
        (true, _) => "met",
        (false, true) => "MISSED",
        (false, false) => "ALARM",
    }
}

fn describe(scores: &TargetScores) -> Vec<String> {
    let shown = |value: &Value| if let Value::Number(number) = value { brief(*number, 4) } else { value.to_string() };
    let mut rows: Vec<&TargetScore> = scores.targets.iter().collect();
    rows.sort_by(|a, b| b.severity().total_cmp(&a.severity()));
    let cells = |row: &TargetScore| {
        [
            result_label(row).into(),
            row.scene.clone(),
            row.measure.clone(),
            shown(&row.value) + &row.tolerance.map_or(String::new(), |tolerance| format!(" ± {}", brief(tolerance, 3))),
            row.got.as_ref().map_or("none".into(), shown),
            row.miss.map_or(String::new(), |miss| format!("{miss:+7.1}")),
        ]
    };
    let mut lines =
        output::headed_table(["", "scene", "measure", "wanted", "got", "tolerances off"], rows.into_iter().map(cells));
    if !scores.unknown.is_empty() {
        let rows = scores.unknown.iter().map(|input| [input.scene.clone(), input.key.clone(), brief(input.value, 4)]);
        lines.push(String::new());
        lines.extend(output::headed_table(["scene", "unknown input", "found"], rows));
    }
    lines.push(format!("\n{} of {} targets are met.", scores.met(), scores.targets.len()));
    lines
}

fn describe_tuning(tuning: &Tuned) -> Vec<String> {
    let mut lines = describe(&tuning.scores);
    lines.extend(tuning.conflicts_in_words().iter().map(|conflict| format!("  {conflict}")));
    lines.push(String::new());
    lines.extend(calibrate::table_of_constants(&tuning.estimates));
    if tuning.cancelled {
        lines.push("\nCancelled: these are the best constants so far.".into());
    }
    lines
}
