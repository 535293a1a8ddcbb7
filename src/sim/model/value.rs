//! The value of an input, as it crosses from files, commands and other programs.

use std::fmt;

use serde::Serialize;

use crate::error::{Error, ErrorKind, Result};
use crate::text::excerpt;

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

    fn is_not(&self, wanted: &str) -> Error {
        Error::new(ErrorKind::Invalid, format!("\"{}\" is not {wanted}", excerpt(&self.to_string())))
    }
}
