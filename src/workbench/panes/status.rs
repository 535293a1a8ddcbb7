//! The bottom line: the run at a glance, and any message.

use egui::{RichText, Ui};

use super::memory::Memory;
use super::widgets;
use crate::lab::measure::warnings::WarningKind;
use crate::sim::math::{brief, stats};
use crate::text::{counted, excerpt};
use crate::workbench::state::{Action, State};

/// The share of the energy that a Mathavan impact's integrator may leave unaccounted for.
const BALANCED: f64 = 1e-4;
const IMBALANCE_MEANS: &str = "The share of the energy supplied that is neither in the balls nor in any law's work.";

pub fn show(ui: &mut Ui, state: &State, memory: &Memory, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        match state.runs.shown_audit() {
            Some(audit) => drop(ui.label(audit.summary())),
            None => {
                // A message needs the room more than the figures do.
                if state.messages.notice.is_none() {
                    figures(ui, state, memory);
                }
                troubles(ui, state, actions);
            }
        }
        if let Some(ball) = &state.playback.isolated {
            let label = format!("Only {} is shown ✖", excerpt(ball));
            if ui.add(egui::Button::selectable(true, label).small()).on_hover_text("Show every ball again").clicked() {
                actions.push(Action::Isolate(None));
            }
        }
        for task in &state.tasks {
            widgets::progress(ui, &task.job);
        }
        solving(ui, state, actions);
        if let Some(notice) = &state.messages.notice {
            ui.separator();
            if ui.small_button("Dismiss").clicked() {
                actions.push(Action::Dismiss);
            }
            let colour =
                if notice.is_error { ui.visuals().error_fg_color } else { crate::workbench::panes::theme::accent(ui) };
            ui.add(egui::Label::new(RichText::new(&notice.text).color(colour)).truncate());
        }
    });
}

fn figures(ui: &mut Ui, state: &State, memory: &Memory) {
    let traced = state.a();
    let run = &traced.shot.run;
    let (time, unit) =
        if traced.solve_time < 1e3 { (traced.solve_time, "µs") } else { (traced.solve_time / 1e3, "ms") };
    ui.weak(format!("{}  ·  solved in {} {unit}  ·", counted(run.events.len(), "event"), brief(time, 2)));
    let frame = stats::quantile(memory.frame_times.iter().copied(), 0.5).unwrap_or(0.0);
    ui.weak(format!("{frame:.1} ms a frame  ·"))
        .on_hover_text("The window's own work, before drawing: the median of the last 60 frames.");
    let imbalance = traced.balance.relative_imbalance();
    if imbalance <= BALANCED {
        ui.weak(format!("energy balanced to {}  ·", brief(imbalance, 1))).on_hover_text(IMBALANCE_MEANS);
    }
    if run.alarms.is_empty() && state.runs.preview.track_alarms.is_empty() {
        ui.weak("no alarms");
    }
}

/// Whatever is wrong with run A.
fn troubles(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let error = ui.visuals().error_fg_color;
    let run = &state.a().shot.run;
    let imbalance = state.a().balance.relative_imbalance();
    if imbalance > BALANCED || imbalance.is_nan() {
        ui.colored_label(error, format!("energy off by {}", brief(imbalance, 2))).on_hover_text(IMBALANCE_MEANS);
    }
    for &kind in WarningKind::ALL {
        warnings_of_a_kind(ui, state, kind, actions);
    }
    let measured = state.runs.preview.track_alarms.iter().map(|alarm| ("track: ", alarm));
    for (whose, alarm) in run.alarms.iter().map(|alarm| ("", alarm)).chain(measured) {
        let button = ui.add(egui::Button::new(RichText::new(format!("⚠ {whose}{}", alarm.kind)).color(error)).small());
        if button.on_hover_text(alarm.to_string()).clicked() {
            actions.push(Action::Seek(alarm.t));
        }
    }
    if !run.alarms.is_empty() && run.bodies.len() > 1 && state.tasks.is_empty() {
        let offer = ui
            .small_button("Fewest balls")
            .on_hover_text("Cut the scene down to the balls that still raise the first alarm");
        if offer.clicked() {
            actions.push(Action::Shrink);
        }
    }
}

fn solving(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    if state.runs.is_stale() {
        ui.colored_label(ui.visuals().warn_fg_color, "Stopped: this is an earlier run.");
        if ui.small_button("Solve").clicked() {
            actions.push(Action::Solve);
        }
    } else if state.runs.is_solving() {
        ui.weak("solving…");
        if ui.small_button("Stop").clicked() {
            actions.push(Action::StopSolving);
        }
    }
}

/// A button that selects the next event with such a warning, if there are any.
fn warnings_of_a_kind(ui: &mut Ui, state: &State, kind: WarningKind, actions: &mut Vec<Action>) {
    let mut warnings = state.a().warnings.iter().filter(|warning| warning.kind == kind);
    let count = warnings.clone().count();
    let later = warnings.clone().find(|warning| Some(warning.event) > state.playback.selected);
    let Some(next) = later.or(warnings.next()) else { return };
    let label = match kind {
        WarningKind::FastCushion => counted(count, "fast impact"),
        WarningKind::CueBlocked => "cue blocked".into(),
        WarningKind::DoubleHit => "double hit".into(),
    };
    let text = RichText::new(format!("⚠ {label}")).color(ui.visuals().warn_fg_color);
    if ui.add(egui::Button::new(text).small()).on_hover_text(widgets::sentence(&next.message)).clicked() {
        actions.push(Action::Select(next.event));
    }
}
