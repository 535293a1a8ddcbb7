//! Bytes in and out. Nothing here calls a solver.

pub mod builtin;
pub mod csv_export;
mod disk;
mod json;
pub mod one_line;
pub mod picture;
mod preset;
mod recording;
pub mod report;
mod scene;
mod tracks;

use std::path::Path;

pub use disk::{make_folder, write_atomically, write_text};
pub use recording::Recording;

use crate::error::{Error, ErrorKind, Result};
use crate::model::{Preset, Scene, Value};
use crate::run::{Shot, Track};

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
        if is_pasted(&name) {
            return parse(&name, Path::new(""), overrides).map_err(|error| error.in_file("the pasted scene"));
        }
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

/// Whether text that stands where a path could is the content itself.
pub fn is_pasted(text: &str) -> bool {
    [one_line::PREFIX, "{"].iter().any(|start| text.trim_start().starts_with(start))
}

/// Recognises text. Paths within it are relative to `folder`.
pub fn parse(text: &str, folder: &Path, overrides: &Overrides) -> Result<Document> {
    let text = text.trim_start_matches('\u{feff}');
    if let Some(packed) = text.trim_start().strip_prefix(one_line::PREFIX) {
        return scene::parse(&one_line::unpack(packed)?, folder, overrides).map(|scene| Document::Scene(scene.into()));
    }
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

/// Writes a run as CSV, SVG or PNG, by the path's extension. A picture shows `ghost` dashed.
pub fn export(shot: &Shot, ghost: Option<&Shot>, rate: f64, path: &Path) -> Result<()> {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "csv" => csv_export::save(shot, rate, path).map(drop),
        "svg" | "png" => picture::Picture::of_shot(shot, ghost, None).save(path),
        _ => Err(Error::format("the extension chooses the format; use .csv, .svg or .png").in_file(path.display())),
    }
}
