//! Which constants some shots can tell, and what to film for the rest.
//!
//! A constant that the shots hardly exercise only soaks up the others' errors. So unless the user chooses the constants,
//! one is fitted only if the shots have enough of what it acts on.

use crate::lab::stroke_fit::Fit;
use crate::sim::model::MotionState;
use crate::sim::run::{EventKind, Run};

/// What a constant acts on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Rolling,
    Sliding,
    Cushion,
    Balls,
    Spin,
}

impl Subject {
    fn of(key: &str) -> Option<Self> {
        let prefixes = [
            ("cloth.roll", Self::Rolling),
            ("cloth.slide", Self::Sliding),
            ("cloth.spin", Self::Spin),
            ("cushion.", Self::Cushion),
            ("table.", Self::Cushion),
            ("ball.", Self::Balls),
        ];
        prefixes.into_iter().find(|(prefix, _)| key.starts_with(prefix)).map(|(_, subject)| subject)
    }

    /// How much of it a run has: metres rolled or slid, rebounds, hits, or rebounds that follow another.
    fn amount_in(self, run: &Run) -> f64 {
        /// Distances are summed in steps of this, s.
        const STEP: f64 = 0.02;
        let count = |kind: EventKind| run.events.iter().filter(|event| event.kind == kind).count() as f64;
        let distance = |wanted: MotionState| {
            let times = || (0..(run.duration / STEP) as u32).map(|step| f64::from(step) * STEP);
            let states = (0..run.bodies.len()).flat_map(|ball| times().map(move |time| run.state_at(ball, time)));
            states.filter(|(_, state)| *state == wanted).map(|(ball, _)| ball.velocity.length() * STEP).sum()
        };
        match self {
            Self::Rolling => distance(MotionState::Rolling),
            Self::Sliding => distance(MotionState::Sliding),
            Self::Cushion => count(EventKind::Cushion),
            Self::Balls => count(EventKind::Ball),
            Self::Spin => (count(EventKind::Cushion) - 1.0).max(0.0),
        }
    }

    /// How much its main constants need, and how much the others do. These are judgements.
    fn amounts_needed(self) -> [f64; 2] {
        match self {
            Self::Rolling => [0.3, 10.0],
            Self::Sliding => [0.5, 5.0],
            Self::Cushion => [3.0, 20.0],
            Self::Balls => [2.0, 8.0],
            Self::Spin => [10.0, 10.0],
        }
    }

    fn shots_to_film(self) -> &'static str {
        match self {
            Self::Rolling => "slow rolls that run out by themselves, for the rolling friction",
            Self::Sliding => "firm stun and draw shots with a metre to run, for the sliding friction",
            Self::Cushion => "one ball into the cushions, soft and firm, square and shallow, with and without side",
            Self::Balls => "full, half and thin hits, soft and firm, for the contact between balls",
            Self::Spin => "one ball with side round three or more cushions, for the decay of spin",
        }
    }
}

/// Whether some fitted shots have enough of what a constant acts on.
pub fn can_tell(key: &str, fits: &[&Fit]) -> bool {
    let Some(subject) = Subject::of(key) else { return true };
    let is_main = [".restitution", ".damping", ".friction", ".roll_friction", ".slide_friction"]
        .iter()
        .any(|end| key.ends_with(end));
    let needed = subject.amounts_needed()[usize::from(!is_main)];
    let mut amount = 0.0;
    fits.iter().any(|fit| {
        amount += subject.amount_in(&fit.shot.run);
        amount >= needed
    })
}

/// The kinds of shot that would tell more of some constants.
pub fn shots_to_film<'a>(keys: impl Iterator<Item = &'a str>) -> Vec<&'static str> {
    let subjects: std::collections::BTreeSet<Subject> = keys.filter_map(Subject::of).collect();
    subjects.into_iter().map(Subject::shots_to_film).collect()
}
