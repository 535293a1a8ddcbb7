//! Runs that advance side by side, on one thread.
//!
//! Each goes on alone to its next cushion impact, and waits there. Those impacts are then integrated together, in the
//! processor's vector lanes. Every run is the one that it would have been alone, bit for bit. The gain is greatest
//! when neighbouring runs are alike, as in a sweep or a Jacobian, since their impacts then take the same steps.

use std::convert::Infallible;

use super::bounce::MAX_BATCHED_SEGMENTS;
use super::world::Halt;
use super::{RunLength, Simulator};
use crate::progress::{CancelToken, Cancelled, Progress};
use crate::sim::model::Scene;
use crate::sim::physics::Rebound;
use crate::sim::physics::cushion::ImpactQueue;
use crate::sim::run::Run;

/// Enough runs to keep the lanes full as some end early, and few enough to stay in the cache.
const MAX_MEMBERS: usize = 16;

#[derive(Debug)]
pub struct Ensemble {
    /// What each member's scene starts as.
    template: Scene,
    members: Vec<EnsembleMember>,
    queue: ImpactQueue,
    cancel: CancelToken,
}

#[derive(Debug)]
struct EnsembleMember {
    scene: Scene,
    simulator: Simulator,
    length: RunLength,
}

/// An ensemble for scenes that have nothing in common, where `vary` replaces the whole of each.
impl Default for Ensemble {
    fn default() -> Self {
        Self::new(Scene::blank())
    }
}

impl Ensemble {
    /// How many items to give a thread at a time.
    pub const CHUNK_SIZE: usize = 4 * MAX_MEMBERS;

    /// An ensemble for variations on one scene.
    pub fn new(template: Scene) -> Self {
        Self { template, members: Vec::new(), queue: ImpactQueue::default(), cancel: CancelToken::default() }
    }

    /// Once `progress` is cancelled, the results end before the first item that is unfinished.
    pub fn with_cancel(self, progress: &Progress) -> Self {
        Self { cancel: progress.token(), ..self }
    }

    /// Makes a run for each item, and returns what `read` makes of each, in order.
    ///
    /// `vary` is given the template, or what it made of that for some earlier item. It must leave a valid scene, or
    /// refuse the item.
    pub fn run<I, T, E>(
        &mut self,
        items: &[I],
        length: impl Fn(&I) -> RunLength,
        mut vary: impl FnMut(&I, &mut Scene) -> Result<(), E>,
        mut read: impl FnMut(&I, &Scene, &Run) -> T,
    ) -> Vec<Result<T, E>> {
        let mut results: Vec<Option<Result<T, E>>> = items.iter().map(|_| None).collect();
        let mut unstarted = items.iter().enumerate().peekable();
        while unstarted.peek().is_some() && !self.cancel.is_cancelled() {
            // The item of each member that waits. A run that never waits leaves its member to the next item.
            let mut waiting: Vec<usize> = Vec::with_capacity(MAX_MEMBERS);
            while waiting.len() < MAX_MEMBERS
                && let Some((index, item)) = unstarted.next()
            {
                let member = self.member(waiting.len());
                if let Err(error) = vary(item, &mut member.scene) {
                    results[index] = Some(Err(error));
                    continue;
                }
                match member.start(length(item)) {
                    Halt::AtCushion => waiting.push(index),
                    halt => results[index] = member.finish(halt, |scene, run| Ok(read(item, scene, run))).ok(),
                }
            }
            self.drain(waiting.len(), |slot, scene, run| {
                let index = waiting[slot];
                results[index] = Some(Ok(read(&items[index], scene, run)));
            });
        }
        results.into_iter().map_while(|result| result).collect()
    }

    /// Does what [`Self::run`] does, where no item can be refused.
    pub fn run_all<I, T>(
        &mut self,
        items: &[I],
        length: impl Fn(&I) -> RunLength,
        mut vary: impl FnMut(&I, &mut Scene),
        read: impl FnMut(&I, &Scene, &Run) -> T,
    ) -> Vec<T> {
        let vary = |item: &I, scene: &mut Scene| {
            vary(item, scene);
            Ok::<(), Infallible>(())
        };
        self.run(items, length, vary, read).into_iter().flatten().collect()
    }

    fn member(&mut self, slot: usize) -> &mut EnsembleMember {
        if slot == self.members.len() {
            let mut simulator = Simulator::new();
            simulator.world.cancel = self.cancel.clone();
            simulator.world.is_batched = true;
            self.members.push(EnsembleMember { scene: self.template.clone(), simulator, length: RunLength::Whole });
        }
        &mut self.members[slot]
    }

    /// Takes the first `count` members, which all wait, to their ends. `read` is told each one's slot as it ends.
    fn drain(&mut self, count: usize, mut read: impl FnMut(usize, &Scene, &Run)) {
        let members = &mut self.members[..count];
        loop {
            for (slot, member) in members.iter().enumerate() {
                member.simulator.world.enqueue_if_waiting(&mut self.queue, slot);
            }
            if self.queue.is_empty() {
                return;
            }
            self.queue.resolve(|slot, rebound| {
                let member = &mut members[slot];
                let halt = member.resume(rebound);
                if halt != Halt::AtCushion && member.finish(halt, |scene, run| read(slot, scene, run)).is_ok() {
                    member.free_long_run();
                }
            });
        }
    }
}

impl EnsembleMember {
    fn start(&mut self, length: RunLength) -> Halt {
        self.length = length;
        self.simulator.start(&self.scene, length);
        self.simulator.advance(length, &mut ())
    }

    fn resume(&mut self, rebound: Rebound) -> Halt {
        self.simulator.world.resume(rebound);
        self.simulator.world.halt_reason().unwrap_or_else(|| self.simulator.advance(self.length, &mut ()))
    }

    fn finish<T>(&mut self, halt: Halt, read: impl FnOnce(&Scene, &Run) -> T) -> Result<T, Cancelled> {
        Ok(read(&self.scene, self.simulator.finish(&self.scene, self.length, halt)?))
    }

    fn free_long_run(&mut self) {
        if self.simulator.world.run.segments.len() >= MAX_BATCHED_SEGMENTS {
            self.simulator.world.run = Run::default();
        }
    }
}
