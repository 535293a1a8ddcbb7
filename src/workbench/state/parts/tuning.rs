//! The scoreboard, which follows the sliders, and Solve with what it may move and what it proposes.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::Result;
use crate::lab::experiments::sensitivity::{self, Influence};
use crate::lab::measure::Measure;
use crate::lab::tuning;
use crate::sim::model::{Fitting, Group, NumericInput, PARAMS, Params, STRIKE_INPUTS, Scene, Spec, Strike};
use crate::workbench::jobs::{Follower, Job, Jobs, Lineup, Proposal, Scoreboard};

pub struct Tuning {
    pub board: Arc<Scoreboard>,
    /// The place of the selected target among the live shot's.
    pub target: usize,
    /// What each constant does to that target's measure.
    pub influences: Arc<[Influence]>,
    pub solving: Job<Result<Proposal>>,
    pub proposal: Option<Proposal>,
    /// Whether the shots and the constants are still those that the proposal was solved from.
    is_fresh: bool,
    /// The inputs that the user has ticked or unticked, against the usual choice.
    toggled: BTreeSet<&'static str>,
    scoring: Follower<Lineup, Arc<Scoreboard>>,
    nudging: Follower<(Scene, Measure), Arc<[Influence]>>,
}

impl Tuning {
    pub fn new() -> Self {
        Self {
            board: Arc::default(),
            target: 0,
            influences: Arc::default(),
            solving: Job::default(),
            proposal: None,
            is_fresh: false,
            toggled: BTreeSet::new(),
            scoring: Follower::new(|lineup, progress| Scoreboard::of(&lineup, progress).map(Arc::new)),
            nudging: Follower::new(|(scene, measure), progress| {
                sensitivity::sensitivity(&scene, &measure, progress).map(Arc::from)
            }),
        }
    }

    /// Whether Solve may move an input. At first it moves the few constants that matter most, and no stroke.
    pub fn is_ticked<T>(&self, spec: &Spec<T>) -> bool {
        (spec.fitting == Fitting::First && spec.group != Group::Stroke) != self.toggled.contains(spec.key)
    }

    pub fn toggle(&mut self, key: &'static str) {
        if !self.toggled.remove(key) {
            self.toggled.insert(key);
        }
    }

    /// The constants of the cushion, the cloth and the balls that shots can tell, and that are not ticked.
    pub fn spare_constants(&self, params: &Params) -> Vec<&'static str> {
        let is_spare = |spec: &&Spec<Params>| {
            spec.applies(params)
                && tuning::is_offered(spec)
                && spec.fitting >= Fitting::ByDefault
                && !self.is_ticked(spec)
        };
        PARAMS.iter().filter(is_spare).map(|spec| spec.key).collect()
    }

    fn ticked_stroke(&self) -> Vec<NumericInput<Strike>> {
        STRIKE_INPUTS.iter().filter(|spec| self.is_ticked(spec)).filter_map(Spec::number).collect()
    }

    pub fn fresh_proposal(&self) -> Option<&Proposal> {
        self.proposal.as_ref().filter(|_| self.is_fresh)
    }

    /// The measure of the selected target.
    pub fn selected_measure(&self, live: &Scene) -> Option<Measure> {
        Measure::parse(&live.targets.get(self.target)?.measure, live).ok()
    }

    /// Solves for all that is ticked.
    pub fn solve(&mut self, jobs: &Jobs, lineup: Lineup, params: &Params) {
        let is_free = |spec: &&Spec<Params>| spec.applies(params) && tuning::is_offered(spec) && self.is_ticked(spec);
        let keys: Vec<String> = PARAMS.iter().filter(is_free).map(|spec| spec.key.to_owned()).collect();
        let stroke = self.ticked_stroke();
        self.proposal = None;
        self.solving = jobs.start(move |progress| Proposal::solve(&lineup, &keys, &stroke, progress));
    }

    /// Solves for the ticked parts of the stroke, or else for its speed and aim, and for no constant.
    pub fn solve_stroke(&mut self, jobs: &Jobs, lineup: Lineup) {
        let mut inputs = self.ticked_stroke();
        if inputs.is_empty() {
            inputs.extend(STRIKE_INPUTS.iter().filter(|spec| spec.fitting == Fitting::First).filter_map(Spec::number));
        }
        self.proposal = None;
        self.solving = jobs.start(move |progress| Proposal::for_the_stroke(&lineup, &inputs, progress));
    }

    /// Takes in a proposal that has been solved.
    pub fn poll(&mut self) -> Result<()> {
        if let Some(proposal) = self.solving.finished().transpose()? {
            self.proposal = Some(proposal);
        }
        Ok(())
    }

    /// Keeps the scoreboard and the constants' effects up to date. `is_on_the_users_table` is of the live shot.
    pub fn follow(&mut self, jobs: &Jobs, lineup: &Lineup, live: &Scene, is_on_the_users_table: bool) {
        self.target = self.target.min(live.targets.len().saturating_sub(1));
        self.board = self.scoring.follow(jobs, lineup.clone()).cloned().unwrap_or_default();
        let holds = |proposal: &Proposal| proposal.holds_for(lineup, &self.board);
        self.is_fresh = is_on_the_users_table && !self.scoring.is_busy() && self.proposal.as_ref().is_some_and(holds);
        let subject = self.selected_measure(live).map(|measure| (live.clone(), measure));
        self.influences = subject.and_then(|subject| self.nudging.follow(jobs, subject)).cloned().unwrap_or_default();
    }
}
