//! Everything that the window shows, and the actions that change it. Nothing here draws.
//!
//! The data is in `parts`, each of which looks after its own. The other files carry out the actions, which is where
//! the parts meet.

mod action;
mod apply;
mod clips;
mod driving;
mod exporting;
mod filming;
mod loading;
mod logs;
mod opening;
mod parts;
mod restoring;
mod saving;
mod shot;
mod targets;

use std::path::PathBuf;

use super::jobs::{Job, Jobs, Traced};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::sim::model::Scene;
pub use action::{Action, PinEdit};
pub use clips::ClipAction;
pub use driving::Drive;
pub use filming::Film;
pub use logs::Examine;
use logs::OpenLog;
pub use parts::*;
pub use targets::Tune;

/// Background work that ends in an action, such as reading a file or saving a run.
pub struct Task {
    pub job: Job<Result<Action>>,
    /// The path that the user gave for it, which is asked for again if the work fails.
    prompted: Option<(Purpose, PathBuf)>,
}

pub struct State {
    pub editor: Editor,
    pub runs: Runs,
    pub playback: Playback,
    pub tuning: Tuning,
    pub experiments: Experiments,
    pub footage: Footage,
    /// The last log or track file that was opened.
    pub log: Option<OpenLog>,
    /// The user's own engine, while it is connected.
    pub engine: Option<Connection>,
    pub messages: Messages,
    pub navigation: Navigation,
    pub unit: LengthUnit,
    pub recent: Recent,
    pub tasks: Vec<Task>,
    pub jobs: Jobs,
}

impl State {
    pub fn new(jobs: Jobs, scene: Scene) -> Self {
        let mut state = Self {
            runs: Runs::new(&jobs, scene.clone()),
            editor: Editor::new(scene),
            playback: Playback::new(),
            tuning: Tuning::new(),
            experiments: Experiments::new(),
            footage: Footage::default(),
            log: None,
            engine: None,
            messages: Messages::default(),
            navigation: Navigation::new(),
            unit: LengthUnit::default(),
            recent: Recent::default(),
            tasks: Vec::new(),
            jobs,
        };
        state.solve();
        state
    }

    /// The live shot.
    pub fn scene(&self) -> &Scene {
        &self.editor.draft.scene
    }

    pub fn a(&self) -> &Traced {
        &self.runs.preview.a
    }

    pub fn page(&self) -> Page {
        self.navigation.page()
    }

    /// Whether a file is being read or saved, or a fit is under way.
    pub fn is_busy(&self) -> bool {
        !self.tasks.is_empty() || self.footage.studying.is_running() || self.footage.clips.pending() > 0
    }

    /// Whether the window would lose what Solve has found for the user's engine.
    pub fn has_unsaved_parameters(&self) -> bool {
        self.engine.as_ref().is_some_and(Connection::is_unsaved)
    }

    fn solve(&mut self) {
        self.runs.solve(&self.editor.draft);
    }

    fn start_task(&mut self, work: impl FnOnce(&Progress) -> Result<Action> + Send + 'static) {
        self.tasks.push(Task { job: self.jobs.start(work), prompted: None });
    }

    /// Takes in whatever work has finished.
    pub fn poll(&mut self) {
        self.poll_tasks();
        self.poll_clips();
        let results = [self.footage.poll(), self.tuning.poll(), self.experiments.poll(), self.follow_the_engine()];
        for error in results.into_iter().filter_map(Result::err) {
            self.messages.complain(&error);
        }
        if self.page() == Page::Targets || self.tuning.proposal.is_some() {
            let draft = &self.editor.draft;
            self.tuning.follow(&self.jobs, &self.editor.lineup(), &draft.scene, draft.tables.is_the_users);
        }
        self.show_the_log();
        if self.runs.poll() {
            self.playback.follow(&self.runs.preview.a, self.runs.duration());
        }
        if let Some(fault) = self.jobs.take_fault() {
            let message =
                format!("A fault in cushionlab stopped that work ({fault}). Nothing is lost. Please report it.");
            self.messages.complain(&Error::format(message));
        }
    }

    fn poll_tasks(&mut self) {
        let finished = |task: &mut Task| Some((task.job.finished()?, task.prompted.take()));
        let finished: Vec<_> = self.tasks.iter_mut().filter_map(finished).collect();
        self.tasks.retain(|task| task.job.is_running());
        for (result, prompted) in finished {
            match (result.and_then(|action| self.try_apply(action)), prompted) {
                (Err(error), Some((purpose, path))) => self.messages.ask_again(purpose, &path, &error),
                (Err(error), None) => self.messages.complain(&error),
                (Ok(()), _) => {}
            }
        }
    }
}
