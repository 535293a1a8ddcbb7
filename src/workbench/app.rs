//! The frame: what is drawn where, and in what order actions are applied.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Panel, Ui, ViewportCommand};

use super::guard::WorkGuard;
use super::jobs::Jobs;
use super::panes::dialog::Dialogs;
use super::panes::views::Views;
use super::panes::{self, Memory, theme};
use super::preferences::Preferences;
use super::recovery::{KeptScene, Work};
use super::screen;
use super::state::{Action, State};
use crate::error::Result;
use crate::formats::migrations::RELEASE_1_UNSAVED_SCENE;
use crate::formats::native::builtin;
use crate::formats::{Overrides, Reading};
use crate::sim::model::Scene;
use crate::text::printable;

const FRAMES_TIMED: usize = 60;

pub struct Options {
    /// How long a frame waits for work that it has just started.
    pub patience: Duration,
    /// Where windows keep their unsaved work.
    pub recovery_folder: Option<PathBuf>,
    /// What the system's file dialogs start from. It names this window as their parent, so that they stay above it.
    pub file_dialog: rfd::FileDialog,
}

pub struct Workbench {
    pub(super) state: State,
    pub(super) memory: Memory,
    views: Views,
    dialogs: Dialogs,
    title: String,
    pub(super) guard: WorkGuard,
    /// Whether release 1's scene has been moved into a recovery folder.
    has_migrated: bool,
    /// Whether the window is known to fit its screen.
    is_fitted: bool,
}

impl Workbench {
    pub fn new(context: &egui::Context, options: Options) -> Result<Self> {
        theme::install(context);
        let waker = context.clone();
        let jobs = Jobs::new(options.patience, move || waker.request_repaint());
        let first = Scene::from_json(builtin::scene_text(builtin::FIRST_SCENE).unwrap_or_default())?;
        Ok(Self {
            guard: WorkGuard::new(options.recovery_folder, &jobs),
            state: State::new(jobs, first),
            memory: Memory::default(),
            views: Views::default(),
            dialogs: Dialogs::new(options.file_dialog),
            title: String::new(),
            has_migrated: false,
            is_fitted: false,
        })
    }

    /// Brings back the preferences, the set, the pins and what release 1 left unsaved. Then opens `files`.
    pub fn start(
        &mut self,
        storage: Option<&dyn eframe::Storage>,
        files: &[PathBuf],
        overrides: &Overrides,
        mut reading: Reading,
    ) {
        if let Some(storage) = storage {
            Preferences::restore(storage, &mut self.state, &mut self.memory);
        }
        self.guard.restore_unasked(&mut self.state);
        if let Some(scene) =
            storage.and_then(|storage| Scene::from_json(&storage.get_string(RELEASE_1_UNSAVED_SCENE)?).ok())
        {
            self.state.restore(Work { scenes: vec![KeptScene { scene, track: None }], ..Work::default() });
            self.has_migrated = self.guard.recovery.keep_now(self.state.unsaved_work()).is_ok();
        }
        reading.table = overrides.preset.clone().map(Scene::new);
        if !files.is_empty() || !overrides.is_empty() {
            self.state.open_all(files.into(), overrides.clone(), reading);
        }
    }

    fn apply(&mut self, context: &egui::Context, actions: &mut Vec<Action>) {
        for action in actions.drain(..) {
            self.state.apply(action);
            context.request_repaint();
        }
    }

    fn advance_playback(&mut self, context: &egui::Context) {
        /// A frame that took longer moves the cursor only this far, s.
        const LONGEST_FRAME: f32 = 0.1;
        if self.state.playback.playing {
            let seconds = context.input(|input| input.stable_dt).min(LONGEST_FRAME);
            self.state.playback.advance(seconds.into(), self.state.runs.duration());
            context.request_repaint();
        }
    }

    fn show_title(&mut self, context: &egui::Context) {
        let title = printable(&format!("{} – cushionlab", self.state.editor.title())).into_owned();
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        let actions = &mut Vec::new();
        let stopwatch = Instant::now();
        let dropped: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            self.state.open_all(dropped, Overrides::default(), Reading::new());
        }
        if !self.state.messages.is_asking() {
            panes::keys::read(context, &self.state, &mut self.memory, actions);
        }

        Panel::top("menu").show(ui, |ui| panes::menu::show(ui, &self.state, &mut self.memory, actions));
        self.guard.offer_leftovers(ui, &mut self.state);
        Panel::top("pages").show(ui, |ui| panes::pages::show(ui, &self.state, actions));
        Panel::bottom("status").show(ui, |ui| panes::status::show(ui, &self.state, &self.memory, actions));
        panes::side::show(ui, &self.state, &mut self.memory, actions);
        // The sliders have been read, so the table and plots below already show what they did.
        self.apply(context, actions);
        self.state.poll();
        self.advance_playback(context);

        self.views.show(ui, &self.state, &mut self.memory, actions);
        panes::keys::help(context, &mut self.memory.help);
        actions.extend(panes::number_box::refusal(context).map(Action::Complain));
        self.dialogs.show(context, &self.state, actions);
        self.apply(context, actions);
        if !context.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
            self.state.editor.history.end_gesture();
        }
        self.show_title(context);
        self.guard.keep_or_close(context, &mut self.state);
        let times = &mut self.memory.frame_times;
        times.push_front(1e3 * stopwatch.elapsed().as_secs_f64());
        times.truncate(FRAMES_TIMED);
    }
}

impl eframe::App for Workbench {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.is_fitted = self.is_fitted || screen::fit_window(ui.ctx());
        screen::magnify(ui.ctx(), &mut self.memory.arrangement.magnification);
        self.show(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        Preferences::store(storage, &self.state, &self.memory);
        if self.has_migrated {
            storage.remove_string(RELEASE_1_UNSAVED_SCENE);
        }
    }

    fn auto_save_interval(&self) -> Duration {
        Duration::from_secs(5)
    }
}
