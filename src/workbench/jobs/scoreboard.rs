//! Scoring the set of shots, each on the user's table for its game.

use std::sync::Arc;

use super::table::Table;
use crate::error::Result;
use crate::formats::native::catalogue::TableKind;
use crate::lab::tuning::{Case, TargetScores};
use crate::progress::{Cancelled, Progress};
use crate::sim::model::Scene;

/// A set's shots. Each edit makes a new list, which shares the shots that it leaves alone.
pub type ShotList = Arc<Vec<Arc<Scene>>>;

/// What there is to score.
#[derive(Clone, PartialEq)]
pub struct Lineup {
    pub shots: ShotList,
    /// The user's tables. Of those for one game, the first counts.
    pub tables: Vec<Table>,
    /// The shot that is on screen, with its place in the set, if it is in it.
    pub live: Option<(usize, Scene)>,
}

impl Lineup {
    /// The table that the shot at a place is played on, unless the user has none for its game.
    pub fn table_of(&self, place: usize) -> Option<&Table> {
        let kind = TableKind::of(&self.shots[place]);
        self.tables.iter().find(|table| table.kind == kind)
    }

    pub fn live_place(&self) -> Option<usize> {
        self.live.as_ref().map(|(place, _)| *place)
    }

    /// The shot at a place, as it is played.
    pub fn scene(&self, place: usize) -> Result<Scene> {
        match (&self.live, self.table_of(place)) {
            (Some((own, live)), _) if *own == place => Ok(live.clone()),
            (_, Some(table)) => table.host(&self.shots[place]),
            (_, None) => Ok(Scene::clone(&self.shots[place])),
        }
    }

    /// Each shot as it is played, or why it cannot be scored.
    pub fn cases(&self) -> Vec<Result<Case>> {
        let case = |place| self.scene(place).and_then(|scene| Case::new(scene.name.clone(), scene));
        (0..self.shots.len()).map(case).collect()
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
    /// The shot as it was scored.
    pub scene: Option<Scene>,
    pub scores: Result<TargetScores>,
}

impl Scoreboard {
    pub fn of(lineup: &Lineup, progress: &Progress) -> Result<Self, Cancelled> {
        let cases = lineup.cases();
        let valid: Vec<Case> = cases.iter().flatten().cloned().collect();
        let mut scores = TargetScores::of_each(&valid, progress)?.into_iter();
        let line = |(place, case): (usize, Result<Case>)| Line {
            name: lineup.shots[place].name.clone(),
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

    fn scored(&self) -> impl Iterator<Item = &TargetScores> {
        self.lines.iter().flat_map(|line| &line.scores)
    }

    /// How many targets are met.
    pub fn met(&self) -> usize {
        self.scored().map(TargetScores::met).sum()
    }

    /// In words: how many of its targets are met.
    pub fn tally(&self) -> String {
        let count: usize = self.scored().map(|scores| scores.targets.len()).sum();
        format!("{} of {count}", self.met())
    }
}
