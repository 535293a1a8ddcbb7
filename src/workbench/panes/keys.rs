//! The keyboard, and the help that lists it.

use egui::{Key, Modifiers};

use super::memory::Memory;
use super::widgets::local_keys;
use super::{clipboard, side, stage};
use crate::workbench::state::{Action, Purpose, State};

/// One step of the arrow keys, s.
const FRAME: f64 = 1.0 / 60.0;

const HELP: &[(&str, &str)] = &[
    ("Space", "play or pause"),
    ("← →", "one frame back or on"),
    ("↑ ↓", "previous or next event"),
    ("Home, End", "start or end of the run"),
    ("M", "toggle Mathavan and Stronge"),
    ("P", "pin this run, to compare with"),
    ("Z, F", "zoom to the selected event; fit the table and the plots"),
    ("R", "take out the ruler, or put it away"),
    ("I", "hide or show the sliders"),
    ("Ctrl+N", "start a new shot on this table"),
    ("Ctrl+O", "open a scene, preset, recording or track; dropping a file does the same"),
    ("Ctrl+S, Ctrl+Shift+S", "save a recording, save the scene"),
    ("Ctrl+Z, Ctrl+Shift+Z", "undo, redo"),
    ("Ctrl+C, Ctrl+V", "copy the scene as one line, paste one"),
    ("Drag a ball", "move where it starts"),
    ("Drag the arrow", "aim, and set the speed; hold Shift to aim only, or Ctrl to aim finely"),
    ("Drag a contact or a stop", "make a target of where it should be"),
    ("Drag a path to a pocket", "make it a target that the ball drops there"),
    ("Click a number in the inspector", "make it a target"),
    ("Wheel, drag the cloth", "zoom, pan"),
    ("Right-click the table", "aim there; add, remove, strike or freeze a ball"),
    ("Drag in a plot", "move the time cursor; the wheel zooms time, and with Shift pans"),
    ("Double-click a plot or the table", "fill the window; again, or Esc, to come back"),
    ("Click a legend", "hide that series; a right click shows it alone"),
    ("Right-click a plot", "copy it or save it"),
];

pub fn read(context: &egui::Context, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
    if context.text_edit_focused() {
        return;
    }
    for event in context.input(|input| input.events.clone()) {
        match event {
            egui::Event::Copy => actions.push(clipboard::copy_scene(context, state)),
            egui::Event::Paste(text) => actions.push(Action::Paste(text)),
            _ => {}
        }
    }
    look(context, state, memory, actions);
    let shifted = Modifiers::COMMAND | Modifiers::SHIFT;
    let plain = Modifiers::NONE;
    // A shortcut with Shift comes before the same one without, which would match it too.
    let mut bindings = vec![
        (shifted, Key::Z, Action::Redo),
        (Modifiers::COMMAND, Key::Y, Action::Redo),
        (Modifiers::COMMAND, Key::Z, Action::Undo),
        (shifted, Key::S, Action::Ask(Purpose::SaveScene)),
        (Modifiers::COMMAND, Key::S, Action::Ask(Purpose::SaveRecording)),
        (Modifiers::COMMAND, Key::O, Action::Ask(Purpose::Open)),
        (Modifiers::COMMAND, Key::N, Action::New),
        (plain, Key::M, Action::ToggleModel),
        (plain, Key::P, Action::Pin),
        (plain, Key::F, Action::ZoomToFit),
        (plain, Key::Z, Action::ZoomToEvent),
    ];
    // A control that has the focus keeps the keys that work it.
    if context.memory(|memory| memory.focused().is_none()) {
        bindings.extend([
            (plain, Key::Space, Action::Play(!state.playback.playing)),
            (plain, Key::ArrowLeft, Action::Seek(state.playback.cursor - FRAME)),
            (plain, Key::ArrowRight, Action::Seek(state.playback.cursor + FRAME)),
            (plain, Key::ArrowUp, Action::StepEvent { is_forwards: false }),
            (plain, Key::ArrowDown, Action::StepEvent { is_forwards: true }),
            (plain, Key::Home, Action::Seek(0.0)),
            (plain, Key::End, Action::Seek(state.runs.duration())),
        ]);
    }
    let pressed = bindings
        .into_iter()
        .filter(|(modifiers, key, _)| context.input_mut(|input| input.consume_key(*modifiers, *key)));
    actions.extend(pressed.map(|(_, _, action)| action));
}

/// The keys that change only how things are looked at.
fn look(context: &egui::Context, state: &State, memory: &mut Memory, actions: &mut Vec<Action>) {
    let is_pressed = |key: Key| context.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    if is_pressed(Key::R) {
        memory.table.ruler.toggle();
    }
    if is_pressed(Key::I) {
        side::toggle(context, memory);
    }
    // An open menu has the first claim on Esc.
    if egui::Popup::is_any_open(context) {
        return;
    }
    if memory.help && is_pressed(Key::Escape) {
        memory.help = false;
    }
    if memory.table.ruler.is_out && is_pressed(Key::Escape) {
        memory.table.ruler.toggle();
    }
    if let Some(name) = stage::enlarged(context)
        && is_pressed(Key::Escape)
    {
        stage::toggle(context, &name);
    }
    if state.playback.focus.is_some() && is_pressed(Key::Escape) {
        actions.push(Action::ZoomToFit);
    }
}

pub fn help(context: &egui::Context, open: &mut bool) {
    let window = egui::Window::new("Keys and mouse").open(open).collapsible(false).resizable(false);
    window.pivot(egui::Align2::CENTER_CENTER).default_pos(context.content_rect().center()).show(context, |ui| {
        egui::Grid::new("keys").striped(true).spacing([16.0, 3.0]).show(ui, |ui| {
            for &(keys, meaning) in HELP {
                ui.strong(local_keys(ui, keys));
                ui.label(local_keys(ui, meaning));
                ui.end_row();
            }
        });
        ui.separator();
        ui.weak("Run A is solid and run B dashed. Beside a name in a legend are A's value at the cursor, and B's.");
        ui.weak("A path is thick while the ball slides, thin while it rolls, and dotted in the air.");
    });
}
