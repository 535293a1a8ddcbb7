//! What one frame shows of the balls.

use glam::{DVec2, Vec3};

use super::grid::Grid;

/// The foreground is searched, and remembered, in squares of this many pixels a side.
pub const STRIDE: usize = 2;

/// Something round, of a ball's size, in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub time: f64,
    pub place: DVec2,
    pub pixel: DVec2,
    /// A ball's radius there, in pixels.
    pub radius: f64,
    pub colour: Vec3,
    /// The colour of the cloth behind it.
    pub cloth: Vec3,
    /// The share of its rim that shows as an edge, from 0 to 1.
    pub roundness: f32,
    pub look: Look,
}

/// How much like a ball something looks, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// Round, and clear of anything that is not a ball.
    Round,
    /// Of a ball's width and clear of anything else, but with no sharp rim.
    Blurred,
    /// A half-hidden ball, or a knuckle.
    Doubtful,
}

impl Sighting {
    pub fn is_clear(&self) -> bool {
        self.look != Look::Doubtful
    }

    /// How far from another it is in the picture, in radii. Far from a low camera, a pixel is many millimetres.
    pub fn shift_from(&self, other: &Self) -> f64 {
        self.pixel.distance(other.pixel) / self.radius
    }

    /// How unlike a ball's colour this is, in levels. Blur mixes a ball with the cloth, which does not count.
    pub fn colour_distance(&self, ball: Vec3) -> f32 {
        /// The least share of a ball's own colour that a blurred one keeps.
        const MIN_SHARE: f32 = 0.35;
        let [seen, known] = [self.colour, ball].map(|colour| colour - self.cloth);
        let share = (seen.dot(known) / known.length_squared().max(1.0)).clamp(MIN_SHARE, 1.0);
        seen.distance(share * known)
    }
}

/// All that is kept of a frame.
pub struct Observation {
    pub time: f64,
    pub sightings: Vec<Sighting>,
    /// Where anything thicker than a line is in front of the table, in squares of [`STRIDE`] pixels.
    pub solid: Grid<bool>,
}

impl Observation {
    /// Whether the cloth is bare where a ball's centre would show.
    pub fn is_empty_at(&self, pixel: DVec2) -> bool {
        !self.solid.at(pixel / STRIDE as f64)
    }
}
