//! The one function that carries out an action.

use std::path::{Path, PathBuf};

use super::parts::{Arrival, Input, Kept, Page, Purpose, Role, Slot, Source};
use super::{Action, PinEdit, State};
use crate::error::{Error, Result};
use crate::formats::foreign::Program;
use crate::formats::{Overrides, Reading};
use crate::output::export::ExportPart;
use crate::workbench::jobs::Table;

impl State {
    /// A failure becomes a notice, and leaves everything as it was.
    pub fn apply(&mut self, action: Action) {
        if let Err(error) = self.try_apply(action) {
            self.messages.complain(&error);
        }
    }

    pub fn try_apply(&mut self, action: Action) -> Result<()> {
        let a = self.runs.preview.a.clone();
        match action {
            Action::Set(values) => {
                self.edit(|scene| values.iter().try_for_each(|(key, value)| scene.store(key, value)))?
            }
            Action::Replace(scene) => self.replace_scene(*scene)?,
            Action::AddBall(place) => self.add_ball(place)?,
            Action::RemoveBall(ball) => self.remove_ball(ball)?,
            Action::StrikeBall(ball) => self.strike_ball(ball)?,
            Action::Game(game) => self.replace_scene(crate::sim::model::Scene { game, ..self.scene().clone() })?,
            Action::ToggleModel => {
                self.try_apply(Action::set("cushion.model", self.scene().params.cushion.model.rival().name()))?
            }
            Action::Adopt(preset) => self.move_to(Table::of_preset(*preset))?,
            Action::UseTable(table) => self.use_table(*table)?,
            Action::ResetTable => self.reset_table()?,
            Action::PlayOn => self.play_on(),
            Action::NextShot(scene) => self.next_shot(*scene)?,
            Action::Shrink => self.shrink(),
            Action::Resume => self.resume_a_shot(),
            Action::Undo => self.travel(true),
            Action::Redo => self.travel(false),

            Action::New => self.begin_anew()?,
            Action::OpenExample(name) => self.open_example(name)?,
            Action::OpenShot(scene) => self.begin(self.editor.arrival_of(&scene)),
            Action::OpenScene(scene) => self.begin_and_watch(Arrival::on_its_own_table(*scene)),
            Action::OpenFit(fit) => {
                self.begin_and_watch(Arrival {
                    track: Some(fit.track),
                    ..Arrival::on_its_own_table(fit.shot.scene.clone())
                });
            }
            Action::Follow(index) => self.follow(self.footage.tracks[index].clone(), self.editor.table().clone())?,

            Action::Show(slot, source) => self.show(slot, source),
            Action::Pin => self.pin(),
            Action::Keep(run) => self.keep(*run),
            Action::EditPin(place, edit) => self.edit_pin(place, edit),
            Action::Solve => self.solve(),
            Action::StopSolving => self.runs.stop_solving(),
            Action::Seek(time) => self.playback.seek(time.clamp(0.0, self.runs.duration())),
            Action::Play(playing) => self.playback.play(playing, self.runs.duration()),
            Action::Speed(speed) => self.playback.speed = speed,
            Action::Select(index) => self.playback.select(&a.shot.run.events, index, true),
            Action::Deselect => self.playback.deselect(),
            Action::StepEvent { is_forwards } => self.playback.step(&a, is_forwards),
            Action::ZoomToFit => self.playback.frame(None),
            Action::ZoomToEvent => {
                let index =
                    self.playback.selected.ok_or_else(|| Error::format("Select an event first, to zoom to it."))?;
                self.playback.frame(Some(a.shot.run.events[index]));
                self.playback.select(&a.shot.run.events, index, true);
            }
            Action::Isolate(ball) => self.playback.isolate(ball, &a),
            Action::List(group, is_listed) => self.playback.list(group, is_listed, &a),
            Action::Unit(unit) => self.unit = unit,

            Action::Enter(workspace) => self.navigation.enter(workspace),
            Action::GoTo(page) => self.navigation.go_to(page),
            Action::Tune(action) => self.tune(action)?,
            Action::Experiment(experiment) => {
                self.experiments.start(&self.jobs, experiment, self.editor.draft.scene.clone())?
            }
            Action::Examine(action) => self.examine(action)?,
            Action::Drive(action) => self.drive(action)?,
            Action::Film(action) => self.film(action)?,
            Action::Clip(action) => self.act_on_a_clip(action),
            Action::Choose(shot, choices) => self.footage.choose(shot, *choices),
            Action::Study(plan) => self.footage.start_study(&self.jobs, self.editor.table().empty_scene(), plan),
            Action::AdoptCalibration => self.adopt_calibration()?,

            Action::Ask(purpose) => self.messages.ask_for_a_path(purpose),
            Action::GivePath(purpose, path) => self.give_path(purpose, path),
            Action::UsePath(purpose, path) => self.use_path(purpose, &path)?,
            Action::Reopen(path) => {
                if !path.exists() {
                    self.recent.forget(&path);
                }
                self.use_path(Purpose::Open, &path)?;
            }
            Action::Paste(text) => self.open(Input::Pasted(text), Role::Live, Reading::new()),
            Action::Loaded(files, overrides) => self.receive_all(files, &overrides)?,
            Action::Answer(answers) => {
                self.messages.question.iter_mut().for_each(|question| question.answers.clone_from(&answers))
            }
            Action::ReadAgain => self.read_again(),
            Action::CloseDialog => {
                self.messages.prompt = None;
                self.messages.question = None;
            }
            Action::ExportPlot(plot) => {
                self.messages.plot_to_export = Some(*plot);
                self.messages.ask_for_a_path(Purpose::ExportPlot);
            }
            Action::ReportNote(note) => self.messages.report_note = note,
            Action::Saved { file, recording, document } => self.receive_saved(file, &recording, document),

            Action::Tell(text) => self.messages.tell(text),
            Action::Complain(error) => return Err(error),
            Action::Dismiss => self.messages.notice = None,
        }
        Ok(())
    }

    fn give_path(&mut self, purpose: Purpose, path: PathBuf) {
        self.messages.prompt = None;
        let earlier_tasks = self.tasks.len();
        match self.use_path(purpose, &path) {
            Ok(()) => {
                self.tasks[earlier_tasks..].iter_mut().for_each(|task| task.prompted = Some((purpose, path.clone())))
            }
            Err(error) => self.messages.ask_again(purpose, &path, &error),
        }
    }

    fn use_path(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
        match purpose {
            Purpose::Open | Purpose::OpenTracks | Purpose::OpenLog | Purpose::OpenCamera | Purpose::OpenFolder => {
                self.open_all(vec![path.into()], Overrides::NONE.clone(), Reading::new());
            }
            Purpose::Compare => self.open(Input::File(path.into()), Role::RunB, Reading::new()),
            Purpose::OpenSet | Purpose::Drills | Purpose::OpenStill => self.open_as(purpose, path.into()),
            Purpose::SaveScene => self.save_scene(path)?,
            Purpose::SaveRecording => self.save_recording(path.into())?,
            Purpose::SavePreset => self.save_preset(path)?,
            Purpose::SaveLogsPreset => self.save_logs_preset(path)?,
            Purpose::OpenParameters => self.open_parameters(path),
            Purpose::SaveParameters => self.save_parameters(path)?,
            Purpose::SaveSet => self.save_set(path)?,
            Purpose::SaveTracks => self.save_tracks(path)?,
            Purpose::SaveCamera => self.save_camera(path)?,
            Purpose::ExportStates | Purpose::ExportPicture => self.export(ExportPart::All, path.into())?,
            Purpose::ExportEvents => self.export(ExportPart::Events, path.into())?,
            Purpose::ExportTable | Purpose::ExportAnimation => self.export(ExportPart::Table, path.into())?,
            Purpose::ExportDiagram => self.export(ExportPart::Diagram, path.into())?,
            Purpose::ExportImpacts => self.export(ExportPart::Impacts, path.into())?,
            Purpose::ExportConstants => self.export_constants(path)?,
            Purpose::ExportToPooltool => self.export_for(Program::Pooltool, path.into())?,
            Purpose::ExportToTailuge => self.export_for(Program::Tailuge, path.into())?,
            Purpose::ExportPlot => self.export_plot(path)?,
            Purpose::Report => self.write_report(path.into()),
        }
        Ok(())
    }

    fn begin_and_watch(&mut self, arrival: Arrival) {
        self.begin(arrival);
        self.navigation.go_to(Page::Traces);
    }

    fn show(&mut self, slot: Slot, source: Source) {
        match slot {
            Slot::A => self.runs.source_a = source,
            Slot::B => self.runs.source_b = source,
        }
        self.solve();
    }

    pub(super) fn keep(&mut self, run: Kept) {
        self.runs.keep(run);
        self.solve();
    }

    fn pin(&mut self) {
        let (number, look) = self.runs.next_pin();
        self.with_run_a(move |recording, _| {
            let name = format!("Pin {number}, {}", recording.scene().params.cushion.model.title());
            Ok(Action::Keep(Kept { pin: Some(look), ..Kept::of(name, recording) }.into()))
        });
    }

    fn edit_pin(&mut self, place: usize, edit: PinEdit) {
        let Some(kept) = self.runs.kept.get_mut(place) else { return };
        match edit {
            PinEdit::Rename(name) => return kept.name = name,
            PinEdit::Restyle(look) => {
                kept.pin = Some(look);
                if !look.is_shown && self.runs.source_b == Source::Kept(place) {
                    self.runs.source_b = Source::Nothing;
                }
            }
            PinEdit::GoBack => {
                let arrival = self.editor.arrival_of_a_copy(kept.recording.scene());
                return self.begin(Arrival { claims_the_table: true, ..arrival });
            }
            // A log stays among the runs, since its audit needs it.
            PinEdit::Remove if kept.log.is_some() => kept.pin = None,
            PinEdit::Remove => self.runs.remove(place),
        }
        self.solve();
    }
}
