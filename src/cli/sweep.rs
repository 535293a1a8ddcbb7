//! `sweep`: a grid of runs, streamed to CSV.

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::output::{Output, Status};
use super::run_or_track::RunOrTrack;
use super::{Settings, progress};
use crate::error::{Error, Result};
use crate::formats::Completeness;
use crate::formats::disk::saving;
use crate::lab::experiments::sweep::{Axis, Sweep, SweepRow};
use crate::lab::measure::{Aspect, Measure};
use crate::output::export::csv::text_cell;
use crate::progress::Progress;
use crate::sim::model::{Game, Scene, Value};

#[derive(clap::Args)]
pub struct SweepArgs {
    /// A scene or a recording
    scene: PathBuf,
    /// An input and its range; repeatable, and the first changes fastest
    #[arg(long, value_name = "KEY=FROM:TO:STEPS", required = true, num_args = 1..)]
    vary: Vec<String>,
    /// A column, such as stop-x:BALL, cushion-y:BALL:N, heading-out:BALL:N, cushion-loss or verdict; repeatable.
    /// docs/commands.md lists them all [default: where every ball stops, the losses, and any verdict or distance]
    #[arg(long)]
    measure: Vec<String>,
    /// The recording or track that `distance` is from
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The id of the shot to take from a track file
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    /// The rules for `verdict`, instead of the scene's own
    #[arg(long)]
    game: Option<Game>,
    /// Do only part I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: String,
    /// The table to write
    #[arg(short, long, value_name = "FILE.csv")]
    output: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

impl SweepArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let sweep = self.plan()?;
        let rows = shard_rows(&self.shard, sweep.row_count())?;
        saving::check_writable(&self.output)?;
        let mut tally = Tally::default();
        let (written, cancelled) = progress::with_bar("Sweeping", |progress| {
            saving::write_until_cancelled(&self.output, |out| {
                write_rows(&sweep, rows, progress, &mut tally, out)?;
                Ok(Completeness::from_cancelled(progress.is_cancelled()))
            })
        });
        let place = written?;

        let file = place.to_string_lossy();
        let Tally { rows, problem_rows, has_alarm } = tally;
        let report = json!({ "file": file, "rows": rows, "rows_with_problems": problem_rows, "cancelled": cancelled });
        output.show(&report, || {
            vec![if cancelled {
                format!("Cancelled; the rows so far are in {file}.")
            } else if problem_rows > 0 {
                let problems = format!("{problem_rows} had an alarm or were no valid scene; see the last column.");
                format!("Wrote {rows} rows to {file}. {problems}")
            } else {
                format!("Wrote {rows} rows to {file}.")
            }]
        })?;
        Ok(Status::of(!cancelled && !has_alarm))
    }

    fn plan(&self) -> Result<Sweep> {
        let inputs = self.settings.inputs()?;
        let mut scene = inputs.scene(&self.scene)?;
        if let Some(game) = self.game {
            scene.set_game(game);
        }
        let reference = match &self.against {
            Some(path) => Some(Arc::new(
                match RunOrTrack::open(path, &inputs.without_overrides().with_shot(self.shot.clone()))? {
                    RunOrTrack::Track(track) => *track,
                    RunOrTrack::Run(shot) => shot.sampled(),
                },
            )),
            None => None,
        };
        let names =
            if self.measure.is_empty() { default_measures(&scene, reference.is_some()) } else { self.measure.clone() };
        let measures = names.iter().map(|name| Measure::parse_with_reference(name, &scene, reference.clone()));
        let measures = measures.collect::<Result<_>>().map_err(|error| error.at("--measure"))?;
        let axes = self.vary.iter().map(|text| parse_axis(text)).collect::<Result<_>>()?;
        Sweep::new(scene, axes, measures)
    }
}

fn default_measures(scene: &Scene, has_reference: bool) -> Vec<String> {
    let mut names: Vec<_> = scene.ball_ids().flat_map(|id| [format!("stop-x:{id}"), format!("stop-y:{id}")]).collect();
    names.extend([Aspect::CushionLoss.to_string(), Aspect::ContactLoss.to_string()]);
    if has_reference {
        names.push(Aspect::Distance.to_string());
    }
    if scene.game.is_some() {
        names.push(Aspect::Verdict.to_string());
    }
    names
}

fn parse_axis(text: &str) -> Result<Axis> {
    let parse = || {
        let (key, range) = text.rsplit_once('=')?;
        let [from, to, steps] = range.split(':').map(str::trim).collect::<Vec<_>>().try_into().ok()?;
        let axis = Axis::new(key.trim(), from.parse().ok()?, to.parse().ok()?, steps.parse().ok()?);
        (axis.steps > 0 && axis.from.is_finite() && axis.to.is_finite()).then_some(axis)
    };
    parse().ok_or_else(|| {
        Error::invalid("--vary", format!("\"{text}\" is not KEY=FROM:TO:STEPS, like strike.speed=1:3:50"))
    })
}

/// The rows that belong to part I of N.
fn shard_rows(text: &str, rows: usize) -> Result<Range<usize>> {
    let parse = || {
        let (part, parts) = text.split_once('/')?;
        let part = u64::from(part.parse::<u32>().ok()?);
        let parts = u64::from(parts.parse::<u32>().ok()?);
        let end_of = |part: u64| (rows as u64 * part / parts) as usize;
        (1..=parts).contains(&part).then(|| end_of(part - 1)..end_of(part))
    };
    parse().ok_or_else(|| Error::invalid("--shard", format!("\"{text}\" is not I/N with I from 1 to N, like 2/8")))
}

#[derive(Default)]
struct Tally {
    rows: usize,
    /// Rows with an alarm, or that are no valid scene.
    problem_rows: usize,
    has_alarm: bool,
}

fn write_rows(
    sweep: &Sweep,
    rows: Range<usize>,
    progress: &Progress,
    tally: &mut Tally,
    out: &mut dyn io::Write,
) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let mut headings = vec!["row".to_owned()];
    headings.extend(sweep.axes.iter().map(|axis| axis.key.clone()));
    headings.extend(sweep.measures.iter().map(Measure::to_string));
    headings.extend(["ending".into(), "problem".into()]);
    table.write_record(headings)?;
    let mut cell = Vec::new();
    let mut write_number = |table: &mut csv::Writer<_>, number: f64| {
        cell.clear();
        write_decimal(number, &mut cell)?;
        io::Result::Ok(table.write_field(&cell)?)
    };
    for SweepRow { index, inputs, result } in sweep.batches(rows, progress).flatten() {
        write_number(&mut table, index as f64)?;
        for input in inputs {
            write_number(&mut table, input)?;
        }
        let problem = match result {
            Ok(measured) => {
                for value in measured.values {
                    match value {
                        Some(Value::Number(number)) => write_number(&mut table, number)?,
                        Some(other) => table.write_field(other.to_string())?,
                        None => table.write_field("")?,
                    }
                }
                table.write_field(measured.ending.name())?;
                tally.has_alarm |= !measured.alarms.is_empty();
                if measured.alarms.is_empty() { String::new() } else { "alarm".into() }
            }
            Err(error) => {
                (0..=sweep.measures.len()).try_for_each(|_| table.write_field(""))?;
                text_cell(&error.to_string()).into_owned()
            }
        };
        tally.rows += 1;
        tally.problem_rows += usize::from(!problem.is_empty());
        table.write_record([problem])?;
    }
    table.flush()
}

/// The shortest decimal that reads back as the number.
fn write_decimal(number: f64, out: &mut Vec<u8>) -> io::Result<()> {
    /// Magnitudes for which JSON's writer, which is the quicker, uses no exponent.
    const PLAIN_DECIMALS: Range<f64> = 1e-4..1e15;
    if !PLAIN_DECIMALS.contains(&number.abs()) {
        return write!(out, "{number}");
    }
    serde_json::to_writer(&mut *out, &number)?;
    if out.ends_with(b".0") {
        out.truncate(out.len() - 2);
    }
    Ok(())
}
