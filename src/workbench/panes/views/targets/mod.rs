//! The Targets page: the scoreboard and Solve beside the table, and the live shot's targets under it.

mod board;
mod misses;
mod shot;
mod solve;

use egui::{Panel, ScrollArea, Ui};

use crate::lab::measure::{Aspect, Measure};
use crate::output::figure::paths::{self, Stretch};
use crate::sim::engine::try_simulate;
use crate::sim::model::Scene;
use crate::workbench::jobs::Follower;
use crate::workbench::panes::table::Overlay;
use crate::workbench::state::{Action, State};

pub struct TargetsPage {
    /// What the next target is to be of.
    measure: Measure,
    proposed: Follower<Scene, Vec<Stretch>>,
}

impl Default for TargetsPage {
    fn default() -> Self {
        Self {
            measure: Measure::new(Aspect::CushionX, "", 1),
            proposed: Follower::new(|scene, progress| Ok(paths::stretches(&try_simulate(&scene, progress)?))),
        }
    }
}

impl TargetsPage {
    pub fn show_set(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let height = 0.62 * ui.available_height();
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { top: 6, ..Default::default() });
        Panel::bottom("solve")
            .resizable(false)
            .exact_size(height)
            .frame(frame)
            .show(ui, |ui| solve::show(ui, state, actions));
        board::show(ui, state, actions);
    }

    pub fn show_shot(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        ui.add_space(6.0);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| shot::show(ui, state, &mut self.measure, actions));
    }

    /// What the live shot would do if the proposal were accepted.
    pub fn proposed_paths(&mut self, state: &State) -> Option<Overlay> {
        let scene = state.tuning.fresh_proposal()?.shot(state.tuning.board.live?)?;
        let paths = self.proposed.follow(&state.jobs, scene)?;
        paths.iter().all(|path| path.ball < state.a().inks.len()).then(|| Overlay::Instead(paths.clone()))
    }
}
