//! `batch`: a scene a line in, a summary a line out.

use std::path::PathBuf;

use glam::DVec3;
use serde::Serialize;
use serde_json::json;

use super::lines::{CHUNK_LINES, SceneLine, SceneLineReader};
use super::output::{self, Status, json_line};
use super::summary::RunSummary;
use super::{Settings, outcome};
use crate::embed::Outcome;
use crate::error::{Error, Result};
use crate::formats::disk::name;
use crate::formats::json::Entries;
use crate::lab::experiments::batch::Ensembles;
use crate::progress::Progress;
use crate::sim::model::Scene;
use crate::sim::run::{Run, check_rate};

/// The most positions that one scene may be sampled into, which bounds the size of its result.
const MAX_SAMPLED_POSITIONS: f64 = 1e6;
/// Lines in a chunk under `--rate`, where the samples make each result far larger than its line.
const SAMPLED_CHUNK_LINES: usize = 16;

#[derive(clap::Args)]
pub struct BatchArgs {
    /// A file with one scene on each line, or - for standard input
    #[arg(value_name = "SCENES.jsonl")]
    scenes: PathBuf,
    /// Print what `run --outcome` prints, in place of the summary
    #[arg(long)]
    outcome: bool,
    /// Add "samples": every ball's position, so many times a second
    #[arg(long, value_name = "HZ", allow_negative_numbers = true)]
    rate: Option<f64>,
    #[command(flatten)]
    settings: Settings,
}

impl BatchArgs {
    pub fn execute(self) -> Result<Status> {
        let inputs = self.settings.inputs()?;
        self.rate.map_or(Ok(()), check_rate).map_err(|error| error.at("--rate"))?;
        let chunk_lines = if self.rate.is_some() { SAMPLED_CHUNK_LINES } else { CHUNK_LINES };
        let mut lines = SceneLineReader::open(&self.scenes)?;
        let blank = Scene::blank();
        let progress = Progress::new();
        let ensembles = Ensembles::new(&blank, &progress);
        let mut printed = String::new();
        let mut total = 0;
        let mut refused = 0;
        let mut status = Status::Fine;
        loop {
            let chunk = lines.chunk(chunk_lines)?;
            let open =
                |line: &SceneLine, scene: &mut Scene| line.scene(&self.scenes, &inputs).map(|opened| *scene = opened);
            let describe = |line: &SceneLine, scene: &Scene, run: &Run| {
                let text = self.describe(scene, run).map_err(|error| line.locate_error(&self.scenes, &error))?;
                Ok((text, run.alarms().to_vec()))
            };
            let results = ensembles.run(&chunk, open, describe);
            printed.clear();
            for (line, result) in chunk.iter().zip(results) {
                match result.flatten() {
                    Ok((text, alarms)) => {
                        for alarm in alarms {
                            output::message(format_args!("alarm: line {}: {alarm}", line.number));
                            status = Status::Failed;
                        }
                        printed += &text;
                    }
                    // The error takes the place of a result, so that the nth result always belongs to the nth scene.
                    Err(error) => {
                        output::message(format_args!("error: {error}"));
                        printed += &json!({"line": line.number, "error": error.to_string()}).to_string();
                        refused += 1;
                    }
                }
                printed.push('\n');
            }
            total += chunk.len();
            if chunk.is_empty() || !output::write(&printed)? {
                break;
            }
        }
        match refused {
            0 => Ok(status),
            _ => Err(Error::format(format!("{refused} of {total} lines could not be run")).in_file(name(&self.scenes))),
        }
    }

    fn describe(&self, scene: &Scene, run: &Run) -> Result<String> {
        let samples = self.rate.map(|rate| PositionSamples::of(scene, run, rate)).transpose()?;
        Ok(if self.outcome {
            json_line(&WithSamples { result: outcome::to_json(scene, &Outcome::of(scene, run.clone())?), samples })
        } else {
            json_line(&WithSamples { result: RunSummary::of(scene, run).report(), samples })
        })
    }
}

#[derive(Serialize)]
struct WithSamples<T> {
    #[serde(flatten)]
    result: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<PositionSamples>,
}

#[derive(Serialize)]
struct PositionSamples {
    t: Vec<f64>,
    /// Each ball's positions, by its id.
    positions: Entries<Vec<DVec3>>,
}

impl PositionSamples {
    fn of(scene: &Scene, run: &Run, rate: f64) -> Result<Self> {
        let times = run.sample_times(rate, MAX_SAMPLED_POSITIONS).map_err(|error| error.at("--rate"))?;
        let path = |(ball, id): (usize, &str)| (id.to_owned(), times.clone().map(run.position_sampler(ball)).collect());
        let positions = Entries(scene.ball_ids().enumerate().map(path).collect());
        Ok(Self { t: times.collect(), positions })
    }
}
