//! The menu that a right click on the table opens.

use egui::Ui;
use glam::DVec2;

use super::viewport::Grip;
use super::{Canvas, drag};
use crate::lab::setup::{self, AimedHit};
use crate::sim::model::{Edge, Rail, Scene, Strike};
use crate::workbench::panes::{aiming, layout};
use crate::workbench::state::{Action, State};

/// Each with how far to the left of the ball's centre the line passes.
const HITS: [(&str, f64); 7] = [
    ("Quarter ball, left", 0.75),
    ("Half ball, left", 0.5),
    ("Three-quarter ball, left", 0.25),
    ("Full ball", 0.0),
    ("Three-quarter ball, right", -0.25),
    ("Half ball, right", -0.5),
    ("Quarter ball, right", -0.75),
];

pub fn show(ui: &mut Ui, canvas: &Canvas, state: &State, point: DVec2, actions: &mut Vec<Action>) {
    let scene = state.scene();
    if let Some(Grip::Ball(ball, _)) = drag::grip_at(canvas, state, canvas.to_screen(point)) {
        let id = &scene.balls[ball].id;
        if state.playback.isolated.as_ref() == Some(id) {
            item(ui, "Show every ball", Action::Isolate(None), actions);
        } else {
            item(ui, "Show only this ball", Action::Isolate(Some(id.clone())), actions);
        }
        return for_a_ball(ui, scene, ball, actions);
    }
    let rail = Rail::nearest(point, &scene.params);
    let is_on_the_rail = scene.params.table.edge != Edge::Open && rail.clearance(point, &scene.params) < 0.0;
    if !is_on_the_rail {
        item(ui, "Add a ball here", Action::AddBall(drag::rounded(point)), actions);
    }
    let Some(strike) = &scene.strike else { return };
    item(ui, "Aim here", aim_at(scene, strike, point), actions);
    if is_on_the_rail {
        let diamond = (2.0 * scene.params.in_diamonds(point)[rail.axis()]).round() / 2.0;
        item(
            ui,
            &format!("Aim at diamond {diamond}"),
            aiming::aim(setup::aim_at_diamond(scene, strike, rail, diamond)),
            actions,
        );
    }
}

fn for_a_ball(ui: &mut Ui, scene: &Scene, ball: usize, actions: &mut Vec<Action>) {
    if let Some(strike) = scene.strike.filter(|strike| strike.ball != ball) {
        ui.menu_button("Aim at this ball", |ui| {
            for (label, offset) in HITS {
                item(ui, label, aiming::aim(AimedHit { ball, offset }.aim(scene, &strike)), actions);
            }
        });
    }
    ui.menu_button("Freeze this ball to", |ui| layout::freezing(ui, scene, ball, actions));
    item(ui, "Strike this ball", Action::StrikeBall(ball), actions);
    item(ui, "Remove this ball", Action::RemoveBall(ball), actions);
}

fn aim_at(scene: &Scene, strike: &Strike, point: DVec2) -> Action {
    aiming::aim(setup::aim_at_point(scene, strike, point))
}

fn item(ui: &mut Ui, label: &str, action: Action, actions: &mut Vec<Action>) {
    if ui.button(label).clicked() {
        actions.push(action);
    }
}
