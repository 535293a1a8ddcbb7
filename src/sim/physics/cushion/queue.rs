//! Impacts that are integrated side by side, in the processor's vector lanes.
//!
//! Each stage of one impact waits on a square root from the stage before, so several take hardly longer than one.

use super::compliant::CompliantImpact;
use super::contact::NoseContact;
use super::integrated::Integrated;
use super::mathavan::MathavanImpact;
use crate::sim::math::lanes::{LaneTask, MAX_LANES, Real, in_lanes};
use crate::sim::model::{CushionModel, CushionParams};
use crate::sim::physics::{Rebound, Twist};

/// Impacts that need integrating.
#[derive(Debug, Default)]
pub struct ImpactQueue {
    mathavan: Vec<Entry<MathavanImpact>>,
    compliant: Vec<Entry<CompliantImpact>>,
    /// Compliant impacts of balls in the air, which cannot share lanes with balls on the cloth.
    airborne: Vec<Entry<CompliantImpact>>,
}

/// An impact, and whose it is.
#[derive(Debug)]
struct Entry<I> {
    owner: usize,
    impact: I,
    rebound: Rebound,
}

impl ImpactQueue {
    /// Whether a model's impacts are integrated, and so worth queueing. The others are in closed form.
    pub fn takes(model: CushionModel) -> bool {
        matches!(model, CushionModel::Mathavan | CushionModel::Compliant)
    }

    /// Adds an impact under a model that the queue [takes](Self::takes).
    pub fn push(&mut self, owner: usize, cushion: &CushionParams, before: &Twist, contact: &NoseContact) {
        let rebound = Rebound::default();
        match cushion.model {
            CushionModel::Mathavan => {
                self.mathavan.push(Entry { owner, impact: MathavanImpact::new(cushion, before, contact.tilt), rebound })
            }
            CushionModel::Compliant => {
                let list = if contact.on_cloth { &mut self.compliant } else { &mut self.airborne };
                list.push(Entry { owner, impact: CompliantImpact::new(cushion, before, contact), rebound })
            }
            CushionModel::Stronge | CushionModel::Han | CushionModel::Damped => unreachable!("it is in closed form"),
        }
    }

    /// Empties the queue, and hands each owner its model's rebound: the one that it would have had alone, bit for bit.
    /// Impacts in the air come back last, in the order in which they were added.
    pub fn resolve(&mut self, mut deliver: impl FnMut(usize, Rebound)) {
        // A group takes as long as its slowest lane, so those that are likely to take the same steps go together.
        self.mathavan.sort_by(|a, b| a.impact.slip_squared().total_cmp(&b.impact.slip_squared()));
        in_lanes(&mut *self);
        self.mathavan.drain(..).for_each(|entry| deliver(entry.owner, entry.rebound));
        self.compliant.drain(..).for_each(|entry| deliver(entry.owner, entry.rebound));
        self.airborne.drain(..).for_each(|entry| deliver(entry.owner, entry.rebound));
    }
}

impl LaneTask for &mut ImpactQueue {
    fn width(&self) -> usize {
        self.mathavan.len().max(self.compliant.len()).max(self.airborne.len())
    }

    #[inline(always)]
    fn run<R: Real>(self, lanes: R) {
        integrate(lanes, &mut self.mathavan);
        for list in [&mut self.compliant, &mut self.airborne] {
            integrate(lanes, list);
        }
    }
}

#[inline(always)]
fn integrate<R: Real, I: Integrated>(lanes: R, entries: &mut [Entry<I>]) {
    for group in entries.chunks_mut(R::LANES) {
        if let [only] = group {
            only.rebound = only.impact.rebound();
            continue;
        }
        // Lanes that are left over repeat the last impact.
        let impacts: [&I; MAX_LANES] = std::array::from_fn(|lane| &group[lane.min(group.len() - 1)].impact);
        let mut rebounds = [Rebound::default(); MAX_LANES];
        I::rebounds(lanes, &impacts[..R::LANES], &mut rebounds[..group.len()]);
        for (entry, rebound) in group.iter_mut().zip(rebounds) {
            entry.rebound = rebound;
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, DVec3};

    use super::*;
    use crate::sim::math::heading;
    use crate::sim::math::lanes::in_widest_lanes;
    use crate::sim::math::random::Random;

    /// Adds an impact under either model, from no friction to nearly enough to wedge the ball.
    fn push_at_random(queue: &mut ImpactQueue, random: &mut Random) {
        let mut cushion = CushionParams::DEFAULT;
        cushion.model = if random.chance(0.7) { CushionModel::Mathavan } else { CushionModel::Compliant };
        cushion.mathavan.restitution = random.between(0.0, 1.0);
        cushion.mathavan.friction = random.between(0.0, 0.45);
        cushion.mathavan.cloth_friction = random.between(0.0, 0.45);
        cushion.compliant.friction = random.between(0.0, 0.6);
        cushion.compliant.damping = random.between(0.0, 1.5);
        let velocity = heading(random.between(5.0, 175.0)) * random.between(0.1, 5.0);
        let roll = if random.chance(0.5) { velocity.perp() } else { DVec2::new(random.normal(), random.normal()) };
        let before = Twist { velocity: velocity.extend(0.0), surface: DVec3::from((roll, random.normal())) };
        let on_cloth = cushion.model == CushionModel::Mathavan || random.chance(0.7);
        let contact = NoseContact { radius: 0.03, tilt: heading(random.between(0.0, 35.0)), on_cloth };
        queue.push(0, &cushion, &before, &contact);
    }

    #[test]
    fn lanes_give_the_bits_of_one_impact_alone_whatever_is_beside_it() {
        let mut random = Random::new(3, 0);
        for count in (1..=30).cycle().take(600) {
            let mut queue = ImpactQueue::default();
            (0..count).for_each(|_| push_at_random(&mut queue, &mut random));
            in_widest_lanes(&mut queue);
            queue.mathavan.iter().for_each(|entry| assert_eq!(entry.rebound, entry.impact.rebound()));
            for entry in queue.compliant.iter().chain(&queue.airborne) {
                assert_eq!(entry.rebound, entry.impact.rebound());
            }
        }
    }
}
