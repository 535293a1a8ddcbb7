//! Paints the table, the paths and the balls, from the bottom up.

use egui::{Color32, Rect, Shape, Stroke, vec2};

use super::balls;
use super::canvas::{Canvas, Overlay, drawn_stretches, marked_events};
use crate::output::figure::paths::Stretch;
use crate::workbench::panes::arrangement::Arrangement;
use crate::workbench::panes::theme::rgb;
use crate::workbench::state::State;

impl Canvas {
    pub fn paint(&self, state: &State, overlay: Option<&Overlay>, look: &Arrangement) {
        let a = state.a();
        let preview = &state.runs.preview;
        self.paint_marks(&a.static_marks);
        match overlay {
            Some(Overlay::Faint(paths)) => {
                let stroke = |path: &Stretch| {
                    Stroke::new(
                        1.0,
                        rgb(a.inks[path.ball].on_dark).gamma_multiply(if paths.len() > 100 { 0.16 } else { 0.4 }),
                    )
                };
                self.painter
                    .extend(paths.iter().map(|path| Shape::line(self.all_to_screen(&path.points), stroke(path))));
            }
            Some(instead) => {
                if let Overlay::Instead(paths) = instead {
                    self.paint_paths(&a.stretches, &a.inks, true);
                    self.paint_paths(paths, &a.inks, false);
                }
                return balls::paint(self, state, 0.0, look);
            }
            None => {}
        }
        if let Some(track) = &preview.track {
            self.paint_track(track, &a.inks, 1.6);
        }
        if overlay.is_none() {
            preview.pins.iter().chain(&preview.b).for_each(|ghost| self.paint_ghost(state, ghost));
        }
        self.paint_paths(drawn_stretches(state, a), &a.inks, false);
        for (index, place) in marked_events(state) {
            let ink = a.inks[usize::from(a.shot.run.events[index].ball)];
            self.painter.circle(self.to_screen(place), 2.6, rgb(a.finish.cloth), Stroke::new(1.2, rgb(ink.on_dark)));
        }
        // Where each starts, which is what can be dragged.
        for ((ball, body), ink) in a.shot.scene.balls.iter().zip(&a.shot.run.bodies).zip(&a.inks) {
            self.painter.circle_filled(
                self.to_screen(ball.place),
                self.length(body.radius),
                rgb(ink.on_dark).gamma_multiply(0.25),
            );
        }
        for (ball_track, ink) in preview.track.iter().flat_map(|track| &track.balls).zip(&a.inks) {
            let square = Rect::from_center_size(self.to_screen(ball_track.at(state.playback.cursor)), vec2(15.0, 15.0));
            self.painter.rect_stroke(square, 1.0, Stroke::new(1.5, rgb(ink.on_dark)), egui::StrokeKind::Middle);
        }
        balls::paint(self, state, state.playback.cursor, look);
        if let Some(event) = state.playback.selected.map(|index| &a.shot.run.events[index]) {
            let place = self.to_screen(a.shot.run.place_at(event.ball.into(), event.t));
            let stroke = Stroke::new(1.5, Color32::WHITE);
            self.painter.circle_stroke(
                place,
                self.length(a.shot.run.bodies[usize::from(event.ball)].radius) + 4.0,
                stroke,
            );
            self.painter.arrow(place, vec2(event.normal.x as f32, -event.normal.y as f32) * 32.0, stroke);
        }
    }
}
