//! The left panel: the table's constants, and under them the shot that is on it.

use egui::Ui;

use super::constants::{self, Constants};
use super::input_rows::{EFFECT_WIDTH, Rows, TICK_WIDTH};
use super::widgets::{self, section};
use super::{kinds, layout, stroke};
use crate::sim::model::{BallGroup, Edge, Game, GameState, RACK_INPUTS, Scene, Strike};
use crate::workbench::state::{Action, Page, State};

pub fn width(state: &State, is_narrow: bool) -> f32 {
    let extra = if state.page() == Page::Targets { TICK_WIDTH + EFFECT_WIDTH } else { 0.0 };
    extra + if is_narrow { 286.0 } else { 316.0 }
}

/// Whether a scene is of bowling, curling or the like, or uses what was made for those.
fn is_beyond_billiards(scene: &Scene) -> bool {
    let is_released = |strike: Strike| strike.roll > 0.0 || strike.roll_deg != 0.0 || strike.adjust.is_some();
    scene.params.table.edge == Edge::Open || !scene.kinds.is_empty() || scene.strike.is_some_and(is_released)
}

pub fn show(
    ui: &mut Ui,
    state: &State,
    constants: &mut Constants,
    shows_every_control: bool,
    actions: &mut Vec<Action>,
) {
    let scene = state.scene();
    let scale = state.tuning.selected_measure(scene).map(|measure| state.unit.of_measure(&measure, &scene.params));
    let rows = &Rows { state, scale };
    ui.add_space(6.0);
    constants::header(ui, state, actions);
    ui.add_space(2.0);
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        constants.show(ui, rows, actions);
        ui.add_space(6.0);
        ui.separator();
        shot(ui, rows, shows_every_control || is_beyond_billiards(scene), actions);
    });
}

fn shot(ui: &mut Ui, rows: &Rows<'_>, is_beyond_billiards: bool, actions: &mut Vec<Action>) {
    let state = rows.state;
    let scene = state.scene();
    ui.horizontal(|ui| {
        ui.heading("This shot");
        ui.add(egui::Label::new(egui::RichText::new(&scene.name).weak()).truncate());
    });
    if !state.footage.tracks.is_empty() {
        ui.horizontal(|ui| {
            ui.label("Measured");
            measured_shots(ui, state, actions);
        });
    }
    section(ui, "Stroke", false, true, |ui| {
        stroke::show(ui, rows, actions);
        if is_beyond_billiards {
            stroke::release(ui, rows, actions);
        }
    });
    if let Some(rack) = &scene.rack {
        section(ui, "Rack", false, true, |ui| {
            RACK_INPUTS.iter().for_each(|spec| rows.input(ui, spec, rack, None, actions))
        });
    }
    for (index, (name, _)) in scene.kinds.iter().enumerate() {
        section(ui, &format!("Kind: {name}"), false, false, |ui| kinds::properties(ui, state, index, actions));
    }
    section(ui, "Layout", false, false, |ui| layout::show(ui, state, is_beyond_billiards, actions));
    section(ui, "Rules, name and note", false, false, |ui| {
        ui.horizontal(|ui| game(ui, state, actions));
        // The Targets page has them under the table.
        if state.page() != Page::Targets {
            layout::name_and_note(ui, scene, actions);
        }
    });
}

fn game(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let present = state.scene().game.as_ref();
    let colours = state.scene().game.as_ref().map(|game| game.colours.clone()).unwrap_or_default();
    let games = Game::ALL
        .iter()
        .map(|&rules| (rules.to_string(), Some(GameState { colours: colours.clone(), ..GameState::new(rules) })));
    let mut chosen = widgets::choose(
        ui,
        "Game",
        present.map_or("no rules", |game| game.rules.name()),
        [("no rules".into(), None)].into_iter().chain(games),
    );
    ui.spacing_mut().combo_width = 60.0;
    if let Some(game) = present.filter(|game| game.rules == Game::EightBall) {
        let groups = [None, Some(BallGroup::Solids), Some(BallGroup::Stripes)]
            .map(|group| (group.map_or("open", BallGroup::name).into(), Some(GameState { group, ..game.clone() })));
        chosen = chosen.or(widgets::choose(ui, "Group", game.group.map_or("open", BallGroup::name), groups));
    } else if let Some(game) = present.filter(|game| game.rules == Game::Snooker) {
        let balls = [None].into_iter().chain(GameState::BALLS_ON.iter().copied().map(Some));
        let balls = balls
            .map(|on| (on.unwrap_or("lowest").into(), Some(GameState { on: on.map(str::to_owned), ..game.clone() })));
        chosen = chosen.or(widgets::choose(ui, "Ball on", game.on.as_deref().unwrap_or("lowest"), balls));
    }
    actions.extend(chosen.map(Action::Game));
}

fn measured_shots(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let present =
        state.footage.tracks.iter().position(|track| {
            state.editor.draft.track.as_ref().is_some_and(|shown| std::sync::Arc::ptr_eq(shown, track))
        });
    let name = |index: usize| format!("shot {}", state.footage.tracks[index].id);
    let shots = (0..state.footage.tracks.len()).map(|index| (name(index), index));
    actions.extend(
        widgets::choose(ui, "Measured shot", &present.map_or("choose".into(), name), shots).map(Action::Follow),
    );
    for (label, name, step) in [("←", "Previous shot", state.footage.tracks.len() - 1), ("→", "Next shot", 1)] {
        let button = ui.button(label).on_hover_text(name);
        widgets::named(&button, name);
        if button.clicked() {
            actions.push(Action::Follow((present.unwrap_or(0) + step) % state.footage.tracks.len()));
        }
    }
}
