//! The structs and numbers of `cushionlab.h`, field for field.

use crate::sim::model::{BallState, MotionState};
use crate::sim::run::{Ending, Event, EventKind, Run, Segment};

/// A struct of plain numbers that starts with its size.
///
/// # Safety
/// The type must be `repr(C)`, begin with a `u32`, and be valid for any bits.
pub unsafe trait CRecord: Copy {}

macro_rules! records {
    ($($name:ident { $($field:ident: $type:ty),+ })+) => {$(
        #[repr(C)]
        #[derive(Clone, Copy, Default)]
        pub struct $name {
            pub size: u32,
            $(pub $field: $type,)+
        }

        // SAFETY: the struct is `repr(C)` and starts with its size, and every field is an integer or a float.
        unsafe impl CRecord for $name {}
    )+};
}

records! {
    ClStrike { ball: u32, speed: f64, aim_deg: f64, side: f64, top: f64, elevation_deg: f64, roll: f64, roll_deg: f64 }
    ClShot { ball: u32, dx: i32, dy: i32, power: i32, sx: i32, sy: i32, tx: i32, ty: i32, spin: i32 }
    ClSummary { ending: u32, alarms: u32, balls: u32, events: u32, segments: u32, digest: u64, duration: f64 }
    ClEvent {
        kind: u32, ball: u32, other: i32, time: f64, normal: [f64; 3], normal_impulse: f64, tangential_impulse: f64,
        loss: f64, pocket: i32, reserved: i32
    }
    ClSegment {
        ball: u32, state: u32, held: u32, time: f64, position: [f64; 3], velocity: [f64; 3], spin: [f64; 3],
        acceleration: [f64; 3], spin_rate: [f64; 3]
    }
    ClRest { state: u32, position: [f64; 3], steps: [i32; 2], pocket: i32, reserved: i32 }
    ClImpact { reserved: u32, velocity: [f64; 3], spin: [f64; 3], normal_impulse: f64, tangential_impulse: f64 }
}

// The header promises the numbers below, so they are spelt out and do not follow the order of our enums.
pub fn state_number(state: MotionState) -> u32 {
    match state {
        MotionState::Sliding => 0,
        MotionState::Rolling => 1,
        MotionState::Spinning => 2,
        MotionState::Airborne => 3,
        MotionState::Resting => 4,
        MotionState::Pocketed => 5,
        MotionState::OffTable => 6,
    }
}

impl From<&Run> for ClSummary {
    fn from(run: &Run) -> Self {
        let ending = match run.ending {
            Ending::Rest => 0,
            Ending::TimeLimit => 1,
            Ending::EventLimit => 2,
            Ending::SegmentLimit => 3,
            Ending::NonFinite => 4,
        };
        let [alarms, balls, events, segments] =
            [run.alarms.len(), run.bodies.len(), run.events.len(), run.segments.len()].map(|count| count as u32);
        Self { size: 0, ending, alarms, balls, events, segments, digest: run.digest().into(), duration: run.duration }
    }
}

impl From<&Event> for ClEvent {
    fn from(event: &Event) -> Self {
        let kind = match event.kind {
            EventKind::Strike => 0,
            EventKind::Ball => 1,
            EventKind::Cushion => 2,
            EventKind::Jaw => 3,
            EventKind::Slate => 4,
            EventKind::Pocket => 5,
            EventKind::OffTable => 6,
            EventKind::Fall => 7,
            EventKind::Adjust => 8,
            EventKind::Roll => 9,
            EventKind::Spin => 10,
            EventKind::Rest => 11,
            EventKind::Edge => 12,
            EventKind::Back => 13,
        };
        let Event { t: time, ball, other, normal, normal_impulse, tangential_impulse, loss, .. } = *event;
        let ball = ball.into();
        let other = other.map_or(-1, i32::from);
        let normal = normal.into();
        Self {
            size: 0,
            kind,
            ball,
            other,
            time,
            normal,
            normal_impulse,
            tangential_impulse,
            loss,
            pocket: event.pocket().map_or(-1, |pocket| pocket as i32),
            reserved: 0,
        }
    }
}

impl ClSegment {
    /// A segment from `time` on, where the ball's state is `start`.
    pub fn of(segment: &Segment, time: f64, start: BallState) -> Self {
        Self {
            size: 0,
            ball: segment.ball,
            state: state_number(segment.state()),
            held: segment.motion.held.into(),
            time,
            position: start.position(),
            velocity: start.velocity(),
            spin: start.spin(),
            acceleration: segment.acceleration(),
            spin_rate: segment.spin_rate(),
        }
    }
}
