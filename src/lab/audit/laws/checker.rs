//! Walks a log, tells play from physics, and holds the physics to each law.

use glam::DVec2;

use super::history::Watch;
use crate::lab::audit::contacts::{Contact, Move};
use crate::lab::audit::context::LogContext;
use crate::lab::audit::finding::{Finding, FindingKind};
use crate::lab::audit::game_event::{GameEvent, GameEventKind};
use crate::lab::audit::interval::{Interval, Step};
use crate::lab::audit::log::Evidence;

/// A ball that is slower than this counts as at rest, m/s.
pub const AT_REST: f64 = 0.03;

/// A finding or a happening that repeats one so shortly before is the same one, s.
pub const ECHO: f64 = 0.25;

#[derive(Default)]
pub struct Record {
    pub contacts: Vec<Contact>,
    pub game_events: Vec<GameEvent>,
    pub findings: Vec<Finding>,
}

pub struct LawChecker<'a> {
    pub by: &'a LogContext<'a>,
    pub watches: Vec<Watch>,
    /// A cue may go on pushing for a frame or two. This is when the last one had surely stopped.
    stroke_ends: Option<f64>,
    record: Record,
}

impl<'a> LawChecker<'a> {
    pub fn new(by: &'a LogContext<'a>) -> Self {
        Self { by, watches: vec![Watch::default(); by.log.balls.len()], stroke_ends: None, record: Record::default() }
    }

    pub fn finish(self) -> Record {
        self.record
    }

    pub fn judge(&mut self, interval: &Interval<'_>) {
        let by = self.by;
        if interval.follows_a_gap {
            self.watches.iter_mut().for_each(|watch| *watch = Watch { is_out: watch.is_out, ..Watch::default() });
        }
        let on_the_table = || interval.steps.iter().filter(|step| !self.watches[step.ball].is_out);
        let is_at_rest =
            on_the_table().all(|step| step.from.planar_velocity().length() < AT_REST + by.noise.velocity(0.0));
        let is_laid_out = is_at_rest || on_the_table().filter(|step| by.leap(step) > by.table.radius).count() > 1;
        if by.log.evidence == Evidence::Velocities {
            interval.steps.iter().for_each(|step| self.watch_for_jitter(step));
        }
        let moves = interval.steps.iter().filter(|step| self.stays_in_play(step, is_laid_out));
        let moves: Vec<Move<'_>> = moves.map(|&step| by.moved(step)).collect();
        let Some(&Move { step: first, .. }) = moves.first() else { return };
        let contacts = by.contacts_among(&moves);

        let is_starting = |moved: &&Move<'_>| {
            moved.step.from.planar_velocity().length() < AT_REST
                && moved.step.to.planar_velocity().length() > 2.0 * AT_REST + by.noise.velocity(0.0)
        };
        let is_untouched =
            |moved: &&Move<'_>| contacts.iter().all(|contact| !contact.balls().contains(&moved.step.ball));
        // A scene's one stroke may come while other balls move.
        let struck = moves
            .iter()
            .filter(is_starting)
            .find(|moved| is_at_rest || (self.stroke_ends.is_none() && first.from.t < 1.0 && is_untouched(moved)));
        if let Some(moved) = struck {
            self.note(GameEventKind::Stroke, &moved.step);
            self.stroke_ends = Some(first.to.t + 1.5 * by.log.step);
        }
        let is_excused = is_at_rest || interval.is_incomplete || self.stroke_ends.is_some_and(|end| first.to.t < end);
        if is_excused {
            self.watches.iter_mut().for_each(|watch| watch.lows = None);
            self.record.contacts.extend(contacts.into_iter().map(|contact| Contact { is_clear: false, ..contact }));
            return;
        }
        self.judge_contacts(&contacts, &moves);
        for moved in moves.iter().filter(|moved| !moved.step.is_still()) {
            if is_untouched(&moved) {
                self.judge_free_motion(moved, &moves);
            } else {
                self.watches[moved.step.ball].lows = None;
            }
            self.judge_passing(moved, &moves, &contacts);
        }
        self.record.contacts.extend(contacts);
    }

    /// Notes pots and placings. Returns whether the laws apply to the step.
    fn stays_in_play(&mut self, step: &Step<'_>, is_laid_out: bool) -> bool {
        /// A ball that has sunk further than this is in a pocket, m.
        const SUNK: f64 = -0.005;
        let table = &self.by.table;
        if step.is_still() {
            return !self.watches[step.ball].is_out && table.nearest_rail(step.to.position).1 > -table.radius;
        }
        let has_leapt = self.by.leap(step) > 0.0;
        let (_, clearance) = table.nearest_rail(step.to.position);
        let is_gone = clearance < -table.radius || step.to.height < SUNK;
        let was_at_rest = step.from.planar_velocity().length() < AT_REST;
        let has_stopped_dead = !was_at_rest && step.to.planar_velocity() == DVec2::ZERO && step.change().length() > 0.1;
        // Until the rails are known, a pocket could be anywhere towards the sides.
        let is_by_a_pocket = table.is_by_a_pocket(step.from.position, step.reach())
            || (!table.has_rails.all() && step.to.position.y.abs() > 0.35);
        let was_out = self.watches[step.ball].is_out
            || table.nearest_rail(step.from.position).1 < -3.0 * table.radius - step.reach();
        let (is_out, game_event) = if has_leapt && (was_out || (is_laid_out && (was_at_rest || !is_by_a_pocket))) {
            (is_gone, Some(GameEventKind::Placed))
        } else if was_out {
            (is_gone || step.to.planar_velocity() == DVec2::ZERO, None)
        } else if table.may_have_pockets
            && is_by_a_pocket
            && (is_gone || has_stopped_dead || self.by.leap(step) > 0.25 * table.radius)
        {
            (true, Some(GameEventKind::Pot))
        } else if step.from.height > 0.5 * table.radius && (is_gone || (has_stopped_dead && clearance < step.reach())) {
            // It has jumped off.
            (true, None)
        } else {
            return true;
        };
        self.watches[step.ball] = Watch { is_out, lows: None, tremor: self.watches[step.ball].tremor.clone() };
        if let Some(kind) = game_event {
            self.note(kind, step);
        }
        false
    }

    pub fn note(&mut self, kind: GameEventKind, step: &Step<'_>) {
        let mut recent = self.record.game_events.iter().rev().take_while(|earlier| step.to.t - earlier.t < ECHO);
        if !recent.any(|earlier| earlier.kind == kind && earlier.ball == step.ball) {
            self.record.game_events.push(GameEvent { t: step.to.t, kind, ball: step.ball });
        }
    }

    pub fn report(&mut self, t: f64, balls: Vec<usize>, place: DVec2, Violation { kind, size, message }: Violation) {
        let mut recent = self.record.findings.iter().rev().take_while(|earlier| t - earlier.t < ECHO);
        if !recent.any(|earlier| earlier.kind == kind && earlier.balls.iter().all(|ball| balls.contains(ball))) {
            self.record.findings.push(Finding { t, kind, balls, place, size: Some(size), message });
        }
    }
}

/// A finding, but for when and where.
pub struct Violation {
    pub kind: FindingKind,
    pub size: f64,
    pub message: String,
}
