//! One lasting contact, between two balls or a ball and a cushion.

use glam::DVec3;

use crate::sim::engine::group::ContactGroup;
use crate::sim::model::{BallState, BoundaryPart};
use crate::sim::physics::ball_ball;

/// Contacts with a smaller gap than this are solved for, m.
pub const HELD_GAP: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub enum Against {
    /// Another ball, by its index among the group's members.
    Ball(usize),
    Cushion(BoundaryPart),
}

#[derive(Clone, Copy, Debug)]
pub struct HeldContact {
    pub member: usize,
    pub against: Against,
    /// The unit vector from the member to what it touches.
    pub normal: DVec3,
    pub gap: f64,
    pub approach: f64,
    pub friction: f64,
    /// The mass that the contact moves, shared out among the contacts of each ball.
    pub mass: f64,
    /// The impulses that the member gives over the step, N s.
    pub normal_impulse: f64,
    pub friction_impulse: DVec3,
}

impl HeldContact {
    pub fn members(&self) -> impl Iterator<Item = usize> + use<> {
        std::iter::once(self.member).chain(if let Against::Ball(other) = self.against { Some(other) } else { None })
    }

    /// How fast the contact closes, given each member's velocity. Given accelerations, how fast that grows.
    pub fn closing(&self, of: impl Fn(usize) -> DVec3) -> f64 {
        let other = if let Against::Ball(other) = self.against { of(other) } else { DVec3::ZERO };
        (of(self.member) - other).dot(self.normal)
    }

    pub fn approach_and_slip(&self, group: &ContactGroup, state: impl Fn(usize) -> BallState) -> (f64, DVec3) {
        let body = &group.members[self.member].body;
        let (other, other_body) = match self.against {
            Against::Ball(other) => (state(other), &group.members[other].body),
            Against::Cushion(_) => (BallState::default(), body),
        };
        ball_ball::approach_and_slip([&state(self.member), &other], [body, other_body], self.normal)
    }

    /// Pushes harder against a closing speed, or less against an opening one. Returns the change, m/s.
    pub fn update_normal_impulse(&mut self, approach: f64) -> f64 {
        let normal_impulse = (self.normal_impulse + self.mass * approach).max(0.0);
        (normal_impulse - std::mem::replace(&mut self.normal_impulse, normal_impulse)).abs() / self.mass
    }
}
