//! Which pixels of a still are the table's cloth.
//!
//! Light is never even, and a camera washes out the bright parts. So the cloth has no one colour here: it has a colour
//! that varies smoothly over the picture, which is fitted to the region found so far, and then lets that region grow.

use glam::{DVec2, Vec3};
use nalgebra::{SMatrix, SVector};

use super::grid::{Cell, Grid, Picture, centre_of, colour, median_colour};

/// A quadratic in the picture's two coordinates has this many terms.
const TERMS: usize = 6;

/// The cloth's colour at each place in a picture.
pub struct ClothColour {
    size: DVec2,
    coefficients: SMatrix<f32, 3, TERMS>,
}

impl ClothColour {
    /// One colour: that of the picture's middle, where anyone would put the table.
    fn of_the_middle(picture: &Picture) -> Self {
        const REACH: f64 = 0.15;
        let is_central = |cell: &Cell| (centre_of(*cell) / picture.size() - 0.5).abs().max_element() < REACH;
        let median = colour(median_colour(picture.every_cell().filter(is_central).map(|cell| picture[cell])));
        let coefficients = SMatrix::from_fn(|channel, term| if term == 0 { median[channel] } else { 0.0 });
        Self { size: picture.size(), coefficients }
    }

    fn terms(&self, cell: Cell) -> SVector<f32, TERMS> {
        let [x, y] = (2.0 * centre_of(cell) / self.size - 1.0).as_vec2().to_array();
        [1.0, x, y, x * x, x * y, y * y].into()
    }

    fn at(&self, cell: Cell) -> Vec3 {
        Vec3::from_array((self.coefficients * self.terms(cell)).into())
    }

    /// How like the cloth at a cell of the bed a colour is, from -1 to 1. It is lenient, since a cushion may be in very
    /// different light.
    pub fn likeness(&self, seen: Vec3, bed: Cell) -> f32 {
        /// A cloth with less chroma is grey, and has only its brightness to go by.
        const GREY: f32 = 0.03;
        /// The share of the cloth's chroma at which a colour is as likely to be cloth as not.
        const EVEN: f32 = 0.3;
        /// With less of the light, it may be the shade under a cushion or a dark rail. That counts a little against.
        const DARK: f32 = 0.25;
        const DOUBT: f32 = -0.1;
        let cloth = self.at(bed);
        let (hue, depth) = chroma(Vec3::from_array(self.coefficients.column(0).into())).normalize_and_length();
        let of_hue = if depth < GREY { DOUBT } else { (chroma(seen).dot(hue) / (EVEN * depth) - 1.0).clamp(-1.0, 1.0) };
        let is_dark = seen.element_sum() < DARK * cloth.element_sum();
        if is_cloth(seen, cloth) {
            1.0
        } else if is_dark {
            of_hue.min(DOUBT)
        } else {
            of_hue
        }
    }

    fn fitted_to(self, picture: &Picture, region: &[Cell]) -> Self {
        /// This many pixels are plenty for six terms.
        const SAMPLES: usize = 4000;
        /// Keeps the colour from running wild beyond a small region, as the weight of so many pixels.
        const STIFFNESS: f32 = 4.0;
        let mut normal = SMatrix::<f32, TERMS, TERMS>::from_diagonal_element(STIFFNESS);
        normal[(0, 0)] = 0.0;
        let mut moments = SMatrix::<f32, 3, TERMS>::zeros();
        for &cell in region.iter().step_by(region.len().div_ceil(SAMPLES).max(1)) {
            let terms = self.terms(cell);
            normal += terms * terms.transpose();
            moments += SVector::from(colour(picture[cell]).to_array()) * terms.transpose();
        }
        Self { coefficients: normal.try_inverse().map_or(self.coefficients, |inverse| moments * inverse), ..self }
    }
}

/// A colour's departure from grey, whatever its brightness.
fn chroma(colour: Vec3) -> Vec3 {
    /// Keeps the noise of a dark pixel from passing for a colour.
    const DARK: f32 = 20.0;
    (colour - colour.element_sum() / 3.0) / (colour.element_sum() + DARK)
}

/// Whether a colour is the cloth's, and not in shade.
fn is_cloth(seen: Vec3, cloth: Vec3) -> bool {
    /// The least and the most light, as shares of the usual.
    const LIGHT: std::ops::Range<f32> = 0.5..1.8;
    /// The chroma's own noise, and the share of the cloth's by which it may differ. Shade makes it deeper.
    const NOISE: f32 = 0.025;
    const SPREAD: f32 = 0.4;
    const MAX_DEPTH: f32 = 2.2;
    let light = seen.element_sum() / cloth.element_sum().max(1.0);
    let [seen, cloth] = [seen, cloth].map(chroma);
    let depth = (seen.dot(cloth) / cloth.length_squared().max(f32::EPSILON)).clamp(1.0, MAX_DEPTH);
    LIGHT.contains(&light) && seen.distance(depth * cloth) < NOISE + SPREAD * cloth.length()
}

/// The cloth's colour, and its lit pixels on the bed and the cushions.
pub fn region(picture: &Picture) -> (ClothColour, Grid<bool>) {
    /// Each round reaches some way further into unevenly lit cloth.
    const ROUNDS: usize = 4;
    /// The shade under a cushion parts its cloth from the bed's. It spans less than this share of the picture's width.
    const MAX_GAP: f64 = 0.03;
    let mut cloth = ClothColour::of_the_middle(picture);
    let largest = |mask: Grid<bool>| mask.regions().into_iter().max_by_key(Vec::len).unwrap_or_default();
    let mask_of = |cloth: &ClothColour| picture.like(|cell| is_cloth(colour(picture[cell]), cloth.at(cell)));
    for _ in 0..ROUNDS {
        let bed = largest(mask_of(&cloth));
        cloth = cloth.fitted_to(picture, &bed);
    }
    let mut regions = mask_of(&cloth).regions();
    regions.sort_by_key(|region| std::cmp::Reverse(region.len()));
    let mut bed = picture.like(|_| false);
    regions.iter().take(1).flatten().for_each(|&cell| bed[cell] = true);

    let gap = MAX_GAP * picture.size().max_element();
    let is_beside_the_bed = |cell: &&Cell| {
        [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].iter().any(|&way| bed.at(centre_of(**cell) + gap * way))
    };
    let mut whole = bed.clone();
    for cushion in
        regions.iter().skip(1).filter(|region| 2 * region.iter().filter(is_beside_the_bed).count() > region.len())
    {
        cushion.iter().for_each(|&cell| whole[cell] = true);
    }
    (cloth, whole)
}
