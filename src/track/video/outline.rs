//! Proposes the table's four corners in a still.
//!
//! The cloth's outer edge gives four straight lines. Pockets, or else the perspective, tell the long rails from the short.
//! `noses` then moves each line in across its cushion.

use glam::DVec2;

use super::cloth::{self, ClothColour};
use super::grid::{Cell, Grid, Picture, centre_of};
use super::noses::Rails;
use super::still::Still;
use crate::error::{Error, Result};
use crate::sim::math::random::Random;
use crate::sim::math::{degrees_of, heading, log, spaced};
use crate::sim::model::Taped;
use crate::track::camera::{CORNERS, CameraSetup, Lens, homography, project};

/// The corners of the cloth in a still's picture, anticlockwise. It needs to know nothing of the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClothOutline([DVec2; 4]);

#[derive(Clone, Copy)]
struct Line {
    /// The unit vector that points away from the table.
    normal: DVec2,
    offset: f64,
}

impl Line {
    fn through(point: DVec2, along: DVec2, inside: DVec2) -> Self {
        let normal = along.perp().normalize_or(DVec2::X);
        let normal = normal * normal.dot(point - inside).signum();
        Self { normal, offset: normal.dot(point) }
    }

    /// The line of least squares through some points.
    fn fitted(points: &[DVec2], inside: DVec2) -> Self {
        let mean = points.iter().sum::<DVec2>() / points.len() as f64;
        // Squaring each offset as a complex number doubles its angle, so that opposite offsets add up.
        let doubled: DVec2 = points.iter().map(|point| (point - mean).rotate(point - mean)).sum();
        Self::through(mean, heading(0.5 * degrees_of(doubled)), inside)
    }

    fn distance(&self, point: DVec2) -> f64 {
        (self.normal.dot(point) - self.offset).abs()
    }

    fn meets(&self, other: &Self) -> DVec2 {
        (self.normal * other.offset - other.normal * self.offset).perp() / self.normal.perp_dot(other.normal)
    }
}

/// The first and last pixel of a mask in each row and column, unless that is at the picture's border.
fn outermost(mask: &Grid<bool>) -> Vec<DVec2> {
    let rows = (0..mask.height).map(|y| (0..mask.width).map(|x| [x, y]).collect::<Vec<Cell>>());
    let columns = (0..mask.width).map(|x| (0..mask.height).map(|y| [x, y]).collect::<Vec<Cell>>());
    let ends = |cells: Vec<Cell>| {
        let first = cells.iter().position(|&cell| mask[cell]).filter(|&first| first > 0);
        let last = cells.iter().rposition(|&cell| mask[cell]).filter(|&last| last + 1 < cells.len());
        let edge = |inner: usize, outer: usize| centre_of(cells[inner]).midpoint(centre_of(cells[outer]));
        [first.map(|first| edge(first, first - 1)), last.map(|last| edge(last, last + 1))]
    };
    rows.chain(columns).flat_map(ends).flatten().collect()
}

/// The four lines that most of some points lie on, each found by RANSAC, and the share of the points on them.
fn four_sides(mut points: Vec<DVec2>, tolerance: f64) -> Option<([Line; 4], f64)> {
    const TRIES: usize = 400;
    /// A line through fewer points is chance.
    const MIN_SUPPORT: usize = 15;
    /// Two sides face ways that are at least 25° apart, even from a low corner.
    const MAX_COSINE: f64 = 0.9;
    /// A lens bends a side, so it is fitted again to the points within this many tolerances.
    const BEND: f64 = 2.5;
    let count = points.len();
    let inside = points.iter().sum::<DVec2>() / count as f64;
    let mut random = Random::new(0, 0);
    let mut sides: Vec<Line> = Vec::new();
    while sides.len() < 4 && points.len() > 1 {
        let draw = |_| {
            let [from, to] = [(); 2].map(|()| points[random.below(points.len())]);
            Line::through(from, to - from, inside)
        };
        let is_new = |line: &Line| sides.iter().all(|side| side.normal.dot(line.normal) < MAX_COSINE);
        let support = |line: &Line| points.iter().filter(|&&point| line.distance(point) < tolerance).count();
        let mut side =
            (0..TRIES).map(draw).filter(is_new).max_by_key(support).filter(|side| support(side) >= MIN_SUPPORT)?;
        for reach in [tolerance, BEND * tolerance, BEND * tolerance] {
            let near: Vec<DVec2> = points.iter().copied().filter(|&point| side.distance(point) < reach).collect();
            side = Line::fitted(&near, inside);
        }
        points.retain(|&point| side.distance(point) > BEND * tolerance);
        sides.push(side);
    }
    // With y down, falling angles go anticlockwise.
    sides.sort_by(|a, b| degrees_of(b.normal).total_cmp(&degrees_of(a.normal)));
    Some((sides.try_into().ok()?, 1.0 - points.len() as f64 / count as f64))
}

impl ClothOutline {
    fn of(sides: [Line; 4]) -> Self {
        Self(std::array::from_fn(|corner| sides[(corner + 3) % 4].meets(&sides[corner])))
    }

    /// Points on the cloth's true edge, near this outline. That may have followed the bed's, if a cushion is in shade.
    fn edge_points(&self, picture: &Picture, cloth: &ClothColour) -> Vec<DVec2> {
        const PLACES: usize = 80;
        /// The search runs between these shares of the way out from the table's middle.
        const REACH: [f64; 2] = [0.92, 1.16];
        const STEPS: usize = 200;
        /// After this many steps of rail, what looks like cloth is the floor.
        const PAST_THE_RAIL: f32 = 10.0;
        let picture_from_square = homography(CORNERS, self.0);
        let edge_at = |side: usize, share: f64| {
            let [from, to] = [CORNERS[side], CORNERS[(side + 1) % 4]];
            let place = |reach: f64| from.lerp(to, share) + (reach - 1.0) * from.midpoint(to);
            let pixels = spaced(REACH[0], REACH[1], STEPS).map(|reach| project(picture_from_square, place(reach)));
            let bed = picture.cell_at(project(picture_from_square, place(REACH[0])));
            // The edge is where the most cloth is behind, and the least of anything else.
            let (mut sum, mut best) = (0.0, None::<(f32, DVec2)>);
            for pixel in pixels {
                sum += cloth.likeness(picture.colour_at(pixel), bed);
                match best {
                    Some((most, _)) if sum < most - PAST_THE_RAIL => break,
                    Some((most, _)) if sum <= most => {}
                    _ => best = Some((sum, pixel)),
                }
            }
            best.map(|(_, pixel)| pixel)
                .filter(|pixel| pixel.cmpgt(DVec2::ONE).all() && pixel.cmplt(picture.size() - 1.0).all())
        };
        (0..4).flat_map(|side| spaced(0.05, 0.95, PLACES).filter_map(move |share| edge_at(side, share))).collect()
    }

    pub fn find(picture: &Picture) -> Result<Self> {
        /// A point of a side is this near to its line, as a share of the picture's width.
        const TOLERANCE: f64 = 0.0015;
        /// The rest of a table's edge is its pockets and the player.
        const MIN_STRAIGHT_SHARE: f64 = 0.45;
        /// The least of the picture that the cloth fills, and of its outline.
        const MIN_AREA: f64 = 0.04;
        const MIN_FILL: f64 = 0.6;
        let (colour, cloth) = cloth::region(picture);
        let area = cloth.cells.iter().filter(|is_cloth| **is_cloth).count() as f64;
        let tolerance = TOLERANCE * picture.size().max_element();
        let rough =
            four_sides(outermost(&cloth), tolerance).filter(|(_, straight_share)| *straight_share > MIN_STRAIGHT_SHARE);
        let edge = rough.map(|(sides, _)| Self::of(sides).edge_points(picture, &colour));
        let outline = edge.and_then(|points| four_sides(points, tolerance)).map(|(sides, _)| Self::of(sides));
        let is_a_table = |Self([a, b, c, d]): &Self| {
            let enclosed = 0.5 * (d - b).perp_dot(c - a);
            area > MIN_AREA * picture.cells.len() as f64 && (MIN_FILL..1.0 / MIN_FILL).contains(&(area / enclosed))
        };
        outline.filter(is_a_table).ok_or_else(|| {
            Error::format("no table was found in this video; it should be in the middle, with all four rails in view")
                .with_option(". If it is, give --corners")
        })
    }

    /// Where the cushions' noses meet, in the video's own pixels and the order that a camera takes them.
    pub fn corners(&self, still: &Still, table: Taped, height: Option<f64>) -> [DVec2; 4] {
        /// A notch in the middle of a cushion is at least this unlike the rest of it, in levels of colour.
        const MIN_NOTCH: f32 = 12.0;
        /// That of a phone's main lens, in half diagonals of the picture.
        const USUAL_FOCAL_LENGTH: f64 = 1.5;
        let [a, b, c, d] = self.0;
        let choices = [[a, b, c, d], [b, c, d, a]].map(|corners| Rails::new(&still.picture, corners, table));
        let setup = |rails: &Rails<'_>| {
            let corners = rails.nose_corners().map(|corner| corner * still.scale());
            CameraSetup { image_size: still.size, corners, table, height, lens: Lens::default() }
        };
        // A view that some camera could have comes first, then side pockets, and then the likelier lens.
        let rank = |rails: &Rails<'_>| {
            let focal_length = setup(rails).focal_length();
            let notch = Some(rails.side_pocket_contrast()).filter(|contrast| *contrast > MIN_NOTCH);
            let oddness = focal_length.map_or(f64::INFINITY, |length| log(length / USUAL_FOCAL_LENGTH).abs());
            (focal_length.is_some(), notch.unwrap_or(0.0), -oddness)
        };
        let mut corners = setup(&choices[usize::from(rank(&choices[1]) > rank(&choices[0]))]).corners;
        // Either end could be the head. Taking the left or the near one keeps the table much as it is seen.
        if (corners[1] + corners[2] - corners[0] - corners[3]).dot(DVec2::new(1.0, -1.0)) < 0.0 {
            corners.rotate_left(2);
        }
        corners
    }
}
