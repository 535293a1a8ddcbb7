//! What happens to one ball alone: rolling, stopping, landing and leaving play.

use glam::DVec3;

use super::World;
use super::schedule::EndCause;
use crate::sim::math::descent_time;
use crate::sim::model::{BallState, Exit, Motion, MotionState, Work};
use crate::sim::physics::slate::MIN_BOUNCE_SPEED;
use crate::sim::physics::{Rebound, Twist, curve};
use crate::sim::run::{Event, EventKind};

impl World {
    pub fn apply_transition(&mut self, ball: usize, cause: EndCause) {
        let segment = self.segment(ball);
        let motion = segment.motion;
        let elapsed = self.now - segment.t;
        let curved = |world: &Self, state: BallState| match world.curve(ball) {
            strength if strength == 0.0 || motion.held || world.step_end < f64::INFINITY => state,
            strength => curve::turn(&state, elapsed * curve::rate(strength, &motion, &world.params)),
        };
        match cause {
            EndCause::Transition if motion.state == MotionState::Airborne => self.land(ball),
            EndCause::Transition => {
                self.continue_on_cloth(ball, curved(self, self.cloth(ball).finish(&motion, elapsed)), Work::NONE)
            }
            EndCause::Turn => self.launch(ball, curved(self, self.state(ball))),
            EndCause::Adjust => {
                let state = curved(self, self.state(ball));
                self.statuses[ball].is_adjusted = true;
                self.record(Event::new(self.now, EventKind::Adjust, ball));
                self.launch(ball, state);
            }
            EndCause::Exit(exit, gate) => self.leave_play(ball, exit, gate),
            EndCause::InPocket(event) => self.apply_pocket_event(ball, event),
            EndCause::Strike | EndCause::Cushion | EndCause::Hold => unreachable!("contacts are resolved together"),
        }
    }

    /// Goes on from a state that the cloth has brought about, with an event if the kind of motion changed.
    pub fn continue_on_cloth(&mut self, ball: usize, state: BallState, absorbed: Work) {
        let next_state = self.cloth(ball).classify(&state);
        let kind = match next_state {
            MotionState::Spinning | MotionState::Resting if self.statuses[ball].is_knocked_down => {
                let mut fall = Event::new(self.now, EventKind::Fall, ball);
                fall.loss = absorbed.total();
                return self.remove(fall, &state);
            }
            MotionState::Rolling => Some(EventKind::Roll),
            MotionState::Spinning => Some(EventKind::Spin),
            MotionState::Resting => Some(EventKind::Rest),
            _ => None,
        };
        if let Some(kind) = kind
            && next_state != self.segment(ball).state()
        {
            self.record(Event::new(self.now, kind, ball));
        }
        self.launch_after_loss(ball, state, absorbed);
    }

    /// Removes a ball that has crossed a gate or the rim. One that flies above the rails goes where it comes down.
    fn leave_play(&mut self, ball: usize, exit: Exit, gate: Option<u16>) {
        let state = self.state(ball);
        let clearance = state.position.z - self.run.bodies[ball].radius - self.params.cushion.nose_height;
        let table_pocket = gate.filter(|&gate| exit == Exit::Pocket && usize::from(gate) < self.boundary.pockets.len());
        if let Some(pocket) = table_pocket.filter(|_| self.params.has_drop() && clearance <= 0.0) {
            return self.pass_the_edge(ball, pocket);
        }
        // A falling ball can pass under a jaw's nose.
        if self.statuses[ball].pocket.is_some() && clearance <= 0.0 {
            return self.take_as_pocketed(ball);
        }
        let (kind, part) = if exit == Exit::Pocket && clearance <= 0.0 {
            (EventKind::Pocket, gate)
        } else if let Some(pocket) = self.pocket_under(&state, clearance) {
            (EventKind::Pocket, Some(pocket))
        } else {
            (EventKind::OffTable, gate)
        };
        self.remove(Event { part, ..Event::new(self.now, kind, ball) }, &state);
    }

    /// The pocket that a flying ball is over once it has fallen by `clearance`, to the height of the rails.
    fn pocket_under(&self, state: &BallState, clearance: f64) -> Option<u16> {
        let flight = descent_time(clearance.max(0.0), state.velocity.z, -self.params.gravity);
        let place = (state.position + state.velocity * flight).truncate();
        self.boundary.pockets.iter().position(|pocket| pocket.contains(place)).map(|pocket| pocket as u16)
    }

    pub fn remove(&mut self, event: Event, state: &BallState) {
        let ball = usize::from(event.ball);
        let place = if event.kind == EventKind::Pocket { MotionState::Pocketed } else { MotionState::OffTable };
        self.record(Event { loss: event.loss + self.run.bodies[ball].energy(state, self.params.gravity), ..event });
        self.begin_segment(ball, &Motion::uniform(place, BallState::at_rest(state.position)), Work::NONE, 0);
        self.schedule.set(ball, f64::INFINITY, EndCause::Transition);
    }

    pub fn land(&mut self, ball: usize) {
        let mut state = self.state(ball);
        let radius = self.run.bodies[ball].radius;
        state.position.z = radius;
        if state.velocity.z > -MIN_BOUNCE_SPEED {
            let absorbed = self.suppress_hop(ball, &mut state);
            return self.launch_after_loss(ball, state, Work::on_travel(absorbed));
        }
        let before = Twist { velocity: state.velocity, surface: state.spin * radius };
        self.bounce_off_slate(ball, state.position, &self.slate(ball).bounce(&before));
    }

    /// Gives a ball that would land within `time` its share of that bounce now. Returns whether it did.
    ///
    /// An impact on another ball lasts that long, so the two overlap. Without this, which came first would matter.
    pub fn land_early(&mut self, ball: usize, time: f64) -> bool {
        let state = self.state(ball);
        let radius = self.run.bodies[ball].radius;
        let fall = -state.velocity.z;
        let share = 1.0 - (state.position.z - radius).max(0.0) / (fall * time);
        let is_over_a_pocket = self.statuses[ball].pocket.is_some();
        if fall < MIN_BOUNCE_SPEED
            || share <= 0.0
            || is_over_a_pocket
            || self.statuses[ball].landed_early == Some(self.now)
        {
            return false;
        }
        self.statuses[ball].landed_early = Some(self.now);
        let before = Twist { velocity: state.velocity, surface: state.spin * radius };
        let rebound = Rebound::untouched(&before).mixed_with(&self.slate(ball).bounce(&before), share);
        self.bounce_off_slate(ball, state.position, &rebound);
        true
    }

    fn bounce_off_slate(&mut self, ball: usize, position: DVec3, rebound: &Rebound) {
        self.record(self.impact_event(EventKind::Slate, ball, DVec3::Z, rebound));
        let state = self.state_after(ball, position, rebound);
        self.launch(ball, state);
    }

    /// The state that an impulse leaves, if it was worked out in the table's frame.
    pub fn state_after(&self, ball: usize, position: DVec3, rebound: &Rebound) -> BallState {
        let spin = rebound.after.surface / self.run.bodies[ball].radius;
        BallState { position, velocity: rebound.after.velocity, spin }
    }

    #[inline]
    pub fn impact_event(&self, kind: EventKind, ball: usize, normal: DVec3, rebound: &Rebound) -> Event {
        let mass = self.run.bodies[ball].mass;
        Event {
            normal,
            normal_impulse: mass * rebound.normal_impulse,
            tangential_impulse: mass * rebound.tangential_impulse,
            loss: mass * rebound.loss,
            regime: rebound.regime,
            ..Event::new(self.now, kind, ball)
        }
    }
}
