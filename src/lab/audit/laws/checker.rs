//! Walks a log, tells play from physics, and holds the physics to each law.

use glam::DVec2;

use super::history::{BallHistory, DeadBounce};
use crate::lab::audit::contact_states::BallMotion;
use crate::lab::audit::context::LogContext;
use crate::lab::audit::finding::{Finding, FindingKind};
use crate::lab::audit::game_event::{GameEvent, GameEventKind};
use crate::lab::audit::interval::{BallStep, FrameInterval};
use crate::lab::audit::log::LogKind;
use crate::lab::audit::logged_contact::LoggedContact;

/// A ball that is slower than this counts as at rest, m/s.
pub const REST_SPEED: f64 = 0.03;

/// A finding or a game event that repeats one within this time is the same one, s.
pub const REPEAT_WINDOW: f64 = 0.25;

/// A smaller gain of energy is overlooked, since it is a large share of a slow ball's, J/kg.
pub const ENERGY_TOLERANCE: f64 = 1e-3;

#[derive(Default)]
pub struct CheckResults {
    pub contacts: Vec<LoggedContact>,
    pub game_events: Vec<GameEvent>,
    pub findings: Vec<Finding>,
}

pub struct LawChecker<'a> {
    pub context: &'a LogContext<'a>,
    pub histories: Vec<BallHistory>,
    /// When the last stroke had surely ended, since a cue may go on pushing for a frame or two.
    stroke_ends: Option<f64>,
    pub dead_bounces: Vec<DeadBounce>,
    pub results: CheckResults,
}

impl<'a> LawChecker<'a> {
    pub fn new(context: &'a LogContext<'a>) -> Self {
        Self {
            context,
            histories: vec![BallHistory::default(); context.log.balls.len()],
            stroke_ends: None,
            dead_bounces: Vec::new(),
            results: CheckResults::default(),
        }
    }

    pub fn finish(mut self) -> CheckResults {
        self.check_disappearances();
        self.report_dead_bounces();
        self.results
    }

    pub fn check_interval(&mut self, interval: &FrameInterval<'_>) {
        /// A ball that is struck leaves faster than this, which is well clear of rest, m/s.
        const MIN_STROKE_SPEED: f64 = 2.0 * REST_SPEED;
        /// A scene's one stroke may come while other balls move, within this time of the log's start, s.
        const FIRST_STROKE_WINDOW: f64 = 1.0;
        /// A cue may go on pushing for this many steps after the frame that first shows its stroke.
        const STROKE_STEPS: f64 = 1.5;
        let context = self.context;
        if interval.follows_a_gap {
            self.histories
                .iter_mut()
                .for_each(|history| *history = BallHistory { is_out: history.is_out, ..BallHistory::default() });
        }
        let on_the_table = || interval.steps.iter().filter(|step| !self.histories[step.ball].is_out);
        let is_at_rest =
            on_the_table().all(|step| step.from.planar_velocity().length() < REST_SPEED + context.noise.velocity(0.0));
        let is_being_set_up =
            is_at_rest || on_the_table().filter(|step| context.excess_travel(step) > context.table.radius).count() > 1;
        if context.log.kind == LogKind::Velocities {
            interval.steps.iter().for_each(|step| self.check_jitter(step));
        }
        let motions = interval.steps.iter().filter(|step| self.stays_in_play(step, is_being_set_up));
        let motions: Vec<BallMotion<'_>> = motions.map(|&step| context.motion_of(step)).collect();
        let Some(&BallMotion { step: first, .. }) = motions.first() else { return };
        let contacts = context.contacts_among(&motions);

        let is_starting = |motion: &&BallMotion<'_>| {
            motion.step.from.planar_velocity().length() < REST_SPEED
                && motion.step.to.planar_velocity().length() > MIN_STROKE_SPEED + context.noise.velocity(0.0)
        };
        let is_untouched =
            |motion: &&BallMotion<'_>| !contacts.iter().any(|contact| contact.involves(motion.step.ball));
        let may_be_first_stroke = self.stroke_ends.is_none() && first.from.t < FIRST_STROKE_WINDOW;
        let struck = motions
            .iter()
            .filter(is_starting)
            .find(|motion| is_at_rest || (may_be_first_stroke && is_untouched(motion)));
        if let Some(motion) = struck {
            self.record_event(GameEventKind::Stroke, &motion.step);
            self.stroke_ends = Some(first.to.t + STROKE_STEPS * context.log.step);
        }
        if context.log.kind != LogKind::Camera && (!is_being_set_up || !contacts.is_empty()) {
            self.check_overlaps(&motions);
            self.look_for_dead_bounces(&motions);
        }
        let is_exempt = is_at_rest || interval.is_incomplete || self.stroke_ends.is_some_and(|end| first.to.t < end);
        if is_exempt {
            self.histories.iter_mut().for_each(|history| history.minima = None);
            self.results
                .contacts
                .extend(contacts.into_iter().map(|contact| LoggedContact { is_clear: false, ..contact }));
            return;
        }
        self.check_contacts(&contacts, &motions);
        for motion in motions.iter().filter(|motion| !motion.step.is_still()) {
            if is_untouched(&motion) {
                self.check_free_motion(motion, &motions);
            } else {
                self.histories[motion.step.ball].minima = None;
                self.histories[motion.step.ball].last_contact = Some(first.to.t);
            }
            self.check_tunnelling(motion, &motions, &contacts);
        }
        self.results.contacts.extend(contacts);
    }

    /// Records pots and placings. Returns whether the laws apply to the step.
    fn stays_in_play(&mut self, step: &BallStep<'_>, is_being_set_up: bool) -> bool {
        /// A ball below this height is in a pocket, m.
        const POTTED_HEIGHT: f64 = -0.005;
        /// A ball that stops at once from above this speed was stopped by the game, and not by the cloth, m/s.
        const MIN_DEAD_STOP: f64 = 0.1;
        /// A ball this many radii beyond a rail is past a pocket's throat, and so was off the table already.
        const OFF_TABLE_RADII: f64 = 3.0;
        /// A ball that jumps by this many radii at a pocket was taken off by the game.
        const POT_JUMP_RADII: f64 = 0.25;
        /// A ball higher than this many radii may clear a cushion.
        const FLIGHT_HEIGHT_RADII: f64 = 0.5;
        let table = &self.context.table;
        if step.is_still() {
            return !self.histories[step.ball].is_out && table.nearest_rail(step.to.position).1 > -table.radius;
        }
        let excess_travel = self.context.excess_travel(step);
        let (_, clearance) = table.nearest_rail(step.to.position);
        let is_gone = clearance < -table.radius || step.to.height < POTTED_HEIGHT;
        let was_at_rest = step.from.planar_velocity().length() < REST_SPEED;
        let has_stopped_dead =
            !was_at_rest && step.to.planar_velocity() == DVec2::ZERO && step.change().length() > MIN_DEAD_STOP;
        let is_by_a_pocket = table.could_hold_a_pocket(step.from.position, step.max_travel());
        let was_out = self.histories[step.ball].is_out
            || table.nearest_rail(step.from.position).1 < -OFF_TABLE_RADII * table.radius - step.max_travel();
        let is_placed = excess_travel > 0.0 && (was_out || (is_being_set_up && (was_at_rest || !is_by_a_pocket)));
        let drops = is_gone || has_stopped_dead || excess_travel > POT_JUMP_RADII * table.radius;
        let is_potted = is_by_a_pocket && drops;
        let is_in_flight = step.from.height > FLIGHT_HEIGHT_RADII * table.radius;
        let has_jumped_off = is_in_flight && (is_gone || (has_stopped_dead && clearance < step.max_travel()));
        let (is_out, game_event) = if is_placed {
            (is_gone, Some(GameEventKind::Placed))
        } else if was_out {
            (is_gone || step.to.planar_velocity() == DVec2::ZERO, None)
        } else if is_potted {
            (true, Some(GameEventKind::Pot))
        } else if has_jumped_off {
            (true, None)
        } else {
            return true;
        };
        self.histories[step.ball] = BallHistory { is_out, minima: None, ..self.histories[step.ball].clone() };
        if let Some(kind) = game_event {
            self.record_event(kind, step);
        }
        false
    }

    /// Records a game event, unless it repeats a recent one.
    pub fn record_event(&mut self, kind: GameEventKind, step: &BallStep<'_>) {
        let mut recent =
            self.results.game_events.iter().rev().take_while(|earlier| step.to.t - earlier.t < REPEAT_WINDOW);
        if !recent.any(|earlier| earlier.kind == kind && earlier.ball == step.ball) {
            self.results.game_events.push(GameEvent { t: step.to.t, kind, ball: step.ball });
        }
    }

    /// Records a finding, unless it repeats a recent one.
    pub fn report(&mut self, t: f64, balls: Vec<usize>, place: DVec2, Violation { kind, size, message }: Violation) {
        let mut recent = self.results.findings.iter_mut().rev().take_while(|earlier| t - earlier.t < REPEAT_WINDOW);
        match recent.find(|earlier| earlier.kind == kind && earlier.balls.iter().all(|ball| balls.contains(ball))) {
            // An overlap deepens for a few frames.
            Some(earlier) if kind == FindingKind::ThroughBall && earlier.size < Some(size) => {
                earlier.size = Some(size);
                earlier.message = message;
            }
            Some(_) => {}
            None => self.results.findings.push(Finding {
                t,
                kind,
                balls,
                place,
                size: Some(size),
                message,
                repeats: Vec::new(),
            }),
        }
    }
}

/// A finding without its time, place and balls.
pub struct Violation {
    pub kind: FindingKind,
    pub size: f64,
    pub message: String,
}
