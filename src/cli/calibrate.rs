//! `calibrate`: a table's constants from measured shots.

use std::path::PathBuf;

use serde_json::json;

use super::measured::{self, MeasuredShotArgs};
use super::output::{self, Output, Status};
use super::{choices, progress};
use crate::error::{Error, Result};
use crate::formats;
use crate::lab::calibration::{self, Calibration, CalibrationPlan};
use crate::lab::constant_fitter::Estimate;
use crate::lab::tuning::ShotSet;
use crate::sim::math::brief;

#[derive(clap::Args)]
pub struct CalibrateArgs {
    /// The preset to write
    #[arg(short, long, value_name = "PRESET.json")]
    output: PathBuf,
    /// The constants to fit [default: those of the cloth, the balls and the cushion that the shots can tell]
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    fit: Vec<String>,
    /// Shots with targets that the table should meet too: a scene, a folder or file of them, or a built-in set
    #[arg(long, value_name = "SET")]
    targets: Option<PathBuf>,
    /// Also fit the camera's lens distortion and rolling shutter; --save-camera keeps them
    #[arg(long)]
    fit_lens: bool,
    /// The share of the shots kept from the fit and scored apart
    #[arg(long, value_name = "SHARE", default_value_t = 0.2, allow_negative_numbers = true)]
    hold_out: f64,
    #[command(flatten)]
    measured: MeasuredShotArgs,
}

impl CalibrateArgs {
    pub fn execute(mut self, output: Output) -> Result<Status> {
        let mut inputs = self.measured.inputs(Some(&self.output))?;
        CalibrationPlan::HOLD_OUT.check(self.hold_out, "").map_err(|message| Error::invalid("--hold-out", message))?;
        let (screened, table) = self.measured.shots_with_strokes(&mut inputs)?;
        let mut plan = CalibrationPlan::usual(&table);
        plan.hold_out = self.hold_out;
        plan.targets = self.targets.as_ref().map(ShotSet::open).transpose()?;
        if self.fit_lens {
            let no_camera =
                || Error::invalid("--fit-lens", "it needs videos from one place, or pixels and their camera");
            plan.camera = Some(inputs.reading.camera.ok_or_else(no_camera)?);
        }
        if !self.fit.is_empty() {
            plan.keys = self.fit;
            plan.keys.sort();
        }
        self.output.parent().map_or(Ok(()), formats::make_folder)?;
        formats::check_writable(&self.output)?;
        let skipped = choices::report_bad_shots(&screened.bad_shots, &self.measured.name());

        let (calibrated, _) = progress::with_bar("Calibrating", |progress| {
            calibration::calibrate(&screened.tracks, &table, &plan, progress)
        });
        let mut calibrated = calibrated?;
        calibrated.after.iter().for_each(|fit| measured::print_notes(&fit.track.id, &fit.notes));
        calibrated.preset.name = formats::stem(&self.output);
        formats::write_text(&progress::result_path(&self.output, calibrated.cancelled), &calibrated.preset.to_json())?;
        self.measured
            .options
            .camera
            .save(calibrated.camera.or(inputs.reading.camera).as_ref(), calibrated.cancelled)?;
        let report = json!({
            "preset": table.preset.name,
            "constants": calibrated.estimates,
            "not_fitted": calibrated.not_fitted,
            "to_film": calibrated.shots_to_film(),
            "used": calibrated.scores_of_used(),
            "held_out": calibrated.scores_of_held_out(),
            "targets": calibrated.targets.targets,
            "cancelled": calibrated.cancelled,
            "skipped": skipped,
        });
        output.show(&report, || describe(&calibrated))?;
        choices::exit_status(&screened.bad_shots, &self.measured.name(), Status::of(!calibrated.cancelled))
    }
}

pub fn table_of_constants(estimates: &[Estimate]) -> Vec<String> {
    let rows = estimates.iter().map(|estimate| {
        let mut remarks = Vec::new();
        if !estimate.pinned_down {
            remarks.push("not pinned down by these shots".to_owned());
        }
        if !estimate.trades_with.is_empty() {
            remarks.push(format!("trades with {}", estimate.trades_with.join(", ")));
        }
        [
            estimate.key.into(),
            brief(estimate.start, 4),
            brief(estimate.value, 4),
            brief(estimate.uncertainty, 2),
            remarks.join("; "),
        ]
    });
    output::headed_table(["constant", "was", "is", "±", ""], rows)
}

fn describe(calibrated: &Calibration) -> Vec<String> {
    let mut lines = table_of_constants(&calibrated.estimates);
    if !calibrated.not_fitted.is_empty() {
        lines.push(format!(
            "\nLeft as they were, since these shots cannot tell them: {}",
            calibrated.not_fitted.join(", ")
        ));
    }
    for (name, scores) in
        [("Shots used", calibrated.scores_of_used()), ("Shots held out", calibrated.scores_of_held_out())]
    {
        if scores.before.shots > 0 {
            lines.extend([
                format!("\n{name}"),
                format!("  before: {}", scores.before),
                format!("  after:  {}", scores.after),
            ]);
        }
    }
    let targets = &calibrated.targets.targets;
    if !targets.is_empty() {
        lines.push(format!("\nTargets met: {} of {}", calibrated.targets.met(), targets.len()));
        let missed = targets.iter().filter(|target| !target.met);
        lines.extend(missed.map(|target| format!("  missed: {} ({})", target.scene, target.measure)));
    }
    if let to_film @ [_, ..] = &calibrated.shots_to_film()[..] {
        lines.push("\nTo find more, film next".into());
        lines.extend(to_film.iter().map(|shots| format!("  {shots}")));
    }
    if calibrated.cancelled {
        lines.push("\nCancelled: these are the best constants so far, and the scores are rough.".into());
    }
    lines
}
