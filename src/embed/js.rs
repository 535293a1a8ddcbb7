//! The WebAssembly half of the JavaScript package. It uses the library's public interface alone.
//!
//! Reports cross as JSON. The TypeScript half, `cushionlab.ts`, gives them their types, and frees what is made here.

use std::cell::RefCell;

use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::{Event, IntegerShot, Outcome, Place, Preset, Recording, Run, Scene, Simulator, Value};

thread_local! {
    static SIMULATOR: RefCell<Simulator> = RefCell::default();
}

type JsResult<T> = Result<T, JsError>;

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have string keys")
}

/// Reads a preset from a built-in name, or from the text of a preset file.
fn preset(source: &str) -> JsResult<Preset> {
    let json_of_built_in = || to_json(&json!({ "name": source, "preset": source, "set": {} }));
    Ok(Preset::from_json(&if source.trim_start().starts_with('{') { source.into() } else { json_of_built_in() })?)
}

#[wasm_bindgen(js_name = builtInNames)]
pub fn built_in_names() -> String {
    to_json(&json!({ "presets": Preset::names().collect::<Vec<_>>(), "scenes": Scene::names().collect::<Vec<_>>() }))
}

#[wasm_bindgen]
pub struct EngineScene(Scene);

#[wasm_bindgen]
impl EngineScene {
    pub fn empty(source: &str) -> JsResult<Self> {
        Ok(Self(Scene::new(preset(source)?)))
    }

    /// Reads a scene from a built-in name, or from the text of a scene file.
    pub fn open(source: &str) -> JsResult<Self> {
        Ok(Self(if source.trim_start().starts_with('{') { Scene::from_json(source) } else { Scene::built_in(source) }?))
    }

    pub fn text(&self) -> String {
        self.0.to_json()
    }

    pub fn constants(&self) -> String {
        self.0.constants().to_json()
    }

    #[wasm_bindgen(js_name = setPreset)]
    pub fn set_preset(&mut self, source: &str) -> JsResult<()> {
        Ok(self.0.set_preset(preset(source)?)?)
    }

    pub fn get(&self, key: &str) -> JsResult<JsValue> {
        Ok(match self.0.try_get(key)? {
            Value::Number(number) => number.into(),
            Value::Flag(flag) => flag.into(),
            Value::Text(text) => text.into(),
        })
    }

    #[wasm_bindgen(js_name = setAll)]
    pub fn set_all(&mut self, keys: Vec<String>, values: Vec<JsValue>) -> JsResult<()> {
        let convert = |(key, value): (&String, &JsValue)| {
            let plain = value.as_f64().map(Value::Number).or(value.as_bool().map(Value::Flag));
            let any = plain.or_else(|| Some(value.as_string()?.as_str().into()));
            any.ok_or_else(|| JsError::new(&format!("{key}: give a number, a string, or true or false")))
        };
        let values = keys.iter().zip(&values).map(convert).collect::<JsResult<Vec<_>>>()?;
        Ok(self.0.set_all(keys.iter().map(String::as_str).zip(values))?)
    }

    #[wasm_bindgen(js_name = ballIds)]
    pub fn ball_ids(&self) -> Vec<String> {
        self.0.ball_ids().map(String::from).collect()
    }

    #[wasm_bindgen(js_name = addBall)]
    pub fn add_ball(&mut self, id: &str, x: f64, y: f64) -> JsResult<usize> {
        Ok(self.0.add_ball(id, [x, y])?)
    }

    #[wasm_bindgen(js_name = moveBall)]
    pub fn move_ball(&mut self, id: &str, x: f64, y: f64) -> JsResult<()> {
        Ok(self.0.move_ball(id, [x, y])?)
    }

    #[wasm_bindgen(js_name = removeBall)]
    pub fn remove_ball(&mut self, id: &str) -> JsResult<()> {
        Ok(self.0.remove_ball(id)?)
    }

    #[wasm_bindgen(js_name = cushionImpact)]
    pub fn cushion_impact(&self, vx: f64, vy: f64, wx: f64, wy: f64, wz: f64) -> JsResult<String> {
        Ok(to_json(&self.0.cushion_impact([vx, vy], [wx, wy, wz])?))
    }

    pub fn simulate(&self) -> EngineRun {
        let run = SIMULATOR.with_borrow_mut(|simulator| simulator.run(&self.0).clone());
        EngineRun { scene: self.0.clone(), played: Simulated::Plain(run) }
    }

    /// `shot` is an integer shot's JSON.
    pub fn play(&self, shot: &str) -> JsResult<EngineRun> {
        let shot: IntegerShot = serde_json::from_str(shot).map_err(|error| JsError::new(&format!("shot: {error}")))?;
        let scene = shot.aimed_in(&self.0)?;
        Ok(EngineRun { played: Simulated::Snapped(Outcome::simulate(&scene)?.into()), scene })
    }
}

enum Simulated {
    Plain(Run),
    Snapped(Box<Outcome>),
}

#[wasm_bindgen]
pub struct EngineRun {
    scene: Scene,
    played: Simulated,
}

#[wasm_bindgen]
impl EngineRun {
    fn run(&self) -> &Run {
        match &self.played {
            Simulated::Plain(run) => run,
            Simulated::Snapped(outcome) => outcome.run(),
        }
    }

    fn outcome(&self) -> JsResult<&Outcome> {
        match &self.played {
            Simulated::Plain(_) => Err(JsError::new("this run is of no integer shot")),
            Simulated::Snapped(outcome) => Ok(outcome),
        }
    }

    pub fn digest(&self) -> String {
        self.run().digest().to_string()
    }

    pub fn duration(&self) -> f64 {
        self.run().duration()
    }

    pub fn ending(&self) -> String {
        self.run().ending().name().into()
    }

    pub fn alarms(&self) -> String {
        to_json(&self.run().alarms())
    }

    pub fn verdict(&self) -> String {
        to_json(&crate::judge(&self.scene, self.run()))
    }

    pub fn events(&self) -> String {
        let ids: Vec<&str> = self.scene.ball_ids().collect();
        let describe = |event: &Event| {
            json!({
                "time": event.time(),
                "kind": event.kind(),
                "balls": event.balls().map(|ball| ids[ball]).collect::<Vec<_>>(),
                "normal": event.normal(),
                "normalImpulse": event.normal_impulse(),
                "tangentialImpulse": event.tangential_impulse(),
                "loss": event.loss(),
                "pocket": event.pocket(),
            })
        };
        to_json(&self.run().events().iter().map(describe).collect::<Vec<_>>())
    }

    #[wasm_bindgen(js_name = statesAt)]
    pub fn states_at(&self, time: f64) -> JsResult<String> {
        if time.is_nan() {
            return Err(JsError::new("time: it is not a number; give seconds"));
        }
        let describe = |(ball, id): (usize, &str)| {
            let (state, motion) = self.run().state_at(ball, time);
            json!({ "id": id, "state": motion, "position": state.position(), "velocity": state.velocity(), "spin": state.spin() })
        };
        Ok(to_json(&self.scene.ball_ids().enumerate().map(describe).collect::<Vec<_>>()))
    }

    pub fn recording(&self, note: &str) -> String {
        Recording::new(self.scene.clone(), self.run().clone()).with_note(note).to_json()
    }

    pub fn places(&self) -> JsResult<String> {
        let describe = |(id, place): (&str, &Place)| match place {
            Place::At(steps) => json!({ "id": id, "at": steps }),
            Place::Pocket(pocket) => json!({ "id": id, "pocket": pocket }),
            Place::OffTable => json!({ "id": id, "offTable": true }),
        };
        Ok(to_json(&self.scene.ball_ids().zip(self.outcome()?.places()).map(describe).collect::<Vec<_>>()))
    }

    #[wasm_bindgen(js_name = nextScene)]
    pub fn next_scene(&self) -> JsResult<String> {
        Ok(self.outcome()?.next_scene().to_json())
    }
}
