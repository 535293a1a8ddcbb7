//! Notices a camera that has moved, from the table's own edges.

use glam::{DVec2, Vec3};

use super::grid::{Picture, centre_of};
use super::view::View;
use crate::sim::math::{heading, spaced};
use crate::track::camera::CORNERS;

/// An edge is read from this many pixels to either side, so a picture that shifts further loses it.
const REACH: f64 = 1.5;

/// A steep change of colour on a rail.
struct Edge {
    pixel: DVec2,
    across: DVec2,
    step: Vec3,
}

impl Edge {
    fn in_picture(picture: &Picture, pixel: DVec2, across: DVec2) -> Self {
        let step = picture.colour_at(pixel + REACH * across) - picture.colour_at(pixel - REACH * across);
        Self { pixel, across, step }
    }

    fn is_still_in(&self, picture: &Picture) -> bool {
        /// The least share of its step that an edge keeps, through any change of light.
        const MIN_SHARE: f32 = 0.45;
        Self::in_picture(picture, self.pixel, self.across).step.dot(self.step) > MIN_SHARE * self.step.length_squared()
    }
}

/// The sharpest edges across each of the four rails.
pub struct RailEdges([Vec<Edge>; 4]);

impl RailEdges {
    pub fn of(still: &Picture, view: &View) -> Self {
        const PLACES: usize = 40;
        /// The edge is looked for up to this far behind the nose, m.
        const DEPTH: f64 = 0.2;
        const STEPS: usize = 150;
        /// A weaker step is lost in a video's noise, in levels of colour.
        const MIN_STEP: f32 = 25.0;
        Self(std::array::from_fn(|rail| {
            let [from, to] = [rail, (rail + 1) % 4].map(|corner| CORNERS[corner]);
            let [first, last] = [from, to].map(|signs| view.pixel_of_ball(signs * view.half_size));
            let across = (last - first).perp().normalize_or(heading(0.0));
            let sharpest = |share: f64| {
                let nose = from.lerp(to, share) * view.half_size;
                let pixels =
                    spaced(0.0, DEPTH, STEPS).map(|depth| view.pixel_of_ball(nose + depth * from.midpoint(to)));
                let edges = pixels.map(|pixel| Edge::in_picture(still, centre_of(still.cell_at(pixel)), across));
                edges.max_by(|a, b| a.step.length().total_cmp(&b.step.length()))
            };
            spaced(0.05, 0.95, PLACES).filter_map(sharpest).filter(|edge| edge.step.length() > MIN_STEP).collect()
        }))
    }

    /// Whether two opposite rails are both out of place. A player can hide one rail, but not those two.
    pub fn have_moved_in(&self, picture: &Picture) -> bool {
        let has_moved = |rail: usize| {
            let edges = &self.0[rail];
            2 * edges.iter().filter(|edge| !edge.is_still_in(picture)).count() > edges.len()
        };
        (has_moved(0) && has_moved(2)) || (has_moved(1) && has_moved(3))
    }
}
