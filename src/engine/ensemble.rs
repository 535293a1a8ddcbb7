//! Runs that advance side by side, on one thread.
//!
//! Each goes on alone to its next cushion impact, and waits there. Those impacts are then integrated together, in the
//! processor's vector lanes. Every run is the one that it would have been alone, bit for bit. The gain is greatest
//! when neighbouring runs are alike, as in a sweep or a Jacobian, since their impacts then take the same steps.

use std::convert::Infallible;

use super::bounce::LONG_RUN;
use super::{Extent, Simulator};
use crate::model::{Scene, Solver};
use crate::physics::cushion::Queue;
use crate::progress::{Progress, Stop};
use crate::run::{Ending, Run};

/// Enough runs to keep the lanes full as some end early, and few enough to stay in the cache.
const SIZE: usize = 16;

#[derive(Debug)]
pub struct Ensemble {
    /// What each member's scene starts as.
    template: Scene,
    members: Vec<Member>,
    queue: Queue,
    stop: Stop,
}

#[derive(Debug)]
struct Member {
    scene: Scene,
    simulator: Simulator,
}

/// For runs of scenes that have nothing in common, where `vary` replaces the whole of each.
impl Default for Ensemble {
    fn default() -> Self {
        Self::new(Scene::blank())
    }
}

impl Ensemble {
    /// How many items to give a thread at a time.
    pub const SHARE: usize = 4 * SIZE;

    /// For variations on a scene.
    pub fn new(template: Scene) -> Self {
        Self::heeding(template, &Progress::new())
    }

    /// The same, but it gives up as soon as `progress` is cancelled. A run that it makes from then on means nothing.
    pub fn heeding(template: Scene, progress: &Progress) -> Self {
        Self { template, members: Vec::new(), queue: Queue::default(), stop: progress.stop() }
    }

    /// Makes a run for each item, and returns what `read` makes of each, in order.
    ///
    /// `vary` is given the template, or what it made of that for some earlier item. It must leave a valid scene, or
    /// refuse the item.
    pub fn run<I, T, E>(
        &mut self,
        items: &[I],
        extent: Extent,
        mut vary: impl FnMut(&I, &mut Scene) -> Result<(), E>,
        mut read: impl FnMut(&I, &Scene, &Run) -> T,
    ) -> Vec<Result<T, E>> {
        while self.members.len() < items.len().min(SIZE) {
            let mut simulator = Simulator::new();
            simulator.heed(&self.stop);
            self.members.push(Member { scene: self.template.clone(), simulator });
        }
        let mut results = Vec::with_capacity(items.len());
        for items in items.chunks(SIZE) {
            let mut found: [Option<Result<T, E>>; SIZE] = [const { None }; SIZE];
            for (place, item) in items.iter().enumerate() {
                let member = &mut self.members[place];
                match vary(item, &mut member.scene) {
                    Ok(()) => member.start(extent),
                    Err(error) => found[place] = Some(Err(error)),
                }
            }
            loop {
                for (place, item) in items.iter().enumerate() {
                    let member = &mut self.members[place];
                    if found[place].is_some() {
                        continue;
                    }
                    match member.go_on(extent) {
                        Some(ending) => found[place] = Some(Ok(member.finish(extent, ending, item, &mut read))),
                        None => member.simulator.world.join(&mut self.queue, place),
                    }
                }
                if self.queue.is_empty() {
                    break;
                }
                self.queue.resolve(|place, rebound| self.members[place].simulator.world.resume(rebound));
            }
            results.extend(found.into_iter().flatten());
        }
        results
    }

    /// The same where no item can be refused.
    pub fn run_all<I, T>(
        &mut self,
        items: &[I],
        extent: Extent,
        mut vary: impl FnMut(&I, &mut Scene),
        read: impl FnMut(&I, &Scene, &Run) -> T,
    ) -> Vec<T> {
        let vary = |item: &I, scene: &mut Scene| {
            vary(item, scene);
            Ok::<(), Infallible>(())
        };
        self.run(items, extent, vary, read).into_iter().flatten().collect()
    }
}

impl Member {
    fn start(&mut self, extent: Extent) {
        self.simulator.start(&self.scene, extent);
        self.simulator.world.has_company = self.scene.params.solver == Solver::Event;
    }

    fn go_on(&mut self, extent: Extent) -> Option<Ending> {
        let world = &self.simulator.world;
        // A run that has waited has yet to be held to its budgets for that impact.
        let ending = if world.run.events.is_empty() { None } else { world.spent_budget() };
        ending.or_else(|| self.simulator.go_on(extent, &mut ()))
    }

    fn finish<I, T>(
        &mut self,
        extent: Extent,
        ending: Ending,
        item: &I,
        read: impl FnOnce(&I, &Scene, &Run) -> T,
    ) -> T {
        let run = self.simulator.finish(&self.scene, extent, ending);
        let result = read(item, &self.scene, run);
        if run.segments.len() >= LONG_RUN {
            self.simulator.world.run = Run::default();
        }
        result
    }
}
