//! Paints the table and what is on it.

use egui::{Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};
use glam::DVec2;

use crate::output::figure::palette;
use crate::output::figure::paths::Stretch;
use crate::output::figure::table::{self, Mark};
use crate::sim::model::{Boundary, MotionState};
use crate::sim::run::EventKind;
use crate::track::Track;
use crate::workbench::jobs::Traced;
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
    pub painter: Painter,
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

    pub fn all_to_screen(&self, points: &[DVec2]) -> Vec<Pos2> {
        points.iter().map(|&point| self.to_screen(point)).collect()
    }

    /// A run's paths, and a ring where each ball is now. A pin is all in its own colour.
    pub fn paint_ghost(&self, state: &State, ghost: &Traced) {
        let inks = state.runs.pin_shown_by(ghost).map_or(ghost.inks.clone(), |(_, ink)| vec![ink; ghost.inks.len()]);
        self.paint_paths(drawn_stretches(state, ghost), &inks, true);
        for (ball, body) in ghost.shot.run.bodies.iter().enumerate().filter(|(ball, _)| is_drawn(state, ghost, *ball)) {
            let (motion, doing) = ghost.shot.run.state_at(ball, state.playback.cursor);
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
        const MAX_DOTS: usize = 1500;
        for (ball_track, ink) in track.balls.iter().zip(inks) {
            for sample in
                ball_track.samples.iter().step_by((ball_track.samples.len() * inks.len()).div_ceil(MAX_DOTS).max(1))
            {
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
    state.playback.isolated.as_ref().is_none_or(|id| id == traced.shot.id(ball))
}

pub fn drawn_stretches<'a>(state: &'a State, traced: &'a Traced) -> impl Iterator<Item = &'a Stretch> {
    traced.stretches.iter().filter(|stretch| is_drawn(state, traced, stretch.ball))
}

/// The listed events that are marked on the table, each with its place.
pub fn marked_events(state: &State) -> impl Iterator<Item = (usize, DVec2)> {
    const MAX_MARKS: usize = 200;
    let run = &state.a().shot.run;
    let events = state.playback.listed.iter().take(MAX_MARKS).map(|&index| (index, &run.events[index]));
    let marked = events.filter(|(_, event)| event.kind != EventKind::Slate);
    marked.map(|(index, event)| (index, run.place_at(event.ball.into(), event.t)))
}
