//! The table's part of the left panel: which table it is, and its constants.

use std::collections::BTreeSet;

use egui::{Align, Layout, Ui};

use super::input_rows::Rows;
use super::widgets::{self, section};
use super::{catalogue, clipboard};
use crate::sim::model::{CushionModel, Edge, Fitting, Group, PARAMS, Params, Spec};
use crate::workbench::state::{Action, Page, Purpose, State};

/// The sections below the cushion's, each with the groups of constants that it shows.
const SECTIONS: [(&str, &[Group]); 7] = [
    ("Cloth", &[Group::Cloth]),
    ("Balls", &[Group::Ball]),
    ("Pocket sizes", &[Group::Pocket]),
    ("Size", &[Group::Table]),
    ("Cue", &[Group::Cue]),
    ("Curve", &[Group::Curve]),
    ("Solver", &[Group::Solver]),
];

/// Which constants are in sight. At first they are the few that most people move.
#[derive(Default)]
pub struct Constants {
    shows_all: bool,
    /// The keys of those that have been changed. One stays in sight even when a drag takes it back to where it was.
    revealed: BTreeSet<&'static str>,
}

/// The list of tables, and the menu for this one.
pub fn header(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.heading("Table").on_hover_text("Its constants stay while shots of its game come and go.");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let menu = widgets::icon(ui, "☰", "Save, copy or reset the constants");
            egui::Popup::menu(&menu).show(|ui| {
                widgets::ask(ui, &[Purpose::SavePreset, Purpose::ExportConstants], actions);
                clipboard::constants_items(ui, state, actions);
            });
            catalogue::tables(ui, state, actions);
        });
    });
}

impl Constants {
    pub fn show(&mut self, ui: &mut Ui, rows: &Rows<'_>, actions: &mut Vec<Action>) {
        let state = rows.state;
        let scene = state.scene();
        let is_changed = |spec: &&Spec<Params>| spec.get(&scene.params) != spec.get(&scene.preset.params);
        self.revealed.extend(PARAMS.iter().filter(is_changed).map(|spec| spec.key));
        let has_fixtures = !(scene.fixtures.walls.is_empty() && scene.fixtures.noses.is_empty());
        if state.page() == Page::Impact {
            every_cushion(ui, state, actions);
        } else if scene.params.table.edge != Edge::Open || has_fixtures {
            // The model itself has its switch in the menu bar.
            let model = scene.params.cushion.model;
            self.section(
                ui,
                rows,
                &format!("{} cushion", model.title()),
                &[Group::Model(model), Group::Cushion],
                actions,
            );
        }
        let curves = scene.kinds.iter().any(|(_, kind)| kind.curve.is_some_and(|curve| curve != 0.0));
        for (title, groups) in SECTIONS.into_iter().filter(|(_, groups)| curves || *groups != [Group::Curve]) {
            self.section(ui, rows, title, groups, actions);
        }
        if ui.link(if self.shows_all { "Fewer constants" } else { "All the constants" }).clicked() {
            *self = Self { shows_all: !self.shows_all, ..Self::default() };
        }
    }

    fn is_in_sight(&self, state: &State, spec: &Spec<Params>) -> bool {
        let is_usual = match state.page() {
            Page::Targets => spec.fitting == Fitting::First || state.tuning.is_ticked(spec) || is_a_mouth(spec),
            Page::Pockets if spec.group == Group::Pocket => true,
            _ => spec.fitting == Fitting::First && spec.group != Group::Ball,
        };
        self.shows_all || is_usual || self.revealed.contains(spec.key)
    }

    fn section(&self, ui: &mut Ui, rows: &Rows<'_>, title: &str, groups: &[Group], actions: &mut Vec<Action>) {
        let state = rows.state;
        let params = &state.scene().params;
        let preset = &state.scene().preset.params;
        let is_listed = |spec: &&Spec<Params>| {
            groups.contains(&spec.group) && spec.applies(params) && self.is_in_sight(state, spec)
        };
        let specs: Vec<&Spec<Params>> = PARAMS.iter().filter(is_listed).collect();
        if specs.is_empty() {
            return;
        }
        let is_changed = specs.iter().any(|spec| spec.get(params) != spec.get(preset));
        section(ui, title, is_changed, true, |ui| {
            specs.iter().for_each(|spec| rows.input(ui, spec, params, Some(preset), actions));
        });
    }
}

fn is_a_mouth(spec: &Spec<Params>) -> bool {
    spec.key.ends_with(".mouth")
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
    section(ui, "Every cushion", false, true, |ui| inputs(ui, Group::Cushion));
    for &model in CushionModel::ALL {
        let is_compliant = params.cushion.model == CushionModel::Compliant;
        let beside_mathavan = if is_compliant { CushionModel::Compliant } else { CushionModel::Stronge };
        let is_compared = model == CushionModel::Mathavan || model == beside_mathavan;
        section(ui, &format!("{} cushion", model.title()), false, is_compared, |ui| inputs(ui, Group::Model(model)));
    }
}
