//! Opening files and pasted text.

use crate::track::camera::Camera;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::logs::LogSource;
use super::question::{Input, Question, Role};
use super::{Action, Draft, Kept, OwnFile, Purpose, State, Still, View};
use crate::error::Result;
use crate::formats::foreign::Program;
use crate::formats::native::builtin;
use crate::formats::opener::Opener;
use crate::formats::table_choice::{known_table, likely_table, stated_table};
use crate::formats::{Document, Overrides, Reading, Recording};
use crate::lab::tuning::ShotSet;
use crate::output::export::ExportPart;
use crate::sim::model::Scene;
use crate::sim::run::PHYSICS_VERSION;
use crate::track::Track;
use crate::track::opening::opening_scene;
use crate::workbench::jobs::{Wanted, under_constants_of};

/// What opening something came to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opened {
    Scene,
    Recording,
    Other,
}

fn is_of_one_size(one: &Scene, other: &Scene) -> bool {
    let size = |scene: &Scene| (scene.params.table.edge, scene.taped().length, scene.taped().width);
    size(one) == size(other)
}

impl State {
    pub fn use_path(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
        match purpose {
            Purpose::OpenStill => {
                self.open_still(path.into());
                Ok(())
            }
            Purpose::OpenCamera => self.receive_camera(&Camera::open(path)?),
            Purpose::SaveCamera => self.save_camera(path),
            Purpose::Open | Purpose::OpenTracks | Purpose::OpenLog => {
                self.open(Input::File(path.into()), Role::Live, Reading::new())
            }
            Purpose::Compare => self.open(Input::File(path.into()), Role::RunB, Reading::new()),
            Purpose::OpenSet | Purpose::OpenFolder => self.open_set(path),
            Purpose::SaveSet => self.save_set(path),
            Purpose::Drills => {
                self.drills = ShotSet::in_folder(path)?.scenes()?;
                self.view = View::Play;
                Ok(())
            }
            Purpose::SaveScene => self.save_scene(path),
            Purpose::SaveRecording => self.save_recording(path.into()),
            Purpose::SavePreset if self.view == View::Audit => self.save_logs_preset(path),
            Purpose::SavePreset => self.save_preset(path),
            Purpose::ExportStates | Purpose::ExportPicture => self.export(ExportPart::All, path.into()),
            Purpose::ExportEvents => self.export(ExportPart::Events, path.into()),
            Purpose::ExportTable | Purpose::ExportAnimation => self.export(ExportPart::Table, path.into()),
            Purpose::ExportImpacts => self.export(ExportPart::Impacts, path.into()),
            Purpose::ExportToPooltool => self.export_for(Program::Pooltool, path.into()),
            Purpose::ExportToTailuge => self.export_for(Program::Tailuge, path.into()),
            Purpose::ExportPlot => self.export_plot(path),
            Purpose::Report => self.write_report(path.into()),
        }
    }

    pub(super) fn open_example(&mut self, name: &str) -> Result<()> {
        let reading = Reading::new();
        let text = builtin::scene_text(name).unwrap_or_default();
        let document = Opener::new(Overrides::NONE, &reading).parse(text, Path::new(""))?;
        self.receive(document, name, &reading)
    }

    fn receive(&mut self, document: Document, name: &str, reading: &Reading) -> Result<()> {
        let is_a_shot = matches!(document, Document::Scene(_) | Document::Recording(_));
        let constants = (is_a_shot && self.keeps_constants).then(|| self.scene().clone());
        match document {
            Document::Scene(scene) => self.begin(Draft::of(*scene)),
            Document::Preset(preset) => self.adopt(*preset)?,
            Document::Camera(camera) => self.receive_camera(&camera)?,
            Document::Recording(recording) => {
                self.begin(Draft {
                    stored: Some(Recording::clone(&recording)),
                    ..Draft::of(recording.scene().clone())
                });
                if !recording.is_intact() {
                    self.tell(format!(
                        "{name}: the stored results do not match their digest, so the file was edited or damaged."
                    ));
                } else if let Some(program) = &recording.run().imported_from {
                    self.tell(format!(
                        "{name}: these are {program}'s results, and run B is our simulation of their start."
                    ));
                    self.simulate_and_keep("Our simulation".into(), recording.scene().clone());
                } else if recording.physics != PHYSICS_VERSION {
                    self.tell(format!(
                        "{name} was made with physics version {}; an edit uses version {PHYSICS_VERSION}.",
                        recording.physics
                    ));
                } else if !recording.note.is_empty() {
                    self.tell(format!("{name}: {}", recording.note));
                }
            }
            Document::Tracks(tracks) => {
                self.receive_tracks(tracks, reading).map_err(|error| error.in_file(name))?;
            }
        }
        if let Some(constants) = constants {
            let notice = self.notice.take();
            self.replace_scene(under_constants_of(self.scene(), &constants)?)?;
            self.notice = notice;
        }
        Ok(())
    }

    fn receive_tracks(&mut self, tracks: Vec<Track>, reading: &Reading) -> Result<()> {
        if tracks.iter().any(Track::is_a_log) {
            // Its audit will show it.
            self.tracks = tracks.into_iter().map(Arc::new).collect();
            self.controls.clear();
            self.filming.used = None;
            return Ok(());
        }
        // The table in use is kept, with its constants, if it is of the tracks' size.
        let present = self.scene().clone();
        let theirs = likely_table(&tracks, Overrides::NONE, reading)?.scene;
        let [first, second] = if is_of_one_size(&present, &theirs) { [present, theirs] } else { [theirs, present] };
        let earlier = std::mem::replace(&mut self.tracks, tracks.into_iter().map(Arc::new).collect());
        let followed = self.follow_any(&first).or_else(|error| self.follow_any(&second).map_err(|_| error));
        followed.inspect_err(|_| self.tracks = earlier)?;
        self.controls.clear();
        self.filming.used = reading.camera;
        if reading.table.is_none() {
            let table = &self.scene().preset.name;
            self.tell(format!("The tracks are on {table}. Choose another table under Preset."));
        }
        Ok(())
    }

    /// Follows the first shot that can start on a table. If none can, the error is the first one's.
    fn follow_any(&mut self, table: &Scene) -> Result<()> {
        let first = self.tracks.iter().position(|track| opening_scene(track, table).is_ok());
        self.follow(first.unwrap_or(0), table)
    }

    /// Opens a file or pasted text. What it leaves ambiguous becomes a question.
    pub(super) fn open(&mut self, input: Input, role: Role, reading: Reading) -> Result<()> {
        self.open_one(input, role, Overrides::NONE, reading).map(drop)
    }

    /// Reads the file in question again, with the user's answers. If something is still unsettled, the question stays.
    pub fn answer_question(&mut self) {
        let Some(question) = self.question.take() else { return };
        let opened = question.answered().and_then(|reading| self.open(question.input.clone(), question.role, reading));
        if let Some(cause) = opened.err().or_else(|| self.question.take().map(|next| next.cause)) {
            self.question = Some(question.because(cause));
        }
    }

    fn open_one(&mut self, input: Input, role: Role, overrides: &Overrides, reading: Reading) -> Result<Opened> {
        if let Input::File(path) = &input
            && Still::is_at(path)
            && role != Role::RunB
        {
            self.open_still(path.clone());
            return Ok(Opened::Other);
        }
        let name = input.name();
        let reading = Reading { skips_bad_shots: true, ..reading };
        let mut opener = Opener::new(overrides, &reading);
        let read = input.read(&mut opener).and_then(|document| {
            // A log's audit measures its table. A camera's tracks are fitted on theirs, so it must be known.
            if let Document::Tracks(tracks) = &document
                && !tracks.iter().any(Track::is_a_log)
                && role != Role::RunB
            {
                known_table(tracks, overrides, &reading)?;
            }
            Ok(document)
        });
        let bytes = std::mem::take(&mut opener.bytes);
        let skipped = opener.notes.bad_shots.iter().map(|bad| format!("Skipped {}", bad.explanation()));
        let mut notes: Vec<String> = skipped.collect();
        notes.extend(opener.notes.without_options().lines());
        let is_ours = opener.is_native;
        let document = match read {
            Err(cause) if cause.ambiguity().is_some() => {
                self.question = Some(Question::new(input, role, reading).because(cause));
                return Ok(Opened::Other);
            }
            Err(_)
                if role == Role::Live
                    && let Input::File(path) = &input
                    && ShotSet::is_at(path) =>
            {
                return self.open_set(path).map(|()| Opened::Other);
            }
            other => other?,
        };
        match (&input, &document) {
            (Input::File(path), Document::Preset(_)) => self.recent.note_preset(path),
            (Input::File(path), _) => self.recent.note_file(path),
            (Input::Pasted(_), _) => {}
        }
        let opened = match document {
            Document::Scene(_) => Opened::Scene,
            Document::Recording(_) => Opened::Recording,
            _ => Opened::Other,
        };
        match document {
            Document::Recording(recording) if role != Role::Live => {
                self.keep(Kept::of(name.clone(), *recording));
                self.view = View::Compare;
            }
            Document::Scene(scene) if role != Role::Live => {
                self.simulate_and_keep(name.clone(), *scene);
                self.view = View::Compare;
            }
            other if role == Role::RunB => {
                return Err(other.wrong_kind("a recording or a scene, or open it instead", Path::new(&name)));
            }
            Document::Tracks(tracks) => {
                let question = Question::new(input.clone(), role, reading.clone());
                let stated = stated_table(&tracks, overrides, &reading)?;
                self.receive_tracks(tracks, &reading).map_err(|error| error.in_file(&name))?;
                let source = LogSource { question, bytes: bytes.into(), tracks: self.tracks.clone() };
                self.start_audit(source, stated.map(|table| table.scene));
            }
            other => self.receive(other, &name, &reading)?,
        }
        if let Input::File(path) = input
            && is_ours
            && role == Role::Live
            && opened != Opened::Other
        {
            let saved_by = if opened == Opened::Scene { Purpose::SaveScene } else { Purpose::SaveRecording };
            self.draft.file = Some(OwnFile { path, saved_by });
        }
        if !notes.is_empty() {
            let earlier = self.notice.take().filter(|notice| !notice.is_error).map(|notice| notice.text + " ");
            self.tell(format!("{}{name}: {}.", earlier.unwrap_or_default(), notes.join(". ")));
        }
        Ok(opened)
    }

    fn simulate_and_keep(&mut self, name: String, scene: Scene) {
        self.pending_jobs.push(self.jobs.start(move |progress| {
            let recording = Wanted::Fresh(scene.into()).recording(progress)?;
            Ok(Action::Keep(Kept::of(name, recording)))
        }));
    }

    /// Opens files given together. A run after the first is compared with it. The overrides act on the live scene.
    pub fn open_all(&mut self, paths: &[PathBuf], overrides: &Overrides, reading: &Reading) -> Result<()> {
        let mut live = Opened::Other;
        for path in paths {
            let input = Input::File(path.clone());
            if live == Opened::Other {
                live = self.open_one(input, Role::Live, overrides, reading.clone())?;
            } else {
                self.open_one(input, Role::RunBIfARun, Overrides::NONE, reading.clone())?;
            }
        }
        // A scene file has taken the preset already, under its own `set`.
        let preset = if live == Opened::Scene { None } else { overrides.preset.clone() };
        let scene = Overrides { preset, values: overrides.values.clone() }.applied_to(self.scene().clone())?;
        if scene == *self.scene() { Ok(()) } else { self.replace_scene(scene) }
    }
}
