//! The panel on the left: the sliders, or a log's audit.

use egui::{Panel, Rect, Ui, vec2};

use super::arrangement::{self, Direction, Pane};
use super::memory::Memory;
use super::{audit, engine, inputs, stage};
use crate::workbench::state::{Action, Page, State};

const MAX_EXTRA_WIDTH: f32 = 260.0;

pub fn is_shown(context: &egui::Context, memory: &Memory) -> bool {
    if stage::is_enlarged(context) { memory.has_sliders_while_enlarged } else { memory.arrangement.shows(Pane::Inputs) }
}

pub fn toggle(context: &egui::Context, memory: &mut Memory) {
    if stage::is_enlarged(context) {
        memory.has_sliders_while_enlarged ^= true;
    } else {
        memory.arrangement.toggle(Pane::Inputs);
    }
}

pub fn show(ui: &mut Ui, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
    if state.page() == Page::Validate || !is_shown(ui.ctx(), memory) {
        return;
    }
    let is_narrow = ui.available_width() < 1300.0;
    let usual = if matches!(state.page(), Page::Engine | Page::Audit) && !is_narrow {
        330.0
    } else {
        inputs::width(state, is_narrow)
    };
    let extra = memory.arrangement.extra_width.clamp(0.0, MAX_EXTRA_WIDTH);
    let panel = Panel::left("side").resizable(false).exact_size(usual + extra);
    let shown = panel.show(ui, |ui| match state.page() {
        Page::Engine => engine::show(ui, state, &mut memory.engine_command, actions),
        Page::Audit => audit::show(ui, state, actions),
        _ => inputs::show(ui, state, &mut memory.constants, memory.arrangement.shows_every_control, actions),
    });
    let rect = shown.response.rect;
    let edge = Rect::from_center_size(rect.right_center(), vec2(7.0, rect.height()));
    if let Some(moved) = arrangement::divider(ui, "the sliders", edge, Direction::Across) {
        memory.arrangement.extra_width = (extra + moved).clamp(0.0, MAX_EXTRA_WIDTH);
    }
}
