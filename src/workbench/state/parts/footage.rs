//! The measured shots that are open, the camera that filmed them, and what fitting them came to.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::filming::Filming;
use crate::error::Result;
use crate::lab::calibration::{self, Calibration, CalibrationPlan};
use crate::lab::stroke_fit::{self, Fit, FitPlan};
use crate::sim::model::{Params, Scene};
use crate::track::Track;
use crate::track::camera::{Camera, Reprojection};
use crate::track::shot_choices::{BadShot, ScreenedShots, ShotChoices};
use crate::workbench::jobs::{Job, Jobs};

/// What fitting the measured shots came to.
#[derive(Clone)]
pub enum Study {
    Strokes(Arc<[Fit]>),
    Calibration(Arc<Calibration>),
}

impl Study {
    pub fn fits(&self) -> &[Fit] {
        match self {
            Self::Strokes(fits) => fits,
            Self::Calibration(found) => &found.after,
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.fits(), other.fits())
    }
}

/// What a study was made from.
pub struct Basis {
    tracks: Vec<Arc<Track>>,
    choices: BTreeMap<String, ShotChoices>,
    params: Params,
    /// The shots that it had to skip.
    pub bad_shots: Vec<BadShot>,
}

#[derive(Default)]
pub struct Footage {
    pub tracks: Vec<Arc<Track>>,
    /// What the user has decided about shots, by their ids.
    choices: BTreeMap<String, ShotChoices>,
    pub filming: Filming,
    /// The last fit or calibration.
    pub study: Option<Study>,
    pub basis: Option<Basis>,
    pub studying: Job<Result<(Study, Basis)>>,
}

impl Footage {
    /// Takes other tracks, which were read through a camera if they were in pixels.
    pub fn replace(&mut self, tracks: Vec<Arc<Track>>, camera: Option<Camera>) {
        self.tracks = tracks;
        self.choices.clear();
        self.filming.used = camera;
        self.filming.waiting.take_if(|_| camera.is_some());
    }

    /// A track as it is among those that are open, which it joins if it is not.
    pub fn listed(&mut self, track: Arc<Track>) -> Arc<Track> {
        if let Some(known) = self.tracks.iter().find(|known| **known == track) {
            return known.clone();
        }
        self.tracks.push(track.clone());
        track
    }

    pub fn choices_of(&self, track: &Track) -> ShotChoices {
        self.choices.get(&track.id).cloned().unwrap_or_else(|| ShotChoices::of(track))
    }

    pub fn choose(&mut self, shot: usize, choices: ShotChoices) {
        let track = &self.tracks[shot];
        if choices == ShotChoices::of(track) {
            self.choices.remove(&track.id);
        } else {
            self.choices.insert(track.id.clone(), choices);
        }
    }

    /// Makes a camera the one in use, and has it read the pixels of any open tracks that were read through another.
    pub fn reread_through(&mut self, camera: &Camera) {
        self.filming.take_up(camera);
        if let Some(used) = &mut self.filming.used {
            let reprojection = Reprojection { from: std::mem::replace(used, *camera), to: *camera };
            self.tracks = self.tracks.iter().map(|track| reprojection.of_track(track).into()).collect();
        }
    }

    fn basis_on(&self, params: Params) -> Basis {
        Basis { tracks: self.tracks.clone(), choices: self.choices.clone(), params, bad_shots: Vec::new() }
    }

    /// Fits each shot's stroke, and with a plan the table's constants too.
    pub fn start_study(&mut self, jobs: &Jobs, table: Scene, plan: Option<Box<CalibrationPlan>>) {
        let choices: Vec<ShotChoices> = self.tracks.iter().map(|track| self.choices_of(track)).collect();
        let basis = self.basis_on(table.params);
        self.studying = jobs.start(move |progress| {
            let mut screened = ScreenedShots::of(basis.tracks.iter().map(Arc::as_ref).zip(&choices));
            screened.require_openings(&table);
            screened.require_a_shot()?;
            let ScreenedShots { tracks, bad_shots } = screened;
            let study = match plan {
                Some(plan) => Study::Calibration(calibration::calibrate(&tracks, &table, &plan, progress)?.into()),
                None => Study::Strokes(stroke_fit::fit(&tracks, &table, &FitPlan::default(), progress)?.into()),
            };
            Ok((study, Basis { bad_shots, ..basis }))
        });
    }

    /// Takes in a study that has ended.
    pub fn poll(&mut self) -> Result<()> {
        if let Some((study, basis)) = self.studying.finished().transpose()? {
            self.study = Some(study);
            self.basis = Some(basis);
        }
        Ok(())
    }

    pub fn calibration(&self) -> Option<&Arc<Calibration>> {
        let Some(Study::Calibration(found)) = &self.study else { return None };
        Some(found)
    }

    /// Brings back a calibration, and its tracks.
    pub fn restore(&mut self, found: Arc<Calibration>) {
        self.replace(found.after.iter().map(|fit| Arc::clone(&fit.track)).collect(), found.camera);
        if let Some(camera) = &found.camera {
            self.filming.take_up(camera);
        }
        self.basis = Some(self.basis_on(found.before[0].shot.scene.params));
        self.study = Some(Study::Calibration(found));
    }

    /// Reads the tracks through the calibration's lens, if it fitted one to them.
    pub fn adopt_the_lens(&mut self) {
        let is_of_these_tracks = self.basis.as_ref().is_some_and(|basis| are_the_same(&basis.tracks, &self.tracks));
        if let Some(camera) = self.calibration().and_then(|found| found.camera).filter(|_| is_of_these_tracks) {
            self.reread_through(&camera);
            if let Some(basis) = &mut self.basis {
                basis.tracks.clone_from(&self.tracks);
            }
        }
    }

    /// What has changed since the study was made, if anything has. `params` are the constants now.
    pub fn staleness(&self, params: &Params) -> Option<&'static str> {
        let basis = self.basis.as_ref()?;
        let is_adopted = self.calibration().is_some_and(|found| found.preset.params == *params);
        if !are_the_same(&basis.tracks, &self.tracks) {
            Some("the tracks")
        } else if basis.choices != self.choices {
            Some("the choice of shots, balls or strokes")
        } else if basis.params != *params && !is_adopted {
            Some("the constants")
        } else {
            None
        }
    }
}

fn are_the_same(these: &[Arc<Track>], those: &[Arc<Track>]) -> bool {
    these.iter().map(Arc::as_ptr).eq(those.iter().map(Arc::as_ptr))
}
