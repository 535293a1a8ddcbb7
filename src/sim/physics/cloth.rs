//! Free motion: sliding, rolling, spinning and flight. In each the acceleration is constant.

use glam::{DVec2, DVec3};

use super::TANGENTIAL_COMPLIANCE;
use crate::sim::math::descent_time;
use crate::sim::model::{BallState, Body, Motion, MotionState, Params, Work};

/// A slip or a speed below this is rounding left over from a transition, m/s.
const REST_SPEED: f64 = 1e-11;

impl Motion {
    /// Work done against the cloth.
    ///
    /// Each term is the law's force times the distance it acts through, so that the energy balance checks the motion.
    pub fn work(&self, body: &Body, elapsed: f64) -> Work {
        let deceleration = self.acceleration.length();
        let travel = match self.state {
            MotionState::Sliding => {
                let mean_slip =
                    self.start.slip(body.radius).length() - 0.5 * TANGENTIAL_COMPLIANCE * deceleration * elapsed;
                body.mass * deceleration * mean_slip * elapsed
            }
            // The rolling moment slows the rotation too, which makes the mass count 7/5 times.
            MotionState::Rolling => {
                1.4 * body.mass * deceleration * (self.start.velocity.length() - 0.5 * deceleration * elapsed) * elapsed
            }
            _ => 0.0,
        };
        let spin = self.start.spin.z.abs();
        let decay = self.spin_rate.z.abs();
        let spinning = if decay > 0.0 { elapsed.min(spin / decay) } else { 0.0 };
        Work { travel, spin: body.inertia() * decay * (spin - 0.5 * decay * spinning) * spinning }
    }

    /// Work done against every force but gravity, J, where several contacts share a ball.
    pub fn net_work(&self, body: &Body, gravity: f64, elapsed: f64) -> f64 {
        let midway = self.after(0.5 * elapsed);
        let force = body.mass * (self.acceleration + gravity * DVec3::Z);
        -(force.dot(midway.velocity) + body.inertia() * self.spin_rate.dot(midway.spin)) * elapsed
    }
}

/// The cloth's constants for one body, with that body's friction factor applied.
#[derive(Clone, Copy, Debug)]
pub struct Cloth {
    pub radius: f64,
    pub gravity: f64,
    pub slide_friction: f64,
    pub roll_friction: f64,
    pub roll_friction_rise: f64,
    pub spin_decay: f64,
    pub spin_decay_relief: f64,
    pub spin_creep: f64,
    pub spin_slip: f64,
}

impl Cloth {
    #[inline(always)]
    pub fn under(body: &Body, params: &Params) -> Self {
        Self {
            radius: body.radius,
            gravity: params.gravity,
            slide_friction: params.cloth.slide_friction * body.friction,
            roll_friction: params.cloth.roll_friction * body.friction,
            roll_friction_rise: params.cloth.roll_friction_rise * body.friction,
            spin_decay: params.cloth.spin_decay,
            spin_decay_relief: params.cloth.spin_decay_relief,
            spin_creep: params.cloth.spin_creep,
            spin_slip: params.cloth.spin_slip,
        }
    }

    #[inline(always)]
    pub fn classify(&self, ball: &BallState) -> MotionState {
        if !ball.is_on_cloth(self.radius) {
            MotionState::Airborne
        } else if ball.slip(self.radius).length_squared() > REST_SPEED * REST_SPEED {
            MotionState::Sliding
        } else if ball.velocity.length_squared() > REST_SPEED * REST_SPEED {
            MotionState::Rolling
        } else if (ball.spin.z * self.radius).abs() > REST_SPEED {
            MotionState::Spinning
        } else {
            MotionState::Resting
        }
    }

    /// How a free ball moves from here, and for how many seconds.
    #[inline(always)]
    pub fn motion(&self, ball: &BallState) -> (Motion, f64) {
        let state = self.classify(ball);
        let mut motion = Motion::uniform(state, *ball);

        let duration = match state {
            MotionState::Airborne => {
                motion.acceleration.z = -self.gravity;
                descent_time((ball.position.z - self.radius).max(0.0), ball.velocity.z, -self.gravity)
            }
            MotionState::Sliding => {
                // Friction opposes the slip, whose direction stays fixed. It slows the centre at μg and spins the
                // surface up at 5μg/2.
                let slip = ball.slip(self.radius);
                let deceleration = self.slide_friction * self.gravity;
                let slip_speed = slip.length();
                let acceleration = slip * (-deceleration / slip_speed);
                motion.acceleration = acceleration.extend(0.0);
                motion.spin_rate = (acceleration.perp() * (-2.5 / self.radius)).extend(0.0);
                slip_speed / (TANGENTIAL_COMPLIANCE * deceleration)
            }
            MotionState::Rolling => {
                let speed = ball.velocity.length();
                let end_speed = self.rolling_end_speed(speed, ball.spin.z);
                let deceleration = self.roll_deceleration(0.5 * (speed + end_speed));
                let acceleration = ball.velocity.truncate() * (-deceleration / speed);
                motion.acceleration = acceleration.extend(0.0);
                motion.spin_rate = self.rolling_spin(acceleration).extend(0.0);
                (speed - end_speed) / deceleration
            }
            MotionState::Spinning => {
                motion.start = BallState { spin: ball.spin.z * DVec3::Z, ..BallState::at_rest(ball.position) };
                motion.spin_rate.z = -self.spin_decay.copysign(ball.spin.z);
                -ball.spin.z / motion.spin_rate.z
            }
            _ => {
                motion.start = BallState::at_rest(ball.position);
                f64::INFINITY
            }
        };
        if matches!(state, MotionState::Sliding | MotionState::Rolling) && ball.spin.z != 0.0 {
            let decay = if self.has_variable_spin_decay() {
                self.spin_deceleration(&motion.after(0.5 * duration), duration)
            } else {
                self.spin_decay
            };
            motion.spin_rate.z = -decay.copysign(ball.spin.z);
        }
        (motion, duration)
    }

    /// Whether the decay of vertical spin depends on the ball's speed or slip.
    #[inline]
    fn has_variable_spin_decay(&self) -> bool {
        self.spin_decay_relief + self.spin_creep + self.spin_slip > 0.0
    }

    /// The mean decay of a ball's vertical spin over the next `duration`, if it keeps its speed and slip, rad/s².
    ///
    /// The cloth's patch has one friction to share between twisting and whatever else crosses it. So
    /// a side surface speed w decays at the full rate times w / (w + crossing).
    #[inline]
    pub fn spin_deceleration(&self, ball: &BallState, duration: f64) -> f64 {
        let speed = ball.velocity.length();
        let full = self.spin_decay / (1.0 + self.spin_decay_relief * speed);
        let crossing = self.spin_creep * speed + self.spin_slip * ball.slip(self.radius).length();
        if crossing == 0.0 {
            return full;
        }
        // The law is taken at the middle of the time, where w solves a quadratic.
        let side = self.radius * ball.spin.z.abs();
        let half_sum = 0.5 * (side - crossing - 0.5 * self.radius * full * duration);
        let midway = (half_sum + (half_sum * half_sum + side * crossing).sqrt()).max(0.5 * side);
        full * midway / (midway + crossing)
    }

    /// The state as a free motion runs out, with the quantity that vanishes there set to exactly zero.
    #[inline(always)]
    pub fn finish(&self, motion: &Motion, elapsed: f64) -> BallState {
        let mut ball = motion.after(elapsed);
        let start = &motion.start;
        let rolling_velocity = match motion.state {
            MotionState::Sliding => self.rolling_velocity(start),
            MotionState::Rolling if self.rolling_end_speed(start.velocity.length(), start.spin.z) > 0.0 => {
                ball.velocity.truncate()
            }
            MotionState::Rolling => DVec2::ZERO,
            MotionState::Airborne => {
                ball.position.z = self.radius;
                return ball;
            }
            _ => return BallState::at_rest(ball.position),
        };
        ball.velocity = rolling_velocity.extend(0.0);
        ball.spin = self.rolling_spin(rolling_velocity).extend(ball.spin.z);
        ball
    }

    /// The velocity at which a sliding ball will roll, whatever the friction.
    #[inline]
    pub fn rolling_velocity(&self, ball: &BallState) -> DVec2 {
        ball.velocity.truncate() - ball.slip(self.radius) * (1.0 / TANGENTIAL_COMPLIANCE)
    }

    /// The horizontal spin of a ball that rolls at `velocity`.
    #[inline]
    pub fn rolling_spin(&self, velocity: DVec2) -> DVec2 {
        velocity.perp() * (1.0 / self.radius)
    }

    #[inline]
    pub fn roll_deceleration(&self, speed: f64) -> f64 {
        (self.roll_friction + self.roll_friction_rise * speed) * self.gravity
    }

    /// The speed at which a rolling segment ends, m/s. Friction that depends on speed is followed in stretches, each at
    /// the friction of its middle.
    #[inline]
    fn rolling_end_speed(&self, speed: f64, spin: f64) -> f64 {
        /// A stretch ends at this share of its starting speed, so that friction changes little within it.
        const SHARE_KEPT: f64 = 0.75;
        /// A further loss of speed in each stretch, which makes the number of stretches finite, m/s.
        const MIN_SPEED_LOSS: f64 = 0.1;
        if self.roll_friction_rise + self.spin_decay_relief + self.spin_creep == 0.0 {
            return 0.0;
        }
        let by_spin = speed - self.roll_deceleration(speed) * self.steady_spin_time(speed, spin);
        (SHARE_KEPT * speed - MIN_SPEED_LOSS).max(by_spin).max(0.0)
    }

    /// For how long one rate will do for the decay of a rolling ball's spin, s.
    #[inline]
    fn steady_spin_time(&self, speed: f64, spin: f64) -> f64 {
        /// The change in the rate that is let pass, as a share of the full rate.
        const MAX_RATE_CHANGE: f64 = 0.05;
        /// Time added to each stretch, which keeps the number of stretches small, s.
        const MIN_DURATION: f64 = 0.3;
        let side = self.radius * spin.abs();
        let crossing = self.spin_creep * speed;
        if side * crossing == 0.0 {
            return f64::INFINITY;
        }
        let sum = side + crossing;
        MIN_DURATION + MAX_RATE_CHANGE * sum * sum * sum / (side * crossing * self.radius * self.spin_decay)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pool() -> (Body, Cloth) {
        let body = Body::new(&Params::DEFAULT, None);
        (body, Cloth::under(&body, &Params::DEFAULT))
    }

    #[test]
    fn a_stun_shot_rolls_after_two_sevenths_of_its_speed_is_lost() {
        let (body, cloth) = pool();
        let ball = BallState { velocity: 2.0 * DVec3::X, ..BallState::at_rest(body.radius * DVec3::Z) };
        let (motion, duration) = cloth.motion(&ball);
        // Closed form on both sides, so only rounding separates them.
        assert!((motion.after(duration).velocity.x - 10.0 / 7.0).abs() < 1e-15);
        assert!(motion.after(duration).slip(body.radius).length() < 1e-15);
        assert_eq!(cloth.classify(&cloth.finish(&motion, duration)), MotionState::Rolling);
    }

    #[test]
    fn friction_does_as_much_work_as_the_ball_had_energy() {
        let (body, cloth) = pool();
        let position = body.radius * DVec3::Z;
        let mut ball = BallState { position, velocity: DVec3::new(0.3, -0.1, 0.0), spin: DVec3::new(8.0, -5.0, 90.0) };
        let energy = body.energy(&ball, 9.81);
        let mut work = 0.0;
        let mut states = vec![];
        while !ball.is_still() {
            let (motion, duration) = cloth.motion(&ball);
            work += motion.work(&body, duration).total();
            states.push(motion.state);
            ball = cloth.finish(&motion, duration);
        }
        assert_eq!(states, [MotionState::Sliding, MotionState::Rolling, MotionState::Spinning]);
        assert!((work - energy).abs() < 1e-15);
    }
}
