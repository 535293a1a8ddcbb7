//! The tiny hops that follow a contact, told from a real jump, and put down to the contact that caused them.

use std::collections::BTreeMap;

use crate::sim::run::{EventKind, Run};

/// A ball that lands more slowly has been under a centimetre up, m/s.
const MAX_HOP_LANDING_SPEED: f64 = 0.44;

/// The slate events that one contact caused.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hops {
    pub count: usize,
    /// The height of the highest hop, m.
    pub highest: f64,
    /// The energy lost in all the landings, J.
    pub loss: f64,
}

/// A run's events without their hops.
#[derive(Default)]
pub struct FoldedEvents {
    /// The events that are neither hops nor only the cloth's doing.
    pub notable: Vec<usize>,
    /// The hops, keyed by the index of the contact that caused them.
    pub hops: BTreeMap<usize, Hops>,
}

impl FoldedEvents {
    pub fn of(run: &Run) -> Self {
        let mut folded = Self::default();
        let mut last_contacts: Vec<Option<usize>> = vec![None; run.bodies.len()];
        for (index, event) in run.events.iter().enumerate().filter(|(_, event)| !event.kind.is_transition()) {
            let ball = usize::from(event.ball);
            if let (EventKind::Slate, Some(cause)) = (event.kind, last_contacts[ball]) {
                // A contact that drives a ball into the slate does so at once, and it has not fallen.
                let fall = if run.events[cause].t == event.t { 0.0 } else { run.across(event, ball).before.velocity.z };
                if fall.abs() < MAX_HOP_LANDING_SPEED {
                    let hops = folded.hops.entry(cause).or_default();
                    hops.count += 1;
                    hops.highest = hops.highest.max(0.5 * fall * fall / run.gravity);
                    hops.loss += event.loss;
                    continue;
                }
            }
            folded.notable.push(index);
            if event.kind.is_contact() {
                event.balls().for_each(|ball| last_contacts[ball] = Some(index));
            }
        }
        folded
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::model::Scene;

    #[test]
    fn every_slate_event_is_listed_or_folded_and_a_jumps_landing_is_listed() {
        let run = crate::simulate(&Scene::open("jump").unwrap());
        let folded = FoldedEvents::of(&run);
        let is_slate = |index: &usize| run.events[*index].kind == EventKind::Slate;
        let listed = folded.notable.iter().copied().filter(is_slate).count();
        let hops: usize = folded.hops.values().map(|hops| hops.count).sum();
        assert_eq!(listed + hops, (0..run.events.len()).filter(is_slate).count());
        assert!(listed > 0 && hops > listed, "{listed} and {hops}");
        assert!(folded.hops.iter().all(|(cause, hops)| folded.notable.contains(cause) && hops.highest < 0.01));
    }
}
