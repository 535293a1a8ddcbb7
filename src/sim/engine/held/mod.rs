//! Lasting contact: spin that presses a ball into a rail or another ball, or a ball that lies on others.
//!
//! Bounces would go on for ever, so a contact too slow to bounce loses its closing speed and is held instead. The
//! group's contact forces are solved together, for a short step at constant acceleration. Where nothing turns, as in
//! a head-on push, the same forces stay right for much longer and the step is stretched. No ball is ever moved.

mod ball;
mod contact;
mod forces;
mod momentum;
mod step_length;
mod stopping;

pub use contact::HELD_GAP;
use glam::DVec3;

use super::group::ContactGroup;
use super::schedule::EndCause;
use super::world::World;
use crate::sim::math::descent_time;
use crate::sim::model::{BallState, Motion, MotionState, Regime, Work};
use crate::sim::physics::Rebound;
use crate::sim::run::Event;
use contact::Against;
use forces::{HeldForces, NEGLIGIBLE_SPEED};

/// The step where normals or slips turn, s.
const BASE_STEP: f64 = 1e-3;
/// The most times that a step is halved to keep its gaps open and its energy falling.
const MAX_HALVINGS: usize = 8;
/// A group that is slower than this before and after a step is in equilibrium, m/s.
const EQUILIBRIUM_SPEED: f64 = 1e-6;

#[derive(Debug, Default)]
pub struct HeldSolver {
    forces: HeldForces,
    /// The energy that each member has lost without an event.
    absorbed: Vec<f64>,
}

impl HeldSolver {
    /// Stops a group's contacts from closing, and starts each of its balls on a held step or on free motion.
    pub fn hold(&mut self, world: &mut World, group: &mut ContactGroup, min_bounce: f64) {
        self.forces.prepare(world, group, min_bounce);
        self.absorb_closing(world, group);
        // On the cloth a fixed step has no forces between its ends, so there is nothing to hold.
        let is_airborne = self.forces.balls.iter().any(|ball| !ball.on_cloth);
        let duration = (world.step_end == f64::INFINITY || is_airborne).then(|| self.choose_step(world, group));
        world.last_held_group += 1;
        let held_group = world.last_held_group;
        let balanced = duration.is_some() && self.forces.is_balanced(group, EQUILIBRIUM_SPEED);
        for (index, member) in group.members.iter().enumerate() {
            let absorbed = Work::on_travel(self.absorbed[index]);
            let held_for = if self.forces.balls[index].is_held() { duration } else { None };
            match held_for {
                Some(_) if balanced && self.forces.balls[index].loaded => {
                    let motion = Motion {
                        held: true,
                        ..Motion::uniform(MotionState::Resting, BallState::at_rest(member.state.position))
                    };
                    let kinetic =
                        member.body.translational_energy(&member.state) + member.body.rotational_energy(&member.state);
                    world.begin_segment(member.ball, &motion, Work::on_travel(absorbed.travel + kinetic), held_group);
                    world.schedule.set(member.ball, f64::INFINITY, EndCause::Hold);
                }
                Some(duration) => {
                    let motion = self.forces.motion(group, index);
                    let height = (member.state.position.z - member.body.radius).max(0.0);
                    let landing = descent_time(height, member.state.velocity.z, motion.acceleration.z);
                    world.begin_segment(member.ball, &motion, absorbed, held_group);
                    let cause = if landing < duration { EndCause::Transition } else { EndCause::Hold };
                    world.schedule.set(member.ball, world.now + duration.min(landing), cause);
                }
                None if world.segment(member.ball).motion.held => {
                    world.continue_on_cloth(member.ball, member.state, absorbed)
                }
                None => world.launch_after_loss(member.ball, member.state, absorbed),
            }
        }
    }

    /// Removes the closing speed from every contact. A contact that was not already held gets an event, unless it
    /// closed by no more than the error of the solution.
    fn absorb_closing(&mut self, world: &mut World, group: &mut ContactGroup) {
        self.forces.stop_closing(world, group);
        self.absorbed.clear();
        self.absorbed.resize(group.members.len(), 0.0);
        for contact in self.forces.contacts.iter().filter(|contact| contact.normal_impulse > 0.0) {
            let ball = group.members[contact.member].ball;
            let loss = self.forces.stopping_loss(contact);
            let held = |ball: usize| world.segment(ball).motion.held;
            let was_closing = contact.approach > NEGLIGIBLE_SPEED;
            match contact.against {
                Against::Ball(other) if was_closing && !(held(ball) && held(group.members[other].ball)) => {
                    let balls = [ball, group.members[other].ball];
                    world.record_pair(balls, contact.normal, contact.normal_impulse, DVec3::ZERO, loss, Regime::Held);
                }
                Against::Cushion(part) if was_closing && !held(ball) => {
                    let rebound = Rebound { regime: Some(Regime::Held), ..Rebound::default() };
                    let event = world.cushion_event(ball, part, -contact.normal, &rebound);
                    world.record(Event { normal_impulse: contact.normal_impulse, loss, ..event });
                }
                _ => self.absorbed[contact.member] += loss,
            }
        }
        for (member, ball) in group.members.iter_mut().zip(&self.forces.balls) {
            member.state = ball.after;
        }
    }

    /// Solves for the forces, and returns how long they hold.
    fn choose_step(&mut self, world: &World, group: &ContactGroup) -> f64 {
        let mut step = BASE_STEP;
        for halving in 0..=MAX_HALVINGS {
            self.forces.solve(world, group, step);
            if halving == MAX_HALVINGS || self.forces.is_step_acceptable(world, group) {
                break;
            }
            step /= 2.0;
        }
        if step < BASE_STEP { step } else { self.forces.steady_time(world, group).max(step) }
    }
}
