//! The cue's tip as one more spring in a cluster, for a stroke that meets a ball before the tip has let go.
//!
//! The cue is a free mass that moves along its axis. The spring is of the same kind as those between balls, so on a
//! lone ball it gives what [`cue::strike`](crate::sim::physics::cue::strike) does.
//!
//! A second hit is not simulated. So that the result has no step where one long push becomes two, a tip that has all
//! but let go cannot take a firm hold again, and the cue is withdrawn after a set time.

use super::hertz::{self, HERTZ_TIME, STEPS_PER_CONTACT};
use crate::sim::math::pow;
use crate::sim::model::{Params, Strike};
use crate::sim::physics::Twist;
use crate::sim::physics::cue::TipGrip;

/// The cue is withdrawn after this many of a lone ball's contact times. A push into a whole rack lasts under 1.8.
const MAX_CONTACT_TIMES: f64 = 2.0;
/// Once the force has fallen, it can rise again by this factor.
const MAX_FORCE_RECOVERY: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Tip {
    pub grip: TipGrip,
    /// No ball leaves the cue faster than this, m/s.
    pub max_ball_speed: f64,
    /// The longest step that follows the spring, s.
    pub step: f64,
    /// The impulse along the cue so far, N s.
    pub impulse: f64,
    /// The work done on the ball so far, J.
    pub work: f64,
    cue_mass: f64,
    initial_speed: f64,
    stiffness: f64,
    damping: f64,
    deflection: f64,
    time_left: f64,
    last_force: f64,
    max_force: f64,
}

impl Tip {
    /// How long the tip stays on a lone ball that is hit in the centre, s.
    pub fn contact_time(strike: &Strike, params: &Params) -> f64 {
        params.cue.contact_time * pow(strike.speed, -0.2)
    }

    /// The strike's speed and the cue's contact time must be above zero.
    pub fn new(strike: &Strike, ball_mass: f64, params: &Params) -> Self {
        let cue = &params.cue;
        let grip = TipGrip::new(strike, ball_mass, params);
        let reduced_mass = ball_mass * cue.mass / (ball_mass + cue.mass);
        let stiffness = 1.25 * reduced_mass * pow(HERTZ_TIME / cue.contact_time, 2.5);
        let contact_time = Self::contact_time(strike, params);
        let ratio = hertz::damping_ratio(cue.restitution);
        Self {
            grip,
            max_ball_speed: 2.0 * strike.speed * reduced_mass / ball_mass,
            step: contact_time / (STEPS_PER_CONTACT * hertz::step_divisor(ratio)),
            impulse: 0.0,
            work: 0.0,
            cue_mass: cue.mass,
            initial_speed: strike.speed,
            stiffness,
            damping: hertz::damping(ratio, ball_mass / grip.compliance, stiffness),
            deflection: 0.0,
            time_left: MAX_CONTACT_TIMES * contact_time,
            last_force: 0.0,
            max_force: f64::INFINITY,
        }
    }

    /// One step's impulse along the cue, N s. `None` once the tip has let go.
    pub fn push(&mut self, ball: &Twist, step: f64) -> Option<f64> {
        let cue_speed = self.initial_speed - self.impulse / self.cue_mass;
        let approach = cue_speed - (ball.velocity + ball.surface.cross(self.grip.arm)).dot(self.grip.along);
        self.deflection = (self.deflection + approach * step).max(0.0);
        let force = hertz::force(self.stiffness, self.damping, self.deflection, approach).min(self.max_force);
        if force < self.last_force {
            self.max_force = self.max_force.min(MAX_FORCE_RECOVERY * force);
        }
        self.last_force = force;
        let impulse = force * step.min(self.time_left).max(0.0);
        self.time_left -= step;
        self.impulse += impulse.max(0.0);
        (impulse > 0.0).then_some(impulse)
    }

    /// Adds the work of one step's impulse, at the ball's mean motion over its step.
    pub fn add_work(&mut self, impulse: f64, ball: &Twist) {
        self.work += impulse * self.grip.thrust.dot(ball.velocity + ball.surface.cross(self.grip.arm));
    }
}
