//! `run`: simulate one scene.

use std::path::PathBuf;
use std::sync::Arc;

use super::Settings;
use super::output::{self, Output, Status};
use super::summary::RunSummary;
use crate::embed::Outcome;
use crate::error::Result;
use crate::formats::{self, Recording};
use crate::lab::measure::timing;
use crate::sim::run::Shot;

#[derive(clap::Args)]
pub struct RunArgs {
    /// A scene file, a recording or track to start from, or the name of a built-in scene
    scene: PathBuf,
    /// Save a recording here
    #[arg(short, long, value_name = "REC")]
    output: Option<PathBuf>,
    /// A note to store in the recording
    #[arg(long, default_value = "", hide_default_value = true)]
    note: String,
    /// The id of the shot to start from, in a file of several
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    /// Print the outcome for a game, as JSON: contacts, final places in whole steps, and motion segments
    #[arg(long)]
    outcome: bool,
    #[command(flatten)]
    settings: Settings,
}

impl RunArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let scene = self.settings.inputs()?.with_shot(self.shot).scene(&self.scene)?;
        self.output.as_deref().map_or(Ok(()), formats::check_writable)?;
        let (shot, micros) = timing::timed_play(scene);
        let shot = Arc::new(shot);
        if let Some(path) = &self.output {
            Recording { note: self.note, solve_time: Some(micros), ..Recording::of(shot.clone()) }.save(path)?;
        }
        let Shot { scene, run } = &*shot;
        if self.outcome {
            output::print(super::outcome::to_json(scene, &Outcome::of(scene, run.clone())?))?;
        } else if output.json {
            output::print(output::json_line(&RunSummary::of(scene, run).report()))?;
        } else {
            output::show_lines(&RunSummary::of(scene, run).lines())?;
        }
        for alarm in run.alarms().iter() {
            output::message(format_args!("alarm: {alarm}"));
        }
        Ok(Status::of(run.alarms().is_empty()))
    }
}
