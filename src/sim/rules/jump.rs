//! Snooker's jump shot: the cue ball passes over part of a ball before it has hit one, or lands beyond the one it hit.

use glam::DVec2;

use super::judged_shot::JudgedShot;
use crate::sim::model::MotionState;
use crate::sim::run::{EventKind, Segment};

/// Seen from above, the balls must overlap by this much. Every stroke makes the cue ball hop a little, m.
const MIN_VISIBLE_OVERLAP: f64 = 1e-3;

impl JudgedShot<'_> {
    /// The ball that the cue ball jumped over.
    pub(super) fn jumped_over(&self) -> Option<usize> {
        let first = self.hits().next();
        let hit_time = first.map_or(f64::INFINITY, |(_, t)| t);
        let segments = self.run.segments.iter().filter(|segment| segment.ball() == self.cue);
        if segments.take_while(|segment| segment.t < hit_time).all(|segment| segment.state() != MotionState::Airborne) {
            return None;
        }
        let before_the_hit = self.run.spans(self.cue).take_while(|(segment, _)| segment.t < hit_time);
        before_the_hit.filter(|(segment, _)| segment.state() == MotionState::Airborne).find_map(|(flight, end)| {
            self.object_balls().find(|&ball| {
                let comes_down_on_it = first == Some((ball, end));
                self.passes_over(flight, end, ball) && (!comes_down_on_it || self.lands_beyond(flight, end, ball))
            })
        })
    }

    fn passes_over(&self, flight: &Segment, end: f64, ball: usize) -> bool {
        let start = &flight.motion.start;
        let to_ball = self.run.place_at(ball, flight.t) - start.position.truncate();
        let travel = start.velocity.truncate() * (end - flight.t);
        let share = if travel == DVec2::ZERO { 0.0 } else { to_ball.dot(travel) / travel.length_squared() };
        let touching = self.run.bodies[ball].contact_distance(&self.run.bodies[self.cue]);
        to_ball.distance(share.clamp(0.0, 1.0) * travel) < touching - MIN_VISIBLE_OVERLAP
    }

    fn lands_beyond(&self, flight: &Segment, hit_time: f64, ball: usize) -> bool {
        let landing = self.events(EventKind::Slate).find(|event| event.t > hit_time && event.involves(self.cue));
        landing.is_some_and(|landing| {
            let ahead = self.run.place_at(self.cue, landing.t) - self.run.place_at(ball, landing.t);
            ahead.dot(flight.motion.start.velocity.truncate()) > 0.0
        })
    }
}
