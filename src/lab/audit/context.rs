//! What is known of a log before its contacts are looked for.

use glam::DVec2;

use super::cloth::MeasuredCloth;
use super::interval::BallStep;
use super::log::{Log, LogKind};
use super::noise::LogNoise;
use super::table::MeasuredTable;
use crate::sim::model::BallState;

/// What every part of the audit measures against.
pub struct LogContext<'a> {
    pub log: &'a Log,
    pub noise: LogNoise,
    pub cloth: MeasuredCloth,
    pub table: MeasuredTable,
}

impl LogContext<'_> {
    /// A ball's kinetic energy of travel in the plane and of spin, J/kg.
    pub fn energy(&self, state: &BallState) -> f64 {
        let surface = self.table.radius * state.spin;
        0.5 * (state.velocity.truncate().length_squared() + self.cloth.inertia * surface.length_squared())
    }

    /// [`Self::energy`] with that of a ball's height and climb, J/kg. These are counted before a contact and not after,
    /// since a log may have only part of them.
    pub fn energy_with_vertical(&self, state: &BallState) -> f64 {
        let vertical = 0.5 * state.velocity.z * state.velocity.z + self.log.gravity * state.position.z.max(0.0);
        self.energy(state) + vertical
    }

    /// The velocity at which the cloth will leave a ball rolling. No friction at the cloth changes this.
    pub fn once_rolling(&self, state: &BallState) -> DVec2 {
        state.velocity.truncate() - state.slip(self.table.radius) / self.cloth.slip_rate()
    }

    /// How much further a ball has gone than its speed allows, m.
    pub fn excess_travel(&self, step: &BallStep<'_>) -> f64 {
        /// Positions that are logged to the millimetre may be out by this much, m.
        const TOLERANCE: f64 = 0.001;
        /// Between two frames a ball may go this many times as fast as it does at either.
        const SPEED_MARGIN: f64 = 1.2;
        step.from.position.distance(step.to.position)
            - SPEED_MARGIN * step.max_travel()
            - 2.0 * self.noise.position_at(step.speed())
            - TOLERANCE
    }

    /// Whether a ball may be in the air. In a log with no heights, the sign is that the cloth does not slow it at all.
    pub fn may_be_flying(&self, step: &BallStep<'_>, change: DVec2) -> bool {
        if self.log.has_height {
            [step.from, step.to].iter().any(|sample| super::cloth::is_airborne(&sample.state()))
        } else {
            self.cloth.is_unslowed(step.from, change, step.duration(), &self.noise)
        }
    }

    /// The error, beyond the noise, of a velocity that was taken from positions beside a contact or a hop, m/s.
    pub fn derivation_error(&self, speed: f64) -> f64 {
        /// The error at any speed, m/s.
        const FLOOR: f64 = 0.08;
        /// The further error, as a share of the speed.
        const SHARE: f64 = 0.08;
        if self.log.kind == LogKind::Velocities { 0.0 } else { FLOOR + SHARE * speed }
    }

    /// The largest change of velocity that the cloth and the log's noise can explain in a step, m/s.
    pub fn max_free_change(&self, step: &BallStep<'_>) -> f64 {
        self.log.max_cloth_change(step.duration(), step.speed()) + self.noise.velocity(step.speed())
    }

    /// The noise in the velocity of a ball's surface, from that in its velocity and its spin, m/s.
    pub fn surface_noise(&self, speed: f64) -> f64 {
        self.noise.velocity(speed) + self.table.radius * self.noise.spin
    }

    pub fn stops_sliding(&self, step: &BallStep<'_>) -> bool {
        self.cloth.is_sliding(&step.from.state()) && !self.cloth.is_sliding(&step.to.state())
    }

    pub fn ball_name(&self, ball: usize) -> String {
        let id = &self.log.balls[ball].id;
        if id.to_lowercase().contains("ball") { id.clone() } else { format!("ball {id}") }
    }
}
