//! `predict`: the rest of each measured shot.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::measured::{self, MeasuredShotArgs};
use super::output::{self, Output, Status};
use super::{choices, progress};
use crate::error::{ErrorKind, Result};
use crate::formats::{NamedFile, OutputFolder};
use crate::lab::prediction::{self, Prediction, PredictionSummary};
use crate::track::shot_choices::BadShot;

#[derive(clap::Args)]
pub struct PredictArgs {
    /// The folder for the recordings, one <id>.json for each shot; time zero is the track's last time
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    measured: MeasuredShotArgs,
}

impl PredictArgs {
    pub fn execute(mut self, output: Output) -> Result<Status> {
        let mut inputs = self.measured.inputs(None)?;
        let (mut screened, table) = self.measured.shots(&mut inputs)?;
        let names = measured::file_names(&screened.tracks);
        let folder = OutputFolder::at(&self.output)?;
        folder.prepare_for(&names)?;
        self.measured.options.camera.save(inputs.reading.camera.as_ref(), false)?;

        let keep = |shot: usize, prediction: Prediction| {
            measured::print_notes(&screened.tracks[shot].id, prediction.notes());
            let file = NamedFile::new(&names[shot], prediction.recording().to_json());
            (PredictedShot { file: names[shot].clone(), summary: prediction.summary() }, file)
        };
        let (attempts, cancelled) = progress::with_bar("Predicting", |progress| {
            prediction::predict_each(&screened.tracks, &table, progress, keep)
        });
        let mut shots = Vec::new();
        let mut files = Vec::new();
        for (track, attempt) in screened.tracks.iter().zip(attempts) {
            match attempt {
                Ok((shot, file)) => {
                    shots.push(shot);
                    files.push(file);
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => {}
                Err(error) => screened.bad_shots.push(BadShot { id: track.id.clone(), error }),
            }
        }
        folder.add(&files)?;
        let skipped = choices::report_bad_shots(&screened.bad_shots, &self.measured.name());
        let report = json!({ "preset": table.preset.name, "shots": shots, "cancelled": cancelled, "skipped": skipped });
        output.show(&report, || describe(&shots))?;
        choices::exit_status(&screened.bad_shots, &self.measured.name(), Status::of(!cancelled))
    }
}

#[derive(Serialize)]
struct PredictedShot {
    file: String,
    #[serde(flatten)]
    summary: PredictionSummary,
}

fn describe(shots: &[PredictedShot]) -> Vec<String> {
    let mut rows = Vec::new();
    for PredictedShot { file, summary: shot } in shots {
        // Only a shot's first row takes the file name, and any remark.
        let mut file = file.clone();
        for (ball, end) in shot.balls.iter().filter_map(|ball| Some((ball, ball.spread.last()?))) {
            let place = format!("{:7.3} {:7.3}", end.position[0], end.position[1]);
            let spread = format!("{:6.1} {:6.1}", 100.0 * end.radius_50, 100.0 * end.radius_90);
            let needs_remark = shot.doubtful && !file.is_empty();
            let remark = if needs_remark { "doubtful: its last moments do not follow these laws" } else { "" };
            rows.push([
                std::mem::take(&mut file),
                ball.id.clone(),
                ball.state.to_string(),
                place,
                spread,
                remark.into(),
            ]);
        }
        for id in &shot.gone {
            rows.push([
                std::mem::take(&mut file),
                id.clone(),
                "already gone".into(),
                String::new(),
                String::new(),
                String::new(),
            ]);
        }
    }
    let mut lines = output::headed_table(["file", "ball", "ends", "   x, m    y, m", "  50 %   90 %", ""], rows);
    lines.push("\nA ball ends within so many centimetres of that place in 50 % and in 90 % of likely runs.".into());
    lines
}
