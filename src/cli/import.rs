//! `import`: another program's file as one of ours.

use std::path::PathBuf;

use serde_json::json;

use super::camera;
use super::choices::ShotChoiceOptions;
use super::measured::TrackOptions;
use super::output::{self, Output, Status};
use crate::error::Result;
use crate::formats::disk::sources;
use crate::formats::opener::{ClipReading, Opener};
use crate::formats::table_choice::known_table;
use crate::formats::{self, Document, disk, video};
use crate::sim::math::fixed;
use crate::track::{Track, movement};

#[derive(clap::Args)]
pub struct ImportArgs {
    /// A video of a table, a pooltool save, a tailuge file or link, a myWebsport file, or tracks as JSON or CSV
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
        let inputs = camera.applied_to(self.options.inputs()?, std::slice::from_ref(&self.file))?;
        if video::is_a_clip(&self.file) {
            // Following the balls takes a while, so a path that cannot be written is refused first.
            sources::record(&self.file);
            formats::check_writable(&self.output)?;
        }
        let (document, Opener { clip, .. }) = inputs.open_printing_notes(&self.file)?;
        let document = match document {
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
        camera.save(clip.as_ref().map(|clip| &clip.camera).or(inputs.reading.camera.as_ref()), false)?;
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
        let mut summary = json!({ "file": file, "kind": kind, "shots": shots, "alarms": alarms });
        let mut lines = vec![format!("Wrote {file}: {}.", document.noun())];
        if let Some(clip) = &clip
            && let Document::Tracks(tracks) = &document
        {
            summary["corners"] = json!(clip.camera.setup().corners);
            summary["warnings"] = json!(clip.warnings);
            lines.extend(describe_clip(clip, tracks));
        }
        output.show(&summary, || lines)?;
        Ok(Status::Fine)
    }
}

/// What was found in a clip, for the user to hold against what they filmed.
fn describe_clip(clip: &ClipReading, tracks: &[Track]) -> Vec<String> {
    let corners = clip.camera.setup().corners.map(|corner| format!("{},{}", fixed(corner.x, 1), fixed(corner.y, 1)));
    let shot = |track: &Track| {
        let moved = track.balls.iter().filter(|ball_track| !movement::moving(ball_track).is_empty());
        let moved: Vec<&str> = moved.map(|ball_track| ball_track.id.as_str()).collect();
        [track.id.clone(), fixed(track.clock_start, 1), track.balls.len().to_string(), moved.join(", ")]
    };
    let mut lines = vec![format!("With --corners={}, {}.", corners.join(","), camera::describe(&clip.camera))];
    lines.push(String::new());
    lines.extend(output::headed_table(
        ["shot", "starts at, s", "balls", "of which these move"],
        tracks.iter().map(shot),
    ));
    lines
}
