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

/// The time of the deepest compression.
pub const COMPRESSION_END: f64 = FRAC_PI_2;
/// Keeps `r` finite at the start of an impact without friction, where any slip is gross.
const MAX_INITIAL_SLIP: f64 = 1e12;

/// The tangential problem, which depends on three numbers only.
#[derive(Clone, Copy, Debug)]
pub struct StrongeSolution {
    restitution: f64,
    omega: f64,
    initial_slip: f64,
    pub regime: Regime,
    /// The times between which the contact sticks.
    pub stuck: Interval,
    /// The tangential spring as the contact begins to stick.
    at_stick: Tangential,
    /// +1 if the last slip is forward, -1 if backward.
    final_slip_sign: f64,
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
pub struct StrongeInstant {
    pub normal_force: f64,
    pub normal_impulse: f64,
    pub tangential_force: f64,
    pub tangential_velocity: f64,
    /// The speed of the slider over the cushion: zero while stuck.
    pub sliding_speed: f64,
}

impl StrongeSolution {
    pub fn new(restitution: f64, omega: f64, initial_slip: f64) -> Self {
        /// At zero restitution the spring would unload in no time. This agrees to nine figures, and divides safely.
        const MIN_RESTITUTION: f64 = 1e-9;
        let e = restitution.max(MIN_RESTITUTION);
        let eta2 = B / (omega * omega);
        let late_band = (e * B - eta2 / e).max(0.0);
        let end = (1.0 + e) * FRAC_PI_2;
        let mut solution = Self {
            restitution: e,
            omega,
            initial_slip,
            regime: Regime::GrossSlip,
            stuck: Interval::new(end, end),
            at_stick: Tangential { force: 0.0, velocity: 0.0 },
            final_slip_sign: 1.0,
            last: initial_slip - B * (1.0 + e),
        };
        if initial_slip >= B + late_band {
            return solution;
        }
        let (start, force, impulse) = if initial_slip <= eta2 {
            (0.0, 0.0, 0.0)
        } else if initial_slip <= B {
            let cos = (B - initial_slip) / (B - eta2);
            (acos(cos), (1.0 - cos * cos).sqrt(), 1.0 - cos)
        } else {
            let sin = (initial_slip - B) / late_band;
            (COMPRESSION_END + e * asin(sin), (1.0 - sin * sin).sqrt(), 1.0 + e * sin)
        };
        solution.regime = if initial_slip <= eta2 { Regime::InitialStick } else { Regime::SlipStickSlip };
        solution.stuck.low = start;
        solution.at_stick = Tangential { force, velocity: initial_slip - B * impulse };
        solution.find_end_of_stick();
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
        let Tangential { force, velocity } = self.at_stick;
        Tangential {
            force: force * cos + self.omega / B * velocity * sin,
            velocity: velocity * cos - B / self.omega * force * sin,
        }
    }

    /// Finds where the spring's force meets the fading friction bound, by Newton's method within a bracket.
    fn find_end_of_stick(&mut self) {
        /// The result is stationary in this time, so its error is about the square of this.
        const TIME_TOLERANCE: f64 = 1e-6;
        /// Enough for bisection alone to close the bracket.
        const MAX_ITERATIONS: usize = 60;
        let mut low = self.stuck.low.max(COMPRESSION_END);
        let mut high = self.duration();
        let mut t = high;
        let mut normal = Normal { force: 0.0, rate: -1.0 / self.restitution, impulse: 1.0 + self.restitution };
        let mut spring = self.spring(high);
        self.final_slip_sign = if spring.force > 0.0 { 1.0 } else { -1.0 };
        for _ in 0..MAX_ITERATIONS {
            // The test is signed: the unsigned excess also touches zero where the sticking began.
            let excess = self.final_slip_sign * spring.force - normal.force;
            if excess > 0.0 {
                high = t;
            } else {
                low = t;
            }
            let slope = self.final_slip_sign * spring.velocity * self.omega * self.omega / B - normal.rate;
            let step = excess / slope;
            let tolerance = TIME_TOLERANCE * self.restitution;
            let has_converged = slope > 0.0 && step.abs() < tolerance;
            if has_converged || high - low < tolerance {
                break;
            }
            let newton_stays_in_bracket = slope > 0.0 && t - step > low && t - step < high;
            t = if newton_stays_in_bracket { t - step } else { 0.5 * (low + high) };
            normal = self.normal(t);
            spring = self.spring(t);
        }
        self.stuck.high = t;
        self.last = spring.velocity - self.final_slip_sign * B * (1.0 + self.restitution - normal.impulse);
    }

    pub fn at(&self, t: f64) -> StrongeInstant {
        let Normal { force: normal_force, rate: normal_rate, impulse } = self.normal(t);
        let slipping = |direction: f64, velocity: f64| {
            (direction * normal_force, velocity, velocity - B / (self.omega * self.omega) * direction * normal_rate)
        };
        let (tangential_force, tangential_velocity, sliding_speed) = if t < self.stuck.low
            || self.regime == Regime::GrossSlip
        {
            slipping(1.0, self.initial_slip - B * impulse)
        } else if t <= self.stuck.high {
            let Tangential { force, velocity } = self.spring(t);
            (force, velocity, 0.0)
        } else {
            slipping(self.final_slip_sign, self.last + self.final_slip_sign * B * (1.0 + self.restitution - impulse))
        };
        StrongeInstant { normal_force, normal_impulse: impulse, tangential_force, tangential_velocity, sliding_speed }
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
    pub solution: StrongeSolution,
}

impl StrongeImpact {
    pub fn new(cushion: &CushionParams, before: &Twist, tilt: DVec2) -> Self {
        let normal = super::contact::normal(tilt);
        let (approach, slip) = rigid::approach_and_slip(before, normal);
        let restitution =
            super::contact::falling_restitution(cushion.stronge.restitution, cushion.stronge.restitution_fall, before);
        let friction = cushion.stronge.friction;
        let initial_slip = (slip.length() / (friction * approach)).min(MAX_INITIAL_SLIP);
        let solution = StrongeSolution::new(restitution, cushion.stronge.omega_ratio, initial_slip);
        let slip_scale = if initial_slip > 0.0 { slip.length() / initial_slip } else { 0.0 };
        Self { before: *before, normal, restitution, approach, friction, slip_scale, solution }
    }

    pub fn rebound(&self) -> Rebound {
        let StrongeSolution { regime, initial_slip, last, .. } = self.solution;
        // In gross slip `initial_slip` may be huge, and the difference would lose its figures.
        let change = if regime == Regime::GrossSlip { 1.0 + self.restitution } else { (initial_slip - last) / B };
        rigid::rebound(&self.before, self.normal, self.restitution, change * self.friction * self.approach, regime)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_history_obeys_newton_and_coulomb() {
        for (e, omega, initial_slip) in
            [(0.85, 1.8, 0.5), (0.85, 1.8, 2.0), (0.85, 1.8, 4.0), (0.85, 1.8, 6.0), (0.5, 1.05, 2.0)]
        {
            let solution = StrongeSolution::new(e, omega, initial_slip);
            let step = solution.duration() / 4000.0;
            let moments: Vec<_> = (0..4000).map(|index| solution.at((index as f64 + 0.5) * step)).collect();
            assert!(moments.iter().all(|moment| moment.tangential_force.abs() <= moment.normal_force + 1e-5));
            assert!(moments.iter().all(|moment| moment.tangential_force * moment.sliding_speed >= -1e-9));
            let impulse: f64 = moments.iter().map(|moment| moment.tangential_force * step).sum();
            // The midpoint rule, with one kink in the force.
            assert!((initial_slip - B * impulse - solution.last).abs() < 1e-5);
        }
    }
}
