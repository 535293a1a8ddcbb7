//! The scoreboard: every shot of the set, with its worst miss as a bar.

use egui::{Rect, ScrollArea, Stroke, Ui, vec2};

use crate::lab::tuning::{TargetScore, TargetScores, built_in_set_names};
use crate::sim::math::{brief, log};
use crate::workbench::jobs::Line;
use crate::workbench::panes::{theme, widgets};
use crate::workbench::state::{Action, Purpose, State, Tune};

const CROSS_WIDTH: f32 = 36.0;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let board = &state.tuner.board;
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| toolbar(ui, state, actions));
    if board.lines.is_empty() {
        ui.weak("Add the shots that matter. Each is held as it is, until you drag a contact to where it should be.");
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.strong(format!("{} targets met", board.tally()));
        if board.errors() > 0 {
            ui.colored_label(
                ui.visuals().error_fg_color,
                format!("{} of the shots could not be scored", board.errors()),
            );
        }
        if state.draft.shots.list.iter().any(|shot| shot.targets.is_empty()) {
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
    if state.draft.shots.live_place().is_some() {
        widgets::button(ui, "Add a copy", "Start another shot from this one", Tune::AddShot, actions);
    } else {
        let hint = "Add it to the set. With no targets, it gets some that keep it as it is";
        widgets::button(ui, "Add this shot", hint, Tune::AddShot, actions);
    }
    ui.menu_button("Open set", |ui| {
        widgets::button(ui, "A file…", "With a scene a line", Action::Ask(Purpose::OpenSet), actions);
        widgets::button(ui, "A folder…", "Of scenes or recordings", Action::Ask(Purpose::OpenFolder), actions);
        ui.separator();
        for name in built_in_set_names() {
            widgets::button(ui, name, "Built in", Action::UsePath(Purpose::OpenSet, name.into()), actions);
        }
    });
    ui.add_enabled_ui(!state.tuner.board.lines.is_empty(), |ui| {
        widgets::button(ui, "Save set", "With the constants as they are now", Action::Ask(Purpose::SaveSet), actions);
        widgets::button(ui, "Clear", "Remove every shot from the set", Tune::ClearSet, actions);
    });
}

fn line(ui: &mut Ui, state: &State, place: usize, width: f32, actions: &mut Vec<Action>) {
    const BAR_WIDTH: f32 = 90.0;
    const FIGURE_WIDTH: f32 = 76.0;
    let board = &state.tuner.board;
    let line = &board.lines[place];
    let is_in_the_set = place < state.draft.shots.list.len();
    let name = if is_in_the_set { line.name.as_str() } else { "This shot, not in the set" };
    let worst = board.scores(place).and_then(worst_of);
    let after = state.tuner.fresh_proposal().and_then(|proposal| worst_of(proposal.after.scores(place)?));
    let colour = match (&line.scores, after.or(worst)) {
        (Err(_), _) => ui.visuals().error_fg_color,
        (_, Some(row)) if !row.met => ui.visuals().warn_fg_color,
        _ => ui.visuals().text_color(),
    };
    let cells = [
        (0.0, name.to_owned()),
        (width - BAR_WIDTH - FIGURE_WIDTH, String::new()),
        (width - FIGURE_WIDTH, after.map_or_else(|| figure(line), |after| format!("→ {}", miss_in_brief(after)))),
    ];
    let add = |ui: &mut Ui| widgets::list_row(ui, board.live == Some(place), colour, &cells);
    let response = ui.allocate_ui(vec2(width, widgets::ROW_HEIGHT), add).inner.on_hover_ui(|ui| details(ui, line));
    let track = Rect::from_min_size(response.rect.left_top() + vec2(cells[1].0, 3.0), vec2(BAR_WIDTH, 12.0));
    if let Some(worst) = worst {
        match after {
            Some(after) => {
                let (upper, lower) = track.split_top_bottom_at_fraction(0.35);
                bar(ui, upper, worst, 0.5);
                bar(ui, lower.with_min_y(lower.top() + 1.0), after, 1.0);
            }
            None => bar(ui, track, worst, 1.0),
        }
    }
    if is_in_the_set && response.clicked() {
        actions.push(Tune::ShowShot(place).into());
    }
    if is_in_the_set && widgets::remove_button(ui, &format!("Remove {name}")) {
        actions.push(Tune::RemoveShot(place).into());
    }
}

fn worst_of(scores: &TargetScores) -> Option<&TargetScore> {
    scores.targets.iter().max_by(|a, b| a.severity().total_cmp(&b.severity()))
}

fn figure(line: &Line) -> String {
    match line.scores.as_ref().map(worst_of) {
        Err(_) => "error".into(),
        Ok(None) => "no targets".into(),
        Ok(Some(row)) => miss_in_brief(row),
    }
}

/// Whether it is met, and its miss in tolerances.
pub fn miss_in_brief(row: &TargetScore) -> String {
    let size = match (row.miss, &row.got) {
        _ if !row.alarms.is_empty() => "alarm".into(),
        (Some(miss), _) if miss.abs() < 100.0 => format!("{:.1}", miss.abs()),
        (Some(miss), _) => brief(miss.abs(), 3),
        (None, Some(verdict)) => verdict.to_string(),
        (None, None) => "none".into(),
    };
    format!("{} {size}", if row.met { "✔" } else { "✖" })
}

fn details(ui: &mut Ui, line: &Line) {
    match &line.scores {
        Err(error) => drop(ui.label(error.to_string())),
        Ok(scores) => {
            for row in &scores.targets {
                ui.label(format!("{}: {}", row.measure, miss_in_brief(row)));
            }
            ui.weak("The bar is the worst miss, in tolerances. Up to the mark it is met.");
        }
    }
}

/// Its length is the miss up to the mark, and grows as a logarithm beyond it.
fn bar(ui: &Ui, track: Rect, row: &TargetScore, strength: f32) {
    const MARK: f64 = 0.25;
    const FULL_AT: f64 = 100.0;
    let miss = row.severity().min(FULL_AT);
    let share = if miss <= 1.0 { MARK * miss } else { MARK + (1.0 - MARK) * log(miss) / log(FULL_AT) };
    let at = |share: f64| track.left() + track.width() * share as f32;
    let colour = if row.met { theme::accent(ui) } else { ui.visuals().warn_fg_color };
    let painter = ui.painter();
    painter.rect_filled(track, 1.0, ui.visuals().extreme_bg_color);
    painter.rect_filled(track.with_max_x(at(share) + 1.0), 1.0, colour.gamma_multiply(strength));
    painter.vline(at(MARK), track.y_range(), Stroke::new(1.0, ui.visuals().text_color()));
}
