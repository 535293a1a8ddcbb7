//! Predicts the next event of each ball and each pair.
//!
//! A prediction depends only on the segments involved, never on when or in what order it was made. Mirror-image
//! events therefore fall at exactly the same time.

use glam::DVec2;

use super::schedule::{EndCause, PairContact};
use super::{World, detect};
use crate::sim::math::Bounds;
use crate::sim::model::{Boundary, BoundaryPart, Exit, MotionState};

impl World {
    /// Brings the predictions up to date, and returns the earliest.
    pub fn next_time(&mut self) -> f64 {
        let mut stale = std::mem::take(&mut self.schedule.stale);
        let is_stale = &self.schedule.is_stale;
        self.schedule.pairs.retain(|pair| !(is_stale[pair.balls[0]] | is_stale[pair.balls[1]]));
        for &ball in &stale {
            self.schedule.swept[ball] = Bounds::EMPTY;
        }
        // Each ball is paired with those that are up to date, so a pair of stale balls is examined once.
        for ball in stale.drain(..) {
            self.schedule.is_stale[ball] = false;
            if self.segment(ball).state().in_play() {
                let swept = self.predict_alone(ball);
                self.predict_pairs(ball, &swept);
                self.schedule.swept[ball] = swept;
            }
        }
        self.schedule.stale = stale;
        let earlier = |best: f64, time: f64| if time < best { time } else { best };
        let alone = self.schedule.times.iter().copied().fold(f64::INFINITY, earlier);
        self.schedule.pairs.iter().map(|pair| pair.t).fold(alone, earlier).max(self.now)
    }

    /// Forgets every contact still due in this fixed step.
    pub fn ignore_contacts(&mut self) {
        self.schedule.pairs.clear();
        for time in self.schedule.times.iter_mut().filter(|time| **time < self.step_end) {
            *time = self.step_end;
        }
    }

    /// The time up to which a ball's predictions are needed.
    #[inline]
    fn horizon(&self, ball: usize) -> f64 {
        let segment = self.segment(ball);
        // Neither of these is started afresh by a fixed step, so its predictions must outlast the step.
        if segment.state() == MotionState::Resting || segment.motion.held {
            self.schedule.times[ball]
        } else {
            self.schedule.times[ball].min(self.step_end)
        }
    }

    /// Finds the first cushion, gate or line that a ball meets, and returns the space that it sweeps until then.
    fn predict_alone(&mut self, ball: usize) -> Bounds {
        let segment = self.segment(ball);
        let body = &self.run.bodies[ball];
        let boundary = &self.boundary;
        let motion = &segment.motion;
        let start = segment.motion.start.position.truncate();
        let size = body.radius.max(body.reach) + detect::HELD_CONTACT_SLOP;
        if matches!(motion.state, MotionState::Resting | MotionState::Spinning) {
            return Bounds::around(start, DVec2::splat(size));
        }
        let sweep = |horizon: f64| {
            Bounds::of_arc(start, motion.start.velocity.truncate(), motion.acceleration.truncate(), horizon)
        };
        let reach = Boundary::reach(body) + detect::HELD_CONTACT_SLOP;
        let flying = motion.state == MotionState::Airborne;
        let mut next = EarliestEvent { elapsed: self.horizon(ball) - segment.t, cause: None };
        let mut path = sweep(next.elapsed);
        let mut within_reach = path.grown(reach);
        if boundary.may_overlap(&within_reach) {
            for (index, wall) in boundary.walls.iter().enumerate() {
                if wall.line.bounds.overlaps(&within_reach) {
                    let found = if flying {
                        detect::ball_part(motion, body, boundary, BoundaryPart::Wall(index), next.elapsed)
                    } else {
                        detect::ball_wall(motion, body.radius, &wall.line, next.elapsed)
                    };
                    if next.offer(found, EndCause::Cushion) {
                        path = sweep(next.elapsed);
                        within_reach = path.grown(reach);
                    }
                }
            }
            for nose in boundary.noses_in(within_reach) {
                next.offer(detect::ball_part(motion, body, boundary, nose, next.elapsed), EndCause::Cushion);
            }
            let region = path.grown(detect::TOUCH_DISTANCE);
            let gates = if self.statuses[ball].pocket.is_some() { &[][..] } else { &boundary.gates };
            for gate in gates.iter().filter(|gate| gate.line.bounds.overlaps(&region)) {
                next.offer(
                    detect::crossing(motion, &gate.line, next.elapsed),
                    EndCause::Exit(gate.exit, Some(gate.number)),
                );
            }
            for line in boundary.rim.iter().filter(|line| flying && line.bounds.overlaps(&region)) {
                next.offer(detect::crossing(motion, line, next.elapsed), EndCause::Exit(Exit::OffTable, None));
            }
        }
        if let Some(line) = &self.adjust_line
            && self.strike.is_some_and(|strike| strike.ball == ball && !self.statuses[ball].is_adjusted)
        {
            next.offer(detect::crossing(motion, line, next.elapsed), EndCause::Adjust);
        }
        if let Some(cause) = next.cause {
            path = sweep(next.elapsed);
            self.schedule.times[ball] = (segment.t + next.elapsed).max(self.now);
            self.schedule.causes[ball] = cause;
        }
        path.grown(size)
    }

    fn predict_pairs(&mut self, ball: usize, swept: &Bounds) {
        let mut pairs = std::mem::take(&mut self.schedule.pairs);
        swept.for_each_overlap(&self.schedule.swept, |other| {
            if let Some(t) = self.predict_pair(ball, other) {
                pairs.push(PairContact { t: t.max(self.now), balls: [ball.min(other), ball.max(other)] });
            }
        });
        self.schedule.pairs = pairs;
    }

    #[inline]
    fn predict_pair(&self, ball: usize, other: usize) -> Option<f64> {
        let a = self.segment(ball);
        let b = self.segment(other);
        if a.state() == MotionState::Resting && b.state() == MotionState::Resting {
            return None;
        }
        let origin = a.t.max(b.t);
        let relative = [
            a.motion.position_after(origin - a.t) - b.motion.position_after(origin - b.t),
            a.motion.velocity_after(origin - a.t) - b.motion.velocity_after(origin - b.t),
            a.motion.acceleration - b.motion.acceleration,
        ];
        let distance = self.run.bodies[ball].contact_distance(&self.run.bodies[other]);
        let horizon = self.horizon(ball).min(self.horizon(other)) - origin;
        detect::ball_ball(relative, distance, horizon, a.motion.held && b.motion.held).map(|elapsed| origin + elapsed)
    }
}

/// The earliest event found so far on one ball's path, in seconds from the start of its segment.
struct EarliestEvent {
    elapsed: f64,
    cause: Option<EndCause>,
}

impl EarliestEvent {
    /// Keeps `found` if it is sooner, and returns whether it was.
    #[inline]
    fn offer(&mut self, found: Option<f64>, cause: EndCause) -> bool {
        let sooner = found.filter(|&elapsed| elapsed < self.elapsed);
        if let Some(elapsed) = sooner {
            *self = Self { elapsed, cause: Some(cause) };
        }
        sooner.is_some()
    }
}
