//! Fitting one cushion model to behave like another.

use egui::Ui;

use crate::lab::matching::MatchScope;
use crate::output::figure::microscope;
use crate::sim::math::brief;
use crate::sim::model::CushionModel;
use crate::workbench::panes::{figure, widgets};
use crate::workbench::state::{Action, Experiment, State};

pub struct Matching {
    scope: MatchScope,
    to_fit: CushionModel,
    to_follow: CushionModel,
}

impl Default for Matching {
    fn default() -> Self {
        Self { scope: MatchScope::default(), to_fit: CushionModel::Stronge, to_follow: CushionModel::Mathavan }
    }
}

impl Matching {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().combo_width = 40.0;
            ui.strong("Fit");
            choose_model(ui, "Model to fit", &mut self.to_fit);
            ui.label("to");
            choose_model(ui, "Model to follow", &mut self.to_follow);
            let Self { to_fit, to_follow, scope } = *self;
            if ui
                .add_enabled(
                    to_fit != to_follow && !state.experiments.matching.is_running(),
                    egui::Button::new("Match"),
                )
                .clicked()
            {
                actions.push(Action::Experiment(Experiment::Match { to_fit, to_follow, scope }));
            }
        });
        ui.horizontal_wrapped(|ui| {
            let MatchScope { speeds, angles_deg, side, min_top } = &mut self.scope;
            let limits = [
                ("m/s", &mut speeds.low, 0.05..=20.0),
                ("to", &mut speeds.high, 0.05..=20.0),
                ("angle", &mut angles_deg.low, 1.0..=90.0),
                ("to", &mut angles_deg.high, 1.0..=90.0),
                ("side spin ±", side, 0.0..=2.5),
                ("roll from", min_top, -2.5..=1.0),
            ];
            for (label, value, range) in limits {
                let label = ui.weak(label);
                ui.add(egui::DragValue::new(value).speed((range.end() - range.start()) / 200.0).range(range))
                    .labelled_by(label.id);
            }
        });
        let Some(found) = &state.experiments.matched else {
            ui.weak(
                "Finds the constants that make one model behave most like another over these impacts, and \
                 shows what cannot be matched.",
            );
            return;
        };
        ui.horizontal_wrapped(|ui| {
            let values = found.values.iter().map(|(spec, value)| format!("{} {value}", spec.label));
            ui.label(values.collect::<Vec<_>>().join(", "));
            if ui.button(format!("Switch to this {}", found.model.title())).clicked() {
                let values = found.values.iter().map(|&(spec, value)| (spec.key.to_owned(), value.into()));
                actions
                    .push(Action::Set(values.chain([("cushion.model".into(), found.model.name().into())]).collect()));
            }
        });
        let change = |before: f64, after: f64| format!("{} → {}", brief(before, 2), brief(after, 2));
        let angle = change(found.before.angle_deg, found.after.angle_deg);
        let speed = change(found.before.speed_percent, found.after.speed_percent);
        ui.label(format!("RMS difference: angle {angle}°, speed {speed} %"));
        figure::titled(ui, &microscope::match_remainder(found), ui.available_height(), actions);
    }
}

pub fn choose_model(ui: &mut Ui, name: &str, model: &mut CushionModel) {
    *model =
        widgets::choose(ui, name, model.title(), CushionModel::ALL.iter().map(|&each| (each.title().to_owned(), each)))
            .unwrap_or(*model);
}
