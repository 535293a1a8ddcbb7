//! The stroke: an impulse on one ball, or a push through the balls that it meets while the tip is still on it.

use super::World;
use super::cluster::Cluster;
use super::detect::TOUCH_DISTANCE;
use super::group::ContactGroup;
use super::tip::Tip;
use crate::sim::model::{Regime, Strike};
use crate::sim::physics::cue;
use crate::sim::run::{Event, EventKind};

impl World {
    pub fn strike(&mut self, group: &mut ContactGroup, cluster: &mut Cluster) {
        let Some(strike) = self.strike else { return };
        if !self.push_through(&strike, group, cluster) {
            self.strike_alone(&strike);
        }
    }

    fn strike_alone(&mut self, strike: &Strike) {
        let ball = strike.ball;
        let rebound = cue::strike(strike, self.run.bodies[ball].mass, &self.params);
        let mut state = self.state_after(ball, self.state(ball).position, &rebound);
        let mut event = self.impact_event(EventKind::Strike, ball, cue::direction(strike), &rebound);
        event.loss += self.suppress_hop(ball, &mut state);
        self.record(event);
        self.launch(ball, state);
    }

    /// Resolves the cue and the balls as one impact. Returns false, and changes no ball, if the tip lets go first.
    fn push_through(&mut self, strike: &Strike, group: &mut ContactGroup, cluster: &mut Cluster) -> bool {
        /// The ball goes from rest to under twice the cue's speed, so its mean speed is well under this multiple.
        const MAX_MEAN_SPEED_RATIO: f64 = 1.5;
        if self.params.cue.contact_time == 0.0 || strike.speed == 0.0 {
            return false;
        }
        let travel = MAX_MEAN_SPEED_RATIO * strike.speed * Tip::contact_time(strike, &self.params);
        group.gather(self, strike.ball, TOUCH_DISTANCE + travel, |_| true);
        if group.links.is_empty() {
            return false;
        }
        let body = self.run.bodies[strike.ball];
        let mut tip = Tip::new(strike, body.mass, &self.params);
        let lone_rebound = cue::strike(strike, body.mass, &self.params);
        let released = &mut group.members[0].state;
        released.spin = cue::release(strike, lone_rebound.after.velocity.length()) / body.radius;
        let release_work = body.rotational_energy(released);
        let Some(loss) = cluster.resolve_stroke(group, &mut tip, &self.params, &self.cancel) else {
            self.report_unfinished(group);
            return false;
        };
        if !cluster.has_contacts() {
            return false;
        }
        self.record(Event {
            normal: tip.grip.along,
            normal_impulse: tip.impulse,
            tangential_impulse: tip.impulse * tip.grip.thrust.distance(tip.grip.along),
            loss: -(tip.work + release_work),
            regime: Some(Regime::Cluster),
            ..Event::new(self.now, EventKind::Strike, strike.ball)
        });
        self.apply_cluster(group, cluster, loss);
        true
    }
}
