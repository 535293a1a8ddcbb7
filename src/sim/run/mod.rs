//! What happened: analytic segments of motion, the events between them, and how it all ended.

mod alarms;
mod digest;
mod event;
mod sampling;

use std::sync::OnceLock;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::sim::model::{BallState, Body, Motion, MotionState, Scene, Work, named_enum};
pub use alarms::{Alarm, AlarmKind, InvariantChecker};
pub use digest::Digest;
pub use event::{Event, EventKind};
pub use sampling::check_rate;

/// Rises with every change that alters a bit of any result. Recordings carry it.
pub const PHYSICS_VERSION: u32 = 5;

named_enum! {
    /// Why a run stopped.
    #[non_exhaustive]
    #[derive(Default)]
    Ending {
        /// Every ball is still or out of play.
        #[default]
        Rest = "rest",
        /// Balls were still moving after an hour of simulated time.
        TimeLimit = "time-limit",
        /// A million events were not enough.
        EventLimit = "event-limit",
        /// Two million segments were not enough.
        SegmentLimit = "segment-limit",
        /// A value became infinite or not a number.
        NonFinite = "non-finite",
    }
}

/// One ball's motion at constant acceleration, from its start until that ball's next segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub(crate) t: f64,
    pub(crate) ball: u32,
    pub(crate) motion: Motion,
    /// Energy taken at the start without an event: by a fixed step's friction, or by a lasting contact.
    pub(crate) absorbed: Work,
}

impl Segment {
    /// When the segment starts, s.
    pub fn time(&self) -> f64 {
        self.t
    }

    /// The ball's index in the scene.
    pub fn ball(&self) -> usize {
        self.ball as usize
    }

    /// What the ball is doing throughout.
    pub fn state(&self) -> MotionState {
        self.motion.state
    }

    /// Acceleration of the centre, m/s².
    pub fn acceleration(&self) -> [f64; 3] {
        self.motion.acceleration.into()
    }

    /// Angular acceleration, rad/s². On the cloth, vertical spin stops at zero instead of reversing.
    pub fn spin_rate(&self) -> [f64; 3] {
        self.motion.spin_rate.into()
    }

    /// The ball at a time on the run's clock.
    #[inline]
    pub fn at(&self, time: f64) -> BallState {
        self.motion.after(time - self.t)
    }
}

/// A step of the fixed solver in which something touched.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// When the step ended.
    pub t: f64,
    pub iterations: u32,
    /// The deepest overlap left at that time, m.
    pub penetration: f64,
}

/// The result of simulating a scene. It plays back with no simulator.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub(crate) bodies: Vec<Body>,
    pub(crate) gravity: f64,
    /// Every ball's segments in order of time. The first few are each ball's first, in the balls' order.
    pub(crate) segments: Vec<Segment>,
    pub(crate) events: Vec<Event>,
    pub(crate) steps: Vec<Step>,
    pub(crate) alarms: Vec<Alarm>,
    pub(crate) ending: Ending,
    pub(crate) duration: f64,
    /// The program whose results these are, if not this one. It is outside the digest.
    pub(crate) imported_from: Option<String>,
    /// Each ball's segments, indexed when first asked for, so that a sweep does not pay for it.
    pub(crate) by_ball: OnceLock<Vec<Vec<u32>>>,
}

impl Run {
    /// What a run that was made from another engine's samples says that it was imported from.
    pub(crate) const FROM_A_LOG: &str = "a log";

    pub(crate) fn is_a_replay(&self) -> bool {
        self.imported_from.as_deref() == Some(Self::FROM_A_LOG)
    }

    /// Why the run stopped.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// Seconds from time zero to the end.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// Contacts and changes of motion, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Every ball's motion, in order of starting time.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The invariants that were broken, if any: the first breach of each kind.
    pub fn alarms(&self) -> &[Alarm] {
        &self.alarms
    }

    /// A ball and what it is doing at a time, just after any event then. Times outside the run give its start or end.
    ///
    /// # Panics
    /// If the scene has no ball with this index.
    pub fn state_at(&self, ball: usize, time: f64) -> (BallState, MotionState) {
        let time = time.clamp(0.0, self.duration);
        let segment = self.segment_at(ball, time);
        (segment.at(time), segment.state())
    }

    /// A ball at the end of the run.
    ///
    /// # Panics
    /// If the scene has no ball with this index.
    pub fn final_state(&self, ball: usize) -> (BallState, MotionState) {
        if self.by_ball.get().is_some() {
            return self.state_at(ball, self.duration);
        }
        let last = self.segments.iter().rfind(|segment| segment.ball() == ball).expect("the ball is in the scene");
        (last.at(self.duration), last.state())
    }

    fn indices(&self, ball: usize) -> &[u32] {
        &self.by_ball.get_or_init(|| {
            let capacity = 2 * self.segments.len() / self.bodies.len();
            let mut lists: Vec<_> = self.bodies.iter().map(|_| Vec::with_capacity(capacity)).collect();
            for (index, segment) in self.segments.iter().enumerate() {
                lists[segment.ball()].push(index as u32);
            }
            lists
        })[ball]
    }

    pub(crate) fn segment_at(&self, ball: usize, time: f64) -> &Segment {
        let indices = self.indices(ball);
        let begun = indices.partition_point(|&index| self.segments[index as usize].t <= time);
        &self.segments[indices[begun.saturating_sub(1)] as usize]
    }

    /// A ball's position at times that never go back, with no search for each.
    pub(crate) fn position_sampler(&self, ball: usize) -> impl FnMut(f64) -> DVec3 {
        let mut rest = self.indices(ball);
        move |time| {
            let time = time.clamp(0.0, self.duration);
            while rest.get(1).is_some_and(|&next| self.segments[next as usize].t <= time) {
                rest = &rest[1..];
            }
            let segment = &self.segments[rest[0] as usize];
            segment.motion.position_after(time - segment.t)
        }
    }

    /// One ball's segments, each with the time at which it ends.
    pub(crate) fn spans(&self, ball: usize) -> impl Iterator<Item = (&Segment, f64)> {
        let segments = self.indices(ball).iter().map(|&index| &self.segments[index as usize]);
        segments.clone().zip(segments.skip(1).map(Segment::time).chain([self.duration]))
    }

    /// A ball as it enters an event and as it leaves, even where several events share one instant.
    pub(crate) fn across(&self, event: &Event, ball: usize) -> StatesAcross {
        let indices = self.indices(ball);
        let next = indices.partition_point(|&index| index < event.segment);
        let state_in = |place: usize| self.segments[indices[place] as usize].at(event.t);
        StatesAcross { before: state_in(next.saturating_sub(1)), after: state_in(next.min(indices.len() - 1)) }
    }

    /// Where a ball is over the cloth at a time.
    pub(crate) fn place_at(&self, ball: usize, time: f64) -> DVec2 {
        let (state, _) = self.state_at(ball, time);
        state.position.truncate()
    }

    /// Whether the run is from another program that did not say how its balls spin.
    pub(crate) fn lacks_spin(&self) -> bool {
        self.imported_from.is_some() && self.segments.iter().all(|segment| segment.motion.start.spin == DVec3::ZERO)
    }
}

/// A ball on either side of an event.
#[derive(Clone, Copy, Debug)]
pub struct StatesAcross {
    pub before: BallState,
    pub after: BallState,
}

/// A scene together with what came of it.
#[derive(Clone, Debug)]
pub struct Shot {
    pub scene: Scene,
    pub run: Run,
}

impl Shot {
    pub fn id(&self, ball: usize) -> &str {
        &self.scene.balls[ball].id
    }

    /// A few words that tell this shot from another: its scene, and whose cushion it had.
    pub fn title(&self) -> String {
        const MAX_NAME_CHARS: usize = 24;
        let source = self.run.imported_from.as_deref().unwrap_or(self.scene.params.cushion.model.title());
        let name: String = self.scene.name.chars().take(MAX_NAME_CHARS).collect();
        if name.is_empty() { source.into() } else { format!("{name}, {source}") }
    }

    /// The ids of the balls in an event.
    pub fn ids(&self, event: &Event) -> Vec<&str> {
        event.balls().map(|ball| self.id(ball)).collect()
    }
}
