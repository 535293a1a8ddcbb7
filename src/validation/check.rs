//! One published figure, with our values beside its points.

use serde::Serialize;

use crate::output::figure::plot::Figure;
use crate::sim::math::{brief, stats};

/// One figure, and how near the engine comes to it.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// A short name, fit for a file name.
    pub name: String,
    #[serde(skip)]
    pub figure: Figure,
    pub against: &'static str,
    pub points: usize,
    pub rms: f64,
    pub worst: f64,
    /// The worst point's error over what it is allowed.
    pub score: f64,
    pub passed: bool,
    /// Points that are drawn but not scored, and why.
    pub known_disagreement: Option<String>,
}

impl Check {
    /// `errors` are each point's error and its allowance.
    pub fn new(name: &str, figure: Figure, against: &'static str, errors: &[[f64; 2]]) -> Self {
        let max_of = |of: fn(&[f64; 2]) -> f64| errors.iter().map(of).fold(0.0, f64::max);
        let score = max_of(|[error, allowed]| error.abs() / allowed);
        let rms = stats::rms(errors.iter().map(|[error, _]| *error));
        let points = errors.len();
        let worst = max_of(|[error, _]| error.abs());
        Self {
            name: name.into(),
            figure,
            against,
            points,
            rms,
            worst,
            score,
            passed: points > 0 && rms.is_finite() && score <= 1.0,
            known_disagreement: None,
        }
    }

    pub fn summary(&self) -> String {
        let [rms, worst, score] = [self.rms, self.worst, self.score].map(|value| brief(value, 2));
        let unit = &self.figure.y_label;
        format!(
            "{} points of {}: {rms} {unit} RMS, {worst} at worst, {score} of the allowance",
            self.points, self.against
        )
    }
}
