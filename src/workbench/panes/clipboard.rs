//! Copying the shot and the table's constants.

use egui::{Context, Ui};

use crate::output::export::constants;
use crate::sim::model::Scene;
use crate::workbench::state::{Action, State, Tune};

pub fn copy_scene(context: &Context, state: &State) -> Action {
    context.copy_text(crate::output::export::line_to_share(state.scene()));
    Action::Tell("Copied the shot as one line. Paste it into a workbench, or after `cushionlab run`.".into())
}

/// What Solve proposes is on screen as the result, so copying the constants accepts it.
fn copy_table(context: &Context, state: &State, as_text: fn(&Scene) -> String, actions: &mut Vec<Action>) {
    let proposed = state.tuning.fresh_proposal().and_then(|proposal| proposal.table());
    let table = proposed.unwrap_or(state.editor.table());
    context.copy_text(as_text(&table.empty_scene()));
    let accepted = if proposed.is_some() { "Accepted what Solve proposed. " } else { "" };
    actions.extend(proposed.map(|_| Tune::Accept.into()));
    actions.push(Action::Tell(format!("{accepted}Copied the constants of {}.", table.name())));
}

pub fn constants_button(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let hint = "Those that act under this cushion model, with their units, and with your changes marked";
    if ui.button("Copy the constants").on_hover_text(hint).clicked() {
        copy_table(ui.ctx(), state, constants::to_markdown, actions);
    }
}

/// A menu's items for the table's constants.
pub fn constants_items(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    constants_button(ui, state, actions);
    if ui.button("Copy as a preset's JSON").on_hover_text("Every constant of every model").clicked() {
        copy_table(ui.ctx(), state, |table| table.constants().to_json(), actions);
    }
    if ui.add_enabled(state.editor.table().is_changed(), egui::Button::new("Reset every constant")).clicked() {
        actions.push(Action::ResetTable);
    }
}
