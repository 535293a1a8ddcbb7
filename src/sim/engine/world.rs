//! The state of a simulation, and the ways to start a ball on a new segment.

use glam::DVec3;

use super::arrival::CushionArrival;
use super::rebound_cache::ReboundCache;
use super::schedule::{EndCause, Schedule};
use crate::progress::CancelToken;
use crate::sim::model::{
    BallState, Boundary, Fixtures, Line, Motion, MotionState, Params, Scene, Solver, Strike, Work,
};
use crate::sim::physics::cloth::Cloth;
use crate::sim::physics::curve;
use crate::sim::physics::slate::{self, Slate};
use crate::sim::run::{Ending, Event, Run, Segment};

const MAX_EVENTS: usize = 1_000_000;
pub const MAX_SEGMENTS: usize = 2_000_000;

/// Why a solver has returned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Halt {
    Ended(Ending),
    /// The run waits for a cushion impact to be integrated in a batch with those of other runs.
    AtCushion,
    Cancelled,
}

/// What the engine remembers of a ball besides its segment.
#[derive(Clone, Copy, Debug, Default)]
pub struct BallStatus {
    /// Index of the ball's present segment.
    pub segment: usize,
    /// Balls whose motions were solved together share a number above zero.
    pub held_group: u64,
    /// The body has passed its fall speed, and leaves play when it stops.
    pub is_knocked_down: bool,
    /// The body has crossed the adjust line.
    pub is_adjusted: bool,
    /// When the ball took a share of its landing, ahead of an impact that is still to come.
    pub landed_early: Option<f64>,
    /// The pocket that the ball is over, while it is beyond the slate's edge and still in play.
    pub pocket: Option<u16>,
}

#[derive(Debug)]
pub struct World {
    pub params: Params,
    pub boundary: Boundary,
    /// What the boundary was last built with.
    fixtures: Option<Fixtures>,
    pub strike: Option<Strike>,
    pub adjust_line: Option<Line>,
    pub run: Run,
    pub statuses: Vec<BallStatus>,
    pub schedule: Schedule,
    pub now: f64,
    /// How many times this instant has been resolved.
    pub repeats: u32,
    /// The end of the fixed solver's present step; infinite under the exact solver.
    pub step_end: f64,
    /// The last number given out as a [`BallStatus::held_group`].
    pub last_held_group: u64,
    pub segment_limit: usize,
    /// Set by another thread that no longer wants the run.
    pub cancel: CancelToken,
    /// Whether other runs are being solved beside this one, so that it may wait to share a cushion impact's work.
    pub is_batched: bool,
    pub waiting: Option<CushionArrival>,
    pub rebounds: ReboundCache,
    non_finite: bool,
}

impl Default for World {
    fn default() -> Self {
        Self {
            params: Params::DEFAULT,
            boundary: Boundary::default(),
            fixtures: None,
            strike: None,
            adjust_line: None,
            run: Run::default(),
            statuses: Vec::new(),
            schedule: Schedule::default(),
            now: 0.0,
            repeats: 0,
            step_end: f64::INFINITY,
            last_held_group: 0,
            segment_limit: MAX_SEGMENTS,
            cancel: CancelToken::default(),
            is_batched: false,
            waiting: None,
            rebounds: ReboundCache::default(),
            non_finite: false,
        }
    }
}

impl World {
    pub fn load(&mut self, scene: &Scene) {
        let shape = |params: &Params| (params.table, params.pocket, params.ball.radius);
        if shape(&self.params) != shape(&scene.params) || self.fixtures.as_ref() != Some(&scene.fixtures) {
            self.boundary = scene.boundary();
            self.fixtures = Some(scene.fixtures.clone());
        }
        self.params = scene.params;
        self.strike = scene.strike;
        self.adjust_line = scene.strike.and_then(|strike| strike.adjust).map(|adjust| {
            let centre = glam::DVec2::new(adjust.x, adjust.y);
            let along = crate::sim::math::heading(adjust.direction_deg).perp();
            Line { centre, along, half_length: f64::INFINITY, bounds: crate::sim::math::Bounds::EMPTY }
        });
        self.now = 0.0;
        self.repeats = 0;
        self.last_held_group = 0;
        self.non_finite = false;
        self.step_end = if scene.params.solver == Solver::Fixed { 0.0 } else { f64::INFINITY };
        let run = &mut self.run;
        run.gravity = scene.params.gravity;
        run.bodies.clear();
        run.bodies.extend(scene.bodies());
        run.segments.clear();
        run.events.clear();
        run.steps.clear();
        run.alarms.clear();
        run.by_ball.take();
        self.statuses.clear();
        self.statuses.resize(scene.balls.len(), BallStatus::default());
        self.schedule.reset(scene.balls.len());
        self.rebounds.reset(scene.balls.len());
        for (index, ball) in scene.balls.iter().enumerate() {
            let mut state = ball.state(self.run.bodies[index].radius);
            if !self.params.airborne {
                state.velocity.z = 0.0;
            }
            self.launch(index, state);
        }
        if let Some(strike) = scene.strike {
            self.schedule.set(strike.ball, strike.time, EndCause::Strike);
        }
    }

    #[inline]
    pub fn segment(&self, ball: usize) -> &Segment {
        &self.run.segments[self.statuses[ball].segment]
    }

    #[inline(always)]
    pub fn state(&self, ball: usize) -> BallState {
        self.segment(ball).at(self.now)
    }

    #[inline]
    pub fn position(&self, ball: usize, time: f64) -> DVec3 {
        let segment = self.segment(ball);
        segment.motion.position_after(time - segment.t)
    }

    #[inline(always)]
    pub fn cloth(&self, ball: usize) -> Cloth {
        let mut body = self.run.bodies[ball];
        if let Some(adjust) = self.adjustment(ball) {
            body.friction *= adjust.friction;
        }
        Cloth::under(&body, &self.params)
    }

    #[inline]
    pub fn slate(&self, ball: usize) -> Slate {
        Slate {
            restitution: self.params.cloth.restitution,
            friction: self.cloth(ball).slide_friction,
            gravity: self.params.gravity,
        }
    }

    /// The strength of a ball's curve, now.
    #[inline]
    pub fn curve(&self, ball: usize) -> f64 {
        self.run.bodies[ball].curve * self.adjustment(ball).map_or(1.0, |adjust| adjust.curve)
    }

    #[inline]
    fn adjustment(&self, ball: usize) -> Option<crate::sim::model::Adjust> {
        if self.statuses[ball].is_adjusted { self.strike?.adjust } else { None }
    }

    pub fn advance(&mut self, time: f64) {
        self.repeats = if time == self.now { self.repeats + 1 } else { 0 };
        self.now = time;
    }

    /// Records an event. It must come before the segments that it starts.
    #[inline(always)]
    pub fn record(&mut self, event: Event) {
        self.run.events.push(Event { segment: self.run.segments.len() as u32, ..event });
    }

    /// Drops a vertical velocity that is too small to follow, or any in a flat simulation. Returns its energy.
    #[inline]
    pub fn suppress_hop(&self, ball: usize, state: &mut BallState) -> f64 {
        if self.statuses[ball].pocket.is_some() {
            return 0.0;
        }
        let body = &self.run.bodies[ball];
        let rise = state.velocity.z;
        let height = state.position.z - body.radius;
        state.velocity.z = if self.params.airborne { slate::rise_kept(rise, height, self.params.gravity) } else { 0.0 };
        0.5 * body.mass * (rise * rise - state.velocity.z * state.velocity.z)
    }

    /// Starts a ball moving freely from a state.
    #[inline]
    pub fn launch(&mut self, ball: usize, state: BallState) {
        self.launch_after_loss(ball, state, Work::NONE);
    }

    pub fn launch_after_loss(&mut self, ball: usize, state: BallState, absorbed: Work) {
        if let Some(pocket) = self.statuses[ball].pocket {
            return self.launch_over_pocket(ball, pocket, state, absorbed);
        }
        let (mut motion, mut duration) = self.cloth(ball).motion(&state);
        let mut cause = EndCause::Transition;
        if self.step_end < f64::INFINITY {
            if motion.state != MotionState::Airborne {
                motion = Motion::uniform(motion.state, motion.start);
                duration = f64::INFINITY;
            }
        } else if self.curve(ball) != 0.0 {
            let rate = curve::rate(self.curve(ball), &motion, &self.params);
            let interval = curve::interval(rate, &motion);
            if interval < duration && rate != 0.0 {
                duration = interval;
                cause = EndCause::Turn;
            }
        }
        self.begin_segment(ball, &motion, absorbed, 0);
        self.schedule.set(ball, self.now + duration, cause);
    }

    /// Starts a segment, leaving the caller to say when it ends.
    #[inline(always)]
    pub fn begin_segment(&mut self, ball: usize, motion: &Motion, absorbed: Work, held_group: u64) {
        if !motion.start.is_finite() {
            self.non_finite = true;
            return;
        }
        let released = std::mem::replace(&mut self.statuses[ball].held_group, held_group);
        if released != 0 {
            // The forces on the balls that it leant against no longer hold.
            for other in (0..self.statuses.len()).filter(|&other| self.statuses[other].held_group == released) {
                self.schedule.set(other, self.now, EndCause::Hold);
            }
        }
        let status = &mut self.statuses[ball];
        let fall_speed = self.run.bodies[ball].fall_speed;
        status.is_knocked_down |= motion.start.velocity.length_squared() > fall_speed * fall_speed;
        status.segment = self.run.segments.len();
        self.run.segments.push(Segment { t: self.now, ball: ball as u32, motion: *motion, absorbed });
    }

    /// Why the run cannot go on, if it has been cancelled or has reached a limit.
    pub fn halt_reason(&self) -> Option<Halt> {
        if self.cancel.is_cancelled() {
            Some(Halt::Cancelled)
        } else if self.non_finite {
            Some(Halt::Ended(Ending::NonFinite))
        } else if self.run.events.len() >= MAX_EVENTS {
            Some(Halt::Ended(Ending::EventLimit))
        } else {
            (self.run.segments.len() >= self.segment_limit).then_some(Halt::Ended(Ending::SegmentLimit))
        }
    }

    pub fn is_at_rest(&self) -> bool {
        let still =
            |ball: usize| self.segment(ball).motion.start.is_still() && self.schedule.time(ball) == f64::INFINITY;
        (0..self.statuses.len()).all(still)
    }

    /// The deepest overlap of any ball with another or with a cushion, m. A ball right through one counts its diameter.
    pub fn penetration(&self, time: f64) -> f64 {
        let in_play = || (0..self.statuses.len()).filter(|&ball| self.segment(ball).state().in_play());
        let moved = in_play().filter(|&ball| self.segment(ball).state() != MotionState::Resting);
        let depths = moved.flat_map(|ball| {
            let position = self.position(ball, time);
            let body = &self.run.bodies[ball];
            let into_ball = move |other: usize| {
                body.contact_distance(&self.run.bodies[other]) - position.distance(self.position(other, time))
            };
            let into_cushion = self.boundary.penetration(position, body).min(2.0 * body.radius);
            in_play().filter(move |&other| other != ball).map(into_ball).chain([into_cushion])
        });
        depths.fold(0.0, f64::max)
    }
}
