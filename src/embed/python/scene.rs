//! Presets and scenes.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;

use super::boundary::{guarded, to_json};
use crate::{Allowed, Preset, Scene, Value};

/// The value of an input.
#[derive(FromPyObject, IntoPyObject)]
pub enum Input {
    Flag(bool),
    Number(f64),
    Text(String),
}

impl From<Input> for Value {
    fn from(input: Input) -> Self {
        match input {
            Input::Flag(flag) => flag.into(),
            Input::Number(number) => number.into(),
            Input::Text(text) => text.as_str().into(),
        }
    }
}

impl From<Value> for Input {
    fn from(value: Value) -> Self {
        match value {
            Value::Flag(flag) => Self::Flag(flag),
            Value::Number(number) => Self::Number(number),
            Value::Text(text) => Self::Text(text),
        }
    }
}

#[pyclass(name = "Preset", frozen)]
pub struct PyPreset(pub Preset);

#[pymethods]
impl PyPreset {
    #[staticmethod]
    fn names() -> Vec<&'static str> {
        Preset::names().collect()
    }

    #[staticmethod]
    fn open(name_or_path: PathBuf) -> PyResult<Self> {
        guarded(|| Preset::open(name_or_path).map(Self))
    }

    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        guarded(|| Preset::from_json(text).map(Self))
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        guarded(|| self.0.save(path))
    }

    fn name(&self) -> &str {
        self.0.name()
    }
}

#[pyclass(name = "Scene")]
pub struct PyScene(pub Scene);

#[pymethods]
impl PyScene {
    #[new]
    fn new(preset: &PyPreset) -> Self {
        Self(Scene::new(preset.0.clone()))
    }

    #[staticmethod]
    fn names() -> Vec<&'static str> {
        Scene::names().collect()
    }

    #[staticmethod]
    fn open(name_or_path: PathBuf) -> PyResult<Self> {
        guarded(|| Scene::open(name_or_path).map(Self))
    }

    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        guarded(|| Scene::from_json(text).map(Self))
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        guarded(|| self.0.save(path))
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn get(&self, key: &str) -> PyResult<Input> {
        guarded(|| self.0.try_get(key).map(Input::from))
    }

    fn set_all(&mut self, keys: Vec<String>, values: Vec<Input>) -> PyResult<()> {
        guarded(|| self.0.set_all(keys.iter().map(String::as_str).zip(values.into_iter().map(Value::from))))
    }

    fn constants(&self) -> PyPreset {
        PyPreset(self.0.constants())
    }

    fn set_preset(&mut self, preset: &PyPreset) -> PyResult<()> {
        guarded(|| self.0.set_preset(preset.0.clone()))
    }

    fn ball_ids(&self) -> Vec<&str> {
        self.0.ball_ids().collect()
    }

    fn add_ball(&mut self, id: &str, place: [f64; 2]) -> PyResult<usize> {
        guarded(|| self.0.add_ball(id, place))
    }

    fn move_ball(&mut self, id: &str, place: [f64; 2]) -> PyResult<()> {
        guarded(|| self.0.move_ball(id, place))
    }

    fn remove_ball(&mut self, id: &str) -> PyResult<()> {
        guarded(|| self.0.remove_ball(id))
    }

    fn cushion_impact(&self, velocity: [f64; 2], spin: [f64; 3]) -> PyResult<String> {
        guarded(|| self.0.cushion_impact(velocity, spin).map(|impact| to_json(&impact)))
    }
}

#[pyfunction]
pub fn keys() -> String {
    let describe = |key: crate::Key| {
        let allowed = match key.allowed {
            Allowed::Number { valid, .. } => json!(valid),
            Allowed::Choice(names) => json!(names),
            Allowed::Flag => json!([true, false]),
        };
        json!({ "key": key.name, "unit": key.unit, "range": allowed, "meaning": key.meaning })
    };
    to_json(&crate::keys().into_iter().map(describe).collect::<Vec<_>>())
}
