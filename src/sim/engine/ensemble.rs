//! Runs that advance side by side, on one thread.
//!
//! Each goes on alone to its next cushion impact, and waits there. Those impacts are then integrated together, in the
//! processor's vector lanes. Every run is the one that it would have been alone, bit for bit. The gain is greatest
//! when neighbouring runs are alike, as in a sweep or a Jacobian, since their impacts then take the same steps.

use std::convert::Infallible;

use super::bounce::LONG_RUN;
use super::{RunLength, Simulator};
use crate::progress::{Progress, Stop};
use crate::sim::model::Scene;
use crate::sim::physics::Rebound;
use crate::sim::physics::cushion::Queue;
use crate::sim::run::{Ending, Run};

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
        length: RunLength,
        mut vary: impl FnMut(&I, &mut Scene) -> Result<(), E>,
        mut read: impl FnMut(&I, &Scene, &Run) -> T,
    ) -> Vec<Result<T, E>> {
        let mut results: Vec<Option<Result<T, E>>> = items.iter().map(|_| None).collect();
        let mut unstarted = items.iter().enumerate().peekable();
        while unstarted.peek().is_some() {
            // The item of each member that waits. A run that never waits leaves its member to the next item.
            let mut waiting: Vec<usize> = Vec::with_capacity(SIZE);
            while waiting.len() < SIZE
                && let Some((index, item)) = unstarted.next()
            {
                let member = self.member(waiting.len());
                if let Err(error) = vary(item, &mut member.scene) {
                    results[index] = Some(Err(error));
                } else if let Some(ending) = member.start(length) {
                    results[index] = Some(Ok(member.finish(length, ending, |scene, run| read(item, scene, run))));
                } else {
                    waiting.push(index);
                }
            }
            self.see_out(waiting.len(), length, |place, scene, run| {
                let index = waiting[place];
                results[index] = Some(Ok(read(&items[index], scene, run)));
            });
        }
        results.into_iter().flatten().collect()
    }

    /// The same where no item can be refused.
    pub fn run_all<I, T>(
        &mut self,
        items: &[I],
        length: RunLength,
        mut vary: impl FnMut(&I, &mut Scene),
        read: impl FnMut(&I, &Scene, &Run) -> T,
    ) -> Vec<T> {
        let vary = |item: &I, scene: &mut Scene| {
            vary(item, scene);
            Ok::<(), Infallible>(())
        };
        self.run(items, length, vary, read).into_iter().flatten().collect()
    }

    fn member(&mut self, place: usize) -> &mut Member {
        if place == self.members.len() {
            let mut simulator = Simulator::new();
            simulator.heed(&self.stop);
            simulator.world.has_company = true;
            self.members.push(Member { scene: self.template.clone(), simulator });
        }
        &mut self.members[place]
    }

    /// Takes the first `count` members, which all wait, to their ends. `read` is told each one's place as it gets
    /// there.
    fn see_out(&mut self, count: usize, length: RunLength, mut read: impl FnMut(usize, &Scene, &Run)) {
        let members = &mut self.members[..count];
        loop {
            for (place, member) in members.iter().enumerate() {
                member.simulator.world.join_if_waiting(&mut self.queue, place);
            }
            if self.queue.is_empty() {
                return;
            }
            self.queue.resolve(|place, rebound| {
                let member = &mut members[place];
                if let Some(ending) = member.resume(rebound, length) {
                    member.finish(length, ending, |scene, run| read(place, scene, run));
                    member.forget_a_long_run();
                }
            });
        }
    }
}

/// `start` and `resume` go on to the run's end, or with `None` to an impact that it waits for.
impl Member {
    fn start(&mut self, length: RunLength) -> Option<Ending> {
        self.simulator.start(&self.scene, length);
        self.simulator.go_on(length, &mut ())
    }

    fn resume(&mut self, rebound: Rebound, length: RunLength) -> Option<Ending> {
        self.simulator.world.resume(rebound);
        self.simulator.world.spent_budget().or_else(|| self.simulator.go_on(length, &mut ()))
    }

    fn finish<T>(&mut self, length: RunLength, ending: Ending, read: impl FnOnce(&Scene, &Run) -> T) -> T {
        read(&self.scene, self.simulator.finish(&self.scene, length, ending))
    }

    fn forget_a_long_run(&mut self) {
        if self.simulator.world.run.segments.len() >= LONG_RUN {
            self.simulator.world.run = Run::default();
        }
    }
}
