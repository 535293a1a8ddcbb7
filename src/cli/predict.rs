//! `predict`: the rest of each measured shot.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::measured::{self, Measured};
use super::output::{self, Output, Status};
use super::{control, progress};
use crate::error::Result;
use crate::formats::{NamedFile, OutputFolder};
use crate::lab::prediction::{self, Prediction};
use crate::sim::model::MotionState;
use crate::track::Track;
use crate::track::control::BadShot;

#[derive(clap::Args)]
pub struct Predict {
    /// The folder for the recordings, one <id>.json for each shot; time zero is the track's last time
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    measured: Measured,
}

impl Predict {
    pub fn execute(mut self, output: Output) -> Result<Status> {
        let inputs = self.measured.inputs(None)?;
        let (mut sorted, table) = self.measured.shots(&inputs)?;
        let names = measured::file_names(&sorted.tracks);
        let folder = OutputFolder::at(&self.output)?;
        folder.prepare_for(&names)?;
        self.measured.options.camera.save(inputs.reading.camera.as_ref(), false)?;

        let keep = |shot: usize, prediction: Prediction| {
            let file = NamedFile::new(&names[shot], prediction.recording().to_json());
            (PredictedShot::of(&sorted.tracks[shot], &prediction, names[shot].clone()), file)
        };
        let (attempts, cancelled) =
            progress::watch("Predicting", |progress| prediction::predict_each(&sorted.tracks, &table, progress, keep));
        let mut shots = Vec::new();
        let mut files = Vec::new();
        for (track, attempt) in sorted.tracks.iter().zip(attempts) {
            match attempt {
                Some(Ok((shot, file))) => {
                    shots.push(shot);
                    files.push(file);
                }
                Some(Err(error)) => sorted.bad_shots.push(BadShot { id: track.id.clone(), error }),
                None => {}
            }
        }
        folder.add(&files)?;
        let skipped = control::report(&sorted.bad_shots, &self.measured.tracks);
        let report = json!({ "preset": table.preset.name, "shots": shots, "cancelled": cancelled, "skipped": skipped });
        output.show(&report, || describe(&shots))?;
        control::status(&sorted.bad_shots, &self.measured.tracks, Status::of(!cancelled))
    }
}

#[derive(Serialize)]
struct PredictedShot {
    id: String,
    file: String,
    /// On the file's clock.
    start: f64,
    doubtful: bool,
    /// The ids of the balls that had already left the table.
    gone: Vec<String>,
    balls: Vec<PredictedBall>,
}

#[derive(Serialize)]
struct PredictedBall {
    id: String,
    state: MotionState,
    /// After each second, and last where everything has stopped.
    spread: Vec<Spread>,
}

#[derive(Serialize)]
struct Spread {
    t: f64,
    position: [f64; 2],
    /// Half the fan is within this distance of the position.
    radius_50: f64,
    radius_90: f64,
}

impl PredictedShot {
    fn of(track: &Track, prediction: &Prediction, file: String) -> Self {
        let shot = &prediction.shot;
        let end = prediction.duration();
        let times = || (1..).map(f64::from).take_while(|&t| t < end).chain([end]);
        let ball = |(ball, id): (usize, &str)| {
            let spread = |t: f64| Spread {
                t,
                position: shot.run.place_at(ball, t).into(),
                radius_50: prediction.spread(ball, t, 0.5),
                radius_90: prediction.spread(ball, t, 0.9),
            };
            PredictedBall { id: id.into(), state: shot.run.final_state(ball).1, spread: times().map(spread).collect() }
        };
        Self {
            id: track.id.clone(),
            file,
            start: track.clock_start + prediction.start,
            doubtful: prediction.is_doubtful,
            gone: track.ball_ids().filter(|id| shot.scene.ball_index(id).is_err()).map(String::from).collect(),
            balls: shot.scene.ball_ids().enumerate().map(ball).collect(),
        }
    }
}

fn describe(shots: &[PredictedShot]) -> Vec<String> {
    let mut rows = Vec::new();
    for shot in shots {
        let mut file = shot.file.clone();
        for (ball, end) in shot.balls.iter().filter_map(|ball| Some((ball, ball.spread.last()?))) {
            let place = format!("{:7.3} {:7.3}", end.position[0], end.position[1]);
            let spread = format!("{:6.1} {:6.1}", 100.0 * end.radius_50, 100.0 * end.radius_90);
            let remark = if shot.doubtful && !file.is_empty() {
                "doubtful: its last moments do not follow these laws"
            } else {
                ""
            };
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
