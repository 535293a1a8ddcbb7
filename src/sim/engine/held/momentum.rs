//! Speeds up the iteration that stops a group's contacts from closing.

use super::contact::Contact;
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
    pub fn start(&mut self, contacts: &[Contact]) {
        for pushes in [&mut self.earlier, &mut self.guesses] {
            pushes.clear();
            pushes.extend(contacts.iter().map(|contact| contact.push));
        }
        self.rounds_since_restart = 0.0;
    }

    pub fn carry_on(&mut self, contacts: &mut [Contact]) {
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
