//! A video's frames, and one picture that stands for them all.

use glam::DVec2;

use super::grid::Picture;

pub struct Frame {
    /// From the clip's start, s.
    pub time: f64,
    pub picture: Picture,
}

/// A picture of the table through the camera.
#[derive(Clone, Debug, PartialEq)]
pub struct Still {
    /// The video's width and height in its own pixels, in which corners are given.
    pub size: DVec2,
    /// The picture, which may be smaller than the video.
    pub picture: Picture,
}

impl Still {
    /// A clip's still is made from this many frames, spread over its first so many seconds.
    pub const FRAMES: usize = 15;
    pub const SECONDS: f64 = 6.75;

    /// The median of some frames of one size, which leaves out whatever moves. There must be at least one.
    pub fn median_of(pictures: &[Picture], size: DVec2) -> Self {
        /// The pictures are sorted against each other in stretches of this many bytes, which fit the processor's cache.
        const STRETCH: usize = 1024;
        let mut picture = pictures[0].clone();
        for (stretch, medians) in picture.cells.as_flattened_mut().chunks_mut(STRETCH).enumerate() {
            let of_picture =
                |picture: &Picture| picture.cells.as_flattened()[stretch * STRETCH..][..medians.len()].to_vec();
            let mut levels: Vec<Vec<u8>> = pictures.iter().map(of_picture).collect();
            // An odd-even sort takes the same steps whatever the values, so it sorts every byte at once.
            for pass in 0..levels.len() {
                for [lower, upper] in levels[pass % 2..].as_chunks_mut().0 {
                    lower.iter_mut().zip(upper).for_each(|(a, b)| (*a, *b) = ((*a).min(*b), (*a).max(*b)));
                }
            }
            medians.copy_from_slice(&levels[levels.len() / 2]);
        }
        Self { size, picture }
    }

    /// The video's pixels in one of the picture's.
    pub fn scale(&self) -> DVec2 {
        self.size / self.picture.size()
    }
}
