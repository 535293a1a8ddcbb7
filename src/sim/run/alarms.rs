//! Checks a finished run against the invariants. It reads only the segments, so it judges foreign runs too.

use std::fmt;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Ending, EventKind, Run, Segment};
use crate::progress::CancelToken;
use crate::sim::math::brief;
use crate::sim::model::{BallState, Body, Boundary, named_enum};

/// A gain that is more than rounding, as a share of the energy supplied.
const ENERGY_TOLERANCE: f64 = 1e-9;
/// A gain that is more than rounding in a run with next to no energy, J.
const ENERGY_FLOOR: f64 = 1e-15;
/// An overlap that is above what a scene may start with, and far below anything visible, m.
const DEPTH_TOLERANCE: f64 = 5e-7;
/// A jump that is above the rounding of an hour's clock at the top speed, m.
const JUMP_TOLERANCE: f64 = 1e-9;

named_enum! {
    /// The invariant that an [`Alarm`] reports broken.
    #[non_exhaustive]
    AlarmKind {
        /// The balls gained energy other than from the cue.
        EnergyGain = "energy-gain",
        /// Two balls overlap.
        Overlap = "overlap",
        /// A ball is in a cushion or the slate, or outside the table while still in play.
        Escape = "escape",
        /// A ball's position is not continuous.
        Jump = "jump",
        /// A value is infinite or not a number.
        NonFinite = "non-finite",
        /// A loop ran out of its budget.
        Budget = "budget",
    }
}

/// A broken invariant. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Alarm {
    pub(crate) t: f64,
    pub(crate) kind: AlarmKind,
    pub(crate) detail: String,
}

impl Alarm {
    /// When the invariant was first broken, s.
    pub fn time(&self) -> f64 {
        self.t
    }

    /// Which invariant was broken.
    pub fn kind(&self) -> AlarmKind {
        self.kind
    }

    /// Adds an alarm, unless one of its kind is there: what follows a breach is rarely news.
    #[cold]
    pub(crate) fn raise(alarms: &mut Vec<Self>, t: f64, kind: AlarmKind, detail: impl FnOnce() -> String) {
        if alarms.iter().all(|alarm| alarm.kind != kind) {
            alarms.insert(alarms.partition_point(|alarm| alarm.t <= t), Self { t, kind, detail: detail() });
        }
    }
}

impl fmt::Display for Alarm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} at {:.6} s: {}", self.kind, self.t, self.detail)
    }
}

/// Raises the alarms of finished runs. It keeps its scratch space, so that a check allocates nothing.
#[derive(Debug, Default)]
pub struct InvariantChecker {
    current: Vec<CurrentSegment>,
    /// Added to the tolerances of position, m.
    slack: f64,
    /// Each ball's current segment seen from above, packed for the search for neighbours.
    paths: Vec<PlanarPath>,
    pub cancel: CancelToken,
}

/// A ball's present segment.
#[derive(Clone, Copy, Debug)]
struct CurrentSegment {
    index: usize,
    /// The ball's energy as the segment began, J.
    energy: f64,
}

/// The parts of a run that the checks read, and the alarms that they add to.
struct CheckedRun<'a, F> {
    bodies: &'a [Body],
    gravity: f64,
    segments: &'a [Segment],
    alarms: &'a mut Vec<Alarm>,
    /// Names a ball.
    id: F,
}

impl<F> CheckedRun<'_, F> {
    #[inline(always)]
    fn energy(&self, segment: &Segment, state: &BallState) -> f64 {
        if segment.state().in_play() { self.bodies[segment.ball()].energy(state, self.gravity) } else { 0.0 }
    }
}

#[derive(Clone, Copy, Debug)]
struct PlanarPath {
    start: DVec2,
    velocity: DVec2,
    half_acceleration: DVec2,
    t: f64,
}

impl PlanarPath {
    #[inline]
    fn of(&Segment { t, ref motion, .. }: &Segment) -> Self {
        let start = motion.start.position.truncate();
        let velocity = motion.start.velocity.truncate();
        Self { start, velocity, half_acceleration: 0.5 * motion.acceleration.truncate(), t }
    }

    #[inline]
    fn at(&self, t: f64) -> DVec2 {
        self.start + (self.velocity + self.half_acceleration * (t - self.t)) * (t - self.t)
    }
}

impl InvariantChecker {
    /// A checker for another program's run, whose positions are only good to `slack` metres.
    pub fn with_slack(slack: f64) -> Self {
        Self { slack, ..Self::default() }
    }

    /// Adds to the run's alarms. `id` names a ball.
    pub fn check<'a>(&mut self, run: &mut Run, boundary: &Boundary, id: impl Fn(usize) -> &'a str) {
        let Run { bodies, gravity, segments, events, alarms, ending, duration, .. } = run;
        let mut checked = CheckedRun { bodies, gravity: *gravity, segments, alarms, id };
        let (firsts, later) = segments.split_at(bodies.len());
        let start = |first: &Segment| CurrentSegment {
            index: first.ball(),
            energy: checked.energy(first, &first.motion.start),
        };
        self.current.clear();
        self.current.extend(firsts.iter().map(start));
        self.paths.clear();
        self.paths.extend(firsts.iter().map(PlanarPath::of));
        let max_contact_distance = 2.0 * bodies.iter().map(|body| body.radius.max(body.reach)).fold(0.0, f64::max);
        let strike = events.iter().find(|event| event.kind == EventKind::Strike);
        let initial_energy: f64 = self.current.iter().map(|current| current.energy).sum();
        let supplied = initial_energy - strike.map_or(0.0, |event| event.loss);

        let mut index = firsts.len();
        for instant in later.chunk_by(|a, b| a.t == b.t) {
            if self.cancel.is_cancelled() {
                return;
            }
            let t = instant[0].t;
            // Balls that touch trade energy, so only the sums must not rise: over the stretches just ended, and now.
            let mut gain_on_the_way = 0.0;
            let mut gain_now = strike.filter(|event| event.t == t).map_or(0.0, |event| event.loss);
            for segment in instant {
                let previous = self.current[segment.ball()];
                let arrival = segments[previous.index].at(t);
                let energy_before = checked.energy(&segments[previous.index], &arrival);
                let energy = checked.energy(segment, &segment.motion.start);
                gain_on_the_way += energy_before - previous.energy;
                // A ball that has fallen into a pocket may have less than none, and leaves play with that.
                gain_now += if segment.state().in_play() { energy - energy_before } else { -energy_before.max(0.0) };
                self.current[segment.ball()] = CurrentSegment { index, energy };
                self.paths[segment.ball()] = PlanarPath::of(segment);
                self.check_continuity(&mut checked, &arrival, segment);
                index += 1;
            }
            let gain = f64::max(gain_on_the_way, gain_now);
            if gain > ENERGY_TOLERANCE * supplied + ENERGY_FLOOR {
                Alarm::raise(checked.alarms, t, AlarmKind::EnergyGain, || {
                    format!("the balls gain {} J", brief(gain, 3))
                });
            }
            for segment in instant.iter().filter(|segment| segment.state().in_play()) {
                self.check_boundary(&mut checked, segment, boundary);
                self.check_neighbours(&mut checked, segment, max_contact_distance);
            }
        }
        let kind = if *ending == Ending::NonFinite { AlarmKind::NonFinite } else { AlarmKind::Budget };
        if *ending != Ending::Rest {
            Alarm::raise(alarms, *duration, kind, || format!("the run was stopped with balls still moving ({ending})"));
        }
    }

    /// Checks that a ball's next segment starts where the ball arrives, and that both states are finite.
    #[inline(always)]
    fn check_continuity<'a>(
        &self,
        checked: &mut CheckedRun<impl Fn(usize) -> &'a str>,
        arrival: &BallState,
        next: &Segment,
    ) {
        let CheckedRun { alarms, id, .. } = checked;
        let start = &next.motion.start;
        if !(start.is_finite() && arrival.is_finite()) {
            Alarm::raise(alarms, next.t, AlarmKind::NonFinite, || {
                format!("ball {} has no finite state", id(next.ball()))
            });
        }
        let tolerance = JUMP_TOLERANCE + self.slack;
        let jump_squared = arrival.position.distance_squared(start.position);
        if jump_squared > tolerance * tolerance && next.state().in_play() {
            let detail = || format!("ball {} jumps {} m", id(next.ball()), brief(jump_squared.sqrt(), 3));
            Alarm::raise(alarms, next.t, AlarmKind::Jump, detail);
        }
    }

    #[inline(always)]
    fn check_boundary<'a>(
        &self,
        checked: &mut CheckedRun<impl Fn(usize) -> &'a str>,
        segment: &Segment,
        boundary: &Boundary,
    ) {
        let CheckedRun { bodies, alarms, id, .. } = checked;
        let position = segment.motion.start.position;
        let body = &bodies[segment.ball()];
        let depth = boundary.penetration(position, body);
        if depth > DEPTH_TOLERANCE + self.slack {
            let place = || {
                if depth.is_finite() {
                    format!("{} m into a cushion or the slate", brief(depth, 3))
                } else {
                    "outside the table".into()
                }
            };
            Alarm::raise(alarms, segment.t, AlarmKind::Escape, || {
                format!("ball {} is {}", id(segment.ball()), place())
            });
        }
    }

    /// Checks that a ball overlaps no other. No two bodies touch from further apart than `max_contact_distance`.
    #[inline(always)]
    fn check_neighbours<'a>(
        &self,
        checked: &mut CheckedRun<impl Fn(usize) -> &'a str>,
        segment: &Segment,
        max_contact_distance: f64,
    ) {
        let CheckedRun { bodies, segments, alarms, id, .. } = checked;
        let ball = segment.ball();
        let position = segment.motion.start.position;
        // Balls that merely touch are passed over here too, so mostly it finds only the ball itself.
        let reach = max_contact_distance - 0.5 * DEPTH_TOLERANCE;
        let is_near = |path: &&PlanarPath| path.at(segment.t).distance_squared(position.truncate()) < reach * reach;
        if self.paths.iter().filter(is_near).count() <= 1 {
            return;
        }
        for (other, current) in self.current.iter().enumerate() {
            let neighbour = &segments[current.index];
            let apart_squared = position.distance_squared(neighbour.motion.position_after(segment.t - neighbour.t));
            let touching = bodies[ball].contact_distance(&bodies[other]);
            let min_distance = touching - (DEPTH_TOLERANCE + self.slack);
            if apart_squared < min_distance * min_distance && other != ball && neighbour.state().in_play() {
                let depth = || brief(touching - apart_squared.sqrt(), 3);
                let detail = || format!("balls {} and {} overlap by {} m", id(ball), id(other), depth());
                Alarm::raise(alarms, segment.t, AlarmKind::Overlap, detail);
            }
        }
    }
}
