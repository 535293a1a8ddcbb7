//! A game's engine as a hobbyist would write it, with a fixed step, and the faults that can be planted in it. It shares
//! no code with ours.

use glam::{DVec2, DVec3};

use crate::sim::math::heading;
use crate::sim::math::random::Random;
use crate::track::{BallTrack, Sample, Track};

pub const RADIUS: f64 = 0.033;
/// Half of the table's length and width, which match no preset, m.
pub const HALF_SIZE: DVec2 = DVec2::new(1.1, 0.6);
pub const SLIDING: f64 = 1.7;
pub const ROLLING: f64 = 0.13;
pub const SPIN_DECAY: f64 = 8.0;
pub const RESTITUTION: f64 = 0.92;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    LivelyRails,
    LivelyBalls,
    DeadRail,
    LostMomentum,
    ReversedTorque,
    NoTorque,
    ReversedFriction,
    ReversedBallTorque,
    ReversedCloth,
    GhostBalls,
    MissingRail,
    Teleport,
    VelocityJump,
    SpinJump,
    EarlyRest,
    Jitter,
    SlowBouncesDie,
    SetClearOfRails,
}

#[derive(Clone, Copy)]
struct Ball {
    place: DVec2,
    velocity: DVec2,
    spin: DVec3,
}

pub struct Game {
    pub fault: Option<Fault>,
    /// Steps a second.
    pub rate: u32,
    /// Steps from one logged frame to the next.
    pub steps_per_frame: u32,
    /// Whether a ball is moved out of what it has sunk into.
    pub pushes_out: bool,
    /// Decimals in the log.
    pub decimals: u8,
    /// The log's noise, as the standard deviation of a velocity, m/s.
    pub noise: f64,
    pub strokes: usize,
}

/// What happened in a game, to check an audit against.
#[derive(Default)]
pub struct Truth {
    pub contacts: Vec<f64>,
    /// The times at which the fault acted.
    pub faults: Vec<f64>,
}

impl Game {
    pub fn sound(rate: u32, steps_per_frame: u32) -> Self {
        Self { fault: None, rate, steps_per_frame, pushes_out: false, decimals: 5, noise: 0.0, strokes: 1 }
    }

    pub fn play(&self, seed: u64) -> (Track, Truth) {
        let mut random = Random::new(seed, 0);
        let resting = |x: f64, y: f64| Ball { place: DVec2::new(x, y), velocity: DVec2::ZERO, spin: DVec3::ZERO };
        let mut balls = [-0.6, 0.0, 0.6].map(|x| resting(x + random.between(-0.2, 0.2), random.between(-0.4, 0.4)));
        let mut ball_tracks = ["cue", "1", "2"].map(|id| BallTrack { id: id.into(), samples: Vec::new() });
        let mut truth = Truth::default();
        let step = 1.0 / f64::from(self.rate);
        let mut strokes = 0;
        let mut still_for = 0.0;
        for tick in 0..30 * self.rate * self.strokes as u32 {
            let t = f64::from(tick) * step;
            if tick % self.steps_per_frame == 0 {
                for (ball_track, ball) in ball_tracks.iter_mut().zip(&balls) {
                    ball_track.samples.push(self.sample(t, ball, &mut random));
                }
            }
            let is_still = balls.iter().all(|ball| ball.velocity == DVec2::ZERO && ball.spin == DVec3::ZERO);
            still_for = if is_still { still_for + step } else { 0.0 };
            if still_for > 0.2 {
                if strokes == self.strokes {
                    break;
                }
                strokes += 1;
                let aim = heading(random.between(-1.5, 1.5)).rotate((balls[1].place - balls[0].place).normalize());
                let speed = random.between(2.0, 4.0);
                balls[0].velocity = aim * speed;
                balls[0].spin =
                    (aim.perp() * random.between(-0.5, 1.0)).extend(random.between(-1.0, 1.0)) * speed / RADIUS;
            }
            self.advance(&mut balls, t + step, step, &mut truth);
        }
        (Track::new("0".into(), ball_tracks.into()), truth)
    }

    fn sample(&self, t: f64, ball: &Ball, random: &mut Random) -> Sample {
        let scale = crate::sim::math::pow(10.0, self.decimals.into());
        let mut logged =
            |value: f64, noise: f64| ((value + noise * self.noise * random.normal()) * scale).round() / scale;
        let position = DVec2::from(ball.place.to_array().map(|value| logged(value, 0.02)));
        let velocity = DVec2::from(ball.velocity.to_array().map(|value| logged(value, 1.0))).extend(f64::NAN);
        let spin = DVec3::from(ball.spin.to_array().map(|value| logged(value, 1.0 / RADIUS)));
        Sample { velocity, spin, ..Sample::new(logged(t, 0.0), position) }
    }

    /// Whether `fault` is the planted one, which is then recorded as having acted.
    fn has(&self, fault: Fault, t: f64, truth: &mut Truth) -> bool {
        truth.faults.extend((self.fault == Some(fault)).then_some(t));
        self.fault == Some(fault)
    }

    fn advance(&self, balls: &mut [Ball; 3], t: f64, step: f64, truth: &mut Truth) {
        for ball in balls.iter_mut() {
            self.cloth(ball, t, step, truth);
            ball.place += ball.velocity * step;
            for outward in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
                self.rail(ball, outward, t, truth);
            }
        }
        for pair in [[0, 1], [0, 2], [1, 2]] {
            self.collide(balls.get_disjoint_mut(pair).unwrap(), t, truth);
        }
        let is_in_the_open =
            |ball: &Ball| (ball.place.abs() + 0.2).cmplt(HALF_SIZE).all() && ball.velocity.length() > 0.2;
        let is_apart = balls[1..].iter().all(|other| other.place.distance(balls[0].place) > 0.25);
        if t > 0.8 && truth.faults.is_empty() && is_in_the_open(&balls[0]) && is_apart {
            if self.has(Fault::Teleport, t, truth) {
                balls[0].place.y += 0.02;
            } else if self.has(Fault::VelocityJump, t, truth) {
                balls[0].velocity *= 1.0 - 0.4 / balls[0].velocity.length();
            } else if self.has(Fault::SpinJump, t, truth) {
                balls[0].spin.z += 15.0;
            }
        }
    }

    fn cloth(&self, ball: &mut Ball, t: f64, step: f64, truth: &mut Truth) {
        let (direction, slip) = (ball.velocity + RADIUS * ball.spin.truncate().perp()).normalize_and_length();
        let (heading, speed) = ball.velocity.normalize_and_length();
        let side = (ball.spin.z.abs() - SPIN_DECAY * step).max(0.0).copysign(ball.spin.z);
        let roll = if slip > 1e-9 {
            let push = -direction * (SLIDING * step).min(slip / 3.5);
            let sense = if t < 1.0 && self.has(Fault::ReversedCloth, t, truth) { -1.0 } else { 1.0 };
            ball.velocity += push;
            ball.spin.truncate() - sense * 2.5 * push.perp() / RADIUS
        } else {
            let slowed = speed - ROLLING * step;
            let speed = if speed > 0.0 && slowed < 0.01 && self.has(Fault::Jitter, t, truth) {
                -0.01
            } else if slowed < 0.005 || ((0.2..0.3).contains(&slowed) && self.has(Fault::EarlyRest, t, truth)) {
                0.0
            } else {
                slowed
            };
            ball.velocity = heading * speed;
            ball.velocity.perp() / RADIUS
        };
        ball.spin = roll.extend(side);
    }

    fn rail(&self, ball: &mut Ball, outward: DVec2, t: f64, truth: &mut Truth) {
        let depth = outward.dot(ball.place) - outward.abs().dot(HALF_SIZE) + RADIUS;
        let approach = outward.dot(ball.velocity);
        if depth <= 0.0 || approach <= 0.0 || (outward == DVec2::X && t > 0.7 && self.has(Fault::MissingRail, t, truth))
        {
            return;
        }
        truth.contacts.push(t);
        let restitution = match () {
            () if self.has(Fault::LivelyRails, t, truth) && truth.contacts.len().is_multiple_of(3) => 1.2,
            () if outward == DVec2::Y && self.has(Fault::DeadRail, t, truth) => 0.5,
            () if approach < 0.7 && self.has(Fault::SlowBouncesDie, t, truth) => 0.0,
            () => 0.8,
        };
        let normal = (1.0 + restitution) * approach;
        let along = outward.perp();
        let slip = along.dot(ball.velocity) + RADIUS * ball.spin.z;
        let mut friction = -(slip / 3.5).clamp(-0.2 * normal, 0.2 * normal);
        if self.has(Fault::ReversedFriction, t, truth) {
            friction *= -0.5;
        }
        let turn = match () {
            () if self.has(Fault::ReversedTorque, t, truth) => -1.0,
            () if self.has(Fault::NoTorque, t, truth) => 0.0,
            () => 1.0,
        };
        ball.velocity += friction * along - normal * outward;
        ball.spin.z += turn * 2.5 * friction / RADIUS;
        if self.has(Fault::SetClearOfRails, t, truth) {
            ball.place -= (depth + 0.03) * outward;
        } else if self.pushes_out {
            ball.place -= depth * outward;
        }
    }

    fn collide(&self, [first, second]: [&mut Ball; 2], t: f64, truth: &mut Truth) {
        let (line, distance) = (second.place - first.place).normalize_and_length();
        let approach = line.dot(first.velocity - second.velocity);
        if distance >= 2.0 * RADIUS || approach <= 0.0 || self.has(Fault::GhostBalls, t, truth) {
            return;
        }
        truth.contacts.push(t);
        let normal = 0.5 * approach * if self.has(Fault::LivelyBalls, t, truth) { 2.15 } else { 1.0 + RESTITUTION };
        let slip = line.perp().dot(first.velocity - second.velocity) + RADIUS * (first.spin.z + second.spin.z);
        let friction = -(slip / 7.0).clamp(-0.06 * normal, 0.06 * normal);
        let impulse = friction * line.perp() - normal * line;
        first.velocity += impulse;
        second.velocity -= impulse * if self.has(Fault::LostMomentum, t, truth) { 0.85 } else { 1.0 };
        let turn = if self.has(Fault::ReversedBallTorque, t, truth) { -1.0 } else { 1.0 };
        first.spin.z += turn * 2.5 * friction / RADIUS;
        second.spin.z += turn * 2.5 * friction / RADIUS;
        if self.pushes_out {
            first.place -= line * (RADIUS - 0.5 * distance);
            second.place += line * (RADIUS - 0.5 * distance);
        }
    }
}
