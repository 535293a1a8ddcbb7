//! Choosing a measured shot, and deciding about it.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{PopupCloseBehavior, Ui};

use crate::track::shot_choices::ShotChoices;
use crate::track::{KnownStroke, Track};
use crate::workbench::panes::{number_box, widgets};
use crate::workbench::state::{Action, State};

/// A menu of ticks, which stays open while they are clicked.
pub fn menu(ui: &mut Ui, title: String, contents: impl FnOnce(&mut Ui)) {
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(title).config(stays_open).ui(ui, contents);
}

/// The place among the tracks of the shot with this id.
pub fn place_of(state: &State, shot: Option<&str>) -> Option<usize> {
    state.footage.tracks.iter().position(|track| Some(track.id()) == shot)
}

/// Returns the chosen shot's place, unless there are none.
pub fn choose_shot(ui: &mut Ui, state: &State, shot: &mut Option<String>) -> Option<usize> {
    let place = place_of(state, shot.as_deref()).unwrap_or(0);
    let shown = state.footage.tracks.get(place)?.label();
    let choices = state.footage.tracks.iter().map(|track| (track.label(), track.id()));
    if let Some(id) = widgets::choose(ui, "Shot shown", &shown, choices) {
        *shot = Some(id.into());
    }
    Some(place)
}

/// Everything that can be decided about the shot at a place.
pub fn show(ui: &mut Ui, state: &State, place: usize, actions: &mut Vec<Action>) {
    let track = &state.footage.tracks[place];
    let before = state.footage.choices_of(track);
    let mut control = before.clone();
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut control.is_left_out, "Leave out");
        cue_ball(ui, track, &mut control.stroke);
        let kept = track.balls.len() - control.balls_left_out.len();
        menu(ui, format!("{kept} of {} balls", track.balls.len()), |ui| balls(ui, track, &mut control));
        let known = control.stroke.parts_mut().filter(|(_, value)| value.is_some()).count();
        menu(ui, format!("Known stroke ({known})"), |ui| stroke(ui, &mut control.stroke));
        span(ui, track, &mut control);
    });
    if control != before {
        actions.push(Action::Choose(place, control.into()));
    }
}

fn cue_ball(ui: &mut Ui, track: &Track, stroke: &mut KnownStroke) {
    let name = |ball: Option<&str>| format!("cue ball: {}", ball.unwrap_or("first to move"));
    let choices = [None].into_iter().chain(track.ball_ids().map(Some)).map(|ball| (name(ball), ball));
    if let Some(ball) = widgets::choose(ui, "Cue ball", &name(stroke.ball.as_deref()), choices) {
        stroke.ball = ball.map(String::from);
    }
}

fn balls(ui: &mut Ui, track: &Track, control: &mut ShotChoices) {
    for id in track.ball_ids() {
        let mut is_kept = !control.balls_left_out.iter().any(|other| other == id);
        if ui.checkbox(&mut is_kept, format!("ball {id}")).changed() {
            control.balls_left_out.retain(|other| other != id);
            control.balls_left_out.extend((!is_kept).then(|| id.into()));
        }
    }
}

fn stroke(ui: &mut Ui, stroke: &mut KnownStroke) {
    egui::Grid::new("known stroke").show(ui, |ui| {
        for (spec, known) in stroke.parts_mut() {
            let Some(range) = spec.range() else { continue };
            let mut is_known = known.is_some();
            if ui.checkbox(&mut is_known, format!("known {}", spec.label)).on_hover_text(spec.doc).changed() {
                *known = is_known.then(|| range.typical.clamp(0.0));
            }
            if let Some(value) = known {
                widgets::named(&ui.add(number_box::of(value, spec.unit, range.typical.width() / 400.0)), spec.key);
                *value = range.clamp(*value);
            }
            ui.end_row();
        }
    });
}

/// An end that is not moved stays open.
fn span(ui: &mut Ui, track: &Track, control: &mut ShotChoices) {
    let first = track.clock_start;
    let last = first + track.duration();
    let mut from = control.span.low.max(first);
    let mut to = control.span.high.min(last);
    ui.label("from");
    widgets::named(&ui.add(number_box::of(&mut from, "s", 0.01)), "Trim from");
    ui.label("to");
    widgets::named(&ui.add(number_box::of(&mut to, "s", 0.01)), "Trim to");
    control.span.low = if from > first { from.min(to) } else { f64::NEG_INFINITY };
    control.span.high = if to < last { to.max(from) } else { f64::INFINITY };
}
