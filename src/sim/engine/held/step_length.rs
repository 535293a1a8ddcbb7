//! Whether a step of lasting contact is short enough, and for how long its forces stay right.

use glam::DVec3;

use super::contact::{Against, HeldContact};
use super::forces::{HeldForces, NEGLIGIBLE_SPEED};
use crate::sim::engine::detect::HELD_CONTACT_SLOP;
use crate::sim::engine::group::{ContactGroup, GroupMember};
use crate::sim::engine::world::World;
use crate::sim::math::FixedPointGrid;
use crate::sim::model::BallState;

/// How far a contact may sink within a step, and by its end, m. Both are well short of counting as a new contact.
const MAX_SINKING_WITHIN: f64 = 0.1 * HELD_CONTACT_SLOP;
const MAX_SINKING: f64 = 0.01 * HELD_CONTACT_SLOP;
/// The energy that a step may add, as a share of any one ball's. It is a twentieth of what raises an alarm.
const MAX_ENERGY_GAIN: f64 = 5e-11;

impl HeldForces {
    /// Whether the step keeps its gaps open between its ends too, and never raises the energy.
    pub fn is_step_acceptable(&self, world: &World, group: &ContactGroup) -> bool {
        let sinks = |contact: &HeldContact| {
            let after = |share: f64| self.sinking(world, group, contact, share * self.step);
            after(1.0 / 3.0).max(after(2.0 / 3.0)) > MAX_SINKING_WITHIN || after(1.0) > MAX_SINKING
        };
        let gravity = world.params.gravity;
        let energies = group.members.iter().map(|member| member.body.energy(&member.state, gravity));
        let scale = energies.fold(f64::MIN_POSITIVE, f64::max);
        let grid = FixedPointGrid::up_to(4.0 * group.members.len() as f64 * scale);
        let work = |share: f64| -> f64 {
            let of = |member: usize| {
                self.motion(group, member).net_work(&group.members[member].body, gravity, share * self.step)
            };
            (0..self.balls.len()).map(|member| grid.snap(of(member))).sum()
        };
        // The work is a parabola in time, so these bound its fall over any part of the step, to a small factor.
        let fall = (-work(0.25)).max(work(0.75) - work(1.0)).max(-work(1.0));
        !self.contacts.iter().any(sinks) && fall <= MAX_ENERGY_GAIN * scale
    }

    /// Whether a group with a ball off the cloth is holding still.
    pub fn is_balanced(&self, group: &ContactGroup, speed: f64) -> bool {
        let slow = |state: &BallState, radius: f64| state.velocity.length().max(radius * state.spin.length()) < speed;
        let mut loaded = self.balls.iter().zip(&group.members).filter(|(ball, _)| ball.loaded);
        loaded.clone().any(|(ball, _)| !ball.on_cloth)
            && loaded
                .all(|(ball, member)| slow(&member.state, member.body.radius) && slow(&ball.after, member.body.radius))
    }

    /// How long the same forces stay right: until a slip stops or turns, or a contact opens or sinks.
    pub fn steady_time(&self, world: &World, group: &ContactGroup) -> f64 {
        /// Friction between balls depends on their slip, and is taken again after it has changed by this, m/s.
        const MAX_SLIP_CHANGE: f64 = 0.1;
        /// The longest that a step is stretched to, s.
        const MAX_STEP: f64 = 1.0;
        /// The most that a stretched step may let a gap drift, m.
        const MAX_DRIFT: f64 = 2e-11;
        /// Drifts add up, so the deeper a contact is, the less it may sink. At this depth it may not sink at all, m.
        const MAX_DEPTH: f64 = 3e-7;
        let is_any_unloaded = self.balls.iter().any(|ball| ball.is_held() && !ball.loaded);
        let mut steps = if self.converged && !is_any_unloaded { MAX_STEP / self.step } else { 0.0 };
        for (ball, GroupMember { state, body, .. }) in
            self.balls.iter().zip(&group.members).filter(|(ball, _)| ball.loaded)
        {
            let slip = [state, &ball.after].map(|state| state.slip(body.radius).extend(0.0));
            let side = [state, &ball.after].map(|state| DVec3::Z * state.spin.z * body.radius);
            steps = steps.min(steady_steps(slip)).min(steady_steps(side));
            if ball.rolling_share(state, self.step) > 0.0 {
                steps = steps.min(steady_steps([state.velocity, ball.after.velocity]));
            }
            if !ball.on_cloth || ball.after.velocity.z != 0.0 {
                return 0.0;
            }
        }
        for contact in self.contacts.iter().filter(|contact| contact.normal_impulse > 0.0) {
            let (_, before) = contact.approach_and_slip(group, |member| group.members[member].state);
            let (_, after) = contact.approach_and_slip(group, |member| self.balls[member].after);
            steps = steps.min(steady_steps([before, after]));
            if matches!(contact.against, Against::Ball(_)) {
                steps = steps.min(MAX_SLIP_CHANGE / before.distance(after));
            }
        }
        let mut time = steps * self.step;
        let drifts = |contact: &HeldContact, time: f64| {
            let sinking = self.sinking(world, group, contact, time);
            let sinks = sinking > MAX_DRIFT * (1.0 + contact.gap / MAX_DEPTH).clamp(0.0, 1.0);
            let opens = contact.normal_impulse > 0.0 && sinking < -MAX_DRIFT;
            sinks || opens
        };
        while time > self.step && self.contacts.iter().any(|contact| drifts(contact, time)) {
            time /= 3.0;
        }
        time
    }
}

/// For how many steps a vector that friction opposes keeps its direction, given its values at a step's two ends.
fn steady_steps([before, after]: [DVec3; 2]) -> f64 {
    /// Friction's direction is taken again once the vector has turned by this, rad.
    const MAX_TURN: f64 = 0.01;
    let size = before.length();
    let change = after - before;
    if size < NEGLIGIBLE_SPEED {
        return f64::INFINITY;
    }
    let along = change.dot(before) / size;
    let to_stop = if along < 0.0 { size / -along } else { f64::INFINITY };
    to_stop.min(MAX_TURN * size / (change - before * (along / size)).length())
}
