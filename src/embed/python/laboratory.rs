//! The laboratory's long work: auditing, tuning, fitting, calibrating and predicting.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde_json::json;

use super::boundary::{bytes_of, guarded, interruptible, to_json};
use super::run::PyRun;
use super::scene::{PyPreset, PyScene};
use super::tracks::{PyCamera, PyTrack, cloned_tracks, reading};
use crate::{CalibrationPlan, FitPlan, Scene, ShotSet};

#[pyfunction]
pub fn audit(
    python: Python<'_>,
    log: PathBuf,
    table: Option<&PyPreset>,
    options: BTreeMap<String, String>,
) -> PyResult<(String, PyPreset)> {
    let reading = reading(table, options)?;
    let report = interruptible(python, |progress| crate::audit(log, &reading, progress))?;
    Ok((
        to_json(&json!({ "summary": report.summary, "notes": report.notes, "details": report })),
        PyPreset(report.preset),
    ))
}

#[derive(FromPyObject)]
pub enum Shots<'py> {
    Named(PathBuf),
    Given(Vec<PyRef<'py, PyScene>>),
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
pub fn check(python: Python<'_>, shots: Shots<'_>, preset: Option<&PyPreset>) -> PyResult<String> {
    let set = shots.into_set()?;
    interruptible(python, |progress| set.check(preset.map(|preset| &preset.0), progress)).map(|scores| to_json(&scores))
}

#[pyfunction]
pub fn tune(
    python: Python<'_>,
    shots: Shots<'_>,
    keys: Vec<String>,
    start: Option<&PyPreset>,
    seed: u64,
) -> PyResult<(String, PyPreset)> {
    let set = shots.into_set()?;
    let tuned = interruptible(python, |progress| set.tune(&keys, start.map(|start| &start.0), seed, progress))?;
    Ok((to_json(&tuned), PyPreset(tuned.preset)))
}

/// A fit as Python takes it: its run, `rms`, `moving_rms`, `flag` and `notes`.
type FitTuple = (PyRun, f64, f64, Option<String>, Vec<String>);

fn fit_tuples(fits: &[crate::Fit]) -> Vec<FitTuple> {
    fits.iter()
        .map(|fit| (PyRun(fit.recording()), fit.rms, fit.moving_rms, fit.flag.clone(), fit.notes.clone()))
        .collect()
}

#[pyfunction]
pub fn fit(
    python: Python<'_>,
    tracks: Vec<PyRef<'_, PyTrack>>,
    table: &PyPreset,
    effort: Option<usize>,
) -> PyResult<Vec<FitTuple>> {
    let tracks = cloned_tracks(&tracks);
    let table = Scene::new(table.0.clone());
    let mut plan = FitPlan::default();
    plan.effort = effort.unwrap_or(plan.effort);
    interruptible(python, |progress| crate::fit(&tracks, &table, &plan, progress)).map(|fits| fit_tuples(&fits))
}

#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "one for each of the Python function's")]
pub fn calibrate(
    python: Python<'_>,
    tracks: Vec<PyRef<'_, PyTrack>>,
    start: &PyPreset,
    keys: Option<Vec<String>>,
    hold_out: f64,
    flat: bool,
    camera: Option<&PyCamera>,
    targets: Option<Shots<'_>>,
) -> PyResult<(String, PyPreset, Vec<FitTuple>, Option<PyCamera>)> {
    let tracks = cloned_tracks(&tracks);
    let table = Scene::new(start.0.clone());
    let mut plan = CalibrationPlan::usual(&table);
    if let Some(keys) = keys {
        plan.keys = keys;
        // The command lists them in this order too.
        plan.keys.sort();
    }
    plan.hold_out = hold_out;
    plan.flat = flat;
    plan.camera = camera.map(|camera| camera.0);
    plan.targets = targets.map(Shots::into_set).transpose()?;
    let found = interruptible(python, |progress| crate::calibrate(&tracks, &table, &plan, progress))?;
    let report = json!({
        "constants": found.estimates,
        "not_fitted": found.not_fitted,
        "to_film": found.shots_to_film(),
        "used": found.scores_of_used(),
        "held_out": found.scores_of_held_out(),
        "targets": found.targets.targets,
    });
    Ok((to_json(&report), PyPreset(found.preset), fit_tuples(&found.after), found.camera.map(PyCamera)))
}

/// The summary, the likeliest run and the fan's final positions, by run and ball.
#[pyfunction]
pub fn predict<'py>(
    python: Python<'py>,
    track: &PyTrack,
    table: &PyPreset,
) -> PyResult<(String, PyRun, Bound<'py, PyByteArray>)> {
    let table = Scene::new(table.0.clone());
    let prediction = interruptible(python, |progress| crate::predict(&track.0, &table, progress))?;
    let summary = prediction.summary();
    let balls = 0..summary.balls.len();
    let ends =
        prediction.fan().iter().flat_map(|run| balls.clone().flat_map(|ball| run.final_state(ball).0.position()));
    Ok((to_json(&summary), PyRun(prediction.recording()), bytes_of(python, &ends.collect::<Vec<_>>())?))
}
