//! Fitting the measured shots, and what came of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::State;
use crate::error::Result;
use crate::lab::calibration::{self, Calibration, CalibrationPlan};
use crate::lab::stroke_fit::{self, Fit, FitPlan};
use crate::sim::model::Params;
use crate::track::Track;
use crate::track::shot_choices::{BadShot, ScreenedShots, ShotChoices};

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

/// What the user has decided about shots, by their ids.
pub type Controls = BTreeMap<String, ShotChoices>;

/// What a study was made from.
pub struct Basis {
    tracks: Vec<Arc<Track>>,
    controls: Controls,
    params: Params,
    /// Those that it had to skip.
    pub bad_shots: Vec<BadShot>,
}

/// A study as it comes from its job.
pub struct Studied {
    study: Study,
    basis: Basis,
}

impl State {
    pub fn control_of(&self, track: &Track) -> ShotChoices {
        self.controls.get(&track.id).cloned().unwrap_or_else(|| ShotChoices::of(track))
    }

    pub(super) fn control(&mut self, shot: usize, control: ShotChoices) {
        let track = &self.tracks[shot];
        if control == ShotChoices::of(track) {
            self.controls.remove(&track.id);
        } else {
            self.controls.insert(track.id.clone(), control);
        }
    }

    fn present_basis(&self) -> Basis {
        let params = self.scene().params;
        Basis { tracks: self.tracks.clone(), controls: self.controls.clone(), params, bad_shots: Vec::new() }
    }

    /// Fits each shot's stroke, and with a plan the table's constants too.
    pub(super) fn start_study(&mut self, plan: Option<CalibrationPlan>) {
        let controls: Vec<ShotChoices> = self.tracks.iter().map(|track| self.control_of(track)).collect();
        let table = self.scene().clone();
        let basis = self.present_basis();
        self.studying = self.jobs.start(move |progress| {
            let mut sorted = ScreenedShots::of(basis.tracks.iter().map(Arc::as_ref).zip(&controls));
            sorted.require_openings(&table);
            sorted.require_a_shot()?;
            let ScreenedShots { tracks, bad_shots } = sorted;
            let study = match plan {
                Some(plan) => Study::Calibration(calibration::calibrate(&tracks, &table, &plan, progress)?.into()),
                None => Study::Strokes(stroke_fit::fit(&tracks, &table, &FitPlan::default(), progress)?.into()),
            };
            Ok(Studied { study, basis: Basis { bad_shots, ..basis } })
        });
    }

    pub(super) fn receive_study(&mut self, Studied { study, basis }: Studied) {
        self.study = Some(study);
        self.basis = Some(basis);
        self.is_study_saved = false;
    }

    /// Brings back a calibration, and its tracks.
    pub(super) fn restore_calibration(&mut self, found: Arc<Calibration>) {
        self.tracks = found.after.iter().map(|fit| Arc::clone(&fit.track)).collect();
        self.controls.clear();
        if let Some(camera) = &found.camera {
            self.filming.take_up(camera);
            self.filming.used = Some(*camera);
        }
        let basis = Basis { params: found.before[0].shot.scene.params, ..self.present_basis() };
        self.receive_study(Studied { study: Study::Calibration(found), basis });
    }

    /// Takes the calibration's constants, and its lens if it has one.
    pub(super) fn adopt_calibration(&mut self) -> Result<()> {
        let Some(Study::Calibration(found)) = self.study.clone() else { return Ok(()) };
        let is_of_these_tracks = self.basis.as_ref().is_some_and(|basis| are_the_same(&basis.tracks, &self.tracks));
        if let Some(camera) = &found.camera
            && is_of_these_tracks
        {
            self.reread_through(camera);
            if let Some(basis) = &mut self.basis {
                basis.tracks.clone_from(&self.tracks);
            }
        }
        self.adopt(found.preset.clone())
    }

    /// What has changed since the study was made, if anything has.
    pub fn staleness_of_the_study(&self) -> Option<&'static str> {
        let basis = self.basis.as_ref()?;
        let params = self.scene().params;
        let is_adopted = matches!(&self.study, Some(Study::Calibration(found)) if found.preset.params == params);
        if !are_the_same(&basis.tracks, &self.tracks) {
            Some("the tracks")
        } else if basis.controls != self.controls {
            Some("the choice of shots, balls or strokes")
        } else if basis.params != params && !is_adopted {
            Some("the constants")
        } else {
            None
        }
    }
}

fn are_the_same(these: &[Arc<Track>], those: &[Arc<Track>]) -> bool {
    these.iter().map(Arc::as_ptr).eq(those.iter().map(Arc::as_ptr))
}
