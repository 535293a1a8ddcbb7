//! Setting up a camera from a still, and reading a video's tracks through it.

use std::path::Path;
use std::sync::Arc;

use glam::DVec2;

use super::parts::Page;
use super::saving::saved_message;
use super::{Action, State};
use crate::error::{Error, Result};
use crate::formats::Reading;
use crate::formats::disk::sources;
use crate::track::camera::Camera;
use crate::track::video::Still;

/// The actions on the camera.
pub enum Film {
    /// Adds the next corner, or moves one.
    Corner(usize, DVec2),
    /// Forgets the corners, and whatever came with them from a file.
    StartAgain,
    Height(Option<f64>),
    /// The file in question is in pixels.
    Pixels,
    /// Reads the waiting file through the camera, or else the open tracks again.
    Read,
}

impl From<Film> for Action {
    fn from(action: Film) -> Self {
        Self::Film(action)
    }
}

impl State {
    pub(super) fn film(&mut self, action: Film) -> Result<()> {
        let filming = &mut self.footage.filming;
        match action {
            Film::Corner(index, pixel) => match filming.corners.get_mut(index) {
                Some(corner) => *corner = pixel,
                None => {
                    filming.corners.push(pixel);
                    self.read_if_ready()?;
                }
            },
            Film::StartAgain => filming.start_again(),
            Film::Height(height) => filming.height = height,
            Film::Pixels => {
                filming.waiting = self.messages.question.take();
                self.navigation.go_to(Page::Camera);
                self.read_if_ready()?;
            }
            Film::Read => self.read_through_the_camera()?,
        }
        Ok(())
    }

    pub(super) fn receive_still(&mut self, still: Arc<Still>) {
        let filming = &mut self.footage.filming;
        if filming.image_size != Some(still.size) {
            filming.start_again();
        }
        filming.image_size = Some(still.size);
        filming.still = Some(still);
        self.navigation.go_to(Page::Camera);
    }

    pub(super) fn receive_camera(&mut self, camera: &Camera) -> Result<()> {
        self.footage.filming.take_up(camera);
        self.navigation.go_to(Page::Camera);
        self.read_if_ready()
    }

    fn camera(&self) -> Result<Camera> {
        let unset = || Err(Error::format("There is no camera yet. Open a still, and click the table's four corners."));
        self.footage.filming.camera(self.scene()).unwrap_or_else(unset)
    }

    fn read_if_ready(&mut self) -> Result<()> {
        let is_ready = self.footage.filming.waiting.is_some() && self.camera().is_ok();
        if is_ready { self.read_through_the_camera() } else { Ok(()) }
    }

    fn read_through_the_camera(&mut self) -> Result<()> {
        let camera = self.camera()?;
        let Some(question) = self.footage.filming.waiting.clone() else {
            self.footage.reread_through(&camera);
            return Ok(());
        };
        let mut reading =
            Reading { camera: Some(camera), table: Some(self.editor.table().empty_scene()), ..question.answered()? };
        reading.conventions.units = None;
        self.open(question.input, question.role, reading);
        Ok(())
    }

    pub(super) fn save_camera(&mut self, path: &Path) -> Result<()> {
        let camera = self.camera()?;
        if sources::check_not_an_input(path).is_err() && Camera::open(path).is_ok() {
            sources::release(path);
        }
        camera.save(path)?;
        self.recent.note_file(path);
        self.messages.tell(saved_message(path));
        Ok(())
    }
}
