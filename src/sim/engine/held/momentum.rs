//! Speeds up the iteration that stops a group's contacts from closing.

use super::contact::HeldContact;
use crate::sim::math::FixedPointGrid;

/// Nesterov's acceleration, with the adaptive restart of O'Donoghue and Candès (2015).
///
/// Jacobi's iteration passes an impulse one contact along each time, and needs about n² rounds for a line of n balls.
/// Extrapolating each impulse in the direction that it has been changing brings that down to about n.
#[derive(Debug, Default)]
pub struct NesterovMomentum {
    /// Each contact's impulse after the round before last.
    earlier: Vec<f64>,
    /// Each contact's impulse as the last round began.
    guesses: Vec<f64>,
    rounds_since_restart: f64,
}

impl NesterovMomentum {
    pub fn start(&mut self, contacts: &[HeldContact]) {
        for impulses in [&mut self.earlier, &mut self.guesses] {
            impulses.clear();
            impulses.extend(contacts.iter().map(|contact| contact.normal_impulse));
        }
        self.rounds_since_restart = 0.0;
    }

    pub fn extrapolate(&mut self, contacts: &mut [HeldContact]) {
        self.rounds_since_restart = if self.has_overshot(contacts) { 0.0 } else { self.rounds_since_restart + 1.0 };
        let share = self.rounds_since_restart / (self.rounds_since_restart + 3.0);
        for ((contact, earlier), guess) in contacts.iter_mut().zip(&mut self.earlier).zip(&mut self.guesses) {
            *guess = (contact.normal_impulse + share * (contact.normal_impulse - *earlier)).max(0.0);
            *earlier = std::mem::replace(&mut contact.normal_impulse, *guess);
        }
    }

    /// Whether the last round pulled back against the way that the impulses are going.
    fn has_overshot(&self, contacts: &[HeldContact]) -> bool {
        let impulses = contacts.iter().zip(&self.earlier).zip(&self.guesses);
        let terms = impulses
            .map(|((contact, earlier), guess)| (guess - contact.normal_impulse) * (contact.normal_impulse - earlier));
        let largest = terms.clone().map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
        let grid = FixedPointGrid::up_to(largest * contacts.len() as f64);
        terms.map(|term| grid.snap(term)).sum::<f64>() > 0.0
    }
}
