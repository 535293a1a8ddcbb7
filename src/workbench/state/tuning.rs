//! Tuning to targets: making them, scoring them as the sliders move, and solving.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;

use super::{Action, State, View};
use crate::error::{Error, Result};
use crate::lab::experiments::sensitivity::{self, Influence};
use crate::lab::measure::Measure;
use crate::lab::tuning::{self, Spot};
use crate::sim::model::{Fitting, PARAMS, STRIKE_INPUTS, Scene, Spec};
use crate::workbench::jobs::{Follower, Job, Lineup, Proposal, Scoreboard, ShotList};

/// The actions on targets and on the set.
pub enum Tune {
    /// Makes a target of a measure's present value.
    Want(Measure),
    /// Makes a place the target of a cushion contact or a stop.
    WantAt(Spot, DVec2),
    Select(usize),
    AddShot,
    RemoveShot(usize),
    ShowShot(usize),
    ClearSet,
    HoldTheRest,
    /// What came of that.
    Held {
        was: ShotList,
        held: ShotList,
    },
    /// Lets an input move, or holds it.
    Tick(&'static str),
    SolveConstants,
    SolveStroke,
    Accept,
    Reject,
}

impl From<Tune> for Action {
    fn from(action: Tune) -> Self {
        Self::Tune(action)
    }
}

pub struct Tuner {
    pub board: Arc<Scoreboard>,
    /// The selected one among the live scene's targets.
    pub target: usize,
    /// What each constant does to it.
    pub influences: Arc<[Influence]>,
    pub solving: Job<Result<Proposal>>,
    pub proposal: Option<Proposal>,
    /// Inputs that the user has ticked or unticked, against the usual choice.
    toggled: BTreeSet<&'static str>,
    scoring: Follower<Lineup, Arc<Scoreboard>>,
    nudging: Follower<(Scene, Measure), Arc<[Influence]>>,
}

impl Tuner {
    pub fn new() -> Self {
        Self {
            board: Arc::default(),
            target: 0,
            influences: Arc::default(),
            solving: Job::default(),
            proposal: None,
            toggled: BTreeSet::new(),
            scoring: Follower::new(|lineup, progress| Scoreboard::of(&lineup, progress).map(Arc::new)),
            nudging: Follower::new(|(scene, measure), progress| {
                sensitivity::sensitivity(&scene, &measure, progress).map(Arc::from)
            }),
        }
    }

    /// Whether Solve may move an input.
    pub fn is_ticked<T>(&self, spec: &Spec<T>) -> bool {
        (spec.fitting == Fitting::First) != self.toggled.contains(spec.key)
    }

    /// The proposal, unless the shots or the constants have changed since it was solved.
    pub fn fresh_proposal(&self) -> Option<&Proposal> {
        self.proposal.as_ref().filter(|proposal| proposal.holds_for(&self.board))
    }
}

impl State {
    /// The selected target's measure.
    pub fn selected_measure(&self) -> Option<Measure> {
        Measure::parse(&self.scene().targets.get(self.tuner.target)?.measure, self.scene()).ok()
    }

    pub(super) fn poll_tuner(&mut self) {
        match self.tuner.solving.finished() {
            Some(Ok(proposal)) => self.tuner.proposal = Some(proposal),
            Some(Err(error)) => self.complain(&error),
            None => {}
        }
        if self.view != View::Targets {
            return;
        }
        self.tuner.target = self.tuner.target.min(self.scene().targets.len().saturating_sub(1));
        let lineup = self.lineup();
        let subject = self.selected_measure().map(|measure| (self.scene().clone(), measure));
        let tuner = &mut self.tuner;
        tuner.board = tuner.scoring.follow(&self.jobs, lineup).cloned().unwrap_or_default();
        let influences = subject.and_then(|subject| tuner.nudging.follow(&self.jobs, subject));
        tuner.influences = influences.cloned().unwrap_or_default();
    }

    pub(super) fn tune(&mut self, action: Tune) -> Result<()> {
        match action {
            Tune::Want(measure) => self.want(&measure)?,
            Tune::WantAt(spot, place) => self.want_at(spot, place)?,
            Tune::Select(target) => self.tuner.target = target,
            Tune::AddShot => self.add_shot(),
            Tune::RemoveShot(place) => self.remove_shot(place),
            Tune::ShowShot(place) => self.show_shot(place)?,
            Tune::ClearSet => self.change_shots(|shots| *shots = Default::default()),
            Tune::HoldTheRest => self.hold_the_rest(),
            Tune::Held { was, held } => self.receive_held(&was, held)?,
            Tune::Tick(key) => {
                if !self.tuner.toggled.remove(key) {
                    self.tuner.toggled.insert(key);
                }
            }
            Tune::SolveConstants => self.solve_constants(),
            Tune::SolveStroke => self.solve_stroke(),
            Tune::Accept => self.accept()?,
            Tune::Reject => self.tuner.proposal = None,
        }
        Ok(())
    }

    fn want(&mut self, measure: &Measure) -> Result<()> {
        measure.check(self.scene())?;
        let shot = &self.a().shot;
        let none = || Error::format(format!("This shot has no {measure}. Choose another measure, or another count."));
        let value = measure.of(&shot.scene, &shot.run).ok_or_else(none)?;
        self.edit(|scene| {
            if tuning::target_index(scene, measure).is_none() {
                tuning::set_target(scene, measure, value);
            }
            Ok(())
        })?;
        self.tuner.target = tuning::target_index(self.scene(), measure).unwrap_or(0);
        self.view = View::Targets;
        Ok(())
    }

    fn want_at(&mut self, spot: Spot, place: DVec2) -> Result<()> {
        let now = spot.place_in(&self.a().shot.run);
        self.edit(|scene| {
            spot.set_target_at(scene, place, now);
            Ok(())
        })?;
        let scene = self.scene();
        let target = spot.measures(scene).iter().find_map(|measure| tuning::target_index(scene, measure));
        self.tuner.target = target.unwrap_or(0);
        if self.view != View::Targets {
            self.tell("That is now a target. The Targets view scores it, and solves for it.");
        }
        Ok(())
    }

    fn solve_constants(&mut self) {
        let lineup = self.lineup();
        let offered = PARAMS.iter().filter(|spec| spec.applies(&lineup.live.params) && tuning::is_offered(spec));
        let ticked: Vec<_> =
            offered.filter(|spec| self.tuner.is_ticked(spec)).map(|spec| spec.key.to_owned()).collect();
        self.tuner.proposal = None;
        self.tuner.solving = self.jobs.start(move |progress| Proposal::for_constants(&lineup, &ticked, progress));
    }

    fn solve_stroke(&mut self) {
        let lineup = self.lineup();
        let offered = STRIKE_INPUTS.iter().filter(|spec| tuning::is_offered(spec));
        let ticked: Vec<_> = offered.filter(|spec| self.tuner.is_ticked(spec)).filter_map(Spec::number).collect();
        self.tuner.proposal = None;
        self.tuner.solving = self.jobs.start(move |progress| Proposal::for_the_stroke(&lineup, &ticked, progress));
    }

    /// One edit, and so one step of undo. Each shot also takes the values that were found for its unknown inputs.
    fn accept(&mut self) -> Result<()> {
        let Some(proposal) = self.tuner.fresh_proposal() else { return Ok(()) };
        let live = proposal.live_scene(self.scene(), self.tuner.board.live)?;
        let shots = self.draft.shots.list.iter().enumerate();
        let list = Arc::new(shots.map(|(line, shot)| Arc::new(proposal.as_played(shot, line))).collect());
        self.history.end_gesture();
        self.change_shots(|shots| shots.list = list);
        self.replace_scene(live)?;
        self.history.end_gesture();
        self.tuner.proposal = None;
        Ok(())
    }
}
