//! Taking the closing speed out of a group's contacts, before they are held.

use glam::DVec3;

use super::contact::HeldContact;
use super::forces::{HeldForces, MAX_ITERATIONS, NEGLIGIBLE_SPEED, impulse_grid};
use crate::sim::engine::group::ContactGroup;
use crate::sim::engine::world::World;

impl HeldForces {
    /// A frictionless, inelastic impact: the nearest velocities at which no contact closes.
    pub fn stop_closing(&mut self, world: &World, group: &ContactGroup) {
        /// Small groups are done within this many rounds, and need no acceleration.
        const PLAIN_ROUNDS: usize = 32;
        /// A line of balls needs rounds in proportion to its length, so there are far more than for a step's forces.
        const MAX_ROUNDS: usize = 20 * MAX_ITERATIONS;
        let grid = impulse_grid(group);
        let tolerance = self.tolerance(grid);
        for round in 0..MAX_ROUNDS {
            if round == PLAIN_ROUNDS {
                self.momentum.start(&self.contacts);
            } else if round > PLAIN_ROUNDS {
                self.momentum.extrapolate(&mut self.contacts);
            }
            self.gather_impulses(grid);
            for (ball, member) in self.balls.iter_mut().zip(&group.members) {
                let impulse = if ball.on_cloth { ball.impulse.with_z(0.0) } else { ball.impulse };
                ball.after = member.body.pushed(&member.state, impulse, DVec3::ZERO);
            }
            let mut change: f64 = 0.0;
            for contact in &mut self.contacts {
                let approach = contact.closing(|member| self.balls[member].after.velocity);
                change = change.max(contact.update_normal_impulse(approach));
            }
            if change < tolerance || world.cancel.is_cancelled() {
                break;
            }
        }
        for contact in &self.contacts {
            if contact.normal_impulse > NEGLIGIBLE_SPEED * contact.mass && self.would_close_again(contact) {
                contact.members().for_each(|member| self.balls[member].was_stopped = true);
            }
        }
    }

    /// Whether free motion presses a contact shut.
    fn would_close_again(&self, contact: &HeldContact) -> bool {
        /// A closing acceleration that is above the rounding of two equal ones, m/s².
        const MIN_PRESSING: f64 = 1e-9;
        let free = |member: usize| self.balls[member].cloth.motion(&self.balls[member].after).0.acceleration;
        contact.closing(free) > MIN_PRESSING
    }

    /// The energy that a contact took in stopping, J. Its impulse works at the mean of the closing speeds, and between
    /// nearly parallel contacts the iteration can leave a trace of the last.
    pub fn stopping_loss(&self, contact: &HeldContact) -> f64 {
        let final_approach = contact.closing(|member| self.balls[member].after.velocity);
        0.5 * contact.normal_impulse * (contact.approach + final_approach)
    }
}
