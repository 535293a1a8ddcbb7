//! A ball's impact on one cushion, or on two at once.

use glam::DVec3;

use super::arrival::{CushionArrival, CushionHit};
use super::detect::TOUCH_DISTANCE;
use super::world::World;
use crate::sim::model::{BallState, BoundaryPart, Regime, Solver};
use crate::sim::physics::Rebound;
use crate::sim::physics::cushion::{self, ImpactQueue, NoseContact, RailFrame, SlateSupport};
use crate::sim::run::{Alarm, AlarmKind, Event, EventKind};

/// A run with this many segments waits for no other, so that several long ones are never in memory together.
pub const MAX_BATCHED_SEGMENTS: usize = 10_000;

/// Two parts whose normals have a cosine above this are one surface, as where a wall runs into a nose.
const SAME_SURFACE_COSINE: f64 = 1.0 - 1e-8;

impl World {
    /// Bounces a ball off the cushions that it is closing on, and returns whether there were any. The ball `is_alone`
    /// if nothing else is due at this instant.
    pub fn hit_cushions(&mut self, ball: usize, min_bounce: f64, is_alone: bool) -> bool {
        let before = self.state(ball);
        match self.cushion_hits(ball, &before, min_bounce) {
            [Some(hit), None] => self.hit_one_cushion(self.arrival(ball, &before, hit), is_alone),
            [Some(one), Some(other)] => {
                let after = self.bounce_in_corner(ball, &before, [one, other]);
                self.launch(ball, after);
            }
            [None, _] => return false,
        }
        true
    }

    /// The two cushions that a ball closes on fastest. A third is met afterwards, at the same instant.
    #[inline(always)]
    pub fn cushion_hits(&self, ball: usize, before: &BallState, min_bounce: f64) -> [Option<CushionHit>; 2] {
        let mut first: Option<CushionHit> = None;
        let mut second: Option<CushionHit> = None;
        self.boundary.near(before.position, &self.run.bodies[ball], TOUCH_DISTANCE, |part, gap| {
            let hit = CushionHit { approach: -gap.normal().dot(before.velocity), part, gap };
            let is_seen =
                first.iter().chain(&second).any(|other| other.gap.outward.dot(gap.outward) > SAME_SURFACE_COSINE);
            let beats = |other: Option<CushionHit>| other.is_none_or(|other| hit.approach > other.approach);
            if hit.approach >= min_bounce && !is_seen {
                if beats(first) {
                    second = first.replace(hit);
                } else if beats(second) {
                    second = Some(hit);
                }
            }
        });
        [first, second]
    }

    /// Bounces a ball at once, or has the impact share the processor's lanes with other runs' or other balls'.
    #[inline(always)]
    fn hit_one_cushion(&mut self, arrival: CushionArrival, is_alone: bool) {
        let cushion = &self.params.cushion;
        let may_share = is_alone && self.params.solver == Solver::Event && ImpactQueue::takes(cushion.model);
        if may_share && self.is_batched && self.run.segments.len() < MAX_BATCHED_SEGMENTS {
            self.waiting = Some(arrival);
        } else if may_share && self.looks_ahead() && arrival.support.is_level_impact(cushion, &arrival.twist) {
            let rebound = self.rebound_looking_ahead(&arrival);
            self.leave_after_level_impact(&arrival, rebound);
        } else {
            self.leave_cushion(&arrival, &arrival.support.impact(&self.params.cushion, &arrival.twist));
        }
    }

    #[inline(always)]
    pub fn arrival(&self, ball: usize, before: &BallState, hit: CushionHit) -> CushionArrival {
        let body = &self.run.bodies[ball];
        let frame = RailFrame::facing(hit.gap.outward);
        let has_no_slate = self.statuses[ball].pocket.is_some();
        let height = if has_no_slate { f64::INFINITY } else { (before.position.z - body.radius) / body.radius };
        let support = SlateSupport {
            height,
            tilt: if height > 0.0 { hit.gap.tilt } else { body.nose },
            on_cloth: NoseContact::on_cloth(body),
            slate: self.slate(ball),
        };
        CushionArrival { ball, position: before.position, hit, frame, twist: frame.enter(before, body.radius), support }
    }

    fn bounce(&mut self, ball: usize, before: &BallState, hit: CushionHit) -> (BallState, Event) {
        let arrival = self.arrival(ball, before, hit);
        let rebound = if hit.gap.normal().dot(before.velocity) < 0.0 {
            arrival.support.impact(&self.params.cushion, &arrival.twist)
        } else {
            Rebound::untouched(&arrival.twist)
        };
        self.departure(&arrival, &rebound)
    }

    #[inline(always)]
    fn departure(&mut self, arrival: &CushionArrival, rebound: &Rebound) -> (BallState, Event) {
        let &CushionArrival { ball, position, hit, frame, .. } = arrival;
        if rebound.exhausted {
            Alarm::raise(&mut self.run.alarms, self.now, AlarmKind::Budget, || {
                "a cushion impact did not finish".into()
            });
        }
        let mut after = frame.leave(&rebound.after, position, self.run.bodies[ball].radius);
        let mut event = self.cushion_event(ball, hit.part, hit.gap.normal(), rebound);
        event.loss += self.apply_exit_losses(ball, &mut after);
        (after, event)
    }

    fn leave_cushion(&mut self, arrival: &CushionArrival, rebound: &Rebound) {
        let (after, event) = self.departure(arrival, rebound);
        self.record(event);
        self.launch(arrival.ball, after);
    }

    /// Puts any impact that the run is waiting for in a queue.
    pub fn enqueue_if_waiting(&self, queue: &mut ImpactQueue, owner: usize) {
        if let Some(arrival) = &self.waiting {
            arrival.support.enqueue(&self.params.cushion, &arrival.twist, queue, owner);
        }
    }

    /// Finishes the impact that the run is waiting for, given the rebounds that the queue worked out for it.
    pub fn resume(&mut self, queued: impl Iterator<Item = Rebound>) {
        let arrival = self.waiting.take().expect("only a run that waits is queued");
        self.leave_cushion(&arrival, &arrival.support.finish(&self.params.cushion, &arrival.twist, queued));
    }

    fn leave_after_level_impact(&mut self, arrival: &CushionArrival, rebound: Rebound) {
        let contact = &arrival.support.on_cloth;
        self.leave_cushion(arrival, &cushion::with_allowances(&self.params.cushion, &arrival.twist, contact, rebound));
    }

    pub fn cushion_event(&self, ball: usize, part: BoundaryPart, normal: DVec3, rebound: &Rebound) -> Event {
        let kind = if self.boundary.is_jaw(part) { EventKind::Jaw } else { EventKind::Cushion };
        Event { part: Some(self.boundary.number(part) as u16), ..self.impact_event(kind, ball, normal, rebound) }
    }

    /// Two cushions at once: the mean of the two orders, which is symmetric and cannot add energy.
    fn bounce_in_corner(&mut self, ball: usize, before: &BallState, [a, b]: [CushionHit; 2]) -> BallState {
        let mut in_order = |first: CushionHit, second: CushionHit| {
            let (between, first_event) = self.bounce(ball, before, first);
            let (after, second_event) = self.bounce(ball, &between, second);
            (after, first_event, second_event)
        };
        let (one, a_first, b_second) = in_order(a, b);
        let (two, b_first, a_second) = in_order(b, a);
        let mean = |a: DVec3, b: DVec3| 0.5 * (a + b);
        let body = self.run.bodies[ball];
        let spread = BallState { velocity: mean(one.velocity, -two.velocity), spin: mean(one.spin, -two.spin), ..one };
        let mut after = BallState { velocity: mean(one.velocity, two.velocity), spin: mean(one.spin, two.spin), ..one };
        let mixing =
            body.translational_energy(&spread) + body.rotational_energy(&spread) + self.suppress_hop(ball, &mut after);
        for (first, second) in [(a_first, a_second), (b_first, b_second)] {
            self.record(Event {
                normal_impulse: 0.5 * (first.normal_impulse + second.normal_impulse),
                tangential_impulse: 0.5 * (first.tangential_impulse + second.tangential_impulse),
                loss: 0.5 * (first.loss + second.loss + mixing),
                regime: Some(Regime::Cluster),
                ..first
            });
        }
        after
    }
}
