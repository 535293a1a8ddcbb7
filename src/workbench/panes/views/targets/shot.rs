//! The live shot: its name and note, its targets, and which parts of its stroke are unknown.

use egui::{RichText, Ui};

use super::misses;
use crate::error::Error;
use crate::lab::measure::{Aspect, Measure, words};
use crate::lab::tuning::{self, TargetScore, TargetScores};
use crate::sim::math::brief;
use crate::sim::model::{STRIKE_INPUTS, Scene, Target, UnknownInput, Value};
use crate::workbench::panes::{layout, measure_choice, widgets};
use crate::workbench::state::{Action, LengthUnit, State, Tune, wording};

pub fn show(ui: &mut Ui, state: &State, next: &mut Measure, actions: &mut Vec<Action>) {
    let scene = state.scene();
    let board = &state.tuning.board;
    // The scores may still be those of the shot before.
    let line = board.live.and_then(|line| board.lines.get(line)).filter(|line| line.name == scene.name);
    let scores = line.map(|line| &line.scores);
    layout::name_and_note(ui, scene, actions);
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.strong("Its targets, in");
        state.unit.choose(ui, "Unit of targets", actions);
    });
    if let Some(Err(error)) = scores {
        ui.colored_label(ui.visuals().error_fg_color, wording::in_words(error));
    }
    let scores = scores.and_then(|scores| scores.as_ref().ok());
    if scene.targets.is_empty() {
        ui.weak("None yet. Drag something on the table to where it should be, or add a target here.");
    } else {
        let grid = egui::Grid::new("targets").striped(true).min_col_width(16.0).spacing([8.0, 4.0]);
        egui::ScrollArea::horizontal().show(ui, |ui| grid.show(ui, |ui| table(ui, state, scores, actions)));
    }
    ui.horizontal_wrapped(|ui| {
        let offered = Aspect::ALL.iter().copied().filter(|&aspect| aspect != Aspect::Distance);
        measure_choice::show(ui, next, scene, offered);
        widgets::button(ui, "Add target", "At its present value", Tune::Want(next.clone()), actions);
    });
    ui.add_space(4.0);
    let header = egui::CollapsingHeader::new("A real stroke, whose speed or aim is not known");
    header
        .id_salt(state.editor.draft.document)
        .default_open(!scene.unknown.is_empty())
        .show(ui, |ui| unknown_inputs(ui, scene, scores, actions));
}

fn table(ui: &mut Ui, state: &State, scores: Option<&TargetScores>, actions: &mut Vec<Action>) {
    let scene = state.scene();
    let proposed = state.tuning.fresh_proposal().and_then(|proposal| proposal.after.scores(proposal.after.live?));
    let scores = proposed.or(scores);
    for title in ["", "", "should be", "give or take", if proposed.is_some() { "would be" } else { "is" }] {
        ui.weak(title);
    }
    ui.end_row();
    for (index, target) in scene.targets.iter().enumerate() {
        let is_removed = widgets::remove_button(ui, &format!("Remove the target {}", target.measure));
        let measure = Measure::parse(&target.measure, scene).ok();
        let title = measure.as_ref().map_or(target.measure.clone(), words::measure);
        if ui.selectable_label(index == state.tuning.target, title).clicked() {
            actions.push(Tune::Select(index).into());
        }
        let row = scores.and_then(|scores| scores.targets.get(index)).filter(|row| row.measure == target.measure);
        let mut edited = measure.and_then(|measure| cells(ui, target, &measure, row, state.unit, scene));
        if edited.take_if(|edited| edited.tolerance.is_some_and(|tolerance| tolerance <= 0.0)).is_some() {
            actions.push(Action::Complain(Error::format("A tolerance must be more than zero.")));
        }
        if is_removed || edited.is_some() {
            let mut changed = scene.clone();
            changed.targets.splice(index..=index, edited);
            actions.push(Action::Replace(changed.into()));
            actions.push(Tune::Select(index).into());
        }
        ui.end_row();
    }
}

/// What is wanted, and what there is. Returns the target, if it was edited.
fn cells(
    ui: &mut Ui,
    target: &Target,
    measure: &Measure,
    row: Option<&TargetScore>,
    unit: LengthUnit,
    scene: &Scene,
) -> Option<Target> {
    let scale = unit.of_measure(measure, &scene.params);
    let name = format!("Wanted {}", target.measure);
    let mut edited = target.clone();
    if measure.aspect == Aspect::BallsPotted && target.tolerance.is_none() {
        let typed = scale.edit(ui, &name, target.value.to_number().unwrap_or(0.0), 0.02);
        edited.value = typed.map_or(edited.value, |count| count.round().max(0.0).into());
        ui.label("");
    } else if !measure.aspect.is_an_outcome() {
        let tolerance = target.tolerance.unwrap_or(0.0);
        let step = tolerance.max(1e-4) / 20.0;
        if let Some(value) = scale.edit(ui, &name, target.value.to_number().unwrap_or(0.0), step) {
            edited.value = value.into();
        }
        let typed = scale.of_differences().edit(ui, &format!("Tolerance of {}", target.measure), tolerance, step);
        edited.tolerance = typed.or(target.tolerance);
    } else {
        let values = measure.classes(scene).into_iter().map(|class| measure.class_value(&class));
        let choices = values.map(|value| (outcome_alone(measure, &value, scene), value));
        ui.spacing_mut().combo_width = 130.0;
        edited.value =
            widgets::choose(ui, &name, &outcome_alone(measure, &target.value, scene), choices).unwrap_or(edited.value);
        ui.label("");
    }
    ui.label(match row.and_then(|row| row.got.as_ref()) {
        Some(Value::Number(got)) if !measure.aspect.is_an_outcome() => scale.text(*got, 4),
        _ => String::new(),
    });
    let colour = if row.is_some_and(|row| !row.met) { ui.visuals().warn_fg_color } else { ui.visuals().text_color() };
    ui.label(RichText::new(row.map(|row| misses::marked(row, scene, unit)).unwrap_or_default()).color(colour));
    (edited != *target).then_some(edited)
}

/// An outcome, where the ball that it is of has just been named: "left side pocket", "the 3".
fn outcome_alone(measure: &Measure, value: &Value, scene: &Scene) -> String {
    match (measure.aspect, value.to_number()) {
        (Aspect::Pocket, Ok(pocket)) => scene.params.pocket_name(pocket as usize).to_string(),
        (Aspect::FirstHit, _) => words::ball(&value.to_string()),
        _ => value.to_string(),
    }
}

fn unknown_inputs(ui: &mut Ui, scene: &Scene, scores: Option<&TargetScores>, actions: &mut Vec<Action>) {
    /// A newly unknown input may be this share of its slider's span either side of what is set.
    const REACH: f64 = 0.15;
    let Some(strike) = &scene.strike else { return };
    ui.horizontal_wrapped(|ui| {
        ui.label("Unknown:")
            .on_hover_text("A player does not know how hard they hit. These are fitted to the targets.");
        for spec in STRIKE_INPUTS.iter().filter(|spec| tuning::is_offered(spec)) {
            let Some(number) = spec.number() else { continue };
            let mut is_unknown = scene.unknown.iter().any(|input| input.key == spec.key);
            let tick = ui.checkbox(&mut is_unknown, spec.label);
            widgets::named(&tick, &format!("{} is unknown", spec.key));
            if tick.changed() {
                let mut changed = scene.clone();
                changed.unknown.retain(|input| input.key != spec.key);
                let range = number.range.around((number.get)(strike), REACH);
                changed.unknown.extend(is_unknown.then(|| UnknownInput { key: spec.key.into(), range }));
                actions.push(Action::Replace(changed.into()));
            }
        }
    });
    let Some(found) = scores.map(|scores| &scores.unknown).filter(|found| !found.is_empty()) else { return };
    ui.horizontal_wrapped(|ui| {
        let values: Vec<String> =
            found.iter().map(|input| format!("{} {}", wording::title_of(&input.key), brief(input.value, 3))).collect();
        ui.weak(format!("Scored with {}.", values.join(", ")));
        let stroke = Action::Set(found.iter().map(|input| (input.key.clone(), input.value.into())).collect());
        widgets::button(ui, "Show that stroke", "Put these values into the stroke on the table", stroke, actions);
    });
}
