//! Names the balls of a shot by their colours.

use glam::Vec3;

use crate::sim::math::degrees_of;

/// The word for a colour.
fn colour_name(colour: Vec3) -> &'static str {
    /// Each name, with the hue at which it ends, in degrees from red through yellow.
    const HUES: [(&str, f64); 6] =
        [("purple", -25.0), ("red", 14.0), ("orange", 36.0), ("yellow", 75.0), ("green", 175.0), ("blue", 255.0)];
    const MAX_BLACK_LEVEL: f32 = 60.0;
    const MIN_WHITE_LEVEL: f32 = 120.0;
    /// A cue ball is cream under warm light, so its dimmest channel need only be this share of its brightest.
    const MIN_GREY_SHARE: f32 = 0.68;
    let [red, green, blue] = colour.as_dvec3().to_array();
    let hue = degrees_of(glam::DVec2::new(2.0 * red - green - blue, 3f64.sqrt() * (green - blue)));
    let hue = if hue < HUES[5].1 - 360.0 { hue + 360.0 } else { hue };
    let is_grey = colour.min_element() > MIN_GREY_SHARE * colour.max_element();
    if colour.max_element() < MAX_BLACK_LEVEL || (is_grey && colour.max_element() < MIN_WHITE_LEVEL) {
        "black"
    } else if is_grey {
        "white"
    } else {
        HUES.iter().find(|(_, end)| hue < *end).map_or("purple", |(name, _)| name)
    }
}

/// A name for each ball, like `red` and `red-2`. Of those that share a word, the brightest has it plain.
pub fn names(colours: &[Vec3]) -> Vec<String> {
    let name = |(ball, &colour): (usize, &Vec3)| {
        let word = colour_name(colour);
        let comes_first = |&(other, &theirs): &(usize, &Vec3)| {
            colour_name(theirs) == word && (theirs.element_sum(), ball) > (colour.element_sum(), other)
        };
        match colours.iter().enumerate().filter(comes_first).count() {
            0 => word.to_owned(),
            earlier => format!("{word}-{}", earlier + 1),
        }
    };
    colours.iter().enumerate().map(name).collect()
}
