//! Stronge's compliant impact (*Impact Mechanics*), in closed form.
//!
//! A normal spring, stiffer by 1/e² while it unloads, works beside a tangential spring in series with a Coulomb
//! slider. Time `t` is in radians of the normal spring. `F` is the normal force and `P` its impulse, `f` the
//! tangential force over μ, and `r` the tangential velocity of the contact over μ times the approach speed.
//! Then dr/dt = -B f, where df/dt = r/η² while stuck and f = ±F while slipping.
//!
//! The solution usually quoted is wrong when eΩ < 1, where the last slip can be forward and gross slip starts at B.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};

use crate::sim::math::{Interval, acos, asin, sincos};
use crate::sim::model::{CushionParams, Regime};
use crate::sim::physics::{Rebound, TANGENTIAL_COMPLIANCE as B, Twist, rigid};

/// The deepest point.
pub const COMPRESSION_END: f64 = FRAC_PI_2;

/// The tangential problem, which depends on three numbers only.
#[derive(Clone, Copy, Debug)]
pub struct Solution {
    restitution: f64,
    omega: f64,
    initial: f64,
    pub regime: Regime,
    /// The times between which the contact sticks.
    pub stuck: Interval,
    /// As it begins to stick.
    grip: Tangential,
    /// +1 if the last slip is forward, -1 if backward.
    last_slip: f64,
    /// `r` at separation.
    pub last: f64,
}

/// `f` and `r`.
#[derive(Clone, Copy, Debug)]
struct Tangential {
    force: f64,
    velocity: f64,
}

/// `F`, its rate, and `P`.
struct Normal {
    force: f64,
    rate: f64,
    impulse: f64,
}

/// The contact at one moment, without dimensions.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub normal_force: f64,
    pub normal_impulse: f64,
    pub tangential_force: f64,
    pub tangential_velocity: f64,
    /// Of the slider over the cushion: zero while stuck.
    pub sliding_speed: f64,
}

impl Solution {
    pub fn new(restitution: f64, omega: f64, initial: f64) -> Self {
        /// At zero the spring would unload in no time; this is the same to nine figures, and divides safely.
        const LEAST_RESTITUTION: f64 = 1e-9;
        let e = restitution.max(LEAST_RESTITUTION);
        let eta2 = B / (omega * omega);
        let late_band = (e * B - eta2 / e).max(0.0);
        let end = (1.0 + e) * FRAC_PI_2;
        let mut solution = Self {
            restitution: e,
            omega,
            initial,
            regime: Regime::GrossSlip,
            stuck: Interval::new(end, end),
            grip: Tangential { force: 0.0, velocity: 0.0 },
            last_slip: 1.0,
            last: initial - B * (1.0 + e),
        };
        if initial >= B + late_band {
            return solution;
        }
        let (start, force, impulse) = if initial <= eta2 {
            (0.0, 0.0, 0.0)
        } else if initial <= B {
            let cos = (B - initial) / (B - eta2);
            (acos(cos), (1.0 - cos * cos).sqrt(), 1.0 - cos)
        } else {
            let sin = (initial - B) / late_band;
            (COMPRESSION_END + e * asin(sin), (1.0 - sin * sin).sqrt(), 1.0 + e * sin)
        };
        solution.regime = if initial <= eta2 { Regime::InitialStick } else { Regime::SlipStickSlip };
        solution.stuck.low = start;
        solution.grip = Tangential { force, velocity: initial - B * impulse };
        solution.slip_again();
        solution
    }

    pub fn duration(&self) -> f64 {
        (1.0 + self.restitution) * FRAC_PI_2
    }

    fn normal(&self, t: f64) -> Normal {
        if t < COMPRESSION_END {
            let (sin, cos) = sincos(t);
            Normal { force: sin, rate: cos, impulse: 1.0 - cos }
        } else {
            let (sin, cos) = sincos((t - COMPRESSION_END) / self.restitution);
            Normal { force: cos, rate: -sin / self.restitution, impulse: 1.0 + self.restitution * sin }
        }
    }

    /// The tangential spring while the contact is stuck.
    fn spring(&self, t: f64) -> Tangential {
        let (sin, cos) = sincos(self.omega * (t - self.stuck.low));
        let Tangential { force, velocity } = self.grip;
        Tangential {
            force: force * cos + self.omega / B * velocity * sin,
            velocity: velocity * cos - B / self.omega * force * sin,
        }
    }

    /// Finds where the spring's force meets the fading friction bound, by Newton's method within a bracket.
    fn slip_again(&mut self) {
        /// The result is stationary in this time, so its error is about the square of this.
        const TIME_TOLERANCE: f64 = 1e-6;
        const BUDGET: usize = 60;
        let mut low = self.stuck.low.max(COMPRESSION_END);
        let mut high = self.duration();
        let mut t = high;
        let mut normal = Normal { force: 0.0, rate: -1.0 / self.restitution, impulse: 1.0 + self.restitution };
        let mut spring = self.spring(high);
        self.last_slip = if spring.force > 0.0 { 1.0 } else { -1.0 };
        for _ in 0..BUDGET {
            // The test is signed: the unsigned excess also touches zero where the sticking began.
            let excess = self.last_slip * spring.force - normal.force;
            if excess > 0.0 {
                high = t;
            } else {
                low = t;
            }
            let slope = self.last_slip * spring.velocity * self.omega * self.omega / B - normal.rate;
            let step = excess / slope;
            let tolerance = TIME_TOLERANCE * self.restitution;
            if (slope > 0.0 && step.abs() < tolerance) || high - low < tolerance {
                break;
            }
            t = if slope > 0.0 && t - step > low && t - step < high { t - step } else { 0.5 * (low + high) };
            normal = self.normal(t);
            spring = self.spring(t);
        }
        self.stuck.high = t;
        self.last = spring.velocity - self.last_slip * B * (1.0 + self.restitution - normal.impulse);
    }

    pub fn at(&self, t: f64) -> Moment {
        let Normal { force: normal_force, rate: normal_rate, impulse } = self.normal(t);
        let slipping = |direction: f64, velocity: f64| {
            (direction * normal_force, velocity, velocity - B / (self.omega * self.omega) * direction * normal_rate)
        };
        let (tangential_force, tangential_velocity, sliding_speed) =
            if t < self.stuck.low || self.regime == Regime::GrossSlip {
                slipping(1.0, self.initial - B * impulse)
            } else if t <= self.stuck.high {
                let Tangential { force, velocity } = self.spring(t);
                (force, velocity, 0.0)
            } else {
                slipping(self.last_slip, self.last + self.last_slip * B * (1.0 + self.restitution - impulse))
            };
        Moment { normal_force, normal_impulse: impulse, tangential_force, tangential_velocity, sliding_speed }
    }
}

/// One ball's impact: the solution, and the scales that give it dimensions.
pub struct StrongeImpact {
    before: Twist,
    normal: DVec3,
    restitution: f64,
    pub approach: f64,
    pub friction: f64,
    /// The speed that `r` is measured in.
    pub slip_scale: f64,
    pub solution: Solution,
}

impl StrongeImpact {
    pub fn new(cushion: &CushionParams, before: &Twist, tilt: DVec2) -> Self {
        let normal = super::contact::normal(tilt);
        let (approach, slip) = rigid::approach_and_slip(before, normal);
        let restitution =
            super::contact::falling_restitution(cushion.stronge.restitution, cushion.stronge.restitution_fall, before);
        let friction = cushion.stronge.friction;
        // Without friction any slip is gross, and the cap keeps the ratio finite.
        let initial = (slip.length() / (friction * approach)).min(1e12);
        let solution = Solution::new(restitution, cushion.stronge.omega_ratio, initial);
        let slip_scale = if initial > 0.0 { slip.length() / initial } else { 0.0 };
        Self { before: *before, normal, restitution, approach, friction, slip_scale, solution }
    }

    pub fn rebound(&self) -> Rebound {
        let Solution { regime, initial, last, .. } = self.solution;
        // In gross slip `initial` may be huge, and the difference would lose its figures.
        let change = if regime == Regime::GrossSlip { 1.0 + self.restitution } else { (initial - last) / B };
        rigid::rebound(&self.before, self.normal, self.restitution, change * self.friction * self.approach, regime)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_history_obeys_newton_and_coulomb() {
        for (e, omega, initial) in
            [(0.85, 1.8, 0.5), (0.85, 1.8, 2.0), (0.85, 1.8, 4.0), (0.85, 1.8, 6.0), (0.5, 1.05, 2.0)]
        {
            let solution = Solution::new(e, omega, initial);
            let step = solution.duration() / 4000.0;
            let moments: Vec<_> = (0..4000).map(|index| solution.at((index as f64 + 0.5) * step)).collect();
            assert!(moments.iter().all(|moment| moment.tangential_force.abs() <= moment.normal_force + 1e-5));
            assert!(moments.iter().all(|moment| moment.tangential_force * moment.sliding_speed >= -1e-9));
            let impulse: f64 = moments.iter().map(|moment| moment.tangential_force * step).sum();
            // The midpoint rule, with one kink in the force.
            assert!((initial - B * impulse - solution.last).abs() < 1e-5);
        }
    }
}
