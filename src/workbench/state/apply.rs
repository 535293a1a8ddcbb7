//! The one function that carries out an action.

use glam::DVec2;

use super::history::History;
use super::question::{Input, Role};
use super::selection::Selection;
use super::{Action, Draft, Purpose, Slot, Source, State, View};
use crate::error::{Error, Result};
use crate::formats::Reading;
use crate::lab::experiments::shrink;
use crate::sim::math::degrees_of;
use crate::sim::model::{Ball, Strike};
use crate::sim::rules;

impl State {
    /// A failure becomes a notice, and leaves everything as it was.
    pub fn apply(&mut self, action: Action) {
        if let Err(error) = self.try_apply(action) {
            self.complain(&error);
        }
    }

    pub fn try_apply(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Set(values) => {
                self.edit(|scene| values.iter().try_for_each(|(key, value)| scene.store(key, value)))?
            }
            Action::AddBall(place) => self.add_ball(place)?,
            Action::RemoveBall(ball) => self.remove_ball(ball)?,
            Action::StrikeBall(ball) => self.strike_ball(ball)?,
            Action::Adopt(preset) => self.adopt(*preset)?,
            Action::ToggleModel => {
                self.try_apply(Action::set("cushion.model", self.scene().params.cushion.model.rival().name()))?
            }
            Action::Game(game) => self.edit(|scene| {
                scene.game = game;
                Ok(())
            })?,
            Action::PlayOn => self.with_run_a(|run, _| Ok(Action::NextShot(rules::play_on(&run.shot)?.into()))),
            Action::NextShot(scene) => {
                self.replace_scene(*scene)?;
                self.cursor = 0.0;
                self.playing = false;
            }
            Action::Undo => self.travel(History::undo),
            Action::Redo => self.travel(History::redo),
            Action::Pin => self.pin(),
            Action::EditPin(place, edit) => self.edit_pin(place, edit),
            Action::Keep(run) => self.keep(run),
            Action::Saved(saved) => self.receive_saved(saved),
            Action::Solve => self.solve(),
            Action::StopSolving => self.lane.cancel(),
            Action::Study(plan) => self.start_study(plan),
            Action::AdoptCalibration => self.adopt_calibration()?,
            Action::ShotChoices(shot, control) => self.control(shot, *control),
            Action::Film(action) => self.film(action)?,
            Action::Page(page) => self.page = page,
            Action::Show(slot, source) => {
                match slot {
                    Slot::A => self.source_a = source,
                    Slot::B => self.source_b = source,
                }
                self.solve();
            }
            Action::View(view) => self.view = view,
            Action::Seek(time) => {
                self.cursor = time.clamp(0.0, self.duration());
                self.playing = false;
            }
            Action::Select(index) => self.select(index),
            Action::Deselect => {
                self.selection = None;
                self.selected = None;
            }
            Action::StepEvent(step) => self.step_event(step)?,
            Action::Play(playing) => {
                self.playing = playing;
                if playing && self.cursor >= self.duration() {
                    self.cursor = 0.0;
                }
            }
            Action::Speed(speed) => self.speed = speed,
            Action::ZoomToFit => {
                self.framing += 1;
                self.focus = None;
            }
            Action::ZoomToEvent => self.zoom_to_event()?,
            Action::Isolate(ball) => self.isolate(ball),
            Action::List(group, is_listed) => {
                self.left_out.retain(|other| *other != group);
                self.left_out.extend((!is_listed).then_some(group));
                self.list_events();
            }
            Action::Unit(unit) => self.unit = unit,
            Action::ExportPlot(plot) => {
                self.plot_to_export = Some(*plot);
                self.path_wanted = Some(Purpose::ExportPlot);
            }
            Action::Reopen(path) => {
                if !path.exists() {
                    self.recent.forget(&path);
                }
                self.use_path(Purpose::Open, &path)?;
            }
            Action::Follow(index) => self.follow(index, &self.scene().clone())?,
            Action::New => self.begin_anew()?,
            Action::KeepConstants(keeps) => self.keeps_constants = keeps,
            Action::Examine(action) => self.examine(action)?,
            Action::Tune(action) => self.tune(action)?,
            Action::OpenExample(name) => self.open_example(name)?,
            Action::UsePath(purpose, path) => self.use_path(purpose, &path)?,
            Action::Paste(text) => self.open(Input::Pasted(text), Role::Live, Reading::new())?,
            Action::Shrink => self.shrink(),
            Action::Replace(scene) => self.replace_scene(*scene)?,
            Action::OpenFit(fit) => {
                self.begin(Draft { track: Some(fit.track), ..Draft::of(fit.shot.scene.clone()) });
                self.view = View::Shot;
            }
            Action::OpenScene(scene) => {
                self.begin(Draft::of(*scene));
                self.view = View::Shot;
            }
            Action::Complain(error) => return Err(error),
            Action::Tell(text) => self.tell(text),
            Action::Dismiss => self.notice = None,
            Action::Ask(purpose) => self.path_wanted = Some(purpose),
        }
        Ok(())
    }

    fn add_ball(&mut self, place: DVec2) -> Result<()> {
        self.edit(|scene| {
            let mut ids = (1..).map(|number: usize| number.to_string());
            let id = ids.find(|id| scene.ball_index(id).is_err()).unwrap_or_default();
            scene.balls.push(Ball::resting(id, place));
            Ok(())
        })
    }

    /// Makes it the cue ball. One that was moving is stopped, and a new stroke is aimed the way that it went.
    fn strike_ball(&mut self, ball: usize) -> Result<()> {
        self.edit(|scene| {
            let aim_deg = degrees_of(scene.balls[ball].velocity.truncate());
            let strike = scene.strike.unwrap_or(Strike { speed: 2.0, aim_deg, ..Strike::default() });
            scene.balls[ball] = scene.balls[ball].resting_at(scene.balls[ball].place);
            scene.strike = Some(Strike { ball, ..strike });
            Ok(())
        })
    }

    fn select(&mut self, index: usize) {
        let events = &self.preview.a.shot.run.events;
        if let Some(event) = events.get(index) {
            self.selection = Some(Selection::of(events, index));
            self.selected = Some(index);
            self.cursor = event.t;
            self.playing = false;
        }
    }

    fn zoom_to_event(&mut self) -> Result<()> {
        let index = self.selected.ok_or_else(|| Error::format("Select an event first, to zoom to it."))?;
        self.framing += 1;
        self.focus = Some(self.a().shot.run.events[index]);
        self.select(index);
        Ok(())
    }

    fn isolate(&mut self, ball: Option<String>) {
        self.isolated = ball;
        let involves_it = |index: &usize| {
            self.isolated_in(self.a()).is_none_or(|ball| self.a().shot.run.events[*index].involves(ball))
        };
        self.selected = self.selected.filter(involves_it);
        self.list_events();
    }

    fn shrink(&mut self) {
        self.with_run_a(|run, progress| {
            Ok(match shrink::to_first_alarm(&run.shot, progress)? {
                Some(scene) => Action::Replace(scene.into()),
                None => Action::Tell("Simulated again, this scene raises no such alarm.".into()),
            })
        });
    }

    fn travel(&mut self, through_history: fn(&mut History<Draft>, &mut Draft)) {
        let left = self.draft.clone();
        through_history(&mut self.history, &mut self.draft);
        if left.document != self.draft.document {
            self.leave(left);
        }
        self.take_back_shots();
        self.notice = None;
        self.source_a = Source::Live;
        self.solve();
    }
}
