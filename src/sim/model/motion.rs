//! Motion at constant acceleration, which is what every run is made of.

use glam::DVec3;

use super::{BallState, MotionState};

/// A stretch of motion at constant acceleration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub state: MotionState,
    /// Whether lasting contacts shape this motion, and not the cloth alone.
    pub held: bool,
    pub start: BallState,
    pub acceleration: DVec3,
    pub spin_rate: DVec3,
}

impl Motion {
    /// Motion with no acceleration.
    #[inline(always)]
    pub fn uniform(state: MotionState, start: BallState) -> Self {
        Self { state, held: false, start, acceleration: DVec3::ZERO, spin_rate: DVec3::ZERO }
    }

    #[inline]
    pub fn position_after(&self, elapsed: f64) -> DVec3 {
        self.start.position + (self.start.velocity + self.acceleration * (0.5 * elapsed)) * elapsed
    }

    #[inline]
    pub fn velocity_after(&self, elapsed: f64) -> DVec3 {
        self.start.velocity + self.acceleration * elapsed
    }

    #[inline(always)]
    pub fn after(&self, elapsed: f64) -> BallState {
        let mut spin = self.start.spin + self.spin_rate * elapsed;
        // The cloth stops vertical spin but cannot reverse it.
        if !self.held && spin.z * self.start.spin.z < 0.0 {
            spin.z = 0.0;
        }
        BallState { position: self.position_after(elapsed), velocity: self.velocity_after(elapsed), spin }
    }
}

/// Energy taken from a ball other than by an impact, J.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Work {
    /// Work done by the force that resists travel.
    pub travel: f64,
    /// Work done by the torque that resists vertical spin.
    pub spin: f64,
}

impl Work {
    pub const NONE: Self = Self::on_travel(0.0);

    pub const fn on_travel(travel: f64) -> Self {
        Self { travel, spin: 0.0 }
    }

    pub fn total(self) -> f64 {
        self.travel + self.spin
    }
}
