//! Asking for a path. It can always be typed, since some desktops have no file dialog and rfd does not say which.

use std::path::PathBuf;
use std::sync::mpsc::{self, TryRecvError};

use super::widgets::named;
use crate::workbench::state::{Action, Purpose, State, wording};

struct Prompt {
    purpose: Purpose,
    text: String,
    error: Option<String>,
    is_new: bool,
    /// The answer of the system's dialog, while that is open.
    browsing: Option<mpsc::Receiver<Option<PathBuf>>>,
}

pub struct Dialogs {
    prompt: Option<Prompt>,
    sketch: super::question::Sketch,
}

impl Dialogs {
    pub fn new() -> Self {
        Self { prompt: None, sketch: super::question::sketcher() }
    }

    pub fn is_prompting(&self) -> bool {
        self.prompt.is_some()
    }

    pub fn show(&mut self, context: &egui::Context, state: &mut State) {
        if let Some(purpose) = state.path_wanted.take() {
            let text = state.suggestion(purpose).unwrap_or_default();
            self.prompt = Some(Prompt { purpose, text, error: None, is_new: true, browsing: None });
        }
        super::question::show(context, state, &mut self.sketch);
        if let Some(prompt) = &mut self.prompt {
            let modal = egui::Modal::new(egui::Id::unique("path")).show(context, |ui| prompt.show(ui, state));
            if modal.inner || modal.should_close() {
                self.prompt = None;
            }
        }
    }
}

impl Prompt {
    /// Opens the system's dialog on a thread of its own, since it blocks.
    fn browse(&mut self, context: egui::Context, suggestion: Option<String>) {
        let purpose = self.purpose;
        let (sender, receiver) = mpsc::channel();
        self.browsing = Some(receiver);
        std::thread::spawn(move || {
            let dialog = rfd::FileDialog::new().set_title(purpose.name());
            let chosen = match suggestion {
                Some(name) => dialog.set_file_name(name).save_file(),
                None if matches!(purpose, Purpose::Drills | Purpose::OpenFolder) => dialog.pick_folder(),
                None => dialog.pick_file(),
            };
            if sender.send(chosen).is_ok() {
                context.request_repaint();
            }
        });
    }

    /// The path that the system's dialog has just given.
    fn browsed(&mut self) -> Option<PathBuf> {
        let answer = self.browsing.as_ref()?.try_recv();
        if answer != Err(TryRecvError::Empty) {
            self.browsing = None;
        }
        answer.ok().flatten()
    }

    /// Returns whether it is done with.
    fn show(&mut self, ui: &mut egui::Ui, state: &mut State) -> bool {
        let browsed = self.browsed();
        if let Some(path) = &browsed {
            self.text = path.display().to_string();
        }
        ui.set_width(480.0);
        ui.heading(self.purpose.name());
        let folder = std::env::current_dir().unwrap_or_default();
        ui.weak(format!("A whole path, or one from {}", folder.display()));
        let mut field = egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        named(&field.response, "Path");
        if std::mem::take(&mut self.is_new) {
            field.response.request_focus();
            let whole = egui::text::CCursorRange::two(
                egui::text::CCursor::new(0),
                egui::text::CCursor::new(self.text.chars().count()),
            );
            field.state.cursor.set_char_range(Some(whole));
            field.state.store(ui.ctx(), field.response.id);
        }
        if self.purpose == Purpose::Report {
            ui.weak(
                "The folder gets the recording, a summary, a picture and an animation, and run B unless that is only \
                 the other model. Home paths and your user name are left out.",
            );
            if state.log.is_some() {
                let warning = "A log or a track on screen goes in whole, but for home folders. Look through it first.";
                ui.colored_label(ui.visuals().warn_fg_color, warning);
            }
            let note = egui::TextEdit::multiline(&mut state.report_note)
                .hint_text("What went wrong?")
                .desired_width(f32::INFINITY);
            named(&ui.add(note), "Note");
        }
        let typed = self.text.trim().trim_matches('"');
        let at_home = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = state.with_extension(self.purpose, at_home.unwrap_or_else(|| typed.into()));
        let replaces = self.purpose.suggestion().is_some() && path.exists();
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        } else if replaces {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("{} exists. Click Replace to write over it.", path.display()),
            );
        }
        let entered = field.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let [confirmed, cancelled, browses] = ui
            .horizontal(|ui| {
                let confirm = ui.button(if replaces { "Replace" } else { "OK" });
                let cancel = ui.button("Cancel");
                let browse = ui.add_enabled(self.browsing.is_none(), egui::Button::new("Browse…"));
                [confirm, cancel, browse].map(|button| button.clicked())
            })
            .inner;
        // The system has asked about replacing only the very name that it was given. A report still wants its note.
        let is_chosen = browsed.is_some_and(|browsed| browsed == path || !replaces) && self.purpose != Purpose::Report;
        let is_given = !typed.is_empty();
        if browses {
            self.browse(ui.ctx().clone(), state.suggestion(self.purpose));
        } else if is_given && (confirmed || is_chosen || (entered && !replaces)) {
            // On a failure the prompt stays, with what was typed.
            self.error =
                state.try_apply(Action::UsePath(self.purpose, path)).err().map(|error| wording::in_words(&error));
            self.is_new = true;
            return self.error.is_none();
        }
        cancelled
    }
}
