//! Kinds of body: their properties, and which balls are of them.

use egui::Ui;

use super::widgets;
use crate::sim::model::{KIND_INPUTS, Kind};
use crate::workbench::state::{Action, State};

pub fn properties(ui: &mut Ui, state: &State, kind: usize, actions: &mut Vec<Action>) {
    let name = &state.scene().kinds[kind].0;
    let filled = state.scene().filled_kind(kind);
    for spec in KIND_INPUTS {
        widgets::input(ui, state, (&format!("kinds.{name}.{}", spec.key), spec), &filled, None, actions);
    }
}

/// A list that gives a ball one of the scene's kinds, a new one, or none.
pub fn choice(ui: &mut Ui, state: &State, ball: usize, actions: &mut Vec<Action>) {
    const PLAIN: &str = "plain ball";
    let scene = state.scene();
    let count = state.scene().kinds.len();
    let present = scene.balls[ball].kind.map_or(PLAIN, |kind| &scene.kinds[kind].0);
    let known = scene.kinds.iter().zip(0..).map(|((name, _), kind)| (name.clone(), Some(kind)));
    let choices = [(PLAIN.into(), None)].into_iter().chain(known).chain([("new kind".into(), Some(count))]);
    let Some(kind) = widgets::choose(ui, "Kind of body", present, choices) else { return };
    let mut changed = scene.clone();
    if kind == Some(count) {
        let name = (1..).map(|number: usize| format!("kind{number}")).find(|name| scene.kind_index(name).is_err());
        changed.kinds.push((name.unwrap_or_default(), Kind::default()));
    }
    changed.balls[ball].kind = kind;
    actions.push(Action::Replace(changed.into()));
}
