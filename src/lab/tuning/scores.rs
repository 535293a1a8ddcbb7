//! How targets fared.

use serde::Serialize;

use crate::sim::model::Value;
use crate::sim::run::Alarm;

/// How one target fared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TargetScore {
    /// The name of the target's scene.
    pub scene: String,
    /// The measure's name, as [`Measure::parse`](crate::Measure::parse) takes it.
    pub measure: String,
    /// The value that the measure should have.
    pub value: Value,
    /// How far from that value the measure may be. `None` for an outcome.
    pub tolerance: Option<f64>,
    /// The measure's value in the run. `None` where there is no such thing.
    pub got: Option<Value>,
    /// Whether the measure is within the tolerance, in a run that raised no alarm.
    pub met: bool,
    /// How far off the measure is, in tolerances. `None` for an outcome, or where there is no such thing.
    pub miss: Option<f64>,
    /// The alarms of the scene's run. A run that broke an invariant meets no target.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alarms: Vec<Alarm>,
}

impl TargetScore {
    /// The size of the target's miss. An alarm, a wrong outcome, or a measure with no value, is the worst of all.
    pub(crate) fn severity(&self) -> f64 {
        match self.miss {
            Some(miss) if self.alarms.is_empty() => miss.abs(),
            _ if self.met => 0.0,
            _ => f64::INFINITY,
        }
    }
}

/// The value that was found for an unknown input.
#[derive(Clone, Debug, Serialize)]
pub struct InferredInput {
    pub scene: String,
    pub key: String,
    pub value: f64,
}

/// How a set's targets fared. It serialises as `cushionlab check --json` prints it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct TargetScores {
    /// Every target's score, in the set's order.
    pub targets: Vec<TargetScore>,
    pub(crate) unknown: Vec<InferredInput>,
}

impl TargetScores {
    pub(crate) fn met(&self) -> usize {
        self.targets.iter().filter(|row| row.met).count()
    }

    /// Outcomes come first, then the number of targets that are met, and then the worst miss.
    pub(crate) fn is_better_than(&self, other: &Self) -> bool {
        let rank = |scores: &Self| {
            let outcomes = scores.targets.iter().filter(|row| row.met && row.tolerance.is_none()).count();
            let worst = scores.targets.iter().map(TargetScore::severity).fold(0.0, f64::max);
            (outcomes, scores.met(), -worst)
        };
        rank(self) >= rank(other)
    }
}

/// Joins several shots' scores, in order.
impl FromIterator<Self> for TargetScores {
    fn from_iter<Each: IntoIterator<Item = Self>>(each: Each) -> Self {
        let mut all = Self::default();
        for scores in each {
            all.targets.extend(scores.targets);
            all.unknown.extend(scores.unknown);
        }
        all
    }
}
