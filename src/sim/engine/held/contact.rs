//! One lasting contact, between two balls or a ball and a cushion.

use glam::DVec3;

use crate::sim::engine::group::Group;
use crate::sim::model::{BallState, Part};
use crate::sim::physics::ball_ball;

/// Contacts with a smaller gap than this are solved for, m.
pub const HELD_GAP: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub enum Against {
    /// Another member.
    Ball(usize),
    Cushion(Part),
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub member: usize,
    pub against: Against,
    /// From the member to what it touches.
    pub normal: DVec3,
    pub gap: f64,
    pub approach: f64,
    pub friction: f64,
    /// The mass that the contact moves, shared out among the contacts of each ball.
    pub mass: f64,
    /// Normal and friction impulse over the step, N s, as given by the member.
    pub push: f64,
    pub drag: DVec3,
}

impl Contact {
    pub fn members(&self) -> impl Iterator<Item = usize> + use<> {
        std::iter::once(self.member).chain(if let Against::Ball(other) = self.against { Some(other) } else { None })
    }

    /// How fast it closes, given each member's velocity. Given accelerations, how fast that grows.
    pub fn closing(&self, of: impl Fn(usize) -> DVec3) -> f64 {
        let other = if let Against::Ball(other) = self.against { of(other) } else { DVec3::ZERO };
        (of(self.member) - other).dot(self.normal)
    }

    pub fn approach_and_slip(&self, group: &Group, state: impl Fn(usize) -> BallState) -> (f64, DVec3) {
        let body = &group.members[self.member].body;
        let (other, other_body) = match self.against {
            Against::Ball(other) => (state(other), &group.members[other].body),
            Against::Cushion(_) => (BallState::default(), body),
        };
        ball_ball::approach_and_slip([&state(self.member), &other], [body, other_body], self.normal)
    }

    /// Pushes harder against a closing speed, or less against an opening one. Returns the change, m/s.
    pub fn raise_push(&mut self, approach: f64) -> f64 {
        let push = (self.push + self.mass * approach).max(0.0);
        (push - std::mem::replace(&mut self.push, push)).abs() / self.mass
    }
}
