//! Resolves whatever is due at one instant.
//!
//! Where several things coincide the order is: changes to single balls (the slate among them), impacts between
//! balls, impacts on cushions, then slow contacts. Balls come before cushions because they are far stiffer. Within
//! each class everything is worked out from one shared state, so the order of the balls cannot matter.

use glam::DVec3;

use super::cluster::Cluster;
use super::detect::{MIN_CLOSING_SPEED, TOUCH_DISTANCE};
use super::group::{ContactGroup, Link};
use super::held::{HELD_GAP, HeldSolver};
use super::schedule::EndCause;
use super::world::World;
use crate::sim::model::{BallState, Regime};
use crate::sim::physics::ball_ball;
use crate::sim::physics::slate::MIN_BOUNCE_SPEED;
use crate::sim::run::{Alarm, AlarmKind, Event, EventKind};

/// About how long two balls stay in contact, s. A neighbour that could be reached in this time takes part.
const CONTACT_TIME: f64 = 2.5e-4;
/// Impacts that still recur after this many rounds at one instant are a jam, and are finished without bouncing.
const MAX_REPEATS: u32 = 400;
/// Balls that pass this many times faster than the slowest bounce are grazing, not pushing.
const GRAZE_SPEED_RATIO: f64 = 100.0;

#[derive(Debug, Default)]
pub struct Scratch {
    due: Vec<(usize, EndCause)>,
    seeds: Vec<usize>,
    group: ContactGroup,
    cluster: Cluster,
    held_solver: HeldSolver,
}

impl World {
    /// Resolves the first class of things due now. Returns whether it was an impact.
    pub fn resolve(&mut self, scratch: &mut Scratch) -> bool {
        scratch.due.clear();
        scratch.due.extend(self.schedule.due(self.now));
        let mut changed = false;
        for &(ball, cause) in
            scratch.due.iter().filter(|(_, cause)| !matches!(cause, EndCause::Cushion | EndCause::Hold))
        {
            match cause {
                EndCause::Strike => self.strike(&mut scratch.group, &mut scratch.cluster),
                _ => self.apply_transition(ball, cause),
            }
            changed = true;
        }
        if changed {
            return false;
        }
        let min_bounce = if self.repeats < MAX_REPEATS { MIN_BOUNCE_SPEED } else { f64::INFINITY };
        let has_pairs_due = self.schedule.pairs.iter().any(|pair| pair.t == self.now);
        if has_pairs_due && self.collide_balls(scratch, min_bounce) {
            return true;
        }
        for &(ball, _) in &scratch.due {
            changed |= self.hit_cushions(ball, min_bounce, scratch.due.len() == 1);
        }
        if !changed {
            self.hold_slow_contacts(scratch, min_bounce);
        }
        changed
    }

    fn collide_balls(&mut self, scratch: &mut Scratch, min_bounce: f64) -> bool {
        let Scratch { seeds, group, cluster, .. } = scratch;
        seeds.clear();
        let mut fastest: f64 = 0.0;
        for pair in self.schedule.pairs.iter().filter(|pair| pair.t == self.now) {
            let [a, b] = pair.balls.map(|ball| self.state(ball));
            let (normal, distance) = (b.position - a.position).normalize_and_length();
            let approach = (a.velocity - b.velocity).dot(normal);
            let gap = distance - self.run.bodies[pair.balls[0]].contact_distance(&self.run.bodies[pair.balls[1]]);
            // A slow touch in passing is over by itself, so it needs no holding, however little it bounces.
            let grazes = || {
                let [first, second] = pair.balls.map(|ball| &self.segment(ball).motion);
                let passing = (a.velocity - b.velocity).length();
                let pressing = (first.acceleration - second.acceleration).dot(normal);
                let is_fast = passing > GRAZE_SPEED_RATIO * min_bounce;
                let outruns_pressure = passing * passing > pressing * distance;
                approach > MIN_CLOSING_SPEED && is_fast && outruns_pressure && !(first.held || second.held)
            };
            if gap <= TOUCH_DISTANCE && (approach >= min_bounce || grazes()) {
                seeds.extend(pair.balls);
                fastest = fastest.max(approach);
            }
        }
        let has_impacts = !seeds.is_empty();
        seeds.sort_unstable();
        let mut has_landed = false;
        for &ball in seeds.iter() {
            has_landed |= self.land_early(ball, CONTACT_TIME);
        }
        if has_landed {
            // The impacts are found again, from the new velocities.
            return true;
        }
        while let Some(&seed) = seeds.first() {
            group.gather(self, seed, TOUCH_DISTANCE + fastest * CONTACT_TIME, |_| true);
            seeds.retain(|&other| other != seed && !group.contains(other));
            match group.links.as_slice() {
                [only] => self.collide_pair(group, only),
                _ => self.collide_cluster(group, cluster),
            }
        }
        has_impacts
    }

    fn collide_pair(&mut self, group: &ContactGroup, link: &Link) {
        let states = group.states(link);
        let bodies = group.bodies(link);
        let collision = ball_ball::collide(states, bodies, link.normal, &self.params);
        let mut after = collision.apply(states, bodies, link.normal);
        let balls = link.ends.map(|end| group.members[end].ball);
        let loss = collision.loss
            + (self.apply_exit_losses(balls[0], &mut after[0]) + self.apply_exit_losses(balls[1], &mut after[1]));
        self.record_pair(
            balls,
            link.normal,
            collision.normal_impulse,
            collision.friction_impulse,
            loss,
            collision.regime,
        );
        self.launch(balls[0], after[0]);
        self.launch(balls[1], after[1]);
    }

    fn collide_cluster(&mut self, group: &mut ContactGroup, cluster: &mut Cluster) {
        let Some(loss) = cluster.resolve(group, &self.params, &self.cancel) else {
            return self.report_unfinished(group);
        };
        // A neighbour that was never touched must make no difference, not even by the integrator's error.
        if let Some(only) = cluster.only_contact() {
            return self.collide_pair(group, &group.links[only]);
        }
        self.apply_cluster(group, cluster, loss);
    }

    pub fn report_unfinished(&mut self, group: &ContactGroup) {
        let detail = || format!("an impact among {} balls did not finish", group.members.len());
        Alarm::raise(&mut self.run.alarms, self.now, AlarmKind::Budget, detail);
    }

    /// Records the contacts of a cluster that has been resolved, and starts its balls again.
    pub fn apply_cluster(&mut self, group: &mut ContactGroup, cluster: &Cluster, mut loss: f64) {
        for (index, member) in group.members.iter_mut().enumerate().filter(|(index, _)| cluster.touched(*index)) {
            member.state = member.body.pushed(&member.state, cluster.impulse_on(index), cluster.spin_impulse_on(index));
            loss += self.apply_exit_losses(member.ball, &mut member.state);
        }
        // Energy passes through a cluster, so its loss has no one place. It is shared by the square of the impulse.
        let total: f64 = cluster.impulses().map(|(normal, _)| normal * normal).sum();
        for (link, (normal, friction)) in
            group.links.iter().zip(cluster.impulses()).filter(|(_, (normal, _))| *normal > 0.0)
        {
            let balls = link.ends.map(|end| group.members[end].ball);
            self.record_pair(balls, link.normal, normal, friction, loss * normal * normal / total, Regime::Cluster);
        }
        for (_, member) in group.members.iter().enumerate().filter(|(index, _)| cluster.touched(*index)) {
            self.launch(member.ball, member.state);
        }
    }

    pub fn record_pair(
        &mut self,
        balls: [usize; 2],
        normal: DVec3,
        normal_impulse: f64,
        friction: DVec3,
        loss: f64,
        regime: Regime,
    ) {
        for ball in balls {
            self.statuses[ball].landed_early = None;
        }
        self.record(Event {
            other: Some(balls[1] as u16),
            normal: -normal,
            normal_impulse,
            tangential_impulse: friction.length(),
            loss,
            regime: Some(regime),
            ..Event::new(self.now, EventKind::Ball, balls[0])
        });
    }

    /// Removes the hop and the roll that a body does not keep after a contact. Returns their energy, J.
    #[inline]
    pub fn apply_exit_losses(&self, ball: usize, state: &mut BallState) -> f64 {
        let body = &self.run.bodies[ball];
        let mut loss = self.suppress_hop(ball, state);
        if body.follow < 1.0 {
            loss += 0.5 * body.inertia() * (1.0 - body.follow * body.follow) * state.spin.truncate().length_squared();
            state.spin *= DVec3::new(body.follow, body.follow, 1.0);
        }
        loss
    }

    /// Hands everything still due to the solver of lasting contacts, one connected group at a time.
    fn hold_slow_contacts(&mut self, scratch: &mut Scratch, min_bounce: f64) {
        let Scratch { due, seeds, group, held_solver, .. } = scratch;
        seeds.clear();
        seeds.extend(due.iter().map(|(ball, _)| ball));
        seeds.extend(self.schedule.pairs.iter().filter(|pair| pair.t == self.now).flat_map(|pair| pair.balls));
        seeds.sort_unstable();
        while let Some(&seed) = seeds.first() {
            group.gather(self, seed, HELD_GAP, |link| link.approach < min_bounce);
            seeds.retain(|&other| !group.contains(other));
            // A ball that is beyond the slate's edge, and leans on something, has nothing to bring it back.
            let mut balls = group.members.iter().map(|member| member.ball);
            match balls.find(|&ball| self.statuses[ball].pocket.is_some()) {
                Some(ball) => self.take_as_pocketed(ball),
                None => held_solver.hold(self, group, min_bounce),
            }
        }
    }
}
