//! Lines up the events of two runs, and finds what differs in each pair.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use super::distance::Pot;
use crate::sim::math::brief;
use crate::sim::run::{Event, EventKind, Shot};

/// An event of A paired with its counterpart in B: the n-th of its kind among the same balls.
#[derive(Clone, Debug, PartialEq)]
pub struct EventPair {
    pub t: f64,
    /// The event's index in A's run, if A has it.
    pub in_a: Option<usize>,
    pub in_b: Option<usize>,
    /// `None` if the two events agree.
    pub difference: Option<EventDifference>,
}

impl EventPair {
    /// The event, from A if that has it.
    pub fn event<'a>(&self, a: &'a Shot, b: &'a Shot) -> Option<(&'a Shot, &'a Event)> {
        match self.in_a {
            Some(index) => Some((a, &a.run.events[index])),
            None => Some((b, &b.run.events[self.in_b?])),
        }
    }
}

/// The first thing found to differ. Wording it costs more than finding it, so that waits until it is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventDifference {
    OnlyInA,
    OnlyInB,
    /// How much later the event is in B, s.
    Delay(f64),
    /// A gap in a ball's state just after the event.
    Afterwards {
        quantity: &'static str,
        gap: f64,
        unit: &'static str,
    },
}

impl fmt::Display for EventDifference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OnlyInA => write!(formatter, "only in A"),
            Self::OnlyInB => write!(formatter, "only in B"),
            Self::Delay(delay) => {
                let when = if delay > 0.0 { "later" } else { "earlier" };
                write!(formatter, "{} s {when} in B", brief(delay.abs(), 3))
            }
            Self::Afterwards { quantity, gap, unit } => {
                write!(formatter, "{quantity} afterwards differs by {} {unit}", brief(gap, 3))
            }
        }
    }
}

/// Every event of either run, in order of time. `counterparts` has the index in B of each of A's balls.
pub fn align(a: &Shot, b: &Shot, counterparts: &[Option<usize>], tolerance: f64) -> Vec<EventPair> {
    let mut waiting: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
    for (index, event) in b.run.events.iter().enumerate() {
        waiting.entry(pairing_key(b, event)).or_default().push_back(index);
    }
    let mut pairs = Vec::new();
    for (index, event) in a.run.events.iter().enumerate() {
        let matched = waiting.get_mut(&pairing_key(a, event)).and_then(VecDeque::pop_front);
        let (t, difference) = match matched.map(|matched| &b.run.events[matched]) {
            Some(other) => (event.t.min(other.t), difference((a, event), (b, other), counterparts, tolerance)),
            None => (event.t, Some(EventDifference::OnlyInA)),
        };
        pairs.push(EventPair { t, in_a: Some(index), in_b: matched, difference });
    }
    let extra = |index: usize| EventPair {
        t: b.run.events[index].t,
        in_a: None,
        in_b: Some(index),
        difference: Some(EventDifference::OnlyInB),
    };
    pairs.extend(waiting.into_values().flatten().map(extra));
    if a.run.is_a_replay() || b.run.is_a_replay() {
        // Another engine's samples do not show a stroke, a small hop or the end of a slide as ours do.
        let is_seen = |kind: EventKind| kind.is_rail() || matches!(kind, EventKind::Ball | EventKind::Pocket);
        pairs.retain(|pair| pair.event(a, b).is_some_and(|(_, event)| is_seen(event.kind)));
    }
    pairs.sort_by(|first, second| first.t.total_cmp(&second.t));
    pairs
}

/// The index of the event of B that is paired with one of A's.
pub fn counterpart(a: &Shot, b: &Shot, index: usize) -> Option<usize> {
    let key = pairing_key(a, &a.run.events[index]);
    let earlier = a.run.events[..index].iter().filter(|event| pairing_key(a, event) == key).count();
    (0..b.run.events.len()).filter(|&other| pairing_key(b, &b.run.events[other]) == key).nth(earlier)
}

/// What two events share if they can be paired: their kind, and their balls in either order.
fn pairing_key<'a>(shot: &'a Shot, event: &Event) -> (&'static str, &'a str, Option<&'a str>) {
    let ball = shot.id(event.ball.into());
    match event.other.map(|other| shot.id(other.into())) {
        Some(other) => (event.kind.name(), ball.min(other), Some(ball.max(other))),
        None => (event.kind.name(), ball, None),
    }
}

/// The first way in which two paired events differ. The tolerance is a length, which is applied to a time at 1 m/s
/// and to a speed over 1 s.
fn difference(
    (a, event): (&Shot, &Event),
    (b, other): (&Shot, &Event),
    counterparts: &[Option<usize>],
    tolerance: f64,
) -> Option<EventDifference> {
    // Another program takes a ball at another point of the pocket, so only the pocket itself can be compared.
    if event.kind == EventKind::Pocket && a.run.imported_from != b.run.imported_from {
        let pots = Pot::of(&a.run, event.ball.into()).zip(Pot::of(&b.run, other.ball.into()));
        if pots.is_some_and(|(ours, theirs)| ours.shares_a_pocket_with(theirs)) {
            return None;
        }
    }
    let delay = other.t - event.t;
    if delay.abs() > tolerance {
        return Some(EventDifference::Delay(delay));
    }
    event.balls().find_map(|ball| {
        let ours = a.run.across(event, ball).after;
        let theirs = b.run.across(other, counterparts[ball]?).after;
        let gaps = [
            ("position", ours.position.distance(theirs.position), 1.0, "m"),
            ("velocity", ours.velocity.distance(theirs.velocity), 1.0, "m/s"),
            ("spin", ours.spin.distance(theirs.spin), a.run.bodies[ball].radius, "rad/s"),
        ];
        let (quantity, gap, _, unit) = gaps.into_iter().find(|(_, gap, scale, _)| gap * scale > tolerance)?;
        Some(EventDifference::Afterwards { quantity, gap, unit })
    })
}
