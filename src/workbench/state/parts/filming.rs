//! A camera that is being set up from a still.

use std::sync::Arc;

use glam::DVec2;

use super::question::Question;
use crate::error::Result;
use crate::sim::model::{Scene, Taped};
use crate::track::camera::{Camera, CameraSetup, Lens};
use crate::track::video::Still;

#[derive(Default)]
pub struct Filming {
    pub still: Option<Arc<Still>>,
    /// The still's size, or else that of a camera that was opened.
    pub image_size: Option<DVec2>,
    /// Up to four corners, in pixels.
    pub corners: Vec<DVec2>,
    pub height: Option<f64>,
    pub lens: Lens,
    /// The sizes of the table of a camera that was opened. Otherwise they are the scene's.
    pub table: Option<Taped>,
    /// A file of pixels that has not been read yet.
    pub waiting: Option<Question>,
    /// What the open tracks were read through.
    pub used: Option<Camera>,
}

impl Filming {
    /// `None` until there are four corners.
    pub fn camera(&self, scene: &Scene) -> Option<Result<Camera>> {
        Some(Camera::new(CameraSetup {
            image_size: self.image_size?,
            corners: self.corners.clone().try_into().ok()?,
            table: self.table.unwrap_or_else(|| scene.taped()),
            height: self.height,
            lens: self.lens,
        }))
    }

    pub fn take_up(&mut self, camera: &Camera) {
        let CameraSetup { image_size, corners, table, height, lens } = *camera.setup();
        self.still.take_if(|still| still.size != image_size);
        self.image_size = Some(image_size);
        self.corners = corners.into();
        self.table = Some(table);
        self.height = height;
        self.lens = lens;
    }

    pub fn start_again(&mut self) {
        self.corners.clear();
        self.table = None;
        self.lens = Lens::default();
    }
}
