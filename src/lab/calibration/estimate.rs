//! A fitted constant, and how sure it is.

use serde::Serialize;

use crate::sim::model::{Number, Range};

/// One constant, as calibrated.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// As [`Scene::get`](crate::Scene::get) takes it.
    pub key: &'static str,
    /// What it was.
    pub start: f64,
    /// What it is now.
    pub value: f64,
    /// One standard error. In a calibration it covers the scatter between shots, and that between searches.
    pub uncertainty: f64,
    /// False if the error is a large part of the usual range, or the value is at a limit.
    pub pinned_down: bool,
    /// In a calibration, the constants that could make up for a change in this one, so that the shots hardly tell.
    pub trades_with: Vec<&'static str>,
}

impl Estimate {
    pub(crate) fn of<T>(constant: &Number<T>, start: f64, value: f64, uncertainty: f64) -> Self {
        Self::within(constant.key, &constant.range, start, value, uncertainty)
    }

    pub(super) fn within(key: &'static str, range: &Range, start: f64, value: f64, uncertainty: f64) -> Self {
        /// A constant whose error is over this share of its leeway is not pinned down.
        const LOOSE: f64 = 0.15;
        let pinned_down = uncertainty < LOOSE * range.leeway && !range.valid.ends_at(value);
        Self { key, start, value, uncertainty, pinned_down, trades_with: Vec::new() }
    }
}
