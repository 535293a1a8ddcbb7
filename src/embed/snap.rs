//! Rounds places to whole steps without making balls overlap.
//!
//! This is the one place where a ball is moved, and it is outside the simulation.

use glam::DVec2;

use crate::error::{Error, Result};
use crate::sim::model::{Body, Boundary, STEPS_PER_METRE, from_steps, to_steps};

/// The overlap that is allowed, m. Balls exactly in touch can seem to overlap by the rounding of a decimal.
const OVERLAP_TOLERANCE: f64 = 1e-12;
/// How far a round moves a ball, m. It is small enough that a ball stops at the first whole step that frees it.
const NUDGE_DISTANCE: f64 = 0.25 / STEPS_PER_METRE;
/// The rounds of nudging after which the balls count as wedged. A frozen rack needs a few dozen.
const MAX_ROUNDS: usize = 4000;
/// The farthest that a ball can be nudged, m. Balls that this cannot bring together need no test.
const MAX_DISPLACEMENT: f64 = NUDGE_DISTANCE * MAX_ROUNDS as f64;

/// The nearest legal layout. Only balls that rounding would put into something are moved by more than the rounding.
///
/// Each round nudges all such balls at once, from one shared state, so a symmetric layout stays symmetric.
pub fn snap(balls: &[(DVec2, Body)], boundary: &Boundary) -> Result<Vec<[i32; 2]>> {
    let pairs = (0..balls.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let is_near = |&[first, second]: &[usize; 2]| {
        let (a, body_a) = &balls[first];
        let (b, body_b) = &balls[second];
        a.distance(*b) < body_a.contact_distance(body_b) + 2.0 * MAX_DISPLACEMENT
    };
    let neighbours: Vec<_> = pairs.filter(is_near).collect();
    let mut places: Vec<DVec2> = balls.iter().map(|(place, _)| *place).collect();
    for _ in 0..MAX_ROUNDS {
        let centre = |ball: usize| from_steps(to_steps(places[ball])).extend(balls[ball].1.radius);
        let mut pushes = vec![DVec2::ZERO; balls.len()];
        let mut is_legal = true;
        let mut push = |ball: usize, towards: DVec2| {
            pushes[ball] += towards.normalize_or_zero();
            is_legal = false;
        };
        for &[first, second] in &neighbours {
            let apart = centre(second) - centre(first);
            if apart.length() < balls[first].1.contact_distance(&balls[second].1) - OVERLAP_TOLERANCE {
                // One ball can come to rest right on top of another.
                let away = apart.truncate().normalize_or(DVec2::X);
                push(first, -away);
                push(second, away);
            }
        }
        for (ball, (place, body)) in balls.iter().enumerate() {
            if boundary.intrusion(centre(ball), body) == f64::INFINITY {
                push(ball, -*place);
            } else {
                boundary.near(centre(ball), body, -OVERLAP_TOLERANCE, |_, gap| push(ball, gap.outward));
            }
        }
        if is_legal {
            return Ok(places.into_iter().map(to_steps).collect());
        }
        for (place, push) in places.iter_mut().zip(pushes) {
            *place += NUDGE_DISTANCE * push.clamp_length_max(1.0);
        }
    }
    Err(Error::invalid(
        "balls",
        "they are wedged so tightly that no layout in whole steps holds them; leave them some room",
    ))
}
