//! Measures one circle against a frame, along rays from its centre.

use std::sync::LazyLock;

use glam::{DMat2, DMat3, DVec2, DVec3, Vec3};

use super::background::FULL;
use super::grid::{Grid, Picture, colour};
use crate::sim::math::{heading, spaced};

const RAYS: usize = 24;
static DIRECTIONS: LazyLock<[DVec2; RAYS]> =
    LazyLock::new(|| std::array::from_fn(|ray| heading(360.0 * ray as f64 / RAYS as f64)));

#[derive(Clone, Copy)]
pub struct Circle {
    pub centre: DVec2,
    /// Takes a unit circle to a ball's outline there.
    pub silhouette: DMat2,
    /// Once it is fitted: its radius over a ball's, and the share of its rim that is an edge.
    pub size: f64,
    pub roundness: f32,
}

impl Circle {
    pub fn new(centre: DVec2, silhouette: DMat2) -> Self {
        Self { centre, silhouette, size: 1.0, roundness: 0.0 }
    }

    /// In pixels.
    pub fn radius(&self) -> f64 {
        self.silhouette.determinant().abs().sqrt()
    }

    /// The pixel at a vector from the centre, which is in radii.
    #[inline]
    fn pixel(&self, offset: DVec2) -> DVec2 {
        self.centre + self.silhouette * offset
    }

    pub fn covers(&self, pixel: DVec2, radii: f64) -> bool {
        pixel.distance_squared(self.centre) < radii * radii * self.silhouette.determinant().abs()
    }
}

/// The likeliest edge of a ball along one ray.
struct Edge {
    way: DVec2,
    /// How many radii out it is.
    distance: f64,
    /// How much it is to be believed, from 0 to 1.
    weight: f64,
}

/// One frame, and what is known of each pixel.
pub struct Evidence<'a> {
    pub picture: &'a Picture,
    pub foreground: &'a Grid<u8>,
    /// Whether a cushion is in the way.
    pub is_hidden: &'a Grid<bool>,
}

/// The mean of a score over a circle's visible rays. A few rays prove little, so the missing ones count a little.
fn mean_over_rays(scores: impl Iterator<Item = f32>) -> f32 {
    const MIN_RAYS: f32 = 0.55 * RAYS as f32;
    let (count, sum) = scores.fold((0.0, 0.0), |(count, sum), score| (count + 1.0, sum + score));
    sum / f32::max(count, MIN_RAYS)
}

impl Evidence<'_> {
    #[inline]
    fn level(&self, pixel: DVec2) -> f32 {
        f32::from(self.foreground.at(pixel)) * (1.0 / f32::from(FULL))
    }

    /// Whether a ring half way out is mostly foreground. What a cushion hides counts as half.
    pub fn is_filled(&self, circle: &Circle) -> bool {
        const POINTS: usize = 8;
        const MIN_FILL: f32 = 0.55;
        let pixels = DIRECTIONS.iter().step_by(RAYS / POINTS).map(|&way| circle.pixel(0.5 * way));
        let level = |pixel| if self.is_hidden.at(pixel) { self.level(pixel).max(0.5) } else { self.level(pixel) };
        pixels.map(level).sum::<f32>() > MIN_FILL * POINTS as f32
    }

    /// The rays on which a circle's rim is not behind a cushion, or against a ball that has been found.
    fn open_rays(&self, circle: &Circle, found: &[Circle]) -> impl Iterator<Item = DVec2> {
        /// A ray must be in the open this many radii out.
        const REACH: f64 = 1.1;
        DIRECTIONS.iter().copied().filter(move |&way| {
            let pixel = circle.pixel(REACH * way);
            !self.is_hidden.at(pixel) && !found.iter().any(|other| other.covers(pixel, REACH))
        })
    }

    /// A quick score from 0 to 1, for a circle with foreground inside its rim, and the table or another colour outside.
    pub fn promise(&self, circle: &Circle, found: &[Circle]) -> f32 {
        const INSIDE: f64 = 0.72;
        const OUTSIDE: f64 = 1.28;
        /// A change of colour within the foreground counts in full at this many levels, but then only for a share.
        const EDGE_LEVELS: f32 = 70.0;
        const EDGE_SHARE: f32 = 0.5;
        mean_over_rays(self.open_rays(circle, found).map(|way| {
            let [inner, outer] = [INSIDE, OUTSIDE].map(|radii| circle.pixel(radii * way));
            let step = colour(self.picture.at(inner)).distance(colour(self.picture.at(outer)));
            self.level(inner) * (1.0 - self.level(outer)).max(EDGE_SHARE * (step / EDGE_LEVELS).min(1.0))
        }))
    }

    fn edge_along(&self, circle: &Circle, way: DVec2) -> Edge {
        const RANGE: [f64; 2] = [0.55, 1.45];
        const STEPS: usize = 13;
        /// How much less a step counts if it is not from foreground to the table. It may be a stripe's.
        const INNER_DISCOUNT: f32 = 0.65;
        /// A step is believed in full at this many levels of colour.
        const STEEP: f32 = 40.0;
        /// How much less the edge at a ball's foot counts, where it runs into its own shadow.
        const FOOT_DISCOUNT: f64 = 0.35;
        let spacing = (RANGE[1] - RANGE[0]) / (STEPS - 1) as f64;
        let distance = |step: f64| RANGE[0] + spacing * step;
        let pixels: [DVec2; STEPS] = std::array::from_fn(|step| circle.pixel(distance(step as f64) * way));
        let colours = pixels.map(|pixel| self.picture.colour_at(pixel));
        let levels = pixels.map(|pixel| self.level(pixel));
        let slope = |step: usize| colours[step + 1].distance(colours[step - 1]);
        let weighted = |step: usize| {
            let is_the_rim = levels[step - 2] * (1.0 - levels[(step + 3).min(STEPS - 1)]);
            (step, slope(step) * (1.0 - INNER_DISCOUNT * (1.0 - is_the_rim)))
        };
        let (peak, steepness) = (2..STEPS - 2).map(weighted).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let [before, here, after] = [peak - 1, peak, peak + 1].map(slope);
        let bend = 2.0 * here - before - after;
        let between = if bend > 0.0 { (0.5 * (after - before) / bend).clamp(-1.0, 1.0) } else { 0.0 };
        let downward = (circle.silhouette * way).normalize().y.max(0.0);
        let weight = f64::from(steepness / STEEP).min(1.0) * (1.0 - FOOT_DISCOUNT * downward);
        Edge { way, distance: distance(peak as f64 + f64::from(between)), weight }
    }

    /// Moves a circle on to the colour edges round it, by least squares that lets stray edges go.
    pub fn fitted(&self, mut circle: Circle, found: &[Circle]) -> Circle {
        const ROUNDS: usize = 2;
        /// In each pass, an edge this many radii off the circle has half its weight.
        const OUTLIERS: [f64; 4] = [0.3, 0.2, 0.12, 0.08];
        /// What holds the centre and the radius in place, as the weight of so many edges.
        const STIFFNESS: DVec3 = DVec3::new(0.05, 0.05, 2.0);
        for _ in 0..ROUNDS {
            let edges: Vec<Edge> = self.open_rays(&circle, found).map(|way| self.edge_along(&circle, way)).collect();
            // The centre's shift and the radius's excess, in radii.
            let mut change = DVec3::ZERO;
            for outlier in OUTLIERS {
                let mut normal = DMat3::from_diagonal(STIFFNESS);
                let mut moments = DVec3::ZERO;
                for edge in &edges {
                    let row = edge.way.extend(1.0);
                    let miss = (edge.distance - 1.0 - row.dot(change)) / outlier;
                    let weight = edge.weight / (1.0 + miss * miss);
                    normal += DMat3::from_cols(row * row.x, row * row.y, row) * weight;
                    moments += weight * (edge.distance - 1.0) * row;
                }
                change = normal.inverse() * moments;
            }
            circle.centre = circle.pixel(change.truncate());
            circle.size = 1.0 + change.z;
        }
        Circle { roundness: self.roundness(&circle, found), ..circle }
    }

    /// The share of a circle's rim at which the colour changes steeply, straight across it, from the foreground.
    /// A hand has edges too, but they cross a circle at any angle.
    fn roundness(&self, circle: &Circle, found: &[Circle]) -> f32 {
        /// The colours are compared this many radii to each side of the rim.
        const REACH: f64 = 0.14;
        /// A step across the rim counts in full at this many levels of colour.
        const STEEP: f32 = 25.0;
        /// A step along the rim counts this many times against it.
        const ALONG_WEIGHT: f32 = 3.0;
        /// This many radii out, a ball of the cloth's own hue still has this much foreground.
        const INSIDE: f64 = 0.75;
        const FAINT: f32 = 0.2;
        mean_over_rays(self.open_rays(circle, found).map(|way| {
            let colour_at = |offset: DVec2| self.picture.colour_at(circle.pixel(circle.size * way + REACH * offset));
            let [across, along] = [way, way.perp()].map(|way| colour_at(way).distance_squared(colour_at(-way)));
            let straightness = across / (across + ALONG_WEIGHT * along).max(1.0);
            let is_filled = (self.level(circle.pixel(INSIDE * way)) / FAINT).min(1.0);
            is_filled * straightness * (across.sqrt() / STEEP).min(1.0)
        }))
    }

    /// Whether two circles have one colour and no waist between them, as two balls that far apart would.
    pub fn are_the_ends_of_a_streak(&self, one: &Circle, other: &Circle) -> bool {
        /// Balls this many radii apart have a waist that is narrower than so many to each side.
        const MIN_APART: f64 = 1.45;
        const WAIST: f64 = 0.8;
        const SAME_COLOUR: f32 = 40.0;
        let side = WAIST * one.radius() * (other.centre - one.centre).normalize_or_zero().perp();
        let middle = one.centre.midpoint(other.centre);
        !one.covers(other.centre, MIN_APART)
            && self.level(middle + side).min(self.level(middle - side)) > 0.5
            && self.mean_colour(one).distance(self.mean_colour(other)) < SAME_COLOUR
    }

    pub fn mean_colour(&self, circle: &Circle) -> Vec3 {
        let rings = spaced(0.2, 0.7, 3).flat_map(|radii| DIRECTIONS.iter().step_by(2).map(move |&way| radii * way));
        let pixels = rings.map(|offset| circle.pixel(offset)).filter(|&pixel| !self.is_hidden.at(pixel));
        let colours: Vec<Vec3> = pixels.map(|pixel| colour(self.picture.at(pixel))).collect();
        colours.iter().sum::<Vec3>() / colours.len().max(1) as f32
    }
}
