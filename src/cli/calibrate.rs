//! `calibrate`: a table's constants from measured shots.

use std::path::PathBuf;

use serde_json::json;

use super::measured::Measured;
use super::output::{self, Output, Status};
use super::{control, progress};
use crate::error::{Error, Result};
use crate::formats;
use crate::lab::calibration::{self, Calibration, CalibrationPlan};
use crate::lab::constant_fitter::Estimate;
use crate::sim::math::brief;

#[derive(clap::Args)]
pub struct Calibrate {
    /// The preset to write
    #[arg(short, long, value_name = "PRESET.json")]
    output: PathBuf,
    /// The constants to fit [default: those of the cloth, the balls' contact and the cushion model]
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    fit: Vec<String>,
    /// Also fit the camera's lens distortion and rolling shutter; --save-camera keeps them
    #[arg(long, requires = "view")]
    fit_lens: bool,
    /// The share of the shots kept from the fit and scored apart
    #[arg(long, value_name = "SHARE", default_value_t = 0.2, allow_negative_numbers = true)]
    hold_out: f64,
    #[command(flatten)]
    measured: Measured,
}

impl Calibrate {
    pub fn execute(mut self, output: Output) -> Result<Status> {
        let inputs = self.measured.inputs(Some(&self.output))?;
        CalibrationPlan::HOLD_OUT.check(self.hold_out, "").map_err(|message| Error::invalid("--hold-out", message))?;
        let (sorted, table) = self.measured.strokes(&inputs)?;
        let mut plan = CalibrationPlan::usual(&table);
        plan.hold_out = self.hold_out;
        if self.fit_lens {
            plan.camera = inputs.reading.camera;
        }
        if !self.fit.is_empty() {
            plan.keys = self.fit;
            plan.keys.sort();
        }
        self.output.parent().map_or(Ok(()), formats::make_folder)?;
        formats::check_writable(&self.output)?;
        let skipped = control::report(&sorted.bad_shots, &self.measured.tracks);

        let (found, _) =
            progress::watch("Calibrating", |progress| calibration::calibrate(&sorted.tracks, &table, &plan, progress));
        let mut found = found?;
        found.preset.name = formats::stem(&self.output);
        formats::write_text(&progress::place_of_result(&self.output, found.cancelled), &found.preset.to_json())?;
        self.measured.options.camera.save(found.camera.or(inputs.reading.camera).as_ref(), found.cancelled)?;
        let report = json!({
            "preset": table.preset.name,
            "constants": found.estimates,
            "used": found.scores_of_used(),
            "held_out": found.scores_of_held_out(),
            "cancelled": found.cancelled,
            "skipped": skipped,
        });
        output.show(&report, || describe(&found))?;
        control::status(&sorted.bad_shots, &self.measured.tracks, Status::of(!found.cancelled))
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

fn describe(found: &Calibration) -> Vec<String> {
    let mut lines = table_of_constants(&found.estimates);
    for (name, scores) in [("Shots used", found.scores_of_used()), ("Shots held out", found.scores_of_held_out())] {
        if scores.before.shots > 0 {
            lines.extend([
                format!("\n{name}"),
                format!("  before: {}", scores.before),
                format!("  after:  {}", scores.after),
            ]);
        }
    }
    if found.cancelled {
        lines.push("\nCancelled: these are the best constants so far, and the scores are rough.".into());
    }
    lines
}
