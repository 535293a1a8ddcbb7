//! Preset files: a name, a source, and constants by key.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::builtin;
use crate::error::{Error, Result};
use crate::formats::json::{self, Entries, Outline, Scalar};
use crate::formats::{disk, migrations};
use crate::sim::model::{Params, Preset, Provenance, Scene, Taped, schema};

pub const FORMAT: &str = "cushionlab-preset";
pub const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = FORMAT, extend("required" = ["set"]))]
pub struct PresetFile {
    /// Lets an editor find the JSON Schema.
    #[serde(rename = "$schema", skip_serializing)]
    _schema: Option<String>,
    #[schemars(extend("const" = FORMAT))]
    format: String,
    #[schemars(range(min = 1, max = VERSION))]
    version: u32,
    name: String,
    note: String,
    /// A built-in preset that supplies the keys left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("enum" = builtin::preset_names().collect::<Vec<_>>()))]
    preset: Option<String>,
    #[schemars(schema_with = "schema::of_constants")]
    set: Entries<Scalar>,
    #[serde(skip_serializing_if = "Provenance::is_empty")]
    fitted: Provenance,
}

pub fn parse(text: &str) -> Result<Preset> {
    Outline::of(text)?.require(FORMAT, VERSION)?;
    let file: PresetFile = json::parse(text)?;
    let base = file.preset.map(|name| builtin::preset(&name).map_err(|error| error.at("preset"))).transpose()?;
    let mut params = base.as_ref().map_or(Params::DEFAULT, |preset| preset.params);
    for (key, Scalar(value)) in &file.set.0 {
        params.set(key, value).map_err(|error| error.at("set"))?;
    }
    params.validate()?;
    let mut fitted = file.fitted;
    let taped_in_note = || Some(builtin::preset(migrations::start_of_calibration(&file.note)?).ok()?.taped());
    fitted.taped = fitted.taped.or_else(taped_in_note).or_else(|| inherited_sizes(&base?, params));
    for key in fitted.origins.iter().flat_map(|origin| &origin.keys) {
        Params::spec(key).map_err(|error| error.at("fitted.origins"))?;
    }
    fitted
        .taped
        .map_or(Ok(()), |taped| taped.check())
        .map_err(|error| Error::invalid("fitted.taped", error.to_string()))?;
    Ok(Preset { name: file.name, note: file.note, params, fitted })
}

/// The taped sizes of a fitted preset that another builds on.
fn inherited_sizes(base: &Preset, params: Params) -> Option<Taped> {
    base.fitted.taped.map(|_| Scene { params, ..Scene::new(base.clone()) }.taped())
}

/// Every constant, by key.
pub fn entries(params: &Params) -> Entries<Scalar> {
    Entries(params.inputs().map(|(key, value)| (key.to_owned(), Scalar(value))).collect())
}

/// A preset as another file holds it: a built-in one's name, or else the constants that differ from their defaults.
pub fn to_compact(preset: &Preset) -> Json {
    if builtin::preset(&preset.name).is_ok_and(|built_in| built_in.params == preset.params) {
        return preset.name.as_str().into();
    }
    let mut set = entries(&preset.params);
    set.0.retain(|(key, Scalar(value))| Params::find(key).is_some_and(|spec| spec.get(&Params::DEFAULT) != *value));
    let mut compact = json!({ "name": preset.name, "set": set });
    if !preset.fitted.is_empty() {
        compact["fitted"] = json!(preset.fitted);
    }
    compact
}

/// Reads what [`to_compact`] wrote.
pub fn from_compact(compact: &Json) -> Result<Preset> {
    from_compact_text(&compact.as_str().map_or_else(|| compact.to_string(), String::from))
}

/// Reads a built-in preset's name, or a preset's JSON.
pub fn from_compact_text(text: &str) -> Result<Preset> {
    if text.starts_with('{') { parse(text) } else { builtin::preset(text) }
}

/// A built-in preset by name, or else a file relative to `folder`.
pub fn find(name: &Path, folder: &Path) -> Result<Preset> {
    let text = name.to_string_lossy();
    let path = if disk::is_standard_input(name) { name.into() } else { folder.join(name) };
    if builtin::preset_text(&text).is_some() || !(disk::exists(&path) || text.contains(['.', '/', '\\'])) {
        return builtin::preset(&text);
    }
    let mut preset = disk::read_text(&path)
        .and_then(|text| parse(&text))
        .map_err(|error: Error| error.in_file(disk::name(&path)))?;
    if preset.name.is_empty() {
        preset.name = disk::stem(&path);
    }
    Ok(preset)
}

impl Preset {
    /// A built-in preset by name, such as `carom`, or a preset file by path.
    ///
    /// # Errors
    /// If there is no such preset, or the file is not a valid one.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        find(name_or_path.as_ref(), Path::new(""))
    }

    /// Reads the text of a preset file.
    ///
    /// # Errors
    /// If it is not a valid preset.
    pub fn from_json(text: &str) -> Result<Self> {
        parse(text)
    }

    /// The names of the built-in presets.
    pub fn names() -> impl Iterator<Item = &'static str> {
        builtin::preset_names()
    }

    /// Writes a preset file, all or nothing.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        disk::saving::write_text(path.as_ref(), &self.to_json())
    }

    /// The text of a preset file, with every constant.
    pub fn to_json(&self) -> String {
        let name = self.name.clone();
        let note = self.note.clone();
        json::document(&PresetFile {
            format: FORMAT.into(),
            version: VERSION,
            name,
            note,
            set: entries(&self.params),
            fitted: self.fitted.clone(),
            ..PresetFile::default()
        })
    }
}
