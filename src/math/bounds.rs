//! Axis-aligned boxes, for ruling contacts out cheaply.

use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    /// Overlaps nothing.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    #[inline]
    pub fn around(centre: DVec2, half_size: DVec2) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    #[inline]
    pub fn including(self, point: DVec2) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// Holds a parabola for `duration`, since the curve stays within the triangle of its Bézier points.
    #[inline]
    pub fn of_arc(start: DVec2, velocity: DVec2, acceleration: DVec2, duration: f64) -> Self {
        let control = start + velocity * (0.5 * duration);
        let end = start + (velocity + acceleration * (0.5 * duration)) * duration;
        Self { min: start, max: start }.including(control).including(end)
    }

    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        // No short circuit: the four outcomes are unpredictable, and one branch is cheaper than four.
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    #[inline]
    pub fn holds(&self, inner: &Self) -> bool {
        (self.min.x < inner.min.x)
            & (inner.max.x < self.max.x)
            & (self.min.y < inner.min.y)
            & (inner.max.y < self.max.y)
    }
}
