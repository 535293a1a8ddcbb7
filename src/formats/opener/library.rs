//! Opening files from another program's code.

use std::path::Path;

use super::Opener;
use crate::error::{Error, Result};
use crate::formats::native::builtin;
use crate::formats::{self, Overrides, Reading};
use crate::sim::model::{Preset, Scene};
use crate::track::Track;

impl Scene {
    /// The names of the built-in scenes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        builtin::scene_names()
    }

    /// A built-in scene. Unlike [`Scene::open`], it brings no reader of other formats into a program.
    ///
    /// # Errors
    /// If there is no such scene.
    pub fn built_in(name: &str) -> Result<Self> {
        Self::from_json(builtin::example_text(name).ok_or_else(|| Error::unknown("scene", name, Self::names()))?)
    }

    /// Writes a scene file, all or nothing.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        formats::write_text(path.as_ref(), &self.to_json())
    }

    /// A built-in scene by name, such as `round-the-table`, or the scene in a scene file or a recording.
    ///
    /// # Errors
    /// If there is no such scene, or the file is not a valid one.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        Opener::new(Overrides::NONE, &Reading::new()).scene_in(super::open_with_defaults(path)?, path)
    }
}

impl Track {
    /// The text of a track file, which [`read_tracks`] also takes in place of a path.
    pub fn to_json(&self) -> String {
        formats::tracks::json::line_of(self)
    }
}

/// What [`read_tracks`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrackFile {
    /// The file's tracks. There is at least one.
    pub tracks: Vec<Track>,
    /// Everything that was repaired, assumed or passed over, for the user to see.
    pub notes: Vec<String>,
}

/// Reads measured tracks of any format that the `import` command takes, a video included. A recording is sampled at 50 Hz.
///
/// ```
/// use cushionlab::{Ambiguity, Reading, read_tracks};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("clip.csv");
/// std::fs::write(&path, "t,ball,x,y\n0,white,-500,100\n0.02,white,-480,100\n")?;
/// let error = read_tracks(&path, &Reading::new()).unwrap_err();
/// assert_eq!(error.ambiguity(), Some(Ambiguity::Units));
///
/// let file = read_tracks(&path, &Reading::new().units("mm")?)?;
/// assert_eq!(file.tracks[0].samples("white").unwrap()[0], [0.0, -0.5, 0.1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read, holds no tracks, or leaves open something that `reading` does not settle.
pub fn read_tracks(path: impl AsRef<Path>, reading: &Reading) -> Result<TrackFile> {
    let path = path.as_ref();
    let mut opener = Opener::new(Overrides::NONE, reading);
    let document = opener.open(path)?;
    Ok(TrackFile { tracks: opener.tracks_in(document, path)?, notes: opener.notes.lines() })
}

/// The table that tracks were measured on: the one that they were read or imported with, or else the usual table at
/// whose cushions their balls turn.
///
/// ```
/// use cushionlab::{Reading, read_tracks, table_of};
///
/// let tracks = read_tracks("synthetic-tracks", &Reading::new())?.tracks;
/// assert_eq!(table_of(&tracks)?.name(), "carom");
/// # Ok::<(), cushionlab::Error>(())
/// ```
///
/// # Errors
/// With [`Ambiguity::Table`](crate::Ambiguity::Table), if they neither remember a table nor show one.
pub fn table_of(tracks: &[Track]) -> Result<Preset> {
    Ok(crate::formats::table_choice::known_table(tracks, Overrides::NONE, &Reading::new())?.scene.constants())
}
