//! Measuring a real table with no video: a few shots, played by hand, whose results are typed in as targets.

use egui::Ui;

use crate::workbench::panes::widgets;
use crate::workbench::state::{Action, Purpose};

const STEPS: [&str; 4] = [
    "Open the tests for your game. They are a set of shots, shown under Tune.",
    "Click each shot, and play it on your table as its note says.",
    "Type what you measured under \"should be\". You need not know how hard you hit.",
    "Press Solve, and then Accept. The constants on the left are now your table's.",
];

pub fn show(ui: &mut Ui, actions: &mut Vec<Action>) {
    ui.add_space(8.0);
    for (step, number) in STEPS.into_iter().zip(1..) {
        ui.label(format!("{number}.  {step}"));
    }
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        for (label, set) in
            [("Pool tests", "pool-tests"), ("Carom tests", "carom-tests"), ("Snooker tests", "snooker-tests")]
        {
            widgets::button(
                ui,
                label,
                "Open them in place of the present set",
                Action::UsePath(Purpose::OpenSet, set.into()),
                actions,
            );
        }
    });
}
