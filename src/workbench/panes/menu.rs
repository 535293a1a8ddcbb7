//! The bar along the top: the menus, the workspaces and the cushion model.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, Layout, RichText, Ui};

use super::arrangement::Pane;
use super::memory::Memory;
use super::widgets::{self, ask, item, local_keys};
use super::{catalogue, clipboard, side, table};
use crate::sim::model::CushionModel;
use crate::workbench::state::{Action, Examine, Page, Purpose, State, Workspace};

pub fn show(ui: &mut Ui, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
    ui.add_space(3.0);
    egui::MenuBar::new().ui(ui, |ui| {
        ui.set_height(24.0);
        ui.menu_button("File", |ui| file(ui, state, actions));
        ui.menu_button("Examples", |ui| actions.extend(catalogue::examples(ui).map(Action::OpenExample)));
        ui.menu_button("Edit", |ui| edit(ui, state, actions));
        let stays_open = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("View").config(stays_open).ui(ui, |ui| view(ui, state, memory, actions));
        ui.menu_button("Help", |ui| {
            memory.help |= ui.button("Keys and mouse").clicked();
            item(ui, Page::Validate.name(), "", Action::GoTo(Page::Validate), actions);
        });
        ui.add_space(64.0);
        workspaces(ui, state, actions);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| models(ui, state, actions));
    });
    ui.add_space(3.0);
}

fn file(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    item(ui, "New shot", "Ctrl+N", Action::New, actions);
    ask(ui, &[Purpose::Open], actions);
    ui.add_enabled_ui(!state.recent.files.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &state.recent.files {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                widgets::button(ui, &name, &path.display().to_string(), Action::Reopen(path.clone()), actions);
            }
        })
    });
    ask(ui, &[Purpose::OpenFolder, Purpose::Compare], actions);
    if state.log.is_some() {
        item(ui, "Read the tracks in other units or axes…", "", Examine::AskAgain.into(), actions);
    }
    ui.separator();
    ask(ui, &[Purpose::SaveRecording, Purpose::SaveScene, Purpose::SavePreset, Purpose::SaveSet], actions);
    ui.separator();
    ui.menu_button("Export", |ui| {
        ask(ui, &[Purpose::ExportConstants, Purpose::ExportStates, Purpose::ExportEvents], actions);
        ui.separator();
        ask(ui, &[Purpose::ExportDiagram, Purpose::ExportPicture, Purpose::ExportAnimation], actions);
        ui.separator();
        ask(ui, &[Purpose::ExportToPooltool, Purpose::ExportToTailuge, Purpose::ExportImpacts], actions);
    });
    ask(ui, &[Purpose::Report], actions);
    ui.separator();
    if ui.add(Button::new("Quit").shortcut_text(local_keys(ui, "Ctrl+Q"))).clicked() {
        ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
    }
}

fn edit(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let history = &state.editor.history;
    ui.add_enabled_ui(history.can_undo(), |ui| item(ui, "Undo", "Ctrl+Z", Action::Undo, actions));
    ui.add_enabled_ui(history.can_redo(), |ui| item(ui, "Redo", "Ctrl+Shift+Z", Action::Redo, actions));
    item(ui, "Play on from the end", "", Action::PlayOn, actions);
    ui.separator();
    if ui.add(Button::new("Copy the shot as one line").shortcut_text(local_keys(ui, "Ctrl+C"))).clicked() {
        actions.push(clipboard::copy_scene(ui.ctx(), state));
    }
    if ui.add(Button::new("Paste a shot").shortcut_text(local_keys(ui, "Ctrl+V"))).clicked() {
        ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
    }
    ui.separator();
    clipboard::constants_items(ui, state, actions);
}

fn view(ui: &mut Ui, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
    item(ui, "Fit table and plots", "F", Action::ZoomToFit, actions);
    ui.add_enabled_ui(state.playback.selected.is_some(), |ui| {
        item(ui, "Zoom to the selected event", "Z", Action::ZoomToEvent, actions);
    });
    item(ui, "Pin this run", "P", Action::Pin, actions);
    ui.separator();
    panes(ui, memory);
    ui.separator();
    table::look_choices(ui, state, &mut memory.arrangement, actions);
    ui.checkbox(&mut memory.arrangement.shows_every_control, "Controls for bowling and curling");
    ui.separator();
    egui::widgets::global_theme_preference_buttons(ui);
}

fn panes(ui: &mut Ui, memory: &mut Memory) {
    if ui.checkbox(&mut side::is_shown(ui.ctx(), memory), Pane::Inputs.name()).on_hover_text("I").changed() {
        side::toggle(ui.ctx(), memory);
    }
    for &pane in Pane::ALL.iter().filter(|&&pane| pane != Pane::Inputs) {
        if ui.checkbox(&mut memory.arrangement.shows(pane), pane.name()).changed() {
            memory.arrangement.toggle(pane);
        }
    }
    if ui.button("Reset the panes").clicked() {
        memory.arrangement.reset_panes();
    }
}

fn workspaces(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.spacing_mut().button_padding = egui::vec2(11.0, 3.0);
    for &workspace in Workspace::ALL {
        let is_shown = state.page().workspace() == Some(workspace);
        let tab = ui.selectable_label(is_shown, RichText::new(workspace.name()).size(15.0).strong());
        if tab.on_hover_text(workspace.purpose()).clicked() {
            actions.push(Action::Enter(workspace));
        }
    }
}

/// From right to left: the list of the other models, and then the two that are toggled.
fn models(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    const TOGGLED: [CushionModel; 2] = [CushionModel::Stronge, CushionModel::Mathavan];
    let current = state.scene().params.cushion.model;
    let line = |model: CushionModel| format!("{} {}.", model.title(), model.summary());
    let mut chosen = None;
    ui.spacing_mut().button_padding = egui::vec2(7.0, 2.0);
    let is_toggled = TOGGLED.contains(&current);
    let others = ui.selectable_label(!is_toggled, format!("{} ⏷", if is_toggled { "Others" } else { current.title() }));
    widgets::named(&others, "Other cushion models");
    egui::Popup::menu(&others).show(|ui| {
        for &model in CushionModel::ALL.iter().filter(|model| !TOGGLED.contains(model)) {
            let button =
                ui.add(Button::selectable(model == current, line(model)).wrap_mode(egui::TextWrapMode::Extend));
            widgets::named(&button, model.title());
            chosen = chosen.or(button.clicked().then_some(model));
        }
    });
    for model in TOGGLED {
        let button = ui.selectable_label(model == current, model.title());
        chosen = chosen.or(button.on_hover_text(line(model) + " M toggles the two.").clicked().then_some(model));
    }
    ui.weak("Cushion").on_hover_text("The cushion model: the law by which a ball rebounds from a rail.");
    actions.extend(chosen.map(|model| Action::set("cushion.model", model.name())));
}
