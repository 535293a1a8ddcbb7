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

use super::group::Group;
use super::schedule::Cause;
use super::world::World;
use crate::sim::math::descent_time;
use crate::sim::model::{BallState, Motion, MotionState, Regime, Work};
use crate::sim::physics::Rebound;
use contact::Against;
use forces::{Forces, NEGLIGIBLE};

/// The step where normals or slips turn, s.
const STEP: f64 = 1e-3;
/// The most times that a step is halved to keep its gaps open and its energy falling.
const HALVINGS: usize = 8;
/// A group that is slower than this before and after a step is in equilibrium, m/s.
const BALANCED: f64 = 1e-6;

#[derive(Debug, Default)]
pub struct Hold {
    forces: Forces,
    /// The energy that each member has lost without an event.
    absorbed: Vec<f64>,
}

impl Hold {
    pub fn settle(&mut self, world: &mut World, group: &mut Group, least_bounce: f64) {
        self.forces.prepare(world, group, least_bounce);
        self.absorb_closing(world, group);
        // On the cloth a fixed step has no forces between its ends, so there is nothing to hold.
        let aloft = self.forces.balls.iter().any(|ball| !ball.on_cloth);
        let duration = (world.step_end == f64::INFINITY || aloft).then(|| self.choose_step(world, group));
        world.holds += 1;
        let balanced = duration.is_some() && self.forces.is_balanced(group, BALANCED);
        for (place, member) in group.members.iter().enumerate() {
            let absorbed = Work::on_travel(self.absorbed[place]);
            let held_for = if self.forces.balls[place].is_held() { duration } else { None };
            match held_for {
                Some(_) if balanced && self.forces.balls[place].loaded => {
                    let motion = Motion {
                        held: true,
                        ..Motion::uniform(MotionState::Resting, BallState::at_rest(member.state.position))
                    };
                    let left =
                        member.body.translational_energy(&member.state) + member.body.rotational_energy(&member.state);
                    world.begin(member.ball, &motion, Work::on_travel(absorbed.travel + left), world.holds);
                    world.schedule.set(member.ball, f64::INFINITY, Cause::Hold);
                }
                Some(duration) => {
                    let motion = self.forces.motion(group, place);
                    let height = (member.state.position.z - member.body.radius).max(0.0);
                    let landing = descent_time(height, member.state.velocity.z, motion.acceleration.z);
                    world.begin(member.ball, &motion, absorbed, world.holds);
                    let cause = if landing < duration { Cause::Transition } else { Cause::Hold };
                    world.schedule.set(member.ball, world.now + duration.min(landing), cause);
                }
                None if world.segment(member.ball).motion.held => world.carry_on(member.ball, member.state, absorbed),
                None => world.launch_after_loss(member.ball, member.state, absorbed),
            }
        }
    }

    /// Removes the closing speed from every contact. A contact that was not already held gets an event, unless it
    /// closed by no more than the error of the solution.
    fn absorb_closing(&mut self, world: &mut World, group: &mut Group) {
        self.forces.stop_closing(world, group);
        self.absorbed.clear();
        self.absorbed.resize(group.members.len(), 0.0);
        for contact in self.forces.contacts.iter().filter(|contact| contact.push > 0.0) {
            let ball = group.members[contact.member].ball;
            let loss = self.forces.stopping_loss(contact);
            let held = |ball: usize| world.segment(ball).motion.held;
            match contact.against {
                Against::Ball(other)
                    if !(held(ball) && held(group.members[other].ball)) && contact.approach > NEGLIGIBLE =>
                {
                    world.record_pair(
                        [ball, group.members[other].ball],
                        contact.normal,
                        contact.push,
                        DVec3::ZERO,
                        loss,
                        Regime::Held,
                    );
                }
                Against::Cushion(part) if !held(ball) && contact.approach > NEGLIGIBLE => {
                    let event = world.cushion_event(
                        ball,
                        part,
                        -contact.normal,
                        &Rebound { regime: Some(Regime::Held), ..Rebound::default() },
                    );
                    world.record(crate::sim::run::Event { normal_impulse: contact.push, loss, ..event });
                }
                _ => self.absorbed[contact.member] += loss,
            }
        }
        for (member, ball) in group.members.iter_mut().zip(&self.forces.balls) {
            member.state = ball.after;
        }
    }

    /// Solves for the forces, and returns how long they hold.
    fn choose_step(&mut self, world: &World, group: &Group) -> f64 {
        let mut step = STEP;
        for halving in 0..=HALVINGS {
            self.forces.solve(world, group, step);
            if halving == HALVINGS || self.forces.is_sound(world, group) {
                break;
            }
            step /= 2.0;
        }
        if step < STEP { step } else { self.forces.steady_time(world, group).max(step) }
    }
}
