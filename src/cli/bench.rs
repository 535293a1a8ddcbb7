//! `bench`: time the engine on a file of scenes.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use super::Settings;
use super::lines::{CHUNK_LINES, SceneLineReader};
use super::output::{self, Output, Status};
use crate::error::{Error, Result};
use crate::lab::experiments::bench;
use crate::sim::math::brief;

/// The scenes are all held in memory, and more would not steady the mean.
const MAX_SCENES: usize = 100_000;

#[derive(clap::Args)]
pub struct BenchArgs {
    /// A file with one scene on each line, or - for standard input
    #[arg(value_name = "SCENES.jsonl")]
    scenes: PathBuf,
    /// How many threads share the shots
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..=256))]
    threads: usize,
    /// How long to keep timing; there is always one round
    #[arg(long, value_name = "S", default_value_t = 1, value_parser = clap::value_parser!(u64).range(..=3600))]
    seconds: u64,
    #[command(flatten)]
    settings: Settings,
}

impl BenchArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let inputs = self.settings.inputs()?;
        let mut lines = SceneLineReader::open(&self.scenes)?;
        let mut scenes = Vec::new();
        while let chunk @ [_, ..] = lines.chunk(CHUNK_LINES)?.as_slice() {
            for line in chunk {
                scenes.push(line.scene(&self.scenes, &inputs)?);
            }
            if scenes.len() > MAX_SCENES {
                return Err(Error::limit("it has over 100,000 scenes; time a sample").in_file(self.scenes.display()));
            }
        }
        if scenes.is_empty() {
            return Err(Error::format("it has no scenes; give one on each line").in_file(self.scenes.display()));
        }
        let report = bench::bench(&scenes, self.threads, Duration::from_secs(self.seconds));
        output.show(&report, || {
            let figures = [
                ("µs a shot, median round", Some(report.us_per_shot)),
                ("µs a shot, quickest round", Some(report.least_us_per_shot)),
                ("events a shot", Some(report.events_per_shot)),
                ("µs a cushion impact", report.us_per_cushion_impact),
            ];
            let counts = [("shots", report.shots), ("threads", report.threads), ("rounds", report.rounds)];
            let figures = figures.into_iter().filter_map(|(name, value)| Some([name.into(), brief(value?, 3)]));
            output::table(figures.chain(counts.map(|(name, count)| [name.into(), count.to_string()])))
        })?;
        if report.shots_with_alarms > 0 {
            output::message(format_args!("alarm: in {} of the shots; `batch` lists them", report.shots_with_alarms));
        }
        Ok(Status::of(report.shots_with_alarms == 0))
    }
}
