//! Reading and writing any input of a scene by its key.

use std::fmt;

use serde::Serialize;

use super::{ADJUST_INPUTS, Ball, KIND_INPUTS, PARAMS, Params, Range, STRIKE_INPUTS, Scene, Spec, Strike};
use crate::error::{Error, ErrorKind, Result, excerpt};

/// The value of one input. Text is accepted for a number or a flag, as it comes from a command line.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// A quantity in SI units, or in degrees if its key ends in `_deg`.
    Number(f64),
    /// On or off.
    Flag(bool),
    /// One of a list of names.
    Text(String),
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Flag(flag) => flag.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

impl Value {
    pub(crate) fn to_number(&self) -> Result<f64> {
        let number = match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
            Self::Flag(_) => None,
        };
        number
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.is_not("a number; write one like 0.25, with a point"))
    }

    pub(crate) fn to_flag(&self) -> Result<bool> {
        self.to_string().trim().to_lowercase().parse().map_err(|_| self.is_not("a flag; write true or false"))
    }

    pub(crate) fn to_choice(&self, names: &[&str]) -> Result<usize> {
        let text = self.to_string();
        let found = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| Error::unknown("value", &text, names))
    }

    fn is_not(&self, wanted: &str) -> Error {
        Error::new(ErrorKind::Invalid, format!("\"{}\" is not {wanted}", excerpt(&self.to_string())))
    }
}

const BALL_FIELDS: [&str; 9] = ["x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz"];

fn find<'a, T>(specs: &'a [Spec<T>], key: &str) -> Option<&'a Spec<T>> {
    specs.iter().find(|spec| spec.key == key)
}

/// Splits `balls.<id>.<field>`. The id may itself contain dots.
fn member<'a>(key: &'a str, prefix: &str) -> Option<(&'a str, &'a str)> {
    key.strip_prefix(prefix)?.rsplit_once('.')
}

impl Params {
    pub fn spec(key: &str) -> Result<&'static Spec<Self>> {
        find(PARAMS, key).ok_or_else(|| Error::unknown("key", key, PARAMS.iter().map(|spec| spec.key)))
    }

    pub fn has(key: &str) -> bool {
        find(PARAMS, key).is_some()
    }

    pub fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        Self::spec(key)?.set(self, value)
    }

    pub fn inputs(&self) -> impl Iterator<Item = (&'static str, Value)> {
        PARAMS.iter().map(|spec| (spec.key, spec.get(self)))
    }
}

impl Scene {
    /// The value of a constant, of `strike.*`, `balls.<id>.*` or `kinds.<name>.*`.
    pub fn get(&self, key: &str) -> Option<Value> {
        match find(PARAMS, key) {
            Some(spec) => Some(spec.get(&self.params)),
            None => self.inputs().into_iter().find(|(each, _)| each == key).map(|(_, value)| value),
        }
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
        if let Some(spec) = find(PARAMS, key) {
            spec.set(&mut self.params, value)
        } else if let Some(spec) = find(STRIKE_INPUTS, key) {
            spec.set(self.strike_mut(), value)
        } else if let Some(spec) = find(ADJUST_INPUTS, key) {
            spec.set(self.strike_mut().adjust.get_or_insert_default(), value)
        } else if key == "strike.ball" {
            self.ball_index(&value.to_string()).map(|ball| self.strike_mut().ball = ball).map_err(|error| error.at(key))
        } else if let Some((id, field)) = member(key, "balls.") {
            self.store_in_ball(id, field, value).map_err(|error| error.at(key))
        } else if let Some((name, field)) = member(key, "kinds.") {
            let kind = self.kind_index(name).map_err(|error| error.at(key))?;
            let fields = KIND_INPUTS.iter().map(|spec| spec.key);
            let spec = find(KIND_INPUTS, field).ok_or_else(|| Error::unknown("property", field, fields).at(key))?;
            spec.set(&mut self.kinds[kind].1, value)
        } else {
            Err(self.unknown_key(key))
        }
    }

    pub(crate) fn unknown_key(&self, key: &str) -> Error {
        if ["walls", "noses", "gates", "rack", "game", "integer_shot"].contains(&key.split('.').next().unwrap_or(key)) {
            return Error::new(ErrorKind::Unknown, "cannot be changed by key; edit it in the scene's file")
                .at(excerpt(key));
        }
        let stroke = STRIKE_INPUTS.iter().map(|spec| spec.key.to_owned());
        Error::unknown("key", key, self.inputs().into_iter().map(|(key, _)| key).chain(stroke))
    }

    fn strike_mut(&mut self) -> &mut Strike {
        let ball = self.cue_ball();
        self.strike.get_or_insert(Strike { ball, ..Strike::default() })
    }

    fn store_in_ball(&mut self, id: &str, field: &str, value: &Value) -> Result<()> {
        let index = self.ball_index(id)?;
        if field == "kind" {
            let name = value.to_string();
            self.balls[index].kind = if name.is_empty() { None } else { Some(self.kind_index(&name)?) };
            return Ok(());
        }
        let slot = BALL_FIELDS.iter().position(|each| *each == field);
        let slot = slot.ok_or_else(|| Error::unknown("field", field, BALL_FIELDS))?;
        let (ball, number) = (&mut self.balls[index], value.to_number()?);
        match slot {
            0 | 1 => ball.place[slot] = number,
            2 => ball.z = Some(number),
            3..6 => ball.velocity[slot - 3] = number,
            _ => ball.spin[slot - 6] = number,
        }
        Ok(())
    }

    /// Every input, by key. Two scenes with equal lists give the same run.
    pub(crate) fn inputs(&self) -> Vec<(String, Value)> {
        let mut inputs: Vec<_> = self.params.inputs().map(|(key, value)| (key.to_owned(), value)).collect();
        if let Some(strike) = &self.strike {
            inputs.extend(self.balls.get(strike.ball).map(|ball| ("strike.ball".to_owned(), ball.id.as_str().into())));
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
            inputs.extend(
                self.ball_inputs(ball, body.radius).map(|(field, value)| (format!("balls.{}.{field}", ball.id), value)),
            );
        }
        inputs.extend(self.fixtures.inputs());
        inputs
    }

    fn ball_inputs(&self, ball: &Ball, radius: f64) -> impl Iterator<Item = (&'static str, Value)> {
        let state = ball.state(radius);
        let numbers = [state.position, state.velocity, state.spin].into_iter().flat_map(|vector| vector.to_array());
        // A ball on the cloth has no height of its own: that follows from its radius.
        let aloft = state.position.z > radius;
        let numbers = BALL_FIELDS.into_iter().zip(numbers).filter(move |(field, _)| aloft || *field != "z");
        let kind = ball.kind.map(|kind| ("kind", self.kinds[kind].0.as_str().into()));
        numbers.map(|(field, number)| (field, number.into())).chain(kind)
    }

    /// A kind with every property that it leaves out filled in.
    pub(crate) fn filled_kind(&self, index: usize) -> super::Kind {
        let body = self.body_of_kind(Some(index));
        super::Kind {
            radius: Some(body.radius),
            mass: Some(body.mass),
            friction: Some(body.friction),
            reach: Some(body.reach),
            fall_speed: Some(self.kinds[index].1.fall_speed.unwrap_or(0.0)),
            follow: Some(body.follow),
            curve: Some(body.curve),
        }
    }

    /// The range and unit of a numeric input.
    pub(crate) fn range_of(&self, key: &str) -> Option<(Range, &'static str)> {
        fn of<T>(spec: &Spec<T>) -> Option<(Range, &'static str)> {
            Some((spec.range()?, spec.unit))
        }
        if let Some((_, field)) = member(key, "balls.") {
            let slot = BALL_FIELDS.iter().position(|each| *each == field)?;
            let half = [
                self.params.table.length / 2.0,
                self.params.table.width / 2.0,
                0.3,
                5.0,
                5.0,
                2.0,
                150.0,
                150.0,
                150.0,
            ][slot];
            return Some((Range::new([f64::MIN, f64::MAX], [-half, half]), ["m", "m/s", "rad/s"][slot / 3]));
        }
        if let Some(axis) = ["strike.adjust.x", "strike.adjust.y"].iter().position(|each| *each == key) {
            let (half, (range, unit)) =
                ([self.params.table.length, self.params.table.width][axis] / 2.0, of(find(ADJUST_INPUTS, key)?)?);
            return Some((Range { typical: [-half, half], ..range }, unit));
        }
        let of_kind = || of(find(KIND_INPUTS, member(key, "kinds.")?.1)?);
        let of_strike = || find(STRIKE_INPUTS, key).and_then(of).or_else(|| of(find(ADJUST_INPUTS, key)?));
        find(PARAMS, key).and_then(of).or_else(of_strike).or_else(of_kind)
    }
}
