//! The lists of examples and of tables, by game, each with a line that tells it from the others.

use egui::{Align2, RichText, TextStyle, Ui, vec2};

use super::widgets;
use crate::formats;
use crate::formats::native::builtin;
use crate::formats::native::catalogue::{Entry, PRESETS, SCENES};
use crate::sim::math::brief;
use crate::sim::model::{PARAMS, Params, Spec, Value};
use crate::workbench::jobs::Table;
use crate::workbench::state::{Action, State};

/// The widths of a list, and of its column of names, points.
const LIST_WIDTH: f32 = 450.0;
const NAME_WIDTH: f32 = 160.0;

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(title).small().strong());
}

/// Returns whether the row was clicked.
fn row(ui: &mut Ui, name: &str, summary: &str, is_selected: bool) -> bool {
    let cells = [(6.0, name.to_owned()), (NAME_WIDTH, String::new())];
    let row = widgets::list_row(ui, is_selected, ui.visuals().text_color(), &cells);
    widgets::named(&row, name);
    let font = TextStyle::Body.resolve(ui.style());
    let place = row.rect.left_center() + vec2(NAME_WIDTH, 0.0);
    ui.painter_at(row.rect).text(place, Align2::LEFT_CENTER, summary, font, ui.visuals().weak_text_color());
    row.clicked()
}

/// Returns the name of the entry that was clicked.
fn by_game(ui: &mut Ui, entries: &[Entry], selected: &str) -> Option<&'static str> {
    let title = |entry: &Entry| if entry.kind.is_billiards() { entry.kind.name() } else { "Other sports" };
    let mut chosen = None;
    for game in entries.chunk_by(|one, other| title(one) == title(other)) {
        heading(ui, title(&game[0]));
        for entry in game {
            if row(ui, entry.name, entry.summary, entry.name == selected) {
                chosen = Some(entry.name);
            }
        }
    }
    chosen
}

fn start_list(ui: &mut Ui) {
    ui.set_width(LIST_WIDTH);
    ui.spacing_mut().item_spacing.y = 1.0;
}

/// The contents of a menu of the built-in shots. Returns the name of the one that was clicked.
pub fn examples(ui: &mut Ui) -> Option<&'static str> {
    start_list(ui);
    by_game(ui, SCENES, "")
}

/// The list that chooses the table: the user's own, then their presets, then the built-in ones.
pub fn tables(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let current = state.editor.table();
    let list = |ui: &mut Ui| {
        start_list(ui);
        users_tables(ui, state, actions);
        let chosen = by_game(ui, PRESETS, if current.is_built_in() { &current.preset.name } else { "" });
        actions.extend(chosen.and_then(|name| builtin::preset(name).ok()).map(|preset| Action::Adopt(preset.into())));
    };
    let height = ui.ctx().content_rect().height() - 120.0;
    let combo = egui::ComboBox::from_id_salt("tables").selected_text(current.name()).truncate();
    let combo = combo.height(height).width(ui.available_width()).show_ui(ui, list);
    widgets::named(&combo.response.on_hover_text(&current.preset.note), "List of tables");
}

fn users_tables(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let editor = &state.editor;
    let tables = &editor.draft.tables;
    let describe = |table: &Table| {
        let saved = if editor.ledger.holds_table(table) { "" } else { ", not saved" };
        // Two tables may have one name, and only their changes tell them apart.
        let changed = PARAMS.iter().filter(|spec| spec.get(&table.params) != spec.get(&table.preset.params));
        let change = |spec: &Spec<Params>| match spec.get(&table.params) {
            Value::Number(number) => format!("{} {}", spec.label, brief(number, 3)),
            other => other.to_string(),
        };
        let changes: Vec<String> = changed.map(change).collect();
        let what = if changes.is_empty() { table.params.cushion.model.title().into() } else { changes.join(", ") };
        format!("{}{saved}: {what}", table.kind)
    };
    let own = tables.users().filter(|table| !table.is_built_in()).map(|table| (table, describe(table)));
    let of_the_file = tables.of_the_file.iter().map(|table| (table, "What the open file was saved with".to_owned()));
    let listed: Vec<(&Table, String)> = own.chain(of_the_file).collect();
    if !listed.is_empty() || !state.recent.presets.is_empty() {
        heading(ui, "Yours");
    }
    for (table, summary) in listed {
        if row(ui, &table.name(), &summary, table == editor.table()) {
            actions.push(Action::UseTable(table.clone().into()));
        }
    }
    for path in &state.recent.presets {
        if row(ui, &formats::stem(path), &path.display().to_string(), false) {
            actions.push(Action::Reopen(path.clone()));
        }
    }
}
