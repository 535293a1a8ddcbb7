//! The exact solver: go straight from one event to the next.

use super::World;
use super::contact::Scratch;
use super::observer::Observer;
use super::world::Halt;
use crate::sim::run::Ending;

pub fn solve(world: &mut World, scratch: &mut Scratch, time_limit: f64, observer: &mut impl Observer) -> Halt {
    loop {
        let next = world.next_time();
        observer.detected();
        if next == f64::INFINITY {
            return Halt::Ended(Ending::Rest);
        }
        if next > time_limit {
            world.advance(time_limit);
            return Halt::Ended(Ending::TimeLimit);
        }
        world.advance(next);
        world.resolve(scratch);
        if world.waiting.is_some() {
            return Halt::AtCushion;
        }
        observer.resolved(next, world.run.events.len());
        if let Some(halt) = world.halt_reason() {
            return halt;
        }
    }
}
