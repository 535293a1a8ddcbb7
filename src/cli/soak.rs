//! `soak`: simulate random shots, and report any that raise an alarm.

use std::path::PathBuf;

use indicatif::ProgressBar;
use serde::Serialize;

use super::output::{Output, Status};
use crate::error::Result;
use crate::formats::{NamedFile, OutputFolder};
use crate::lab::experiments::soak::{self, SoakReport};

#[derive(clap::Args)]
pub struct SoakArgs {
    /// How many shots to simulate
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    shots: u64,
    /// The same seed gives the same shots
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Save the scenes of the first 20 failing shots in this folder, instead of printing them
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct SoakJson<'a> {
    seed: u64,
    digest: String,
    #[serde(flatten)]
    report: &'a SoakReport,
    /// The scene of each failure that is listed.
    scenes: Vec<serde_json::Value>,
}

impl SoakArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        // Made first, so that a bad path does not cost the whole soak.
        let folder = self.output.as_deref().map(OutputFolder::at).transpose()?;
        folder.iter().try_for_each(|folder| folder.prepare_for([]))?;
        let bar = ProgressBar::new(self.shots);
        let report = soak::soak(self.shots, self.seed, |done| bar.set_position(done))?;
        bar.finish_and_clear();
        let digest = format!("{:016x}", report.digest);
        let mut summary = SoakJson { seed: self.seed, digest, report: &report, scenes: vec![] };
        let mut lines = vec![];
        let mut files = vec![];
        for failure in &report.failures {
            let text = soak::scene(self.seed, failure.shot)?.to_json();
            let scene: serde_json::Value = serde_json::from_str(&text).expect("a scene is written as JSON");
            lines.extend(failure.alarms.iter().map(|alarm| format!("shot {}: {alarm}", failure.shot)));
            match &folder {
                Some(_) => files.push(NamedFile::new(format!("{}-{}.json", self.seed, failure.shot), text)),
                None => lines.push(scene.to_string()),
            }
            summary.scenes.push(scene);
        }
        folder.map_or(Ok(()), |folder| folder.add(&files))?;
        let SoakReport { shots, events, most_events, most_segments, failed, .. } = report;
        lines.push(format!(
            "{shots} shots · {failed} with an alarm · {events} events · at most {most_events} events and \
             {most_segments} segments in a shot · digest {}",
            summary.digest
        ));
        output.show(&summary, || lines).map(|()| Status::of(failed == 0))
    }
}
