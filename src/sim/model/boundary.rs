//! The edges of play, and a ball's distance from them. Nothing here knows a game.

use glam::{DVec2, DVec3};

use super::Body;
use super::shapes::{Gate, Line, Nose, PocketOpening, Wall};
use crate::sim::math::Bounds;

/// A ball this near to a cushion line or a gate counts as on it, so that rounding does not put it off the table, m.
const EDGE_TOLERANCE: f64 = 1e-9;

/// A wall or a nose, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundaryPart {
    Wall(usize),
    Nose(usize),
}

/// The distance and direction from a part of the boundary to a ball.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// The distance between the surfaces, m. Negative when they overlap.
    pub distance: f64,
    /// Horizontal unit vector from the part to the ball.
    pub outward: DVec2,
    /// Cosine and sine of the contact's angle above the ball's centre.
    pub tilt: DVec2,
}

impl Gap {
    /// Unit vector from the contact to the ball's centre.
    #[inline]
    pub fn normal(&self) -> DVec3 {
        (self.outward * self.tilt.x).extend(-self.tilt.y)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Boundary {
    /// Half the length and half the width.
    pub half_size: DVec2,
    /// Rails first, since they stop most balls and so shorten the search among the rest.
    pub walls: Vec<Wall>,
    pub noses: Vec<Nose>,
    /// How many of the first noses belong to jaws: the points of pockets, and the arcs that lead in to them.
    pub jaw_nose_count: usize,
    pub gates: Vec<Gate>,
    /// A flying ball whose centre crosses one of these has left the table.
    pub rim: Vec<Line>,
    /// The cloth, anticlockwise, with the throats of the pockets.
    pub outline: Vec<DVec2>,
    pub has_no_fixtures: bool,
    /// Half the size of a rectangle that holds no part of the table. A corner pocket's gate cuts into the full one.
    pub inner_half_size: DVec2,
    /// The table's pockets, whose gates are the first in `gates`.
    pub pockets: Vec<PocketOpening>,
    /// Whether a ball that is beyond a pocket's gate may still be in play.
    pub has_drop: bool,
}

impl Boundary {
    pub(super) fn add_wall(&mut self, from: DVec2, to: DVec2, is_jaw: bool) {
        let line = Line::new(from, to);
        self.walls.push(Wall { line, is_jaw });
        self.rim.push(line);
    }

    /// Whether anything at all could lie within `region`.
    #[inline]
    pub fn may_overlap(&self, region: &Bounds) -> bool {
        !(self.has_no_fixtures && Bounds::around(DVec2::ZERO, self.inner_half_size).contains(region))
    }

    /// The noses whose boxes meet `region`.
    #[inline]
    pub fn noses_in(&self, region: Bounds) -> impl Iterator<Item = BoundaryPart> {
        let near = move |nose: &Nose| Bounds::around(nose.centre, DVec2::splat(nose.radius)).overlaps(&region);
        self.noses.iter().enumerate().filter(move |(_, nose)| near(nose)).map(|(index, _)| BoundaryPart::Nose(index))
    }

    /// How far from a part, horizontally, a ball at any height can touch it.
    #[inline]
    pub fn reach(body: &Body) -> f64 {
        body.radius * (2.0 - body.nose.x)
    }

    /// The gap between a ball and the nose of a part.
    ///
    /// The nose is a sharp edge at the cushion's height, set far enough in front of the cushion line that a ball on
    /// the cloth touches it with its centre one radius from that line. The result is the distance to a convex shape,
    /// which the search for first contact relies on.
    #[inline(always)]
    pub fn gap(&self, part: BoundaryPart, position: DVec3, body: &Body) -> Gap {
        let point = position.truncate();
        let from_centre = |centre: DVec2, radius: f64| {
            let (outward, length) = (point - centre).normalize_and_length();
            (outward, length - radius)
        };
        let (outward, clearance) = match part {
            BoundaryPart::Nose(index) => {
                let nose = &self.noses[index];
                match nose.end_nearest(point) {
                    Some(end) => from_centre(end, 0.0),
                    None => from_centre(nose.centre, nose.radius),
                }
            }
            BoundaryPart::Wall(index) => {
                let line = &self.walls[index].line;
                let along = line.along.dot(point - line.centre);
                let height = line.height(point);
                if along.abs() > line.half_length {
                    from_centre(line.centre + line.along * line.half_length.copysign(along), 0.0)
                } else if height < 0.0 {
                    (-line.normal(), -height)
                } else {
                    (line.normal(), height)
                }
            }
        };
        let overhang = body.radius * (1.0 - body.nose.x);
        let to_nose = DVec2::new((clearance - overhang).max(0.0), body.radius * (1.0 + body.nose.y) - position.z);
        let (tilt, length) = to_nose.normalize_and_length();
        Gap { distance: length - body.radius, outward, tilt }
    }

    /// The parts within `margin` of a ball. The end of a wall is left to the nose that stands there.
    #[inline(always)]
    pub fn near(&self, position: DVec3, body: &Body, margin: f64, mut visit: impl FnMut(BoundaryPart, Gap)) {
        let point = position.truncate();
        let region = Bounds::around(point, DVec2::splat(Self::reach(body) + margin));
        if !self.may_overlap(&region) {
            return;
        }
        let mut offer = |part: BoundaryPart| {
            let gap = self.gap(part, position, body);
            if gap.distance <= margin {
                visit(part, gap);
            }
        };
        for (index, wall) in self.walls.iter().enumerate() {
            if wall.line.bounds.overlaps(&region) && wall.line.faces(point) {
                offer(BoundaryPart::Wall(index));
            }
        }
        self.noses_in(region).for_each(offer);
    }

    /// How deep a ball is in a cushion, m; infinite if its centre is not over the cloth.
    #[inline]
    pub fn intrusion(&self, position: DVec3, body: &Body) -> f64 {
        let point = position.truncate();
        let rail_distance = (self.half_size - point.abs()).min_element();
        let is_inside = point.abs().cmple(self.inner_half_size).all();
        let clears_the_rails = position.z <= body.radius && rail_distance > body.radius - EDGE_TOLERANCE;
        if self.has_no_fixtures && is_inside && clears_the_rails {
            return 0.0;
        }
        let is_within_outline = || rail_distance >= -EDGE_TOLERANCE || self.is_in_a_throat(point);
        if !is_inside && (self.is_past_a_pocket(point) || !is_within_outline()) {
            return f64::INFINITY;
        }
        let mut depth: f64 = 0.0;
        self.near(position, body, 0.0, |_, gap| depth = depth.max(-gap.distance));
        depth
    }

    /// How deep a ball in play is in a cushion or the slate, m; infinite if it is off the table.
    #[inline]
    pub fn penetration(&self, position: DVec3, body: &Body) -> f64 {
        let point = position.truncate();
        let may_be_over_a_hole = self.has_drop && point.abs().cmpgt(self.inner_half_size).any();
        match self.pockets.iter().take_while(|_| may_be_over_a_hole).find(|pocket| pocket.is_over_the_hole(point)) {
            Some(pocket) => {
                let mut depth = body.radius - pocket.offset_from_the_edge(position).length();
                self.near(position, body, 0.0, |_, gap| depth = depth.max(-gap.distance));
                depth.max(0.0)
            }
            None => self.intrusion(position, body).max(body.radius - position.z),
        }
    }

    fn is_in_a_throat(&self, point: DVec2) -> bool {
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let crosses = |(a, b): &(&DVec2, &DVec2)| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        edges.filter(crosses).count() % 2 == 1
    }

    fn is_past_a_pocket(&self, point: DVec2) -> bool {
        let dropped = |Gate { line, .. }: &Gate| {
            line.spans(point) && (-line.half_length..-EDGE_TOLERANCE).contains(&line.height(point))
        };
        self.gates[..self.pockets.len()].iter().any(dropped)
    }

    pub fn is_jaw(&self, part: BoundaryPart) -> bool {
        match part {
            BoundaryPart::Wall(index) => self.walls[index].is_jaw,
            BoundaryPart::Nose(index) => index < self.jaw_nose_count,
        }
    }

    /// One numbering for walls and noses, as events record it.
    pub fn number(&self, part: BoundaryPart) -> usize {
        match part {
            BoundaryPart::Wall(index) => index,
            BoundaryPart::Nose(index) => self.walls.len() + index,
        }
    }
}
