//! `check` and `tune`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::{self, Output, Status};
use super::{Settings, calibrate, progress};
use crate::error::{Error, Result};
use crate::files::{self, Overrides, sources};
use crate::lab::targets::{self, Case, Row, Scores, Tuning};
use crate::math::brief;
use crate::model::{Number, Params, Preset, Value};
use crate::open::Set;

#[derive(clap::Args)]
pub struct Check {
    /// A scene with targets, a folder of them, a file with one a line, or a built-in set: drills, pool-tests,
    /// snooker-tests, carom-tests, pool-observations, snooker-observations
    #[arg(value_name = "SET")]
    shots: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

impl Check {
    pub fn execute(self, output: Output) -> Result<Status> {
        let overrides = self.settings.inputs()?.overrides;
        let loaded = Loaded::from(&Set::open(&self.shots)?, &overrides, &self.shots)?;
        let scores = Scores::of(&loaded.cases);
        output.show(&scores, || describe(&scores))?;
        loaded.status(&scores, &self.shots)
    }
}

#[derive(clap::Args)]
pub struct Tune {
    /// The shots and their targets, as for `check`
    #[arg(value_name = "SET")]
    shots: PathBuf,
    /// The constants that may move
    #[arg(long, value_name = "KEY,...", value_delimiter = ',', required = true)]
    fit: Vec<String>,
    /// The preset to write
    #[arg(short, long, value_name = "PRESET.json")]
    output: PathBuf,
    /// Another seed scatters the search's starting points differently
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    settings: Settings,
}

impl Tune {
    pub fn execute(self, output: Output) -> Result<Status> {
        let given = self.settings.inputs()?.overrides;
        // Only the preset has been read so far, and refining that in place is what the command is for.
        sources::release(&self.output);
        let constants = targets::constants_to_tune(&self.fit)?;
        let set = Set::open(&self.shots)?;
        let (start, values) = starting_table(&set, given)?;
        let under =
            |params: Params| Overrides { preset: Some(Preset { params, ..start.clone() }), values: values.clone() };
        let loaded = Loaded::from(&set, &under(start.params), &self.shots)?;
        for constant in &constants {
            refuse_if_fixed(constant, &start.params, |params| set.cases(&under(params)))?;
        }
        files::check_writable(&self.output)?;

        let (tuning, cancelled) = progress::watch("Tuning", |progress| {
            targets::tune(&loaded.cases, &start.params, &constants, self.seed, progress)
        });
        let tuning = tuning?;
        let found: Vec<f64> = tuning.estimates.iter().map(|estimate| estimate.value).collect();
        let params = start.params.with_values(&constants, &found);
        // The set is read again under the result, so that this is just what `check --preset` will say.
        let scores = Scores::of(&set.cases(&under(params)).into_iter().flatten().collect::<Vec<_>>());
        let note = format!("Tuned from {} to meet {} of {} targets.", start.name, scores.met(), scores.targets.len());
        let preset = start.retuned(files::stem(&self.output), note, params);
        files::write_text(&progress::place_of_result(&self.output, cancelled), &preset.to_json())?;

        let report = json!({
            "targets": scores.targets,
            "unknown": scores.unknown,
            "constants": tuning.estimates,
            "conflicts": tuning.conflicts,
            "cancelled": cancelled,
        });
        output.show(&report, || describe_tuning(&tuning, &scores, cancelled))?;
        let status = loaded.status(&scores, &self.shots)?;
        Ok(if cancelled { Status::Failed } else { status })
    }
}

/// The preset to start from, with the constants of `--set` in it, and the rest of `--set`.
fn starting_table(set: &Set, given: Overrides) -> Result<(Preset, Vec<(String, Value)>)> {
    let first = || set.cases(&given).into_iter().flatten().next().map(|case| Preset::clone(&case.scene.preset));
    let mut preset = given.preset.clone().or_else(first).map_or_else(|| Preset::open("pool-9ft"), Ok)?;
    let (constants, others): (Vec<_>, Vec<_>) =
        given.values.into_iter().partition(|(key, _)| Params::find(key).is_some());
    for (key, value) in constants {
        preset.params.set(&key, &value)?;
    }
    preset.params.validate()?;
    Ok((preset, others))
}

/// Refuses a constant that some scene would not take from the preset. That shows when the preset's value is moved.
fn refuse_if_fixed(
    constant: &Number<Params>,
    start: &Params,
    cases_under: impl Fn(Params) -> Vec<Result<Case>>,
) -> Result<()> {
    for direction in [1.0, -1.0] {
        let value = constant.range.clamp((constant.get)(start) + direction * 1e-9 * constant.range.typical.width());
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

/// The scenes of a set that can be scored, once the others have been reported.
struct Loaded {
    cases: Vec<Case>,
    refused: usize,
}

impl Loaded {
    fn from(set: &Set, overrides: &Overrides, path: &Path) -> Result<Self> {
        let mut loaded = Self { cases: Vec::new(), refused: 0 };
        for case in set.cases(overrides) {
            match case {
                Ok(case) if case.scene.targets.is_empty() => {
                    output::message(format_args!("note: {} has no targets", case.name))
                }
                Ok(case) => loaded.cases.push(case),
                Err(error) => {
                    output::message(format_args!("error: {error}"));
                    loaded.refused += 1;
                }
            }
        }
        if loaded.cases.is_empty() {
            let example = r#""targets": [{"measure": "stop-x", "value": 1, "tolerance": 0.05}]"#;
            return Err(Error::format(format!("it has no targets that can be scored; a scene needs {example}"))
                .in_file(path.display()));
        }
        Ok(loaded)
    }

    fn status(&self, scores: &Scores, path: &Path) -> Result<Status> {
        match self.refused {
            0 => Ok(Status::of(scores.met() == scores.targets.len())),
            refused => {
                Err(Error::format(format!("scenes that could not be scored: {refused}")).in_file(path.display()))
            }
        }
    }
}

fn describe(scores: &Scores) -> Vec<String> {
    let shown = |value: &Value| if let Value::Number(number) = value { brief(*number, 4) } else { value.to_string() };
    let mut rows: Vec<&Row> = scores.targets.iter().collect();
    rows.sort_by(|a, b| b.badness().total_cmp(&a.badness()));
    let cells = |row: &Row| {
        [
            if row.met { "met" } else { "MISSED" }.into(),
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

fn describe_tuning(tuning: &Tuning, scores: &Scores, cancelled: bool) -> Vec<String> {
    let names: Vec<String> = scores.targets.iter().map(|row| format!("{} ({})", row.scene, row.measure)).collect();
    let mut lines = describe(scores);
    lines.extend(tuning.conflicts.iter().map(|conflict| format!("  {}", conflict.in_words(&names))));
    lines.push(String::new());
    lines.extend(calibrate::table_of_constants(&tuning.estimates));
    if cancelled {
        lines.push("\nCancelled: these are the best constants so far.".into());
    }
    lines
}
