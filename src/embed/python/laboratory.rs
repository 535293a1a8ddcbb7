//! Targets, logs and measured tracks.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde_json::json;

use super::boundary::{bytes_of, guarded, interruptible, to_json};
use super::run::Run;
use super::scene::{Preset, Scene};
use crate::{CalibrationPlan, FitPlan, Reading, Score, ShotSet};

#[pyclass(frozen)]
pub struct Track(pub crate::Track);

#[pymethods]
impl Track {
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

fn own_tracks(tracks: &[PyRef<'_, Track>]) -> Vec<crate::Track> {
    tracks.iter().map(|track| track.0.clone()).collect()
}

fn reading(table: Option<&Preset>, options: BTreeMap<String, String>) -> PyResult<Reading> {
    let start = table.map_or_else(Reading::new, |table| Reading::new().table(table.0.clone()));
    options.iter().try_fold(start, |reading, (option, value)| {
        let state = match option.as_str() {
            "units" => Reading::units,
            "origin" => Reading::origin,
            "time_unit" => Reading::time_unit,
            "axes" => Reading::axes,
            "velocity_unit" => Reading::velocity_unit,
            "spin_unit" => Reading::spin_unit,
            "shot" => return Ok(reading.shot(value)),
            _ if let Some(quantity) = option.strip_prefix("column:") => {
                return guarded(|| reading.column(quantity, value));
            }
            _ => return Err(PyTypeError::new_err(format!("got an unexpected keyword argument '{option}'"))),
        };
        guarded(|| state(reading, value))
    })
}

/// The tracks, and notes on what was repaired or assumed.
#[pyfunction]
pub fn read_tracks(
    path: PathBuf,
    table: Option<&Preset>,
    options: BTreeMap<String, String>,
) -> PyResult<(Vec<Track>, Vec<String>)> {
    let reading = reading(table, options)?;
    let file = guarded(|| crate::read_tracks(path, &reading))?;
    Ok((file.tracks.into_iter().map(Track).collect(), file.notes))
}

#[pyfunction]
pub fn table_of(tracks: Vec<PyRef<'_, Track>>) -> PyResult<Preset> {
    guarded(|| crate::table_of(&own_tracks(&tracks))).map(Preset)
}

#[pyfunction]
pub fn audit(
    python: Python<'_>,
    log: PathBuf,
    table: Option<&Preset>,
    options: BTreeMap<String, String>,
) -> PyResult<(String, Preset)> {
    let reading = reading(table, options)?;
    let report = interruptible(python, |progress| crate::lab::audit(log, &reading, progress))?;
    Ok((
        to_json(&json!({ "summary": report.summary, "notes": report.notes, "details": report })),
        Preset(report.preset),
    ))
}

#[derive(FromPyObject)]
pub enum Shots<'py> {
    Named(PathBuf),
    Given(Vec<PyRef<'py, Scene>>),
}

impl Shots<'_> {
    fn into_set(self) -> PyResult<ShotSet> {
        match self {
            Self::Named(path) => guarded(|| ShotSet::open(path)),
            Self::Given(scenes) => Ok(ShotSet::of(&scenes.iter().map(|scene| scene.0.clone()).collect::<Vec<_>>())),
        }
    }
}

#[pyfunction]
pub fn check(python: Python<'_>, shots: Shots<'_>, preset: Option<&Preset>) -> PyResult<String> {
    let set = shots.into_set()?;
    interruptible(python, |progress| set.check(preset.map(|preset| &preset.0), progress)).map(|scores| to_json(&scores))
}

#[pyfunction]
pub fn tune(
    python: Python<'_>,
    shots: Shots<'_>,
    keys: Vec<String>,
    start: Option<&Preset>,
    seed: u64,
) -> PyResult<(String, Preset)> {
    let set = shots.into_set()?;
    let tuned = interruptible(python, |progress| set.tune(&keys, start.map(|start| &start.0), seed, progress))?;
    Ok((to_json(&tuned), Preset(tuned.preset)))
}

/// Its run, its two errors and its flag.
type Fitted = (Run, f64, f64, Option<String>);

fn fitted(fits: &[crate::Fit]) -> Vec<Fitted> {
    fits.iter().map(|fit| (Run(fit.recording()), fit.rms, fit.moving_rms, fit.flag.clone())).collect()
}

#[pyfunction]
pub fn fit(
    python: Python<'_>,
    tracks: Vec<PyRef<'_, Track>>,
    table: &Preset,
    effort: Option<usize>,
) -> PyResult<Vec<Fitted>> {
    let tracks = own_tracks(&tracks);
    let table = crate::Scene::new(table.0.clone());
    let mut plan = FitPlan::default();
    plan.effort = effort.unwrap_or(plan.effort);
    interruptible(python, |progress| crate::fit(&tracks, &table, &plan, progress)).map(|fits| fitted(&fits))
}

#[pyfunction]
pub fn calibrate(
    python: Python<'_>,
    tracks: Vec<PyRef<'_, Track>>,
    start: &Preset,
    keys: Option<Vec<String>>,
    hold_out: f64,
    flat: bool,
) -> PyResult<(String, Preset, Vec<Fitted>)> {
    let tracks = own_tracks(&tracks);
    let table = crate::Scene::new(start.0.clone());
    let mut plan = CalibrationPlan::usual(&table);
    if let Some(keys) = keys {
        plan.keys = keys;
        // The command lists them in this order too.
        plan.keys.sort();
    }
    plan.hold_out = hold_out;
    plan.flat = flat;
    let found = interruptible(python, |progress| crate::calibrate(&tracks, &table, &plan, progress))?;
    let scores = |held_out: bool| {
        let of = |fits: &[crate::Fit]| {
            Score::of(fits.iter().zip(&found.held_out).filter(|(_, out)| **out == held_out).map(|(fit, _)| fit))
        };
        json!({ "before": of(&found.before), "after": of(&found.after) })
    };
    let report = json!({ "constants": found.estimates, "used": scores(false), "held_out": scores(true) });
    Ok((to_json(&report), Preset(found.preset), fitted(&found.after)))
}
