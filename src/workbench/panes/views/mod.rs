//! The pages of the workspaces. Each keeps how it is being looked at, and changes the state only through actions.

mod calibrate;
mod contact_drawing;
mod drills;
mod drop_drawing;
mod impact;
mod matching;
mod pockets;
mod racks;
mod strokes;
mod sweep;
mod table_tests;
mod targets;
mod traces;
mod validate;

use egui::{CentralPanel, Panel, Ui};

use super::memory::Memory;
use super::table::{self, Overlay};
use super::{arrangement, stage, timeline};
use crate::workbench::state::{Action, Page, State};

#[derive(Default)]
pub struct Views {
    targets: targets::TargetsPage,
    impact: impact::ImpactPage,
    sweep: sweep::SweepPage,
    strokes: strokes::StrokesPage,
    pockets: pockets::PocketsPage,
    racks: racks::RacksPage,
    drills: drills::DrillsPage,
    calibrate: calibrate::CalibratePages,
    validate: validate::ValidatePage,
}

impl Views {
    /// Lays out the chosen page in the space that the menu, the inputs and the status line leave.
    pub fn show(&mut self, ui: &mut Ui, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
        let page = state.page();
        let plays_a_video = page == Page::Camera && !state.footage.clips.list.is_empty();
        if plays_a_video
            || matches!(
                page,
                Page::Traces | Page::Compare | Page::Engine | Page::Audit | Page::Strokes | Page::Racks | Page::Drills
            )
        {
            let invisible = page == Page::Drills && self.drills.is_blind();
            Panel::bottom("timeline").show(ui, |ui| {
                ui.scope_builder(egui::UiBuilder { invisible, ..Default::default() }, |ui| {
                    timeline::show(ui, state, actions)
                })
            });
        }
        stage::set(ui.ctx(), ui.available_rect_before_wrap());
        let central = CentralPanel::default();
        match page {
            Page::Traces | Page::Compare | Page::Engine | Page::Audit => {
                let frame = egui::Frame::NONE.fill(ui.visuals().panel_fill);
                central.frame(frame).show(ui, |ui| traces::show(ui, state, memory, actions));
            }
            Page::Impact => central.show(ui, |ui| self.impact.show(ui, state, actions)).inner,
            Page::Pockets => central.show(ui, |ui| self.pockets.show(ui, state, actions)).inner,
            Page::Camera | Page::Fit | Page::Predict => {
                central.show(ui, |ui| self.calibrate.show(ui, state, actions)).inner
            }
            Page::Tests => central.show(ui, |ui| table_tests::show(ui, actions)).inner,
            Page::Validate => central.show(ui, |ui| self.validate.show(ui, actions)).inner,
            Page::Targets | Page::Sweep | Page::Strokes | Page::Racks | Page::Drills => {
                let overlay = self.around_the_table(ui, state, actions);
                let panel = Panel::top("table").resizable(false).show_separator_line(false);
                panel.exact_size(ui.available_height()).show(ui, |ui| {
                    table::show(ui, state, &mut memory.table, &mut memory.arrangement, overlay.as_ref(), actions);
                });
            }
        }
    }

    /// The panels beside and below the table. They come first, because they decide what is drawn over it.
    fn around_the_table(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Overlay> {
        let width = ui.available_width();
        let beside = |share: f32, least: f32| {
            Panel::right((state.page(), width < 1000.0))
                .default_size(share * width)
                .size_range(least..=least.max(0.7 * width))
        };
        let below = |ui: &Ui| {
            let height = table::height_for(ui.available_width(), state).min(0.62 * ui.available_height());
            Panel::bottom("below the table").resizable(false).exact_size(ui.available_height() - height)
        };
        match state.page() {
            Page::Targets => {
                beside(0.36, 310.0).show(ui, |ui| self.targets.show_set(&mut confined(ui), state, actions));
                below(ui).show(ui, |ui| self.targets.show_shot(&mut confined(ui), state, actions));
                self.targets.proposed_paths(state)
            }
            Page::Sweep => {
                let hovered =
                    beside(0.45, 410.0).show(ui, |ui| self.sweep.show_sweep(&mut confined(ui), state, actions));
                hovered.inner.or(below(ui).show(ui, |ui| self.sweep.show_sensitivity(ui, state)).inner)
            }
            Page::Strokes => below(ui).show(ui, |ui| self.strokes.show(ui, state, actions)).inner,
            Page::Racks => {
                below(ui).show(ui, |ui| self.racks.show(&mut confined(ui), state, actions));
                None
            }
            _ => {
                beside(0.27, 250.0).show(ui, |ui| self.drills.show(&mut confined(ui), state, actions));
                self.drills.is_blind().then_some(Overlay::Hidden)
            }
        }
    }
}

/// A panel takes the width of its contents, so contents a point too wide would make it grow in every frame.
fn confined(panel: &mut Ui) -> Ui {
    let (_, rect) = panel.allocate_space(panel.available_size());
    arrangement::pane(panel, "contents", rect)
}
