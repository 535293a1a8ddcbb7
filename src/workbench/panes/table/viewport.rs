//! Which part of the table is in view, and what the pointer holds.

use egui::Ui;
use glam::DVec2;

use super::canvas::Canvas;
use crate::lab::tuning::Spot;
use crate::workbench::state::State;

#[derive(Clone, Copy)]
pub enum Grip {
    /// A ball, and where its centre is from the pointer.
    Ball(usize, DVec2),
    Aim,
    Spot(Spot),
    /// A point of a ball's path, with the spot that comes next on it.
    Path(Spot, DVec2),
}

#[derive(Default)]
pub struct Viewport {
    /// The logarithm of the magnification over the fitted view.
    zoom: f64,
    pub centre: DVec2,
    framing: u64,
    pub grip: Option<Grip>,
    /// Where the context menu was opened.
    pub menu_at: DVec2,
}

impl Viewport {
    /// Follows the state's framing and the wheel.
    pub fn canvas(&mut self, ui: &Ui, rect: egui::Rect, pointer: Option<egui::Pos2>, state: &State) -> Canvas {
        /// About four times.
        const CLOSE: f64 = 1.4;
        if self.framing != state.playback.framing {
            *self = Self { framing: state.playback.framing, ..Self::default() };
            let run = &state.a().shot.run;
            if let Some(event) = state.playback.focus.filter(|event| usize::from(event.ball) < run.bodies.len()) {
                self.zoom = CLOSE;
                self.centre = run.place_at(event.ball.into(), event.t);
            }
        }
        let fitted = Canvas::fitting(ui, rect, &state.a().boundary);
        let wheel = ui.input(|input| {
            f64::from(input.smooth_scroll_delta.y) / 300.0 + crate::sim::math::log(input.zoom_delta().into())
        });
        if wheel != 0.0
            && let Some(pointer) = pointer
        {
            let before = fitted.seen(self.zoom, self.centre).to_table(pointer);
            self.zoom = (self.zoom + wheel).clamp(-0.3, 4.5);
            self.centre += before - fitted.seen(self.zoom, self.centre).to_table(pointer);
        }
        fitted.seen(self.zoom, self.centre)
    }
}
