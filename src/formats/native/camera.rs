//! Camera files: what was given to set a camera up, so that the next clip needs none of it.

use std::path::Path;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::formats::disk;
use crate::formats::json::{self, Outline};
use crate::sim::model::Taped;
use crate::track::camera::{Camera, CameraSetup, Lens};

pub const FORMAT: &str = "cushionlab-camera";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CameraFile {
    #[serde(default)]
    format: String,
    #[serde(default)]
    version: u32,
    #[serde(default, skip_serializing)]
    #[expect(dead_code, reason = "it is for whoever reads the file")]
    note: String,
    image_size: DVec2,
    corners: [DVec2; 4],
    table: Taped,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<f64>,
    #[serde(default)]
    lens: Lens,
}

impl Camera {
    /// Reads the text of a camera file.
    ///
    /// # Errors
    /// If it is not a valid one.
    pub fn from_json(text: &str) -> Result<Self> {
        Outline::of(text)?.require(FORMAT, VERSION)?;
        let CameraFile { image_size, corners, table, height, lens, .. } = json::parse(text)?;
        Self::new(CameraSetup { image_size, corners, table, height, lens })
    }

    /// Reads a camera file, such as `--save-camera` writes.
    ///
    /// # Errors
    /// If it cannot be read, or is not a valid one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        disk::read_text(path).and_then(|text| Self::from_json(&text)).map_err(|error| error.in_file(disk::name(path)))
    }

    /// The text of a camera file.
    pub fn to_json(&self) -> String {
        let CameraSetup { image_size, corners, table, height, lens } = *self.setup();
        json::document(&CameraFile {
            format: FORMAT.into(),
            version: VERSION,
            note: String::new(),
            image_size,
            corners,
            table,
            height,
            lens,
        })
    }

    /// Writes a camera file, all or nothing.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        disk::saving::write_text(path.as_ref(), &self.to_json())
    }
}
