//! Another program's stroke, which is known by the motion that it gives the ball.

use glam::{DVec2, DVec3};

use crate::sim::math::degrees_of;
use crate::sim::model::{Scene, Strike};
use crate::sim::physics::{Twist, cue};

/// Sets a ball off with exactly this motion along the cloth.
pub fn set_moving(scene: &mut Scene, ball: usize, motion: &Twist) {
    scene.balls[ball].velocity = motion.velocity;
    scene.balls[ball].spin = motion.surface / scene.body(ball).radius;
}

/// Gives a ball this motion by a stroke of our cue, so that it can be tuned. The scene must be flat. Motion that no cue
/// gives is set directly.
pub fn strike(scene: &mut Scene, ball: usize, motion: &Twist) {
    let mut struck = scene.clone();
    let stroke = level_stroke(scene, ball, motion);
    struck.params.cue.miscue_limit = struck.params.cue.miscue_limit.max(stroke.tip().length());
    struck.strike = Some(stroke);
    if struck.validate().is_ok() {
        *scene = struck;
    } else {
        set_moving(scene, ball, motion);
    }
}

/// Finds the level stroke that gives a motion, by fixed-point iteration on the tip's offset. The tip gives the side
/// spin and the roll along the path. The spin that is left, as of a raised cue, becomes the stroke's `roll`.
fn level_stroke(scene: &Scene, ball: usize, wanted: &Twist) -> Strike {
    /// Each iteration gains about a digit.
    const ITERATIONS: usize = 40;
    /// Leftover surface speed below this share of the ball's speed is only rounding.
    const MIN_ROLL: f64 = 1e-12;
    let outcome = |stroke: &Strike| cue::strike(stroke, scene.body(ball).mass, &scene.params).after;
    // Without squirt, this is the tip's offset in radii.
    let offset_of = |motion: &Twist| {
        let (forward, speed) = motion.velocity.truncate().normalize_and_length();
        DVec2::new(motion.surface.z, motion.surface.truncate().dot(forward.perp())) / (2.5 * speed)
    };
    let mut stroke = Strike { ball, speed: 1.0, ..Strike::default() };
    for _ in 0..ITERATIONS {
        let tip = stroke.tip() + offset_of(wanted) - offset_of(&outcome(&stroke));
        stroke.side = tip.x;
        stroke.top = tip.y;
    }
    let unit_velocity = outcome(&stroke).velocity.truncate();
    stroke.speed = wanted.velocity.length() / unit_velocity.length();
    stroke.aim_deg = degrees_of(wanted.velocity.truncate()) - degrees_of(unit_velocity);
    let given = outcome(&stroke);
    let leftover = (wanted.surface - given.surface).cross(DVec3::Z).truncate() / given.velocity.length();
    if leftover.length() > MIN_ROLL {
        stroke.roll = leftover.length();
        stroke.roll_deg = degrees_of(leftover);
    }
    stroke
}
