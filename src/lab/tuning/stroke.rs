//! Finds a stroke that meets a shot's targets.

use super::case::Case;
use super::scores::TargetScores;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::sim::engine::Simulator;
use crate::sim::model::{NumericInput, Strike, UnknownInput};

/// How far from the present stroke to look, as shares of each slider's span. The nearest that will do is taken.
const SEARCH_RADII: [f64; 6] = [0.005, 0.02, 0.05, 0.15, 0.4, 1.0];

/// The scores under the best stroke that was found. The stroke's inputs are in the scores' `unknown`.
pub fn solve_stroke(case: &Case, inputs: &[NumericInput<Strike>], progress: &Progress) -> Result<TargetScores> {
    let strike = case.scene.strike.ok_or_else(|| Error::format("this shot has no stroke; strike a ball with a cue"))?;
    let mut simulator = Simulator::new();
    let mut best: Option<TargetScores> = None;
    progress.start(SEARCH_RADII.len());
    for radius in SEARCH_RADII {
        let around = |input: &NumericInput<Strike>| UnknownInput {
            key: input.key.into(),
            range: input.range.around((input.get)(&strike), radius),
        };
        let mut freed = case.clone();
        freed.scene.unknown = inputs.iter().map(around).collect();
        let scores = freed.score(&mut simulator, progress)?;
        progress.advance(1);
        let is_enough = scores.met() == scores.targets.len();
        best = best.filter(|best| best.is_better_than(&scores)).or(Some(scores));
        if is_enough {
            break;
        }
    }
    Ok(best.unwrap_or_default())
}
