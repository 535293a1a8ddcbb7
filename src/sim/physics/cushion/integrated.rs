//! The cushion models that have no closed form, and are integrated in vector lanes.

use crate::sim::math::lanes::{Real, in_one_lane};
use crate::sim::physics::Rebound;

/// An impact under a law that has to be integrated.
pub trait Integrated {
    /// Integrates one impact in each lane. `rebounds` may have fewer. An implementation must be `#[inline(always)]`.
    fn rebounds<R: Real>(lanes: R, impacts: &[&Self], rebounds: &mut [Rebound]);

    #[inline(never)]
    fn rebound(&self) -> Rebound {
        let mut rebound = [Rebound::default()];
        in_one_lane(
            #[inline(always)]
            |lane| Self::rebounds(lane, &[self], &mut rebound),
        );
        rebound[0]
    }
}
