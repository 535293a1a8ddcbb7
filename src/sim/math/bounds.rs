//! Axis-aligned boxes, for ruling contacts out cheaply.

use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    /// The box that overlaps nothing.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    #[inline]
    pub fn around(centre: DVec2, half_size: DVec2) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    #[inline]
    pub fn including(self, point: DVec2) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// A box around `duration` of a parabola, which stays within the triangle of its Bézier points.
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
        // The widest of the four gaps: vector maxima and one branch, where four comparisons would be unpredictable.
        let apart = other.min - self.max;
        let behind = self.min - other.max;
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        larger(larger(apart.x, behind.x), larger(apart.y, behind.y)) <= 0.0
    }

    /// Visits the index of each box that this one overlaps, in order.
    #[inline]
    pub fn for_each_overlap(&self, boxes: &[Self], mut visit: impl FnMut(usize)) {
        // The tests fill a word of flags first, so that none of them is a branch to mispredict.
        for (word, boxes) in boxes.chunks(64).enumerate() {
            let mut flags = boxes.iter().rev().fold(0, |flags, other| flags << 1 | u64::from(self.overlaps(other)));
            while flags != 0 {
                visit(64 * word + flags.trailing_zeros() as usize);
                flags &= flags - 1;
            }
        }
    }

    /// Whether `inner` lies strictly inside this box.
    #[inline]
    pub fn contains(&self, inner: &Self) -> bool {
        (self.min.x < inner.min.x)
            & (inner.max.x < self.max.x)
            & (self.min.y < inner.min.y)
            & (inner.max.y < self.max.y)
    }
}
