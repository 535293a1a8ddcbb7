//! The clips that a window has open, with all that was found in them and put right, and their file in a recovery folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::nested::{nested, nested_track, track_in};
use crate::error::Result;
use crate::sim::math::Interval;
use crate::track::camera::Camera;
use crate::track::shot_choices::ShotChoices;
use crate::track::video::{ClipWarning, FrameTimes};
use crate::track::{KnownStroke, Track};

/// A video of the table.
#[derive(Clone)]
pub struct OpenClip {
    pub path: PathBuf,
    /// The picture's width and height, in pixels.
    pub size: DVec2,
    /// Up to four corners, in pixels, and the camera's height if it was taped.
    pub corners: Vec<DVec2>,
    pub height: Option<f64>,
    /// What its shots were read through.
    pub camera: Option<Camera>,
    pub shots: Vec<ClipShot>,
    pub warnings: Vec<ClipWarning>,
}

#[derive(Clone)]
pub struct ClipShot {
    pub track: Arc<Track>,
    pub frames: Arc<FrameTimes>,
}

#[derive(Clone, Default)]
pub struct KeptClips {
    pub clips: Vec<OpenClip>,
    /// What the user has decided about their shots, by id.
    pub choices: BTreeMap<String, ShotChoices>,
}

#[derive(Serialize, Deserialize)]
pub struct ClipsFile {
    clips: Vec<ClipEntry>,
    choices: BTreeMap<String, ChoicesEntry>,
}

#[derive(Serialize, Deserialize)]
struct ClipEntry {
    path: String,
    size: DVec2,
    corners: Vec<DVec2>,
    height: Option<f64>,
    camera: Option<Box<RawValue>>,
    shots: Vec<ShotEntry>,
    warnings: Vec<ClipWarning>,
}

#[derive(Serialize, Deserialize)]
struct ShotEntry {
    track: Box<RawValue>,
    /// The time in the clip of the track's time zero, s.
    start: f64,
    frames: FrameTimes,
}

#[derive(Serialize, Deserialize)]
struct ChoicesEntry {
    is_left_out: bool,
    balls_left_out: Vec<String>,
    /// An open end is null.
    span: [Option<f64>; 2],
    stroke: KnownStroke,
}

impl ClipsFile {
    pub fn of(kept: &KeptClips) -> Self {
        let shot = |ClipShot { track, frames }: &ClipShot| ShotEntry {
            track: nested_track(track),
            start: track.clock_start,
            frames: FrameTimes::clone(frames),
        };
        let clip = |clip: &OpenClip| ClipEntry {
            path: clip.path.to_string_lossy().into(),
            size: clip.size,
            corners: clip.corners.clone(),
            height: clip.height,
            camera: clip.camera.as_ref().map(Camera::to_json).map(nested),
            shots: clip.shots.iter().map(shot).collect(),
            warnings: clip.warnings.clone(),
        };
        let choices =
            kept.choices.clone().into_iter().map(|(id, ShotChoices { is_left_out, balls_left_out, span, stroke })| {
                let span = span.to_array().map(|end| end.is_finite().then_some(end));
                (id, ChoicesEntry { is_left_out, balls_left_out, span, stroke })
            });
        Self { clips: kept.clips.iter().map(clip).collect(), choices: choices.collect() }
    }

    pub fn kept(self) -> Result<KeptClips> {
        let shot = |ShotEntry { track, start, frames }| {
            let track = Track { clock_start: start, ..Arc::unwrap_or_clone(track_in(&track)?) };
            Ok(ClipShot { track: track.into(), frames: frames.into() })
        };
        let clip = |ClipEntry { path, size, corners, height, camera, shots, warnings }| {
            let camera = camera.map(|camera| Camera::from_json(camera.get())).transpose()?;
            let shots = shots.into_iter().map(shot).collect::<Result<_>>()?;
            Ok(OpenClip { path: path.into(), size, corners, height, camera, shots, warnings })
        };
        let choices = self.choices.into_iter().map(
            |(id, ChoicesEntry { is_left_out, balls_left_out, span: [from, to], stroke })| {
                let span = Interval::new(from.unwrap_or(f64::NEG_INFINITY), to.unwrap_or(f64::INFINITY));
                (id, ShotChoices { is_left_out, balls_left_out, span, stroke })
            },
        );
        Ok(KeptClips { clips: self.clips.into_iter().map(clip).collect::<Result<_>>()?, choices: choices.collect() })
    }
}
