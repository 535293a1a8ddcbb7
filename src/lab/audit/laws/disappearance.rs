//! A ball in play may not turn to NaN, or drop out of the log while it moves.

use super::checker::{LawChecker, Violation};
use crate::lab::audit::finding::FindingKind;
use crate::lab::audit::game_event::{GameEvent, GameEventKind};
use crate::lab::audit::log::LogKind;
use crate::sim::math::brief;
use crate::track::Sample;

impl LawChecker<'_> {
    pub(super) fn check_disappearances(&mut self) {
        let log = self.context.log;
        if log.kind == LogKind::Camera {
            return;
        }
        for (ball, ball_track) in log.balls.iter().enumerate() {
            let samples = &ball_track.samples;
            let blow_up = |after: &Sample, next: f64| {
                let is_between = |&&(own, t): &&(usize, f64)| own == ball && (after.t..next).contains(&t);
                // A tracker writes NaN for a frame that it missed, and then goes on.
                log.blow_ups
                    .iter()
                    .find(is_between)
                    .filter(|_| log.kind == LogKind::Velocities || next == f64::INFINITY)
            };
            let next_times = samples.iter().skip(1).map(|next| next.t).chain([f64::INFINITY]);
            for (last, next) in samples.iter().zip(next_times).filter(|(last, next)| next - last.t > 1.5 * log.step) {
                match blow_up(last, next) {
                    Some(&(_, t)) => self.check_blow_up(ball, last, t),
                    None => self.check_absence(ball, last, next),
                }
            }
        }
        self.results.game_events.sort_by(|a, b| a.t.total_cmp(&b.t));
    }

    /// Whether a ball was last seen where a game may take it off the table: at a pocket, off the cloth, or in the air.
    fn may_have_been_removed(&self, last: &Sample) -> bool {
        let table = &self.context.table;
        let travel = last.planar_velocity().length() * self.context.log.step;
        let is_off =
            table.nearest_rail(last.position).1 < -3.0 * table.radius || last.height.abs() > 0.5 * table.radius;
        let is_at_the_edge =
            table.has_rails.all() || table.may_be_by_a_rail(last.position, travel + 2.0 * table.radius);
        is_off || (is_at_the_edge && table.could_hold_a_pocket(last.position, travel))
    }

    fn check_blow_up(&mut self, ball: usize, last: &Sample, t: f64) {
        if self.may_have_been_removed(last) {
            return self.record_removal(ball, last);
        }
        let message = format!(
            "The numbers of {} turn to NaN, or grow without bound. Look for a division by a length that can be zero, such \
             as in normalising the velocity of a ball at rest or the line between two centres, and for the root of a \
             negative number.",
            self.context.ball_name(ball)
        );
        let violation = Violation { kind: FindingKind::NonFinite, size: last.planar_velocity().length(), message };
        self.report(t, vec![ball], last.position, violation);
    }

    /// `next` is when the ball is next logged.
    fn check_absence(&mut self, ball: usize, last: &Sample, next: f64) {
        /// An engine may put a slower ball to sleep, and log it no more, m/s.
        const MIN_SPEED: f64 = 0.15;
        /// A ball has gone once the log has run on without it for so many frames, which a cut-short end does not.
        const MIN_FRAMES: usize = 6;
        let log = self.context.log;
        let following = &log.times[log.times.partition_point(|&t| t <= last.t)..];
        let runs_on = following
            .get(MIN_FRAMES)
            .is_some_and(|&t| t < next && !log.is_a_gap((t - last.t) / (MIN_FRAMES + 1) as f64));
        let speed = last.planar_velocity().length();
        if !runs_on || speed < MIN_SPEED + self.context.noise.velocity(speed) {
            return;
        }
        if self.may_have_been_removed(last) {
            return self.record_removal(ball, last);
        }
        let (rail, clearance) = self.context.table.nearest_rail(last.position);
        let name = self.context.ball_name(ball);
        let violation = if clearance < -self.context.table.radius && self.context.table.has_rail(rail) {
            let message = format!(
                "At {} m/s, {name} goes into the {rail}, and is not logged again. Look at how that rail is detected.",
                brief(speed, 3)
            );
            Violation { kind: FindingKind::ThroughRail, size: -clearance, message }
        } else {
            let message = format!(
                "At {} m/s, and away from the pockets, {name} drops out of the log. Look at what removes a ball, such as a \
                 pocket's sensor in the wrong place, and at whether the logger skips a ball whose numbers are not finite.",
                brief(speed, 3)
            );
            Violation { kind: FindingKind::Vanished, size: speed, message }
        };
        self.report(following[0], vec![ball], last.position, violation);
    }

    /// A ball that goes at a pocket is potted, unless that has been seen already.
    fn record_removal(&mut self, ball: usize, last: &Sample) {
        /// A ball may rattle in a pocket for this long before a game removes it, s.
        const RATTLE: f64 = 2.0;
        let table = &self.context.table;
        let events = &mut self.results.game_events;
        let is_known = events
            .iter()
            .any(|event| event.ball == ball && event.kind == GameEventKind::Pot && (event.t - last.t).abs() < RATTLE);
        if !is_known && table.has_rails.all() && table.may_be_by_a_pocket(last.position, table.radius) {
            events.push(GameEvent { t: last.t + self.context.log.step, kind: GameEventKind::Pot, ball });
        }
    }
}
