//! The live break on many racks: how many balls drop, how often it scratches, and how far the rest spread.

use egui::Ui;

use crate::error::Result;
use crate::lab::experiments::racks::{Break, Breaks, RACKS};
use crate::output::figure::palette;
use crate::output::figure::plot::{Figure, Series, Style};
use crate::sim::math::fixed;
use crate::sim::model::Scene;
use crate::workbench::jobs::Follower;
use crate::workbench::panes::scale::Scale;
use crate::workbench::panes::{figure, widgets};
use crate::workbench::state::{Action, State, wording};

pub struct RacksPage {
    breaks: Follower<Scene, Result<Breaks>>,
}

impl Default for RacksPage {
    fn default() -> Self {
        Self { breaks: Follower::new(|scene, progress| Ok(Breaks::of(&scene, progress))) }
    }
}

impl RacksPage {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        ui.add_space(6.0);
        // Which rack is on the table makes no difference to the summary.
        let mut scene = state.scene().clone();
        if scene.set("rack.seed", 1.0).is_err() {
            ui.label("This shot has no rack. Open one that has:");
            ui.horizontal(|ui| {
                for name in ["break", "nine-ball-break", "snooker-break"] {
                    widgets::button(ui, name, "An example", Action::OpenExample(name), actions);
                }
            });
            return;
        }
        let is_stale = self.breaks.is_busy();
        let breaks = match self.breaks.follow(&state.jobs, scene) {
            Some(Ok(breaks)) => breaks,
            Some(Err(error)) => return drop(ui.colored_label(ui.visuals().error_fg_color, wording::in_words(error))),
            None => return drop(ui.spinner()),
        };
        ui.multiply_opacity(if is_stale { 0.5 } else { 1.0 });
        let scale = state.unit.of_misses(&state.scene().params);
        ui.horizontal_wrapped(|ui| summary(ui, breaks, scale));
        ui.columns_const(|[left, right]| {
            figure::titled(left, &histogram(breaks), left.available_height(), actions);
            let plot = figure::titled(right, &spreads(breaks, scale), right.available_height(), actions);
            if let Some(pointer) = plot.response.interact_pointer_pos().filter(|_| plot.response.clicked()) {
                let seed = plot.transform.value_from_position(pointer).x.round();
                actions.push(Action::set("rack.seed", seed.clamp(1.0, RACKS.into())));
            }
        });
    }
}

fn summary(ui: &mut Ui, breaks: &Breaks, scale: Scale) {
    let mean = |decimals: usize, figure: &dyn Fn(&Break) -> f64| {
        let (mean, error) = breaks.mean(figure);
        format!("{} ± {}", fixed(mean, decimals), fixed(error, decimals))
    };
    let percent = |is_so: bool| if is_so { 100.0 } else { 0.0 };
    ui.spacing_mut().item_spacing.x = 18.0;
    ui.weak(format!("Over {RACKS} racks")).on_hover_text("Each ± is the standard error of the mean.");
    ui.strong(format!("{} balls drop", mean(2, &|each| each.potted as f64)));
    ui.strong(format!("{} % pot a ball", mean(0, &|each| percent(each.potted > 0))));
    ui.strong(format!("{} % scratch", mean(0, &|each| percent(each.is_a_scratch))))
        .on_hover_text("The cue ball drops, or leaves the table.");
    ui.strong(format!("spread {}{}", mean(1, &|each| scale.shown(each.spread)), scale.suffix()))
        .on_hover_text("The RMS distance of the balls that stay up from their own centre.");
}

fn histogram(Breaks(breaks): &Breaks) -> Figure {
    let most = breaks.iter().map(|each| each.potted).max().unwrap_or(0);
    let point = |potted: usize| [potted as f64, breaks.iter().filter(|each| each.potted == potted).count() as f64];
    let series = vec![Series::new("", palette::BLUE, Style::Stems, (0..=most).map(point))];
    Figure { x_range: Some([-0.5, most as f64 + 0.5]), ..Figure::new("Balls that drop", "balls", "racks", series) }
}

fn spreads(Breaks(breaks): &Breaks, scale: Scale) -> Figure {
    let series = [("cue ball stays up", palette::BLUE, false), ("scratch", palette::ORANGE, true)].map(
        |(name, ink, is_a_scratch)| {
            let racks = breaks.iter().zip(1..=RACKS).filter(|(each, _)| each.is_a_scratch == is_a_scratch);
            Series::new(name, ink, Style::Dots, racks.map(|(each, seed)| [seed.into(), scale.shown(each.spread)]))
        },
    );
    Figure {
        may_omit_zero: true,
        ..Figure::new("Spread", "seed: click to see that rack", scale.symbol(), series.into())
    }
}
