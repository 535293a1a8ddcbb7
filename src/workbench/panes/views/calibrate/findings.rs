//! A study's scores, and a calibration's constants.

use egui::{Label, RichText, Ui};

use super::results::Results;
use crate::lab::calibration::Calibration;
use crate::lab::constant_fitter::Estimate;
use crate::lab::stroke_fit::Score;
use crate::sim::math::brief;
use crate::text::counted;
use crate::track::camera::Lens;
use crate::workbench::panes::scale::Scale;
use crate::workbench::state::{Action, wording};

pub fn show(ui: &mut Ui, results: &Results, scale: Scale, actions: &mut Vec<Action>) {
    let Some(found) = &results.calibration else {
        let score = Score::of(results.cards.iter().map(|card| &card.fit));
        let line = |errors: [f64; 2]| {
            let [median, ninetieth] = errors.map(|rms| scale.text(rms, 3));
            format!("median {median}, 90th percentile {ninetieth}")
        };
        ui.label(format!("All balls: {}", line([score.median, score.ninetieth])));
        ui.label(format!("Moving balls: {}", line([score.moving_median, score.moving_ninetieth])));
        return;
    };
    ui.horizontal_wrapped(|ui| {
        if ui.button("Adopt these constants").clicked() {
            actions.push(Action::AdoptCalibration);
        }
        ui.weak(if found.cancelled { "cancelled: the best so far" } else { "?: not pinned down" });
    });
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    // In a narrow window the table scrolls, so that it does not push the rest of its column out of sight.
    egui::ScrollArea::horizontal().id_salt("estimates").show(ui, |ui| {
        egui::Grid::new("estimates").num_columns(4).striped(true).min_row_height(12.0).spacing([6.0, 1.0]).show(
            ui,
            |ui| {
                scores(ui, found, scale);
                for estimate in &found.estimates {
                    constant(ui, estimate);
                }
            },
        );
    });
    if !found.not_fitted.is_empty() {
        let titles: Vec<String> = found.not_fitted.iter().map(|key| title(key)).collect();
        ui.weak(format!("{} left as they were: these shots cannot tell them", counted(titles.len(), "constant")))
            .on_hover_text(titles.join("\n"));
    }
    if let [next, ..] = found.shots_to_film()[..] {
        ui.label(format!("Film next: {next}.")).on_hover_text(found.shots_to_film().join("\n"));
    }
}

fn scores(ui: &mut Ui, found: &Calibration, scale: Scale) {
    let mut row = |cells: [String; 4]| {
        for text in cells {
            ui.add(Label::new(RichText::new(text).strong()).extend());
        }
        ui.end_row();
    };
    let pair = |median: f64, ninetieth: f64| format!("{:.1} / {:.1}", scale.shown(median), scale.shown(ninetieth));
    row(["median / 90th percentile", "before", "after", "moving balls"].map(String::from));
    for (name, scores) in [("used", found.scores_of_used()), ("held out", found.scores_of_held_out())] {
        if scores.after.shots > 0 {
            row([
                format!("{} {name}, {}", scores.after.shots, scale.symbol()),
                pair(scores.before.median, scores.before.ninetieth),
                pair(scores.after.median, scores.after.ninetieth),
                pair(scores.after.moving_median, scores.after.moving_ninetieth),
            ]);
        }
    }
}

fn title(key: &str) -> String {
    if Lens::TERMS.iter().any(|term| term.key == key) { key.replace(['.', '_'], " ") } else { wording::title_of(key) }
}

fn constant(ui: &mut Ui, estimate: &Estimate) {
    let doubt = if estimate.pinned_down { "" } else { " ?" };
    ui.label(title(estimate.key));
    ui.label(brief(estimate.start, 4));
    ui.label(format!("{} ± {}{doubt}", brief(estimate.value, 4), brief(estimate.uncertainty, 1)));
    let partners: Vec<String> = estimate.trades_with.iter().map(|key| title(key)).collect();
    let trades = if partners.is_empty() { String::new() } else { format!("trades with {}", partners.join(", ")) };
    ui.add(Label::new(RichText::new(trades).weak()).truncate());
    ui.end_row();
}
