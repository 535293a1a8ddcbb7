//! The row over a page: the workspace's pages, and a sentence on what to do here.

use egui::{RichText, Stroke, Ui};

use super::theme;
use crate::workbench::state::{Action, Page, State};

fn hint(state: &State) -> &str {
    let note = state.scene().note.as_str();
    match state.page() {
        Page::Traces if !note.is_empty() => note,
        Page::Traces => "Drag a ball or the arrow to set up a shot, and a slider to see what it does.",
        Page::Compare => "Run A is solid and run B dashed. Choose them above the table.",
        Page::Impact => "Two cushion models, given the very same ball.",
        Page::Targets => {
            "Drag a contact along its rail, or a path to a pocket. Hold the shots that must not change. Then Solve."
        }
        Page::Sweep => "Play the shot across a range of one or two inputs.",
        Page::Strokes => "Search for strokes that score from this layout.",
        Page::Pockets => "Which lines and speeds drop, under the constants on the left.",
        Page::Racks => "One break on many racks, whose gaps are too small to see.",
        Page::Drills => "Known shots that should score on any good table.",
        Page::Engine => "Once connected, your engine is the dashed run. Move its parameters, or press Solve.",
        Page::Audit => "Where your engine's log breaks the laws of motion, and which constants it acts as if it had.",
        Page::Camera => {
            "Drop videos of your table on the window, check the outline and the tracks, and press Calibrate."
        }
        Page::Fit => "Find the constants that make simulated shots follow the measured ones.",
        Page::Predict => "Try the constants on the rest of a measured shot.",
        Page::Tests => "Measure a table with a tape and a stopwatch.",
        Page::Validate => "The published figures, made again by this engine.",
    }
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    /// A longer note is read where it is edited, in characters.
    const LONGEST_HINT: usize = 260;
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        let pages: Vec<Page> =
            state.page().workspace().map_or(vec![state.page()], |workspace| workspace.pages().collect());
        for page in pages {
            if tab(ui, page.name(), page == state.page()) {
                actions.push(Action::GoTo(page));
            }
        }
        ui.add_space(10.0);
        let first_line = hint(state).lines().next().unwrap_or_default();
        ui.label(RichText::new(first_line.chars().take(LONGEST_HINT).collect::<String>()).italics());
    });
    ui.add_space(4.0);
}

/// A name that is underlined while its page is shown. Returns whether it was clicked.
fn tab(ui: &mut Ui, name: &str, is_shown: bool) -> bool {
    let colour = if is_shown { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
    let button = ui.add(egui::Button::new(RichText::new(name).color(colour)).frame_when_inactive(false));
    if is_shown {
        ui.painter().hline(button.rect.x_range(), button.rect.bottom() + 1.0, Stroke::new(2.0, theme::accent(ui)));
    }
    button.clicked()
}
