//! The scoreboard: every shot of the set, with its worst miss as a bar.

use egui::{Rect, ScrollArea, Stroke, Ui, vec2};

use super::misses;
use crate::lab::tuning::{TargetScore, TargetScores, built_in_set_names};
use crate::sim::math::log;
use crate::workbench::jobs::Line;
use crate::workbench::panes::{catalogue, theme, widgets};
use crate::workbench::state::{Action, LengthUnit, Purpose, State, Tune, wording};

const CROSS_WIDTH: f32 = 28.0;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let board = &state.tuning.board;
    ui.add_space(4.0);
    ui.heading("The set of shots");
    ui.horizontal_wrapped(|ui| toolbar(ui, state, actions));
    if board.lines.is_empty() {
        ui.weak(
            "A shot joins the set once it has a target. To hold a shot is to give it targets that keep it as it is.",
        );
        return;
    }
    if !state.editor.draft.tables.is_the_users {
        let remark = "The set is scored on your table, and not on the one that is shown. Click a shot to go back.";
        ui.colored_label(ui.visuals().warn_fg_color, remark);
    }
    ui.horizontal_wrapped(|ui| {
        match state.tuning.fresh_proposal() {
            Some(proposal) => ui.strong(format!("{} targets would be met", proposal.after.tally())),
            None => ui.strong(format!("{} targets met", board.tally())),
        };
        if board.errors() > 0 {
            ui.colored_label(
                ui.visuals().error_fg_color,
                format!("{} of the shots could not be scored", board.errors()),
            );
        }
        if state.editor.draft.set.list.iter().any(|shot| shot.targets.is_empty()) {
            let hint = "Give each shot that has no targets some that keep it as it is now";
            widgets::button(ui, "Hold the rest", hint, Tune::HoldTheRest, actions);
        }
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, widgets::ROW_HEIGHT, board.lines.len(), |ui, places| {
        // Read once, since a line that came out too wide would widen the next.
        let width = ui.available_width() - CROSS_WIDTH;
        for place in places {
            ui.horizontal(|ui| line(ui, state, place, width, actions));
        }
    });
}

fn toolbar(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    if state.scene().targets.is_empty() {
        widgets::button(ui, "Hold this shot", "Give it targets that keep it as it is", Tune::Hold, actions);
    } else {
        widgets::button(ui, "Add a copy", "Start another shot from this one", Tune::AddCopy, actions);
    }
    ui.menu_button("Hold an example ⏷", |ui| {
        actions.extend(catalogue::examples(ui).map(|name| Tune::HoldExample(name).into()))
    });
    ui.menu_button("Set ⏷", |ui| {
        widgets::ask(ui, &[Purpose::OpenSet, Purpose::OpenFolder], actions);
        ui.menu_button("Open a built-in set", |ui| {
            for name in built_in_set_names() {
                widgets::item(ui, name, "", Action::UsePath(Purpose::OpenSet, name.into()), actions);
            }
        });
        ui.add_enabled_ui(!state.tuning.board.lines.is_empty(), |ui| {
            widgets::ask(ui, &[Purpose::SaveSet], actions);
            widgets::item(ui, "Remove every shot", "", Tune::ClearSet.into(), actions);
        });
    });
}

/// While there is a proposal, a line shows the shot as it would be.
fn line(ui: &mut Ui, state: &State, place: usize, width: f32, actions: &mut Vec<Action>) {
    const BAR_WIDTH: f32 = 44.0;
    const WORDS_WIDTH: f32 = 138.0;
    let board = &state.tuning.board;
    let line = &state.tuning.fresh_proposal().map_or(&**board, |proposal| &proposal.after).lines[place];
    let worst = line.scores.as_ref().ok().and_then(worst_of).zip(line.scene.as_ref());
    let (words, colour) = match worst {
        Some((score, scene)) => {
            let colour = if score.met { ui.visuals().text_color() } else { ui.visuals().warn_fg_color };
            (misses::marked(score, scene, state.unit), colour)
        }
        None if line.scores.is_ok() => ("no targets".into(), ui.visuals().weak_text_color()),
        None => ("cannot be played".into(), ui.visuals().error_fg_color),
    };
    let bar_start = width - BAR_WIDTH - WORDS_WIDTH;
    let cells = [(0.0, line.name.clone()), (bar_start, String::new()), (width - WORDS_WIDTH, words)];
    let add = |ui: &mut Ui| widgets::list_row(ui, board.live == Some(place), colour, &cells);
    let row =
        ui.allocate_ui(vec2(width, widgets::ROW_HEIGHT), add).inner.on_hover_ui(|ui| details(ui, line, state.unit));
    if let Some((score, _)) = worst {
        bar(ui, Rect::from_min_size(row.rect.left_top() + vec2(bar_start, 4.0), vec2(BAR_WIDTH, 10.0)), score);
    }
    // The scores may still be those of the set before an edit.
    let is_in_the_set = state.editor.draft.set.list.get(place).is_some_and(|shot| shot.name == line.name);
    if is_in_the_set && row.clicked() {
        actions.push(Tune::ShowShot(place).into());
    }
    if is_in_the_set && widgets::remove_button(ui, &format!("Remove {}", line.name)) {
        actions.push(Tune::RemoveShot(place).into());
    }
}

/// Of misses that are equally bad, a wrong outcome says most.
fn worst_of(scores: &TargetScores) -> Option<&TargetScore> {
    let is_an_outcome = |score: &TargetScore| score.tolerance.is_none();
    scores
        .targets
        .iter()
        .max_by(|a, b| a.severity().total_cmp(&b.severity()).then(is_an_outcome(a).cmp(&is_an_outcome(b))))
}

fn details(ui: &mut Ui, line: &Line, unit: LengthUnit) {
    match (&line.scores, &line.scene) {
        (Ok(scores), Some(scene)) => {
            for score in &scores.targets {
                ui.label(format!("{} {}", if score.met { "✔" } else { "✖" }, misses::in_full(score, scene, unit)));
            }
            ui.weak("The bar is the worst miss. Up to the mark it is within its tolerance.");
        }
        (Err(error), _) => drop(ui.label(wording::in_words(error))),
        _ => {}
    }
}

/// The bar's length is the miss up to the mark, and grows as a logarithm beyond it.
fn bar(ui: &Ui, track: Rect, row: &TargetScore) {
    const MARK: f64 = 0.25;
    const FULL_AT: f64 = 100.0;
    let miss = row.severity().min(FULL_AT);
    let share = if miss <= 1.0 { MARK * miss } else { MARK + (1.0 - MARK) * log(miss) / log(FULL_AT) };
    let at = |share: f64| track.left() + track.width() * share as f32;
    let colour = if row.met { theme::accent(ui) } else { ui.visuals().warn_fg_color };
    let painter = ui.painter();
    painter.rect_filled(track, 1.0, ui.visuals().extreme_bg_color);
    painter.rect_filled(track.with_max_x(at(share) + 1.0), 1.0, colour);
    painter.vline(at(MARK), track.y_range(), Stroke::new(1.0, ui.visuals().text_color()));
}
