//! Views that have work of their own to keep. Like all panes, they change the scene only through actions.

pub mod calibrate;
mod contact_drawing;
pub mod impact;
pub mod play;
pub mod sweep;
pub mod targets;
mod traces;
pub mod validate;

use egui::{CentralPanel, Panel, Ui};

use super::memory::Memory;
use super::table::Overlay;
use crate::workbench::panes;
use crate::workbench::state::{Action, State, View};

#[derive(Default)]
pub struct Views {
    pub targets: targets::TargetsView,
    pub impact: impact::ImpactView,
    pub sweep: sweep::SweepView,
    pub play: play::PlayView,
    pub calibrate: calibrate::CalibrateView,
    pub validate: validate::ValidateView,
}

impl Views {
    /// Lays out the chosen view in the space that the menu, the inputs and the status line leave.
    pub fn show(&mut self, ui: &mut Ui, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
        let central = CentralPanel::default();
        let width = ui.available_width();
        let side = |share: f32| {
            Panel::right((state.view, width < 1000.0)).default_size(share * width).size_range(220.0..=0.7 * width)
        };
        // Whatever is below the table is laid out first, because it decides what is drawn over it.
        let below_table = |ui: &Ui| {
            let height = panes::table::height_for(ui.available_width(), state).min(0.62 * ui.available_height());
            Panel::bottom("below the table").resizable(false).exact_size(ui.available_height() - height)
        };
        let blind = state.view == View::Play && self.play.is_blind();
        if matches!(state.view, View::Shot | View::Compare | View::Audit | View::Play) {
            Panel::bottom("timeline").show(ui, |ui| {
                ui.scope_builder(egui::UiBuilder { invisible: blind, ..Default::default() }, |ui| {
                    panes::timeline::show(ui, state, actions)
                })
            });
        }
        super::stage::set(ui.ctx(), ui.available_rect_before_wrap());
        let overlay = match state.view {
            View::Impact => return central.show(ui, |ui| self.impact.show(ui, state, actions)).inner,
            View::Calibrate => return central.show(ui, |ui| self.calibrate.show(ui, state, actions)).inner,
            View::Validate => return central.show(ui, |ui| self.validate.show(ui, actions)).inner,
            View::Shot | View::Compare | View::Audit => {
                let frame = egui::Frame::NONE.fill(ui.visuals().panel_fill);
                return central.frame(frame).show(ui, |ui| traces::show(ui, state, memory, actions)).inner;
            }
            View::Targets => {
                side(0.34).min_size(310.0).show(ui, |ui| self.targets.show_set(&mut confined(ui), state, actions));
                below_table(ui).show(ui, |ui| self.targets.show_shot(ui, state, actions));
                self.targets.proposed_paths(state)
            }
            View::Sweep => {
                let sweep = |ui: &mut Ui| self.sweep.show_sweep(&mut confined(ui), state, actions);
                let hovered = side(0.45).min_size(410.0).show(ui, sweep).inner;
                hovered.or(below_table(ui).show(ui, |ui| self.sweep.show_sensitivity(ui, state)).inner)
            }
            View::Play => {
                side(0.27).min_size(250.0).show(ui, |ui| self.play.show_drills(&mut confined(ui), state, actions));
                let routes = below_table(ui).show(ui, |ui| self.play.show_search(ui, state, actions)).inner;
                if self.play.is_blind() { Some(Overlay::Hidden) } else { routes }
            }
        };
        Panel::top("table").resizable(false).show_separator_line(false).exact_size(ui.available_height()).show(
            ui,
            |ui| {
                panes::table::show(ui, state, &mut memory.table, &mut memory.arrangement, overlay.as_ref(), actions);
            },
        );
    }
}

/// A panel takes the width of its contents, so contents a point too wide would make it grow in every frame.
fn confined(panel: &mut Ui) -> Ui {
    let (_, rect) = panel.allocate_space(panel.available_size());
    panes::arrangement::pane(panel, "contents", rect)
}
