//! Measured tracks, and the cameras that film them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::boundary::{bytes_of, guarded};
use super::scene::PyPreset;
use crate::{Camera, Reading, Track};

#[pyclass(name = "Camera", frozen)]
pub struct PyCamera(pub Camera);

#[pymethods]
impl PyCamera {
    #[new]
    fn new(corners: [[f64; 2]; 4], image_size: [f64; 2], table: &PyPreset, height: Option<f64>) -> PyResult<Self> {
        guarded(|| Camera::from_corners(corners, image_size, &table.0, height).map(Self))
    }

    #[staticmethod]
    fn open(path: PathBuf) -> PyResult<Self> {
        guarded(|| Camera::open(path).map(Self))
    }

    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        guarded(|| Camera::from_json(text).map(Self))
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        guarded(|| self.0.save(path))
    }

    fn to_table(&self, pixels: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
        pixels.into_iter().map(|pixel| self.0.to_table(pixel)).collect()
    }

    fn to_pixel(&self, positions: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
        positions.into_iter().map(|position| self.0.to_pixel(position)).collect()
    }
}

#[pyclass(name = "Track", frozen)]
pub struct PyTrack(pub Track);

#[pymethods]
impl PyTrack {
    fn id(&self) -> &str {
        self.0.id()
    }

    fn ball_ids(&self) -> Vec<&str> {
        self.0.ball_ids().collect()
    }

    fn duration(&self) -> f64 {
        self.0.duration()
    }

    fn samples<'py>(&self, python: Python<'py>, ball: &str) -> PyResult<Option<Bound<'py, PyByteArray>>> {
        self.0.samples(ball).map(|samples| bytes_of(python, samples.as_flattened())).transpose()
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }
}

pub fn cloned_tracks(tracks: &[PyRef<'_, PyTrack>]) -> Vec<Track> {
    tracks.iter().map(|track| track.0.clone()).collect()
}

pub fn reading(table: Option<&PyPreset>, options: BTreeMap<String, String>) -> PyResult<Reading> {
    let start = table.map_or_else(Reading::new, |table| Reading::new().table(table.0.clone()));
    options.iter().try_fold(start, |reading, (option, value)| {
        let set_option = match option.as_str() {
            "units" => Reading::units,
            "origin" => Reading::origin,
            "time_unit" => Reading::time_unit,
            "axes" => Reading::axes,
            "velocity_unit" => Reading::velocity_unit,
            "spin_unit" => Reading::spin_unit,
            "outline" => Reading::outline,
            "ball_radius" => Reading::ball_radius,
            "shot" => return Ok(reading.shot(value)),
            _ if let Some(quantity) = option.strip_prefix("column:") => {
                return guarded(|| reading.column(quantity, value));
            }
            _ => return Err(PyTypeError::new_err(format!("got an unexpected keyword argument '{option}'"))),
        };
        guarded(|| set_option(reading, value))
    })
}

/// The tracks, and notes on what was repaired or assumed.
#[pyfunction]
pub fn read_tracks(
    path: PathBuf,
    table: Option<&PyPreset>,
    camera: Option<&PyCamera>,
    options: BTreeMap<String, String>,
) -> PyResult<(Vec<PyTrack>, Vec<String>)> {
    let mut reading = reading(table, options)?;
    if let Some(camera) = camera {
        reading = reading.camera(camera.0);
    }
    let file = guarded(|| crate::read_tracks(path, &reading))?;
    Ok((file.tracks.into_iter().map(PyTrack).collect(), file.notes))
}

#[pyfunction]
pub fn table_of(tracks: Vec<PyRef<'_, PyTrack>>) -> PyResult<PyPreset> {
    guarded(|| crate::table_of(&cloned_tracks(&tracks))).map(PyPreset)
}
