//! The rows of sliders, one for each input.

use egui::{RichText, Ui};

use super::scale::Scale;
use super::widgets;
use crate::lab::tuning;
use crate::sim::math::brief;
use crate::sim::model::Spec;
use crate::workbench::state::{Action, Page, State, Tune};

pub const TICK_WIDTH: f32 = 18.0;

pub const EFFECT_WIDTH: f32 = 66.0;

/// Draws the rows of inputs. On the Targets page each has a tick before it, and after it what it does to a target.
pub struct Rows<'a> {
    pub state: &'a State,
    /// Of the selected target's measure.
    pub scale: Option<Scale>,
}

impl Rows<'_> {
    pub fn input<T>(&self, ui: &mut Ui, spec: &Spec<T>, of: &T, baseline: Option<&T>, actions: &mut Vec<Action>) {
        let state = self.state;
        if state.page() != Page::Targets {
            return widgets::input(ui, state, (spec.key, spec), of, baseline, actions);
        }
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let mut is_ticked = state.tuning.is_ticked(spec);
            let tick = ui.add_visible(tuning::is_offered(spec), egui::Checkbox::without_text(&mut is_ticked));
            widgets::named(&tick, &format!("Let {} move", spec.key));
            if tick.on_hover_text("Whether Solve may move it").changed() {
                actions.push(Tune::Tick(spec.key).into());
            }
            ui.vertical(|ui| {
                ui.set_width(ui.available_width() - EFFECT_WIDTH - 4.0);
                widgets::input(ui, state, (spec.key, spec), of, baseline, actions);
            });
            ui.add_space(4.0);
            self.effect(ui, spec.key);
        });
    }

    fn effect(&self, ui: &mut Ui, key: &str) {
        let influences = &self.state.tuning.influences;
        let influence = influences.iter().find(|influence| influence.key == key);
        let Some((influence, scale)) = influence.zip(self.scale) else { return };
        // Less than this share of the largest is rounding, or as good as none.
        if influence.effect.abs() <= 1e-3 * influences[0].effect.abs() {
            return;
        }
        let sign = if influence.effect > 0.0 { "+" } else { "−" };
        let effect = format!("{sign}{}", scale.of_small_differences().text(influence.effect.abs(), 2));
        let hint =
            format!("Raising this by {} moves the selected target's measure by {effect}.", brief(influence.nudge, 2));
        widgets::cell(ui, EFFECT_WIDTH, RichText::new(effect).small()).on_hover_text(hint);
    }
}
