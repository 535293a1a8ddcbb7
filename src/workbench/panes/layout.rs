//! Where the balls start, typed exactly, and the scene's name and note.

use egui::{TextEdit, Ui};
use glam::DVec2;

use super::{kinds, widgets};
use crate::lab::setup;
use crate::sim::model::{BALL_INPUTS, Ball, Edge, Rail, Scene};
use crate::workbench::state::{Action, State};

/// One ball's start.
pub fn show(ui: &mut Ui, state: &State, offers_kinds: bool, actions: &mut Vec<Action>) {
    let scene = state.scene();
    let id = egui::Id::unique("layout ball");
    let index = ui.data(|data| data.get_temp(id)).filter(|index| *index < scene.balls.len()).unwrap_or(0);
    let Some(ball) = scene.balls.get(index) else {
        ui.weak("Right-click the table to add a ball.");
        return;
    };
    ui.horizontal(|ui| {
        let balls = scene.ball_ids().map(str::to_owned).zip(0_usize..);
        if let Some(chosen) = widgets::choose(ui, "Ball to place", &ball.id, balls) {
            ui.data_mut(|data| data.insert_temp(id, chosen));
        }
        if offers_kinds {
            kinds::choice(ui, state, index, actions);
        }
        ui.menu_button("Freeze to", |ui| freezing(ui, scene, index, actions));
    });
    ui.horizontal(|ui| state.unit.choose(ui, "Unit of places", actions));
    let (place_inputs, motion_inputs) = BALL_INPUTS.split_at(2);
    let key_of = |field: &str| format!("balls.{}.{field}", ball.id);
    ui.horizontal(|ui| {
        for (axis, spec) in place_inputs.iter().enumerate() {
            let key = key_of(spec.key);
            ui.label(spec.label);
            let typed = state.unit.along(axis, &scene.params).edit(ui, &key, ball.place[axis], 0.001);
            actions.extend(typed.map(|metres| Action::set(key, metres)));
        }
    });
    for spec in place_inputs {
        widgets::complaint(ui, state, &key_of(spec.key));
    }
    // A ball that is struck starts at rest on the cloth, so it has only its place.
    if scene.strike.is_none_or(|strike| strike.ball != index) {
        let start = Ball { z: Some(ball.state(scene.body(index).radius).position.z), ..ball.clone() };
        for spec in motion_inputs {
            widgets::input(ui, state, (&key_of(spec.key), spec), &start, None, actions);
        }
    }
    widgets::complaint(ui, state, &format!("balls.{}", ball.id));
}

/// The items of a menu that moves a ball until it touches a rail, or one of the nearest balls.
pub fn freezing(ui: &mut Ui, scene: &Scene, ball: usize, actions: &mut Vec<Action>) {
    const MAX_BALLS: usize = 6;
    let mut item = |ui: &mut Ui, label: String, place: DVec2| {
        if ui.button(label).clicked() {
            actions.push(Action::place(&scene.balls[ball].id, place));
        }
    };
    if scene.params.table.edge != Edge::Open {
        for &rail in Rail::ALL {
            item(ui, format!("The {rail}"), setup::frozen_to_rail(scene, ball, rail));
        }
    }
    let distance = |other: &usize| scene.balls[*other].place.distance(scene.balls[ball].place);
    let mut others: Vec<usize> = (0..scene.balls.len()).filter(|&other| other != ball).collect();
    others.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    for &other in others.iter().take(MAX_BALLS) {
        item(ui, format!("Ball {}", scene.balls[other].id), setup::frozen_to_ball(scene, ball, other));
    }
}

pub fn name_and_note(ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
    let mut name = scene.name.clone();
    let mut note = scene.note.clone();
    let name_box = TextEdit::singleline(&mut name).hint_text("Name").desired_width(f32::INFINITY);
    widgets::named(&ui.add(name_box), "Name of the shot");
    let note_box = TextEdit::multiline(&mut note).hint_text("Note").desired_width(f32::INFINITY).desired_rows(1);
    widgets::named(&ui.add(note_box), "Note on the shot");
    if name != scene.name || note != scene.note {
        actions.push(Action::Replace(Scene { name, note, ..scene.clone() }.into()));
    }
}
