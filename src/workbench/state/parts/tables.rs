//! The table in use, and the user's own tables to go back to.
//!
//! A table is *the user's* once they have chosen it, changed it, or put a set of shots on it. Every shot of its game
//! then opens on it. A table that only came with a recording is not, and goes when that does.

use crate::formats::native::catalogue::TableKind;
use crate::sim::model::Scene;
use crate::workbench::jobs::Table;
use crate::workbench::recovery::KeptScene;

#[derive(Clone)]
pub struct Tables {
    pub current: Table,
    pub is_the_users: bool,
    /// The user's other tables, the latest first, each with the shot that was on it last.
    pub others: Vec<(Table, KeptScene)>,
    /// The table that the open file was saved with, if the shot is on another.
    pub of_the_file: Option<Table>,
}

impl Tables {
    pub fn new(current: Table) -> Self {
        Self { current, is_the_users: false, others: Vec::new(), of_the_file: None }
    }

    /// The user's tables, the latest first.
    pub fn users(&self) -> impl Iterator<Item = &Table> {
        self.is_the_users.then_some(&self.current).into_iter().chain(self.others.iter().map(|(table, _)| table))
    }

    pub fn users_for(&self, shot: &Scene) -> Option<&Table> {
        let kind = TableKind::of(shot);
        self.users().find(|table| table.kind == kind)
    }

    /// Makes another table the one in use. `leaving` is the shot that is on the present one.
    pub fn switch_to(&mut self, table: Table, is_the_users: bool, leaving: KeptScene) {
        let was_the_users = self.users().any(|own| *own == table);
        let left = std::mem::replace(&mut self.current, table);
        if self.is_the_users {
            self.others.insert(0, (left, leaving));
        }
        self.others.retain(|(other, _)| *other != self.current);
        self.is_the_users = false;
        if is_the_users || was_the_users {
            self.claim();
        }
    }

    /// Makes the table in use the user's. A built-in one of its game, which is always on offer, is no longer kept.
    pub fn claim(&mut self) {
        if !std::mem::replace(&mut self.is_the_users, true) {
            self.others.retain(|(other, _)| other.kind != self.current.kind || !other.is_built_in());
        }
    }
}
