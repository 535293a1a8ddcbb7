//! What is known of a log before its contacts are looked for.

use glam::DVec2;

use super::cloth::Cloth;
use super::interval::Step;
use super::log::{Evidence, Log};
use super::noise::Noise;
use super::table::Table;
use crate::sim::model::BallState;

/// What every part of the audit measures against.
pub struct LogContext<'a> {
    pub log: &'a Log,
    pub noise: Noise,
    pub cloth: Cloth,
    pub table: Table,
}

impl LogContext<'_> {
    /// Of its travel in the plane and its spin, for each unit of mass.
    pub fn energy(&self, state: &BallState) -> f64 {
        0.5 * state.velocity.truncate().length_squared() + 0.2 * (self.table.radius * state.spin).length_squared()
    }

    /// Of its height and its climb. It is counted before a contact and not after, since a log may have only part of it.
    pub fn vertical_energy(&self, state: &BallState) -> f64 {
        0.5 * state.velocity.z * state.velocity.z + self.log.gravity * state.position.z.max(0.0)
    }

    /// The velocity at which the cloth will have it roll. No friction at the cloth changes this.
    pub fn once_rolling(&self, state: &BallState) -> DVec2 {
        state.velocity.truncate() - 2.0 / 7.0 * state.slip(self.table.radius)
    }

    /// How much further a ball has gone than its speed allows, m.
    pub fn leap(&self, step: &Step<'_>) -> f64 {
        const LEAST: f64 = 0.001;
        step.from.position.distance(step.to.position)
            - 1.2 * step.reach()
            - 2.0 * self.noise.place(step.speed())
            - LEAST
    }

    /// In a log with no heights, a ball that the cloth does not slow at all may be in the air.
    pub fn may_be_flying(&self, step: &Step<'_>, change: DVec2) -> bool {
        if self.log.has_height {
            [step.from, step.to].iter().any(|sample| super::cloth::is_airborne(&sample.state()))
        } else {
            self.cloth.is_unslowed(step.from, change, step.duration(), &self.noise)
        }
    }

    /// What a velocity may be out by, beyond the noise, for having been taken from positions beside a contact or a hop.
    pub fn blur(&self, speed: f64) -> f64 {
        if self.log.evidence == Evidence::Velocities { 0.0 } else { 0.08 + 0.08 * speed }
    }

    pub fn name(&self, ball: usize) -> String {
        format!("ball {}", self.log.balls[ball].id)
    }
}
