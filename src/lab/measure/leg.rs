//! One ball's motion from one of its contacts to the next.

use glam::DVec2;

use crate::sim::math::descent_time;
use crate::sim::model::{Motion, MotionState};
use crate::sim::run::{Event, EventKind, Run, Segment};

/// A ball's contacts with balls, cushions and jaws, in order.
pub fn contacts(run: &Run, ball: usize) -> impl Iterator<Item = &Event> {
    run.events
        .iter()
        .filter(move |event| event.involves(ball) && (event.kind == EventKind::Ball || event.kind.is_rail()))
}

/// A ball's `count`th contact. Zero is its stroke.
pub fn contact(run: &Run, ball: usize, count: usize) -> Option<&Event> {
    match count.checked_sub(1) {
        Some(earlier) => contacts(run, ball).nth(earlier),
        None => run.events.iter().find(|event| event.kind == EventKind::Strike && event.involves(ball)),
    }
}

/// A ball's contacts with cushions and jaws, in order.
pub fn cushions(run: &Run, ball: usize) -> impl Iterator<Item = &Event> {
    contacts(run, ball).filter(|event| event.kind.is_rail())
}

pub struct Leg<'a> {
    run: &'a Run,
    ball: usize,
    start: f64,
    end: f64,
}

impl<'a> Leg<'a> {
    /// The leg after the ball's `count`th contact with a ball, a cushion or a jaw. Zero is its stroke, or the start.
    pub fn after(run: &'a Run, ball: usize, count: usize) -> Option<Self> {
        let start = contact(run, ball, count).map(|event| event.t).or((count == 0).then_some(0.0))?;
        let end = contacts(run, ball).map(|event| event.t).find(|t| *t > start).unwrap_or(run.duration);
        Some(Self { run, ball, start, end })
    }

    /// The segments that last for some time within the leg, each with that time.
    fn stretches(&self) -> impl Iterator<Item = (&'a Segment, f64)> {
        let is_within =
            |(segment, end): &(&Segment, f64)| (self.start..self.end).contains(&segment.t) && *end > segment.t;
        self.run.spans(self.ball).filter(is_within).map(|(segment, end)| (segment, end - segment.t))
    }

    /// The ball's velocity once every event at the instant of the contact is over.
    pub fn velocity_out(&self) -> DVec2 {
        self.run.state_at(self.ball, self.start).0.velocity.truncate()
    }

    pub fn velocity_once_rolling(&self) -> Option<DVec2> {
        let (segment, _) = self.stretches().find(|(segment, _)| segment.state() == MotionState::Rolling)?;
        Some(segment.motion.start.velocity.truncate())
    }

    /// Where the centre crosses the line on which the coordinate `axis` is `level`. If the leg ends first, its last
    /// heading is continued, as a player sights to a diamond.
    pub fn crossing(&self, axis: usize, level: f64) -> Option<DVec2> {
        let side = (self.run.place_at(self.ball, self.start)[axis] - level).signum();
        let mut last = None;
        for (segment, duration) in self.stretches() {
            let motion = &segment.motion;
            let gap = side * (motion.start.position[axis] - level);
            let elapsed = descent_time(gap, side * motion.start.velocity[axis], side * motion.acceleration[axis]);
            if gap <= 0.0 || elapsed <= duration {
                return Some(motion.position_after(if gap <= 0.0 { 0.0 } else { elapsed }).truncate());
            }
            // A rolling ball goes straight, and at its end may have no speed left to show which way.
            let heading = motion.velocity_after(if segment.state() == MotionState::Rolling { 0.0 } else { duration });
            if heading.truncate() != DVec2::ZERO {
                last = Some((motion.position_after(duration).truncate(), heading.truncate()));
            }
        }
        let (place, heading) = last?;
        Some(place + heading * (level - place[axis]) / heading[axis]).filter(|crossing| crossing.is_finite())
    }
}

/// How far a ball goes in the plane, m.
pub fn path_length(run: &Run, ball: usize) -> f64 {
    let length = |(segment, end): (&Segment, f64)| {
        let velocity = segment.motion.start.velocity.truncate();
        let acceleration = segment.motion.acceleration.truncate();
        // The speed has a corner where a ball turns back, so each side of its minimum is summed apart.
        let slowest = -velocity.dot(acceleration) / acceleration.length_squared().max(f64::MIN_POSITIVE);
        let slowest = slowest.clamp(0.0, end - segment.t);
        arc_length(&segment.motion, 0.0, slowest) + arc_length(&segment.motion, slowest, end - segment.t)
    };
    run.spans(ball).map(length).sum()
}

/// A motion's length in the plane between two times, by Simpson's rule, which is exact on a straight path.
fn arc_length(motion: &Motion, from: f64, to: f64) -> f64 {
    const PANELS: u32 = 8;
    let width = (to - from) / f64::from(PANELS);
    let speed = |panels: f64| motion.velocity_after(from + panels * width).truncate().length();
    let panel = |start: f64| width / 6.0 * (speed(start) + 4.0 * speed(start + 0.5) + speed(start + 1.0));
    (0..PANELS).map(f64::from).map(panel).sum()
}

/// The first other ball that a ball meets.
pub fn first_hit(run: &Run, ball: usize) -> Option<usize> {
    contacts(run, ball).find_map(|event| event.partner_of(ball))
}

/// The number of the pocket that a ball drops in.
pub fn pocket(run: &Run, ball: usize) -> Option<usize> {
    run.events.iter().filter(|event| event.involves(ball)).find_map(Event::pocket)
}

/// How near a ball's centre comes to a point before a time, m.
pub fn closest_approach(run: &Run, ball: usize, point: DVec2, until: f64) -> f64 {
    /// Each segment is taken as so many straight chords.
    const CHORDS: u32 = 4;
    let mut nearest = run.place_at(ball, 0.0).distance(point);
    for (segment, end) in run.spans(ball).take_while(|(segment, _)| segment.t < until) {
        let step = (end.min(until) - segment.t) / f64::from(CHORDS);
        let place = |chord: u32| segment.motion.position_after(step * f64::from(chord)).truncate();
        for chord in 0..CHORDS {
            let along = place(chord + 1) - place(chord);
            let share = (point - place(chord)).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
            nearest = nearest.min(point.distance(place(chord) + along * share.clamp(0.0, 1.0)));
        }
    }
    nearest
}
