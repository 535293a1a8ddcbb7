//! Taking the closing speed out of a group's contacts, before they are held.

use glam::DVec3;

use super::contact::Contact;
use super::forces::{Forces, ITERATIONS, NEGLIGIBLE};
use crate::sim::engine::group::Group;
use crate::sim::engine::world::World;
use crate::sim::math::Grid;

impl Forces {
    /// A frictionless, inelastic impact: the nearest velocities at which no contact closes.
    pub fn stop_closing(&mut self, world: &World, group: &Group) {
        let grid = Grid::up_to(group.impulse_bound(1.0));
        let tolerance = self.tolerance(grid);
        /// Small groups are done within this many rounds, and need no help.
        const PLAIN_ROUNDS: usize = 32;
        for round in 0..20 * ITERATIONS {
            if round == PLAIN_ROUNDS {
                self.momentum.start(&self.contacts);
            } else if round > PLAIN_ROUNDS {
                self.momentum.carry_on(&mut self.contacts);
            }
            self.gather_impulses(grid);
            for (ball, member) in self.balls.iter_mut().zip(&group.members) {
                let impulse = if ball.on_cloth { ball.impulse.with_z(0.0) } else { ball.impulse };
                ball.after = member.body.pushed(&member.state, impulse, DVec3::ZERO);
            }
            let mut change: f64 = 0.0;
            for contact in &mut self.contacts {
                let approach = contact.closing(|member| self.balls[member].after.velocity);
                change = change.max(contact.raise_push(approach));
            }
            if change < tolerance || world.cancel.is_cancelled() {
                break;
            }
        }
        for contact in &self.contacts {
            if contact.push > NEGLIGIBLE * contact.mass && self.would_close_again(contact) {
                contact.members().for_each(|member| self.balls[member].checked = true);
            }
        }
    }

    /// Whether free motion presses a contact shut.
    fn would_close_again(&self, contact: &Contact) -> bool {
        /// Above the rounding of two equal accelerations, m/s².
        const PRESSING: f64 = 1e-9;
        let free = |member: usize| self.balls[member].cloth.motion(&self.balls[member].after).0.acceleration;
        contact.closing(free) > PRESSING
    }

    /// The energy that a contact took in stopping, J. Its impulse works at the mean of the closing speeds, and between
    /// nearly parallel contacts the iteration can leave a trace of the last.
    pub fn stopping_loss(&self, contact: &Contact) -> f64 {
        let left = contact.closing(|member| self.balls[member].after.velocity);
        0.5 * contact.push * (contact.approach + left)
    }
}
