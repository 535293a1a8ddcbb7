//! Scoring the set of shots under the live constants.

use std::sync::Arc;

use crate::error::Result;
use crate::lab::experiments::drills;
use crate::lab::tuning::{Case, TargetScores};
use crate::progress::{Cancelled, Progress};
use crate::sim::model::Scene;

/// A set's shots. Each edit makes a new list, which shares the shots that it leaves alone.
pub type ShotList = Arc<Vec<Arc<Scene>>>;

/// A shot under another scene's constants, with its own sizes of table and ball.
pub fn under_constants_of(shot: &Scene, other: &Scene) -> Result<Scene> {
    Ok(Scene { preset: other.preset.clone(), ..drills::with_constants(shot, &other.params)? })
}

/// What there is to score.
#[derive(Clone, PartialEq)]
pub struct Lineup {
    pub shots: ShotList,
    /// It has the constants.
    pub live: Scene,
    /// Its place in the set, if it is one of the shots.
    pub place: Option<usize>,
}

impl Lineup {
    /// The live scene's place among the cases. One that is not in the set comes last, if it has targets.
    pub fn live_place(&self) -> Option<usize> {
        self.place.or((!self.live.targets.is_empty()).then_some(self.shots.len()))
    }

    /// How many cases there are.
    pub fn len(&self) -> usize {
        self.live_place().map_or(0, |place| place + 1).max(self.shots.len())
    }

    /// Each shot under the live constants, or why it cannot be scored.
    pub fn cases(&self) -> Vec<Result<Case>> {
        let case = |place: usize| {
            let scene = match self.shots.get(place) {
                Some(shot) if self.place != Some(place) => under_constants_of(shot, &self.live)?,
                _ => self.live.clone(),
            };
            Case::new(scene.name.clone(), scene)
        };
        (0..self.len()).map(case).collect()
    }
}

/// How every shot fares.
#[derive(Default)]
pub struct Scoreboard {
    pub lines: Vec<Line>,
    /// The live scene's line.
    pub live: Option<usize>,
}

pub struct Line {
    pub name: String,
    /// As it was scored.
    pub scene: Option<Scene>,
    pub scores: Result<TargetScores>,
}

impl Scoreboard {
    pub fn of(lineup: &Lineup, progress: &Progress) -> Result<Self, Cancelled> {
        let cases = lineup.cases();
        let valid: Vec<Case> = cases.iter().flatten().cloned().collect();
        let mut scores = TargetScores::of_each(&valid, progress)?.into_iter();
        let line = |(place, case): (usize, Result<Case>)| Line {
            name: lineup.shots.get(place).map_or(&lineup.live.name, |shot| &shot.name).clone(),
            scene: case.as_ref().ok().map(|case| case.scene.clone()),
            scores: case.map(|_case| scores.next().unwrap_or_default()),
        };
        Ok(Self { lines: cases.into_iter().enumerate().map(line).collect(), live: lineup.live_place() })
    }

    pub fn scores(&self, line: usize) -> Option<&TargetScores> {
        self.lines.get(line)?.scores.as_ref().ok()
    }

    /// How many shots could not be scored.
    pub fn errors(&self) -> usize {
        self.lines.iter().filter(|line| line.scores.is_err()).count()
    }

    pub fn misses_any(&self) -> bool {
        self.lines.iter().flat_map(|line| &line.scores).any(|scores| scores.met() < scores.targets.len())
    }

    /// In words: how many of its targets are met.
    pub fn tally(&self) -> String {
        let scored = || self.lines.iter().flat_map(|line| &line.scores);
        let met: usize = scored().map(TargetScores::met).sum();
        let count: usize = scored().map(|scores| scores.targets.len()).sum();
        format!("{met} of {count}")
    }
}
