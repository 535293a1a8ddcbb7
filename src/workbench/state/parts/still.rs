//! One frame of a video, as a picture file.

use std::io::Cursor;
use std::path::Path;

use glam::DVec2;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult};

use crate::error::{Error, Result};
use crate::formats::{self, disk};
use crate::track::video::{Grid, Still};

/// Every graphics card takes a texture of this many pixels a side.
const LONGEST_SIDE: u32 = 2048;

pub fn is_a_still(path: &Path) -> bool {
    ["png", "jpg", "jpeg"].contains(&formats::extension(path).as_str())
}

pub fn open_still(path: &Path) -> Result<Still> {
    let unreadable = |error| Error::format(format!("cannot read it as a picture: {error}; give a PNG or a JPEG"));
    let read = || decode(&disk::read(path)?).map_err(unreadable);
    let mut picture = read().map_err(|error| error.in_file(path.display()))?;
    let size = DVec2::new(picture.width().into(), picture.height().into());
    if size.max_element() > f64::from(LONGEST_SIDE) {
        picture = picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    let [width, height] = [picture.width(), picture.height()].map(|side| side as usize);
    Ok(Still { size, picture: Grid { width, height, cells: picture.into_rgb8().as_chunks().0.to_vec() } })
}

/// The right way up, as a phone marks it.
fn decode(bytes: &[u8]) -> ImageResult<DynamicImage> {
    let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let mut picture = reader()?.decode()?;
    picture.apply_orientation(reader()?.into_decoder()?.orientation()?);
    Ok(picture)
}
