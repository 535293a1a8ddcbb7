//! Asking how to read a file that does not say: its units, its origin, or which of its shots is wanted.

use egui::Ui;

use super::outline::OutlineEditor;
use super::widgets::named;
use crate::ambiguity::{Ambiguity, AmbiguityDetail};
use crate::error::Error;
use crate::workbench::state::{Action, Answers, Film, Question, State, wording};

pub fn show(context: &egui::Context, state: &State, outline: &mut OutlineEditor, actions: &mut Vec<Action>) {
    let Some(question) = &state.messages.question else { return };
    let modal = egui::Modal::new(egui::Id::unique("question")).show(context, |ui| {
        let mut answers = form(ui, question);
        if let Some(dragged) = outline.show(ui, &state.jobs, question) {
            answers.outline = dragged.to_string();
        }
        if answers != question.answers {
            actions.push(Action::Answer(answers.into()));
        }
        ui.horizontal(|ui| {
            if ui.button("Read it").clicked() {
                actions.push(Action::ReadAgain);
            }
            let may_be_pixels = matches!(question.cause.ambiguity(), Some(Ambiguity::Units | Ambiguity::Origin));
            if may_be_pixels && ui.button("They are a video's pixels…").clicked() {
                actions.push(Film::Pixels.into());
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    });
    if modal.should_close() {
        actions.push(Action::CloseDialog);
    }
}

/// Returns the answers as they now stand.
fn form(ui: &mut Ui, question: &Question) -> Answers {
    ui.set_width(480.0);
    ui.heading("How should this be read?");
    ui.label(in_the_windows_words(&question.cause, &question.name()));
    let mut answers = question.answers.clone();
    egui::Grid::new("answers").show(ui, |ui| {
        row(ui, "Table", &mut answers.table, &["carom", "pool-9ft", "pool-7ft", "snooker"]);
        row(ui, "Its corners", &mut answers.outline, &[]);
        row(ui, "Ball radius", &mut answers.ball_radius, &[]);
        row(ui, "Unit of length", &mut answers.units, &["m", "cm", "mm", "in"]);
        row(ui, "Origin", &mut answers.origin, &["centre", "corner", "top-left"]);
        row(ui, "Unit of time", &mut answers.time_unit, &["s", "ms", "1/30", "1/60"]);
        row(ui, "Axes", &mut answers.axes, &["z-up", "y-up", "y-up-left", "z-up-left"]);
    });
    let is_asked_for = |detail: &AmbiguityDetail| {
        use Ambiguity::{Columns, Shot, SpinUnit, VelocityUnit};
        matches!(detail.ambiguity(), VelocityUnit | SpinUnit | Columns | Shot)
    };
    let is_needed = question.cause.ambiguity_details().iter().any(is_asked_for);
    egui::CollapsingHeader::new("Velocity, spin, columns and shot").open(is_needed.then_some(true)).show(ui, |ui| {
        egui::Grid::new("rarer answers").show(ui, |ui| {
            row(ui, "Unit of velocity", &mut answers.velocity_unit, &["m/s", "cm/s", "mm/s"]);
            row(ui, "Unit of spin", &mut answers.spin_unit, &["rad/s", "deg/s", "rev/s", "rpm"]);
            row(ui, "Columns", &mut answers.columns, &[]);
            row(ui, "Shot", &mut answers.shot, &[]);
        });
    });
    answers
}

fn in_the_windows_words(cause: &Error, file: &str) -> String {
    if cause.ambiguity_details().is_empty() {
        return wording::in_words(cause);
    }
    let questions =
        cause.ambiguity_details().iter().map(|detail| format!("{detail}.\n{}", request(detail.ambiguity())));
    format!("{file}: {}", questions.collect::<Vec<_>>().join("\nAlso, "))
}

fn request(ambiguity: Ambiguity) -> &'static str {
    match ambiguity {
        Ambiguity::Table => "Choose its table, or type a preset's name or path.",
        Ambiguity::Columns => "Under Columns, say which is which, like t=clock, x=east.",
        Ambiguity::Units => "Drag the outline on to the cushions, or choose its unit of length.",
        Ambiguity::Origin => "Drag the outline on to the cushions, or choose where its (0, 0) is.",
        Ambiguity::Outline => "Drag the outline on to the cushions.",
        Ambiguity::TimeUnit => "Choose its unit of time, or type the seconds in one frame.",
        Ambiguity::Axes => "Choose its axes, or list those that run along the table, across it and up.",
        Ambiguity::VelocityUnit => "Choose its unit of velocity, or type the m/s in one unit.",
        Ambiguity::SpinUnit => "Choose its unit of spin. A minus in front reverses its sense.",
        Ambiguity::Shot => "Type the id of the shot to open.",
    }
}

fn row(ui: &mut Ui, label: &str, answer: &mut String, usual: &[&str]) {
    ui.label(label);
    named(&ui.add(egui::TextEdit::singleline(answer).min_size(egui::vec2(130.0, 0.0))), label);
    ui.horizontal(|ui| {
        for &choice in usual {
            ui.selectable_value(answer, choice.to_owned(), choice);
        }
    });
    ui.end_row();
}
