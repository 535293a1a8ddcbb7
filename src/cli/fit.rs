//! `fit`: the stroke of each measured shot.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::measured::{self, MeasuredShotArgs};
use super::output::{self, Output, Status};
use super::{choices, progress};
use crate::error::Result;
use crate::formats::{NamedFile, OutputFolder, Recording};
use crate::lab::stroke_fit::{self, Fit, FitPlan, Score};
use crate::output::export;
use crate::output::figure::residuals::Grouping;

#[derive(clap::Args)]
pub struct FitArgs {
    /// The folder for the recordings, one <id>.json for each shot
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How many strokes the search keeps alive; time is in proportion
    #[arg(long, default_value_t = stroke_fit::DEFAULT_EFFORT as u16, value_parser = clap::value_parser!(u16).range(2..=4096))]
    effort: u16,
    /// Also plot the residuals against time and by contact, in the same folder
    #[arg(long, value_name = "FORMAT", value_parser = ["svg", "png", "csv"])]
    plots: Option<String>,
    #[command(flatten)]
    measured: MeasuredShotArgs,
}

impl FitArgs {
    pub fn execute(mut self, output: Output) -> Result<Status> {
        let mut inputs = self.measured.inputs(None)?;
        let (screened, table) = self.measured.shots_with_strokes(&mut inputs)?;
        let names = measured::file_names(&screened.tracks);
        let plot_name =
            |format: &String| Grouping::BOTH.map(|grouping| format!("residuals-by-{}.{format}", grouping.name));
        let plot_names: Vec<String> = self.plots.iter().flat_map(plot_name).collect();
        let mut folder = OutputFolder::at(&self.output)?;
        for (track, name) in screened.tracks.iter().zip(&names) {
            let is_outdated_fit = |recording| Fit::is_outdated_fit_of(track, &recording);
            folder.recognise(name, |text| Recording::from_json(text).is_ok_and(is_outdated_fit));
        }
        folder.prepare_for(names.iter().chain(&plot_names))?;
        let skipped = choices::report_bad_shots(&screened.bad_shots, &self.measured.name());
        self.measured.options.camera.save(inputs.reading.camera.as_ref(), false)?;

        let plan = FitPlan { effort: self.effort.into() };
        let (fits, cancelled) =
            progress::with_bar("Fitting", |progress| stroke_fit::fit(&screened.tracks, &table, &plan, progress));
        let fits = fits?;
        let mut shots = Vec::new();
        let mut files = Vec::new();
        for (fit, name) in fits.iter().zip(&names) {
            let name = progress::result_name(&self.output, name, cancelled);
            measured::print_notes(&fit.track.id, &fit.notes);
            files.push(NamedFile::new(&name, fit.recording().to_json()));
            shots.push(FittedShot::of(fit, name));
        }
        for (name, grouping) in plot_names.iter().zip(Grouping::BOTH) {
            let plot = export::plot_as(&grouping.summary(&fits), self.plots.as_deref().unwrap_or_default())?;
            files.push(NamedFile::new(progress::result_name(&self.output, name, cancelled), plot));
        }
        folder.add(&files)?;
        let score = Score::of(&fits);
        let preset = &table.preset.name;
        let report =
            json!({ "preset": preset, "score": score, "cancelled": cancelled, "shots": shots, "skipped": skipped });
        output.show(&report, || {
            let headings = ["file", "cue ball", "RMS, cm", "moving", "contacts that differ"];
            let mut lines = output::headed_table(headings, shots.iter().map(FittedShot::cells));
            lines.push(format!("\n{}{score}", if cancelled { "Cancelled; best so far: " } else { "" }));
            lines
        })?;
        choices::exit_status(&screened.bad_shots, &self.measured.name(), Status::of(!cancelled))
    }
}

#[derive(Serialize)]
struct FittedShot<'a> {
    id: &'a str,
    file: String,
    cue_ball: &'a str,
    rms: f64,
    moving_rms: f64,
    flag: Option<&'a str>,
    notes: &'a [String],
}

impl<'a> FittedShot<'a> {
    fn of(fit: &'a Fit, file: String) -> Self {
        let cue_ball = fit.shot.id(fit.shot.scene.cue_ball());
        Self {
            id: &fit.track.id,
            file,
            cue_ball,
            rms: fit.rms,
            moving_rms: fit.moving_rms,
            flag: fit.flag.as_deref(),
            notes: &fit.notes,
        }
    }

    fn cells(&self) -> [String; 5] {
        [
            self.file.clone(),
            self.cue_ball.into(),
            format!("{:7.2}", 100.0 * self.rms),
            format!("{:6.2}", 100.0 * self.moving_rms),
            self.flag.unwrap_or_default().into(),
        ]
    }
}
