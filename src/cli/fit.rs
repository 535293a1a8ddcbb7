//! `fit` and `calibrate`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::output::{self, Output, Status};
use super::{Settings, progress};
use crate::analysis::fit::calibrate::{self, Plan};
use crate::analysis::fit::{self, Score};
use crate::error::{Error, Result};
use crate::files::{self, Recording};
use crate::math::brief;
use crate::run::Track;

fn tracks(path: &Path, settings: &Settings) -> Result<Vec<Arc<Track>>> {
    Ok(files::open_tracks(path, &settings.overrides()?)?.into_iter().map(Arc::new).collect())
}

#[derive(clap::Args)]
pub struct Fit {
    /// Measured tracks; `synthetic-tracks` is built in
    tracks: PathBuf,
    /// The folder for the recordings, one <id>.json for each shot
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How many strokes the search keeps alive; time is in proportion
    #[arg(long, default_value_t = fit::DEFAULT_EFFORT as u16, value_parser = clap::value_parser!(u16).range(2..=4096))]
    effort: u16,
    #[command(flatten)]
    settings: Settings,
}

/// A name for each shot that stays inside the folder, and that no other shot has.
fn file_names(tracks: &[Arc<Track>]) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let name = |track: &Arc<Track>| {
        let stem: String = track
            .id
            .chars()
            .take(80)
            .map(|c| if c.is_alphanumeric() || matches!(c, '-' | '_' | '.') { c } else { '_' })
            .collect();
        let names = (1..).map(|copy| if copy == 1 { format!("{stem}.json") } else { format!("{stem}-{copy}.json") });
        names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    tracks.iter().map(name).collect()
}

impl Fit {
    pub fn execute(self, output: Output) -> Result<Status> {
        let (tracks, table) = (tracks(&self.tracks, &self.settings)?, self.settings.table("carom")?);
        files::make_folder(&self.output)?;
        let (fits, cancelled) =
            progress::watch("Fitting", |progress| fit::fit_all(&tracks, &table, self.effort.into(), progress));
        let (fits, names) = (fits.map_err(|error| error.in_file(self.tracks.display()))?, file_names(&tracks));
        for (fit, name) in fits.iter().zip(&names) {
            let note = format!("Fitted to a measured shot, to {} cm RMS.", brief(100.0 * fit.rms, 3));
            Recording { note, ..Recording::of(fit.shot.clone()) }.save(self.output.join(name))?;
        }
        let cue_ball = |fit: &fit::Fit| fit.shot.id(fit.shot.scene.cue_ball()).to_owned();
        let shots = fits.iter().zip(&names).map(|(fit, name)| json!({ "id": fit.track.id, "file": name, "cue_ball": cue_ball(fit), "rms": fit.rms, "flag": fit.flag }));
        let score = Score::of(&fits);
        output.show(&json!({ "score": score, "cancelled": cancelled, "shots": shots.collect::<Vec<_>>() }), || {
            let rows = fits.iter().zip(&names).map(|(fit, name)| {
                [name.clone(), cue_ball(fit), format!("{:7.2}", 100.0 * fit.rms), fit.flag.clone().unwrap_or_default()]
            });
            let mut lines = output::table(
                [["file", "cue ball", "RMS, cm", "contacts that differ"].map(String::from)].into_iter().chain(rows),
            );
            lines.push(format!("\n{}{score}", if cancelled { "Cancelled; best so far: " } else { "" }));
            lines
        })?;
        Ok(Status::of(!cancelled))
    }
}

#[derive(clap::Args)]
pub struct Calibrate {
    /// Measured tracks; `synthetic-tracks` is built in
    tracks: PathBuf,
    /// The preset to write
    #[arg(short, long, value_name = "PRESET.json")]
    output: PathBuf,
    /// The constants to fit [default: those of the cloth, the balls' contact and the cushion model]
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    fit: Vec<String>,
    /// The share of the shots kept from the fit and scored apart
    #[arg(long, value_name = "SHARE", default_value_t = 0.2, allow_negative_numbers = true)]
    hold_out: f64,
    #[command(flatten)]
    settings: Settings,
}

impl Calibrate {
    pub fn execute(self, output: Output) -> Result<Status> {
        super::spare_input(&self.tracks, &self.output)?;
        let (tracks, table) = (tracks(&self.tracks, &self.settings)?, self.settings.table("carom")?);
        crate::model::Range::new([0.0, 0.9], [0.0, 0.5])
            .check(self.hold_out, "")
            .map_err(|message| Error::invalid("--hold-out", message))?;
        // Minutes of work should not end in finding that there is nowhere to put it.
        self.output.parent().map_or(Ok(()), files::make_folder)?;
        let keys = if self.fit.is_empty() {
            Plan::usual(&table.params).keys
        } else {
            self.fit.into_iter().collect::<BTreeSet<_>>().into_iter().collect()
        };
        let flat = !self.settings.overrides()?.values.iter().any(|(key, _)| key == "airborne");
        let plan = Plan { keys, hold_out: self.hold_out, flat };
        let mut found =
            progress::watch("Calibrating", |progress| calibrate::calibrate(&tracks, &table, &plan, progress)).0?;
        found.preset.name = self.output.file_stem().unwrap_or_default().to_string_lossy().into();
        files::write_text(&self.output, &found.preset.to_json())?;
        let [used, held_out] = [false, true].map(|held_out| found.scores(held_out));
        let scores = |[before, after]: [Score; 2]| json!({ "before": before, "after": after });
        output.show(&json!({ "constants": found.estimates, "used": scores(used), "held_out": scores(held_out), "cancelled": found.cancelled }), || {
            let rows = found.estimates.iter().map(|estimate| {
                let remark = if estimate.pinned_down { "" } else { "not pinned down by these shots" };
                [estimate.key.into(), brief(estimate.start, 4), brief(estimate.value, 4), brief(estimate.uncertainty, 2), remark.into()]
            });
            let mut lines = output::table([["constant", "was", "is", "±", ""].map(String::from)].into_iter().chain(rows));
            for (name, [before, after]) in [("Shots used", used), ("Shots held out", held_out)].into_iter().filter(|(_, [score, _])| score.shots > 0) {
                lines.push(format!("\n{name}\n  before: {before}\n  after:  {after}"));
            }
            lines.extend(found.cancelled.then(|| "\nCancelled: these are the best constants so far, and the scores are rough.".to_owned()));
            lines
        })?;
        Ok(Status::of(!found.cancelled))
    }
}
