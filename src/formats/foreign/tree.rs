//! A value in a foreign file's JSON tree, with its path for error messages.

use glam::{DVec2, DVec3};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::formats::json::number_or_gap;
use crate::text::excerpt;

pub struct JsonNode<'a> {
    pub value: &'a Value,
    path: String,
}

impl<'a> JsonNode<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, path: String::new() }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        if self.path.is_empty() {
            Error::format(message)
        } else {
            Error::invalid(self.path.trim_start_matches('.'), message)
        }
    }

    fn expected(&self, what: &str) -> Error {
        self.error(format!("found {} where {what} belongs; save the file again", excerpt(&self.value.to_string())))
    }

    /// A member that is there and not null, in whatever letter case.
    pub fn find(&self, key: &str) -> Option<Self> {
        let members = self.value.as_object()?;
        let in_any_case = || members.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
        let value = members.get(key).or_else(in_any_case).filter(|value| !value.is_null())?;
        Some(Self { value, path: format!("{}.{key}", self.path) })
    }

    pub fn get(&self, key: &str) -> Result<Self> {
        self.find(key).ok_or_else(|| self.error(format!("\"{key}\" is missing; save the file again")))
    }

    pub fn items(&self) -> Result<Vec<Self>> {
        let items = self.value.as_array().ok_or_else(|| self.expected("a list"))?;
        Ok(items
            .iter()
            .zip(0_usize..)
            .map(|(value, index)| Self { value, path: format!("{}[{index}]", self.path) })
            .collect())
    }

    /// The items of a member that may be left out.
    pub fn items_or_empty(&self, key: &str) -> Result<Vec<Self>> {
        self.find(key).map_or(Ok(Vec::new()), |list| list.items())
    }

    pub fn members(&self) -> Result<Vec<(&'a str, Self)>> {
        let members = self.value.as_object().ok_or_else(|| self.expected("an object"))?;
        let member = |(key, value): (&'a String, _)| {
            (key.as_str(), Self { value, path: format!("{}.{}", self.path, excerpt(key)) })
        };
        Ok(members.iter().map(member).collect())
    }

    pub fn number(&self) -> Result<f64> {
        number_or_gap(self.value).map_err(|message| self.error(message))?.ok_or_else(|| self.expected("a number"))
    }

    pub fn number_at(&self, key: &str) -> Result<f64> {
        self.get(key)?.number()
    }

    pub fn number_or(&self, key: &str, default: f64) -> Result<f64> {
        self.find(key).map_or(Ok(default), |node| node.number())
    }

    /// Text, or a number as text.
    pub fn name(&self) -> Result<String> {
        match self.value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(self.expected("a name")),
        }
    }

    pub fn name_at(&self, key: &str) -> Result<Option<String>> {
        self.find(key).map(|node| node.name()).transpose()
    }

    /// Reads a point written as `[x, y]` or `{"x": x, "y": y}`.
    pub fn point(&self) -> Result<DVec2> {
        if self.value.is_object() {
            return Ok(DVec2::new(self.number_at("x")?, self.number_at("y")?));
        }
        match &self.items()?[..] {
            [x, y, ..] => Ok(DVec2::new(x.number()?, y.number()?)),
            _ => Err(self.expected("a point")),
        }
    }

    pub fn vector(&self) -> Result<DVec3> {
        match &self.items()?[..] {
            [x, y, z] => Ok(DVec3::new(x.number()?, y.number()?, z.number()?)),
            _ => Err(self.expected("a list of three numbers")),
        }
    }
}
