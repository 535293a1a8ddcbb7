//! How targets fared.

use serde::Serialize;

use crate::sim::model::Value;
use crate::sim::run::Alarm;

/// How one target fared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The name of the target's scene.
    pub scene: String,
    /// As [`Measure::parse`](crate::Measure::parse) takes it.
    pub measure: String,
    /// What is wanted.
    pub value: Value,
    /// `None` for a verdict.
    pub tolerance: Option<f64>,
    /// `None` where there is no such thing.
    pub got: Option<Value>,
    /// Whether that is within the tolerance, in a run that raised no alarm.
    pub met: bool,
    /// How far off it is, in tolerances. `None` for a verdict, or where there is no such thing.
    pub miss: Option<f64>,
    /// Those of the scene's run. A run that broke an invariant meets no target.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alarms: Vec<Alarm>,
}

impl Row {
    /// The size of its miss. An alarm, a wrong verdict, or a measure that there is none of, is the worst of all.
    pub(crate) fn badness(&self) -> f64 {
        match self.miss {
            Some(miss) if self.alarms.is_empty() => miss.abs(),
            _ if self.met => 0.0,
            _ => f64::INFINITY,
        }
    }
}

/// The value that was found for an unknown input.
#[derive(Clone, Debug, Serialize)]
pub struct Inferred {
    pub scene: String,
    pub key: String,
    pub value: f64,
}

/// How a set's targets fared. It serialises as `cushionlab check --json` prints it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scores {
    /// In order.
    pub targets: Vec<Row>,
    pub(crate) unknown: Vec<Inferred>,
}

impl Scores {
    pub(crate) fn met(&self) -> usize {
        self.targets.iter().filter(|row| row.met).count()
    }

    pub(crate) fn is_better_than(&self, other: &Self) -> bool {
        let worst = |scores: &Self| scores.targets.iter().map(Row::badness).fold(0.0, f64::max);
        self.met() > other.met() || (self.met() == other.met() && worst(self) <= worst(other))
    }
}
