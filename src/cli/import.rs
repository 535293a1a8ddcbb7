//! `import`: another program's file as one of ours.

use std::path::PathBuf;

use serde_json::json;

use super::choices::ShotChoiceOptions;
use super::measured::TrackOptions;
use super::output::{self, Output, Status};
use crate::error::Result;
use crate::formats::table_choice::known_table;
use crate::formats::{self, Document, disk};

#[derive(clap::Args)]
pub struct ImportArgs {
    /// A pooltool save, a tailuge file or link, a myWebsport file, or tracks as JSON or CSV
    file: PathBuf,
    /// The file to write: a recording, a scene or a track file, by what was read
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: TrackOptions,
}

impl ImportArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let TrackOptions { choices, camera, .. } = &self.options;
        camera.check_apart_from(&self.output)?;
        let inputs = camera.applied_to(self.options.inputs()?)?;
        let document = match inputs.open(&self.file)? {
            Document::Tracks(tracks) => {
                let mut screened = choices.screen(&tracks, Vec::new())?;
                if let Some(bad) = screened.bad_shots.pop() {
                    return Err(bad.error.in_file(disk::name(&self.file)));
                }
                screened.require_a_shot()?;
                Document::Tracks(screened.tracks)
            }
            other if inputs.reading.camera.is_some() || *choices != ShotChoiceOptions::default() => {
                return Err(other.wrong_kind("measured tracks with these options", &self.file));
            }
            other => other,
        };
        camera.save_path().map_or(Ok(()), formats::check_writable)?;
        let mut alarms = Vec::new();
        match &document {
            Document::Scene(scene) => formats::write_text(&self.output, &scene.to_json())?,
            Document::Preset(preset) => formats::write_text(&self.output, &preset.to_json())?,
            Document::Camera(camera) => camera.save(&self.output)?,
            Document::Recording(recording) => {
                if !inputs.overrides.is_empty() {
                    output::message("note: stored results are kept as they are; `run` applies --preset and --set");
                }
                alarms.extend(recording.run().alarms().iter().map(ToString::to_string));
                recording.save(&self.output)?;
            }
            Document::Tracks(tracks) => {
                alarms = inputs.alarms_of(tracks)?;
                if formats::extension(&self.output) == "csv" {
                    // A CSV has no place for a corner, so the centre must be settled first.
                    if tracks.iter().any(|track| track.corner.is_some() && !track.is_a_log()) {
                        known_table(tracks, &inputs.overrides, &inputs.reading)?;
                    }
                    crate::output::export::csv::save_tracks(tracks, &self.output)?;
                } else {
                    formats::write_text(&self.output, &formats::tracks::json::to_json(tracks))?;
                }
            }
        }
        camera.save(inputs.reading.camera.as_ref(), false)?;
        for alarm in &alarms {
            output::message(format_args!("alarm: {alarm}"));
        }
        let (kind, shots) = match &document {
            Document::Scene(_) => ("scene", 1),
            Document::Preset(_) => ("preset", 0),
            Document::Camera(_) => ("camera", 0),
            Document::Recording(_) => ("recording", 1),
            Document::Tracks(tracks) => ("tracks", tracks.len()),
        };
        let file = self.output.to_string_lossy();
        let summary = json!({ "file": file, "kind": kind, "shots": shots, "alarms": alarms });
        output.show(&summary, || vec![format!("Wrote {file}: {}.", document.noun())])?;
        Ok(Status::Fine)
    }
}
