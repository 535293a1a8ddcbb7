//! The event list, with the inspector beside it.

use egui::Ui;
use egui::containers::menu::{MenuButton, MenuConfig};

use super::inspector;
use super::memory::Memory;
use super::widgets::{self, ROW_HEIGHT, list_row};
use crate::lab::measure::words;
use crate::workbench::state::{Action, EventGroup, State};

pub fn show(ui: &mut Ui, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
    const INSPECTOR_WIDTH: f32 = 340.0;
    let width = (ui.available_width() - INSPECTOR_WIDTH).clamp(172.0, 350.0);
    let side = egui::Panel::left("events").resizable(false).exact_size(width);
    side.frame(egui::Frame::NONE.inner_margin(egui::Margin { right: 4, ..Default::default() })).show(ui, |ui| {
        filters(ui, state, actions);
        list(ui, state, memory, actions);
    });
    let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: 8, ..Default::default() });
    frame.show(ui, |ui| {
        let width = ui.available_width();
        egui::ScrollArea::both().id_salt("inspector").auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(width);
            inspector::show(ui, state, actions);
        })
    });
}

fn filters(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        let is_usual = state.playback.left_out == EventGroup::usually_left_out();
        let stays_open = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) =
            MenuButton::new(if is_usual { "Kinds ⏷" } else { "Filtered ⏷" }).config(stays_open).ui(ui, |ui| {
                for &group in EventGroup::ALL {
                    let mut is_listed = !state.playback.left_out.contains(&group);
                    let tick = ui.checkbox(&mut is_listed, group.name());
                    if tick.changed() {
                        actions.push(Action::List(group, is_listed));
                    }
                    if tick.secondary_clicked() {
                        actions.extend(EventGroup::ALL.iter().map(|&other| Action::List(other, other == group)));
                    }
                }
                ui.weak("Right-click for one alone.");
            });
        widgets::named(&button.on_hover_text("Which kinds of event are listed"), "Kinds of event");
        const ALL: &str = "all balls";
        let balls = state.a().shot.scene.ball_ids().map(|id| (id.to_owned(), Some(id.to_owned())));
        ui.spacing_mut().combo_width = 40.0;
        let shown = state.playback.isolated.as_deref().unwrap_or(ALL);
        actions.extend(
            widgets::choose(ui, "Ball to isolate", shown, [(ALL.into(), None)].into_iter().chain(balls))
                .map(Action::Isolate),
        );
    });
}

fn list(ui: &mut Ui, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
    let traced = state.a();
    let shot = &traced.shot;
    let mut area = egui::ScrollArea::vertical().auto_shrink(false);
    ui.spacing_mut().item_spacing.y = 0.0;
    if std::mem::replace(&mut memory.scrolled_to, state.playback.selected) != state.playback.selected
        && !ui.ui_contains_pointer()
        && let Some(selected) = state.playback.selected
    {
        let row = state.playback.listed.partition_point(|&index| index < selected);
        area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
    }
    area.show_rows(ui, ROW_HEIGHT, state.playback.listed.len(), |ui, rows| {
        for &index in &state.playback.listed[rows] {
            let event = &shot.run.events[index];
            let warning = traced.warnings_at(index).first();
            let colour = match warning {
                Some(_) => ui.visuals().warn_fg_color,
                None if event.t <= state.playback.cursor => ui.visuals().strong_text_color(),
                None => ui.visuals().weak_text_color(),
            };
            let what = format!("{}{}", if warning.is_some() { "⚠ " } else { "" }, words::event(shot, event));
            let row = list_row(
                ui,
                state.playback.selected == Some(index),
                colour,
                &[(0.0, format!("{:.3} s", event.t)), (54.0, what)],
            );
            if row.clicked() {
                actions.push(Action::Select(index));
            }
            if row.double_clicked() {
                actions.push(Action::ZoomToEvent);
            }
            if let Some(warning) = warning {
                row.on_hover_text(widgets::sentence(&warning.message));
            }
        }
    });
}
