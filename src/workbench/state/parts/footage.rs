//! The measured shots that are open, the camera that filmed them, and what fitting them came to.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::clips::Clips;
use super::filming::Filming;
use crate::error::Result;
use crate::lab::calibration::{self, Calibration, CalibrationPlan};
use crate::lab::stroke_fit::{self, Fit, FitPlan};
use crate::sim::model::{Params, Scene};
use crate::track::Track;
use crate::track::camera::{Camera, Reprojection};
use crate::track::shot_choices::{BadShot, ScreenedShots, ShotChoices};
use crate::workbench::jobs::{Job, Jobs};
use crate::workbench::recovery::{KeptClips, OpenClip};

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
    /// The videos that are open. Their shots come first among the tracks.
    pub clips: Clips,
    /// Which of the tracks are theirs.
    ids_of_clips: Vec<String>,
    /// The clips and the choices as they now are, unless their tracks have been saved since they changed.
    pub unsaved_clips: Option<Arc<KeptClips>>,
    /// The last fit or calibration.
    pub study: Option<Study>,
    pub basis: Option<Basis>,
    pub studying: Job<Result<(Study, Basis)>>,
    /// Whether the study that was last started is a calibration.
    is_calibrating: bool,
}

impl Footage {
    /// Takes other tracks, which were read through a camera if they were in pixels.
    pub fn replace(&mut self, tracks: Vec<Arc<Track>>, camera: Option<Camera>) {
        if !self.clips.list.is_empty() {
            // The clips and their corrections stay, and the other tracks join theirs.
            return tracks.into_iter().for_each(|track| drop(self.listed(track)));
        }
        self.tracks = tracks;
        self.choices.clear();
        self.filming.used = camera;
        self.filming.waiting.take_if(|_| camera.is_some());
    }

    /// Lists the clips' tracks as they now are, in place of what was listed of them.
    pub fn take_up_the_clips(&mut self) {
        let tracks = self.clips.tracks();
        let is_new = |track: &&Arc<Track>| self.tracks.iter().all(|old| old.id != track.id);
        let was_a_clips = |track: &Arc<Track>| self.ids_of_clips.contains(&track.id);
        // The first clip takes the place of any other tracks.
        if self.ids_of_clips.is_empty() && tracks.iter().any(|track| is_new(&track)) {
            self.tracks.clear();
            self.choices.clear();
        }
        let others =
            self.tracks.iter().filter(|track| !was_a_clips(track) && tracks.iter().all(|new| new.id != track.id));
        self.tracks = tracks.iter().chain(others).cloned().collect();
        self.ids_of_clips = tracks.iter().map(|track| track.id.clone()).collect();
        self.choices.retain(|id, _| self.tracks.iter().any(|track| track.id == *id));
        if !self.clips.list.is_empty() {
            self.filming.used = Camera::shared_by(self.clips.list.iter().filter_map(|clip| clip.camera));
        }
        self.note_a_change_to_the_clips();
    }

    fn note_a_change_to_the_clips(&mut self) {
        let kept = || Arc::new(KeptClips { clips: self.clips.list.clone(), choices: self.choices.clone() });
        self.unsaved_clips = (!self.clips.list.is_empty()).then(kept);
    }

    pub fn restore_clips(&mut self, kept: &KeptClips) {
        let is_new = |clip: &&OpenClip| self.clips.list.iter().all(|open| open.path != clip.path);
        self.clips = Clips::restored(self.clips.list.iter().chain(kept.clips.iter().filter(is_new)).cloned().collect());
        self.take_up_the_clips();
        self.choices.extend(kept.choices.clone());
        self.note_a_change_to_the_clips();
        if let Some(basis) = self.basis.as_ref().filter(|_| self.calibration().is_some()) {
            self.basis = Some(self.basis_on(basis.params));
        }
    }

    /// The shots as the user has chosen to have them.
    pub fn screened(&self) -> ScreenedShots {
        let choices: Vec<ShotChoices> = self.tracks.iter().map(|track| self.choices_of(track)).collect();
        ScreenedShots::of(self.tracks.iter().map(Arc::as_ref).zip(&choices))
    }

    /// A track as it is among those that are open, which it joins if it is not.
    pub fn listed(&mut self, track: Arc<Track>) -> Arc<Track> {
        let is_it =
            |known: &&Arc<Track>| **known == track || (known.id == track.id && self.ids_of_clips.contains(&track.id));
        if let Some(known) = self.tracks.iter().find(is_it) {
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
        self.note_a_change_to_the_clips();
    }

    /// Makes a camera the one in use, and has it read the pixels of any open tracks that were read through another.
    pub fn reread_through(&mut self, camera: &Camera) {
        if !self.clips.list.is_empty() {
            // Each clip keeps its own corners, and takes the lens.
            for place in 0..self.clips.list.len() {
                let own = self.clips.list[place].camera.map(|own| own.with_lens(camera.setup().lens));
                own.into_iter().for_each(|own| self.clips.read_through(place, own));
            }
            return self.take_up_the_clips();
        }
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
        let mut screened = self.screened();
        let basis = self.basis_on(table.params);
        self.is_calibrating = plan.is_some();
        self.studying = jobs.start(move |progress| {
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

    /// Whether a calibration is under way.
    pub fn is_calibrating(&self) -> bool {
        self.is_calibrating && self.studying.is_running()
    }

    /// Fits the strokes of tracks that have changed, unless that would take the place of a calibration.
    pub fn refit(&mut self, jobs: &Jobs, table: Scene) {
        if !self.is_calibrating() && self.calibration().is_none() && !self.tracks.is_empty() {
            self.start_study(jobs, table, None);
        }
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
