//! Having files read, and taking in what they hold.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::loading::{self, Loaded, LoadedDocument, LoadedShots};
use super::logs::LogSource;
use super::parts::{Arrival, Input, Kept, OwnFile, Page, Purpose, Question, Role, open_still};
use super::{Action, ClipAction, State};
use crate::error::{Error, Result};
use crate::formats::native::builtin;
use crate::formats::{Document, Overrides, Reading, Recording};
use crate::lab::tuning::ShotSet;
use crate::sim::model::Scene;
use crate::sim::run::PHYSICS_VERSION;
use crate::track::Track;
use crate::track::opening::opening_scene;
use crate::workbench::jobs::{Table, Wanted};

fn loaded_alone(loaded: Result<Loaded>) -> Result<Action> {
    Ok(Action::Loaded(vec![loaded], Box::default()))
}

impl State {
    /// Opens files given together. The overrides act on the live shot.
    pub fn open_all(&mut self, paths: Vec<PathBuf>, overrides: Overrides, reading: Reading) {
        self.start_task(move |progress| {
            Ok(Action::Loaded(loading::all(paths, &overrides, &reading, progress), overrides.into()))
        });
    }

    pub(super) fn open(&mut self, input: Input, role: Role, reading: Reading) {
        self.start_task(move |_| loaded_alone(loading::one(Question::new(input, role, reading), Overrides::NONE)));
    }

    /// Opens a path as what was asked for, whatever it looks like.
    pub(super) fn open_as(&mut self, purpose: Purpose, path: PathBuf) {
        self.start_task(move |_| {
            loaded_alone(match purpose {
                Purpose::Drills => ShotSet::in_folder(&path)?.scenes().map(Loaded::Drills),
                Purpose::OpenStill => open_still(&path).map(|still| Loaded::Still(still.into())),
                _ => loading::set(&path),
            })
        });
    }

    /// Reads the file in question again, with the user's answers. If it still cannot be read, the question comes back.
    pub(super) fn read_again(&mut self) {
        let Some(question) = self.messages.question.take() else { return };
        self.start_task(move |_| {
            let loaded = loading::one(question.clone(), Overrides::NONE);
            loaded_alone(loaded.or_else(|cause| Ok(Loaded::Question(question.because(cause).into()))))
        });
    }

    pub(super) fn open_example(&mut self, name: &str) -> Result<()> {
        if name == builtin::TRACKS {
            self.open(Input::File(name.into()), Role::Live, Reading::new());
        } else {
            let example = Scene::built_in(name)?;
            self.editor.ledger.note_constants(None, example.params);
            self.begin(self.editor.arrival_of(&example));
        }
        Ok(())
    }

    pub(super) fn receive_all(&mut self, files: Vec<Result<Loaded>>, overrides: &Overrides) -> Result<()> {
        if let Some(preset) = &overrides.preset {
            self.editor.ledger.note_constants(None, preset.params);
        }
        let has_a_clip = files.iter().any(|loaded| matches!(loaded, Ok(Loaded::Clip(_))));
        let mut has_a_scene = false;
        let mut first_error = None;
        for loaded in files {
            has_a_scene |= matches!(&loaded, Ok(Loaded::Document(read)) if matches!(read.document, Document::Scene(_)));
            first_error = first_error.or(loaded.and_then(|loaded| self.receive(loaded, !overrides.is_empty())).err());
        }
        first_error.map_or(Ok(()), Err)?;
        // A scene file has taken the preset already, under its own `set`.
        if let Some(preset) = overrides.preset.clone().filter(|_| has_a_clip) {
            let table = overrides.applied_to(Scene::new(preset))?;
            self.act_on_a_clip(ClipAction::OnTable(Some(table.constants().into())));
        } else if let Some(preset) = overrides.preset.clone().filter(|_| !has_a_scene) {
            self.move_to(Table::of_preset(preset))?;
        }
        if overrides.values.is_empty() { Ok(()) } else { self.try_apply(Action::Set(overrides.values.clone())) }
    }

    /// `has_overrides` says whether the user gave constants along with the file.
    fn receive(&mut self, loaded: Loaded, has_overrides: bool) -> Result<()> {
        match loaded {
            Loaded::Document(document) => self.receive_document(*document, has_overrides)?,
            Loaded::Set(shots) => self.receive_set(shots),
            Loaded::Drills(drills) => {
                self.experiments.drills = drills;
                self.navigation.go_to(Page::Drills);
            }
            Loaded::Report { folder, note } => {
                self.recent.note_file(&folder);
                if !note.is_empty() {
                    self.messages.tell(format!("The report says: {note}"));
                }
            }
            Loaded::Still(still) => self.receive_still(still),
            Loaded::Clip(clip) => self.receive_clip(&clip),
            Loaded::Question(question) => self.messages.question = Some(*question),
        }
        Ok(())
    }

    fn receive_document(&mut self, loaded: LoadedDocument, has_overrides: bool) -> Result<()> {
        let LoadedDocument { source, document, bytes, is_native, notes, likely_table, stated_table } = loaded;
        let name = source.name();
        let path = if let Input::File(path) = &source.input { Some(path.clone()) } else { None };
        match (&path, &document) {
            (Some(path), Document::Preset(_)) => self.recent.note_preset(path),
            (Some(path), _) => self.recent.note_file(path),
            (None, _) => {}
        }
        let ledger = &mut self.editor.ledger;
        match (&path, &document) {
            (Some(path), Document::Preset(preset)) => ledger.note_constants(Some(path), preset.params),
            (Some(path), Document::Scene(scene)) if !has_overrides => ledger.note_scene(path, scene),
            (Some(path), Document::Recording(recording)) => ledger.note_scene(path, recording.scene()),
            _ => {}
        }
        let own_file = |saved_by| path.clone().filter(|_| is_native).map(|path| OwnFile { path, saved_by });
        match document {
            Document::Recording(recording) if source.role != Role::Live => {
                self.keep(Kept::of(name.clone(), *recording));
                self.navigation.go_to(Page::Compare);
            }
            Document::Scene(scene) if source.role != Role::Live => {
                self.simulate_and_keep(name.clone(), *scene);
                self.navigation.go_to(Page::Compare);
            }
            Document::Scene(scene) => {
                // A pasted line is how a bug is passed on, so it is played just as it is. So is another program's.
                let is_exact = path.is_none() || !is_native || has_overrides;
                self.receive_scene(*scene, is_exact, has_overrides);
                self.editor.draft.file = own_file(Purpose::SaveScene);
            }
            Document::Recording(recording) => {
                self.receive_recording(*recording, &name);
                self.editor.draft.file = own_file(Purpose::SaveRecording);
            }
            Document::Preset(preset) => self.move_to(Table::of_preset(*preset))?,
            Document::Camera(camera) => self.receive_camera(&camera)?,
            Document::Tracks(tracks) => {
                let tracks: Vec<Arc<Track>> = tracks.into_iter().map(Arc::new).collect();
                // A log has no likely table, since its audit will measure that, and show it.
                let is_table_stated = source.reading.table.is_some();
                let followed = likely_table.map_or(Ok(()), |table| self.follow_any(&tracks, &table, is_table_stated));
                self.footage.replace(tracks.clone(), source.reading.camera);
                self.start_audit(LogSource { question: source, bytes: bytes.into(), tracks }, stated_table);
                // Tracks that no scene can start from still have their audit.
                followed.map_err(|error| error.in_file(&name))?;
            }
        }
        if !notes.is_empty() {
            self.messages.tell_too(format!("{name}: {}.", notes.join(". ")));
        }
        Ok(())
    }

    fn receive_scene(&mut self, scene: Scene, is_exact: bool, claims_the_table: bool) {
        let own = Table::of(&scene);
        let arrival = if is_exact {
            let place_in_the_set = self.editor.draft.set.place_of(&scene).filter(|_| !scene.targets.is_empty());
            Arrival { claims_the_table, place_in_the_set, ..Arrival::on_its_own_table(scene) }
        } else {
            self.editor.arrival_of(&scene)
        };
        self.begin(arrival);
        self.offer_the_files_table(own);
    }

    /// Says so if a file's shot is on another table than it was saved with, and lists that one.
    fn offer_the_files_table(&mut self, own: Table) {
        if own.params != self.editor.table().params {
            let yours = self.editor.table().name();
            self.messages
                .tell_too(format!("It is on your table, {yours}. The one it was saved with is in the list of tables."));
            self.editor.draft.tables.of_the_file = Some(own);
        }
    }

    fn receive_recording(&mut self, recording: Recording, name: &str) {
        let scene = recording.scene().clone();
        self.begin(Arrival { stored: Some(recording.clone()), ..Arrival::on_its_own_table(scene.clone()) });
        let physics = recording.physics;
        let remark = if !recording.is_intact() {
            format!("{name}: the stored results do not match their digest, so the file was edited or damaged.")
        } else if let Some(program) = &recording.run().imported_from {
            self.simulate_and_keep("Our simulation".into(), scene);
            format!("{name}: these are {program}'s results, and run B is our simulation of their start.")
        } else if physics != PHYSICS_VERSION {
            format!("{name} was made with physics version {physics}; an edit uses version {PHYSICS_VERSION}.")
        } else if !recording.note.is_empty() {
            format!("{name}: {}", recording.note)
        } else {
            return;
        };
        self.messages.tell_too(remark);
    }

    fn simulate_and_keep(&mut self, name: String, scene: Scene) {
        self.start_task(move |progress| {
            Ok(Action::Keep(Kept::of(name, Wanted::Fresh(scene.into()).recording(progress)?).into()))
        });
    }

    /// Follows the first measured shot that can start on a table: the user's if it is of their size, or else `likely`.
    fn follow_any(&mut self, tracks: &[Arc<Track>], likely: &Scene, is_table_stated: bool) -> Result<()> {
        let size = |scene: &Scene| (scene.params.table.edge, scene.taped().length, scene.taped().width);
        let known = self.editor.draft.tables.users().chain([self.editor.table()]);
        let same_size = known.filter(|table| size(&table.empty_scene()) == size(likely)).cloned();
        let tables: Vec<Table> = same_size.chain([Table::of(likely), self.editor.table().clone()]).collect();
        let opens_on = |table: &Table| tracks.iter().find(|track| opening_scene(track, &table.empty_scene()).is_ok());
        let first = tables.iter().find_map(|table| Some((opens_on(table)?, table)));
        // If none can start, the error is the first one's.
        let (track, table) = first.unwrap_or((&tracks[0], &tables[0]));
        self.follow(track.clone(), table.clone())?;
        if !is_table_stated {
            let name = table.name();
            self.messages.tell_too(format!("The tracks are on the table \"{name}\". The list of tables has others."));
        }
        Ok(())
    }

    /// Opens a set in place of the present one.
    fn receive_set(&mut self, LoadedShots { path, shots, refusals, notes }: LoadedShots) {
        let own = Table::of(&shots[0]);
        let differs = |shot: &&Arc<Scene>| own.host(shot).is_ok_and(|hosted| hosted.params != shot.params);
        let differing = shots.iter().filter(differs).count();
        let had_a_set = !self.editor.draft.set.list.is_empty();
        // Saving over the file would lose the scenes that were refused.
        let file = (refusals.is_empty() && path.is_file()).then(|| path.clone());
        self.editor.ledger.note_scene(&path, &shots[0]);
        self.begin_with(|editor| editor.begin_set(shots.into(), file));
        self.tuning.proposal = None;
        self.navigation.go_to(Page::Targets);
        self.recent.note_file(&path);
        if Path::exists(&path) {
            self.offer_the_files_table(own);
        }
        let remarks = notes.iter().map(|note| format!("In the folder, {note}."));
        remarks.for_each(|remark| self.messages.tell_too(remark));
        if differing > 0 {
            self.messages
                .tell_too(format!("Shots with other constants than the first: {differing}. Each is on your table."));
        }
        if had_a_set {
            self.messages.tell_too("Undo brings back the set before.");
        }
        if !refusals.is_empty() {
            let reasons: Vec<String> = refusals.iter().map(Error::to_string).collect();
            self.messages.complain(&Error::format(format!("Left out of the set: {}", reasons.join("; "))));
        }
    }
}
