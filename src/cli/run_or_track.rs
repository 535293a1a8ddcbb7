//! An input that has paths: a recording, a scene simulated on the spot, or one measured shot.

use std::path::Path;
use std::sync::Arc;

use super::output;
use super::settings::Inputs;
use crate::error::Result;
use crate::formats::{Document, Recording, choose_shot};
use crate::lab::measure::diff::DiffSide;
use crate::sim::engine::play;
use crate::sim::run::Shot;
use crate::track::Track;

pub enum RunOrTrack {
    Run(Arc<Shot>),
    Track(Box<Track>),
}

impl RunOrTrack {
    /// Opens an input. Overrides make a new run from a recording's scene.
    pub fn open(path: &Path, inputs: &Inputs) -> Result<Self> {
        match inputs.open(path)? {
            Document::Scene(scene) => Ok(Self::Run(play(*scene).into())),
            Document::Recording(recording) if inputs.overrides.is_empty() => {
                warn_about(&recording, path);
                Ok(Self::Run(recording.shot))
            }
            Document::Recording(recording) => {
                Ok(Self::Run(play(inputs.overrides.applied_to(recording.scene().clone())?).into()))
            }
            Document::Tracks(tracks) => {
                let track = choose_shot(tracks, Track::id, None).map_err(|error| error.in_file(path.display()))?;
                for alarm in inputs.alarms_of(std::slice::from_ref(&track))? {
                    output::message(format_args!("alarm: {}: {alarm}", path.display()));
                }
                Ok(Self::Track(track.into()))
            }
            other => Err(other.wrong_kind("a recording, a scene or a track", path)),
        }
    }

    pub fn side(&self) -> DiffSide<'_> {
        match self {
            Self::Run(shot) => DiffSide::Run(shot),
            Self::Track(track) => DiffSide::Track(track),
        }
    }
}

fn warn_about(recording: &Recording, path: &Path) {
    let file = path.display();
    if !recording.is_intact() {
        output::message(format_args!("warning: {file}: the results do not match their digest; the file was edited"));
    }
    if recording.run().imported_from.is_some() {
        for alarm in recording.run().alarms() {
            output::message(format_args!("alarm: {file}: {alarm}"));
        }
    }
}
