//! Unsaved work: offering what an earlier window left, and asking before this one closes.

use std::time::Duration;

use egui::Ui;

use crate::error::Error;
use crate::workbench::recovery::{Recovery, Work};
use crate::workbench::state::{Purpose, State};

/// What to do about recovery. A number is a leftover's place in the list.
#[derive(Clone, Copy)]
pub enum Offer {
    Restore(usize),
    Discard(usize),
    Later(usize),
    TryAgain,
}

/// A line for each of the newest leftovers, and one if this window's work cannot be kept.
pub fn offers(ui: &mut Ui, recovery: &Recovery) -> Option<Offer> {
    const MAX_SHOWN: usize = 4;
    let mut chosen = None;
    let mut line = |buttons: &[(&str, Offer)], text: String, is_error: bool| {
        let colour = if is_error { ui.visuals().error_fg_color } else { super::theme::accent(ui) };
        ui.horizontal(|ui| {
            for &(label, offer) in buttons {
                if ui.button(label).clicked() {
                    chosen = Some(offer);
                }
            }
            ui.add(egui::Label::new(egui::RichText::new(text).color(colour)).truncate());
        });
    };
    for (place, leftover) in recovery.leftovers.iter().enumerate().take(MAX_SHOWN) {
        let buttons =
            [("Restore", Offer::Restore(place)), ("Discard", Offer::Discard(place)), ("Later", Offer::Later(place))];
        line(&buttons, format!("Unsaved work from {}: {}.", ago(leftover.age), leftover.summary), false);
    }
    if let Some(error) = &recovery.trouble {
        line(&[("Try again", Offer::TryAgain)], format!("Unsaved work would not survive a crash: {error}"), true);
    }
    chosen
}

fn ago(age: Duration) -> String {
    match age.as_secs() / 60 {
        0..2 => "a moment ago".into(),
        minutes @ ..120 => format!("{minutes} minutes ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parting {
    Save(Purpose),
    /// Goes back to a shot that is not on screen, so that it can be saved.
    Resume,
    Keep,
    Discard,
    Stay,
}

/// Asks what is to become of the work. `trouble` is why it could not be kept.
pub fn before_closing(context: &egui::Context, work: &Work, state: &State, trouble: Option<&Error>) -> Option<Parting> {
    let mut chosen = None;
    egui::Modal::new(egui::Id::unique("closing")).show(context, |ui| {
        ui.set_max_width(560.0);
        ui.heading("Some work is not saved");
        for item in work
            .items()
            .into_iter()
            .chain(state.is_busy().then(|| "a save or a fit that is under way, and would be stopped".into()))
            .chain(
                state.has_unsaved_parameters().then(|| "your engine's parameters, which only a file can keep".into()),
            )
        {
            ui.label(format!("• {item}"));
        }
        let editor = &state.editor;
        let is_table_unsaved = editor.unsaved_tables().any(|table| table == editor.table());
        if work.tables.len() > is_table_unsaved.into() {
            ui.weak("To save a table that is not in use, cancel, and choose it in the list of tables.");
        }
        match trouble {
            Some(error) => ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
            None => ui.weak("Pins and the set of shots are kept either way."),
        };
        ui.horizontal_wrapped(|ui| {
            if is_table_unsaved && ui.button("Save the table…").clicked() {
                chosen = Some(Parting::Save(Purpose::SavePreset));
            }
            if editor.is_shot_unsaved() && ui.button("Save the shot…").clicked() {
                chosen = Some(Parting::Save(Purpose::SaveScene));
            }
            if state.has_unsaved_parameters() && ui.button("Save the parameters…").clicked() {
                chosen = Some(Parting::Save(Purpose::SaveParameters));
            }
            if work.scenes.len() > editor.is_shot_unsaved().into() && ui.button("Show the earlier shot").clicked() {
                chosen = Some(Parting::Resume);
            }
            for (label, parting) in [
                ("Keep for next time", Parting::Keep),
                ("Discard and close", Parting::Discard),
                ("Cancel", Parting::Stay),
            ] {
                if ui.button(label).clicked() {
                    chosen = Some(parting);
                }
            }
        });
    });
    chosen
}
