//! Simulating, and reading the results.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde_json::json;

use super::boundary::{bytes_of, guarded, interruptible, numbers_in, to_json};
use super::scene::{Input, PyScene};
use super::tracks::PyTrack;
use crate::{Measure, MotionState, Recording, Run, Scene, Value};

/// In arrays, a motion state is given by its index in this list.
const STATES: [MotionState; 7] = [
    MotionState::Sliding,
    MotionState::Rolling,
    MotionState::Spinning,
    MotionState::Airborne,
    MotionState::Resting,
    MotionState::Pocketed,
    MotionState::OffTable,
];

fn state_number(state: MotionState) -> f64 {
    STATES.iter().position(|each| *each == state).map_or(f64::NAN, |place| place as f64)
}

#[pyclass(name = "Run", frozen)]
pub struct PyRun(pub Recording);

#[pymethods]
impl PyRun {
    #[staticmethod]
    fn states() -> [&'static str; 7] {
        STATES.map(MotionState::name)
    }

    #[staticmethod]
    fn open(path: PathBuf) -> PyResult<Self> {
        guarded(|| Recording::open(path).map(Self))
    }

    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        guarded(|| Recording::from_json(text).map(Self))
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn to_svg(&self) -> PyResult<String> {
        guarded(|| Ok(self.0.to_svg()))
    }

    fn save(&self, path: PathBuf, note: Option<&str>) -> PyResult<()> {
        guarded(|| note.map_or_else(|| self.0.clone(), |note| self.0.clone().with_note(note)).save(path))
    }

    fn scene(&self) -> PyScene {
        PyScene(self.0.scene().clone())
    }

    fn digest(&self) -> String {
        self.0.run().digest().to_string()
    }

    fn duration(&self) -> f64 {
        self.0.run().duration()
    }

    fn ending(&self) -> &'static str {
        self.0.run().ending().name()
    }

    fn alarms(&self) -> String {
        to_json(&self.0.run().alarms())
    }

    fn verdict(&self) -> PyResult<String> {
        guarded(|| Ok(to_json(&crate::judge(self.0.scene(), self.0.run()))))
    }

    /// A row for each event, with -1 where there is no second ball or no pocket.
    fn events(&self) -> String {
        let row = |event: &crate::Event| {
            let [ball, other, pocket] = [event.balls().next(), event.balls().nth(1), event.pocket()]
                .map(|index| index.map_or(-1, |index| index as i64));
            json!([
                event.time(),
                event.kind(),
                ball,
                other,
                pocket,
                event.normal(),
                event.normal_impulse(),
                event.tangential_impulse(),
                event.loss()
            ])
        };
        to_json(&self.0.run().events().iter().map(row).collect::<Vec<_>>())
    }

    fn times<'py>(&self, python: Python<'py>, rate: f64) -> PyResult<Bound<'py, PyByteArray>> {
        bytes_of(python, &guarded(|| Ok(self.0.run().times(rate)?.collect::<Vec<_>>()))?)
    }

    /// For each time and ball: position, velocity, spin and state.
    fn sample<'py>(&self, python: Python<'py>, times: &[u8]) -> PyResult<Bound<'py, PyByteArray>> {
        let balls = self.0.scene().ball_ids().len();
        let mut numbers = Vec::new();
        for time in numbers_in(times) {
            for (state, motion) in (0..balls).map(|ball| self.0.run().state_at(ball, time)) {
                numbers.extend([state.position(), state.velocity(), state.spin()].as_flattened());
                numbers.push(state_number(motion));
            }
        }
        bytes_of(python, &numbers)
    }

    /// The names of the columns, and a row for each time.
    fn energy<'py>(&self, python: Python<'py>, times: &[u8]) -> PyResult<(Vec<&'static str>, Bound<'py, PyByteArray>)> {
        let columns = |time: f64| {
            let energy = self.0.run().energy_at(time);
            let held = [
                ("supplied", energy.supplied),
                ("translational", energy.translational),
                ("rotational", energy.rotational),
                ("potential", energy.potential),
            ];
            held.into_iter().chain(energy.losses().map(|(cause, lost)| (cause.name(), lost))).collect::<Vec<_>>()
        };
        let mut numbers = Vec::new();
        for time in numbers_in(times) {
            python.check_signals()?;
            numbers.extend(columns(time).into_iter().map(|(_, joules)| joules));
        }
        Ok((columns(0.0).into_iter().map(|(name, _)| name).collect(), bytes_of(python, &numbers)?))
    }

    fn measure(&self, name: &str) -> PyResult<Option<Input>> {
        let scene = self.0.scene();
        guarded(|| Ok(Measure::parse(name, scene)?.of(scene, self.0.run()).map(Input::from)))
    }

    fn diff(&self, other: &Self, tolerance: Option<f64>) -> PyResult<String> {
        guarded(|| self.0.diff(&other.0, tolerance).map(|diff| to_json(&diff)))
    }

    fn diff_track(&self, track: &PyTrack, tolerance: Option<f64>) -> PyResult<String> {
        guarded(|| self.0.diff_track(&track.0, tolerance).map(|diff| to_json(&diff)))
    }
}

#[pyfunction]
pub fn simulate(python: Python<'_>, scene: PyRef<'_, PyScene>) -> PyResult<PyRun> {
    /// With at most this many balls, a run under the exact solver is over before a thread could be started.
    const MAX_BALLS_WITHOUT_THREAD: usize = 32;
    let owned_scene = scene.0.clone();
    drop(scene);
    let is_quick =
        owned_scene.ball_ids().len() <= MAX_BALLS_WITHOUT_THREAD && owned_scene.get("solver") == Some("event".into());
    let run = if is_quick {
        python.detach(|| guarded(|| Ok(crate::simulate(&owned_scene))))?
    } else {
        interruptible(python, |progress| {
            Ok(crate::simulate_unless_cancelled(&owned_scene, progress).unwrap_or_default())
        })?
    };
    Ok(PyRun(Recording::new(owned_scene, run)))
}

/// For each row: the digest's bits, the duration, the number of alarms, each measure, and each ball's position and
/// state.
#[pyfunction]
pub fn simulate_many<'py>(
    python: Python<'py>,
    scene: PyRef<'_, PyScene>,
    keys: Vec<String>,
    values: &[u8],
    measures: Vec<String>,
    digests: bool,
) -> PyResult<Bound<'py, PyByteArray>> {
    let owned_scene = scene.0.clone();
    drop(scene);
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    let measures: Vec<Measure> = guarded(|| measures.iter().map(|name| Measure::parse(name, &owned_scene)).collect())?;
    let balls = owned_scene.ball_ids().len();
    let read = |scene: &Scene, run: &Run| {
        let mut row = Vec::with_capacity(3 + measures.len() + 4 * balls);
        let digest = if digests { run.digest().into() } else { 0 };
        row.extend([f64::from_bits(digest), run.duration(), run.alarms().len() as f64]);
        row.extend(measures.iter().map(|measure| measure_as_number(measure.of(scene, run))));
        for (state, motion) in (0..balls).map(|ball| run.final_state(ball)) {
            row.extend(state.position());
            row.push(state_number(motion));
        }
        row
    };
    let rows = interruptible(python, |progress| {
        crate::simulate_many(&owned_scene, &keys, &numbers_in(values), progress, read)
    })?;
    bytes_of(python, &rows.concat())
}

/// A measure's value for an array. A verdict is 1 if it scores, 0 if it misses and -1 for a foul.
fn measure_as_number(value: Option<Value>) -> f64 {
    match value {
        Some(Value::Number(number)) => number,
        Some(Value::Text(text)) if text == crate::Ruling::Scored.name() => 1.0,
        Some(Value::Text(text)) if text == crate::Ruling::Foul.name() => -1.0,
        Some(_) => 0.0,
        None => f64::NAN,
    }
}
