//! The selected event.

use crate::sim::run::Event;

/// An event, by what it is and not by its place in the list, so that it stays selected as the run changes.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    like: Event,
    /// How many such events come before it.
    earlier: usize,
}

impl Selection {
    fn alike(events: &[Event], like: Event) -> impl Iterator<Item = usize> {
        (0..events.len()).filter(move |&index| {
            (events[index].kind, events[index].ball, events[index].other) == (like.kind, like.ball, like.other)
        })
    }

    /// `None` if this run has no such event.
    pub fn place_among(&self, events: &[Event]) -> Option<usize> {
        Self::alike(events, self.like).nth(self.earlier)
    }

    pub fn of(events: &[Event], index: usize) -> Self {
        Self { like: events[index], earlier: Self::alike(&events[..index], events[index]).count() }
    }
}
