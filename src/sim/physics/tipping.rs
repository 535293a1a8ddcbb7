//! A ball that tips over the slate's edge at a pocket.
//!
//! The edge is a straight line. It pushes the ball along the normal n, from the edge to the centre, and carries the
//! cloth's Coulomb friction. A ball whose speed across the edge is over √(gR) leaves it at once. A slower one pivots
//! until the push falls to zero.
//!
//! That motion has no constant acceleration, so it is taken in short steps that have. In each, the push is along the
//! normal at the step's start, and is just enough to end the step one radius from the edge. Friction is what would end
//! the slip by then, as far as Coulomb's limit allows. This is first-order in the step, and errs by losing energy.

use glam::DVec3;

use super::TANGENTIAL_COMPLIANCE;
use crate::sim::model::{BallState, Motion, MotionState};

/// The length of a step, s. A slow ball turns about the edge by e-fold in 0.06 s.
pub const STEP: f64 = 0.0005;

#[derive(Clone, Copy)]
pub struct SlateEdge {
    /// The direction of the edge.
    pub along: DVec3,
    pub radius: f64,
    pub gravity: f64,
    pub friction: f64,
}

impl SlateEdge {
    fn across(&self, vector: DVec3) -> DVec3 {
        vector - self.along * self.along.dot(vector)
    }

    /// Whether a ball that touches the edge, and moves along its own surface there, is pressed against it.
    pub fn supports(&self, offset: DVec3, velocity: DVec3) -> bool {
        self.gravity * offset.z > self.across(velocity).length_squared()
    }

    /// One step of a ball whose centre is at `offset` from the edge.
    pub fn step(&self, state: &BallState, offset: DVec3, duration: f64) -> Motion {
        /// The push and the friction depend a little on each other. Each pass gains several digits.
        const PASSES: usize = 5;
        let weight = -self.gravity * DVec3::Z;
        let normal = offset.normalize();
        let slip_at = |velocity: DVec3| {
            let contact = velocity - self.radius * state.spin.cross(normal);
            contact - normal * normal.dot(contact)
        };
        let [mut push, mut friction, mut brake] = [DVec3::ZERO; 3];
        for _ in 0..PASSES {
            let unpushed = weight + brake + friction;
            let unpushed_end = offset + duration * self.across(state.velocity + 0.5 * duration * unpushed);
            let height = unpushed_end.dot(normal);
            let aside_squared = unpushed_end.length_squared() - height * height;
            let lift = ((self.radius * self.radius - aside_squared).max(0.0).sqrt() - height).max(0.0);
            push = normal * (2.0 * lift / (duration * duration));

            let free_slip = slip_at(state.velocity + duration * (weight + brake));
            friction =
                (-free_slip / (TANGENTIAL_COMPLIANCE * duration)).clamp_length_max(self.friction * push.length());

            let end_velocity = state.velocity + duration * (weight + brake + push + friction);
            let end_slip = free_slip + TANGENTIAL_COMPLIANCE * duration * friction;
            let powers = [friction.dot(slip_at(state.velocity)), push.dot(end_velocity) + friction.dot(end_slip)];
            brake = brake_against([state.velocity, end_velocity], powers);
        }
        Motion {
            state: MotionState::Airborne,
            held: true,
            start: *state,
            acceleration: weight + push + friction + brake,
            spin_rate: -2.5 * normal.cross(friction) / self.radius,
        }
    }
}

/// The least deceleration that cancels any power which the edge would give at a step's two ends. It gives some if it
/// must lift a ball that an impact has found a hair inside the circle, and the ball's own speed then pays for that.
fn brake_against(velocities: [DVec3; 2], powers: [f64; 2]) -> DVec3 {
    let direction = (velocities[0] + velocities[1]).normalize_or_zero();
    let speeds = velocities.map(|velocity| velocity.dot(direction));
    let needed = (0..2).filter(|&end| speeds[end] > 0.0).map(|end| powers[end] / speeds[end]);
    -direction * needed.fold(0.0, f64::max)
}
