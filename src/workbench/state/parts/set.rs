//! The set of shots: those that have targets, or are to get some.

use std::path::PathBuf;
use std::sync::Arc;

use crate::sim::model::Scene;
use crate::workbench::jobs::{ShotList, Table};

#[derive(Clone, Default)]
pub struct Set {
    pub list: ShotList,
    /// The place of the shot that was shown last.
    pub current: usize,
    /// Whether the live shot is still that one, so that an edit of the shot is an edit of the set.
    pub is_live: bool,
    /// The file that the set was opened from, which saving it may replace.
    pub file: Option<PathBuf>,
    /// The shots as they were opened.
    pub opened: ShotList,
}

/// Whether two scenes differ in nothing but their tables.
pub fn is_same_shot(one: &Scene, other: &Scene) -> bool {
    let Scene { name, note, kinds, fixtures, balls, rack, strike, game, targets, unknown, preset: _, params: _ } = one;
    (name, note, kinds, fixtures, balls) == (&other.name, &other.note, &other.kinds, &other.fixtures, &other.balls)
        && (rack, strike, game, targets, unknown)
            == (&other.rack, &other.strike, &other.game, &other.targets, &other.unknown)
}

impl Set {
    /// The live shot's place in the set.
    pub fn live_place(&self) -> Option<usize> {
        self.is_live.then_some(self.current)
    }

    /// Takes an edit of the live shot, if that is in the set.
    pub fn follow(&mut self, live: &Scene, table: &Table) {
        let sizes = |scene: &Scene| (scene.params.table, scene.params.ball.radius);
        if let Some(stored) = self.live_place().map(|place| &self.list[place])
            && !(is_same_shot(stored, live) && sizes(stored) == sizes(live))
        {
            self.put(self.current, live, table);
        }
    }

    /// Stores a shot at a place, or at the end. The user's changes to the table stay with the table.
    pub fn put(&mut self, place: usize, shot: &Scene, table: &Table) {
        let unchanged = Table { params: table.preset.params, ..table.clone() };
        let stored = Arc::new(unchanged.host(shot).unwrap_or_else(|_| shot.clone()));
        let list = Arc::make_mut(&mut self.list);
        list.splice(place..list.len().min(place + 1), [stored]);
    }

    /// Adds the live shot, under a name that no other has.
    pub fn add_live(&mut self, live: &mut Scene, table: &Table) {
        live.name = self.unused_name(&live.name);
        self.current = self.list.len();
        self.is_live = true;
        self.put(self.current, live, table);
    }

    pub fn unused_name(&self, wish: &str) -> String {
        let stem = if wish.is_empty() { "Shot" } else { wish };
        let names = [stem.to_owned()].into_iter().chain((2..).map(|number: usize| format!("{stem} {number}")));
        names.into_iter().find(|name| self.list.iter().all(|shot| shot.name != *name)).unwrap_or_default()
    }

    pub fn remove(&mut self, place: usize) {
        Arc::make_mut(&mut self.list).remove(place);
        self.is_live &= self.current != place;
        self.current = self.current.saturating_sub((self.current >= place).into());
    }

    /// The place of a shot that is being opened, if the set has it already, perhaps with targets that it lacks.
    pub fn place_of(&self, shot: &Scene) -> Option<usize> {
        let is_it = |own: &Arc<Scene>| {
            let targets = if shot.targets.is_empty() { &own.targets } else { &shot.targets };
            is_same_shot(own, &Scene { targets: targets.clone(), ..shot.clone() })
        };
        self.list.iter().position(is_it)
    }
}
