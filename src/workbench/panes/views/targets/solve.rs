//! Solve, and what it proposes.

use egui::{Button, ScrollArea, Ui};

use crate::sim::math::brief;
use crate::sim::model::{Params, Spec};
use crate::workbench::jobs::Proposal;
use crate::workbench::panes::widgets;
use crate::workbench::state::{Action, Purpose, State, Tune};

pub const LEAST_HEIGHT: f32 = 72.0;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let tuner = &state.tuner;
    ui.horizontal_wrapped(|ui| {
        if tuner.solving.is_running() {
            return widgets::progress(ui, &tuner.solving);
        }
        widgets::button(ui, "Solve", "Find constants that meet every shot's targets", Tune::SolveConstants, actions);
        widgets::button(ui, "Solve for the stroke", "Find a stroke that meets this shot's", Tune::SolveStroke, actions);
        widgets::button(ui, "Save preset", "The constants as they are now", Action::Ask(Purpose::SavePreset), actions);
    });
    let Some(proposal) = &tuner.proposal else {
        ui.weak("Solve moves what is ticked on the left.");
        return;
    };
    let is_fresh = tuner.fresh_proposal().is_some();
    ui.separator();
    ui.strong(format!("Targets met: {} → {}", proposal.before.tally(), proposal.after.tally()));
    ui.horizontal(|ui| {
        if ui.add_enabled(is_fresh, Button::new("Accept")).clicked() {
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
    ScrollArea::vertical().id_salt("proposal").auto_shrink(false).show(ui, |ui| changes(ui, proposal));
}

fn changes(ui: &mut Ui, proposal: &Proposal) {
    let grid = egui::Grid::new("changes").striped(true).min_row_height(15.0).min_col_width(10.0).spacing([8.0, 2.0]);
    grid.show(ui, |ui| {
        for title in ["", "before", "after"] {
            ui.weak(title);
        }
        ui.end_row();
        for change in &proposal.changes {
            ui.label(Params::find(change.key).map_or(change.key.into(), Spec::title)).on_hover_text(change.key);
            ui.label(brief(change.before, 3));
            ui.label(brief(change.after, 3));
            if change.is_loose {
                ui.weak("loose").on_hover_text("The targets do not pin it down, so it stayed as near as it could.");
            }
            ui.end_row();
        }
    });
    if !proposal.is_a_stroke && proposal.after.misses_any() {
        ui.label("Some targets are still missed. Tick more constants, or widen a tolerance.");
    }
    for remark in &proposal.remarks {
        ui.weak(remark);
    }
}
