//! Solve, and what it proposes.

use egui::{RichText, ScrollArea, Ui};

use super::misses;
use crate::sim::math::brief;
use crate::workbench::jobs::Proposal;
use crate::workbench::panes::{clipboard, widgets};
use crate::workbench::state::{Action, Purpose, State, Tune, wording};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let tuning = &state.tuning;
    ui.horizontal_wrapped(|ui| {
        if tuning.solving.is_running() {
            return widgets::progress(ui, &tuning.solving);
        }
        if widgets::main_button(ui, "Solve", tuning.fresh_proposal().is_none())
            .on_hover_text("Move what is ticked on the left, to meet every shot's targets")
            .clicked()
        {
            actions.push(Tune::Solve.into());
        }
        widgets::button(
            ui,
            "Solve for the stroke",
            "Leave the table, and find a stroke that meets this shot's targets",
            Tune::SolveStroke,
            actions,
        );
    });
    ui.horizontal_wrapped(|ui| {
        clipboard::constants_button(ui, state, actions);
        widgets::button(ui, "Save as a preset…", "The table, to open again", Action::Ask(Purpose::SavePreset), actions);
    });
    let Some(proposal) = &tuning.proposal else {
        ui.weak("Solve moves what is ticked on the left.");
        return;
    };
    ui.separator();
    ui.strong(format!("Targets met: {} → {}", proposal.before.tally(), proposal.after.tally()));
    let is_fresh = tuning.fresh_proposal().is_some();
    let is_next = is_fresh && proposal.is_a_gain();
    ui.horizontal(|ui| {
        if ui.add_enabled_ui(is_fresh, |ui| widgets::main_button(ui, "Accept", is_next)).inner.clicked() {
            actions.push(Tune::Accept.into());
        }
        widgets::button(ui, "Reject", "Leave everything as it is", Tune::Reject, actions);
        if is_fresh {
            ui.weak("Dashed is before, solid after.");
        }
    });
    if !is_fresh {
        ui.colored_label(ui.visuals().warn_fg_color, "The shots or constants have changed since. Solve again.");
    }
    ScrollArea::vertical().id_salt("proposal").auto_shrink(false).show(ui, |ui| {
        what_it_misses(ui, state, proposal, actions);
        changes(ui, state, proposal);
        for remark in &proposal.remarks {
            ui.weak(remark);
        }
    });
}

/// What the proposal breaks, and then what it fails to mend.
fn what_it_misses(ui: &mut Ui, state: &State, proposal: &Proposal, actions: &mut Vec<Action>) {
    const MAX_LISTED: usize = 8;
    let mut missed: Vec<_> = proposal.misses().collect();
    missed.sort_by_key(|(_, score, is_met_now)| (!is_met_now, score.tolerance.is_some()));
    for (scene, score, is_met_now) in missed.iter().take(MAX_LISTED) {
        let verb = if *is_met_now { "It breaks" } else { "It does not mend" };
        let sentence =
            format!("{verb} {}. {}", scene.name, widgets::sentence(&misses::in_full(score, scene, state.unit)));
        ui.label(RichText::new(sentence).color(ui.visuals().warn_fg_color));
    }
    if missed.len() > MAX_LISTED {
        ui.weak(format!("And {} more, which the set's rows show.", missed.len() - MAX_LISTED));
    }
    if missed.is_empty() {
        ui.label("It breaks no target of the set.");
    } else if state.tuning.spare_constants(&state.editor.table().params).is_empty() {
        ui.label("Widen a tolerance, try another cushion model, or tick the stroke or a pocket.");
    } else {
        let button = |ui: &mut Ui| widgets::main_button(ui, "Solve with more constants", !proposal.is_a_gain());
        if ui.add_enabled_ui(!state.tuning.solving.is_running(), button).inner.clicked() {
            actions.push(Tune::SolveWithMore.into());
        }
    }
}

fn changes(ui: &mut Ui, state: &State, proposal: &Proposal) {
    let grid = egui::Grid::new("changes").striped(true).min_row_height(15.0).min_col_width(10.0).spacing([8.0, 2.0]);
    grid.show(ui, |ui| {
        for title in ["", "before", "after"] {
            ui.weak(title);
        }
        ui.end_row();
        for change in &proposal.changes {
            let scale = state.unit.of_an_input(wording::unit_of(change.key), &state.scene().params);
            ui.label(wording::title_of(change.key));
            ui.label(brief(scale.shown(change.before), 4));
            ui.label(scale.text(change.after, 4));
            if change.is_loose {
                ui.weak("loose").on_hover_text("The targets do not pin it down, so it stayed as near as it could.");
            }
            ui.end_row();
        }
    });
}
