//! Asking how to read a file that does not say: its units, its origin, or which of its shots is wanted.

use egui::Ui;

use super::figure::marks::{self, Axes};
use super::widgets::named;
use crate::ambiguity::Ambiguity;
use crate::error::Error;
use crate::output::figure::palette;
use crate::output::figure::plot::{Figure, Series, Style};
use crate::track::Track;
use crate::workbench::jobs::Follower;
use crate::workbench::state::{Action, Answers, Film, Question, State, wording};

/// Reads the file in question again whenever an answer changes.
pub type Sketch = Follower<Question, Option<Figure>>;

pub fn sketcher() -> Sketch {
    Follower::new(|question, _| Ok(question.sketch().map(|track| paths(&track))))
}

fn paths(track: &Track) -> Figure {
    const MAX_POINTS: usize = 2000;
    let inks = [palette::BLUE, palette::ORANGE, palette::TEAL, palette::PURPLE].into_iter().cycle();
    let series = track.balls.iter().zip(inks).take(32).map(|(ball_track, ink)| {
        let samples = ball_track.samples.iter().step_by(ball_track.samples.len().div_ceil(MAX_POINTS));
        Series::new("", ink, Style::Line, samples.map(|sample| sample.position.to_array()))
    });
    Figure { may_omit_zero: true, ..Figure::new("Paths as they would be read", "x, m", "y, m", series.collect()) }
}

pub fn show(context: &egui::Context, state: &State, sketch: &mut Sketch, actions: &mut Vec<Action>) {
    let Some(question) = &state.messages.question else { return };
    let modal = egui::Modal::new(egui::Id::unique("question")).show(context, |ui| {
        let answers = form(ui, question);
        if answers != question.answers {
            actions.push(Action::Answer(answers.into()));
        }
        if let Some(Some(paths)) = sketch.follow(&state.jobs, question.clone()) {
            ui.weak(&paths.title);
            marks::show(ui, paths, Axes::Labelled, 200.0, |_, _| {});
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
        row(ui, "Unit of length", &mut answers.units, &["m", "cm", "mm", "in"]);
        row(ui, "Origin", &mut answers.origin, &["centre", "corner", "top-left"]);
        row(ui, "Unit of time", &mut answers.time_unit, &["s", "ms", "1/30", "1/60"]);
        row(ui, "Axes", &mut answers.axes, &["z-up", "y-up", "y-up-left", "z-up-left"]);
        row(ui, "Unit of velocity", &mut answers.velocity_unit, &["m/s", "cm/s", "mm/s"]);
        row(ui, "Unit of spin", &mut answers.spin_unit, &["rad/s", "deg/s", "rev/s", "rpm"]);
        row(ui, "Columns", &mut answers.columns, &[]);
        row(ui, "Shot", &mut answers.shot, &[]);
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
        Ambiguity::Units => "Choose its unit of length, or type the metres in one unit.",
        Ambiguity::Origin => "Choose where its (0, 0) is.",
        Ambiguity::TimeUnit => "Choose its unit of time, or type the seconds in one frame.",
        Ambiguity::Axes => "Choose its axes, or list those that run along the table, across it and up.",
        Ambiguity::VelocityUnit => "Choose its unit of velocity, or type the m/s in one unit.",
        Ambiguity::SpinUnit => "Choose its unit of spin. A minus in front reverses its sense.",
        Ambiguity::Shot => "Type the id of the shot to open.",
    }
}

fn row(ui: &mut Ui, label: &str, answer: &mut String, usual: &[&str]) {
    ui.label(label);
    named(&ui.add(egui::TextEdit::singleline(answer).min_size(egui::vec2(90.0, 0.0))), label);
    ui.horizontal(|ui| {
        for &choice in usual {
            ui.selectable_value(answer, choice.to_owned(), choice);
        }
    });
    ui.end_row();
}
