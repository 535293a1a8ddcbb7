//! The options that say which camera a video's pixels are from.

use std::path::{self, Path, PathBuf};

use glam::DVec2;

use super::settings::Inputs;
use super::{output, progress};
use crate::ambiguity::AmbiguityDetail;
use crate::error::{Error, Result};
use crate::formats::disk::sources;
use crate::formats::table_choice::named_table;
use crate::formats::video::{self, CameraHints};
use crate::sim::math::fixed;
use crate::sim::model::Taped;
use crate::text::excerpt;
use crate::track::camera::{Camera, CameraSetup, Lens};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Videos, and tracks in pixels")]
pub struct CameraOptions {
    /// Where the cushions' noses meet, in pixels from the top left: (-x, -y), (+x, -y), (+x, +y), (-x, +y) [default for a
    /// video: where they seem to be]
    #[arg(long, value_name = "X,Y,X,Y,X,Y,X,Y", value_parser = corners, allow_hyphen_values = true)]
    corners: Option<[DVec2; 4]>,
    /// The video's size, for tracks in pixels
    #[arg(long, value_name = "WxH", value_parser = image_size, requires = "corners")]
    image_size: Option<DVec2>,
    /// From the cloth up to the lens; needed only from straight above
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    camera_height: Option<f64>,
    /// A saved camera, in place of --corners and --image-size
    #[arg(long, value_name = "CAMERA.json", conflicts_with_all = ["corners", "camera_height"])]
    camera: Option<PathBuf>,
    /// Save the camera for the next clip
    #[arg(long, value_name = "CAMERA.json")]
    save_camera: Option<PathBuf>,
}

fn numbers<const N: usize>(text: &str, separators: &[char]) -> Option<[f64; N]> {
    let cells = text.split(separators).map(str::trim).filter(|cell| !cell.is_empty());
    cells.map(|cell| cell.parse().ok()).collect::<Option<Vec<f64>>>()?.try_into().ok()
}

fn corners(text: &str) -> Result<[DVec2; 4], String> {
    let numbers: [f64; 8] = numbers(text, &[',', ' ', ';']).ok_or_else(|| {
        format!("\"{}\" is not four corners; give eight numbers, an x and a y for each", excerpt(text))
    })?;
    Ok(std::array::from_fn(|corner| DVec2::from_slice(&numbers[2 * corner..])))
}

fn image_size(text: &str) -> Result<DVec2, String> {
    let size = numbers(text, &['x', 'X', '×', ',']).map(DVec2::from_array);
    size.ok_or_else(|| format!("\"{}\" is not a size; write it like 1920x1080", excerpt(text)))
}

/// Where a camera stood, by which a user can tell whether its corners are right.
pub fn describe(camera: &Camera) -> String {
    let [x, y, z] = camera.eye().to_array().map(|metres| fixed(metres, 2));
    let Taped { length, width, .. } = camera.setup().table;
    format!("on a table of {length} by {width} m, the camera stood at ({x}, {y}) and {z} m above the cloth")
}

impl CameraOptions {
    /// Sets `inputs` to read some files through the camera, or with what is known of it.
    pub fn applied_to(&self, mut inputs: Inputs, files: &[PathBuf]) -> Result<Inputs> {
        inputs.reading.camera_hints = CameraHints { corners: self.corners, height: self.camera_height };
        let clips = files.iter().filter(|file| video::is_a_clip(file)).count();
        if let Some(path) = &self.camera {
            inputs.reading.camera = Some(Camera::open(path)?);
            if self.save_camera.as_ref().is_some_and(|saved| sources::is_same_file(saved, path)) {
                sources::release(path);
            }
        } else if let Some((corners, image_size)) = self.corners.zip(self.image_size) {
            let unnamed = || AmbiguityDetail::TableUnknown { reason: "pixels do not show its size".into() };
            let table = named_table(&inputs.reading, &inputs.overrides)?.ok_or_else(unnamed)?.taped();
            let setup = CameraSetup { image_size, corners, table, height: self.camera_height, lens: Lens::default() };
            let camera = Camera::new(setup)?;
            output::message(format_args!("note: {}", describe(&camera)));
            inputs.reading.camera = Some(camera);
        } else if self.corners.is_some() && clips < files.len() {
            return Err(Error::invalid("--corners", "tracks in pixels also need --image-size, like 1920x1080"));
        } else if clips == 0 && (self.camera_height.is_some() || self.save_camera.is_some()) {
            let option = if self.camera_height.is_some() { "--camera-height" } else { "--save-camera" };
            return Err(Error::invalid(option, "it needs a video, or --corners and --image-size"));
        }
        Ok(inputs)
    }

    /// Refuses to save the camera over a command's other result.
    pub fn check_apart_from(&self, result: &Path) -> Result<()> {
        let Some(saved) = self.save_path() else { return Ok(()) };
        if sources::is_same_file(saved, result) || path::absolute(saved).ok() == path::absolute(result).ok() {
            let message = format!("{} is also where -o writes; choose another name", saved.display());
            return Err(Error::invalid("--save-camera", message));
        }
        Ok(())
    }

    pub fn save_path(&self) -> Option<&Path> {
        self.save_camera.as_deref()
    }

    /// Saves the camera, if that was asked for.
    pub fn save(&self, camera: Option<&Camera>, cancelled: bool) -> Result<()> {
        let Some((path, camera)) = self.save_path().zip(camera) else { return Ok(()) };
        camera.save(progress::result_path(path, cancelled))
    }
}
