//! The left panel: every input of the scene.

use egui::{CollapsingHeader, RichText, Ui};

use super::input_rows::{EFFECT_WIDTH, Rows, TICK_WIDTH};
use super::{kinds, layout, stroke, theme, widgets};
use crate::formats;
use crate::formats::native::builtin;
use crate::sim::model::{BallGroup, CushionModel, Edge, Game, GameState, Group, PARAMS, Scene, Strike};
use crate::workbench::state::{Action, State, View};

/// The sections below the stroke's, each with the groups of constants that it shows.
const SECTIONS: [(&str, &[Group]); 6] = [
    ("Cloth", &[Group::Cloth]),
    ("Ball", &[Group::Ball]),
    ("Cue", &[Group::Cue]),
    ("Table", &[Group::Table, Group::Pocket]),
    ("Curve", &[Group::Curve]),
    ("Solver", &[Group::Solver]),
];

pub fn width(state: &State, is_narrow: bool) -> f32 {
    let extra = if state.view == View::Targets { TICK_WIDTH + EFFECT_WIDTH } else { 0.0 };
    extra + if is_narrow { 272.0 } else { 300.0 }
}

/// Whether a scene is of bowling, curling or the like, or uses what was made for those.
fn is_beyond_billiards(scene: &Scene) -> bool {
    let is_released = |strike: Strike| strike.roll > 0.0 || strike.roll_deg != 0.0 || strike.adjust.is_some();
    scene.params.table.edge == Edge::Open || !scene.kinds.is_empty() || scene.strike.is_some_and(is_released)
}

pub fn show(ui: &mut Ui, state: &State, shows_every_control: bool, actions: &mut Vec<Action>) {
    let scene = state.scene();
    let scale = state.selected_measure().map(|measure| state.unit.of_measure(&measure, &scene.params));
    let rows = &Rows { state, scale };
    let is_beyond_billiards = shows_every_control || is_beyond_billiards(scene);
    ui.add_space(4.0);
    egui::Grid::new("choices").show(ui, |ui| {
        ui.label("Preset").on_hover_text(&scene.preset.note);
        actions.extend(presets(ui, state));
        ui.end_row();
        ui.label("Game");
        ui.horizontal(|ui| game(ui, state, actions));
        ui.end_row();
        if !state.tracks.is_empty() {
            ui.label("Measured");
            ui.horizontal(|ui| measured_shots(ui, state, actions));
            ui.end_row();
        }
    });
    ui.separator();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        if state.view == View::Impact {
            every_cushion(ui, state, actions);
        } else if scene.params.table.edge != Edge::Open
            || !(scene.fixtures.walls.is_empty() && scene.fixtures.noses.is_empty())
        {
            // The model itself has its switch in the menu bar.
            constants(ui, rows, "Cushion", &[Group::Model(scene.params.cushion.model), Group::Cushion], true, actions);
        }
        section(ui, "Strike", false, true, |ui| {
            stroke::show(ui, rows, actions);
            if is_beyond_billiards {
                stroke::release(ui, rows, actions);
            }
        });
        let curves = scene.kinds.iter().any(|(_, kind)| kind.curve.is_some_and(|curve| curve != 0.0));
        for (title, groups) in SECTIONS {
            if curves || groups != [Group::Curve] {
                constants(ui, rows, title, groups, groups == [Group::Cloth], actions);
            }
        }
        for (index, (name, _)) in scene.kinds.iter().enumerate() {
            section(ui, &format!("Kind: {name}"), false, false, |ui| kinds::properties(ui, state, index, actions));
        }
        section(ui, "Layout", false, false, |ui| layout::show(ui, state, is_beyond_billiards, actions));
        // The Targets view has them under the table.
        if state.view != View::Targets {
            ui.separator();
            layout::name_and_note(ui, scene, actions);
        }
    });
}

/// The presets that the user has opened or saved, and then the built-in ones.
fn presets(ui: &mut Ui, state: &State) -> Option<Action> {
    let present = &state.scene().preset.name;
    let list = |ui: &mut Ui| {
        let mut chosen = None;
        for path in &state.recent.presets {
            let name = formats::stem(path);
            if ui.selectable_label(name == *present, name).on_hover_text(path.display().to_string()).clicked() {
                chosen = Some(Action::Reopen(path.clone()));
            }
        }
        if !state.recent.presets.is_empty() {
            ui.separator();
        }
        for name in builtin::preset_names() {
            if ui.selectable_label(name == present, name).clicked() {
                chosen = builtin::preset(name).ok().map(|preset| Action::Adopt(preset.into()));
            }
        }
        chosen
    };
    let combo = egui::ComboBox::from_id_salt("Preset").selected_text(present).height(480.0).truncate().width(170.0);
    let combo = combo.show_ui(ui, list);
    widgets::named(&combo.response, "Preset");
    combo.inner.flatten()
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
        present.map_or("none", |game| game.rules.name()),
        [("none".into(), None)].into_iter().chain(games),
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
    let present = state
        .tracks
        .iter()
        .position(|track| state.draft.track.as_ref().is_some_and(|shown| std::sync::Arc::ptr_eq(shown, track)));
    let name = |index: usize| format!("shot {}", state.tracks[index].id);
    let shots = (0..state.tracks.len()).map(|index| (name(index), index));
    actions.extend(
        widgets::choose(ui, "Measured shot", &present.map_or("choose".into(), name), shots).map(Action::Follow),
    );
    for (label, name, step) in [("←", "Previous shot", state.tracks.len() - 1), ("→", "Next shot", 1)] {
        let button = ui.button(label).on_hover_text(name);
        widgets::named(&button, name);
        if button.clicked() {
            actions.push(Action::Follow((present.unwrap_or(0) + step) % state.tracks.len()));
        }
    }
}

fn section(ui: &mut Ui, title: &str, changed: bool, open: bool, body: impl FnOnce(&mut Ui)) {
    let text = RichText::new(title).strong();
    let header = CollapsingHeader::new(if changed { text.color(theme::accent(ui)) } else { text });
    ui.spacing_mut().indent = 16.0;
    header.id_salt(title).default_open(open).show_unindented(ui, body);
    ui.add_space(2.0);
}

fn constants(ui: &mut Ui, rows: &Rows<'_>, title: &str, groups: &[Group], open: bool, actions: &mut Vec<Action>) {
    let state = rows.state;
    let params = &state.scene().params;
    let preset = &state.scene().preset.params;
    let specs = || PARAMS.iter().filter(|spec| groups.contains(&spec.group) && spec.applies(params));
    let changed = specs().any(|spec| spec.get(params) != spec.get(preset));
    section(ui, title, changed, open, |ui| {
        for spec in specs() {
            rows.input(ui, spec, params, Some(preset), actions);
        }
    });
}

/// Where the models are seen side by side, so are their constants.
fn every_cushion(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let params = &state.scene().params;
    let preset = &state.scene().preset.params;
    let mut inputs = |ui: &mut Ui, group: Group| {
        for spec in PARAMS.iter().filter(|spec| spec.group == group) {
            widgets::input(ui, state, (spec.key, spec), params, Some(preset), actions);
        }
    };
    inputs(ui, Group::Cushion);
    for &model in CushionModel::ALL {
        let is_compliant = params.cushion.model == CushionModel::Compliant;
        let beside_mathavan = if is_compliant { CushionModel::Compliant } else { CushionModel::Stronge };
        let is_compared = model == CushionModel::Mathavan || model == beside_mathavan;
        section(ui, &format!("{} cushion", model.title()), false, is_compared, |ui| inputs(ui, Group::Model(model)));
    }
}
