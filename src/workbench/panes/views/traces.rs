//! The panes that the Events, A against B and Audit pages share: the table over the events, beside four plots.

use egui::{Ui, vec2};

use crate::workbench::panes::arrangement::{self, Direction, Pane};
use crate::workbench::panes::memory::Memory;
use crate::workbench::panes::plots::{PANES, Slot};
use crate::workbench::panes::{compare, events, stage, table};
use crate::workbench::state::{Action, Page, State};

pub fn show(ui: &mut Ui, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
    memory.plots.axis.follow(state);
    let whole = ui.available_rect_before_wrap().shrink2(vec2(8.0, 2.0));
    let arrangement = &mut memory.arrangement;
    let left_panes = [Pane::Table, Pane::Events].map(|pane| arrangement.shows(pane));
    let plot_panes = PANES.map(|pane| arrangement.shows(pane));
    let columns = [left_panes.contains(&true), plot_panes.contains(&true)];
    let [left, right] =
        arrangement::split(ui, "the columns", whole, Direction::Across, &mut arrangement.columns, columns);
    let plots = right
        .map(|rect| arrangement::split(ui, "the plots", rect, Direction::Down, &mut arrangement.plots, plot_panes));
    let [table_rect, events_rect] = left.map_or([None; 2], |rect| {
        let share = (table::height_for(rect.width(), state) / rect.height()).min(0.62);
        let before = arrangement.rows.unwrap_or([share, 1.0 - share]);
        let mut rows = before;
        let rects = arrangement::split(ui, "the table", rect, Direction::Down, &mut rows, left_panes);
        arrangement.rows = if rows == before { arrangement.rows } else { Some(rows) };
        rects
    });
    if columns == [false; 2] {
        ui.weak("Every pane is hidden. The View menu brings them back.");
    }

    // What an enlarged pane covers need not be drawn.
    let enlarged = stage::enlarged(ui.ctx());
    let is_seen = |name: &str| enlarged.as_deref().is_none_or(|enlarged| enlarged == name);
    if let Some(rect) = table_rect
        && is_seen(Pane::Table.name())
    {
        table::show(
            &mut arrangement::pane(ui, "table", rect),
            state,
            &mut memory.table,
            &mut memory.arrangement,
            None,
            actions,
        );
    }
    if let Some(rect) = events_rect
        && is_seen(compare::DISTANCE)
    {
        let ui = &mut arrangement::pane(ui, "events", rect);
        match state.page() {
            Page::Compare => compare::show(ui, state, &mut memory.plots.axis, actions),
            _ => events::show(ui, state, memory, actions),
        }
    }
    let mut plots =
        PANES.into_iter().zip(plots.unwrap_or_default()).filter_map(|(pane, rect)| Some((pane, rect?))).peekable();
    while let Some((pane, rect)) = plots.next() {
        if is_seen(pane.name()) {
            let ui = &mut arrangement::pane(ui, pane.name(), rect);
            memory.plots.show(Slot { ui, pane, is_last: plots.peek().is_none() }, state, actions);
        }
    }
}
