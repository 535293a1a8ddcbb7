//! From a scene to a run.
//!
//! Each ball has its own clock: a segment of motion, and the next thing due to happen to it. An event starts new
//! segments for the balls that it touched, and only those are predicted again. The two solvers differ in how a free
//! ball moves between contacts, and share everything else.

mod arrival;
mod bounce;
mod cluster;
mod contact;
mod detect;
mod disturbed;
mod ensemble;
mod event_driven;
mod fixed_step;
mod group;
mod held;
mod hertz;
mod lookahead;
mod next_event;
mod observer;
mod over_pocket;
mod rebound_cache;
mod schedule;
mod strike;
#[cfg(test)]
mod tests;
mod tip;
mod transition;
mod world;

use crate::progress::{CancelToken, Cancelled, Progress};
use crate::sim::model::{MAX_DURATION, Scene, Solver};
use crate::sim::run::{InvariantChecker, Run, Shot};
pub use disturbed::Disturbance;
pub use ensemble::Ensemble;
pub use observer::Observer;
use world::{Halt, World};

/// A fit's wild trial can grind a ball along a rail for a second of work. This cuts it short, and it fits badly.
const MAX_TRIAL_SEGMENTS_PER_BALL: usize = 400;

/// How much of a run is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunLength {
    Whole,
    /// The first seconds, with no check of the invariants: one trial among the thousands of a fit.
    Trial {
        seconds: f64,
    },
}

/// Simulates a scene until every ball is at rest or a limit is reached.
pub fn simulate(scene: &Scene) -> Run {
    let mut simulator = Simulator::new();
    simulator.run(scene);
    simulator.world.run
}

/// Simulates a scene as [`simulate`] does. It gives `None` only if another thread cancels `progress` first.
pub fn simulate_unless_cancelled(scene: &Scene, progress: &Progress) -> Option<Run> {
    try_simulate(scene, progress).ok()
}

pub fn try_simulate(scene: &Scene, progress: &Progress) -> Result<Run, Cancelled> {
    let mut simulator = Simulator::new();
    simulator.try_run(scene, RunLength::Whole, progress)?;
    Ok(simulator.world.run)
}

/// Simulates a scene and keeps it with its run.
pub fn play(scene: Scene) -> Shot {
    Shot { run: simulate(&scene), scene }
}

/// Simulates one scene after another in the same memory, so that a run allocates nothing.
#[derive(Debug, Default)]
pub struct Simulator {
    world: World,
    scratch: contact::Scratch,
    checker: InvariantChecker,
}

impl Simulator {
    /// A simulator that has not run yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Simulates a scene as [`simulate`] does, and lends the run until the next call.
    pub fn run(&mut self, scene: &Scene) -> &Run {
        self.solve(scene, RunLength::Whole, CancelToken::default(), &mut ()).expect("nothing can cancel it")
    }

    pub(crate) fn try_run(&mut self, scene: &Scene, length: RunLength, progress: &Progress) -> Result<&Run, Cancelled> {
        self.solve(scene, length, progress.token(), &mut ())
    }

    /// Hands over the last run without copying it. The next run allocates again.
    #[cfg(any(feature = "gui", test))]
    pub(crate) fn take_run(&mut self) -> Run {
        std::mem::take(&mut self.world.run)
    }

    pub(crate) fn last_run(&self) -> &Run {
        &self.world.run
    }

    /// Simulates a scene's first seconds, as a [`RunLength::Trial`].
    pub(crate) fn trial(&mut self, scene: &Scene, seconds: f64) -> &Run {
        self.solve(scene, RunLength::Trial { seconds }, CancelToken::default(), &mut ()).expect("nothing can cancel it")
    }

    pub(crate) fn solve(
        &mut self,
        scene: &Scene,
        length: RunLength,
        cancel: CancelToken,
        observer: &mut impl Observer,
    ) -> Result<&Run, Cancelled> {
        self.world.cancel = cancel;
        self.start(scene, length);
        let halt = self.advance(length, observer);
        self.finish(scene, length, halt)
    }

    fn start(&mut self, scene: &Scene, length: RunLength) {
        let is_trial = length != RunLength::Whole;
        let needs_few_segments = scene.params.solver == Solver::Event && scene.kinds.is_empty();
        self.world.segment_limit = if is_trial && needs_few_segments {
            MAX_TRIAL_SEGMENTS_PER_BALL * scene.balls.len()
        } else {
            world::MAX_SEGMENTS
        };
        self.world.load(scene);
    }

    fn advance(&mut self, length: RunLength, observer: &mut impl Observer) -> Halt {
        let time_limit = match length {
            RunLength::Whole => MAX_DURATION,
            RunLength::Trial { seconds } => seconds,
        };
        match self.world.params.solver {
            Solver::Event => event_driven::solve(&mut self.world, &mut self.scratch, time_limit, observer),
            Solver::Fixed => fixed_step::solve(&mut self.world, &mut self.scratch, time_limit, observer),
        }
    }

    fn finish(&mut self, scene: &Scene, length: RunLength, halt: Halt) -> Result<&Run, Cancelled> {
        self.world.run.ending = match halt {
            Halt::Ended(ending) => ending,
            Halt::Cancelled => return Err(Cancelled),
            Halt::AtCushion => unreachable!("only a run in a batch waits, and its ensemble resumes it"),
        };
        self.world.run.duration = self.world.now;
        if length == RunLength::Whole {
            self.checker.cancel.clone_from(&self.world.cancel);
            self.checker.check(&mut self.world.run, &self.world.boundary, |ball| &scene.balls[ball].id);
        }
        // The check for alarms gives up part of the way through, if it is cancelled.
        self.world.cancel.check()?;
        Ok(&self.world.run)
    }
}
