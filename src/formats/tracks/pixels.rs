//! Tracks in a video's pixels, brought on to the table through its camera.

use glam::DVec2;

use crate::error::{Error, Result};
use crate::formats::{Conventions, Notes, Origin};
use crate::track::Track;
use crate::track::camera::Camera;
use crate::track::samples::nearly_all;

/// Room beyond the cushion lines, for a ball in a pocket or a lens that is not yet known, m.
const TABLE_MARGIN: f64 = 0.1;
/// The camera is taken to be wrong if no shot is on the table, and over one sample in this many is off it.
const SAMPLES_PER_OUTLIER: usize = 10;

/// Converts pixels to metres. `conventions.origin` is the picture's, and `seconds` is the file's unit of time.
pub fn to_table_coordinates(
    tracks: &mut [Track],
    camera: &Camera,
    conventions: &Conventions,
    seconds: f64,
    notes: &mut Notes,
) -> Result<()> {
    if conventions.units.is_some() {
        let error = Error::invalid("camera", "it is for pixels, but these tracks are said to be in a unit of length");
        return Err(error.with_option("; leave out the camera, or --units"));
    }
    let setup = camera.setup();
    let from_top_left = |pixel: DVec2| match conventions.origin {
        None | Some(Origin::TopLeft) => pixel,
        Some(Origin::Corner) => DVec2::new(pixel.x, setup.image_size.y - pixel.y),
        Some(Origin::Centre) => 0.5 * setup.image_size + DVec2::new(pixel.x, -pixel.y),
    };
    for sample in tracks.iter_mut().flat_map(|track| &mut track.balls).flat_map(|ball| &mut ball.samples) {
        sample.t *= seconds;
        sample.position = from_top_left(sample.position);
        *sample = camera.read(sample);
    }
    let reach = 0.5 * DVec2::new(setup.table.length, setup.table.width) + TABLE_MARGIN;
    let is_on_the_table = |position: DVec2| position.abs().cmple(reach).all();
    // One bad shot among several is no fault of the camera's.
    let shots_on_table = tracks.iter().filter(|track| nearly_all(std::slice::from_ref(track), is_on_the_table)).count();
    let positions = || tracks.iter().flat_map(Track::positions);
    let outliers = || positions().filter(|position| !is_on_the_table(*position)).count();
    if shots_on_table == 0 && SAMPLES_PER_OUTLIER * outliers() > positions().count() {
        let message =
            "through it the balls are off the table; check that the corners and the tracks are pixels of one picture";
        return Err(
            Error::invalid("camera", message).with_option(", and give --origin unless y runs down from the top left")
        );
    }
    if camera.is_mirrored() {
        notes.add("the corners go clockwise in the picture, so the tracks are the shots' mirror images");
    }
    Ok(())
}
