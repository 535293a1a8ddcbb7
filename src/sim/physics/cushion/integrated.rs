//! The cushion models that have no closed form, and are integrated in vector lanes.

use crate::sim::math::lanes::{One, Real};
use crate::sim::physics::Rebound;

/// An impact under a law that has to be integrated.
pub trait Integrated {
    /// `impacts` has one for each lane. `rebounds` may be shorter. An implementation must be `#[inline(always)]`.
    fn rebounds<R: Real>(lanes: R, impacts: &[&Self], rebounds: &mut [Rebound]);

    #[inline(never)]
    fn rebound(&self) -> Rebound {
        let mut rebound = [Rebound::default()];
        Self::rebounds(One(0.0), &[self], &mut rebound);
        rebound[0]
    }
}
