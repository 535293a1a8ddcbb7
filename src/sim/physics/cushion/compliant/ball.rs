//! The ball's motion, and that of its surface where it touches.

use glam::DVec3;

use crate::sim::math::lanes::{Real, Vector};
use crate::sim::physics::Twist;

/// A [`Twist`] in each lane, with its horizontal parts apart from its vertical ones.
#[derive(Clone, Copy)]
pub struct LaneTwist<R> {
    pub velocity: Vector<R>,
    pub rise: R,
    /// Radius times the horizontal angular velocity. `side` is radius times the vertical one.
    pub roll: Vector<R>,
    pub side: R,
}

/// The velocity of the ball's surface where it touches.
#[derive(Clone, Copy)]
pub struct ContactVelocity<R> {
    /// The speed into the rubber.
    pub sinking: R,
    /// The slip along the rail, and down its face.
    pub slip: Vector<R>,
    /// The spin about the normal, as a surface speed.
    pub twist: R,
}

impl<R: Real> LaneTwist<R> {
    #[inline(always)]
    pub fn gather(lanes: R, twist_in: impl Fn(usize) -> Twist) -> Self {
        Self {
            velocity: Vector::gather(lanes, |lane| twist_in(lane).velocity.truncate()),
            rise: lanes.gather(|lane| twist_in(lane).velocity.z),
            roll: Vector::gather(lanes, |lane| twist_in(lane).surface.truncate()),
            side: lanes.gather(|lane| twist_in(lane).surface.z),
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Twist {
        Twist {
            velocity: DVec3::from((self.velocity.lane(lane), self.rise.lane(lane))),
            surface: DVec3::from((self.roll.lane(lane), self.side.lane(lane))),
        }
    }

    /// `other` in the lanes where `mask` is set, and this in the rest.
    #[inline(always)]
    pub fn replaced_where(&self, mask: R::Mask, other: &Self) -> Self {
        Self {
            velocity: self.velocity.replaced_where(mask, other.velocity),
            rise: self.rise.replaced_where(mask, other.rise),
            roll: self.roll.replaced_where(mask, other.roll),
            side: self.side.replaced_where(mask, other.side),
        }
    }

    /// This motion, and `factor` times another.
    #[inline(always)]
    pub fn plus(&self, factor: f64, other: &Self) -> Self {
        Self {
            velocity: self.velocity + other.velocity.scaled(factor),
            rise: self.rise + other.rise * factor,
            roll: self.roll + other.roll.scaled(factor),
            side: self.side + other.side * factor,
        }
    }

    /// `tilt` is the cosine and sine of the contact's angle above the centre.
    #[inline(always)]
    pub fn contact_velocity(&self, tilt: Vector<R>) -> ContactVelocity<R> {
        let Vector { x: cos, y: sin } = tilt;
        let along = self.velocity.x + self.roll.y * sin - self.side * cos;
        let down = self.velocity.y * sin - self.rise * cos - self.roll.x;
        ContactVelocity {
            sinking: self.velocity.y * cos + self.rise * sin,
            slip: Vector::new(along, down),
            twist: self.roll.y * cos + self.side * sin,
        }
    }

    #[inline(always)]
    pub fn cloth_slip(&self) -> Vector<R> {
        self.velocity + self.roll.perp()
    }
}
