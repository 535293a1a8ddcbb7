//! One frame of a video, as a picture file.

use std::io::Cursor;
use std::path::Path;

use glam::DVec2;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, RgbaImage};

use crate::error::{Error, Result};
use crate::formats::{self, disk};

/// Every graphics card takes a texture of this many pixels a side.
const LONGEST_SIDE: u32 = 2048;

pub struct Still {
    /// In the file's own pixels.
    pub size: DVec2,
    /// Perhaps smaller.
    pub picture: RgbaImage,
}

impl Still {
    pub fn is_at(path: &Path) -> bool {
        ["png", "jpg", "jpeg"].contains(&formats::extension(path).as_str())
    }

    pub fn open(path: &Path) -> Result<Self> {
        let unreadable = |error| Error::format(format!("cannot read it as a picture: {error}; give a PNG or a JPEG"));
        let read = || decode(&disk::read(path)?).map_err(unreadable);
        let mut picture = read().map_err(|error| error.in_file(path.display()))?;
        let size = DVec2::new(picture.width().into(), picture.height().into());
        if size.max_element() > f64::from(LONGEST_SIDE) {
            picture = picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
        }
        Ok(Self { size, picture: picture.into_rgba8() })
    }
}

/// The right way up, as a phone marks it.
fn decode(bytes: &[u8]) -> ImageResult<DynamicImage> {
    let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let mut picture = reader()?.decode()?;
    picture.apply_orientation(reader()?.into_decoder()?.orientation()?);
    Ok(picture)
}
