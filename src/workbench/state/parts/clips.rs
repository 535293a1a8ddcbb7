//! The videos that are open: following their balls in the background, and the user's corrections.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;

use crate::error::{Error, ErrorKind, Result};
use crate::formats::tracks::gathered;
use crate::formats::video::{CameraHints, Clip};
use crate::progress::Progress;
use crate::sim::model::Scene;
use crate::track::Track;
use crate::track::camera::{Camera, CameraSetup, Reprojection};
use crate::track::video::Tracked;
use crate::workbench::jobs::{Job, Jobs};
use crate::workbench::recovery::{ClipShot, OpenClip};

/// What following a clip's balls came to. The corners are worth having even if the rest failed.
pub struct Followed {
    path: PathBuf,
    corners: Option<[DVec2; 4]>,
    found: Result<(Camera, Tracked)>,
}

impl Followed {
    fn of(open: &OpenClip, table: &Scene, progress: &Progress) -> Self {
        let mut corners: Option<[DVec2; 4]> = open.corners.clone().try_into().ok();
        let found = Clip::open(&open.path, progress).and_then(|clip| {
            corners = Some(corners.map_or_else(|| clip.propose_corners(table, open.height), Ok)?);
            let camera = clip.camera(table, CameraHints { corners, height: open.height })?;
            let camera = open.camera.map_or(camera, |earlier| camera.with_lens(earlier.setup().lens));
            Ok((camera, clip.track(&camera, table, progress)?))
        });
        Self { path: open.path.clone(), corners, found }
    }
}

#[derive(Default)]
pub struct Clips {
    pub list: Vec<OpenClip>,
    /// Whether the user has said which table they show.
    pub is_table_known: bool,
    /// Why a clip has no shots, or why its corners will not do.
    pub errors: BTreeMap<PathBuf, Error>,
    /// The clips that wait to be followed, each with its table.
    queue: Vec<(PathBuf, Scene)>,
    pub following: Job<Followed>,
}

impl Clips {
    pub fn restored(list: Vec<OpenClip>) -> Self {
        Self { is_table_known: list.iter().any(|clip| clip.camera.is_some()), list, ..Self::default() }
    }

    fn place_of(&self, path: &Path) -> Option<usize> {
        self.list.iter().position(|clip| clip.path == path)
    }

    /// Returns the clip's place. One that is open already is left as it is.
    pub fn add(&mut self, clip: &Clip) -> usize {
        let path = std::path::absolute(&clip.path).unwrap_or_else(|_| clip.path.clone());
        self.place_of(&path).unwrap_or_else(|| {
            let size = clip.still.size;
            let height = self.list.last().and_then(|earlier| earlier.height);
            let (corners, shots, warnings) = Default::default();
            self.list.push(OpenClip { path, size, corners, height, camera: None, shots, warnings });
            self.list.len() - 1
        })
    }

    pub fn remove(&mut self, place: usize) {
        let clip = self.list.remove(place);
        self.queue.retain(|(path, _)| *path != clip.path);
        self.errors.remove(&clip.path);
        self.is_table_known &= !self.list.is_empty();
    }

    pub fn tracks(&self) -> Vec<Arc<Track>> {
        self.list.iter().flat_map(|clip| &clip.shots).map(|shot| shot.track.clone()).collect()
    }

    /// How many clips are being followed, or wait to be.
    pub fn pending(&self) -> usize {
        self.queue.len() + usize::from(self.following.is_running())
    }

    pub fn follow(&mut self, place: usize, table: &Scene) {
        let path = &self.list[place].path;
        self.errors.remove(path);
        self.queue.retain(|(waiting, _)| waiting != path);
        self.queue.push((path.clone(), table.clone()));
    }

    /// Takes in a clip that has been followed, and starts on the next. Returns whether any clip has changed.
    pub fn poll(&mut self, jobs: &Jobs) -> bool {
        let mut has_changed = false;
        loop {
            if let Some(followed) = self.following.finished() {
                self.receive(followed);
                has_changed = true;
            }
            if self.following.is_running() || self.queue.is_empty() {
                return has_changed;
            }
            let (path, table) = self.queue.remove(0);
            if let Some(clip) = self.place_of(&path).map(|place| self.list[place].clone()) {
                self.following = jobs.start(move |progress| Followed::of(&clip, &table, progress));
            }
        }
    }

    fn receive(&mut self, Followed { path, corners, found }: Followed) {
        let Some(place) = self.place_of(&path) else { return };
        if self.list[place].corners.is_empty() {
            self.list[place].corners.extend(corners.into_iter().flatten());
        }
        match found {
            Ok((camera, Tracked { tracks, frames, warnings })) => {
                self.list[place].shots.clear();
                // Clips in different folders may have one name.
                let others =
                    self.tracks().iter().map(|track| Track::new(track.id.clone(), Vec::new())).collect::<Vec<_>>();
                let named =
                    gathered(vec![(String::new(), others.clone()), (String::new(), tracks)]).split_off(others.len());
                let shot = |(track, frames): (Track, _)| ClipShot { track: track.into(), frames: Arc::new(frames) };
                let shots = named.into_iter().zip(frames).map(shot).collect();
                self.list[place] = OpenClip { camera: Some(camera), shots, warnings, ..self.list[place].clone() };
                // A corner may have been dragged in the meantime.
                self.reproject(place);
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => self.queue.clear(),
            Err(error) => drop(self.errors.insert(path, error)),
        }
    }

    /// Reads a clip's shots again through its corners and height as they now are. The pixels stay where they were.
    pub fn reproject(&mut self, place: usize) {
        let clip = &self.list[place];
        let Some((from, corners)) = clip.camera.zip(clip.corners.clone().try_into().ok()) else { return };
        self.errors.remove(&clip.path);
        match Camera::new(CameraSetup { corners, height: clip.height, ..*from.setup() }) {
            Ok(to) => self.read_through(place, to),
            Err(error) => drop(self.errors.insert(clip.path.clone(), error)),
        }
    }

    pub fn read_through(&mut self, place: usize, to: Camera) {
        let clip = &mut self.list[place];
        if let Some(from) = clip.camera.replace(to).filter(|from| *from != to) {
            clip.shots.iter_mut().for_each(|shot| shot.track = Reprojection { from, to }.of_track(&shot.track).into());
        }
    }

    /// Gives each of two balls the other's path, from a time in their shot on.
    pub fn swap(&mut self, shot: &str, balls: [usize; 2], time: f64) {
        let shots = self.list.iter_mut().flat_map(|clip| &mut clip.shots);
        for ClipShot { track, .. } in shots.filter(|each| each.track.id == shot) {
            *track = track.with_paths_swapped(balls, time).into();
        }
    }
}
