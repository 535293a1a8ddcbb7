//! The time of first contact.
//!
//! The gap between convex shapes is a convex function of their offset, so it never falls below its tangent:
//! gap(t + τ) ≥ gap + n·v τ + n·a τ²/2. Advancing to the root of that parabola can never step over a contact, and
//! converges as fast as Newton's method. Most pairs are dismissed by the first parabola. No quartic is formed, so
//! equal accelerations, parallel paths and grazes need no special case.

use glam::{DVec2, DVec3};

use crate::sim::math::descent_time;
use crate::sim::model::{Body, Boundary, BoundaryPart, Line, Motion};

/// Bodies this close are touching, m. It is above the rounding of any position, and below any physical effect.
pub const TOUCH_DISTANCE: f64 = 1e-9;
/// Touching bodies that close faster than this collide at once, m/s.
pub const MIN_CLOSING_SPEED: f64 = 1e-6;
/// A contact counts once it is this much deeper than it began, m.
///
/// That one rule separates a ball pressed against a rail, which gets there in a microsecond, from one that rolls along
/// it, which never does. It also guarantees that time moves on.
pub const CONTACT_SLOP: f64 = 1e-12;
/// The slop of contacts that a held step has provided for, m. It is larger, as the step follows curves by chords.
pub const HELD_CONTACT_SLOP: f64 = 1e-8;

/// The level that a gap must fall to and the slop in that, m, or `None` if the contact is immediate.
#[inline]
fn contact_level(gap: f64, rate: f64, held: bool) -> Option<(f64, f64)> {
    let slop = if held && gap < HELD_CONTACT_SLOP { HELD_CONTACT_SLOP } else { CONTACT_SLOP };
    (gap > TOUCH_DISTANCE || rate > -MIN_CLOSING_SPEED).then_some((gap.min(0.0) - slop, slop))
}

/// `probe` gives the gap, and the velocity and acceleration along its normal, after some seconds.
#[inline(always)]
fn first_contact(horizon: f64, held: bool, probe: impl Fn(f64) -> [f64; 3]) -> Option<f64> {
    /// The time reached after this many is still safe. Nothing is found to touch there, and the search resumes.
    const MAX_ITERATIONS: usize = 200;
    let [mut gap, mut rate, mut acceleration] = probe(0.0);
    let Some((level, slop)) = contact_level(gap, rate, held) else { return Some(0.0) };
    let mut elapsed = 0.0;
    for _ in 0..MAX_ITERATIONS {
        elapsed += descent_time(gap - level, rate, acceleration);
        if elapsed > horizon || elapsed == f64::INFINITY {
            return None;
        }
        [gap, rate, acceleration] = probe(elapsed);
        if gap - level < 0.5 * slop {
            break;
        }
    }
    Some(elapsed)
}

/// Whether a point stays more than `distance` to one side of the origin until `horizon`, as seen along its velocity.
///
/// The offset to that side changes only by the acceleration, and so is extreme at the two ends. This takes no root,
/// and dismisses most of what the box round a long diagonal path lets through.
#[inline]
pub fn passes_wide([offset, velocity, acceleration]: [DVec2; 3], distance: f64, horizon: f64) -> bool {
    let first = velocity.perp_dot(offset);
    let last = first + velocity.perp_dot(acceleration) * (0.5 * horizon * horizon);
    let min_squared = (distance + HELD_CONTACT_SLOP) * (distance + HELD_CONTACT_SLOP) * velocity.length_squared();
    (first * last > 0.0) & (first * first > min_squared) & (last * last > min_squared)
}

/// When two balls touch, given the offset between their centres and its derivatives.
#[inline]
pub fn ball_ball([offset, velocity, acceleration]: [DVec3; 3], distance: f64, horizon: f64, held: bool) -> Option<f64> {
    if passes_wide([offset.truncate(), velocity.truncate(), acceleration.truncate()], distance, horizon) {
        return None;
    }
    ball_point([offset, velocity, acceleration], distance, horizon, held)
}

/// When a moving point first comes within `distance` of the origin.
#[inline]
pub fn ball_point(
    [offset, velocity, acceleration]: [DVec3; 3],
    distance: f64,
    horizon: f64,
    held: bool,
) -> Option<f64> {
    first_contact(horizon, held, |elapsed| {
        let offset = offset + (velocity + acceleration * (0.5 * elapsed)) * elapsed;
        let length = offset.length();
        let inverse = 1.0 / length;
        [length - distance, offset.dot(velocity + acceleration * elapsed) * inverse, offset.dot(acceleration) * inverse]
    })
}

/// When a ball at any height touches any part of a cushion.
pub fn ball_part(motion: &Motion, body: &Body, boundary: &Boundary, part: BoundaryPart, horizon: f64) -> Option<f64> {
    if let BoundaryPart::Nose(index) = part {
        let nose = &boundary.noses[index];
        let start = &motion.start;
        let path = [start.position.truncate() - nose.centre, start.velocity.truncate(), motion.acceleration.truncate()];
        if passes_wide(path, nose.radius + Boundary::reach(body), horizon) {
            return None;
        }
    }
    first_contact(horizon, motion.held, |elapsed| {
        let gap = boundary.gap(part, motion.position_after(elapsed), body);
        let normal = gap.normal();
        [gap.distance, normal.dot(motion.velocity_after(elapsed)), normal.dot(motion.acceleration)]
    })
}

/// When a ball on the cloth touches a straight wall. Here the parabola is the gap itself.
#[inline]
pub fn ball_wall(motion: &Motion, radius: f64, wall: &Line, horizon: f64) -> Option<f64> {
    let start = motion.start.position.truncate();
    let [height, rate, acceleration] = height_over(motion, wall);
    let gap = height - radius;
    let elapsed = if gap > TOUCH_DISTANCE || (height > 0.0 && wall.spans(start)) {
        contact_level(gap, rate, motion.held).map_or(0.0, |(level, _)| descent_time(gap - level, rate, acceleration))
    } else {
        // Beyond the wall's end, or behind it. A ball that comes round the end meets the nose there first.
        descent_time(gap.max(if gap > -HELD_CONTACT_SLOP { 0.0 } else { gap }) + CONTACT_SLOP, rate, acceleration)
    };
    (elapsed <= horizon && wall.spans(motion.position_after(elapsed).truncate())).then_some(elapsed)
}

/// When a ball's centre crosses a line from the front.
#[inline]
pub fn crossing(motion: &Motion, line: &Line, horizon: f64) -> Option<f64> {
    let [height, rate, acceleration] = height_over(motion, line);
    let elapsed = descent_time(if height > -TOUCH_DISTANCE { height.max(0.0) } else { height }, rate, acceleration);
    (elapsed <= horizon && line.spans(motion.position_after(elapsed).truncate())).then_some(elapsed)
}

/// The centre's distance in front of a line, and its derivatives.
#[inline]
fn height_over(motion: &Motion, line: &Line) -> [f64; 3] {
    let normal = line.normal();
    let height = line.height(motion.start.position.truncate());
    [height, normal.dot(motion.start.velocity.truncate()), normal.dot(motion.acceleration.truncate())]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::math::random::Random;

    #[test]
    fn grazes_are_found_and_near_misses_are_not() {
        const DISTANCE: f64 = 0.05715;
        let mut random = Random::new(1, 0);
        for _ in 0..20_000 {
            // Built backwards from the closest approach, which is along y at time `t`, curving away or straight.
            let t = random.between(0.05, 1.0);
            let speed = random.between(0.5, 5.0);
            let acceleration = DVec3::new(random.between(-0.4, 0.0), random.between(0.0, 2.0), 0.0);
            let velocity = speed * DVec3::X - acceleration * t;
            for (clearance, hits) in [(-1e-10, true), (1e-12, false)] {
                let offset = (DISTANCE + clearance) * DVec3::Y - (velocity + acceleration * (0.5 * t)) * t;
                let found = ball_ball([offset, velocity, acceleration], DISTANCE, 1.1, false);
                assert_eq!(found.is_some(), hits);
                assert!(found.is_none_or(|time| (time - t).abs() < 1e-5));
            }
        }
    }
}
