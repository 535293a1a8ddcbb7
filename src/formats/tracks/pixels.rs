//! Tracks in a video's pixels, brought on to the table through its camera.

use glam::DVec2;

use crate::error::{Error, Result};
use crate::formats::{Frame, Notes, Origin};
use crate::track::Track;
use crate::track::camera::Camera;
use crate::track::samples::nearly_all;

/// Beyond the cushion lines, for a ball in a pocket or a lens that is not yet known, m.
const ROOM: f64 = 0.1;

/// `frame.origin` is the picture's, and `seconds` those in one of the file's times.
pub fn place(tracks: &mut [Track], camera: &Camera, frame: &Frame, seconds: f64, notes: &mut Notes) -> Result<()> {
    if frame.units.is_some() {
        let error = Error::invalid("camera", "it is for pixels, but these tracks are said to be in a unit of length");
        return Err(error.with_option("; leave out the camera, or --units"));
    }
    let setup = camera.setup();
    let from_top_left = |pixel: DVec2| match frame.origin {
        None | Some(Origin::TopLeft) => pixel,
        Some(Origin::Corner) => DVec2::new(pixel.x, setup.image_size.y - pixel.y),
        Some(Origin::Centre) => 0.5 * setup.image_size + DVec2::new(pixel.x, -pixel.y),
    };
    for sample in tracks.iter_mut().flat_map(|track| &mut track.balls).flat_map(|trail| &mut trail.samples) {
        sample.t *= seconds;
        sample.position = from_top_left(sample.position);
        *sample = camera.read(sample);
    }
    let reach = 0.5 * DVec2::new(setup.table.length, setup.table.width) + ROOM;
    let is_on_the_table = |position: DVec2| position.abs().cmple(reach).all();
    // One bad shot among several is no fault of the camera's.
    let on_the_table = tracks.iter().filter(|track| nearly_all(std::slice::from_ref(track), is_on_the_table)).count();
    let positions = || tracks.iter().flat_map(Track::positions);
    if on_the_table == 0
        && 10 * positions().filter(|position| !is_on_the_table(*position)).count() > positions().count()
    {
        let message =
            "through it the balls are off the table; check that the corners and the tracks are pixels of one picture";
        return Err(
            Error::invalid("camera", message).with_option(", and give --origin unless y runs down from the top left")
        );
    }
    if camera.is_mirrored() {
        notes.say("the corners go clockwise in the picture, so the tracks are the shots' mirror images");
    }
    Ok(())
}
