//! Reading and writing any input of a scene by its key.

use super::rows::{ADJUST_INPUTS, BALL_INPUTS, KIND_INPUTS, PARAMS, RACK_INPUTS, STRIKE_INPUTS};
use super::{Ball, InputRange, Kind, Params, Scene, Spec, Strike, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::text::excerpt;

/// What a key belongs to. This is the one place that knows how a key is put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyOwner<'a> {
    Constants,
    Strike,
    Rack,
    /// `balls.<id>.<field>`. The id may itself contain dots.
    Ball {
        id: &'a str,
        field: &'a str,
    },
    /// `kinds.<name>.<field>`.
    Kind {
        name: &'a str,
        field: &'a str,
    },
    /// A part of a scene that only its file can change.
    File,
}

impl<'a> KeyOwner<'a> {
    pub fn of(key: &'a str) -> Self {
        let (first, rest) = key.split_once('.').unwrap_or((key, ""));
        match (first, rest.rsplit_once('.')) {
            ("strike", _) => Self::Strike,
            ("rack", _) if find(RACK_INPUTS, key).is_some() => Self::Rack,
            ("balls", Some((id, field))) => Self::Ball { id, field },
            ("kinds", Some((name, field))) => Self::Kind { name, field },
            ("walls" | "noses" | "gates" | "rack" | "game" | "integer_shot", _) => Self::File,
            _ => Self::Constants,
        }
    }
}

fn find<'a, T>(specs: &'a [Spec<T>], key: &str) -> Option<&'a Spec<T>> {
    specs.iter().find(|spec| spec.key == key)
}

/// The row with this key, or an error that calls the key a `what`.
fn require<'a, T>(specs: &'a [Spec<T>], what: &str, key: &str) -> Result<&'a Spec<T>> {
    find(specs, key).ok_or_else(|| Error::unknown(what, key, specs.iter().map(|spec| spec.key)))
}

impl Params {
    pub fn spec(key: &str) -> Result<&'static Spec<Self>> {
        require(PARAMS, "key", key)
    }

    pub fn find(key: &str) -> Option<&'static Spec<Self>> {
        find(PARAMS, key)
    }

    /// A constant's index in [`PARAMS`].
    pub fn index_of(key: &str) -> Option<usize> {
        PARAMS.iter().position(|spec| spec.key == key)
    }

    pub fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        Self::spec(key)?.set(self, value).map_err(|error| error.at(key))
    }

    pub fn inputs(&self) -> impl Iterator<Item = (&'static str, Value)> {
        PARAMS.iter().map(|spec| (spec.key, spec.get(self)))
    }
}

impl Scene {
    /// The value of a constant, of `strike.*`, `rack.*`, `balls.<id>.*` or `kinds.<name>.*`.
    pub fn get(&self, key: &str) -> Option<Value> {
        match (Params::find(key), find(RACK_INPUTS, key)) {
            (Some(spec), _) => Some(spec.get(&self.params)),
            // A rack is not among the inputs, since the balls' places say all that it does.
            (_, Some(spec)) => self.rack.as_ref().map(|rack| spec.get(rack)),
            _ => self.inputs().into_iter().find(|(each, _)| each == key).map(|(_, value)| value),
        }
    }

    /// The value of an input, as [`Scene::get`] gives it, but with an error for an unknown key.
    ///
    /// # Errors
    /// If there is no such input. The message names the nearest.
    pub fn try_get(&self, key: &str) -> Result<Value> {
        self.get(key).ok_or_else(|| self.unknown_key(key))
    }

    /// Changes one input. Setting any `strike.*` key gives the scene a stroke if it has none.
    ///
    /// # Errors
    /// If the key is unknown or the result would not be a valid scene. The scene is then unchanged.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<()> {
        self.set_all([(key, value.into())])
    }

    /// Changes several inputs at once, for values that are only valid together.
    ///
    /// # Errors
    /// As [`Scene::set`].
    pub fn set_all<'a>(&mut self, values: impl IntoIterator<Item = (&'a str, Value)>) -> Result<()> {
        self.edit(|scene| values.into_iter().try_for_each(|(key, value)| scene.store(key, &value)))
    }

    /// Stores a value without checking the scene that results.
    pub(crate) fn store(&mut self, key: &str, value: &Value) -> Result<()> {
        let stored = if let Some(spec) = Params::find(key) {
            spec.set(&mut self.params, value)
        } else if let Some(spec) = find(STRIKE_INPUTS, key) {
            spec.set(self.strike_mut(), value)
        } else if let Some(spec) = find(ADJUST_INPUTS, key) {
            spec.set(self.strike_mut().adjust.get_or_insert_default(), value)
        } else if key == "strike.ball" {
            self.ball_index(&value.to_string()).map(|ball| self.strike_mut().ball = ball)
        } else {
            match KeyOwner::of(key) {
                KeyOwner::Rack if self.rack.is_some() => self.store_in_rack(key, value),
                KeyOwner::Ball { id, field } => self.store_in_ball(id, field, value),
                KeyOwner::Kind { name, field } => self.store_in_kind(name, field, value),
                _ => return Err(self.unknown_key(key)),
            }
        };
        stored.map_err(|error| error.at(key))
    }

    pub(crate) fn unknown_key(&self, key: &str) -> Error {
        let obstacle = match KeyOwner::of(key) {
            KeyOwner::File => Some("cannot be changed by key; edit it in the scene's file"),
            KeyOwner::Rack => Some("this scene has no rack; add one, like \"rack\": {\"shape\": \"fifteen\"}"),
            _ => None,
        };
        if let Some(message) = obstacle {
            return Error::new(ErrorKind::Unknown, message).at(excerpt(key));
        }
        let stroke = STRIKE_INPUTS.iter().map(|spec| spec.key.to_owned());
        Error::unknown("key", key, self.inputs().into_iter().map(|(key, _)| key).chain(stroke))
    }

    fn strike_mut(&mut self) -> &mut Strike {
        let ball = self.cue_ball();
        self.strike.get_or_insert(Strike { ball, ..Strike::default() })
    }

    fn store_in_rack(&mut self, key: &str, value: &Value) -> Result<()> {
        let spec = require(RACK_INPUTS, "key", key)?;
        let (Some(mut rack), Some(input)) = (self.rack, spec.number()) else { return Ok(()) };
        let number = value.to_number()?;
        input.range.check(number, spec.unit).map_err(|message| Error::new(ErrorKind::Invalid, message))?;
        (input.set)(&mut rack, number);
        self.set_up_rack(rack)
    }

    fn store_in_ball(&mut self, id: &str, field: &str, value: &Value) -> Result<()> {
        let index = self.ball_index(id)?;
        if field == "kind" {
            let name = value.to_string();
            self.balls[index].kind = if name.is_empty() { None } else { Some(self.kind_index(&name)?) };
            return Ok(());
        }
        require(BALL_INPUTS, "field", field)?.set(&mut self.balls[index], value)
    }

    fn store_in_kind(&mut self, name: &str, field: &str, value: &Value) -> Result<()> {
        let index = self.kind_index(name)?;
        let (_, kind) = &mut self.kinds[index];
        require(KIND_INPUTS, "property", field)?.set(kind, value).map_err(|error| error.at(field))
    }

    /// Every input, by key. Two scenes with equal lists give the same run.
    pub(crate) fn inputs(&self) -> Vec<(String, Value)> {
        let mut inputs: Vec<_> = self.params.inputs().map(|(key, value)| (key.to_owned(), value)).collect();
        if let Some(strike) = &self.strike {
            if let Some(ball) = self.balls.get(strike.ball) {
                inputs.push(("strike.ball".to_owned(), ball.id.as_str().into()));
            }
            inputs.extend(STRIKE_INPUTS.iter().map(|spec| (spec.key.to_owned(), spec.get(strike))));
            if let Some(adjust) = &strike.adjust {
                inputs.extend(ADJUST_INPUTS.iter().map(|spec| (spec.key.to_owned(), spec.get(adjust))));
            }
        }
        for (index, (name, _)) in self.kinds.iter().enumerate() {
            let kind = self.filled_kind(index);
            inputs.extend(KIND_INPUTS.iter().map(|spec| (format!("kinds.{name}.{}", spec.key), spec.get(&kind))));
        }
        for (ball, body) in self.balls.iter().zip(self.bodies()) {
            self.push_ball_inputs(ball, body.radius, &mut inputs);
        }
        inputs.extend(self.fixtures.inputs());
        inputs
    }

    fn push_ball_inputs(&self, ball: &Ball, radius: f64, inputs: &mut Vec<(String, Value)>) {
        let is_airborne = ball.z.is_some_and(|z| z > radius);
        for spec in BALL_INPUTS {
            // A ball on the cloth has no height of its own: that follows from its radius.
            if is_airborne || spec.key != "z" {
                inputs.push((format!("balls.{}.{}", ball.id, spec.key), spec.get(ball)));
            }
        }
        if let Some(kind) = ball.kind {
            let (name, _) = &self.kinds[kind];
            inputs.push((format!("balls.{}.kind", ball.id), name.as_str().into()));
        }
    }

    /// A kind with every property that it leaves out filled in.
    pub(crate) fn filled_kind(&self, index: usize) -> Kind {
        let body = self.body_of_kind(Some(index));
        let (_, declared) = &self.kinds[index];
        Kind {
            radius: Some(body.radius),
            mass: Some(body.mass),
            friction: Some(body.friction),
            reach: Some(body.reach),
            fall_speed: Some(declared.fall_speed.unwrap_or(0.0)),
            follow: Some(body.follow),
            curve: Some(body.curve),
        }
    }

    /// The range and unit of a numeric input.
    pub(crate) fn range_of(&self, key: &str) -> Option<(InputRange, &'static str)> {
        fn range_in<T>(specs: &[Spec<T>], key: &str, params: &Params) -> Option<(InputRange, &'static str)> {
            let spec = find(specs, key)?;
            Some((spec.range_on(params)?, spec.unit))
        }
        let params = &self.params;
        match KeyOwner::of(key) {
            KeyOwner::Constants => range_in(PARAMS, key, params),
            KeyOwner::Strike => range_in(STRIKE_INPUTS, key, params).or_else(|| range_in(ADJUST_INPUTS, key, params)),
            KeyOwner::Ball { field, .. } => range_in(BALL_INPUTS, field, params),
            KeyOwner::Kind { field, .. } => range_in(KIND_INPUTS, field, params),
            KeyOwner::Rack => range_in(RACK_INPUTS, key, params),
            KeyOwner::File => None,
        }
    }
}
