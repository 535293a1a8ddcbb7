//! What can be picked up on the table, and what dragging it does.

use egui::{Pos2, Response, Ui, Vec2};
use glam::DVec2;

use super::hover::Passage;
use super::viewport::{Grip, Viewport};
use super::{Canvas, targets};
use crate::lab::tuning;
use crate::sim::math::{degrees_of, heading};
use crate::sim::model::{Scene, Strike};
use crate::workbench::panes::aiming;
use crate::workbench::state::{Action, Source, State, Tune};

/// How near the pointer must be to pick something, points.
pub const PICK: f32 = 9.0;
/// The arrow's length for each unit of the square root of the cue's speed, in half table lengths.
const ARROW_SCALE: f64 = 0.16;

pub fn aim_arrow(scene: &Scene) -> Option<(DVec2, DVec2)> {
    let strike = scene.strike?;
    let from = scene.balls[strike.ball].place;
    let length = ARROW_SCALE * strike.speed.max(0.1).sqrt() * scene.params.table.length / 2.0;
    Some((from, from + heading(strike.aim_deg) * length))
}

pub fn grip_at(canvas: &Canvas, state: &State, pointer: Pos2) -> Option<Grip> {
    if state.runs.shown_audit().is_some() {
        return None;
    }
    let scene = state.scene();
    if aim_arrow(scene).is_some_and(|(_, tip)| canvas.to_screen(tip).distance(pointer) < PICK) {
        return Some(Grip::Aim);
    }
    let point = canvas.to_table(pointer);
    let outside = |ball: &usize| scene.balls[*ball].place.distance(point) - scene.body(*ball).radius;
    let nearest = (0..scene.balls.len()).min_by(|a, b| outside(a).total_cmp(&outside(b)));
    if let Some(ball) = nearest.filter(|ball| canvas.length(outside(ball)) < PICK / 2.0) {
        return Some(Grip::Ball(ball, scene.balls[ball].place - point));
    }
    if state.runs.source_a != Source::Live {
        return None;
    }
    let distances =
        targets::handles(state).into_iter().map(|(spot, place)| (spot, canvas.length(place.distance(point))));
    let (spot, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (distance < PICK).then_some(Grip::Spot(spot))
}

/// A path can be picked up only to be taken to a pocket.
fn path_at(canvas: &Canvas, state: &State, pointer: Pos2) -> Option<Grip> {
    let point = canvas.to_table(pointer);
    let spot = Passage::near(canvas, state, point)?.next_spot(state)?;
    (!state.a().boundary.pockets.is_empty()).then_some(Grip::Path(spot, point))
}

/// To a tenth of a millimetre, so that a saved scene stays readable.
pub fn rounded(place: DVec2) -> DVec2 {
    (place * 1e4).round() / 1e4
}

/// A coordinate that is near a whole or a half diamond goes to it.
pub fn snapped(canvas: &Canvas, scene: &Scene, point: DVec2) -> DVec2 {
    const REACH: f32 = 4.0;
    let nearest = scene.params.at_diamonds((2.0 * scene.params.in_diamonds(point)).round() / 2.0);
    let snap = |axis: usize| {
        if canvas.length((nearest[axis] - point[axis]).abs()) <= REACH { nearest[axis] } else { point[axis] }
    };
    DVec2::new(snap(0), snap(1))
}

pub fn follow(
    ui: &Ui,
    response: &Response,
    canvas: &Canvas,
    state: &State,
    camera: &mut Viewport,
    actions: &mut Vec<Action>,
) {
    let scene = state.scene();
    if response.drag_started() {
        camera.grip = ui
            .input(|input| input.pointer.press_origin())
            .and_then(|origin| grip_at(canvas, state, origin).or_else(|| path_at(canvas, state, origin)));
    }
    if let Some(grip) = response.hover_pos().and_then(|pointer| grip_at(canvas, state, pointer)) {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
        if let Grip::Spot(spot) = grip
            && !response.dragged()
        {
            response.clone().on_hover_text_at_pointer(targets::describe(state, spot));
        }
    }
    let Some(pointer) = response.interact_pointer_pos() else { return };
    let point = canvas.to_table(pointer);
    if let Some(Grip::Path(spot, from)) = camera.grip {
        let pocket = tuning::pocket_at(scene, point);
        if response.dragged() {
            targets::paint_drag_to_a_pocket(canvas, state, [from, point], pocket);
        } else if response.drag_stopped() && pocket.is_some() && spot.ball < scene.balls.len() {
            actions.push(Tune::WantAt(spot, point).into());
        }
        return;
    }
    if response.drag_delta() == Vec2::ZERO {
        return;
    }
    let moved = point - canvas.to_table(pointer - response.drag_delta());
    match (camera.grip, scene.strike) {
        (Some(Grip::Ball(ball, offset)), _) if ball < scene.balls.len() => {
            let room = scene.params.half_size() - scene.body(ball).radius;
            actions.push(Action::place(&scene.balls[ball].id, rounded(point + offset).clamp(-room, room)));
        }
        (Some(Grip::Spot(spot)), _) if spot.ball < scene.balls.len() => {
            actions.push(Tune::WantAt(spot, snapped(canvas, scene, point)).into());
        }
        (Some(Grip::Aim), Some(strike)) if ui.input(|input| input.modifiers.command) => {
            let leftwards = canvas.length(heading(strike.aim_deg).perp_dot(moved));
            actions.push(aiming::aim(strike.aim_deg + aiming::FINE * f64::from(leftwards)));
        }
        (Some(Grip::Aim), Some(strike)) => {
            actions.push(stroke_to(point, scene, &strike, ui.input(|input| input.modifiers.shift)));
        }
        _ => camera.centre -= moved,
    }
}

/// The stroke whose arrow ends at a point.
fn stroke_to(point: DVec2, scene: &Scene, strike: &Strike, keeps_speed: bool) -> Action {
    let to_hundredths = |value: f64| (value * 100.0).round() / 100.0;
    let arrow = point - scene.balls[strike.ball].place;
    let mut values = vec![("strike.aim_deg".into(), to_hundredths(degrees_of(arrow)).into())];
    if !keeps_speed {
        let root = arrow.length() / (ARROW_SCALE * scene.params.table.length / 2.0);
        values.push(("strike.speed".into(), to_hundredths(root * root).min(scene.params.cue.top_speed).into()));
    }
    Action::Set(values)
}
