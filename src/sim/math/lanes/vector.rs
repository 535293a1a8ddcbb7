//! A plane vector in each lane.

use std::ops::{Add, Mul, Sub};

use glam::DVec2;

use super::{Mask, Real};

/// Stands in for the square of a zero length, so that rescaling a zero vector does not divide by zero.
pub(super) const MIN_LENGTH_SQUARED: f64 = 1e-200;

#[derive(Clone, Copy, Debug)]
pub struct Vector<R> {
    pub x: R,
    pub y: R,
}

impl<R: Real> Vector<R> {
    #[inline(always)]
    pub fn new(x: R, y: R) -> Self {
        Self { x, y }
    }

    /// Zero in as many lanes as `lanes` has.
    #[inline(always)]
    pub fn zero(lanes: R) -> Self {
        Self::new(lanes.splat(0.0), lanes.splat(0.0))
    }

    #[inline(always)]
    pub fn gather(lanes: R, value_in: impl Fn(usize) -> DVec2) -> Self {
        Self::new(lanes.gather(|lane| value_in(lane).x), lanes.gather(|lane| value_in(lane).y))
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> DVec2 {
        DVec2::new(self.x.lane(lane), self.y.lane(lane))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn perp_dot(self, other: Self) -> R {
        self.x * other.y - self.y * other.x
    }

    /// The vector turned a quarter turn anticlockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn length_squared(self) -> R {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> R {
        self.length_squared().sqrt()
    }

    /// The vector rescaled to `length`; zero stays zero. The root and the quotient do not wait for each other.
    #[inline(always)]
    pub fn with_length(self, length: R) -> Self {
        let squared = self.length_squared().max(MIN_LENGTH_SQUARED);
        self * (length / squared) * squared.sqrt()
    }

    /// The vector, shortened to `length` if it is longer.
    #[inline(always)]
    pub fn no_longer_than(self, length: R) -> Self {
        let squared = self.length_squared().max(MIN_LENGTH_SQUARED);
        self * (length / squared * squared.sqrt()).min(1.0)
    }

    /// The size of the larger component.
    #[inline(always)]
    pub fn max_abs(self) -> R {
        self.x.abs().max(self.y.abs())
    }

    #[inline(always)]
    pub fn mul_elementwise(self, other: Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y)
    }

    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }

    /// `other` in the lanes where `mask` is set, and this in the rest.
    #[inline(always)]
    pub fn replaced_where(self, mask: R::Mask, other: Self) -> Self {
        Self::new(mask.select(other.x, self.x), mask.select(other.y, self.y))
    }
}

impl<R: Real> Add for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<R: Real> Sub for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<R: Real> Mul<R> for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
