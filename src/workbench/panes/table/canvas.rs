//! Paints the table and what is on it.

use egui::{Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};
use glam::DVec2;

use super::balls;
use crate::output::figure::palette;
use crate::output::figure::paths::Stretch;
use crate::output::figure::table::{self, Mark};
use crate::sim::model::{Boundary, MotionState};
use crate::sim::run::EventKind;
use crate::track::Track;
use crate::workbench::jobs::Traced;
use crate::workbench::panes::arrangement::Arrangement;
use crate::workbench::panes::theme::rgb;
use crate::workbench::state::State;

/// What a view draws on the table besides, or in place of, runs A and B.
pub enum Overlay {
    Faint(Vec<Stretch>),
    /// The paths of another run on the same balls.
    Instead(Vec<Stretch>),
    /// Only the layout.
    Hidden,
}

/// A painter that knows where the table is on the screen.
#[derive(Clone)]
pub struct Canvas {
    painter: Painter,
    origin: Pos2,
    /// Points a metre.
    scale: f64,
}

impl Canvas {
    pub fn fitting(ui: &Ui, rect: Rect, boundary: &Boundary) -> Self {
        let half = table::half_extent(boundary);
        let scale = (f64::from(rect.width()) / half.x).min(f64::from(rect.height()) / half.y).max(1e-3) / 2.0;
        Self { painter: ui.painter_at(rect), origin: rect.center(), scale }
    }

    /// The same, magnified by e to the `zoom` about `centre`.
    pub fn seen(&self, zoom: f64, centre: DVec2) -> Self {
        let zoomed = Self { scale: self.scale * crate::sim::math::exp(zoom), ..self.clone() };
        Self { origin: zoomed.to_screen(-centre), ..zoomed }
    }

    pub fn faded(&self, opacity: f32) -> Self {
        let mut faded = self.clone();
        faded.painter.multiply_opacity(opacity);
        faded
    }

    pub fn painter(&self) -> &Painter {
        &self.painter
    }

    pub fn length(&self, metres: f64) -> f32 {
        (metres * self.scale) as f32
    }

    pub fn to_screen(&self, point: DVec2) -> Pos2 {
        self.origin + vec2(self.length(point.x), -self.length(point.y))
    }

    pub fn to_table(&self, point: Pos2) -> DVec2 {
        DVec2::new((point.x - self.origin.x).into(), (self.origin.y - point.y).into()) / self.scale
    }

    fn all_to_screen(&self, points: &[DVec2]) -> Vec<Pos2> {
        points.iter().map(|&point| self.to_screen(point)).collect()
    }

    pub fn paint(&self, state: &State, overlay: Option<&Overlay>, look: &Arrangement) {
        let a = state.a();
        let preview = &state.preview;
        self.paint_marks(&a.furniture);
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
            self.painter.circle(self.to_screen(place), 2.6, rgb(table::CLOTH), Stroke::new(1.2, rgb(ink.on_dark)));
        }
        // Where each starts, which is what can be dragged.
        for ((ball, body), ink) in a.shot.scene.balls.iter().zip(&a.shot.run.bodies).zip(&a.inks) {
            self.painter.circle_filled(
                self.to_screen(ball.place),
                self.length(body.radius),
                rgb(ink.on_dark).gamma_multiply(0.25),
            );
        }
        for (trail, ink) in preview.track.iter().flat_map(|track| &track.balls).zip(&a.inks) {
            let square = Rect::from_center_size(self.to_screen(trail.at(state.cursor)), vec2(15.0, 15.0));
            self.painter.rect_stroke(square, 1.0, Stroke::new(1.5, rgb(ink.on_dark)), egui::StrokeKind::Middle);
        }
        balls::paint(self, state, state.cursor, look);
        if let Some(event) = state.selected.map(|index| &a.shot.run.events[index]) {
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

    /// Its paths, and a ring where each ball is now. A pin is all in its own colour.
    fn paint_ghost(&self, state: &State, ghost: &Traced) {
        let inks = state.pin_shown_by(ghost).map_or(ghost.inks.clone(), |(_, ink)| vec![ink; ghost.inks.len()]);
        self.paint_paths(drawn_stretches(state, ghost), &inks, true);
        for (ball, body) in ghost.shot.run.bodies.iter().enumerate().filter(|(ball, _)| is_drawn(state, ghost, *ball)) {
            let (motion, doing) = ghost.shot.run.state_at(ball, state.cursor);
            if doing.in_play() {
                let stroke = Stroke::new(1.2, rgb(inks[ball].on_dark).gamma_multiply(0.7));
                self.painter.circle_stroke(
                    self.to_screen(motion.position.truncate()),
                    self.length(body.radius),
                    stroke,
                );
            }
        }
    }

    pub fn paint_marks(&self, marks: &[Mark]) {
        for mark in marks {
            self.painter.add(match mark {
                Mark::Area(corners, fill) => {
                    Shape::convex_polygon(self.all_to_screen(corners), rgb(*fill), Stroke::NONE)
                }
                Mark::Disc(centre, radius, fill) => {
                    Shape::circle_filled(self.to_screen(*centre), self.length(*radius).max(1.2), rgb(*fill))
                }
                Mark::Line(ends, width, colour) => {
                    Shape::line(self.all_to_screen(ends), Stroke::new(*width, rgb(*colour)))
                }
            });
        }
    }

    pub fn paint_track(&self, track: &Track, inks: &[palette::Ink], radius: f32) {
        const MOST_DOTS: usize = 1500;
        for (trail, ink) in track.balls.iter().zip(inks) {
            for sample in trail.samples.iter().step_by((trail.samples.len() * inks.len()).div_ceil(MOST_DOTS).max(1)) {
                self.painter.circle_filled(
                    self.to_screen(sample.position),
                    radius,
                    rgb(ink.on_dark).gamma_multiply(0.75),
                );
            }
        }
    }

    pub fn paint_paths<'a>(
        &self,
        stretches: impl IntoIterator<Item = &'a Stretch>,
        inks: &[palette::Ink],
        ghost: bool,
    ) {
        // A break's paths would hide its balls at full strength.
        let strength = if inks.len() > 6 { 0.6 } else { 0.95 } * if ghost { 0.65 } else { 1.0 };
        for stretch in stretches.into_iter().filter(|stretch| {
            matches!(stretch.state, MotionState::Sliding | MotionState::Rolling | MotionState::Airborne)
        }) {
            let points = self.all_to_screen(&stretch.points);
            let colour = rgb(inks[stretch.ball].on_dark).gamma_multiply(strength);
            if !Rect::from_points(&points).expand(2.0).intersects(self.painter.clip_rect()) {
                continue;
            }
            match stretch.state {
                _ if ghost => self.painter.extend(Shape::dashed_line(&points, Stroke::new(1.2, colour), 6.0, 5.0)),
                MotionState::Airborne => self.painter.extend(Shape::dotted_line(&points, colour, 5.0, 1.5)),
                // Chord by chord, since a mitred corner at a rebound would be a spike.
                state => self.painter.extend(points.windows(2).map(|ends| {
                    Shape::line_segment([ends[0], ends[1]], Stroke::new(table::path_width(state), colour))
                })),
            }
        }
    }

    pub fn paint_arrowhead(&self, middle: Pos2, direction: Vec2, size: f32, colour: Color32) {
        let along = direction.normalized() * size;
        let corners = vec![middle + 1.3 * along, middle - along + along.rot90(), middle - along - along.rot90()];
        self.painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    }

    /// White text on a dark plate, kept within the picture.
    pub fn tag(&self, centre: Pos2, text: String) {
        let text = self.painter.layout_no_wrap(text, FontId::proportional(12.0), Color32::WHITE);
        let size = text.size() + vec2(8.0, 4.0);
        let plate = Rect::from_center_size(self.painter.clip_rect().shrink2(size / 2.0).clamp(centre), size);
        self.painter.rect_filled(plate, 3.0, Color32::from_black_alpha(190));
        self.painter.galley(plate.min + vec2(4.0, 2.0), text, Color32::WHITE);
    }

    pub fn paint_aim(&self, from: DVec2, to: DVec2) {
        let from = self.to_screen(from);
        let to = self.to_screen(to);
        let colour = rgb(table::AIM);
        let along = (to - from).normalized();
        self.painter.line_segment([from + along * 10.0, to], Stroke::new(1.5, colour));
        self.paint_arrowhead(to, along, 6.0, colour);
    }
}

fn is_drawn(state: &State, traced: &Traced, ball: usize) -> bool {
    state.isolated.as_ref().is_none_or(|id| id == traced.shot.id(ball))
}

pub fn drawn_stretches<'a>(state: &'a State, traced: &'a Traced) -> impl Iterator<Item = &'a Stretch> {
    traced.stretches.iter().filter(|stretch| is_drawn(state, traced, stretch.ball))
}

/// The listed events that are marked on the table, each with its place.
pub fn marked_events(state: &State) -> impl Iterator<Item = (usize, DVec2)> {
    const MOST_MARKS: usize = 200;
    let run = &state.a().shot.run;
    let events = state.listed.iter().take(MOST_MARKS).map(|&index| (index, &run.events[index]));
    let marked = events.filter(|(_, event)| event.kind != EventKind::Slate);
    marked.map(|(index, event)| (index, run.place_at(event.ball.into(), event.t)))
}
