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
mod next_event;
mod observer;
mod schedule;
mod strike;
#[cfg(test)]
mod tests;
mod tip;
mod transition;
mod world;

use crate::progress::{Progress, Stop};
use crate::sim::model::{MAX_DURATION, Scene, Solver};
use crate::sim::run::{Auditor, Ending, Run, Shot};
pub use disturbed::Disturbance;
pub use ensemble::Ensemble;
pub use observer::Observer;
use world::World;

/// A wild trial can grind a ball along a rail for a second of work. It is cut short, and fits badly.
const TRIAL_SEGMENTS_A_BALL: usize = 400;

/// How much of a run is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunLength {
    Whole,
    /// Its first seconds, unaudited: one trial among the thousands of a fit.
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

/// The same as [`simulate`], unless another thread cancels `progress` first.
pub fn simulate_unless_cancelled(scene: &Scene, progress: &Progress) -> Option<Run> {
    let mut simulator = Simulator::heeding(progress);
    simulator.run(scene);
    (!progress.is_cancelled()).then_some(simulator.world.run)
}

/// Simulates a scene and keeps it with its run.
pub fn play(scene: Scene) -> Shot {
    Shot { run: simulate(&scene), scene }
}

/// The same as [`play`], unless `progress` is cancelled first.
#[cfg(any(feature = "gui", test))]
pub fn play_unless_cancelled(scene: Scene, progress: &Progress) -> Option<Shot> {
    Some(Shot { run: simulate_unless_cancelled(&scene, progress)?, scene })
}

/// Simulates one scene after another in the same memory, so that a run allocates nothing.
#[derive(Debug, Default)]
pub struct Simulator {
    world: World,
    scratch: contact::Scratch,
    auditor: Auditor,
}

impl Simulator {
    /// A simulator that has not run yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A simulator that gives up as soon as `progress` is cancelled. A run that it makes from then on means nothing.
    pub(crate) fn heeding(progress: &Progress) -> Self {
        let mut simulator = Self::new();
        simulator.heed(&progress.stop());
        simulator
    }

    pub(crate) fn heed(&mut self, stop: &Stop) {
        self.world.stop = stop.clone();
        self.auditor.stop = stop.clone();
    }

    /// The same result as [`simulate`], lent until the next call.
    pub fn run(&mut self, scene: &Scene) -> &Run {
        self.observe(scene, &mut ())
    }

    pub(crate) fn observe(&mut self, scene: &Scene, observer: &mut impl Observer) -> &Run {
        self.solve(scene, RunLength::Whole, observer)
    }

    /// Hands over the last run without copying it. The next run allocates again.
    #[cfg(any(feature = "gui", test))]
    pub(crate) fn take_run(&mut self) -> Run {
        std::mem::take(&mut self.world.run)
    }

    pub(crate) fn last_run(&self) -> &Run {
        &self.world.run
    }

    /// See [`RunLength::Trial`].
    pub(crate) fn trial(&mut self, scene: &Scene, seconds: f64) -> &Run {
        self.solve(scene, RunLength::Trial { seconds }, &mut ())
    }

    fn solve(&mut self, scene: &Scene, length: RunLength, observer: &mut impl Observer) -> &Run {
        self.start(scene, length);
        let ending = self.go_on(length, observer).expect("a run with no company never waits");
        self.finish(scene, length, ending)
    }

    fn start(&mut self, scene: &Scene, length: RunLength) {
        let is_brief = length != RunLength::Whole && scene.params.solver == Solver::Event && scene.kinds.is_empty();
        self.world.segment_limit =
            if is_brief { TRIAL_SEGMENTS_A_BALL * scene.balls.len() } else { world::MAX_SEGMENTS };
        self.world.load(scene);
    }

    /// To the run's end, or with `None` to a cushion impact that it is to wait for.
    fn go_on(&mut self, length: RunLength, observer: &mut impl Observer) -> Option<Ending> {
        let time_limit = match length {
            RunLength::Whole => MAX_DURATION,
            RunLength::Trial { seconds } => seconds,
        };
        match self.world.params.solver {
            Solver::Event => event_driven::solve(&mut self.world, &mut self.scratch, time_limit, observer),
            Solver::Fixed => Some(fixed_step::solve(&mut self.world, &mut self.scratch, time_limit, observer)),
        }
    }

    fn finish(&mut self, scene: &Scene, length: RunLength, ending: Ending) -> &Run {
        self.world.run.ending = ending;
        self.world.run.duration = self.world.now;
        if length == RunLength::Whole {
            self.auditor.audit(&mut self.world.run, &self.world.boundary, |ball| &scene.balls[ball].id);
        }
        &self.world.run
    }
}
