//! Setting up a camera from a still, and reading a video's tracks through it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;

use super::question::Question;
use super::saving::saved_message;
use super::still::Still;
use super::{Action, Page, State, View};
use crate::error::{Error, Result};
use crate::formats::Reading;
use crate::formats::disk::sources;
use crate::sim::model::{Scene, Taped};
use crate::track::camera::{Camera, CameraSetup, Lens, Reprojection};

#[derive(Default)]
pub struct Filming {
    pub still: Option<Arc<Still>>,
    /// The still's, or else that of a camera that was opened.
    pub image_size: Option<DVec2>,
    /// Up to four, in pixels.
    pub corners: Vec<DVec2>,
    pub height: Option<f64>,
    pub lens: Lens,
    /// That of a camera that was opened. Otherwise it is the scene's.
    pub table: Option<Taped>,
    /// A file of pixels that has not been read yet.
    pub waiting: Option<Question>,
    /// What the open tracks were read through.
    pub used: Option<Camera>,
}

pub enum Film {
    Still(Arc<Still>),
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

    pub(super) fn take_up(&mut self, camera: &Camera) {
        let CameraSetup { image_size, corners, table, height, lens } = *camera.setup();
        self.still.take_if(|still| still.size != image_size);
        self.image_size = Some(image_size);
        self.corners = corners.into();
        self.table = Some(table);
        self.height = height;
        self.lens = lens;
    }

    fn start_again(&mut self) {
        self.corners.clear();
        self.table = None;
        self.lens = Lens::default();
    }
}

impl State {
    pub(super) fn film(&mut self, action: Film) -> Result<()> {
        match action {
            Film::Still(still) => {
                if self.filming.image_size != Some(still.size) {
                    self.filming.start_again();
                }
                self.filming.image_size = Some(still.size);
                self.filming.still = Some(still);
                self.show_the_camera();
            }
            Film::Corner(index, pixel) => match self.filming.corners.get_mut(index) {
                Some(corner) => *corner = pixel,
                None => {
                    self.filming.corners.push(pixel);
                    self.read_if_ready()?;
                }
            },
            Film::StartAgain => self.filming.start_again(),
            Film::Height(height) => self.filming.height = height,
            Film::Pixels => {
                self.filming.waiting = self.question.take();
                self.show_the_camera();
                self.read_if_ready()?;
            }
            Film::Read => self.read_through_the_camera()?,
        }
        Ok(())
    }

    fn show_the_camera(&mut self) {
        self.view = View::Calibrate;
        self.page = Page::Camera;
    }

    fn camera(&self) -> Result<Camera> {
        let unset = || Err(Error::format("There is no camera yet. Open a still, and click the table's four corners."));
        self.filming.camera(self.scene()).unwrap_or_else(unset)
    }

    fn read_if_ready(&mut self) -> Result<()> {
        if self.filming.waiting.is_some() && self.camera().is_ok() { self.read_through_the_camera() } else { Ok(()) }
    }

    fn read_through_the_camera(&mut self) -> Result<()> {
        let camera = self.camera()?;
        let Some(question) = self.filming.waiting.clone() else {
            self.reread_through(&camera);
            return Ok(());
        };
        let scene = self.scene();
        let table = Scene { params: scene.params, ..Scene::new((*scene.preset).clone()) };
        let mut reading = Reading { camera: Some(camera), table: Some(table), ..question.answered()? };
        reading.conventions.units = None;
        self.open(question.input, question.role, reading)?;
        self.filming.waiting = None;
        Ok(())
    }

    /// Makes it the camera, and has it read the pixels of any open tracks that were read through another.
    pub(super) fn reread_through(&mut self, camera: &Camera) {
        self.filming.take_up(camera);
        if let Some(used) = &mut self.filming.used {
            let rereading = Reprojection { from: std::mem::replace(used, *camera), to: *camera };
            self.tracks = self.tracks.iter().map(|track| rereading.of_track(track).into()).collect();
        }
    }

    pub(super) fn open_still(&mut self, path: PathBuf) {
        self.pending_jobs.push(self.jobs.start(move |_| Ok(Film::Still(Still::open(&path)?.into()).into())));
    }

    pub(super) fn receive_camera(&mut self, camera: &Camera) -> Result<()> {
        self.filming.take_up(camera);
        self.show_the_camera();
        self.read_if_ready()
    }

    pub(super) fn save_camera(&mut self, path: &Path) -> Result<()> {
        let camera = self.camera()?;
        if sources::check_not_an_input(path).is_err() && Camera::open(path).is_ok() {
            sources::release(path);
        }
        camera.save(path)?;
        self.recent.note_file(path);
        self.tell(saved_message(path));
        Ok(())
    }
}
