//! Balls that start in touch with a cushion, or with the cue ball.

use super::judged_shot::JudgedShot;
use crate::sim::model::{BoundaryPart, FROZEN_GAP};
use crate::sim::run::Event;

/// A referee sees that a ball has left a cushion once it is this far off, m.
const MIN_VISIBLE_GAP: f64 = 1e-3;

impl JudgedShot<'_> {
    /// The object balls that the cue ball touches before it is struck.
    pub(super) fn touching(&self) -> impl Iterator<Item = usize> + Clone {
        let place = |ball: usize| self.scene.balls[ball].place;
        let body = |ball: usize| &self.run.bodies[ball];
        self.object_balls().filter(move |&ball| {
            place(ball).distance(place(self.cue)) - body(ball).contact_distance(body(self.cue)) <= FROZEN_GAP
        })
    }

    /// A touching ball that the stroke was played into.
    pub(super) fn pushed_ball(&self) -> Option<usize> {
        /// A ball that is met this soon was met by the stroke itself, and not on the cue ball's return, s.
        const MAX_PUSH_TIME: f64 = 0.01;
        let start = self.scene.strike.map_or(0.0, |strike| strike.time);
        let is_on_its_way_out =
            |event: &&Event| event.t < start + MAX_PUSH_TIME && !(event.kind.is_rail() && event.involves(self.cue));
        let at_once = self.run.events.iter().take_while(is_on_its_way_out);
        at_once
            .filter_map(|event| event.partner_of(self.cue))
            .find(|&ball| self.touching().any(|touching| touching == ball))
    }

    /// Whether a contact drives a ball to a cushion. One that it started on does not count until it has left.
    pub(super) fn drives_to_a_rail(&self, event: &Event) -> bool {
        event.kind.is_rail() && !self.has_stayed_on_its_rail(event)
    }

    fn has_stayed_on_its_rail(&self, event: &Event) -> bool {
        let ball = usize::from(event.ball);
        let body = &self.run.bodies[ball];
        let start = self.scene.balls[ball].place;
        let is_in_the_open = (self.scene.params.half_size() - start.abs()).min_element() > body.radius + FROZEN_GAP;
        if is_in_the_open && self.scene.fixtures.walls.is_empty() {
            return false;
        }
        let boundary = self.scene.boundary();
        let has_stayed_on = |part: BoundaryPart| {
            let is_near = |position| boundary.gap(part, position, body).distance < MIN_VISIBLE_GAP;
            let mut spans = self.run.spans(ball).take_while(|(segment, _)| segment.t < event.t);
            spans.all(|(segment, end)| [0.5 * (segment.t + end), end].iter().all(|&t| is_near(segment.at(t).position)))
        };
        let mut has_stayed = false;
        boundary.near(start.extend(body.radius), body, FROZEN_GAP, |part, _| {
            has_stayed |= event.part == Some(boundary.number(part) as u16) && has_stayed_on(part);
        });
        has_stayed
    }
}
