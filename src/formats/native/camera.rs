//! Camera files: what was given to set a camera up, so that the next clip needs none of it.

use std::path::Path;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::formats::disk;
use crate::formats::json::{self, Outline};
use crate::sim::model::Taped;
use crate::track::camera::{Camera, Lens, Survey};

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

pub fn parse(text: &str) -> Result<Camera> {
    Outline::of(text)?.require(FORMAT, VERSION)?;
    let CameraFile { image_size, corners, table, height, lens, .. } = json::parse(text)?;
    Camera::new(Survey { image_size, corners, table, height, lens })
}

pub fn open(path: &Path) -> Result<Camera> {
    disk::read_text(path).and_then(|text| parse(&text)).map_err(|error| error.in_file(disk::name(path)))
}

pub fn to_json(camera: &Camera) -> String {
    let Survey { image_size, corners, table, height, lens } = *camera.survey();
    let format = FORMAT.into();
    json::document(&CameraFile {
        format,
        version: VERSION,
        note: String::new(),
        image_size,
        corners,
        table,
        height,
        lens,
    })
}
