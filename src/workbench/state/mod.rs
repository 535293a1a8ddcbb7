//! Everything that the window shows, and the actions that change it. Nothing here draws.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use super::jobs::{Job, Jobs, Lane, Preview, Request, ShotList, Traced, Tracer, Wanted};
use crate::error::{ErrorKind, Result};
use crate::formats::Recording;
use crate::progress::Progress;
use crate::sim::model::Scene;
use crate::sim::run::Event;
use crate::track::Track;
use filming::Filming;
use history::History;
use logs::OpenLog;
use selection::Selection;
use shots::Shots;
use study::{Basis, Controls, Studied};
use tuning::Tuner;
use unsaved::SetAside;

mod action;
mod apply;
mod choices;
mod documents;
mod edit;
mod exporting;
mod filming;
mod history;
mod listing;
mod logs;
mod pins;
mod question;
mod recent;
mod saving;
mod selection;
mod shots;
mod still;
mod study;
mod tuning;
mod unsaved;
pub mod wording;

pub use action::Action;
pub use choices::{LengthUnit, Page, Purpose, Slot, Source, View};
pub use exporting::PlotToExport;
pub use filming::Film;
pub use listing::EventGroup;
pub use logs::Examine;
pub use pins::{Kept, PinEdit};
pub use question::Question;
pub use recent::Recent;
pub use still::Still;
pub use study::Study;
pub use tuning::Tune;

/// The file that a draft was opened from, and the one kind of save that may replace it.
#[derive(Clone)]
pub struct OwnFile {
    path: PathBuf,
    saved_by: Purpose,
}

/// What undo restores.
#[derive(Clone)]
pub struct Draft {
    pub scene: Scene,
    /// The results that were opened with the scene. They are shown until it is edited.
    pub stored: Option<Recording>,
    /// The measured shot that the scene follows.
    pub track: Option<Arc<Track>>,
    /// The set of shots, which the scene may be one of.
    pub shots: Shots,
    file: Option<OwnFile>,
    /// Drafts that are edits of one opened thing share this number.
    document: u64,
}

impl Draft {
    pub fn of(scene: Scene) -> Self {
        Self { scene, stored: None, track: None, shots: Shots::default(), file: None, document: 0 }
    }

    /// Whether the set holds the scene. The set is always kept, so then there is nothing to lose.
    fn is_in_the_set(&self) -> bool {
        self.shots.live_place().is_some()
    }
}

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// The input that it is about, so that it can be shown beside that slider.
    pub field: Option<String>,
}

pub struct State {
    pub draft: Draft,
    pub history: History<Draft>,
    /// The scene as last opened or saved. `None` if it was recovered.
    saved: Option<Scene>,
    /// By document.
    set_aside: BTreeMap<u64, SetAside>,
    /// The set as it was last saved.
    saved_shots: ShotList,
    /// Unsaved shots of sets that were left to open another.
    shots_set_aside: ShotList,
    /// How many have been opened.
    documents: u64,
    pub kept: Vec<Kept>,
    pub source_a: Source,
    pub source_b: Source,
    /// The measured shots that there are to choose from.
    pub tracks: Vec<Arc<Track>>,
    controls: Controls,
    pub filming: Filming,
    /// The last fit or calibration.
    pub study: Option<Study>,
    pub basis: Option<Basis>,
    /// Whether a file holds its constants.
    is_study_saved: bool,
    pub studying: Job<Result<Studied>>,
    /// The last log or track file that was opened.
    pub log: Option<OpenLog>,
    pub tuner: Tuner,
    /// Whether a shot that is opened takes the live constants in place of its own.
    pub keeps_constants: bool,
    /// Known shots, each with its file's name.
    pub drills: Vec<(String, Scene)>,
    /// The last runs that were solved. They stay on screen while newer ones are on their way.
    pub preview: Preview,
    /// Whole runs' solve times, µs, oldest first.
    pub solve_times: VecDeque<f64>,
    pub view: View,
    /// Of the Calibrate view.
    pub page: Page,
    pub cursor: f64,
    pub playing: bool,
    pub speed: f64,
    pub selection: Option<Selection>,
    /// The selection's place among A's events.
    pub selected: Option<usize>,
    /// The id of the one ball that is shown, if only one is.
    pub isolated: Option<String>,
    /// What the list of events leaves out.
    pub left_out: BTreeSet<EventGroup>,
    /// The places of those of A's events that it has.
    pub listed: Vec<usize>,
    pub unit: LengthUnit,
    pub recent: Recent,
    pub plot_to_export: Option<PlotToExport>,
    pub notice: Option<Notice>,
    /// A file that waits for the user to say how it is to be read.
    pub question: Option<Question>,
    /// Something that waits for the user to be asked for a path.
    pub path_wanted: Option<Purpose>,
    /// Rises whenever the table and plots should fit their contents again.
    pub framing: u64,
    /// The event that they should then close in on instead.
    pub focus: Option<Event>,
    /// What to say in the next bug report.
    pub report_note: String,
    /// Work that ends in an action, such as saving a run or cutting a scene down.
    pub pending_jobs: Vec<Job<Result<Action>>>,
    pub jobs: Jobs,
    lane: Lane<Request, Preview>,
}

impl State {
    pub fn new(jobs: Jobs, scene: Scene) -> Self {
        let mut tracer = Tracer::default();
        let first = Request { a: Wanted::Fresh(scene.clone().into()), b: None, pins: Vec::new(), track: None };
        let preview = tracer.preview(first, &Progress::new()).expect("nobody can cancel it");
        let mut state = Self {
            saved: Some(scene.clone()),
            set_aside: BTreeMap::new(),
            saved_shots: ShotList::default(),
            shots_set_aside: ShotList::default(),
            documents: 0,
            draft: Draft::of(scene),
            history: History::new(),
            kept: Vec::new(),
            source_a: Source::Live,
            source_b: Source::Rival,
            tracks: Vec::new(),
            controls: Controls::new(),
            filming: Filming::default(),
            study: None,
            basis: None,
            is_study_saved: false,
            studying: Job::default(),
            log: None,
            tuner: Tuner::new(),
            keeps_constants: false,
            drills: crate::lab::tuning::built_in_drills().unwrap_or_default(),
            preview,
            solve_times: VecDeque::new(),
            view: View::Shot,
            page: Page::Fit,
            cursor: 0.0,
            playing: false,
            speed: 1.0,
            selection: None,
            selected: None,
            isolated: None,
            left_out: EventGroup::usually_left_out(),
            listed: Vec::new(),
            unit: LengthUnit::default(),
            recent: Recent::default(),
            plot_to_export: None,
            notice: None,
            question: None,
            path_wanted: None,
            framing: 0,
            focus: None,
            report_note: String::new(),
            pending_jobs: Vec::new(),
            lane: Lane::spawn(&jobs, move |request, progress| tracer.preview(request, progress)),
            jobs,
        };
        state.solve();
        state
    }

    pub fn scene(&self) -> &Scene {
        &self.draft.scene
    }

    pub fn a(&self) -> &Traced {
        &self.preview.a
    }

    pub fn is_solving(&self) -> bool {
        self.lane.is_busy()
    }

    /// Whether a save or a fit is under way.
    pub fn is_busy(&self) -> bool {
        !self.pending_jobs.is_empty() || self.studying.is_running()
    }

    /// Whether solving was stopped, so that the runs on screen are not those that were asked for.
    pub fn is_stale(&self) -> bool {
        self.lane.was_cancelled()
    }

    /// The end of the time axis.
    pub fn duration(&self) -> f64 {
        let others = self
            .preview
            .b
            .iter()
            .chain(&self.preview.pins)
            .map(|b| b.shot.run.duration)
            .chain(self.preview.track.iter().map(|track| track.duration()));
        others.fold(self.a().shot.run.duration, f64::max)
    }

    pub fn source_of(&self, slot: Slot) -> Source {
        match slot {
            Slot::A => self.source_a,
            Slot::B => self.source_b,
        }
    }

    pub fn name_of(&self, source: Source) -> String {
        let model = self.scene().params.cushion.model;
        match source {
            Source::Live if self.draft.stored.is_some() => format!("{model}, as stored", model = model.title()),
            Source::Live => format!("{}, live", model.title()),
            Source::Rival => format!("{}, live", model.rival().title()),
            Source::Kept(index) => self.kept[index].name.clone(),
            Source::Nothing => "none".into(),
        }
    }

    fn wanted(&self, source: Source) -> Option<Wanted> {
        let mut scene = Box::new(self.scene().clone());
        match source {
            Source::Live => Some(self.draft.stored.clone().map_or(Wanted::Fresh(scene), Wanted::Stored)),
            Source::Rival => {
                scene.params.cushion.model = scene.params.cushion.model.rival();
                scene.validate().is_ok().then_some(Wanted::Fresh(scene))
            }
            Source::Kept(index) => Some(Wanted::Stored(self.kept[index].recording.clone())),
            Source::Nothing => None,
        }
    }

    fn wanted_in(&self, slot: Slot) -> Option<Wanted> {
        match slot {
            Slot::A => self.wanted(self.source_a).or_else(|| self.wanted(Source::Live)),
            Slot::B => self.wanted(self.source_b),
        }
    }

    /// Asks for the runs that the draft and the choice of sides call for.
    pub fn solve(&mut self) {
        let Some(a) = self.wanted_in(Slot::A) else { return };
        let track = if self.source_a == Source::Live { self.draft.track.clone() } else { None };
        self.lane.ask(Request { a, b: self.wanted_in(Slot::B), pins: self.other_pins(), track });
    }

    /// Takes in whatever work has finished.
    pub fn poll(&mut self) {
        const RUNS_REMEMBERED: usize = 240;
        let finished: Vec<_> = self.pending_jobs.iter_mut().filter_map(Job::finished).collect();
        self.pending_jobs.retain(Job::is_running);
        for result in finished {
            self.apply(result.unwrap_or_else(Action::Complain));
        }
        match self.studying.finished() {
            Some(Ok(study)) => self.receive_study(study),
            Some(Err(error)) => self.complain(&error),
            None => {}
        }
        self.poll_tuner();
        self.show_the_log();
        let Some(preview) = self.lane.poll() else { return };
        self.preview = preview;
        if self.shown_audit().is_none() {
            self.solve_times.push_back(self.preview.a.solve_time);
        }
        self.solve_times.drain(..self.solve_times.len().saturating_sub(RUNS_REMEMBERED));
        self.cursor = self.cursor.min(self.duration());
        let events = &self.preview.a.shot.run.events;
        self.selected = self.selection.and_then(|selection| selection.place_among(events));
        self.list_events();
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false, field: None });
    }

    pub fn complain(&mut self, error: &crate::error::Error) {
        if error.kind() == ErrorKind::Cancelled {
            return self.tell("Cancelled. Nothing was saved or changed.");
        }
        self.notice =
            Some(Notice { text: wording::in_words(error), is_error: true, field: error.field().map(str::to_owned) });
    }
}
