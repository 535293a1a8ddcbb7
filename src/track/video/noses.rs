//! The cushions as seen from the cloth's outer edge: where their noses are, and whether a pocket breaks them.
//!
//! A nose shows as a step from the cushion's lit top to the shade under it. From behind its own rail it is cloth against
//! cloth, and is taken to be as far in as the others.

use glam::{DMat3, DVec2, Vec3};

use super::grid::{Picture, colour, median_colour};
use crate::sim::math::{spaced, stats};
use crate::sim::model::Taped;
use crate::track::camera::{CORNERS, homography, project};

/// The width of a cushion's cloth on most tables, m.
const USUAL_WIDTH: f64 = 0.05;

/// A picture seen in the plane of the cushions' tops. Rail 0 runs from the first corner to the second, and is long.
pub struct Rails<'a> {
    picture: &'a Picture,
    picture_from_table: DMat3,
    /// Half the length and width of the cloth, m.
    half_size: DVec2,
}

impl<'a> Rails<'a> {
    pub fn new(picture: &'a Picture, cloth_corners: [DVec2; 4], table: Taped) -> Self {
        let half_size = 0.5 * DVec2::new(table.length, table.width) + USUAL_WIDTH;
        let picture_from_table = homography(CORNERS.map(|signs| signs * half_size), cloth_corners);
        Self { picture, picture_from_table, half_size }
    }

    fn outward(rail: usize) -> DVec2 {
        CORNERS[rail].midpoint(CORNERS[(rail + 1) % 4])
    }

    /// The pixel at a share of the way along a rail, and some metres in from the cloth's edge.
    fn pixel(&self, rail: usize, share: f64, inset: f64) -> DVec2 {
        let on_the_edge = CORNERS[rail].lerp(CORNERS[(rail + 1) % 4], share) * self.half_size;
        project(self.picture_from_table, on_the_edge - inset * Self::outward(rail))
    }

    /// How far in from the cloth's edge a rail's nose shows, if it does, m.
    fn nose(&self, rail: usize) -> Option<f64> {
        /// The narrowest and the widest cushion, m.
        const WIDTHS: [f64; 2] = [0.025, 0.075];
        const STEPS: usize = 51;
        /// The light is compared this many pixels to either side of a possible nose.
        const REACH: f64 = 1.5;
        /// A nose's shade takes at least this share of the light.
        const MIN_SHADE: f64 = 0.04;
        const PLACES: usize = 60;
        let shade = |inset: f64| {
            let at = |share: f64| {
                let nose = self.pixel(rail, share, inset);
                let along = self.pixel(rail, share + 0.01, inset) - nose;
                let inward = REACH * -along.perp().normalize();
                let [top, under] =
                    [nose - inward, nose + inward].map(|pixel| self.picture.colour_at(pixel).element_sum());
                f64::from(1.0 - under / top.max(1.0))
            };
            stats::quantile(spaced(0.1, 0.9, PLACES).map(at), 0.5).unwrap_or_default()
        };
        let steps = spaced(WIDTHS[0], WIDTHS[1], STEPS).map(|inset| (inset, shade(inset)));
        let (inset, shade) = steps.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (shade > MIN_SHADE).then_some(inset)
    }

    pub fn nose_corners(&self) -> [DVec2; 4] {
        let seen = [0, 1, 2, 3].map(|rail| self.nose(rail));
        let usual = stats::quantile(seen.into_iter().flatten().chain([USUAL_WIDTH]), 0.5).unwrap_or(USUAL_WIDTH);
        let inset = |rail: usize| seen[rail].unwrap_or(usual) * Self::outward(rail);
        std::array::from_fn(|corner| {
            project(self.picture_from_table, CORNERS[corner] * self.half_size - inset(corner) - inset((corner + 3) % 4))
        })
    }

    /// How unlike the rest of its cushion the middle of a long rail is, in levels of colour. It is the lesser of the
    /// two, since a hand may lie over any one rail.
    pub fn side_pocket_contrast(&self) -> f32 {
        /// A side pocket spans at least this share of its rail, to each side of the middle.
        const POCKET_SHARE: f64 = 0.015;
        const PLACES: usize = 21;
        const INSETS: [f64; 3] = [0.01, 0.02, 0.03];
        let contrast = |rail: usize, inset: f64| {
            let along = |from: f64, to: f64| {
                spaced(from, to, PLACES).map(move |share| self.picture.at(self.pixel(rail, share, inset)))
            };
            let cushion: Vec3 = colour(median_colour(along(0.3, 0.7)));
            let middle = along(0.5 - POCKET_SHARE, 0.5 + POCKET_SHARE);
            middle.map(|pixel| colour(pixel).distance(cushion)).sum::<f32>() / PLACES as f32
        };
        let of_rail =
            |rail: usize| INSETS.iter().map(|&inset| contrast(rail, inset)).sum::<f32>() / INSETS.len() as f32;
        of_rail(0).min(of_rail(2))
    }
}
