//! Walks through the window as a user would, with no display. This file has what the walks share.

mod engine;
mod experiments;
mod instrument;
mod logs;
mod player;
mod safety;
mod setup;
mod tables;
mod targets;
mod tour;
mod video;

use std::collections::BTreeMap;
use std::time::Duration;

use egui::{Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::app::{Options, Workbench};
use super::state::{Action, Page, State, Workspace};
use crate::formats::{Overrides, Reading};
use crate::sim::model::Scene;
use crate::sim::run::Digest;

/// A test looks at the frame after an action, so that frame waits as long as the work takes.
const PATIENCE: Duration = Duration::from_secs(600);

type Window = Harness<'static, Workbench>;

/// The window's saved state.
#[derive(Default)]
struct Store(BTreeMap<String, String>);

impl Store {
    fn frozen(name: &str) -> Self {
        Self(serde_json::from_slice(&std::fs::read(frozen(name)).unwrap()).unwrap())
    }
}

impl eframe::Storage for Store {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }
    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.into(), value);
    }
    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }
    fn flush(&mut self) {}
}

fn frozen(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(name)
}

fn window() -> Window {
    window_with(None, PATIENCE)
}

fn window_with(recovery_folder: Option<&std::path::Path>, patience: Duration) -> Window {
    // The harness's own support for eframe would drag a windowing system into builds with no window. Without it, the
    // context exists only once there is a workbench, so a stand-in waits undrawn for the real one.
    let open = |context: &egui::Context, recovery_folder| {
        Workbench::new(context, Options { patience, recovery_folder, file_dialog: rfd::FileDialog::new() }).unwrap()
    };
    // A window with nowhere to keep its work says so after a while, which would move everything under the pointer.
    let scratch = tempfile::tempdir().unwrap();
    let recovery_folder = recovery_folder.unwrap_or(scratch.path()).to_owned();
    let ready = std::rc::Rc::new(std::cell::Cell::new(false));
    let is_ready = ready.clone();
    let draw = move |ui: &mut egui::Ui, app: &mut Workbench| {
        let _lives_as_long_as_the_window = &scratch;
        if is_ready.get() {
            app.show(ui);
        }
    };
    let mut window =
        Harness::builder().with_size(vec2(1440.0, 900.0)).build_ui_state(draw, open(&egui::Context::default(), None));
    *window.state_mut() = open(&window.ctx, Some(recovery_folder));
    ready.set(true);
    settle(&mut window);
    window
}

/// As the program does once the window is open.
fn start(window: &mut Window, store: &Store) {
    window.state_mut().start(Some(store), &[], Overrides::NONE, Reading::new());
    settle(window);
}

fn settle(window: &mut Window) {
    window.run_steps(4);
}

fn click(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    settle(window);
}

fn click_at(window: &mut Window, place: egui::Pos2) {
    window.hover_at(place);
    window.drag_at(place);
    window.drop_at(place);
    settle(window);
}

fn press(window: &mut Window, modifiers: Modifiers, key: Key) {
    window.key_press_modifiers(modifiers, key);
    settle(window);
}

fn drag(window: &mut Window, from: egui::Pos2, by: egui::Vec2) {
    window.hover_at(from);
    window.drag_at(from);
    for share in [0.3, 0.6, 1.0] {
        window.step();
        window.hover_at(from + by * share);
    }
    window.step();
    window.drop_at(from + by);
    settle(window);
}

/// Chooses an item of the File menu, and types the path that it asks for.
fn file(window: &mut Window, item: &str, path: &std::path::Path) {
    click(window, "File");
    window.get_by_label_contains(item).click();
    settle(window);
    window.get_by_label("Path").type_text(path.to_str().unwrap());
    settle(window);
    click(window, "OK");
}

/// Types into a box that holds a number.
fn enter(window: &mut Window, label: &str, text: &str) {
    window.get_by_label(label).focus();
    settle(window);
    press(window, Modifiers::COMMAND, Key::A);
    window.get_by_label(label).type_text(text);
    settle(window);
    press(window, Modifiers::NONE, Key::Enter);
}

/// Where a point of the table is in the window.
fn on_screen(window: &Window, point: glam::DVec2) -> egui::Pos2 {
    let rect = window.get_by_label("Table view").rect();
    let half = crate::output::figure::table::half_extent(&window.state().state.a().boundary).as_vec2();
    let scale = (rect.width() / half.x).min(rect.height() / half.y) / 2.0;
    rect.center() + vec2(point.x as f32, -point.y as f32) * scale
}

fn apply(window: &mut Window, action: impl Into<Action>) {
    window.state_mut().state.apply(action.into());
    settle(window);
}

/// Runs frames until something that happens in the background has happened.
fn wait(window: &mut Window, mut is_done: impl FnMut(&Window) -> bool) {
    for _ in 0..6000 {
        if is_done(window) {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
        window.step();
    }
    panic!("it never happened");
}

/// Ends a window as a crash would, once its own writer has caught up.
fn crash(mut window: Window) {
    wait(&mut window, |window| window.state().guard.recovery.is_idle());
    assert_eq!(window.state().guard.recovery.trouble, None);
}

/// A new window, once the last one's writer has let go of its folder.
fn next_window(root: &std::path::Path, leftovers: usize) -> Window {
    let windows = (0..100).map(|_| window_with(Some(root), PATIENCE));
    windows.into_iter().find(|window| window.state().guard.recovery.leftovers.len() == leftovers).unwrap()
}

fn plot_count(window: &Window) -> usize {
    let pictures = window.query_all_by_role(egui::Role::Image);
    pictures.filter(|picture| picture.accesskit_node().label().is_some_and(|label| label.ends_with(" plot"))).count()
}

fn shown(window: &Window) -> Digest {
    window.state().state.a().shot.run.digest()
}

fn choose(window: &mut Window, list: &str, item: &str) {
    click(window, list);
    window.get_by_label(item).click();
    settle(window);
}

fn state(window: &Window) -> &State {
    &window.state().state
}

fn scene(window: &Window) -> &Scene {
    state(window).scene()
}

/// Whether the live shot or any table has changes that no file holds.
fn is_unsaved(state: &State) -> bool {
    state.editor.is_shot_unsaved() || state.editor.unsaved_tables().next().is_some()
}

/// Clicks a page's tab, in its workspace.
fn go_to(window: &mut Window, page: Page) {
    click(window, page.workspace().map_or("Help", Workspace::name));
    click(window, page.name());
}

/// Clicks a button that copies text, and returns the text.
fn copied_by(window: &mut Window, button: &str) -> String {
    window.get_by_label(button).click();
    window.step();
    let copied = window.output().platform_output.commands.iter().find_map(|command| match command {
        egui::OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    settle(window);
    copied.unwrap()
}

fn close(window: &mut Window) {
    let viewport = window.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
    viewport.events.push(egui::ViewportEvent::Close);
    settle(window);
}
