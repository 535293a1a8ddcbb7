//! One ball in a group of lasting contacts, and the cloth's response to what they do to it.

use glam::DVec3;

use crate::sim::engine::group::GroupMember;
use crate::sim::model::BallState;
use crate::sim::physics::cloth::Cloth;

#[derive(Clone, Copy, Debug)]
pub struct HeldBall {
    pub cloth: Cloth,
    pub on_cloth: bool,
    /// Whether any contact pushes the ball.
    pub loaded: bool,
    /// Whether a contact has just had to stop the ball closing, and would have to again.
    pub was_stopped: bool,
    pub contact_count: f64,
    pub impulse: DVec3,
    pub spin_impulse: DVec3,
    pub after: BallState,
}

impl HeldBall {
    /// Whether the ball follows the step, and not its own free motion.
    ///
    /// A ball that was stopped may need no force over a whole step and yet close again within microseconds, as when
    /// it is about to stop. The step smooths that over; letting go would meet the same contact thousands of times.
    pub fn is_held(&self) -> bool {
        self.loaded || (self.was_stopped && self.on_cloth)
    }

    /// The share of a step that is left once the cloth has stopped the slip. Rolling resistance acts for that long.
    pub fn rolling_share(&self, state: &BallState, step: f64) -> f64 {
        let cloth = &self.cloth;
        1.0 - state.slip(cloth.radius).length() / (3.5 * cloth.slide_friction * cloth.gravity * step)
    }

    /// The state after a step under the contacts' impulses, gravity and the cloth.
    pub fn respond(&self, GroupMember { body, state, .. }: &GroupMember, step: f64, may_lift: bool) -> BallState {
        let cloth = &self.cloth;
        let mut after = body.pushed(state, self.impulse, self.spin_impulse);
        after.velocity.z -= cloth.gravity * step;
        if !self.on_cloth {
            // A ball that lies on others would spin for ever on its points of contact, so it gets the cloth's decay.
            after.spin -= after.spin.clamp_length_max(cloth.spin_decay * step);
            return after;
        }
        let load = (-after.velocity.z).max(0.0);
        let friction = (after.slip(body.radius) / -3.5).clamp_length_max(cloth.slide_friction * load);
        let mut velocity_change = friction;
        let mut spin_change = friction.perp() * (-2.5 / body.radius);
        let rolling = self.rolling_share(state, step);
        if rolling > 0.0 {
            let resistance = rolling * cloth.roll_deceleration(state.velocity.length()) / cloth.gravity * load;
            let slowing = -cloth.rolling_velocity(&after).clamp_length_max(resistance);
            velocity_change += slowing;
            spin_change += cloth.rolling_spin(slowing);
        }
        after.velocity += velocity_change.extend(if may_lift { load } else { -after.velocity.z });
        let decay = cloth.spin_deceleration(state, step) * step;
        after.spin += spin_change.extend(-after.spin.z.clamp(-decay, decay));
        after
    }
}
