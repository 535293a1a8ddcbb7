//! The user's own engine while it is connected: its parameters, its run of the live shot, and what is wrong with it.
//!
//! An engine's command is never stored, so nothing but the user's own typing can start one.

use std::sync::Arc;

use crate::error::Result;
use crate::formats::Recording;
use crate::lab::driving::{Assessment, DEFAULT_RUNS, DrivenEngine, EngineTuning, Goal, TunedEngine};
use crate::sim::model::Scene;
use crate::workbench::jobs::{Follower, Job, Jobs};

const SEED: u64 = 1;

/// A question for the engine: a scene or a table, under some values.
#[derive(Clone)]
struct Asked {
    engine: Arc<DrivenEngine>,
    values: Vec<f64>,
    scene: Scene,
}

/// A connection has only one engine.
impl PartialEq for Asked {
    fn eq(&self, other: &Self) -> bool {
        (&self.values, &self.scene) == (&other.values, &other.scene)
    }
}

pub struct Connection {
    pub engine: Arc<DrivenEngine>,
    pub values: Vec<f64>,
    /// The newest of each, which may be for earlier values.
    pub run: Option<Result<Recording>>,
    pub assessment: Option<Result<Arc<Assessment>>>,
    pub solving: Job<Result<TunedEngine>>,
    /// What Solve found last.
    pub tuned: Option<TunedEngine>,
    /// The values that a file or the clipboard was last given.
    pub saved_values: Vec<f64>,
    playing: Follower<Asked, Result<Recording>>,
    assessing: Follower<Asked, Result<Arc<Assessment>>>,
}

impl Connection {
    pub fn new(engine: DrivenEngine) -> Self {
        let values: Vec<f64> = engine.parameters().iter().map(|parameter| parameter.value).collect();
        Self {
            engine: engine.into(),
            saved_values: values.clone(),
            values,
            run: None,
            assessment: None,
            solving: Job::default(),
            tuned: None,
            playing: Follower::new(|Asked { engine, values, scene }, progress| {
                Ok(engine.run(&values, &scene, progress).map(|shot| Recording::of(shot.into())))
            }),
            assessing: Follower::new(|Asked { engine, values, scene }, progress| {
                Ok(Assessment::of(&engine, &values, &scene, progress).map(Arc::new))
            }),
        }
    }

    fn ask(&self, scene: Scene) -> Asked {
        Asked { engine: self.engine.clone(), values: self.values.clone(), scene }
    }

    /// Keeps the engine's run up to date with the live shot. Returns whether it has changed.
    pub fn play(&mut self, jobs: &Jobs, live: &Scene) -> bool {
        let shot = |run: &Option<Result<Recording>>| Some(Arc::as_ptr(&run.as_ref()?.as_ref().ok()?.shot));
        let asked = self.ask(live.clone());
        let newest = self.playing.follow(jobs, asked).cloned();
        shot(&std::mem::replace(&mut self.run, newest)) != shot(&self.run)
    }

    /// Keeps the probes' findings and the distance up to date with the values and the table.
    pub fn assess(&mut self, jobs: &Jobs, table: Scene) {
        let asked = self.ask(table);
        self.assessment = self.assessing.follow(jobs, asked).cloned();
    }

    pub fn is_assessing(&self) -> bool {
        self.assessing.is_busy()
    }

    pub fn solve(&mut self, jobs: &Jobs, goal: Goal) {
        let (engine, start) = (self.engine.clone(), self.values.clone());
        self.solving = jobs.start(move |progress| {
            EngineTuning { engine: &engine, start: &start, names: &[], goal: &goal, runs: DEFAULT_RUNS, seed: SEED }
                .run(progress)
        });
    }

    /// Takes in what Solve has found. A switch that was changed meanwhile goes back, since the values are for that.
    pub fn poll(&mut self) -> Result<()> {
        if let Some(tuned) = self.solving.finished().transpose()? {
            self.values.clone_from(&tuned.values);
            self.tuned = Some(tuned);
        }
        Ok(())
    }

    /// Whether Solve's work would be lost with the connection.
    pub fn is_unsaved(&self) -> bool {
        self.solving.is_running() || (self.tuned.is_some() && self.values != self.saved_values)
    }
}
