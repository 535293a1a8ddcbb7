//! The left panel of the page that drives the user's own engine: its command, its faults and its parameters.

use egui::{Button, Key, Label, RichText, ScrollArea, TextEdit, Ui};

use super::scale::Scale;
use super::widgets::{self, Field, named, section};
use super::{audit, catalogue};
use crate::error::Error;
use crate::formats::parameters;
use crate::formats::protocol::Parameter;
use crate::lab::driving::{Assessment, TunedEngine};
use crate::sim::model::InputRange;
use crate::workbench::state::{Action, Connection, Drive, Purpose, State, wording};

pub fn show(ui: &mut Ui, state: &State, command: &mut String, actions: &mut Vec<Action>) {
    ui.add_space(6.0);
    let Some(connection) = &state.engine else { return connect(ui, state, command, actions) };
    ui.horizontal(|ui| {
        let label = if connection.is_unsaved() { "Discard and disconnect" } else { "Disconnect" };
        widgets::button(
            ui,
            label,
            "End the program. Connect again after you change its code",
            Drive::Disconnect,
            actions,
        );
        ui.add(Label::new(RichText::new(connection.engine.name()).heading()).truncate());
    });
    ui.horizontal(|ui| {
        ui.label("Against");
        catalogue::tables(ui, state, actions);
    });
    verdict(ui, connection);
    solve(ui, state, connection, actions);
    ui.separator();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        section(ui, "Parameters", false, true, |ui| {
            ui.add_enabled_ui(!connection.solving.is_running(), |ui| sliders(ui, state, connection, actions));
        });
        if let Some(tuned) = &connection.tuned {
            section(ui, "What Solve found", false, true, |ui| solved(ui, tuned, actions));
        }
        if let Some(Ok(assessment)) = &connection.assessment {
            section(ui, "What the probes show", false, true, |ui| faults(ui, assessment, actions));
        }
    });
}

fn connect(ui: &mut Ui, state: &State, command: &mut String, actions: &mut Vec<Action>) {
    ui.heading("Connect your engine");
    ui.label("The lab starts your program, has it play shots, and says how to make it play like a real table.");
    ui.add_space(4.0);
    let field = ui.add(TextEdit::singleline(command).hint_text("node planck.js").desired_width(f32::INFINITY));
    named(&field, "Command");
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    let is_ready = !command.trim().is_empty() && state.tasks.is_empty();
    let is_clicked = ui.add_enabled_ui(is_ready, |ui| widgets::main_button(ui, "Connect", is_ready)).inner.clicked();
    if is_ready && (is_clicked || is_entered) {
        actions.push(Drive::Connect(command.clone()).into());
    }
    ui.add_space(4.0);
    ui.weak(format!("It runs in {}.", std::env::current_dir().unwrap_or_default().display()));
    ui.weak(
        "Start from an adapter in cushionlab's src/embed/adapters: Matter.js, planck, Rapier or pymunk. The manual's page \
         \"Adapters for your own engine\" says how to write another.",
    );
    ui.add_space(8.0);
    let open = Action::Ask(Purpose::OpenLog);
    widgets::button(ui, "Open a log instead…", "It needs no adapter", open, actions);
}

fn complaint(ui: &mut Ui, error: &Error) {
    ui.colored_label(ui.visuals().error_fg_color, wording::in_words(error));
}

/// The text stays while a newer one is on its way, so that nothing moves under a slider that is being dragged.
fn verdict(ui: &mut Ui, connection: &Connection) {
    /// Room for two lines, points.
    const HEIGHT: f32 = 36.0;
    let draw = |ui: &mut Ui| {
        ui.set_min_height(HEIGHT);
        match (&connection.run, &connection.assessment) {
            (Some(Err(error)), _) | (_, Some(Err(error))) => complaint(ui, error),
            (_, Some(Ok(assessment))) if connection.is_assessing() => drop(ui.weak(assessment.verdict())),
            (_, Some(Ok(assessment))) => drop(ui.strong(assessment.verdict())),
            (_, None) => drop(ui.weak("Playing the probing shots…")),
        }
    };
    ui.vertical(draw);
}

fn solve(ui: &mut Ui, state: &State, connection: &Connection, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        if connection.solving.is_running() {
            return widgets::progress(ui, &connection.solving);
        }
        let hint = "Move every slider so that the engine follows this table. It may take a minute or two";
        if widgets::main_button(ui, "Solve", connection.tuned.is_none()).on_hover_text(hint).clicked() {
            actions.push(Drive::SolveForTheTable.into());
        }
        if state.editor.draft.set.list.iter().any(|shot| !shot.targets.is_empty()) {
            widgets::button(ui, "Solve for the set", "Meet its targets instead", Drive::SolveForTheSet, actions);
        }
        ui.menu_button("Values ⏷", |ui| {
            if ui.button("Copy them").clicked() {
                ui.ctx().copy_text(parameters::to_json(&connection.engine.greeting, &connection.values, ""));
                actions.push(Drive::Copied.into());
            }
            widgets::ask(ui, &[Purpose::SaveParameters, Purpose::OpenParameters], actions);
        });
    });
}

fn sliders(ui: &mut Ui, state: &State, connection: &Connection, actions: &mut Vec<Action>) {
    for (index, (parameter, &value)) in connection.engine.parameters().iter().zip(&connection.values).enumerate() {
        let key = format!("engine.{}", parameter.name);
        let changed =
            if parameter.is_a_switch { switch(ui, parameter, value) } else { slider(ui, &key, parameter, value) };
        actions.extend(changed.map(|value| Drive::Set(index, value).into()));
        widgets::complaint(ui, state, &key);
    }
}

fn switch(ui: &mut Ui, parameter: &Parameter, value: f64) -> Option<f64> {
    let mut is_on = value != 0.0;
    let tick = ui.checkbox(&mut is_on, &parameter.name);
    let tick = if parameter.doc.is_empty() { tick } else { tick.on_hover_text(&parameter.doc) };
    tick.changed().then_some(u8::from(is_on).into())
}

fn slider(ui: &mut Ui, key: &str, parameter: &Parameter, value: f64) -> Option<f64> {
    let span = [parameter.min, parameter.max];
    let range = InputRange::new(span, span);
    let field = Field { key, label: &parameter.name, scale: Scale::plain(""), doc: &parameter.doc, range };
    widgets::number(ui, &field, value, Some(parameter.value))
}

fn solved(ui: &mut Ui, tuned: &TunedEngine, actions: &mut Vec<Action>) {
    ui.label(tuned.summary());
    for sentence in tuned.loose_in_words().into_iter().chain(tuned.remaining.iter().map(|each| each.in_words())) {
        ui.weak(sentence);
    }
    widgets::button(ui, "Put the sliders back", "To where Solve began", Drive::Unsolve, actions);
}

fn faults(ui: &mut Ui, assessment: &Assessment, actions: &mut Vec<Action>) {
    for finding in &assessment.audit.findings {
        ui.label(RichText::new(format!("⚠ {}", finding.title())).color(ui.visuals().warn_fg_color));
        ui.label(&finding.message);
        if let Some(probe) = assessment.probe_of(finding)
            && ui.add(Button::new(format!("Show {}", probe.scene.name)).small()).clicked()
        {
            actions.push(Drive::ShowProbe(probe.scene.clone().into()).into());
        }
        ui.add_space(4.0);
    }
    audit::traits(ui, &assessment.audit);
    for sentence in assessment.audit.scope.sentences() {
        ui.label(RichText::new(sentence).small());
    }
}
