//! The card that says why two runs differ at one contact: A, B, their difference, and its cause.

use egui::{Label, RichText, Ui};

use super::theme;
use crate::lab::measure::contrast::{Contrast, ContrastRow};
use crate::sim::math::fixed;
use crate::sim::model::Regime;
use crate::workbench::state::{Action, State};

/// For the event of run A with this index, if run B has that contact too.
pub fn at(state: &State, index: usize) -> Option<Contrast> {
    Contrast::at(&state.a().shot, &state.runs.preview.b.as_ref()?.shot, index)
}

/// The index of run A's first event that differs in run B.
pub fn first_to_differ(state: &State) -> Option<usize> {
    state.runs.preview.comparison().diff.event_pairs.iter().find(|pair| pair.difference.is_some())?.in_a
}

/// Selects that event, or else goes to the time at which the paths part.
pub fn go_to_first_divergence(state: &State) -> Option<Action> {
    first_to_differ(state).map(Action::Select).or(state.runs.preview.divergence.map(Action::Seek))
}

pub fn card(ui: &mut Ui, contrast: &Contrast) {
    let frame = egui::Frame::NONE.fill(theme::accent(ui).gamma_multiply(0.12)).inner_margin(5).corner_radius(3);
    frame.show(ui, |ui| ui.add(Label::new(&contrast.cause).wrap()));
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    egui::Grid::new("contrast").spacing([12.0, 2.0]).min_row_height(15.0).striped(true).show(ui, |ui| {
        for title in ["", "A", "B", "B − A"] {
            ui.weak(title);
        }
        ui.end_row();
        contrast.rows.iter().for_each(|each| row(ui, each));
    });
    for (run, regime) in ["A", "B"].into_iter().zip(contrast.regimes) {
        if let Some(words) = regime.map(Regime::in_words) {
            ui.add(Label::new(format!("Contact in {run}: {words}")).wrap());
        }
    }
    for sentence in &contrast.models {
        ui.add(Label::new(RichText::new(sentence).weak()).wrap());
    }
}

fn row(ui: &mut Ui, row: &ContrastRow) {
    let unit = row.aspect.unit();
    let decimals = match unit {
        "°" => 2,
        "rad/s" => 1,
        _ => 3,
    };
    ui.label(if unit.is_empty() { row.label.into() } else { format!("{}, {unit}", row.label) });
    for value in row.values {
        ui.label(fixed(value, decimals));
    }
    let difference = fixed(row.difference(), decimals);
    if difference == fixed(0.0, decimals) {
        ui.weak("same");
    } else {
        let sign = if row.difference() > 0.0 { "+" } else { "" };
        ui.label(RichText::new(format!("{sign}{difference}")).strong());
    }
    ui.end_row();
}
