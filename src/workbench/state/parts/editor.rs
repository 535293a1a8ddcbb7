//! What the user edits, with undo: the table, the shot that is on it, and the set of shots.

use std::path::PathBuf;
use std::sync::Arc;

use super::choices::Purpose;
use super::history::History;
use super::ledger::Ledger;
use super::set::Set;
use super::tables::Tables;
use crate::error::Result;
use crate::formats::Recording;
use crate::formats::native::catalogue::TableKind;
use crate::sim::model::Scene;
use crate::track::Track;
use crate::workbench::jobs::{Lineup, Proposal, ShotList, Table};
use crate::workbench::recovery::{KeptScene, KeptTable, Shown, Work};

/// The file that a shot was opened from or saved to, and the one kind of save that may replace it.
#[derive(Clone)]
pub struct OwnFile {
    pub path: PathBuf,
    pub saved_by: Purpose,
}

/// What undo restores.
#[derive(Clone)]
pub struct Draft {
    pub tables: Tables,
    /// The *live shot*: the one on screen, with the constants of the table in use.
    pub scene: Scene,
    /// The results that were opened with the shot. They are shown until it is edited.
    pub stored: Option<Recording>,
    /// The measured shot that the live one follows.
    pub track: Option<Arc<Track>>,
    pub set: Set,
    pub file: Option<OwnFile>,
    /// Drafts that are edits of one opened shot share this number.
    pub document: u64,
}

impl Draft {
    fn kept_scene(&self) -> KeptScene {
        KeptScene { scene: self.scene.clone(), track: self.track.clone() }
    }
}

/// A shot that is to become the live one, and the table that it is on.
pub struct Arrival {
    pub scene: Scene,
    pub table: Table,
    /// Whether the table becomes the user's.
    pub claims_the_table: bool,
    pub stored: Option<Recording>,
    pub track: Option<Arc<Track>>,
    pub place_in_the_set: Option<usize>,
}

impl Arrival {
    /// A shot that is nothing without the very constants that it has, as a recording is.
    pub fn on_its_own_table(scene: Scene) -> Self {
        let table = Table::of(&scene);
        let scene = Scene { preset: table.preset.clone(), ..scene };
        Self { scene, table, claims_the_table: false, stored: None, track: None, place_in_the_set: None }
    }
}

pub struct Editor {
    pub draft: Draft,
    pub history: History<Draft>,
    pub ledger: Ledger,
    /// How many shots have been opened.
    documents: u64,
}

impl Editor {
    pub fn new(scene: Scene) -> Self {
        let mut ledger = Ledger::default();
        ledger.saved = Some(scene.clone());
        let tables = Tables::new(Table::of(&scene));
        let draft = Draft { tables, scene, stored: None, track: None, set: Set::default(), file: None, document: 0 };
        Self { draft, history: History::new(), ledger, documents: 0 }
    }

    pub fn table(&self) -> &Table {
        &self.draft.tables.current
    }

    /// Whether the window is still on the shot and the table that it opened with.
    pub fn is_untouched(&self) -> bool {
        self.documents == 0 && !self.draft.tables.is_the_users && !self.is_shot_unsaved()
    }

    pub fn lineup(&self) -> Lineup {
        let Draft { tables, set, scene, .. } = &self.draft;
        let live = set.live_place().map(|place| (place, scene.clone()));
        Lineup { shots: set.list.clone(), tables: tables.users().cloned().collect(), live }
    }

    /// Makes a draft the present one, as a step of undo. A shot with targets is always in the set.
    fn commit(&mut self, mut draft: Draft) {
        if !draft.set.is_live && !draft.scene.targets.is_empty() && draft.stored.is_none() {
            draft.set.add_live(&mut draft.scene, &draft.tables.current);
        }
        if draft.set.is_live {
            draft.tables.claim();
            draft.set.follow(&draft.scene, &draft.tables.current);
        }
        self.history.remember(std::mem::replace(&mut self.draft, draft));
    }

    /// Changes the live shot, or through it the table, whole or not at all. Returns whether anything changed.
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene) -> Result<()>) -> Result<bool> {
        let before = &self.draft.scene;
        let mut draft = Draft { stored: None, ..self.draft.clone() };
        draft.scene.edit(change)?;
        if draft.scene == *before {
            return Ok(false);
        }
        if draft.scene.params != before.params {
            draft.tables.current.follow(&before.params, &draft.scene.params)?;
            if draft.tables.current.params == draft.scene.params {
                // A change of size can make it a table for another game.
                draft.tables.current.kind = TableKind::of(&draft.scene);
            }
            draft.tables.claim();
        }
        draft.track.take_if(|_| !draft.scene.ball_ids().eq(before.ball_ids()));
        self.commit(draft);
        Ok(true)
    }

    /// Changes the set and nothing else. A live shot that leaves it loses its targets.
    pub fn edit_set(&mut self, change: impl FnOnce(&mut Set)) {
        let mut draft = self.draft.clone();
        change(&mut draft.set);
        match draft.set.live_place() {
            Some(place) => draft.scene.targets.clone_from(&draft.set.list[place].targets),
            None if self.draft.set.is_live => draft.scene.targets.clear(),
            None => {}
        }
        self.commit(draft);
    }

    /// Adds a copy of the live shot, with no targets, to be made into the next one.
    pub fn add_a_copy(&mut self) {
        let mut draft = self.draft.clone();
        draft.scene.targets.clear();
        draft.set.add_live(&mut draft.scene, &draft.tables.current);
        self.commit(draft);
    }

    /// Puts the live shot on another table, which becomes the user's.
    pub fn move_to(&mut self, table: Table) -> Result<()> {
        let mut draft = Draft { stored: None, ..self.draft.clone() };
        if table.kind != self.table().kind {
            // The shot's rules and targets mean nothing in another game, so the set keeps the shot that it had.
            draft.set.is_live = false;
            draft.scene.game = None;
            draft.scene.targets.clear();
        }
        let is_as_saved = self.ledger.holds_shot(&self.draft.scene);
        draft.scene = match draft.track {
            // Measured balls are where they are, on any table.
            Some(_) => Scene { params: table.params, preset: table.preset.clone(), ..draft.scene },
            None => table.lay_out(&draft.scene)?,
        };
        draft.scene.validate()?;
        draft.tables.of_the_file.take_if(|own| *own == table);
        draft.tables.switch_to(table, true, self.draft.kept_scene());
        if is_as_saved {
            self.ledger.saved = Some(draft.scene.clone());
        }
        self.commit(draft);
        Ok(())
    }

    /// Where a shot goes: on the user's table for its game, or else on its own.
    pub fn arrival_of(&self, shot: &Scene) -> Arrival {
        let Draft { tables, set, .. } = &self.draft;
        let mut arrival = Arrival::on_its_own_table(shot.clone());
        let has_constants_of_its_own = !arrival.table.is_built_in();
        // A built-in table as it comes has nothing of the user's to keep.
        let users = tables.users_for(shot).filter(|table| !(has_constants_of_its_own && table.is_built_in()));
        match users.and_then(|table| Some((table.lay_out(shot).ok()?, table))) {
            Some((scene, table)) => {
                arrival.scene = scene;
                arrival.table = table.clone();
            }
            None => arrival.claims_the_table = has_constants_of_its_own,
        }
        let in_the_set = set.place_of(shot).or_else(|| set.place_of(&arrival.scene));
        if let Some((place, scene)) =
            in_the_set.and_then(|place| Some((place, arrival.table.host(&set.list[place]).ok()?)))
        {
            arrival.scene = scene;
            arrival.place_in_the_set = Some(place);
        }
        arrival
    }

    /// Where an earlier copy of a shot goes, such as a pin's. Its targets are now those that the set has for it, if any.
    pub fn arrival_of_a_copy(&self, copy: &Scene) -> Arrival {
        let set = &self.draft.set;
        let bare = Scene { targets: Vec::new(), ..copy.clone() };
        let place_in_the_set = set.place_of(&bare);
        let targets = place_in_the_set.map_or(Vec::new(), |place| set.list[place].targets.clone());
        Arrival { place_in_the_set, ..Arrival::on_its_own_table(Scene { targets, ..bare }) }
    }

    /// Where the shot at a place in the set goes.
    pub fn arrival_from_the_set(&self, place: usize) -> Result<Arrival> {
        let lineup = self.lineup();
        let arrival = Arrival::on_its_own_table(lineup.scene(place)?);
        let table = lineup.table_of(place).cloned().unwrap_or(arrival.table);
        Ok(Arrival { table, place_in_the_set: Some(place), ..arrival })
    }

    /// Starts on another shot. What was there is one undo away.
    pub fn begin(&mut self, arrival: Arrival) {
        self.begin_with_set(arrival, self.draft.set.clone());
    }

    fn begin_with_set(&mut self, arrival: Arrival, mut set: Set) {
        let Arrival { scene, table, claims_the_table, stored, track, place_in_the_set } = arrival;
        let left = self.draft.clone();
        let mut tables = Tables { of_the_file: None, ..left.tables.clone() };
        tables.switch_to(table, claims_the_table, left.kept_scene());
        set.is_live = place_in_the_set.is_some();
        set.current = place_in_the_set.unwrap_or(set.current);
        self.documents += 1;
        self.history.end_gesture();
        self.commit(Draft { tables, scene, stored, track, set, file: None, document: self.documents });
        self.history.end_gesture();
        self.turn_from(&left);
    }

    /// Starts on the first shot of another set, which is not empty.
    pub fn begin_set(&mut self, list: ShotList, file: Option<PathBuf>) {
        self.ledger.set_shots_aside(&self.draft.set);
        let table = self.arrival_of(&list[0]).table;
        let arrival = match table.host(&list[0]) {
            Ok(scene) => Arrival { table, ..Arrival::on_its_own_table(scene) },
            Err(_) => Arrival::on_its_own_table(Scene::clone(&list[0])),
        };
        let set = Set { opened: list.clone(), list, file, ..Set::default() };
        self.begin_with_set(Arrival { place_in_the_set: Some(0), ..arrival }, set);
    }

    /// Takes all that a proposal changes, as one step of undo.
    pub fn accept(&mut self, proposal: &Proposal) -> Result<()> {
        let Some(table) = proposal.table() else { return Ok(()) };
        let mut draft = Draft { stored: None, ..self.draft.clone() };
        for place in 0..draft.set.list.len() {
            let Some(shot) = proposal.shot(place) else { continue };
            if draft.set.live_place() == Some(place) {
                draft.scene = shot;
            } else if shot.strike != draft.set.list[place].strike || shot.balls != draft.set.list[place].balls {
                draft.set.put(place, &shot, proposal.lineup.table_of(place).unwrap_or(table));
            }
        }
        if !draft.set.is_live {
            draft.scene = table.host(&draft.scene)?;
        }
        draft.tables.current = table.clone();
        self.history.end_gesture();
        self.commit(draft);
        self.history.end_gesture();
        Ok(())
    }

    /// Undoes or redoes.
    pub fn travel(&mut self, through_history: fn(&mut History<Draft>, &mut Draft)) {
        let left = self.draft.clone();
        through_history(&mut self.history, &mut self.draft);
        self.turn_from(&left);
    }

    fn turn_from(&mut self, left: &Draft) {
        if left.document != self.draft.document {
            let outside_the_set = (!left.set.is_live).then(|| (left.document, left.kept_scene()));
            self.ledger.turn(outside_the_set, self.draft.document, &self.draft.scene);
        }
        self.ledger.take_back_shots(&self.draft.set);
    }

    /// Notes that a file now holds a scene of a document, and so its constants.
    pub fn note_saved(&mut self, document: u64, scene: &Scene, file: OwnFile) {
        self.ledger.forget_file(&file.path);
        self.ledger.note_scene(&file.path, scene);
        if document == self.draft.document {
            self.ledger.saved = Some(scene.clone());
            self.draft.file = Some(file);
        } else {
            self.ledger.note_shot_set_aside(document, scene);
        }
    }

    /// Whether the live shot has changes that are in no file. The set is always kept, so a shot of it has none.
    pub fn is_shot_unsaved(&self) -> bool {
        !self.draft.set.is_live && !self.ledger.holds_shot(&self.draft.scene)
    }

    /// The user's tables that no file holds.
    pub fn unsaved_tables(&self) -> impl Iterator<Item = &Table> {
        self.draft.tables.users().filter(|table| !self.ledger.holds_table(table))
    }

    /// The shot and its table, and which of them is unsaved: "bank.json on pool-9ft, changed (unsaved)".
    pub fn title(&self) -> String {
        let Draft { file, scene, .. } = &self.draft;
        let file = file.as_ref().and_then(|file| file.path.file_name()).map(|name| name.to_string_lossy());
        let name = file.as_deref().unwrap_or(if scene.name.is_empty() { "Untitled" } else { &scene.name });
        let mark = |is_unsaved: bool| if is_unsaved { " (unsaved)" } else { "" };
        let is_table_unsaved = self.unsaved_tables().any(|table| table == self.table());
        let mut title =
            format!("{name}{} on {}{}", mark(self.is_shot_unsaved()), self.table().name(), mark(is_table_unsaved));
        for other in self.unsaved_tables().filter(|table| *table != self.table()) {
            title += &format!("; also {}{}", other.name(), mark(true));
        }
        title
    }

    /// The editor's part of what the window would lose if it ended now.
    pub fn work(&self) -> Work {
        let Draft { tables, set, .. } = &self.draft;
        let kept = |table: &Table, shot: &dyn Fn() -> KeptScene| {
            let is_saved = self.ledger.holds_table(table);
            (!is_saved || !set.list.is_empty()).then(|| KeptTable { table: table.clone(), shot: shot(), is_saved })
        };
        let current = if tables.is_the_users { kept(&tables.current, &|| self.draft.kept_scene()) } else { None };
        let shown = match (set.is_live, self.is_shot_unsaved(), &current) {
            (true, ..) => Shown::Set,
            (_, false, Some(_)) => Shown::Table,
            _ => Shown::Scene,
        };
        let others = tables.others.iter().filter_map(|(table, shot)| kept(table, &|| shot.clone()));
        let live = self.is_shot_unsaved().then(|| self.draft.kept_scene());
        Work {
            tables: current.into_iter().chain(others).collect(),
            scenes: self.ledger.scenes_set_aside().cloned().chain(live).collect(),
            shots: set.list.clone(),
            current_shot: set.current,
            shown,
            shots_set_aside: self.ledger.shots_set_aside.clone(),
            ..Work::default()
        }
    }
}
