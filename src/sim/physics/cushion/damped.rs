//! The rule of game tutorials: scale each component. It is here to be compared with, not to be believed.

use glam::DVec3;

use crate::sim::model::CushionParams;
use crate::sim::physics::{Rebound, Twist};

pub(super) fn restitution(cushion: &CushionParams, before: &Twist) -> f64 {
    let rule = &cushion.damped;
    let factor = rule.factor - rule.factor_fall * before.velocity.length();
    rule.restitution * factor.max(rule.factor_floor.min(rule.factor))
}

pub(super) fn impact(cushion: &CushionParams, before: &Twist) -> Rebound {
    let rule = &cushion.damped;
    let after = Twist {
        velocity: before.velocity * DVec3::new(rule.keep_along, -restitution(cushion, before), 1.0),
        surface: before.surface * DVec3::new(rule.keep_roll, rule.keep_roll, 1.0),
    };
    let impulse = after.velocity - before.velocity;
    let turn = after.surface - before.surface;
    let work = 0.5 * impulse.dot(before.velocity + after.velocity) + 0.2 * turn.dot(before.surface + after.surface);
    Rebound {
        after,
        normal_impulse: -impulse.y,
        tangential_impulse: impulse.x.abs(),
        loss: -work,
        ..Rebound::default()
    }
}
