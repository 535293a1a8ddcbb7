//! Opens whatever it is given: a file of any format, a built-in name, or pasted text. All are told apart by content.

mod library;
mod recognise;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use super::native::builtin;
use super::table_choice::{named_table, starting_scene};
use super::video::{self, Clip};
use super::{Document, Notes, Overrides, Reading, choose_shot, disk};
use crate::ambiguity::AmbiguityDetail;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::sim::model::Scene;
use crate::sim::run::Shot;
use crate::track::Track;
use crate::track::camera::Camera;
use crate::track::video::outline::ClothOutline;
use crate::track::video::{ClipWarning, Tracked};

pub use library::{TrackFile, read_tracks, table_of};
pub use recognise::is_pasted;

/// Opens inputs, and collects what had to be repaired or assumed on the way.
pub struct Opener<'a> {
    pub overrides: &'a Overrides,
    pub reading: &'a Reading,
    pub notes: Notes,
    /// Whether what was last opened is in one of our own formats, so that it can be saved as it was.
    pub is_native: bool,
    /// The bytes of what was last opened.
    pub bytes: Vec<u8>,
    /// How the last clip was read. A clip takes long enough to need a `progress`.
    pub clip: Option<ClipReading>,
    pub progress: Arc<Progress>,
}

/// What a clip gave, besides its tracks.
#[derive(Clone, Debug)]
pub struct ClipReading {
    pub camera: Camera,
    pub warnings: Vec<ClipWarning>,
}

impl<'a> Opener<'a> {
    pub fn new(overrides: &'a Overrides, reading: &'a Reading) -> Self {
        Self {
            overrides,
            reading,
            notes: Notes::default(),
            is_native: false,
            bytes: Vec::new(),
            clip: None,
            progress: Arc::default(),
        }
    }

    /// Opens a file, a built-in scene or preset by name, or text that stands in a path's place.
    pub fn open(&mut self, path: &Path) -> Result<Document> {
        let name = path.to_string_lossy();
        self.is_native = false;
        if !path.is_file() {
            if is_pasted(&name) {
                self.bytes = name.as_bytes().into();
                return self.parse(&name, Path::new("")).map_err(|error| error.in_file("the pasted scene"));
            }
            if let Some(text) = builtin::scene_text(&name).or_else(|| builtin::preset_text(&name)) {
                self.bytes = text.into();
                return self.parse(text, Path::new(""));
            }
            if !disk::exists(path) && !name.contains(['.', '/', '\\']) {
                return Err(Error::unknown("file or built-in scene", &name, builtin::scene_names()));
            }
        }
        if video::is_a_clip(path) {
            return self.open_clip(path).map_err(|error| error.in_file(disk::name(path)));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let bytes = disk::read(path).map_err(|error| error.in_file(disk::name(path)))?;
        let document = self.parse_bytes(&bytes, folder);
        self.bytes = bytes;
        document.map_err(|error| error.in_file(disk::name(path)))
    }

    fn open_clip(&mut self, path: &Path) -> Result<Document> {
        let clip = Clip::open(path, &self.progress)?;
        let Reading { camera, camera_hints, .. } = *self.reading;
        if camera.is_none() && camera_hints.corners.is_none() {
            // There is no use in asking which table it is, if it shows none.
            ClothOutline::find(&clip.still.picture)?;
        }
        let unnamed = || AmbiguityDetail::TableUnknown { reason: "a video does not show its size".into() };
        let table = named_table(self.reading, self.overrides)?.ok_or_else(unnamed)?;
        let camera = camera.map_or_else(|| clip.camera(&table, camera_hints), Ok)?;
        let Tracked { tracks, warnings, .. } = clip.track(&camera, &table, &self.progress)?;
        warnings.iter().for_each(|warning| self.notes.add(warning.to_string()));
        self.clip = Some(ClipReading { camera, warnings });
        match self.reading.shot.as_deref() {
            Some(id) => Ok(Document::Tracks(vec![choose_shot(tracks, Track::id, Some(id))?])),
            None => Ok(Document::Tracks(tracks)),
        }
    }

    /// The scene in a scene file or a recording, or the start of a track. `path` is where the document came from.
    pub fn scene_in(&self, document: Document, path: &Path) -> Result<Scene> {
        match document {
            Document::Scene(scene) => Ok(*scene),
            Document::Recording(recording) => self.overrides.applied_to(recording.scene().clone()),
            Document::Tracks(tracks) => choose_shot(tracks, Track::id, None)
                .and_then(|track| starting_scene(&track, self.overrides, self.reading))
                .map_err(|error| error.in_file(disk::name(path))),
            Document::Preset(_) | Document::Camera(_) => {
                Err(document.wrong_kind("a scene with \"balls\", or a recording", path))
            }
        }
    }

    /// The tracks in a document. A recording, ours or another program's, is sampled as a camera would see it.
    pub fn tracks_in(&self, document: Document, path: &Path) -> Result<Vec<Track>> {
        match document {
            Document::Tracks(tracks) => Ok(tracks),
            Document::Recording(recording) if !recording.scene().balls.is_empty() => {
                let id = self.reading.shot.clone().unwrap_or_else(|| "0".into());
                Ok(vec![sample_as_track(&recording.shot, id).map_err(|error| error.in_file(disk::name(path)))?])
            }
            other => Err(other.wrong_kind("measured tracks, or a recording with balls", path)),
        }
    }
}

fn sample_as_track(shot: &Shot, id: String) -> Result<Track> {
    /// A usual video's frames a second.
    const FRAME_RATE: f64 = 50.0;
    /// Bounds the memory that a long run of many balls takes.
    const MAX_SAMPLES: f64 = 5e6;
    let frames = (shot.run.duration * FRAME_RATE).ceil();
    if frames * shot.scene.balls.len() as f64 > MAX_SAMPLES {
        return Err(Error::limit("the run would make over 5 million samples; give a shorter one"));
    }
    let track = shot.sampled_at(id, (0..=frames as u32).map(|frame| f64::from(frame) / FRAME_RATE));
    Ok(Track { table: Some(shot.scene.constants().into()), ..track })
}

/// Opens an input with no overrides and no reading options.
pub fn open_with_defaults(path: &Path) -> Result<Document> {
    Opener::new(Overrides::NONE, &Reading::new()).open(path)
}
