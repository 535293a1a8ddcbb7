//! Clips of a real table. [`Clip::open`] takes a first look at one, and [`Clip::track`] follows its balls.

mod ffmpeg;
#[cfg(test)]
pub mod tests;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;

use super::disk::{self, sources};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::sim::math::{brief, fixed};
use crate::sim::model::{Edge, Scene};
use crate::track::camera::{Camera, CameraSetup, Lens};
use crate::track::video::outline::ClothOutline;
use crate::track::video::{ClipWarning, ClipWarningKind, Still, Tracked, Tracker};
pub use ffmpeg::Decoder;

/// Whether a file is a video, by its first bytes or else its name.
pub fn is_a_clip(path: &Path) -> bool {
    const EXTENSIONS: [&str; 13] =
        ["mp4", "m4v", "mov", "3gp", "mkv", "webm", "avi", "mts", "m2ts", "mpg", "wmv", "flv", "ogv"];
    let has_a_signature = || {
        let mut start = [0; 12];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && (&start[4..8] == b"ftyp" || start.starts_with(b"\x1a\x45\xdf\xa3") || start.ends_with(b"AVI "))
    };
    path.is_file() && (EXTENSIONS.contains(&disk::extension(path).as_str()) || has_a_signature())
}

/// What a user may say of the camera that filmed a clip. The rest is found.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraHints {
    pub corners: Option<[DVec2; 4]>,
    /// From the cloth up to the lens, m.
    pub height: Option<f64>,
}

/// A video that can be read, and its still.
#[derive(Clone, Debug)]
pub struct Clip {
    pub path: PathBuf,
    pub still: Arc<Still>,
}

impl Clip {
    pub fn open(path: &Path, progress: &Progress) -> Result<Self> {
        /// A smaller picture has no room for a ball, pixels.
        const MIN_SIDE: f64 = 120.0;
        sources::record(path);
        let mut decoder = Decoder::open(path, 0.0, Still::SECONDS / Still::FRAMES as f64)?;
        let frames = decoder.by_ref().take(Still::FRAMES).take_while(|_| !progress.is_cancelled());
        let mut pictures: Vec<_> = frames.map(|frame| frame.picture).collect();
        progress.check()?;
        let Some(size) = pictures.first().map(|first| first.size()) else {
            let reason = decoder.complaint.as_deref().unwrap_or("it has no frames");
            return Err(Error::format(format!(
                "this video cannot be read ({reason}); give the whole file as the camera saved it, and have ffmpeg 5.1 or later"
            )));
        };
        if size.min_element() < MIN_SIDE {
            let [width, height] = decoder.size.to_array();
            return Err(Error::format(format!(
                "this video is only {width} by {height} pixels; give one of at least 640 by 360"
            )));
        }
        pictures.retain(|picture| picture.size() == size);
        Ok(Self { path: path.into(), still: Still::median_of(&pictures, decoder.size).into() })
    }

    /// Where the cushions' noses seem to meet.
    pub fn propose_corners(&self, table: &Scene, height: Option<f64>) -> Result<[DVec2; 4]> {
        Ok(ClothOutline::find(&self.still.picture)?.corners(&self.still, table.taped(), height))
    }

    pub fn camera(&self, table: &Scene, hints: CameraHints) -> Result<Camera> {
        let corners = hints.corners.map_or_else(|| self.propose_corners(table, hints.height), Ok)?;
        let image_size = self.still.size;
        Camera::new(CameraSetup {
            image_size,
            corners,
            table: table.taped(),
            height: hints.height,
            lens: Lens::default(),
        })
    }

    /// A track for each shot, named after the file.
    pub fn track(&self, camera: &Camera, table: &Scene, progress: &Progress) -> Result<Tracked> {
        /// Progress is counted in milliseconds of the clip.
        const TICKS: f64 = 1000.0;
        /// A clip that ends this much sooner than its file says has been cut short, s.
        const MAX_SHORTFALL: f64 = 1.0;
        self.check_size(camera)?;
        let mut tracker = Tracker::new(&self.still, *camera, table.params.table.edge == Edge::Pockets);
        let mut decoder = Decoder::open(&self.path, 0.0, 0.0)?;
        let mut end = 0.0;
        while let Some(frame) = decoder.next() {
            progress.check()?;
            progress.start((TICKS * decoder.duration.unwrap_or(f64::INFINITY)) as usize);
            progress.advance((TICKS * frame.time) as usize);
            if frame.picture.size() != self.still.picture.size() {
                return Err(Error::format(format!(
                    "the video's size changes at {} s; cut it there",
                    fixed(frame.time, 1)
                )));
            }
            tracker.push(&frame);
            end = frame.time;
        }
        let mut tracked = tracker.finish()?;
        if let Some(complaint) = &decoder.complaint {
            let is_cut_short = decoder.duration.is_some_and(|duration| end < duration - MAX_SHORTFALL);
            let outcome = if is_cut_short {
                format!("it ends at {} s", fixed(end, 1))
            } else {
                "some frames may be wrong".into()
            };
            let message = format!("the video is damaged ({complaint}), and {outcome}");
            tracked.warnings.push(ClipWarning::new(ClipWarningKind::Damaged, message));
        }
        let name = disk::stem(&self.path);
        let preset = Arc::new(table.constants());
        let has_several = tracked.tracks.len() > 1;
        for (track, number) in tracked.tracks.iter_mut().zip(1..) {
            track.id = if has_several { format!("{name}-{number}") } else { name.clone() };
            track.table = Some(preset.clone());
        }
        Ok(tracked)
    }

    fn check_size(&self, camera: &Camera) -> Result<()> {
        if camera.setup().image_size == self.still.size {
            return Ok(());
        }
        let [theirs, ours] = [camera.setup().image_size, self.still.size]
            .map(|size| format!("{} by {}", brief(size.x, 6), brief(size.y, 6)));
        let message =
            format!("it is for a picture of {theirs} pixels, but this video is {ours}; set it up on this video");
        Err(Error::invalid("camera", message))
    }
}
