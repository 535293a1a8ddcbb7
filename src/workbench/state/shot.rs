//! Changing the live shot and its table, and starting on another shot.

use std::sync::Arc;

use glam::DVec2;

use super::parts::{Arrival, Editor, Kept, Source};
use super::{Action, State};
use crate::error::Result;
use crate::formats::native::builtin;
use crate::lab::experiments::shrink;
use crate::lab::measure::Measure;
use crate::sim::math::degrees_of;
use crate::sim::model::{Ball, Scene, Strike};
use crate::sim::rules;
use crate::track::Track;
use crate::track::opening::opening_scene;
use crate::workbench::jobs::Table;

impl State {
    /// Has the editor make a change, and shows it. Recorded results give way to a new run, and stay as run B.
    pub(super) fn change(&mut self, change: impl FnOnce(&mut Editor) -> Result<bool>) -> Result<()> {
        let stored = self.editor.draft.stored.clone();
        let is_changed = change(&mut self.editor)?;
        self.messages.notice = None;
        if is_changed {
            if let Some(stored) = stored.filter(|_| !matches!(self.runs.source_b, Source::Kept(_))) {
                self.runs.keep(Kept::of("As recorded".into(), stored));
            }
            self.runs.source_a = Source::Live;
            self.solve();
        }
        Ok(())
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Scene) -> Result<()>) -> Result<()> {
        self.change(|editor| editor.edit(change))
    }

    pub(super) fn replace_scene(&mut self, new: Scene) -> Result<()> {
        self.edit(|scene| {
            *scene = Scene { preset: scene.preset.clone(), ..new };
            Ok(())
        })
    }

    /// Undoes, or else redoes.
    pub(super) fn travel(&mut self, is_backwards: bool) {
        self.editor.travel(if is_backwards {
            |history, draft| history.undo(draft)
        } else {
            |history, draft| history.redo(draft)
        });
        self.messages.notice = None;
        self.runs.source_a = Source::Live;
        self.solve();
    }

    pub(super) fn add_ball(&mut self, place: DVec2) -> Result<()> {
        self.edit(|scene| {
            let mut ids = (1..).map(|number: usize| number.to_string());
            let id = ids.find(|id| scene.ball_index(id).is_err()).unwrap_or_default();
            scene.balls.push(Ball::resting(id, place));
            Ok(())
        })
    }

    /// Removes a ball, and its targets and unknown inputs with it.
    pub(super) fn remove_ball(&mut self, ball: usize) -> Result<()> {
        self.edit(|scene| {
            let before = scene.clone();
            let id = &before.balls[ball].id;
            scene.remove_ball_by_index(ball);
            let after = scene.clone();
            scene.targets.retain(|target| match Measure::parse(&target.measure, &before) {
                Ok(measure) => measure.check(&after).is_ok() && target.value != id.as_str().into(),
                Err(_) => true,
            });
            scene.unknown.retain(|input| before.get(&input.key).is_none() || after.get(&input.key).is_some());
            Ok(())
        })
    }

    /// Makes a ball the cue ball. One that was moving is stopped, and a new stroke is aimed the way that it went.
    pub(super) fn strike_ball(&mut self, ball: usize) -> Result<()> {
        self.edit(|scene| {
            let aim_deg = degrees_of(scene.balls[ball].velocity.truncate());
            let strike = scene.strike.unwrap_or(Strike { speed: 2.0, aim_deg, ..Strike::default() });
            scene.balls[ball] = scene.balls[ball].resting_at(scene.balls[ball].place);
            scene.strike = Some(Strike { ball, ..strike });
            Ok(())
        })
    }

    pub(super) fn play_on(&mut self) {
        self.with_run_a(|run, _| Ok(Action::NextShot(rules::play_on(&run.shot)?.into())));
    }

    /// The next shot of a game is another shot, and no edit of one that the set holds.
    pub(super) fn next_shot(&mut self, scene: Scene) -> Result<()> {
        if self.editor.draft.set.is_live || scene.params != self.scene().params {
            self.begin(self.editor.arrival_of(&scene));
            return Ok(());
        }
        self.playback.seek(0.0);
        self.replace_scene(scene)
    }

    pub(super) fn shrink(&mut self) {
        self.with_run_a(|run, progress| {
            Ok(match shrink::to_first_alarm(&run.shot, progress)? {
                Some(scene) => Action::OpenScene(scene.into()),
                None => Action::Tell("Simulated again, this scene raises no such alarm.".into()),
            })
        });
    }

    pub(super) fn move_to(&mut self, table: Table) -> Result<()> {
        self.change(|editor| editor.move_to(table).map(|()| true))
    }

    /// A table of another game comes back with the shot that was on it.
    pub(super) fn use_table(&mut self, table: Table) -> Result<()> {
        let draft = &self.editor.draft;
        let other =
            draft.tables.others.iter().find(|(other, _)| *other == table && table.kind != draft.tables.current.kind);
        let Some((_, kept)) = other else { return self.move_to(table) };
        self.begin(Arrival { table, track: kept.track.clone(), ..self.editor.arrival_of_a_copy(&kept.scene) });
        Ok(())
    }

    pub(super) fn reset_table(&mut self) -> Result<()> {
        let table = self.editor.table();
        let unchanged = Table { params: table.preset.params, ..table.clone() };
        let scene = unchanged.lay_out(self.scene())?;
        self.replace_scene(scene)
    }

    pub(super) fn adopt_calibration(&mut self) -> Result<()> {
        let Some(found) = self.footage.calibration().cloned() else { return Ok(()) };
        self.footage.adopt_the_lens();
        self.move_to(Table::of_preset(found.preset.clone()))?;
        self.messages.tell("The table now has these constants. To keep them, choose File, Save the table as a preset.");
        Ok(())
    }

    /// Starts on another shot. What was there is one undo away.
    pub(super) fn begin(&mut self, arrival: Arrival) {
        self.begin_with(|editor| editor.begin(arrival));
    }

    pub(super) fn begin_with(&mut self, begin: impl FnOnce(&mut Editor)) {
        let was_unsaved = self.editor.is_shot_unsaved();
        let left = self.editor.draft.tables.users().next().filter(|table| *table == self.editor.table()).cloned();
        begin(&mut self.editor);
        self.messages.notice = None;
        if was_unsaved {
            self.messages.tell("The shot before had unsaved changes. Undo brings it back.");
        }
        if let Some(left) = left.filter(|left| left != self.editor.table() && !left.is_built_in()) {
            self.messages
                .tell_too(format!("This shot has its own table. Yours, {}, is in the list of tables.", left.name()));
        }
        self.runs.source_a = Source::Live;
        self.runs.source_b = match self.runs.source_b {
            Source::Engine => Source::Engine,
            _ if self.editor.draft.track.is_some() => Source::Nothing,
            _ => Source::Rival,
        };
        self.playback.reset();
        self.solve();
    }

    /// Starts on a lone cue ball: on the user's table, or else on the measured table of the same game.
    pub(super) fn begin_anew(&mut self) -> Result<()> {
        let tables = &self.editor.draft.tables;
        let users = tables.users_for(self.scene()).cloned();
        let table = users.map_or_else(|| builtin::measured_like(&tables.current.params).map(Table::of_preset), Ok)?;
        let mut scene = table.empty_scene();
        let ball = scene.add_ball("cue", [-scene.params.table.length / 4.0, 0.0])?;
        scene.strike = Some(Strike { ball, speed: 1.0, aim_deg: 45.0, ..Strike::default() });
        self.begin(Arrival { table, ..Arrival::on_its_own_table(scene) });
        Ok(())
    }

    /// Starts on the opening of a measured shot, over its track.
    pub(super) fn follow(&mut self, track: Arc<Track>, table: Table) -> Result<()> {
        let arrival = Arrival::on_its_own_table(opening_scene(&track, &table.empty_scene())?);
        self.begin(Arrival { table, track: Some(track), ..arrival });
        Ok(())
    }
}
