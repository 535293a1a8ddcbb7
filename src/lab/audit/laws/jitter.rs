//! A ball that has stopped may not go on trembling.

use super::checker::{LawChecker, Violation};
use super::history::Tremor;
use crate::lab::audit::finding::FindingKind;
use crate::lab::audit::interval::Step;
use crate::sim::math::brief;

/// It has turned back this often, for this long, and stayed within this of where it began.
const TURNS: usize = 6;
const SECONDS: f64 = 0.5;
const METRES: f64 = 0.01;

impl LawChecker<'_> {
    pub(super) fn watch_for_jitter(&mut self, step: &Step<'_>) {
        let by = self.by;
        let shift = step.to.position - step.from.position;
        let velocity = if step.to.planar_velocity().length() > 1e-4 + 1.5 * by.noise.velocity(0.0) {
            step.to.planar_velocity()
        } else if step.speed() == 0.0 && shift.length() > 2e-5 + 1.5 * by.noise.position {
            shift / step.duration()
        } else {
            return;
        };
        let is_out =
            self.watches[step.ball].is_out || by.table.nearest_rail(step.to.position).1 < -0.5 * by.table.radius;
        // Spin can drive a ball into a rail again and again.
        let is_driven = by.log.has_spin && by.table.radius * step.to.spin.length() > 0.1 + 2.0 * velocity.length();
        let tremor = &mut self.watches[step.ball].tremor;
        let t = step.to.t;
        if tremor.place.distance(step.to.position) > METRES || is_driven || is_out {
            *tremor = Tremor { place: step.to.position, ..Tremor::default() };
        }
        // If it turns an even number of times a frame, it seems to keep its velocity and get nowhere.
        let travel = step.from.planar_velocity().length().min(velocity.length()) * step.duration();
        let is_stuck = travel > 2e-5 + 4.0 * by.noise.position && shift.length() < 0.1 * travel;
        if std::mem::replace(&mut tremor.velocity, velocity).dot(velocity) >= 0.0 && !is_stuck {
            return;
        }
        if tremor.turns == 0 || t - tremor.last_turn > SECONDS {
            *tremor = Tremor { first_turn: t, turns: 0, fastest: 0.0, ..tremor.clone() };
        }
        tremor.turns += 1;
        tremor.last_turn = t;
        tremor.fastest = tremor.fastest.max(velocity.length());
        let seconds = if by.log.has_spin { SECONDS } else { 2.0 * SECONDS };
        if tremor.turns >= TURNS && t - tremor.first_turn >= seconds && !std::mem::replace(&mut tremor.is_accused, true)
        {
            let Tremor { first_turn, fastest: size, place, .. } = *tremor;
            let message = format!(
                "Instead of resting, {} goes to and fro at up to {} m/s. Look for friction that overshoots zero within \
                 a step, or a contact that pushes it in and out.",
                by.name(step.ball),
                brief(size, 3)
            );
            self.report(first_turn, vec![step.ball], place, Violation { kind: FindingKind::Jitter, size, message });
        }
    }
}
