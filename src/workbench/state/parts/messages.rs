//! What the window is telling the user, or asking them.

use std::path::{Path, PathBuf};

use super::choices::Purpose;
use super::question::Question;
use super::wording;
use crate::error::{Error, ErrorKind};
use crate::formats;
use crate::output::figure::plot::Figure;

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// The input that it is about, so that it can be shown beside that slider.
    pub field: Option<String>,
}

/// A request for a path.
#[derive(Clone, PartialEq)]
pub struct Prompt {
    pub purpose: Purpose,
    /// What the box starts with.
    pub path: String,
    /// Why that path would not do, if it has been tried.
    pub error: Option<String>,
}

/// A plot as it was on screen, while the user is asked where to put it.
pub struct PlotToExport {
    pub figure: Figure,
    pub extension: &'static str,
}

#[derive(Default)]
pub struct Messages {
    pub notice: Option<Notice>,
    /// A file that waits for the user to say how it is to be read.
    pub question: Option<Question>,
    pub prompt: Option<Prompt>,
    pub plot_to_export: Option<PlotToExport>,
    /// What to say in the next bug report.
    pub report_note: String,
}

impl Messages {
    /// Whether a dialog is open.
    pub fn is_asking(&self) -> bool {
        self.prompt.is_some() || self.question.is_some()
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false, field: None });
    }

    /// Adds to what has just been told.
    pub fn tell_too(&mut self, text: impl Into<String>) {
        match &mut self.notice {
            Some(notice) => notice.text = format!("{} {}", notice.text, text.into()),
            None => self.tell(text),
        }
    }

    pub fn complain(&mut self, error: &Error) {
        if error.kind() == ErrorKind::Cancelled {
            return self.tell("Cancelled. Nothing was saved or changed.");
        }
        self.notice =
            Some(Notice { text: wording::in_words(error), is_error: true, field: error.field().map(str::to_owned) });
    }

    pub fn ask_for_a_path(&mut self, purpose: Purpose) {
        self.prompt = Some(Prompt { purpose, path: self.suggestion(purpose).unwrap_or_default(), error: None });
    }

    /// Asks for a path again, with the one that failed and the reason.
    pub fn ask_again(&mut self, purpose: Purpose, path: &Path, error: &Error) {
        if error.kind() == ErrorKind::Cancelled {
            return self.complain(error);
        }
        self.prompt = Some(Prompt { purpose, path: path.display().to_string(), error: Some(wording::in_words(error)) });
    }

    /// The name offered for a new file, if a purpose writes one.
    pub fn suggestion(&self, purpose: Purpose) -> Option<String> {
        let (Purpose::ExportPlot, Some(PlotToExport { figure, extension })) = (purpose, &self.plot_to_export) else {
            return purpose.suggestion().map(String::from);
        };
        let title = figure.title.split(':').next().unwrap_or_default().to_lowercase();
        let words: Vec<&str> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        Some(format!("{}.{extension}", words.join("-")))
    }

    /// A bare name for a new file gets the usual extension.
    pub fn with_extension(&self, purpose: Purpose, path: PathBuf) -> PathBuf {
        let usual = self.suggestion(purpose).map(|name| formats::extension(Path::new(&name))).unwrap_or_default();
        // "cushion 0.85" has no extension.
        let is_bare = !formats::extension(&path).starts_with(char::is_alphabetic);
        let is_special = usual.is_empty() || (path.exists() && !path.is_file());
        if is_bare && !is_special { path.with_added_extension(usual) } else { path }
    }
}
