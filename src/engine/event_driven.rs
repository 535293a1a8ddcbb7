//! The exact solver: go straight from one event to the next.

use super::contact::Scratch;
use super::{Observer, World};
use crate::run::Ending;

pub fn solve(world: &mut World, scratch: &mut Scratch, time_limit: f64, observer: &mut impl Observer) -> Ending {
    loop {
        let next = world.next_time();
        observer.detected();
        if next == f64::INFINITY {
            return Ending::Rest;
        }
        if next > time_limit {
            world.advance(time_limit);
            return Ending::TimeLimit;
        }
        world.advance(next);
        world.resolve(scratch);
        observer.resolved(next, world.run.events.len());
        if let Some(ending) = world.spent_budget() {
            return ending;
        }
    }
}
