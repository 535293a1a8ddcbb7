//! What a scene says of its shot besides its inputs: what it should do, and what is not known about it.

use super::Value;
use crate::sim::math::Interval;

/// As it was written. It is not an input, so it is checked where it is scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub measure: String,
    pub value: Value,
    /// A verdict has none.
    pub tolerance: Option<f64>,
}

/// An input that is known only to lie in a range.
#[derive(Clone, Debug, PartialEq)]
pub struct UnknownInput {
    pub key: String,
    pub range: Interval,
}
