//! Opening and saving.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::action::Action;
use super::dialog::Purpose;
use super::job::Job;
use super::state::{Draft, Source, State, View};
use crate::analysis::{play, shrink};
use crate::error::Result;
use crate::files::report::Report;
use crate::files::{self, Document, Overrides, Recording};
use crate::model::{Edge, Preset, Scene};
use crate::run::PHYSICS_VERSION;

/// Samples a second in a CSV saved from the window.
const CSV_RATE: f64 = 100.0;

impl State {
    pub fn use_path(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let shot = self.a().shot.clone();
        match purpose {
            Purpose::Open => return self.receive(files::open(path, &Overrides::default())?, &name),
            Purpose::Compare => return self.compare_with(path, name),
            Purpose::SaveScene => files::write_text(path, &self.scene().to_json())?,
            Purpose::SaveRecording => {
                Recording { solve_time: Some(self.a().solve_time), ..Recording::of(shot.clone()) }.save(path)?
            }
            Purpose::SavePreset => {
                let (name, note) = (
                    path.file_stem().unwrap_or_default().to_string_lossy().into(),
                    format!("Tuned from {}.", self.scene().preset.name),
                );
                files::write_text(path, &Preset { name, note, params: self.scene().params }.to_json())?;
            }
            Purpose::Export => files::export(&shot, self.preview.b.as_ref().map(|b| &*b.shot), CSV_RATE, path)?,
            Purpose::Report => return self.write_report(path.to_owned()),
        }
        if purpose == Purpose::SaveScene || (purpose == Purpose::SaveRecording && shot.scene == *self.scene()) {
            self.saved = self.scene().clone();
        }
        self.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    fn write_report(&mut self, folder: PathBuf) -> Result<()> {
        files::make_folder(&folder)?;
        let (shot, note) = (self.a().shot.clone(), self.report_note.clone());
        let is_chosen = self.view == View::Compare || matches!(self.sides[1], Source::Kept(_));
        let against = self.preview.b.as_ref().filter(|_| is_chosen).map(|b| b.shot.clone());
        self.errand = Job::start(move |progress| {
            let smallest =
                shot.run.alarms.first().and_then(|alarm| shrink::smallest(&shot.scene, alarm.kind, progress));
            Report { recording: Recording::of(shot), against: against.map(Recording::of), smallest, note }
                .save(&folder)?;
            Ok(Action::Tell(format!("Wrote the report to {}", folder.display())))
        });
        Ok(())
    }

    pub fn receive(&mut self, document: Document, name: &str) -> Result<()> {
        match document {
            Document::Scene(scene) => self.begin(Draft::of(*scene)),
            Document::Preset(preset) => self.try_apply(Action::Adopt(preset))?,
            Document::Recording(recording) => {
                self.begin(Draft { stored: Some(recording.shot.clone()), ..Draft::of(recording.scene().clone()) });
                if !recording.is_intact() {
                    self.tell(format!(
                        "{name}: the stored results do not match their digest, so the file was edited or damaged."
                    ));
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
                self.tracks = tracks.into_iter().map(Arc::new).collect();
                // Tracks do not say what table they are from. The one in use is tried, then the one that trackers film.
                let (present, carom) = (self.scene().clone(), Scene::new(Preset::open("carom")?));
                let is_carom = self.tracks[0].balls.len() == 3 && present.params.table.edge != Edge::Cushions;
                let [first, second] = if is_carom { [carom, present] } else { [present, carom] };
                self.follow(0, &first).or_else(|error| self.follow(0, &second).map_err(|_| error.in_file(name)))?;
            }
        }
        Ok(())
    }

    fn compare_with(&mut self, path: &Path, name: String) -> Result<()> {
        let shot = match files::open(path, &Overrides::default())? {
            Document::Recording(recording) => recording.shot,
            Document::Scene(scene) => Arc::new(play(*scene)),
            other => return Err(other.is_not("a recording or a scene, or open it instead", path)),
        };
        self.keep(name, shot);
        self.view = View::Compare;
        Ok(())
    }

    /// Opens files given together. A run after the first is compared with it.
    pub fn open_all<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        let mut has_run = false;
        for path in paths {
            let opened = files::open(path, &Overrides::default()).and_then(|document| {
                let is_run = matches!(document, Document::Scene(_) | Document::Recording(_));
                let compare = is_run && std::mem::replace(&mut has_run, true);
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if compare { self.compare_with(path, name.into()) } else { self.receive(document, &name) }
            });
            if let Err(error) = opened {
                return self.complain(&error);
            }
        }
    }
}
