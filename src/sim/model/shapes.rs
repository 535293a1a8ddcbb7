//! The pieces that edges are made of: walls, noses and gates.

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sim::math::{Bounds, heading};

/// A straight piece with a front, which is to the left of its direction.
///
/// A centre and a half-length are kept, because that form is the same, bit for bit, in a mirror.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub centre: DVec2,
    pub along: DVec2,
    pub half_length: f64,
    pub bounds: Bounds,
}

impl Line {
    pub fn new(from: DVec2, to: DVec2) -> Self {
        let length = from.distance(to);
        let bounds = Bounds::EMPTY.including(from).including(to);
        Self { centre: (from + to) / 2.0, along: (to - from) / length, half_length: length / 2.0, bounds }
    }

    #[inline]
    pub fn normal(&self) -> DVec2 {
        self.along.perp()
    }

    /// Signed distance in front of the line.
    #[inline]
    pub fn height(&self, point: DVec2) -> f64 {
        self.normal().dot(point - self.centre)
    }

    /// Whether a point lies between the perpendiculars at the two ends.
    #[inline]
    pub fn spans(&self, point: DVec2) -> bool {
        /// Closes the cracks that rounding leaves where two pieces meet, m.
        const SEAM_TOLERANCE: f64 = 1e-9;
        self.along.dot(point - self.centre).abs() <= self.half_length + SEAM_TOLERANCE
    }

    /// Whether a point lies straight in front of the line.
    #[inline]
    pub fn faces(&self, point: DVec2) -> bool {
        self.spans(point) && self.height(point) >= 0.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    pub line: Line,
    pub is_jaw: bool,
}

/// A point or a round post.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a nose like {\"centre\": [0, 0], \"radius\": 0.05}")]
pub struct Nose {
    #[schemars(with = "[f64; 2]")]
    pub centre: DVec2,
    #[serde(default)]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// If it is only an arc of its circle.
    #[serde(skip)]
    pub sector: Option<Sector>,
}

impl Nose {
    pub fn round(centre: DVec2, radius: f64) -> Self {
        Self { centre, radius, sector: None }
    }

    /// The end of the nose's arc that a point lies beyond, if any.
    #[inline]
    pub fn end_nearest(&self, point: DVec2) -> Option<DVec2> {
        let Sector { middle, half_angle } = self.sector?;
        let offset = point - self.centre;
        let aside = middle.perp_dot(offset);
        let beyond = half_angle.perp_dot(DVec2::new(middle.dot(offset), aside.abs()));
        let towards_end = half_angle.x * middle + half_angle.y.copysign(aside) * middle.perp();
        (beyond > 0.0).then(|| self.centre + self.radius * towards_end)
    }
}

/// The directions within a half-angle of a middle one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sector {
    pub middle: DVec2,
    /// The half-angle's cosine and sine.
    pub half_angle: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Pocket,
    OffTable,
}

/// A line that a ball's centre crosses, from the front, to leave play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    pub line: Line,
    pub exit: Exit,
    /// The gate's number in events. The table's pockets come first, and then the scene's own gates.
    pub number: u16,
}

/// A pocket's hole, seen from above: as wide as its mouth, from the mouth to a round back one width behind the gate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PocketOpening {
    pub gate: Line,
    pub width: f64,
    /// The distance from the mouth to the gate, m.
    pub shelf: f64,
}

impl PocketOpening {
    pub fn contains(&self, point: DVec2) -> bool {
        let depth = -self.gate.height(point);
        let aside = self.gate.along.dot(point - self.gate.centre);
        let radius = self.width / 2.0;
        let into_the_back = (depth - radius).max(0.0);
        depth >= -self.shelf && DVec2::new(aside, into_the_back).length() <= radius
    }

    /// From the nearest point of the slate's edge, which is under the gate, to a position.
    #[inline]
    pub fn offset_from_the_edge(&self, position: DVec3) -> DVec3 {
        (self.gate.normal() * self.gate.height(position.truncate())).extend(position.z)
    }

    /// Whether a point is beyond the slate's edge, and near enough to be in this pocket.
    #[inline]
    pub fn is_over_the_hole(&self, point: DVec2) -> bool {
        let aside = self.gate.along.dot(point - self.gate.centre).abs();
        (-2.0 * self.width..0.0).contains(&self.gate.height(point)) && aside <= self.gate.half_length.max(self.width)
    }

    /// The hole's back and sides, as five flat faces round it. Each is a point of it, at the height of a ball's centre,
    /// and its normal. They overhang, so that they turn a ball downwards, as a real liner does.
    pub fn liner(&self) -> [(DVec2, DVec3); 5] {
        const OVERHANG_DEG: f64 = 15.0;
        /// The liner lies this far behind the line of the jaws, so that a ball meets rubber as long as there is any, m.
        const RECESS: f64 = 0.008;
        let centre = self.gate.centre - 0.5 * self.width * self.gate.normal();
        let radius = 0.5 * self.width + RECESS;
        let tilt = heading(OVERHANG_DEG);
        [-90.0, -45.0, 0.0, 45.0, 90.0].map(|degrees| {
            let turn = heading(degrees);
            let inward = self.gate.normal() * turn.x + self.gate.along * turn.y;
            (centre - radius * inward, (inward * tilt.x).extend(-tilt.y))
        })
    }
}
