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
use crate::sim::physics::cue::Grip;

/// The cue is withdrawn after this many of a lone ball's contact times. A push into a whole rack lasts under 1.8.
const LONGEST: f64 = 2.0;
/// Once the force has fallen, it can rise again by this factor.
const MOST_RECOVERY: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Tip {
    pub grip: Grip,
    /// No ball leaves the cue faster than this, m/s.
    pub fastest_ball: f64,
    /// The longest step that follows the spring, s.
    pub step: f64,
    /// Along the cue so far, N s.
    pub impulse: f64,
    /// Done on the ball so far, J.
    pub work: f64,
    cue_mass: f64,
    /// The cue's before the stroke.
    speed: f64,
    stiffness: f64,
    damping: f64,
    deflection: f64,
    time_left: f64,
    last_force: f64,
    most_force: f64,
}

impl Tip {
    /// How long the tip stays on a lone ball that is hit in the centre, s.
    pub fn contact_time(strike: &Strike, params: &Params) -> f64 {
        params.cue.contact_time * pow(strike.speed, -0.2)
    }

    /// The strike's speed and the cue's contact time must be above zero.
    pub fn new(strike: &Strike, ball_mass: f64, params: &Params) -> Self {
        let cue = &params.cue;
        let grip = Grip::new(strike, ball_mass, params);
        let central_mass = ball_mass * cue.mass / (ball_mass + cue.mass);
        let stiffness = 1.25 * central_mass * pow(HERTZ_TIME / cue.contact_time, 2.5);
        let contact_time = Self::contact_time(strike, params);
        let ratio = hertz::damping_ratio(cue.restitution);
        Self {
            grip,
            fastest_ball: 2.0 * strike.speed * central_mass / ball_mass,
            step: contact_time / (STEPS_PER_CONTACT * hertz::caution(ratio)),
            impulse: 0.0,
            work: 0.0,
            cue_mass: cue.mass,
            speed: strike.speed,
            stiffness,
            damping: hertz::damping(ratio, ball_mass / grip.compliance, stiffness),
            deflection: 0.0,
            time_left: LONGEST * contact_time,
            last_force: 0.0,
            most_force: f64::INFINITY,
        }
    }

    /// One step's impulse along the cue, N s. `None` once the tip has let go.
    pub fn push(&mut self, ball: &Twist, step: f64) -> Option<f64> {
        let cue_speed = self.speed - self.impulse / self.cue_mass;
        let approach = cue_speed - (ball.velocity + ball.surface.cross(self.grip.arm)).dot(self.grip.along);
        self.deflection = (self.deflection + approach * step).max(0.0);
        let force = hertz::force(self.stiffness, self.damping, self.deflection, approach).min(self.most_force);
        if force < self.last_force {
            self.most_force = self.most_force.min(MOST_RECOVERY * force);
        }
        self.last_force = force;
        let push = force * step.min(self.time_left).max(0.0);
        self.time_left -= step;
        self.impulse += push.max(0.0);
        (push > 0.0).then_some(push)
    }

    /// Counts the work of a push, at the ball's mean motion over its step.
    pub fn count_work(&mut self, push: f64, ball: &Twist) {
        self.work += push * self.grip.thrust.dot(ball.velocity + ball.surface.cross(self.grip.arm));
    }
}
