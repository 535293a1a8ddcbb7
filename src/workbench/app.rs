//! The frame: what is drawn where, and in what order actions are applied.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Panel, Ui, ViewportCommand};

use super::jobs::Jobs;
use super::panes::dialog::Dialogs;
use super::panes::unsaved::{self, Offer, Parting};
use super::panes::views::Views;
use super::panes::{self, Memory, theme};
use super::preferences::Preferences;
use super::recovery::{Recovery, UnsavedScene, Work};
use super::screen;
use super::state::{Action, Purpose, State};
use crate::error::Result;
use crate::formats::migrations::RELEASE_1_UNSAVED_SCENE;
use crate::formats::native::builtin;
use crate::formats::{Overrides, Reading};
use crate::sim::model::Scene;
use crate::text::printable;

const FRAMES_TIMED: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Closing {
    No,
    Asking,
    Agreed,
}

pub struct Options {
    /// How long a frame waits for work that it has just started.
    pub patience: Duration,
    /// Where windows keep their unsaved work.
    pub recovery_folder: Option<PathBuf>,
}

pub struct Workbench {
    pub(super) state: State,
    pub(super) memory: Memory,
    views: Views,
    dialogs: Dialogs,
    closing: Closing,
    title: String,
    pub(super) recovery: Recovery,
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
            recovery: Recovery::new(options.recovery_folder, &jobs),
            state: State::new(jobs, first),
            memory: Memory::default(),
            views: Views::default(),
            dialogs: Dialogs::new(),
            closing: Closing::No,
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
        // The newest comes last, and so is shown.
        for place in (0..self.recovery.leftovers.len()).rev() {
            if self.recovery.leftovers[place].comes_back_unasked
                && let Err(error) = self.take_up(Offer::Restore(place))
            {
                self.state.complain(&error);
            }
        }
        if let Some(scene) =
            storage.and_then(|storage| Scene::from_json(&storage.get_string(RELEASE_1_UNSAVED_SCENE)?).ok())
        {
            self.state.restore(Work { scenes: vec![UnsavedScene { scene, track: None }], ..Work::default() });
            self.has_migrated = self.recovery.keep_now(self.state.unsaved_work()).is_ok();
        }
        reading.table = overrides.preset.clone().map(Scene::new);
        self.open(files, overrides, &reading);
    }

    fn open(&mut self, files: &[PathBuf], overrides: &Overrides, reading: &Reading) {
        if let Err(error) = self.state.open_all(files, overrides, reading) {
            self.state.complain(&error);
        }
    }

    fn apply(&mut self, context: &egui::Context, actions: &mut Vec<Action>) {
        for action in actions.drain(..) {
            self.state.apply(action);
            context.request_repaint();
        }
    }

    fn advance_playback(&mut self, context: &egui::Context) {
        let state = &mut self.state;
        if state.playing {
            state.cursor = (state.cursor + state.speed * f64::from(context.input(|input| input.stable_dt).min(0.1)))
                .min(state.duration());
            state.playing = state.cursor < state.duration();
            context.request_repaint();
        }
    }

    fn show_title(&mut self, context: &egui::Context) {
        let name = printable(&self.state.scene().name);
        let name = if name.is_empty() { "Untitled" } else { &name };
        let title = format!("{name}{} – cushionlab", if self.state.is_unsaved() { " (unsaved)" } else { "" });
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn take_up(&mut self, offer: Offer) -> Result<()> {
        match offer {
            Offer::Restore(place) => self.take_over(place, self.recovery.leftovers[place].work()?)?,
            Offer::Discard(place) => {
                // The set and the pins stay until they are removed. What cannot be read can still be discarded.
                let [lasting, _] = self.recovery.leftovers[place].work().unwrap_or_default().split_off_lasting();
                self.take_over(place, lasting)?;
            }
            Offer::Later(place) => drop(self.recovery.leftovers.remove(place)),
            Offer::TryAgain => self.recovery.try_again(),
        }
        Ok(())
    }

    /// Restores some of a leftover's work, and removes the leftover.
    fn take_over(&mut self, place: usize, work: Work) -> Result<()> {
        let leftover = self.recovery.leftovers.remove(place);
        if !work.is_empty() {
            self.state.restore(work);
            // The old copy goes only once this window has one of its own.
            self.recovery.keep_now(self.state.unsaved_work())?;
        }
        leftover.discard()
    }

    fn guard_unsaved_work(&mut self, context: &egui::Context) {
        if self.closing == Closing::Agreed {
            return;
        }
        let work = self.state.unsaved_work();
        let [lasting, at_stake] = work.split_off_lasting();
        let has_nothing_to_lose = at_stake.is_empty() && !self.state.is_busy();
        if context.input(|input| input.viewport().close_requested()) {
            self.closing = Closing::Asking;
            if !has_nothing_to_lose {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        let parting = match self.closing {
            Closing::Asking if has_nothing_to_lose => Some(Parting::Discard),
            Closing::Asking => unsaved::before_closing(context, &at_stake, &self.state, self.recovery.trouble.as_ref()),
            _ => None,
        };
        match parting {
            None => self.recovery.keep(work),
            Some(Parting::Stay) => self.closing = Closing::No,
            Some(Parting::SaveScene) => {
                self.closing = Closing::No;
                self.state.apply(Action::Ask(Purpose::SaveScene));
            }
            Some(parting) => {
                let kept = if parting == Parting::Keep { Work { is_for_next_time: true, ..work } } else { lasting };
                let is_kept = self.recovery.keep_now(kept).is_ok();
                if is_kept || parting == Parting::Discard {
                    self.closing = Closing::Agreed;
                    context.send_viewport_cmd(ViewportCommand::Close);
                }
            }
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        let actions = &mut Vec::new();
        let stopwatch = Instant::now();
        let dropped: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            self.open(&dropped, Overrides::NONE, &Reading::new());
        }
        if !self.dialogs.is_prompting() {
            panes::keys::read(context, &self.state, &mut self.memory, actions);
        }

        Panel::top("menu").show(ui, |ui| panes::menu::show(ui, &self.state, &mut self.memory, actions));
        if !self.recovery.leftovers.is_empty() || self.recovery.trouble.is_some() {
            let offer = Panel::top("recovery").show(ui, |ui| unsaved::offers(ui, &self.recovery)).inner;
            actions.extend(offer.and_then(|offer| self.take_up(offer).err()).map(Action::Complain));
        }
        Panel::bottom("status").show(ui, |ui| panes::status::show(ui, &self.state, &self.memory, actions));
        panes::side::show(ui, &self.state, &mut self.memory, actions);
        // The sliders have been read, so the table and plots below already show what they did.
        self.apply(context, actions);
        self.state.poll();
        self.advance_playback(context);

        self.views.show(ui, &self.state, &mut self.memory, actions);
        panes::keys::help(context, &mut self.memory.help);
        actions.extend(panes::number_box::refusal(context).map(Action::Complain));
        self.apply(context, actions);
        self.dialogs.show(context, &mut self.state);
        if !context.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
            self.state.history.end_gesture();
        }
        self.show_title(context);
        self.guard_unsaved_work(context);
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
