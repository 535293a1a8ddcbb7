//! Searching for strokes that score.

use egui::Ui;

use crate::lab::experiments::search;
use crate::sim::model::Scene;
use crate::workbench::panes::table::Overlay;
use crate::workbench::panes::widgets::{self, list_row};
use crate::workbench::state::{Action, Experiment, Routes, State};

pub struct StrokesPage {
    seed: u32,
}

impl Default for StrokesPage {
    fn default() -> Self {
        Self { seed: 1 }
    }
}

impl StrokesPage {
    /// Returns the routes to draw on the table.
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Overlay> {
        const ROUTES_DRAWN: usize = 4;
        let searching = &state.experiments.searching;
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if ui.add_enabled(!searching.is_running(), egui::Button::new("Find strokes that score")).clicked() {
                actions.push(Action::Experiment(Experiment::FindStrokes { seed: self.seed }));
            }
            widgets::named(&ui.add(egui::DragValue::new(&mut self.seed).prefix("seed ")), "Seed");
            widgets::progress(ui, searching);
        });
        let is_current = |routes: &&Routes| search::at_rest(state.scene()).is_ok_and(|layout| layout == routes.layout);
        let Some(routes) = state.experiments.routes.as_ref().filter(is_current) else {
            ui.weak("Each distinct route is ranked by the share of strokes that still score with a player's error in aim, speed and tip.");
            return None;
        };
        if routes.found.is_empty() {
            ui.label("No stroke that scores was found. Try another seed.");
        }
        list_row(
            ui,
            false,
            ui.visuals().weak_text_color(),
            &[(0.0, "survives".into()), (66.0, "cue speed".into()), (146.0, "route".into())],
        );
        let mut hovered = None;
        egui::ScrollArea::vertical().id_salt("routes").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (found, path) in &routes.found {
                let cells = [
                    (0.0, format!("{:.0} %", 100.0 * found.survival)),
                    (66.0, format!("{:.2} m/s", found.strike.speed)),
                    (146.0, found.route.clone()),
                ];
                let row = list_row(ui, state.scene().strike == Some(found.strike), ui.visuals().text_color(), &cells);
                hovered = hovered.or(row.hovered().then_some(path));
                if row.clicked() {
                    actions.push(Action::Replace(Scene { strike: Some(found.strike), ..routes.layout.clone() }.into()));
                }
            }
        });
        let best =
            || Overlay::Faint(routes.found.iter().take(ROUTES_DRAWN).flat_map(|(_, path)| path.clone()).collect());
        let same_balls = routes.layout.balls.len() == state.a().inks.len();
        same_balls.then(|| hovered.map_or_else(best, |path| Overlay::Instead(path.clone())))
    }
}
