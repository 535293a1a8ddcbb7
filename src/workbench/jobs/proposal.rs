//! Solving for constants and for a stroke. What is found is only proposed, until the user accepts it.

use super::scoreboard::{Lineup, Scoreboard};
use super::table::Table;
use crate::error::{Error, Result};
use crate::formats::Overrides;
use crate::lab::measure::words;
use crate::lab::tuning::{self, Case, ShotSet, TargetScore, Tuner};
use crate::progress::Progress;
use crate::sim::model::{NumericInput, Params, Scene, Spec, Strike, UnknownInput};
use crate::text::listed;

const SEED: u64 = 1;
/// How far a stroke may move along with the constants, as a share of each slider's span.
const STROKE_REACH: f64 = 0.15;

pub struct Proposal {
    pub changes: Vec<Change>,
    /// The set, the tables and the live shot, as they would be.
    pub lineup: Lineup,
    pub before: Scoreboard,
    pub after: Scoreboard,
    /// What was left out, and which targets conflict.
    pub remarks: Vec<String>,
    /// The table that it was solved from.
    start: Option<Table>,
}

/// A constant of the table, or a part of the live shot's stroke.
pub struct Change {
    pub key: &'static str,
    pub before: f64,
    pub after: f64,
    /// Whether the targets leave it free.
    pub is_loose: bool,
}

impl Change {
    pub fn is_of_the_table(&self) -> bool {
        Params::find(self.key).is_some()
    }
}

impl Proposal {
    /// Moves some constants of the lineup's first table, and some parts of the live shot's stroke, to meet the targets
    /// of the shots on that table.
    pub fn solve(
        lineup: &Lineup,
        keys: &[String],
        stroke: &[NumericInput<Strike>],
        progress: &Progress,
    ) -> Result<Self> {
        let table = lineup.tables.first().ok_or_else(no_targets)?;
        let mut places: Vec<usize> =
            (0..lineup.shots.len()).filter(|&place| lineup.table_of(place) == Some(table)).collect();
        // With the live shot first, the values that are found for its stroke come first too.
        places.sort_by_key(|&place| Some(place) != lineup.live_place());
        let mut scenes: Vec<Scene> = places.into_iter().filter_map(|place| lineup.scene(place).ok()).collect();
        let strike =
            lineup.live.as_ref().filter(|(_, live)| !live.targets.is_empty()).and_then(|(_, live)| live.strike);
        let stroke = if strike.is_some() { stroke } else { &[] };
        if let Some((live, strike)) = scenes.first_mut().zip(strike) {
            live.unknown.retain(|input| stroke.iter().all(|ticked| ticked.key != input.key));
            let freed = |input: &NumericInput<Strike>| UnknownInput {
                key: input.key.into(),
                range: input.range.around((input.get)(&strike), STROKE_REACH),
            };
            live.unknown.splice(..0, stroke.iter().map(freed));
        }
        let set = ShotSet::of(&scenes).keeping_its_sizes();
        let start = Overrides { preset: Some(table.empty_scene().constants()), values: Vec::new() };
        let mut tuner = Tuner::new(&set, start, keys)?;
        if tuner.loaded.cases.is_empty() {
            return Err(no_targets());
        }
        let idle = tuner.drop_idle_constants(SEED);
        match (idle.len() == keys.len(), stroke) {
            (true, []) => return Err(Error::format("Nothing that is ticked has an effect on these shots. Tick more.")),
            (true, _) => return Self::for_the_stroke(lineup, stroke, progress),
            (false, _) => {}
        }
        let tuned = tuner.run(SEED, progress)?;
        let constants = tuned.estimates.iter().map(|estimate| Change {
            key: estimate.key,
            before: estimate.start,
            after: estimate.value,
            is_loose: !estimate.pinned_down,
        });
        let found = tuned.scores.unknown.iter().map(|input| input.value);
        let changes = constants.chain(stroke_changes(stroke, &strike.unwrap_or_default(), found)).collect();

        let names_in = |case: &Case| {
            let name = |target: &tuning::CheckedTarget| format!("{} ({})", case.name, words::measure(&target.measure));
            case.targets.iter().map(name).collect::<Vec<_>>()
        };
        let names: Vec<String> = tuner.loaded.cases.iter().flat_map(names_in).collect();
        let mut remarks: Vec<String> = tuned.conflicts.iter().map(|conflict| conflict.in_words(&names)).collect();
        if tuned.cancelled {
            remarks.insert(0, "Cancelled: these are the best constants so far.".into());
        }
        if !idle.is_empty() {
            let titles = idle.iter().filter_map(|key| Params::find(key)).map(Spec::title);
            remarks.push(format!("No effect on these shots: {}.", listed(titles)));
        }
        Self::new(lineup, changes, remarks)
    }

    pub fn for_the_stroke(lineup: &Lineup, inputs: &[NumericInput<Strike>], progress: &Progress) -> Result<Self> {
        let (_, live) = lineup.live.as_ref().filter(|(_, live)| !live.targets.is_empty()).ok_or_else(no_targets)?;
        let scores = tuning::solve_stroke(&Case::new(live.name.clone(), live.clone())?, inputs, progress)?;
        let found = scores.unknown.iter().map(|input| input.value);
        Self::new(lineup, stroke_changes(inputs, &live.strike.unwrap_or_default(), found).collect(), Vec::new())
    }

    fn new(before: &Lineup, changes: Vec<Change>, remarks: Vec<String>) -> Result<Self> {
        let start = before.tables.first().cloned();
        let mut lineup = before.clone();
        let values = |of_the_table: bool| {
            let changes = changes.iter().filter(move |change| change.is_of_the_table() == of_the_table);
            changes.map(|change| (change.key, change.after.into()))
        };
        if let Some(table) = lineup.tables.first_mut() {
            values(true).try_for_each(|(key, value)| table.params.set(key, &value))?;
            if let Some((_, live)) = &mut lineup.live {
                *live = table.host(live)?;
                live.set_all(values(false))?;
            }
        }
        // The best so far needs its scores too, so nothing cancels these.
        let [before, after] = [before, &lineup].map(|lineup| Scoreboard::of(lineup, &Progress::new()));
        Ok(Self { changes, lineup, before: before?, after: after?, remarks, start })
    }

    pub fn table(&self) -> Option<&Table> {
        self.lineup.tables.first()
    }

    /// Whether it meets every target, or at least more than are met now.
    pub fn is_a_gain(&self) -> bool {
        self.misses().next().is_none() || self.after.met() > self.before.met()
    }

    fn moves_the_stroke(&self) -> bool {
        !self.changes.iter().all(Change::is_of_the_table)
    }

    /// Whether the shots and constants are still those that it was solved from.
    pub fn holds_for(&self, lineup: &Lineup, board: &Scoreboard) -> bool {
        let is_same = board.lines.iter().map(|line| &line.scene).eq(self.before.lines.iter().map(|line| &line.scene));
        let is_same_table = lineup.tables.first() == self.start.as_ref();
        is_same && is_same_table && (!self.moves_the_stroke() || board.live == self.before.live)
    }

    /// The shot at a place in the set as it would be, with the values that were found for its unknown inputs.
    pub fn shot(&self, place: usize) -> Option<Scene> {
        let line = self.after.lines.get(place)?;
        let mut scene = line.scene.clone()?;
        let found = line.scores.iter().flat_map(|scores| &scores.unknown);
        scene.set_all(found.map(|input| (input.key.as_str(), input.value.into()))).ok();
        Some(scene)
    }

    /// The targets that would be missed, each with its shot, and with whether it is met now.
    pub fn misses(&self) -> impl Iterator<Item = (&Scene, &TargetScore, bool)> {
        let lines = self.after.lines.iter().zip(&self.before.lines);
        let scored = lines.filter_map(|(after, before)| {
            Some((after.scene.as_ref()?, after.scores.as_ref().ok()?, before.scores.as_ref().ok()?))
        });
        scored.flat_map(|(scene, after, before)| {
            let missed = after.targets.iter().zip(&before.targets).filter(|(after, _)| !after.met);
            missed.map(move |(after, before)| (scene, after, before.met))
        })
    }
}

fn stroke_changes(
    inputs: &[NumericInput<Strike>],
    strike: &Strike,
    found: impl Iterator<Item = f64>,
) -> impl Iterator<Item = Change> {
    let change = |(input, after): (&NumericInput<Strike>, f64)| Change {
        key: input.key,
        before: (input.get)(strike),
        after,
        is_loose: false,
    };
    inputs.iter().zip(found).map(change).collect::<Vec<_>>().into_iter()
}

fn no_targets() -> Error {
    Error::format("There are no targets to meet. Drag a cushion contact or a resting place to where it should be.")
}
