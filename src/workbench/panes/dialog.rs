//! Asking for a path: through the system's dialog where there is one, and otherwise by typing.

use std::sync::mpsc;

use super::system_dialog::{self, Browsed};
use super::widgets::named;
use crate::workbench::state::{Action, Purpose, State, wording};

struct Prompt {
    purpose: Purpose,
    text: String,
    error: Option<String>,
    is_new: bool,
}

pub struct Dialogs {
    /// Whether to try the system's dialog. Cleared once that proves not to exist.
    pub native: bool,
    browsing: Option<(Purpose, mpsc::Receiver<Browsed>)>,
    prompt: Option<Prompt>,
    sketch: super::question::Sketch,
}

impl Dialogs {
    pub fn new(native: bool) -> Self {
        Self { native, browsing: None, prompt: None, sketch: super::question::sketcher() }
    }

    pub fn is_prompting(&self) -> bool {
        self.prompt.is_some()
    }

    fn ask(&mut self, context: &egui::Context, purpose: Purpose, suggestion: Option<String>) {
        // A report asks for a note too.
        if !self.native || purpose == Purpose::Report {
            self.prompt = Some(Prompt::new(purpose, suggestion.unwrap_or_default()));
        } else if self.browsing.is_none() {
            let (sender, receiver) = mpsc::channel();
            let context = context.clone();
            self.browsing = Some((purpose, receiver));
            std::thread::spawn(move || {
                if sender.send(system_dialog::browse(purpose, suggestion)).is_ok() {
                    context.request_repaint();
                }
            });
        }
    }

    pub fn show(&mut self, context: &egui::Context, state: &mut State) {
        if let Some(purpose) = state.path_wanted.take() {
            self.ask(context, purpose, state.suggestion(purpose));
        }
        if let Some((purpose, receiver)) = &self.browsing
            && let (purpose, Ok(browsed)) = (*purpose, receiver.try_recv())
        {
            self.browsing = None;
            match browsed {
                Browsed::Chose(chosen) => {
                    let path = state.with_extension(purpose, chosen.clone());
                    // The system asked about replacing only the name that it knew.
                    if path != chosen && path.exists() {
                        self.prompt = Some(Prompt::new(purpose, path.display().to_string()));
                    } else {
                        state.apply(Action::UsePath(purpose, path));
                    }
                }
                Browsed::Cancelled => {}
                Browsed::NoDialog => {
                    self.native = false;
                    self.ask(context, purpose, state.suggestion(purpose));
                }
            }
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
    fn new(purpose: Purpose, text: String) -> Self {
        Self { purpose, text, error: None, is_new: true }
    }
    /// Returns whether it is done with.
    fn show(&mut self, ui: &mut egui::Ui, state: &mut State) -> bool {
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
        let buttons = ui.horizontal(|ui| {
            (ui.button(if replaces { "Replace" } else { "OK" }).clicked(), ui.button("Cancel").clicked())
        });
        let (confirmed, cancelled) = buttons.inner;
        if (confirmed || (entered && !replaces)) && !typed.is_empty() {
            // On a failure the prompt stays, with what was typed.
            self.error =
                state.try_apply(Action::UsePath(self.purpose, path)).err().map(|error| wording::in_words(&error));
            self.is_new = true;
            return self.error.is_none();
        }
        cancelled
    }
}
