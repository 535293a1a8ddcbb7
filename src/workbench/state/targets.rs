//! Making targets, keeping the set of shots, and solving.

use std::sync::Arc;

use glam::DVec2;

use super::parts::Page;
use super::{Action, State};
use crate::error::{Error, Result};
use crate::lab::measure::{Aspect, Measure, words};
use crate::lab::tuning::{self, Spot};
use crate::sim::engine::try_simulate;
use crate::sim::model::Scene;

/// The actions on targets and on the set.
pub enum Tune {
    /// Makes a target of a measure's present value.
    Want(Measure),
    /// Makes a place the target of a cushion contact or a stop. A place at a pocket asks for the ball to drop there.
    WantAt(Spot, DVec2),
    Select(usize),
    /// Adds the live shot to the set, with targets that keep it as it is.
    Hold,
    /// Opens an example, and holds that.
    HoldExample(&'static str),
    /// Holds each shot of the set that has no targets.
    HoldTheRest,
    /// Shots have been played, and given the targets that hold them.
    Held(Vec<Scene>),
    AddCopy,
    RemoveShot(usize),
    ShowShot(usize),
    ClearSet,
    /// Lets an input move, or stops it.
    Tick(&'static str),
    Solve,
    /// Ticks every constant that shots can tell, and solves.
    SolveWithMore,
    SolveStroke,
    Accept,
    Reject,
}

impl From<Tune> for Action {
    fn from(action: Tune) -> Self {
        Self::Tune(action)
    }
}

impl State {
    pub(super) fn tune(&mut self, action: Tune) -> Result<()> {
        let lineup = self.editor.lineup();
        let params = self.editor.table().params;
        match action {
            Tune::Want(measure) => self.want(&measure)?,
            Tune::WantAt(spot, place) => self.want_at(spot, place)?,
            Tune::Select(target) => self.tuning.target = target,
            Tune::Hold => self.hold(vec![self.scene().clone()]),
            Tune::HoldExample(name) => {
                self.open_example(name)?;
                self.hold(vec![self.scene().clone()]);
            }
            Tune::HoldTheRest => {
                self.hold((0..lineup.shots.len()).filter_map(|place| lineup.scene(place).ok()).collect())
            }
            Tune::Held(shots) => shots.into_iter().try_for_each(|shot| self.receive_held(shot))?,
            Tune::AddCopy => self.editor.add_a_copy(),
            Tune::RemoveShot(place) => self.editor.edit_set(|set| set.remove(place)),
            Tune::ShowShot(place) if lineup.live_place() == Some(place) => {}
            Tune::ShowShot(place) => self.begin(self.editor.arrival_from_the_set(place)?),
            Tune::ClearSet => self.editor.edit_set(|set| *set = Default::default()),
            Tune::Tick(key) => self.tuning.toggle(key),
            Tune::Solve | Tune::SolveWithMore if !self.editor.draft.tables.is_the_users && !lineup.shots.is_empty() => {
                return Err(Error::format("The set is not on this table. Click one of its shots, and solve."));
            }
            Tune::Solve => self.tuning.solve(&self.jobs, lineup, &params),
            Tune::SolveWithMore => {
                self.tuning.spare_constants(&params).into_iter().for_each(|key| self.tuning.toggle(key));
                self.tuning.solve(&self.jobs, lineup, &params);
            }
            Tune::SolveStroke => self.tuning.solve_stroke(&self.jobs, lineup),
            Tune::Accept => self.accept()?,
            Tune::Reject => self.tuning.proposal = None,
        }
        Ok(())
    }

    fn want(&mut self, measure: &Measure) -> Result<()> {
        measure.check(self.scene())?;
        let shot = &self.a().shot;
        let none =
            || Error::format(format!("This shot has no such thing ({}). Choose another.", words::measure(measure)));
        let value = measure.of(&shot.scene, &shot.run).ok_or_else(none)?;
        self.edit(|scene| {
            if tuning::target_index(scene, measure).is_none() {
                tuning::set_target(scene, measure, value);
            }
            Ok(())
        })?;
        self.tuning.target = tuning::target_index(self.scene(), measure).unwrap_or(0);
        self.navigation.go_to(Page::Targets);
        Ok(())
    }

    fn want_at(&mut self, spot: Spot, place: DVec2) -> Result<()> {
        let now = spot.place_in(&self.a().shot.run);
        let pocket = tuning::pocket_at(self.scene(), place);
        // A drag that only passes over a pocket must not cost the targets that dropping there would replace.
        let draft = &self.editor.draft;
        let start = self.editor.history.before_the_gesture().filter(|start| start.document == draft.document);
        let targets = start.unwrap_or(draft).scene.targets.clone();
        self.edit(|scene| {
            scene.targets = targets;
            match pocket {
                Some(pocket) => spot.set_target_in_pocket(scene, pocket),
                None => spot.set_target_at(scene, spot.possible_place(scene, place), now),
            }
            Ok(())
        })?;
        let scene = self.scene();
        let drops = Measure::new(Aspect::Pocket, &scene.balls[spot.ball].id, 1);
        let measures = if pocket.is_some() { vec![drops] } else { spot.measures(scene).into() };
        self.tuning.target = measures.iter().find_map(|measure| tuning::target_index(scene, measure)).unwrap_or(0);
        if self.page() != Page::Targets {
            self.messages.tell("That is now a target, and the shot is in the set. Tune scores it, and solves for it.");
        }
        Ok(())
    }

    /// Plays those of some shots that have no targets, to give them some that keep them as they are.
    fn hold(&mut self, mut shots: Vec<Scene>) {
        shots.retain(|shot| shot.targets.is_empty());
        self.start_task(move |progress| {
            for shot in &mut shots {
                let run = try_simulate(shot, progress)?;
                tuning::hold_with_targets(shot, &run);
            }
            Ok(Tune::Held(shots).into())
        });
    }

    fn receive_held(&mut self, held: Scene) -> Result<()> {
        if held.targets.is_empty() {
            return Err(Error::format("Nothing happens in this shot, so there is nothing to hold. Strike a ball."));
        }
        let bare = Scene { targets: Vec::new(), ..held.clone() };
        if bare == *self.scene() {
            return self.replace_scene(held);
        }
        let table = self.editor.arrival_of(&held).table;
        self.editor.edit_set(|set| match set.place_of(&bare) {
            Some(place) => Arc::make_mut(&mut Arc::make_mut(&mut set.list)[place]).targets = held.targets,
            None => set.put(set.list.len(), &Scene { name: set.unused_name(&held.name), ..held }, &table),
        });
        Ok(())
    }

    /// Takes the proposal, if there is one that still holds.
    pub(super) fn accept(&mut self) -> Result<()> {
        if self.tuning.fresh_proposal().is_some()
            && let Some(proposal) = self.tuning.proposal.take()
        {
            self.change(|editor| editor.accept(&proposal).map(|()| true))?;
        }
        Ok(())
    }
}
