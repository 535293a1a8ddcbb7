//! Two runs: which inputs changed, which event diverged first, and how the distance grows.

use egui::{RichText, Ui};

use super::figure::Values;
use super::time_plot::{Extra, TimeAxis, TimePlot};
use super::widgets::{self, ROW_HEIGHT, list_row};
use super::{arrangement, contrast};
use crate::lab::measure::alignment::EventPair;
use crate::lab::measure::words;
use crate::sim::math::brief;
use crate::sim::model::{Value, named_enum};
use crate::workbench::state::{Action, Purpose, Slot, Source, State, wording};

/// What its plot goes by.
pub const DISTANCE: &str = "Distance";
/// The card's width, and the least room in which something else fits beside it, points.
const CARD_WIDTH: f32 = 330.0;
const SIDE_BY_SIDE: f32 = 630.0;

named_enum! {
    Part {
        Why = "Why",
        Inputs = "Inputs and distance",
        Events = "Events, aligned",
    }
}

/// The drop-down that chooses run A or run B.
pub fn side_choice(ui: &mut Ui, state: &State, slot: Slot, width: f32, actions: &mut Vec<Action>) {
    let choice = |source| (state.runs.name_of(source, &state.editor.draft), Action::Show(slot, source));
    let mut choices = vec![choice(Source::Live), choice(Source::Rival)];
    choices.extend(state.engine.as_ref().map(|_| choice(Source::Engine)));
    choices.extend((0..state.runs.kept.len()).map(|index| choice(Source::Kept(index))));
    if slot == Slot::B {
        choices.push(choice(Source::Nothing));
        choices.push(("a file…".into(), Action::Ask(Purpose::Compare)));
    }
    let name = match slot {
        Slot::A => "Run A",
        Slot::B => "Run B",
    };
    ui.scope(|ui| {
        ui.set_max_width(width);
        ui.spacing_mut().combo_width = 40.0;
        actions.extend(widgets::choose(
            ui,
            name,
            &state.runs.name_of(state.runs.source_of(slot), &state.editor.draft),
            choices,
        ));
    });
}

pub fn show(ui: &mut Ui, state: &State, axis: &mut TimeAxis, actions: &mut Vec<Action>) {
    let preview = &state.runs.preview;
    let diff = &state.runs.preview.comparison().diff;
    if preview.b.is_none() && preview.track.is_none() {
        ui.label("Choose a run B above the table: the other model, a pinned run (P) or a file.");
        return;
    }
    for sentence in diff.lone_balls() {
        ui.colored_label(ui.visuals().warn_fg_color, sentence);
    }
    let room = ui.available_rect_before_wrap();
    if room.width() < SIDE_BY_SIDE {
        return one_of(ui, Part::ALL, state, axis, actions);
    }
    let (left, right) = room.split_left_right_at_x(room.left() + CARD_WIDTH);
    why(&mut arrangement::pane(ui, "why", left), state, actions);
    one_of(
        &mut arrangement::pane(ui, "rest", right.with_min_x(right.left() + 10.0)),
        &Part::ALL[1..],
        state,
        axis,
        actions,
    );
}

fn one_of(ui: &mut Ui, parts: &[Part], state: &State, axis: &mut TimeAxis, actions: &mut Vec<Action>) {
    let id = egui::Id::unique("part of the comparison");
    let mut shown = ui.data(|data| data.get_temp(id)).filter(|part| parts.contains(part)).unwrap_or(parts[0]);
    ui.horizontal(|ui| parts.iter().for_each(|&part| drop(ui.selectable_value(&mut shown, part, part.name()))));
    ui.data_mut(|data| data.insert_temp(id, shown));
    match shown {
        Part::Why => why(ui, state, actions),
        Part::Inputs => inputs_and_distance(ui, state, axis, actions),
        Part::Events => aligned_events(ui, state, actions),
    }
}

/// The card of the selected contact, or else of the first that differs.
fn why(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let Some(divergence) = &state.runs.preview.comparison().diff.first_divergence else {
        ui.strong("The paths are the same.");
        return;
    };
    if ui.button("Go to first divergence").clicked() {
        actions.extend(contrast::go_to_first_divergence(state));
    }
    let candidates = state.playback.selected.into_iter().chain(contrast::first_to_differ(state));
    let card = candidates.filter_map(|index| Some((index, contrast::at(state, index)?))).next();
    egui::ScrollArea::vertical().id_salt("why").auto_shrink(false).show(ui, |ui| {
        let Some((index, card)) = card else { return drop(ui.label(widgets::sentence(&divergence.to_string()))) };
        let event = &state.a().shot.run.events[index];
        ui.strong(format!("{:.4} s: {}", event.t, words::event(&state.a().shot, event)));
        contrast::card(ui, &card);
    });
}

fn inputs_and_distance(ui: &mut Ui, state: &State, axis: &mut TimeAxis, actions: &mut Vec<Action>) {
    let count = state.runs.preview.comparison().diff.changed_inputs.len();
    let height = 0.25 * ui.available_height();
    ui.strong(format!("Changed inputs: {count}"));
    let area = egui::ScrollArea::vertical().id_salt("changes").max_height(height).min_scrolled_height(ROW_HEIGHT);
    area.show_rows(ui, ROW_HEIGHT, count, |ui, rows| rows.for_each(|row| change(ui, state, row, actions)));
    distance(ui, state, axis, actions);
}

fn distance(ui: &mut Ui, state: &State, axis: &mut TimeAxis, actions: &mut Vec<Action>) {
    let scale = state.unit.of_misses(&state.a().shot.scene.params);
    let mut figure = scale.convert(&state.runs.preview.comparison().distance);
    figure.series.retain(|series| state.playback.isolated.as_ref().is_none_or(|ball| series.name == *ball));

    let heading = |ui: &mut Ui, _: &mut Vec<Action>| {
        let title = format!("Apart by up to {}", scale.text(state.runs.preview.comparison().diff.max_distance, 3));
        ui.add(egui::Label::new(RichText::new(title).strong()).truncate());
    };
    let values_at = |time: f64| Values { a: figure.readings(time), b: None };
    let plot = TimePlot {
        name: DISTANCE,
        figure: figure.clone(),
        values_at: &values_at,
        extra: Extra::Nothing,
        is_last: true,
    };
    plot.show(ui, state, axis, heading, actions);
}

fn go_to(state: &State, row: &EventPair) -> Action {
    row.in_a.filter(|&index| index < state.a().shot.run.events.len()).map_or(Action::Seek(row.t), Action::Select)
}

/// One changed input. Either value can be taken over into the live scene.
fn change(ui: &mut Ui, state: &State, row: usize, actions: &mut Vec<Action>) {
    let change = &state.runs.preview.comparison().diff.changed_inputs[row];
    ui.horizontal(|ui| {
        widgets::cell(ui, (ui.available_width() - 175.0).max(60.0), wording::title_of(&change.key));
        for (side, value) in [("A", &change.a), ("B", &change.b)] {
            let text = match value {
                Some(Value::Number(number)) => brief(*number, 5),
                other => other.as_ref().map_or("none".into(), |value| value.to_string().chars().take(10).collect()),
            };
            let button = ui.add_enabled(
                value.is_some(),
                egui::Button::new(format!("{side} {text}")).small().wrap_mode(egui::TextWrapMode::Extend),
            );
            widgets::named(&button, &format!("Take {} from {side}", change.key));
            if button.on_hover_text("Use this value in the live scene").clicked() {
                actions.extend(value.clone().map(|value| Action::set(&change.key, value)));
            }
        }
    });
}

fn aligned_events(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let preview = &state.runs.preview;
    let rows = &state.runs.preview.comparison().diff.event_pairs;
    let Some(b) = &preview.b else {
        ui.weak("A measured track has no events to align.");
        return;
    };

    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().id_salt("aligned").auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        rows.len(),
        |ui, shown| {
            for row in &rows[shown] {
                let Some((shot, event)) = row.event(&preview.a.shot, &b.shot) else { continue };
                let what = words::event(shot, event);
                let colour = match row.difference {
                    None => ui.visuals().weak_text_color(),
                    Some(_) if row.in_a.is_none() || row.in_b.is_none() => ui.visuals().warn_fg_color,
                    Some(_) => ui.visuals().text_color(),
                };
                let verdict = row.difference.map_or("same".into(), |difference| difference.to_string());
                let cells =
                    [(0.0, format!("{:.3}", row.t)), (46.0, what), (46.0 + 0.45 * ui.available_width(), verdict)];
                let selected = state.playback.selected.is_some() && row.in_a == state.playback.selected;
                if list_row(ui, selected, colour, &cells).clicked() {
                    actions.push(go_to(state, row));
                }
            }
        },
    );
}
