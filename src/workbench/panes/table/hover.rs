//! When, where and how fast a ball passes the point under the pointer.

use egui::{Color32, Response, Stroke};
use glam::DVec2;

use super::Canvas;
use crate::lab::measure::leg;
use crate::lab::tuning::Spot;
use crate::sim::math::{degrees_of, fixed};
use crate::workbench::jobs::Traced;
use crate::workbench::state::{Source, State};

/// A ball's passing.
pub struct Passage<'a> {
    traced: &'a Traced,
    ball: usize,
    pub time: f64,
}

impl<'a> Passage<'a> {
    /// On the nearest path that is drawn, if one is near.
    pub fn near(canvas: &Canvas, state: &'a State, point: DVec2) -> Option<Self> {
        /// In points. A ghost that lies under run A gives way to it.
        const REACH: f32 = 6.0;
        const GHOSTS_HANDICAP: f32 = 1.0;
        let preview = &state.runs.preview;
        let ghosts = preview.b.iter().chain(&preview.pins).map(|ghost| (&**ghost, GHOSTS_HANDICAP));
        let stretches = [(state.a(), 0.0)].into_iter().chain(ghosts).flat_map(|(traced, handicap)| {
            let drawn = super::canvas::drawn_stretches(state, traced);
            drawn.map(move |stretch| (canvas.length(stretch.distance_to(point)) + handicap, traced, stretch))
        });
        let (distance, traced, stretch) = stretches.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance < REACH).then(|| Self {
            traced,
            ball: stretch.ball,
            time: stretch.time_nearest(&traced.shot.run, point),
        })
    }

    /// The cushion contact or the stop that comes next on the path, if that is the live shot's.
    pub fn next_spot(&self, state: &State) -> Option<Spot> {
        let next = leg::cushions(&self.traced.shot.run, self.ball).position(|cushion| cushion.t > self.time);
        let is_live = std::ptr::eq(self.traced, state.a()) && state.runs.source_a == Source::Live;
        is_live.then_some(Spot { ball: self.ball, cushion: next.map(|earlier| earlier + 1) })
    }

    pub fn show(&self, response: &Response, canvas: &Canvas, state: &State) {
        let shot = &self.traced.shot;
        let (motion, doing) = shot.run.state_at(self.ball, self.time);
        let place = motion.position.truncate();
        canvas.painter().circle_stroke(canvas.to_screen(place), 4.0, Stroke::new(1.5, Color32::WHITE));
        let run = match state.runs.pin_shown_by(self.traced) {
            _ if std::ptr::eq(self.traced, state.a()) => String::new(),
            Some((pin, _)) => format!("{}: ", pin.name),
            None => "Run B: ".into(),
        };
        crate::workbench::panes::widgets::beside_the_pointer(response, |ui| {
            ui.strong(format!("{run}{} at {:.3} s, {doing}", shot.id(self.ball), self.time));
            ui.label(format!("{} {}", state.unit.place(place, &shot.scene.params), state.unit.origin()));
            let heading = fixed(degrees_of(motion.velocity.truncate()), 1);
            ui.label(format!("{:.3} m/s, heading {heading}°", motion.velocity.length()));
        });
    }
}
