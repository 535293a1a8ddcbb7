//! Solving for constants or for a stroke. What is found is only proposed, until the user accepts it.

use super::scoreboard::{Lineup, Scoreboard};
use crate::error::{Error, Result};
use crate::formats::Overrides;
use crate::lab::tuning::{self, Case, ShotSet, Tuner};
use crate::progress::Progress;
use crate::sim::model::{NumericInput, Scene, Strike};

const SEED: u64 = 1;

pub struct Proposal {
    pub changes: Vec<Change>,
    pub before: Scoreboard,
    pub after: Scoreboard,
    /// Whether it is of the live shot's stroke, and so is no use to another shot.
    pub is_a_stroke: bool,
    /// What was left out, and which targets conflict.
    pub remarks: Vec<String>,
}

pub struct Change {
    pub key: &'static str,
    pub before: f64,
    pub after: f64,
    /// Whether the targets leave it free.
    pub is_loose: bool,
}

impl Proposal {
    pub fn for_constants(lineup: &Lineup, keys: &[String], progress: &Progress) -> Result<Self> {
        let scenes: Vec<Scene> = lineup.cases().into_iter().flatten().map(|case| case.scene).collect();
        let set = ShotSet::of(&scenes).keeping_its_sizes();
        let mut tuner =
            Tuner::new(&set, Overrides { preset: Some(lineup.live.constants()), values: Vec::new() }, keys)?;
        if tuner.loaded.cases.is_empty() {
            return Err(no_targets());
        }
        let idle = tuner.drop_idle_constants(SEED);
        if idle.len() == keys.len() {
            return Err(Error::format("No ticked constant has an effect on these shots. Tick others, on the left."));
        }
        let tuning = tuner.run(SEED, progress)?;
        let changes = tuning.estimates.iter().map(|estimate| Change {
            key: estimate.key,
            before: estimate.start,
            after: estimate.value,
            is_loose: !estimate.pinned_down,
        });
        let mut remarks = tuning.conflicts_in_words();
        if tuning.cancelled {
            remarks.insert(0, "Cancelled: these are the best constants so far.".into());
        }
        if !idle.is_empty() {
            remarks.push(format!("No effect on these shots: {}.", idle.join(", ")));
        }
        Self::new(lineup, changes.collect(), false, remarks)
    }

    pub fn for_the_stroke(lineup: &Lineup, ticked: &[NumericInput<Strike>], progress: &Progress) -> Result<Self> {
        let live = &lineup.live;
        if live.targets.is_empty() {
            return Err(no_targets());
        }
        if ticked.is_empty() {
            return Err(Error::format("No part of the stroke may move. Tick some, on the left."));
        }
        let found = tuning::solve_stroke(&Case::new(live.name.clone(), live.clone())?, ticked, progress)?;
        let strike = live.strike.unwrap_or_default();
        let changes = ticked.iter().zip(found.unknown).map(|(input, found)| Change {
            key: input.key,
            before: (input.get)(&strike),
            after: found.value,
            is_loose: false,
        });
        Self::new(lineup, changes.collect(), true, Vec::new())
    }

    fn new(lineup: &Lineup, changes: Vec<Change>, is_a_stroke: bool, remarks: Vec<String>) -> Result<Self> {
        let changed = Lineup { live: applied(&changes, &lineup.live)?, ..lineup.clone() };
        let [before, after] = [lineup, &changed].map(|lineup| Scoreboard::of(lineup, &Progress::new()));
        Ok(Self { changes, before: before?, after: after?, is_a_stroke, remarks })
    }

    /// Whether the shots and constants are still those that it was solved from.
    pub fn holds_for(&self, board: &Scoreboard) -> bool {
        let is_same = board.lines.iter().map(|line| &line.scene).eq(self.before.lines.iter().map(|line| &line.scene));
        is_same && (!self.is_a_stroke || board.live == self.before.live)
    }

    /// A line's scene with the values that were found for its unknown inputs.
    pub fn as_played(&self, scene: &Scene, line: usize) -> Scene {
        let mut played = scene.clone();
        let found = self.after.scores(line).into_iter().flat_map(|scores| &scores.unknown);
        let values = found.map(|input| (input.key.as_str(), input.value.into()));
        if self.is_a_stroke || played.set_all(values).is_err() { scene.clone() } else { played }
    }

    /// What the live scene becomes. `line` is its place on the scoreboard.
    pub fn live_scene(&self, live: &Scene, line: Option<usize>) -> Result<Scene> {
        let changed = applied(&self.changes, live)?;
        Ok(line.map_or(changed.clone(), |line| self.as_played(&changed, line)))
    }
}

fn applied(changes: &[Change], scene: &Scene) -> Result<Scene> {
    let mut scene = scene.clone();
    scene.set_all(changes.iter().map(|change| (change.key, change.after.into())))?;
    Ok(scene)
}

fn no_targets() -> Error {
    Error::format("There are no targets to meet. Drag a cushion contact or a resting place to where it should be.")
}
