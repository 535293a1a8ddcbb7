//! Another engine's log: auditing it, and showing it as run A.

use std::path::Path;
use std::sync::Arc;

use super::parts::{Arrival, Kept, Page, Question, Source};
use super::{Action, State};
use crate::error::{Error, Result};
use crate::formats::{self, Recording};
use crate::lab::audit::Audit;
use crate::output::export::LogFile;
use crate::sim::model::{Preset, Scene};
use crate::track::Track;

/// A log as it was read.
#[derive(Clone)]
pub struct LogSource {
    /// Where it came from and how it was read, to be asked again if its columns disagree.
    pub(super) question: Question,
    pub(super) bytes: Arc<Vec<u8>>,
    pub(super) tracks: Vec<Arc<Track>>,
}

/// A log with its audit.
pub struct OpenLog {
    source: LogSource,
    pub file: LogFile,
    replay: Recording,
}

/// The actions on a log.
pub enum Examine {
    /// An audit has ended.
    Receive(Box<OpenLog>),
    /// The file could not be read as it was.
    Ask(Box<Question>),
    /// Lets the user say how else to read it.
    AskAgain,
    /// Audits it again, starting from another table.
    OnTable(Box<Preset>),
    /// Shows what happens at a time, such as a finding's.
    GoTo(f64),
    /// Adds one of its contacts to the set of shots.
    Want(usize),
}

impl From<Examine> for Action {
    fn from(action: Examine) -> Self {
        Self::Examine(action)
    }
}

impl OpenLog {
    pub fn name(&self) -> String {
        self.source.question.name()
    }
}

impl State {
    pub(super) fn start_audit(&mut self, source: LogSource, table: Option<Scene>) {
        self.start_task(move |progress| {
            let tracks: Vec<Track> = source.tracks.iter().map(|track| Track::clone(track)).collect();
            let name = source.question.name();
            let audit = match Audit::of(&tracks, table.as_ref(), progress) {
                Err(cause) if cause.ambiguity().is_some() => {
                    return Ok(Examine::Ask(source.question.because(cause).into()).into());
                }
                other => other.map_err(|error| error.in_file(&name))?,
            };
            let replay = Recording::of(audit.replay().into());
            let file =
                LogFile::new(Path::new(&name), source.bytes.clone(), source.question.reading.clone(), audit.into());
            Ok(Examine::Receive(OpenLog { source, file, replay }.into()).into())
        });
    }

    pub(super) fn examine(&mut self, action: Examine) -> Result<()> {
        match action {
            Examine::Receive(log) => self.receive_log(*log),
            Examine::Ask(question) => self.messages.question = Some(*question),
            Examine::AskAgain => self.messages.question = self.log.as_ref().map(|log| log.source.question.clone()),
            Examine::OnTable(preset) => {
                if let Some(log) = &self.log {
                    self.start_audit(log.source.clone(), Some(Scene::new(*preset)));
                }
            }
            Examine::GoTo(t) => self.go_to(t),
            Examine::Want(index) => {
                let scene = self.runs.shown_audit().and_then(|audit| audit.target(audit.contacts.get(index)?));
                let scene =
                    scene.ok_or_else(|| Error::format("No scene can start there: a ball is inside something."))?;
                self.begin(Arrival::on_its_own_table(scene));
                self.navigation.go_to(Page::Targets);
            }
        }
        Ok(())
    }

    /// A log with velocities is shown at once. A camera's track stays under the live scene, and its audit waits.
    fn receive_log(&mut self, log: OpenLog) {
        let audit = log.file.audit.clone();
        let is_shown = log.source.tracks.iter().any(|track| track.is_a_log()) || self.page() == Page::Audit;
        let kept = Kept { log: Some(log.file.clone()), ..Kept::of(log.name(), log.replay.clone()) };
        let is_the_same_file =
            self.log.as_ref().is_some_and(|earlier| Arc::ptr_eq(&earlier.source.bytes, &log.source.bytes));
        match self.place_of_the_log() {
            Some(place) if is_the_same_file => self.runs.kept[place] = kept,
            _ => self.runs.kept.push(kept),
        }
        self.log = Some(log);
        if is_shown {
            let notice = self.messages.notice.take();
            self.begin(Arrival::on_its_own_table(audit.small_scene().unwrap_or_else(|| audit.table.clone())));
            self.messages.notice = self.messages.notice.take().or(notice);
            self.navigation.go_to(Page::Audit);
            self.show_the_log();
            if let Some(first) = audit.findings.first() {
                self.go_to(first.t);
            }
        } else if !audit.findings.is_empty() {
            self.messages.tell_too(format!("{} They are under Your engine.", audit.summary()));
        }
    }

    fn place_of_the_log(&self) -> Option<usize> {
        self.runs.place_of(&self.log.as_ref()?.replay)
    }

    /// Under Your engine, run A is always the log.
    pub(super) fn show_the_log(&mut self) {
        if let Some(place) = self.place_of_the_log()
            && self.page() == Page::Audit
            && self.runs.source_a != Source::Kept(place)
        {
            self.runs.source_a = Source::Kept(place);
            self.runs.source_b = Source::Nothing;
            self.solve();
        }
    }

    fn go_to(&mut self, t: f64) {
        let Some(log) = &self.log else { return };
        let events = &log.replay.run().events;
        let event = events.iter().position(|event| event.t == t && event.kind.is_contact());
        match event {
            Some(event) => {
                self.playback.select(events, event, Arc::ptr_eq(&log.replay.shot, &self.runs.preview.a.shot))
            }
            None => self.playback.deselect(),
        }
        self.playback.seek(t);
    }

    pub(super) fn save_logs_preset(&mut self, path: &Path) -> Result<()> {
        let log = self.log.as_ref().ok_or_else(|| Error::format("No log is open. Open one first."))?;
        formats::check_writable(path)?;
        formats::write_text(path, &log.file.audit.preset(&formats::stem(path)).to_json())?;
        self.recent.note_preset(path);
        self.messages.tell(format!("Saved {}", path.display()));
        Ok(())
    }
}
