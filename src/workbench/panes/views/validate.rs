//! The papers' figures, with the published points on top and a score for each.

use egui::{RichText, Ui};

use crate::validation::{self, Check};
use crate::workbench::panes::figure;
use crate::workbench::state::Action;

#[derive(Default)]
pub struct ValidatePage {
    checks: Vec<Check>,
}

impl ValidatePage {
    pub fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        if self.checks.is_empty() {
            self.checks = validation::checks();
        }
        ui.horizontal_wrapped(|ui| {
            let passed = self.checks.iter().filter(|check| check.passed).count();
            ui.strong(format!("{passed} of {} figures pass.", self.checks.len()));
            ui.weak(
                "Lines are the engine, with each paper's own constants. Dots are the reference; \
                 an AI model read those that come from printed figures.",
            );
        });
        ui.separator();
        let columns = ((ui.available_width() / 420.0) as usize).max(1);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for row in self.checks.chunks(columns) {
                ui.columns(columns, |cells| {
                    for (ui, check) in cells.iter_mut().zip(row) {
                        ui.vertical(|ui| show_check(ui, check, actions));
                    }
                });
                ui.add_space(10.0);
            }
        });
    }
}

fn show_check(ui: &mut Ui, check: &Check, actions: &mut Vec<Action>) {
    figure::titled(ui, &check.figure, 265.0, actions);
    let verdict = if check.passed { "✔" } else { "Fails:" };
    let colour = if check.passed { ui.visuals().text_color() } else { ui.visuals().error_fg_color };
    ui.label(RichText::new(format!("{verdict} {}", check.summary())).small().color(colour));
    if let Some(note) = &check.known_disagreement {
        ui.label(RichText::new(format!("Known disagreement. {note}")).small().color(ui.visuals().warn_fg_color));
    }
}
