//! The bar along the top: menus, views and the cushion model.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, Layout, Ui};

use super::arrangement::Pane;
use super::memory::Memory;
use super::{side, table};
use crate::formats::native::builtin;
use crate::sim::model::CushionModel;
use crate::workbench::state::{Action, Examine, Purpose, State, View};

pub fn show(ui: &mut Ui, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
    let mut item = |ui: &mut Ui, label: &str, keys: &str, enabled: bool, action: Action| {
        if ui.add_enabled(enabled, Button::new(label).shortcut_text(keys)).clicked() {
            actions.push(action);
            ui.close();
        }
    };
    let mut chosen = Vec::new();
    ui.add_space(2.0);
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            item(ui, "New", "Ctrl+N", true, Action::New);
            let mut ask = |ui: &mut Ui, purposes: &[Purpose]| {
                for &purpose in purposes {
                    let keys = match purpose {
                        Purpose::Open => "Ctrl+O",
                        Purpose::SaveRecording => "Ctrl+S",
                        Purpose::SaveScene => "Ctrl+Shift+S",
                        _ => "",
                    };
                    item(ui, &format!("{purpose}…"), keys, true, Action::Ask(purpose));
                }
            };
            ask(ui, &[Purpose::Open]);
            chosen.extend(recent_files(ui, state));
            ask(ui, &[Purpose::Compare, Purpose::OpenSet, Purpose::OpenFolder, Purpose::Drills]);
            if state.log.is_some() && ui.button("Read the tracks in other units or axes…").clicked() {
                chosen.push(Examine::AskAgain.into());
            }
            ui.separator();
            ask(ui, &[Purpose::SaveRecording, Purpose::SaveScene, Purpose::SavePreset, Purpose::SaveSet]);
            ui.separator();
            ask(ui, &[Purpose::ExportStates, Purpose::ExportEvents, Purpose::ExportPicture, Purpose::ExportAnimation]);
            ui.menu_button("For another engine", |ui| {
                ask(ui, &[Purpose::ExportToPooltool, Purpose::ExportToTailuge, Purpose::ExportImpacts]);
            });
            ask(ui, &[Purpose::Report]);
            ui.separator();
            let mut keeps = state.keeps_constants;
            if ui.checkbox(&mut keeps, "Keep the constants when opening a shot").changed() {
                chosen.push(Action::KeepConstants(keeps));
            }
            if ui.button("Quit").clicked() {
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
            }
        });
        ui.menu_button("Examples", |ui| {
            for name in builtin::scene_names() {
                item(ui, name, "", true, Action::OpenExample(name));
            }
        });
        ui.menu_button("Edit", |ui| {
            item(ui, "Undo", "Ctrl+Z", state.history.can_undo(), Action::Undo);
            item(ui, "Redo", "Ctrl+Shift+Z", state.history.can_redo(), Action::Redo);
            item(ui, "Play on from the end", "", true, Action::PlayOn);
            ui.separator();
            if ui.add(Button::new("Copy scene as one line").shortcut_text("Ctrl+C")).clicked() {
                chosen.push(super::keys::copy_scene(ui.ctx(), state));
            }
            if ui.button("Copy constants as JSON").clicked() {
                ui.ctx().copy_text(state.scene().constants().to_json());
                chosen.push(Action::Tell("Copied every constant, as the text of a preset.".into()));
            }
            if ui.add(Button::new("Paste scene").shortcut_text("Ctrl+V")).clicked() {
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
            }
            ui.separator();
            item(ui, "Reset every constant", "", true, Action::Adopt((*state.scene().preset).clone().into()));
        });
        let stays_open = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("View").config(stays_open).ui(ui, |ui| {
            item(ui, "Fit table and plots", "F", true, Action::ZoomToFit);
            item(ui, "Zoom to the selected event", "Z", state.selected.is_some(), Action::ZoomToEvent);
            item(ui, "Pin this run", "P", true, Action::Pin);
            ui.separator();
            panes(ui, memory);
            ui.separator();
            table::look_choices(ui, state, &mut memory.arrangement, &mut chosen);
            ui.checkbox(&mut memory.arrangement.shows_every_control, "Controls for bowling and curling");
            ui.separator();
            egui::widgets::global_theme_preference_buttons(ui);
        });
        memory.help |= ui.button("Help").clicked();
        ui.separator();
        for &view in View::ALL {
            if ui.selectable_label(state.view == view, view.name()).clicked() {
                chosen.push(Action::View(view));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for &model in CushionModel::ALL.iter().rev() {
                let clicked = ui.selectable_label(state.scene().params.cushion.model == model, model.title()).clicked();
                if clicked {
                    chosen.push(Action::set("cushion.model", model.name()));
                }
            }
            if ui.available_width() > 100.0 {
                ui.weak("Cushion model").on_hover_text("M toggles between Mathavan and Stronge.");
            }
        });
    });
    ui.add_space(2.0);
    actions.append(&mut chosen);
}

fn recent_files(ui: &mut Ui, state: &State) -> Option<Action> {
    let mut chosen = None;
    ui.add_enabled_ui(!state.recent.files.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &state.recent.files {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                    chosen = Some(Action::Reopen(path.clone()));
                }
            }
        })
    });
    chosen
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
