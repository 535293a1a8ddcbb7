//! From videos to tracks: which table they show, their corners, and which shot is being watched.

use std::path::Path;

use glam::DVec2;

use super::parts::{Arrival, Page};
use super::saving::saved_message;
use super::{Action, State};
use crate::error::Result;
use crate::formats::video::Clip;
use crate::formats::{self, tracks};
use crate::sim::model::{Preset, Scene};
use crate::track::camera::CORNERS;

/// The actions on clips. A number is a clip's place among them.
pub enum ClipAction {
    /// Says which table they show: a preset's, or else the one in use.
    OnTable(Option<Box<Preset>>),
    /// Adds a clip's next corner, or moves one.
    Corner(usize, usize, DVec2),
    /// Forgets a clip's corners, so that they can be clicked.
    ClickCorners(usize),
    /// Gives a clip's corners and height to the others of its size.
    ShareCorners(usize),
    Height(usize, Option<f64>),
    /// Follows a clip's balls again, on the table in use.
    Follow(usize),
    Remove(usize),
    /// Makes the measured shot at this place the live one: as it was fitted, or else with a first guess at its stroke.
    Watch(usize),
    /// Fits the strokes again, after a correction.
    Refit,
    /// Swaps the paths of two balls of a shot, from a time on.
    Swap(String, [usize; 2], f64),
}

impl From<ClipAction> for Action {
    fn from(action: ClipAction) -> Self {
        Self::Clip(action)
    }
}

impl State {
    pub(super) fn receive_clip(&mut self, clip: &Clip) {
        let place = self.footage.clips.add(clip);
        self.recent.note_file(&clip.path);
        self.navigation.go_to(Page::Camera);
        let earlier = self.footage.clips.tracks().first().and_then(|track| track.table.clone());
        if self.footage.clips.is_table_known && self.footage.clips.list[place].shots.is_empty() {
            let table =
                earlier.map_or_else(|| self.editor.table().empty_scene(), |preset| Scene::new(Preset::clone(&preset)));
            self.footage.clips.follow(place, &table);
        }
        self.footage.take_up_the_clips();
    }

    pub(super) fn act_on_a_clip(&mut self, action: ClipAction) {
        let table = self.editor.table().empty_scene();
        let clips = &mut self.footage.clips;
        match action {
            ClipAction::OnTable(Some(preset)) => {
                self.begin(Arrival { claims_the_table: true, ..Arrival::on_its_own_table(Scene::new(*preset)) });
                return self.act_on_a_clip(ClipAction::OnTable(None));
            }
            ClipAction::OnTable(None) => {
                clips.is_table_known = true;
                (0..clips.list.len()).for_each(|place| clips.follow(place, &table));
            }
            ClipAction::Corner(place, corner, pixel) => {
                let corners = &mut clips.list[place].corners;
                if let Some(corner) = corners.get_mut(corner) {
                    *corner = pixel;
                    clips.reproject(place);
                } else {
                    corners.push(pixel);
                    if corners.len() == CORNERS.len() {
                        clips.follow(place, &table);
                    }
                }
            }
            ClipAction::ClickCorners(place) => {
                clips.list[place].corners.clear();
                clips.errors.remove(&clips.list[place].path);
            }
            ClipAction::ShareCorners(place) => {
                let model = clips.list[place].clone();
                for other in 0..clips.list.len() {
                    if other != place && clips.list[other].size == model.size {
                        clips.list[other].corners.clone_from(&model.corners);
                        clips.list[other].height = model.height;
                        if clips.list[other].shots.is_empty() {
                            clips.follow(other, &table)
                        } else {
                            clips.reproject(other)
                        }
                    }
                }
            }
            ClipAction::Height(place, height) => {
                clips.list[place].height = height;
                clips.reproject(place);
            }
            ClipAction::Follow(place) => clips.follow(place, &table),
            ClipAction::Remove(place) => clips.remove(place),
            ClipAction::Swap(shot, balls, time) => clips.swap(&shot, balls, time),
            ClipAction::Watch(place) => return self.watch(place),
            ClipAction::Refit => self.footage.refit(&self.jobs, table),
        }
        self.footage.take_up_the_clips();
    }

    fn watch(&mut self, place: usize) {
        let track = self.footage.tracks[place].clone();
        let mut fits = self.footage.study.iter().flat_map(|study| study.fits());
        match fits.find(|fit| fit.track.id == track.id).cloned() {
            Some(fit) => {
                self.begin(Arrival { track: Some(fit.track), ..Arrival::on_its_own_table(fit.shot.scene.clone()) })
            }
            None => {
                // Whatever is wrong with its balls, a shot can be watched, so that it can be put right.
                let table = self.editor.table().clone();
                if self.follow(track.clone(), table.clone()).is_err() {
                    let arrival = Arrival::on_its_own_table(table.empty_scene());
                    self.begin(Arrival { table, track: Some(track), ..arrival });
                }
            }
        }
    }

    /// Takes in the clips that have been followed, and fits their strokes once the last is done.
    pub(super) fn poll_clips(&mut self) {
        if self.footage.clips.poll(&self.jobs) {
            self.footage.take_up_the_clips();
            if self.footage.clips.pending() == 0 {
                self.footage.refit(&self.jobs, self.editor.table().empty_scene());
            }
        }
    }

    /// Saves the measured shots as they will be fitted.
    pub(super) fn save_tracks(&mut self, path: &Path) -> Result<()> {
        let screened = self.footage.screened();
        screened.bad_shots.first().map_or_else(|| screened.require_a_shot(), |bad| Err(bad.error.clone()))?;
        formats::write_text(path, &tracks::json::to_json(&screened.tracks))?;
        self.footage.unsaved_clips = None;
        self.recent.note_file(path);
        self.messages.tell(saved_message(path));
        Ok(())
    }
}
