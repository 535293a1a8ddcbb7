//! Twist friction and spring-back: two effects of a cushion's deformation that a contact at one point leaves out.
//!
//! Both are off by default, and act after the model's impact. Camera tracks ask for both; see `docs/physics.md`.

use glam::{DVec2, DVec3};

use crate::sim::model::CushionParams;
use crate::sim::physics::{Rebound, TANGENTIAL_COMPLIANCE, Twist};

/// Floor on the cosine of the contact's angle. It is a divisor, and vanishes for a ball that lands on top of the nose.
const MIN_TILT_COSINE: f64 = 0.5;

pub fn apply(cushion: &CushionParams, before: &Twist, tilt: DVec2, rebound: &mut Rebound) {
    let normal = super::contact::normal(tilt);
    let after = &mut rebound.after;

    // The contact is a patch, and its friction resists spin about the normal.
    let twist = after.surface.dot(normal);
    let twist_lost = (2.5 * cushion.twist_friction * rebound.normal_impulse).min(twist.abs()).copysign(twist);
    after.surface -= twist_lost * normal;
    let heat = 0.4 * twist_lost * (twist - 0.5 * twist_lost);

    // Rubber that was dragged along the rail springs back. The impulse that dragged it shows in the spin about z,
    // which the cloth cannot change. A ball that lands on top of the nose is given none.
    let spin_axis = DVec3::new(0.0, tilt.y, -tilt.x);
    let drag_impulse =
        -0.4 * (after.surface.z + twist_lost * normal.z - before.surface.z) / tilt.x.max(MIN_TILT_COSINE);
    let slip = after.velocity.x + after.surface.dot(spin_axis);
    let work_of = |impulse: f64| impulse * (slip + 0.5 * TANGENTIAL_COMPLIANCE * impulse);
    let mut impulse = cushion.spring_back * drag_impulse;
    let stored = (before.energy() - after.energy()).max(0.0);
    if work_of(impulse) > stored {
        // Rubber cannot hand back more than the impact took. The work is convex in the impulse, so this is enough.
        impulse *= stored / work_of(impulse);
    }
    after.velocity.x += impulse;
    after.surface += 2.5 * impulse * spin_axis;
    let across = (rebound.tangential_impulse * rebound.tangential_impulse - drag_impulse * drag_impulse).max(0.0);
    rebound.tangential_impulse = (across + (drag_impulse + impulse) * (drag_impulse + impulse)).sqrt();
    rebound.loss += heat - work_of(impulse);
}

#[cfg(test)]
mod tests {
    use super::super::impact;
    use super::*;
    use crate::sim::math::random::Random;
    use crate::sim::model::CushionModel;
    use crate::sim::physics::cushion::contact::NoseContact;

    const LEVEL: CushionParams = CushionParams { model: CushionModel::Han, ..CushionParams::DEFAULT };

    fn at(tilt: DVec2) -> NoseContact {
        NoseContact { radius: 0.03, tilt, on_cloth: true }
    }

    #[test]
    fn spring_back_reverses_that_share_of_a_slip_that_stopped() {
        let before = Twist { velocity: DVec3::new(0.1, 1.0, 0.0), surface: DVec3::ZERO };
        let after = impact(&CushionParams { spring_back: 0.3, ..LEVEL }, &before, &at(DVec2::X)).after;
        assert!((after.velocity.x - after.surface.z + 0.3 * 0.1).abs() < 1e-15);
    }

    #[test]
    fn the_tangential_impulse_is_the_size_of_the_whole_friction() {
        let before = Twist { velocity: DVec3::new(0.1, 1.0, 0.0), surface: -0.5 * DVec3::X };
        let rebound = impact(&CushionParams { spring_back: 0.5, ..LEVEL }, &before, &at(DVec2::X));
        assert!((rebound.tangential_impulse - 0.4 * (rebound.after.surface - before.surface).length()).abs() < 1e-15);
    }

    #[test]
    fn twist_friction_takes_its_moment_from_the_spin_and_never_reverses_it() {
        let cushion = CushionParams { twist_friction: 0.01, ..LEVEL };
        for (spin, left) in [(1.0, 1.0 - 2.5 * 0.01 * 1.85), (0.01, 0.0)] {
            let before = Twist { velocity: DVec3::Y, surface: spin * DVec3::Y };
            assert!((impact(&cushion, &before, &at(DVec2::X)).after.surface.y - left).abs() < 1e-15);
        }
    }

    #[test]
    fn the_loss_is_the_energy_that_is_gone() {
        let mut random = Random::new(3, 0);
        for _ in 0..2000 {
            let spring_back = random.between(0.0, 0.5);
            let twist_friction = random.between(0.0, 0.1);
            let velocity = DVec3::new(random.normal(), random.between(0.1, 3.0), 0.0);
            let before = Twist { velocity, surface: DVec3::from_array([(); 3].map(|()| 2.0 * random.normal())) };
            let cushion = CushionParams { spring_back, twist_friction, ..LEVEL };
            let rebound = impact(&cushion, &before, &at(DVec2::new(0.96, 0.28)));
            assert!(rebound.loss > 0.0 && (before.energy() - rebound.after.energy() - rebound.loss).abs() < 1e-13);
        }
    }
}
