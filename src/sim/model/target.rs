//! What a scene says of its shot besides its inputs: what it should do, and what is not known about it.

use super::Value;
use crate::sim::math::Interval;

/// The value that a measure should have, as written in a file. It is not an input, so it is checked only when scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub measure: String,
    pub value: Value,
    /// `None` if the measure is a verdict.
    pub tolerance: Option<f64>,
}

/// An input that is known only to lie in a range.
#[derive(Clone, Debug, PartialEq)]
pub struct UnknownInput {
    pub key: String,
    pub range: Interval,
}
