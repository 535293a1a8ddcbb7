//! What is due to happen to each ball and each pair, and when.

use crate::sim::math::Bounds;
use crate::sim::model::Exit;

/// Why a ball's segment ends, if no other ball gets to it first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EndCause {
    /// The ball's free motion runs out: it rolls, stops or lands.
    Transition,
    Strike,
    /// The curve law turns the ball.
    Turn,
    Adjust,
    /// The ball crosses a gate, given by its number, or the rim.
    Exit(Exit, Option<u16>),
    Cushion,
    /// The forces of the ball's lasting contacts must be found again.
    Hold,
    InPocket(PocketEvent),
}

/// What happens next to a ball that is beyond the slate's edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PocketEvent {
    /// A step of its tipping ends.
    StepEnds,
    MeetsEdge,
    /// The ball meets the face of the liner that has this index.
    MeetsLiner(u8),
    /// The ball's centre comes back over the slate.
    Returns,
    Pocketed,
}

/// A predicted contact between two balls.
#[derive(Clone, Copy, Debug)]
pub struct PairContact {
    pub t: f64,
    /// The lower index first.
    pub balls: [usize; 2],
}

#[derive(Debug, Default)]
pub struct Schedule {
    pub times: Vec<f64>,
    pub causes: Vec<EndCause>,
    /// For each ball, a box that holds the whole of it until its segment ends.
    pub swept: Vec<Bounds>,
    pub pairs: Vec<PairContact>,
    /// Balls with a new segment, and a flag for each ball that says so.
    pub stale: Vec<usize>,
    pub is_stale: Vec<bool>,
}

impl Schedule {
    pub fn reset(&mut self, count: usize) {
        fn fill<T: Clone>(list: &mut Vec<T>, count: usize, value: T) {
            list.clear();
            list.resize(count, value);
        }
        fill(&mut self.times, count, f64::INFINITY);
        fill(&mut self.causes, count, EndCause::Transition);
        fill(&mut self.swept, count, Bounds::EMPTY);
        fill(&mut self.is_stale, count, false);
        self.pairs.clear();
        self.stale.clear();
    }

    /// Says when a ball's segment runs out, and asks for its contacts to be predicted again.
    #[inline]
    pub fn set(&mut self, ball: usize, time: f64, cause: EndCause) {
        self.times[ball] = time;
        self.causes[ball] = cause;
        if !std::mem::replace(&mut self.is_stale[ball], true) {
            self.stale.push(ball);
        }
    }

    #[inline]
    pub fn time(&self, ball: usize) -> f64 {
        self.times[ball]
    }

    /// The balls whose segments end at `time`.
    #[inline]
    pub fn due(&self, time: f64) -> impl Iterator<Item = (usize, EndCause)> {
        self.times.iter().enumerate().filter(move |&(_, &due)| due == time).map(|(ball, _)| (ball, self.causes[ball]))
    }
}
