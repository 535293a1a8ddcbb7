//! Asking for a path. It can always be typed, since some desktops have no file dialog and rfd does not say which.

use std::path::PathBuf;
use std::sync::mpsc::{self, TryRecvError};

use egui::Ui;
use egui::text::{CCursor, CCursorRange};

use super::outline::OutlineEditor;
use super::question;
use super::widgets::named;
use crate::workbench::state::{Action, Prompt, Purpose, State};

/// A prompt, and what has been typed in answer.
struct Form {
    prompt: Prompt,
    text: String,
    is_new: bool,
    file_dialog: rfd::FileDialog,
    /// The answer of the system's dialog, while that is open.
    browsing: Option<mpsc::Receiver<Option<PathBuf>>>,
}

pub struct Dialogs {
    form: Option<Form>,
    outline: OutlineEditor,
    file_dialog: rfd::FileDialog,
}

impl Dialogs {
    pub fn new(file_dialog: rfd::FileDialog) -> Self {
        Self { form: None, outline: OutlineEditor::new(), file_dialog }
    }

    pub fn show(&mut self, context: &egui::Context, state: &State, actions: &mut Vec<Action>) {
        question::show(context, state, &mut self.outline, actions);
        self.form.take_if(|form| Some(&form.prompt) != state.messages.prompt.as_ref());
        let Some(prompt) = &state.messages.prompt else { return };
        let new = || Form {
            prompt: prompt.clone(),
            text: prompt.path.clone(),
            is_new: true,
            file_dialog: self.file_dialog.clone(),
            browsing: None,
        };
        let form = self.form.get_or_insert_with(new);
        let modal = egui::Modal::new(egui::Id::unique("path")).show(context, |ui| form.show(ui, state, actions));
        let is_dismissed = modal.should_close();
        let answer = modal.inner.map(|path| Action::GivePath(prompt.purpose, path));
        if let Some(action) = answer.or(is_dismissed.then_some(Action::CloseDialog)) {
            actions.push(action);
            self.form = None;
        }
    }
}

impl Form {
    /// Opens the system's dialog on a thread of its own, since it blocks.
    fn browse(&mut self, context: egui::Context, suggestion: Option<String>) {
        let purpose = self.prompt.purpose;
        let (sender, receiver) = mpsc::channel();
        self.browsing = Some(receiver);
        let dialog = self.file_dialog.clone().set_title(purpose.name());
        std::thread::spawn(move || {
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

    /// Returns the path, once it is given.
    fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<PathBuf> {
        let purpose = self.prompt.purpose;
        let browsed = self.browsed();
        if let Some(path) = &browsed {
            self.text = path.display().to_string();
        }
        ui.set_width(480.0);
        ui.heading(purpose.name());
        let is_entered = self.path_box(ui);
        if purpose == Purpose::Report {
            report_note(ui, state, actions);
        }
        let typed = self.text.trim().trim_matches('"');
        let is_given = !typed.is_empty();
        let at_home = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = state.messages.with_extension(purpose, at_home.unwrap_or_else(|| typed.into()));
        let replaces = purpose.suggestion().is_some() && path.exists();
        if let Some(error) = self.prompt.error.as_ref().filter(|_| self.text == self.prompt.path) {
            ui.colored_label(ui.visuals().error_fg_color, error);
        } else if replaces {
            let warning = format!("{} exists. Click Replace to write over it.", path.display());
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
        let buttons = ui.horizontal(|ui| {
            let is_confirmed = ui.button(if replaces { "Replace" } else { "OK" }).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            if ui.add_enabled(self.browsing.is_none(), egui::Button::new("Browse…")).clicked() {
                self.browse(ui.ctx().clone(), state.messages.suggestion(purpose));
            }
            is_confirmed
        });
        // The system has asked about replacing only the very name that it was given. A report still wants its note.
        let is_chosen = browsed.is_some_and(|browsed| browsed == path || !replaces) && purpose != Purpose::Report;
        (is_given && (buttons.inner || is_chosen || (is_entered && !replaces))).then_some(path)
    }

    /// Returns whether Enter was pressed in it.
    fn path_box(&mut self, ui: &mut Ui) -> bool {
        let folder = std::env::current_dir().unwrap_or_default();
        ui.weak(format!("A full path, or a name in {}", folder.display()));
        let mut field = egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        named(&field.response, "Path");
        if std::mem::take(&mut self.is_new) {
            field.response.request_focus();
            let whole = CCursorRange::two(CCursor::new(0), CCursor::new(self.text.chars().count()));
            field.state.cursor.set_char_range(Some(whole));
            field.state.store(ui.ctx(), field.response.id);
        }
        field.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
    }
}

fn report_note(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.weak(
        "The folder gets the recording, a summary, a picture and an animation. Run B goes in too if it is a pin or a \
         file. Home paths and your user name are left out.",
    );
    if state.log.is_some() {
        let warning = "A log or a track on screen goes in whole, but for home folders. Look through it first.";
        ui.colored_label(ui.visuals().warn_fg_color, warning);
    }
    let mut note = state.messages.report_note.clone();
    let note_box =
        ui.add(egui::TextEdit::multiline(&mut note).hint_text("What went wrong?").desired_width(f32::INFINITY));
    named(&note_box, "Note");
    if note_box.changed() {
        actions.push(Action::ReportNote(note));
    }
}
