//! Cushion impacts that are integrated before they are due.
//!
//! An impact alone leaves the processor's other vector lanes idle. So a lone run fills them with the impacts that its
//! other balls are heading for, and keeps each rebound in case nothing gets in that ball's way. A rebound that is kept
//! is the one that would have been found in its turn, bit for bit.

use super::arrival::CushionArrival;
use super::rebound_cache::ImpactId;
use super::schedule::EndCause;
use super::world::World;
use crate::sim::math::lanes::{USUAL_LANES, has_lanes};
use crate::sim::model::CushionModel;
use crate::sim::physics::Rebound;
use crate::sim::physics::slate::MIN_BOUNCE_SPEED;

impl World {
    /// Whether looking ahead saves time. Under Mathavan's model it does not, since unlike impacts take unlike steps.
    pub fn looks_ahead(&self) -> bool {
        self.params.cushion.model == CushionModel::Compliant && has_lanes()
    }

    /// The cushion model's rebound from a level impact, which must be all that is due now.
    pub fn rebound_looking_ahead(&mut self, arrival: &CushionArrival) -> Rebound {
        if let Some(rebound) = self.known_rebound(arrival.ball) {
            return rebound;
        }
        let mut queue = std::mem::take(&mut self.rebounds.queue);
        let others = (0..self.statuses.len()).filter(|&ball| ball != arrival.ball);
        let coming = others.filter_map(|ball| self.coming_arrival(ball)).take(USUAL_LANES - 1);
        for arrival in std::iter::once(*arrival).chain(coming) {
            queue.push(arrival.ball, &self.params.cushion, &arrival.twist, &arrival.support.on_cloth);
        }
        queue.resolve(|ball, rebound| self.rebounds.keep(self.next_impact(ball), rebound));
        self.rebounds.queue = queue;
        self.known_rebound(arrival.ball).expect("it was in the queue")
    }

    fn next_impact(&self, ball: usize) -> ImpactId {
        ImpactId { ball, segment: self.statuses[ball].segment, time: self.schedule.time(ball) }
    }

    fn known_rebound(&self, ball: usize) -> Option<Rebound> {
        self.rebounds.get(self.next_impact(ball))
    }

    /// The level impact that a ball is heading for, unless its rebound is known or another ball is in the way.
    fn coming_arrival(&self, ball: usize) -> Option<CushionArrival> {
        if self.schedule.causes[ball] != EndCause::Cushion || self.known_rebound(ball).is_some() {
            return None;
        }
        if self.schedule.pairs.iter().any(|pair| pair.balls.contains(&ball)) {
            return None;
        }
        let before = self.segment(ball).at(self.schedule.time(ball));
        let [Some(hit), None] = self.cushion_hits(ball, &before, MIN_BOUNCE_SPEED) else { return None };
        let arrival = self.arrival(ball, &before, hit);
        arrival.support.is_level_impact(&self.params.cushion, &arrival.twist).then_some(arrival)
    }
}
