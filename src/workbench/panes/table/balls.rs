//! Paints the balls at one moment, with their spin, and on request their velocity and slip.

use egui::{Align2, Color32, FontId, Pos2, Shape, Stroke, vec2};
use glam::{DVec2, DVec3};

use super::Canvas;
use crate::output::figure::{palette, table};
use crate::sim::math::heading;
use crate::sim::model::BallState;
use crate::workbench::panes::arrangement::Arrangement;
use crate::workbench::panes::theme::rgb;
use crate::workbench::state::State;

/// An arrow reaches as far as its velocity would in this time, s.
const ARROW_TIME: f64 = 0.15;
pub const SLIP: palette::Rgb = palette::ORANGE.on_dark;

pub fn paint(canvas: &Canvas, state: &State, time: f64, look: &Arrangement) {
    let only = state.playback.isolated_in(state.a());
    let faded = canvas.faded(0.3);
    for ball in 0..state.a().inks.len() {
        paint_ball(if only.is_none_or(|only| only == ball) { canvas } else { &faded }, state, ball, time, look);
    }
}

/// A ball in the air is drawn larger, away from its shadow, with its height.
fn paint_ball(canvas: &Canvas, state: &State, ball: usize, time: f64, look: &Arrangement) {
    let painter = canvas.painter();
    let traced = state.a();
    let (motion, doing) = traced.shot.run.state_at(ball, time);
    let body = &traced.shot.run.bodies[ball];
    let ink = traced.inks[ball];
    let place = canvas.to_screen(motion.position.truncate());
    let height = motion.position.z - body.radius;
    let radius = canvas.length(body.radius).max(2.5);
    if !doing.in_play() {
        painter.circle_filled(place, 0.6 * radius, rgb(ink.on_dark).gamma_multiply(0.6));
        return;
    }
    let shadow = place + vec2(1.0, 1.5) + vec2(0.4, 0.6) * canvas.length(height);
    painter.circle_filled(shadow, radius, Color32::from_black_alpha(90));
    let radius = radius * (1.0 + 3.0 * height.min(0.5) as f32);
    painter.circle(place, radius, rgb(table::ball_fill(ink)), Stroke::new(0.8, Color32::from_black_alpha(150)));
    let id = traced.shot.id(ball);
    if id.parse().is_ok_and(|number: u8| (9..=15).contains(&number)) {
        painter.circle_stroke(place, 0.85 * radius, Stroke::new(0.22 * radius, Color32::WHITE));
    }
    if height > 0.001 {
        let text = state.unit.of_gaps(&traced.shot.scene.params).text(height, 2);
        painter.text(
            place - vec2(0.0, radius + 2.0),
            Align2::CENTER_BOTTOM,
            text,
            FontId::proportional(11.0),
            Color32::WHITE,
        );
    }
    let marking = if ink == palette::BLACK { Color32::WHITE } else { Color32::BLACK };
    let has_spin = state.runs.shown_audit().is_none_or(|audit| audit.log.has_spin());
    if look.shows_spin && has_spin && motion.spin != DVec3::ZERO && time > 0.0 {
        paint_spots(canvas, place, radius, traced.orientation(ball, time), marking.gamma_multiply(0.8));
        paint_side_spin(canvas, place, radius + 3.5, motion.spin.z * body.radius);
    } else if id.len() <= 2 && radius > 5.5 {
        painter.text(place, Align2::CENTER_CENTER, id, FontId::proportional((1.3 * radius).min(24.0).round()), marking);
    }
    if look.shows_velocity {
        paint_arrow(canvas, &motion, motion.velocity.truncate(), Color32::WHITE);
    }
    if look.shows_slip && has_spin {
        paint_arrow(canvas, &motion, motion.slip(body.radius), rgb(SLIP));
    }
}

/// Six, as on a practice ball. Those on its upper half show.
fn paint_spots(canvas: &Canvas, centre: Pos2, radius: f32, orientation: glam::DQuat, colour: Color32) {
    let spots = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|axis| orientation * axis);
    for spot in spots.filter(|spot| spot.z > 0.0) {
        let size = 0.26 * radius * (spot.z as f32).sqrt();
        canvas.painter().circle_filled(centre + 0.85 * radius * vec2(spot.x as f32, -spot.y as f32), size, colour);
    }
}

/// Spots blur at speed, so side spin also has an arc, which is longer for a faster surface.
fn paint_side_spin(canvas: &Canvas, centre: Pos2, radius: f32, surface_speed: f64) {
    /// m/s
    const SLOWEST: f64 = 0.03;
    const HALF_WAY_ROUND: f64 = 1.0;
    if surface_speed.abs() < SLOWEST {
        return;
    }
    let degrees = 330.0 * surface_speed / (surface_speed.abs() + HALF_WAY_ROUND) + 20.0 * surface_speed.signum();
    let on_the_arc = |angle: f64| centre + radius * vec2(heading(angle).x as f32, -heading(angle).y as f32);
    let arc: Vec<Pos2> = crate::sim::math::spaced(90.0, 90.0 + degrees, 16).map(on_the_arc).collect();
    let colour = rgb(table::AIM);
    canvas.paint_arrowhead(arc[15], arc[15] - arc[14], 3.0, colour);
    canvas.painter().add(Shape::line(arc, Stroke::new(1.2, colour)));
}

fn paint_arrow(canvas: &Canvas, motion: &BallState, velocity: DVec2, colour: Color32) {
    let from = motion.position.truncate();
    let [from, to] = [from, from + ARROW_TIME * velocity].map(|point| canvas.to_screen(point));
    if from.distance(to) > 1.0 {
        canvas.painter().line_segment([from, to], Stroke::new(1.8, colour));
        canvas.paint_arrowhead(to, to - from, 4.0, colour);
    }
}
