//! A ruler of one or two legs, with their lengths, their headings and the angle between them.

use egui::{Color32, Response, Stroke, vec2};
use glam::DVec2;

use super::Canvas;
use super::drag::PICK;
use crate::sim::math::{degrees_of, fixed};
use crate::workbench::state::State;

const MAX_POINTS: usize = 3;

#[derive(Default)]
pub struct Ruler {
    pub is_out: bool,
    points: Vec<DVec2>,
    /// The point that is being dragged.
    held: Option<usize>,
}

impl Ruler {
    pub fn toggle(&mut self) {
        *self = Self { is_out: !self.is_out, ..Self::default() };
    }

    fn add(&mut self, point: DVec2) {
        if self.points.len() == MAX_POINTS {
            self.points.clear();
        }
        self.points.push(point);
    }

    /// A click adds a point. A drag moves one, or else lays a new ruler.
    pub(super) fn follow(&mut self, response: &Response, canvas: &Canvas, state: &State) {
        let Some(pointer) = response.interact_pointer_pos() else { return };
        let point = snapped(canvas, state, pointer);
        if response.clicked() && self.points.last() != Some(&point) {
            self.add(point);
        }
        if response.drag_started() {
            let origin = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let near = self.points.iter().position(|&point| canvas.to_screen(point).distance(origin) < PICK);
            if near.is_none() {
                self.points = vec![snapped(canvas, state, origin), point];
            }
            self.held = near.or(Some(1));
        }
        if let Some(held) = self.held.and_then(|held| self.points.get_mut(held))
            && response.dragged()
        {
            *held = point;
        }
    }

    /// Each with where it goes.
    pub fn labels(&self, state: &State) -> Vec<(DVec2, String)> {
        let scale = state.unit.of_distances(&state.a().shot.scene.params);
        let leg = |&[from, to]: &[DVec2; 2]| {
            (from.midpoint(to), format!("{} at {}°", scale.text(from.distance(to), 4), fixed(degrees_of(to - from), 1)))
        };
        let corner = |&[first, corner, last]: &[DVec2; 3]| {
            let [one, other] = [first - corner, last - corner];
            (corner, fixed(degrees_of(DVec2::new(one.dot(other), one.perp_dot(other).abs())), 1) + "°")
        };
        self.points.array_windows().map(leg).chain(self.points.array_windows().map(corner)).collect()
    }

    pub(super) fn paint(&self, canvas: &Canvas, state: &State) {
        let painter = canvas.painter();
        let stroke = Stroke::new(1.5, Color32::WHITE);
        for &[from, to] in self.points.array_windows() {
            painter.line_segment([from, to].map(|point| canvas.to_screen(point)), stroke);
        }
        for &point in &self.points {
            painter.circle(canvas.to_screen(point), 3.5, Color32::BLACK, stroke);
        }
        for (place, text) in self.labels(state) {
            canvas.tag(canvas.to_screen(place) - vec2(0.0, 16.0), text);
        }
        let hint = match self.points.len() {
            0 | 1 => "Click two points, or drag. It snaps to balls and contacts.",
            2 => "Click a third point for an angle.",
            _ => return,
        };
        canvas.tag(painter.clip_rect().center_top() + vec2(0.0, 12.0), hint.into());
    }
}

/// The nearest ball or contact if one is near, and otherwise the point itself.
fn snapped(canvas: &Canvas, state: &State, pointer: egui::Pos2) -> DVec2 {
    let run = &state.a().shot.run;
    let balls = (0..run.bodies.len())
        .flat_map(|ball| [0.0, state.playback.cursor, run.duration].map(|time| run.place_at(ball, time)));
    let contacts = super::canvas::marked_events(state).map(|(_, place)| place);
    let distance = |place: &DVec2| canvas.to_screen(*place).distance(pointer);
    let nearest = balls.chain(contacts).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.filter(|place| distance(place) < PICK).unwrap_or(canvas.to_table(pointer))
}
