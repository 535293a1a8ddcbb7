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
    /// What the queue has worked out for the impact that it waits at.
    rebounds: Vec<Rebound>,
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
        let mut unstarted = items.iter().enumerate();
        // The item that each member is at work on. A run that ends leaves its member to the next item.
        let mut at_work: [Option<usize>; MAX_MEMBERS] = [None; MAX_MEMBERS];
        loop {
            while !self.cancel.is_cancelled()
                && let Some(slot) = at_work.iter().position(Option::is_none)
                && let Some((index, item)) = unstarted.next()
            {
                let member = self.member(slot);
                if let Err(error) = vary(item, &mut member.scene) {
                    results[index] = Some(Err(error));
                    continue;
                }
                match member.start(length(item)) {
                    Halt::AtCushion => at_work[slot] = Some(index),
                    halt => results[index] = member.finish(halt, |scene, run| Ok(read(item, scene, run))).ok(),
                }
            }
            if at_work.iter().all(Option::is_none) {
                break;
            }
            self.pass_one_cushion(|slot, member, halt| {
                let index = at_work[slot].take().expect("only a member that is at work waits");
                results[index] = member.finish(halt, |scene, run| Ok(read(&items[index], scene, run))).ok();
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
            let scene = self.template.clone();
            self.members.push(EnsembleMember { scene, simulator, length: RunLength::Whole, rebounds: Vec::new() });
        }
        &mut self.members[slot]
    }

    /// Takes each member that waits to its next cushion. `ended` is told the slot of each that ends instead.
    fn pass_one_cushion(&mut self, mut ended: impl FnMut(usize, &mut EnsembleMember, Halt)) {
        for (slot, member) in self.members.iter().enumerate() {
            member.simulator.world.enqueue_if_waiting(&mut self.queue, slot);
        }
        self.queue.resolve(|slot, rebound| self.members[slot].rebounds.push(rebound));
        for (slot, member) in self.members.iter_mut().enumerate().filter(|(_, member)| member.is_waiting()) {
            let halt = member.resume();
            if halt != Halt::AtCushion {
                ended(slot, member, halt);
                member.free_long_run();
            }
        }
    }
}

impl EnsembleMember {
    fn start(&mut self, length: RunLength) -> Halt {
        self.length = length;
        self.simulator.start(&self.scene, length);
        self.simulator.advance(length, &mut ())
    }

    fn is_waiting(&self) -> bool {
        self.simulator.world.waiting.is_some()
    }

    fn resume(&mut self) -> Halt {
        self.simulator.world.resume(self.rebounds.drain(..));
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
