//! Taking the closing speed out of a group's contacts, before they are held.

use glam::DVec3;

use super::forces::{Contact, Forces, ITERATIONS, NEGLIGIBLE};
use crate::sim::engine::group::Group;
use crate::sim::engine::world::World;
use crate::sim::math::Grid;

/// Nesterov's acceleration, with the adaptive restart of O'Donoghue and Candès (2015).
///
/// Jacobi's iteration passes a push one contact along each time, and needs about n² rounds for a line of n balls.
/// Carrying each push on in the direction that it has been changing brings that down to about n.
#[derive(Debug, Default)]
pub struct Momentum {
    /// Each contact's push after the round before last.
    earlier: Vec<f64>,
    /// Each contact's push as the last round began.
    guesses: Vec<f64>,
    rounds_since_restart: f64,
}

impl Momentum {
    fn start(&mut self, contacts: &[Contact]) {
        for pushes in [&mut self.earlier, &mut self.guesses] {
            pushes.clear();
            pushes.extend(contacts.iter().map(|contact| contact.push));
        }
        self.rounds_since_restart = 0.0;
    }

    fn carry_on(&mut self, contacts: &mut [Contact]) {
        self.rounds_since_restart = if self.has_overshot(contacts) { 0.0 } else { self.rounds_since_restart + 1.0 };
        let share = self.rounds_since_restart / (self.rounds_since_restart + 3.0);
        for ((contact, earlier), guess) in contacts.iter_mut().zip(&mut self.earlier).zip(&mut self.guesses) {
            *guess = (contact.push + share * (contact.push - *earlier)).max(0.0);
            *earlier = std::mem::replace(&mut contact.push, *guess);
        }
    }

    /// Whether the last round pulled back against the way that the pushes are going.
    fn has_overshot(&self, contacts: &[Contact]) -> bool {
        let pushes = contacts.iter().zip(&self.earlier).zip(&self.guesses);
        let terms = pushes.map(|((contact, earlier), guess)| (guess - contact.push) * (contact.push - earlier));
        let largest = terms.clone().map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
        let grid = Grid::up_to(largest * contacts.len() as f64);
        terms.map(|term| grid.snap(term)).sum::<f64>() > 0.0
    }
}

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
            if change < tolerance || world.stop.is_asked() {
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
