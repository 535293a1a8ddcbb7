//! Whether a step of lasting contact is short enough, and for how long its forces stay right.

use glam::{DVec2, DVec3};

use super::contact::{Against, Contact};
use super::forces::{Forces, NEGLIGIBLE};
use crate::sim::engine::detect::HELD_CONTACT_SLOP;
use crate::sim::engine::group::{Group, Member};
use crate::sim::engine::world::World;
use crate::sim::math::Grid;
use crate::sim::model::BallState;

/// How far a contact may sink within a step, and by its end, m. Both are well short of counting as a new contact.
const MOST_SINKING_WITHIN: f64 = 0.1 * HELD_CONTACT_SLOP;
const MOST_SINKING: f64 = 0.01 * HELD_CONTACT_SLOP;
/// The energy that a step may add, as a share of any one ball's. It is a twentieth of what raises an alarm.
const MOST_GAIN: f64 = 5e-11;

impl Forces {
    /// Whether the step keeps its gaps open between its ends too, and never raises the energy.
    pub fn is_sound(&self, world: &World, group: &Group) -> bool {
        let sinks = |contact: &Contact| {
            let after = |share: f64| self.sinking(world, group, contact, share * self.step);
            after(1.0 / 3.0).max(after(2.0 / 3.0)) > MOST_SINKING_WITHIN || after(1.0) > MOST_SINKING
        };
        let gravity = world.params.gravity;
        let energies = group.members.iter().map(|member| member.body.energy(&member.state, gravity));
        let scale = energies.fold(f64::MIN_POSITIVE, f64::max);
        let grid = Grid::up_to(4.0 * group.members.len() as f64 * scale);
        let work = |share: f64| -> f64 {
            let of = |member: usize| {
                self.motion(group, member).net_work(&group.members[member].body, gravity, share * self.step)
            };
            (0..self.balls.len()).map(|member| grid.snap(of(member))).sum()
        };
        // The work is a parabola in time, so these bound its fall over any part of the step, to a small factor.
        let fall = (-work(0.25)).max(work(0.75) - work(1.0)).max(-work(1.0));
        !self.contacts.iter().any(sinks) && fall <= MOST_GAIN * scale
    }

    /// Whether a group with a ball off the cloth is holding still.
    pub fn is_balanced(&self, group: &Group, speed: f64) -> bool {
        let slow = |state: &BallState, radius: f64| state.velocity.length().max(radius * state.spin.length()) < speed;
        let mut loaded = self.balls.iter().zip(&group.members).filter(|(ball, _)| ball.loaded);
        loaded.clone().any(|(ball, _)| !ball.on_cloth)
            && loaded
                .all(|(ball, member)| slow(&member.state, member.body.radius) && slow(&ball.after, member.body.radius))
    }

    /// How long the same forces stay right: until a slip stops or turns, or a contact opens or sinks.
    pub fn steady_time(&self, world: &World, group: &Group) -> f64 {
        /// Friction between balls depends on their slip, and is taken again after it has changed by this, m/s.
        const SLIP_CHANGE: f64 = 0.1;
        const LONGEST: f64 = 1.0;
        /// The most that a stretched step may let a gap drift, m.
        const DRIFT: f64 = 2e-11;
        /// Drifts add up, so the deeper a contact is, the less it may sink. At this depth it may not sink at all, m.
        const DEEPEST: f64 = 3e-7;
        let in_passing = self.balls.iter().any(|ball| ball.is_held() && !ball.loaded);
        let mut steps = if self.converged && !in_passing { LONGEST / self.step } else { 0.0 };
        for (ball, Member { state, body, .. }) in self.balls.iter().zip(&group.members).filter(|(ball, _)| ball.loaded)
        {
            let flat = |vector: DVec2| vector.extend(0.0);
            let slip = [state, &ball.after].map(|state| flat(state.slip(body.radius)));
            steps = steps
                .min(steady_steps(slip))
                .min(steady_steps([state, &ball.after].map(|state| DVec3::Z * state.spin.z * body.radius)));
            if ball.rolling_share(state, self.step) > 0.0 {
                steps = steps.min(steady_steps([state.velocity, ball.after.velocity]));
            }
            if !ball.on_cloth || ball.after.velocity.z != 0.0 {
                return 0.0;
            }
        }
        let loaded = || self.contacts.iter().filter(|contact| contact.push > 0.0);
        for contact in loaded() {
            let (_, before) = contact.approach_and_slip(group, |member| group.members[member].state);
            let (_, after) = contact.approach_and_slip(group, |member| self.balls[member].after);
            steps = steps.min(steady_steps([before, after]));
            if matches!(contact.against, Against::Ball(_)) {
                steps = steps.min(SLIP_CHANGE / before.distance(after));
            }
        }
        let mut time = steps * self.step;
        let drifts = |contact: &Contact, time: f64| {
            let sinking = self.sinking(world, group, contact, time);
            sinking > DRIFT * (1.0 + contact.gap / DEEPEST).clamp(0.0, 1.0) || (contact.push > 0.0 && sinking < -DRIFT)
        };
        while time > self.step && self.contacts.iter().any(|contact| drifts(contact, time)) {
            time /= 3.0;
        }
        time
    }
}

/// For how many steps a vector that friction opposes keeps its direction, given its values at a step's two ends.
fn steady_steps([before, after]: [DVec3; 2]) -> f64 {
    /// In radians.
    const TURN: f64 = 0.01;
    let size = before.length();
    let change = after - before;
    if size < NEGLIGIBLE {
        return f64::INFINITY;
    }
    let along = change.dot(before) / size;
    let to_stop = if along < 0.0 { size / -along } else { f64::INFINITY };
    to_stop.min(TURN * size / (change - before * (along / size)).length())
}
