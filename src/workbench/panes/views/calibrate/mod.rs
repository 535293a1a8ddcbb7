//! From a video of a real table to its constants, and on to what its shots will do. Each step is a page.

mod camera;
mod clips;
mod control;
mod findings;
mod fits;
mod picture;
mod prediction;
mod results;

use egui::Ui;

use crate::formats::native::builtin;
use crate::text::counted;
use crate::workbench::state::{Action, Page, Purpose, State};

#[derive(Default)]
pub struct CalibratePages {
    camera: camera::CameraPage,
    clips: clips::ClipsPage,
    fits: fits::FitPage,
    prediction: prediction::PredictionPage,
    /// The id of the shot that every page shows.
    shot: Option<String>,
}

impl CalibratePages {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let has_clips = !state.footage.clips.list.is_empty();
        ui.horizontal_wrapped(|ui| {
            if ui.button("Open a video or tracks…").clicked() {
                actions.push(Action::Ask(Purpose::OpenTracks));
            }
            if !state.footage.tracks.is_empty() {
                ui.label(counted(state.footage.tracks.len(), "shot"));
            } else if state.page() != Page::Camera && ui.button("Try the synthetic tracks").clicked() {
                actions.push(Action::OpenExample(builtin::TRACKS));
            }
            match state.page() {
                Page::Camera if has_clips => clips::buttons(ui, state, actions),
                Page::Camera => camera::buttons(ui, state, actions),
                Page::Fit => self.fits.buttons(ui, state, actions),
                _ => {}
            }
        });
        match state.page() {
            Page::Camera if has_clips => self.clips.show(ui, state, &mut self.shot, actions),
            Page::Camera => self.camera.show(ui, state, &mut self.shot, actions),
            Page::Fit => self.fits.show(ui, state, &mut self.shot, actions),
            _ => self.prediction.show(ui, state, &mut self.shot, actions),
        }
    }
}
