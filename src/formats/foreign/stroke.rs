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

/// The same as a stroke of our cue, so that it can be tuned. The scene must be flat. Motion that no cue gives is set
/// directly.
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

/// The tip gives the side spin and the roll along the path. The spin that is left, as of a raised cue, is `roll`.
fn level_stroke(scene: &Scene, ball: usize, wanted: &Twist) -> Strike {
    /// Each round gains about a digit.
    const ROUNDS: usize = 40;
    let outcome = |stroke: &Strike| cue::strike(stroke, scene.body(ball).mass, &scene.params).after;
    // Without squirt, this is the tip's offset in radii.
    let offset_of = |motion: &Twist| {
        let (forward, speed) = motion.velocity.truncate().normalize_and_length();
        DVec2::new(motion.surface.z, motion.surface.truncate().dot(forward.perp())) / (2.5 * speed)
    };
    let mut stroke = Strike { ball, speed: 1.0, ..Strike::default() };
    for _ in 0..ROUNDS {
        let tip = stroke.tip() + offset_of(wanted) - offset_of(&outcome(&stroke));
        stroke.side = tip.x;
        stroke.top = tip.y;
    }
    let unit = outcome(&stroke).velocity.truncate();
    stroke.speed = wanted.velocity.length() / unit.length();
    stroke.aim_deg = degrees_of(wanted.velocity.truncate()) - degrees_of(unit);
    let given = outcome(&stroke);
    let left = (wanted.surface - given.surface).cross(DVec3::Z).truncate() / given.velocity.length();
    if left.length() > 1e-12 {
        stroke.roll = left.length();
        stroke.roll_deg = degrees_of(left);
    }
    stroke
}
