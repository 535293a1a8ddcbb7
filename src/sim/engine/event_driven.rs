//! The exact solver: go straight from one event to the next.

use super::World;
use super::contact::Scratch;
use super::observer::Observer;
use crate::sim::run::Ending;

/// Goes on to the run's end, or with `None` to a cushion impact that it is to wait for.
pub fn solve(
    world: &mut World,
    scratch: &mut Scratch,
    time_limit: f64,
    observer: &mut impl Observer,
) -> Option<Ending> {
    loop {
        let next = world.next_time();
        observer.detected();
        if next == f64::INFINITY {
            return Some(Ending::Rest);
        }
        if next > time_limit {
            world.advance(time_limit);
            return Some(Ending::TimeLimit);
        }
        world.advance(next);
        world.resolve(scratch);
        if world.waiting.is_some() {
            return None;
        }
        observer.resolved(next, world.run.events.len());
        if let Some(ending) = world.spent_budget() {
            return Some(ending);
        }
    }
}
