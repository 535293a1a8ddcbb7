//! `sweep`: a grid of runs, streamed to CSV.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::output::{Output, Status};
use super::{Settings, progress, spare_input};
use crate::analysis::job::Progress;
use crate::analysis::sweep::{self, Aspect, Axis, Measure};
use crate::error::{Error, Result};
use crate::files::{self, Overrides, csv_export::text_cell};
use crate::model::Game;

#[derive(clap::Args)]
pub struct Sweep {
    /// A scene or a recording
    scene: PathBuf,
    /// An input and its range; repeatable, and the first changes fastest
    #[arg(long, value_name = "KEY=FROM:TO:STEPS", required = true, num_args = 1..)]
    vary: Vec<String>,
    /// A column; repeatable: stop-x:BALL, stop-y:BALL, cushion-x:BALL:N, cushion-y:BALL:N, cushion-loss, contact-loss,
    /// distance, verdict [default: where every ball stops, the losses, and the last two where they apply]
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
    #[arg(short, long, value_name = "FILE.csv")]
    output: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

impl Sweep {
    pub fn execute(self, output: Output) -> Result<Status> {
        spare_input(&self.scene, &self.output)?;
        let sweep = self.plan()?;
        let parsed =
            self.shard.split_once('/').and_then(|(part, parts)| Some([part.parse::<u32>().ok()?, parts.parse().ok()?]));
        let wrong = || Error::invalid("--shard", format!("\"{}\" is not I/N with I from 1 to N, like 2/8", self.shard));
        let [part, parts] =
            parsed.filter(|[part, parts]| (1..=*parts).contains(part)).ok_or_else(wrong)?.map(u64::from);
        let [first, end] = [part - 1, part].map(|part| (sweep.rows() as u64 * part / parts) as usize);
        let mut tally = Tally::default();
        let write = |progress: &Progress| {
            files::write_atomically(&self.output, |out| {
                write_rows(&sweep, first..end, progress, out).map(|counted| tally = counted)
            })
        };
        let (written, cancelled) = progress::watch("Sweeping", write);
        written?;
        let (file, Tally { rows, troubled, alarmed }) = (self.output.to_string_lossy(), tally);
        output.show(
            &serde_json::json!({ "file": file, "rows": rows, "rows_with_problems": troubled, "cancelled": cancelled }),
            || {
                let problems = if troubled > 0 {
                    format!(" {troubled} had an alarm or were no valid scene; see the last column.")
                } else {
                    String::new()
                };
                vec![if cancelled {
                    format!("Cancelled; the rows so far are in {file}.")
                } else {
                    format!("Wrote {rows} rows to {file}.{problems}")
                }]
            },
        )?;
        Ok(Status::of(!cancelled && !alarmed))
    }

    fn plan(&self) -> Result<sweep::Sweep> {
        let overrides = self.settings.overrides()?;
        let mut scene = files::open_scene(&self.scene, &overrides)?;
        self.game.into_iter().for_each(|game| scene.play_by(Some(game)));
        let reading = Overrides { preset: None, values: Vec::new(), ..overrides };
        let reference = match &self.against {
            Some(path) => Some(Arc::new(match super::compare::Subject::open(path, self.shot.as_deref(), &reading)? {
                super::compare::Subject::Track(track) => track,
                super::compare::Subject::Run(shot) => shot.sampled(),
            })),
            None => None,
        };
        let stops = scene.ball_ids().flat_map(|id| [format!("stop-x:{id}"), format!("stop-y:{id}")]);
        let others = [
            (Aspect::CushionLoss, true),
            (Aspect::ContactLoss, true),
            (Aspect::Distance, reference.is_some()),
            (Aspect::Verdict, scene.game.is_some()),
        ];
        let usual =
            stops.chain(others.into_iter().filter(|(_, applies)| *applies).map(|(aspect, _)| aspect.to_string()));
        let names = if self.measure.is_empty() { usual.collect() } else { self.measure.clone() };
        let measures = names
            .iter()
            .map(|name| Measure::parse(name, &scene, reference.clone()).map_err(|error| error.at("--measure")))
            .collect::<Result<_>>()?;
        sweep::Sweep::new(
            scene.clone(),
            self.vary.iter().map(|text| text.parse()).collect::<Result<Vec<Axis>>>()?,
            measures,
        )
    }
}

#[derive(Default)]
struct Tally {
    rows: usize,
    /// Rows with an alarm, or that are no valid scene.
    troubled: usize,
    alarmed: bool,
}

fn write_rows(
    sweep: &sweep::Sweep,
    rows: std::ops::Range<usize>,
    progress: &Progress,
    out: &mut dyn io::Write,
) -> io::Result<Tally> {
    let (mut table, mut tally) = (csv::Writer::from_writer(out), Tally::default());
    let names = sweep
        .axes
        .iter()
        .map(|axis| axis.key.clone())
        .chain(sweep.measures.iter().map(|measure| measure.name(&sweep.scene)));
    table.write_record(["row".to_owned()].into_iter().chain(names).chain(["ending".into(), "problem".into()]))?;
    sweep.run(rows, progress, |batch| {
        batch.into_iter().try_for_each(|row| {
            let (measured, ending, problem) = match row.result {
                Ok((measured, ending, alarms)) => {
                    tally.alarmed |= alarms > 0;
                    (measured, ending.name(), if alarms > 0 { "alarm".into() } else { String::new() })
                }
                Err(error) => (vec![f64::NAN; sweep.measures.len()], "", text_cell(&error.to_string()).into_owned()),
            };
            tally.rows += 1;
            tally.troubled += usize::from(!problem.is_empty());
            let cell = |(value, measure): (f64, &Measure)| match measure.classes().get(value as usize) {
                _ if value.is_nan() => String::new(),
                class => class.map_or_else(|| value.to_string(), |class| (*class).to_owned()),
            };
            let cells = sweep
                .values(row.index)
                .map(|value| value.to_string())
                .chain(measured.into_iter().zip(&sweep.measures).map(cell));
            table.write_record([row.index.to_string()].into_iter().chain(cells).chain([ending.into(), problem]))
        })
    })?;
    table.flush().map(|()| tally)
}
