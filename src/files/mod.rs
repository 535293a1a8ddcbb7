//! Bytes in and out. Nothing here calls a solver.

pub mod builtin;
pub mod csv_export;
mod disk;
mod json;
mod preset;
mod recording;
mod scene;
mod tracks;

use std::path::Path;

pub use disk::{write_atomically, write_text};
pub use recording::Recording;

use crate::error::{Error, ErrorKind, Result};
use crate::model::{Preset, Scene, Value};
use crate::run::Track;

/// Whatever a file turns out to hold.
#[derive(Clone, Debug)]
pub enum Document {
    Scene(Box<Scene>),
    Preset(Box<Preset>),
    Recording(Box<Recording>),
    Tracks(Vec<Track>),
}

/// Changes asked for on top of a scene. They apply before it is checked, so they can mend it.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Replaces the scene's preset. The scene's own `set` still applies on top.
    pub preset: Option<Preset>,
    pub values: Vec<(String, Value)>,
}

impl Overrides {
    pub fn is_empty(&self) -> bool {
        self.preset.is_none() && self.values.is_empty()
    }

    /// Applies them to a scene that is already resolved, where a preset replaces every constant.
    pub fn apply(&self, scene: &mut Scene) -> Result<()> {
        scene.edit(|scene| {
            self.preset.iter().for_each(|preset| scene.adopt(preset.clone()));
            self.values.iter().try_for_each(|(key, value)| scene.store(key, value))
        })
    }
}

/// Opens a file, or a built-in scene or preset by name, and recognises it by its content.
pub fn open(path: &Path, overrides: &Overrides) -> Result<Document> {
    let name = path.to_string_lossy();
    if !path.is_file() {
        if let Some(text) = builtin::scene_text(&name).or_else(|| builtin::preset_text(&name)) {
            return parse(text, Path::new(""), overrides);
        }
        if !path.exists() && !name.contains(['.', '/', '\\']) {
            return Err(Error::unknown("file or built-in scene", &name, builtin::scene_names()));
        }
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    disk::read_text(path)
        .and_then(|text| parse(&text, folder, overrides))
        .map_err(|error| error.in_file(path.display()))
}

/// Recognises text. Paths within it are relative to `folder`.
pub fn parse(text: &str, folder: &Path, overrides: &Overrides) -> Result<Document> {
    let text = text.trim_start_matches('\u{feff}');
    match text.trim_start().chars().next() {
        None => {
            return Err(Error::format(
                "the file is empty; a scene needs at least {\"balls\": [{\"position\": [0, 0]}]}",
            ));
        }
        Some('[') => return tracks::parse(text).map(Document::Tracks),
        _ => {}
    }
    let outline = json::Outline::of(text)?;
    match outline.format()?.as_deref() {
        Some(recording::FORMAT) => Recording::from_json(text).map(|recording| Document::Recording(recording.into())),
        Some(preset::FORMAT) => preset::parse(text).map(|preset| Document::Preset(preset.into())),
        None if outline.is_object("balls") => tracks::parse(text).map(Document::Tracks),
        None if outline.has("set") && !outline.has("balls") && !outline.has("rack") && !outline.has("strike") => {
            preset::parse(text).map(|preset| Document::Preset(preset.into()))
        }
        Some(scene::FORMAT) | None => scene::parse(text, folder, overrides).map(|scene| Document::Scene(scene.into())),
        Some(other) => {
            Err(Error::unknown("format", other, [scene::FORMAT, preset::FORMAT, recording::FORMAT]).at("format"))
        }
    }
}

impl Document {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Scene(_) => "a scene",
            Self::Preset(_) => "a preset",
            Self::Recording(_) => "a recording",
            Self::Tracks(_) => "a set of measured tracks",
        }
    }

    /// The error for a file of the wrong kind.
    pub fn is_not(&self, wanted: &str, path: &Path) -> Error {
        Error::new(ErrorKind::Invalid, format!("this is {}; give {wanted}", self.noun())).in_file(path.display())
    }
}

/// The scene in a scene file or a recording.
pub fn open_scene(path: &Path, overrides: &Overrides) -> Result<Scene> {
    match open(path, overrides)? {
        Document::Scene(scene) => Ok(*scene),
        Document::Recording(recording) => {
            let mut scene = recording.scene().clone();
            overrides.apply(&mut scene).map(|()| scene)
        }
        other => Err(other.is_not("a scene with \"balls\", or a recording", path)),
    }
}
