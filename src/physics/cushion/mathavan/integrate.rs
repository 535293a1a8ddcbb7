//! Chooses the steps of an impact, and finds where compression, slip and contact end.

use glam::DVec2;

use super::{CREEP, CREEP_LAG, Grip, Law, Mode, Moment, NO_SLIP, State, scaled};
use crate::physics::{Rebound, Twist};

/// A step across a kink in the friction can be a hundred times worse than its estimate, so it gets this share of that.
const AT_A_KINK: f64 = 0.005;
/// A step may change the cushion's slip by this share of itself while it shrinks, since its direction turns ever faster
/// near zero; and by this while it grows, since a longer step's error estimate misses how sharply it turned at the start.
const CUSHION_STRIDES: [f64; 2] = [0.5, 0.6];
/// The same for the slip on the cloth, whose friction is the weaker.
const CLOTH_STRIDES: [f64; 2] = [0.68, 0.9];
/// A slip that is sure to stop may shrink faster: by the second, once less than the first of it reaches the result.
const LAST_STRIDES: [(f64, f64); 3] = [(0.03, 0.91), (0.12, 0.77), (1.0, 0.6)];
/// A step well inside the stability limit of that steering.
const CREEP_STEP: f64 = 0.8 * CREEP_LAG;
/// A slip is sure to stop only if friction has this share of its square to spare over what holding it will take.
const LEAST_SPARE: f64 = 0.06;
/// It must also be due to stop within this share of the impulse that is left, which is itself an estimate.
const IN_GOOD_TIME: f64 = 0.9;
/// A slip that lasts for unit impulse changes the result by about this share of itself.
const FELT: f64 = 0.15;
/// The spare that is used up for each radian that the cloth's friction turns, with a margin of about four.
const SPARE_PER_TURN: f64 = 6.0;
/// A slip is stopped at once only below this share of the cloth's, so that the cloth's friction hardly turns.
const SLIGHT: f64 = 0.05;
/// After a step that used less than this share of its allowance, the next may be three times as long.
const EASY: f64 = 0.01;
/// About half of an impact.
const FIRST_STEP: f64 = 0.76;
/// The last sliver of an impact is one midpoint step. Assuming this much curvature keeps the sliver short.
const LEAST_CURVATURE: f64 = 0.02;
const STEP_BUDGET: usize = 100_000;

impl Law {
    /// The impulse in which the cushion's slip will stop, if it is sure to within `impulse_left`.
    ///
    /// Under a steady load and equal compliances K the slip s follows a pursuit curve, along which μ|s| - hold·s falls
    /// at the steady rate K (μ² - hold²). The lesser compliance errs on the long side.
    #[inline]
    fn impulse_to_stick(&self, state: &State, rates: &State, drag: DVec2, impulse_left: f64) -> Option<f64> {
        let (slip, hold) = (state.cushion_slip, self.to_hold(drag));
        let spare = self.friction * self.friction - hold.length_squared();
        let impulse = (self.friction * slip.length() - hold.dot(slip)) / (self.softness(drag) * spare);
        // The load changes as the cloth's friction turns.
        let turn = impulse * state.cloth_slip.perp_dot(rates.cloth_slip).abs() / state.cloth_slip.length_squared();
        let needed = (LEAST_SPARE + SPARE_PER_TURN * turn) * self.friction * self.friction;
        (impulse > 0.0 && spare > needed && impulse < IN_GOOD_TIME * impulse_left).then_some(impulse)
    }

    /// The share of the cushion's slip that reaches the result, if it is sure to stop and that share is less than all.
    ///
    /// The impulse that stops a slip is known, so the path that it takes to zero matters only through the work done
    /// and the turn of the cloth's friction meanwhile.
    #[inline]
    fn felt_share(&self, state: &State, rates: &State, drag: DVec2, impulse_left: f64) -> Option<f64> {
        let share =
            self.impulse_to_stick(state, rates, drag, impulse_left)? * (FELT + FELT / state.cloth_slip.length());
        let unloads = self.sin * state.cushion_slip.length() < -self.cos * self.friction * state.cushion_slip.y;

        (share < 1.0 && !unloads).then_some(share)
    }

    /// The compliance of the cushion's slip in y, counting the friction that the change of load adds on the cloth.
    #[inline]
    fn softness(&self, drag: DVec2) -> f64 {
        self.compliance.y + self.coupling.y * self.cos * drag.y
    }

    /// The state after the impulse at the cushion that stops its slip at once.
    #[inline]
    fn stuck(&self, state: &State, drag: DVec2) -> State {
        let slip = state.cushion_slip;
        let y = -slip.y / self.softness(drag);
        let b = drag * (self.cos * y);
        let a = DVec2::new((slip.x + self.coupling.x * b.x) * (-1.0 / 3.5), y);
        let cloth_slip = state.cloth_slip + self.coupling * a + 3.5 * b;
        let heat = -0.5 * (a.dot(slip) + b.dot(state.cloth_slip + cloth_slip));
        State { cushion_slip: DVec2::ZERO, cloth_slip, energy: state.energy + heat * DVec2::Y }
    }

    /// The longest step over which neither slip's direction can run away from the integrator.
    #[inline]
    fn stable_step(&self, state: &State, rates: &State, mode: Mode, stride: f64) -> f64 {
        let limit = |slip: DVec2, rate: DVec2, friction: f64, [shrinking, growing]: [f64; 2]| {
            // Any nearer the edge of stability, and the steps can settle on a tiny false slip.
            let steady = friction * (1.0 / 0.6);
            let stride = if slip.dot(rate) < 0.0 { shrinking } else { growing };
            slip.length_squared() * stride * stride / rate.length_squared().max(steady * steady * stride * stride)
        };
        // These are squares, so that one root serves all.
        let cushion = match mode.cushion {
            Grip::Slides => limit(state.cushion_slip, rates.cushion_slip, self.friction, [stride, CUSHION_STRIDES[1]]),
            Grip::Creeps => (CREEP_STEP * CREEP_STEP).min(CREEP * CREEP / rates.cushion_slip.length_squared()),
            Grip::Sticks => f64::INFINITY,
        };
        let grip = self.cloth_friction * (self.sin + self.friction * self.cos);
        let cloth =
            if mode.cloth_slides { limit(state.cloth_slip, rates.cloth_slip, grip, CLOTH_STRIDES) } else { cushion };
        cushion.min(cloth).sqrt()
    }

    /// The greatest work within a step that ends compression, from the quintic that fits both of its ends.
    fn peak_work(&self, [start, start_rates, end, end_rates]: [&State; 4], step: f64) -> f64 {
        let slopes = [start_rates, end_rates].map(|rates| rates.work() * step);
        let bends = [start_rates, end_rates].map(|rates| 0.5 * self.cos * self.approach(rates) * step * step);
        let value = end.work() - start.work() - slopes[0] - bends[0];
        let (slope, bend) = (slopes[1] - slopes[0] - 2.0 * bends[0], bends[1] - bends[0]);
        let (c3, c4) = (10.0 * value - 4.0 * slope + bend, -15.0 * value + 7.0 * slope - 2.0 * bend);
        let c5 = 6.0 * value - 3.0 * slope + bend;
        let (mut x, mut peak) = (slopes[0] / (slopes[0] - slopes[1]), 0.0);
        for _ in 0..2 {
            let rise = x * (slopes[0] + x * (bends[0] + x * (c3 + x * (c4 + x * c5))));
            let slope = slopes[0] + x * (2.0 * bends[0] + x * (3.0 * c3 + x * (4.0 * c4 + x * 5.0 * c5)));
            let bend = 2.0 * bends[0] + x * (6.0 * c3 + x * (12.0 * c4 + x * 20.0 * c5));
            let shift = if bend < 0.0 { (-slope / bend).max(-x).min(1.0 - x) } else { 0.0 };
            (x, peak) = (x + shift, rise + 0.5 * slope * shift);
        }
        start.work() + peak
    }

    pub(super) fn integrate(
        &self,
        before: &Twist,
        tolerance: f64,
        longest_step: f64,
        mut watch: impl FnMut(Moment),
    ) -> Rebound {
        /// Keeps a prediction finite where friction has all but cancelled the cushion's push.
        const LEAST_SLOWING: f64 = 1e-3;
        let speed = before.velocity.y;
        let (velocity, surface) = (before.velocity / speed, before.surface / speed);
        let start = State {
            cushion_slip: DVec2::new(velocity.x + self.sin * surface.y - self.cos * surface.z, surface.x - self.sin),
            cloth_slip: DVec2::new(velocity.x - surface.y, 1.0 + surface.x),
            energy: DVec2::ZERO,
        };
        // Friction that can unload the cloth may put a kink anywhere.
        let lifts = self.sin < self.cos * self.friction;
        let (kept, two_over_cos) = (1.0 - self.restitution * self.restitution, 2.0 / self.cos);
        let (mut state, mut impulse, mut trial, mut mode) = (start, 0.0, FIRST_STEP, self.mode(&start));
        let mut rates = self.rates(&state, mode);
        // The signed work at which the ball leaves. It is known once compression ends.
        let mut final_work: Option<f64> = None;
        // How fast the rates changed over the last step.
        let mut curvature = f64::INFINITY;
        let mut report = |impulse: f64, state: State, compressing: bool| {
            let stuck = state.cushion_slip.length_squared() <= NO_SLIP * NO_SLIP;
            let state = State { energy: state.energy * speed, ..state } * speed;
            watch(Moment { impulse: impulse * speed, state, compressing, stuck });
        };
        report(impulse, state, true);
        for _ in 0..STEP_BUDGET {
            let (approach, slowing) = (self.approach(&state), (-self.approach(&rates)).max(LEAST_SLOWING));
            // Where the ball would leave if the approach speed kept falling at its present rate.
            let to_speed = slowing * two_over_cos;
            let leaving = match final_work {
                Some(work) => approach * approach + to_speed * (state.work() - work),
                None => (1.0 - kept) * (approach * approach + to_speed * state.work()),
            };
            let impulse_left = (approach + leaving.max(0.0).sqrt()) / slowing;
            let sliver = final_work.is_some() && impulse_left * impulse_left * curvature <= 0.5 * tolerance;
            if sliver || impulse_left.abs() < AT_A_KINK * tolerance {
                state = state + self.rates(&(state + rates * (0.5 * impulse_left)), mode) * impulse_left;
                report(impulse + impulse_left, state, false);
                return self.rebound(before, &start, &state, impulse + impulse_left);
            }
            let (squared, mut drag, mut felt) = (state.cushion_slip.length_squared(), DVec2::ZERO, None);
            if mode.cushion == Grip::Slides && mode.cloth_slides && squared < state.cloth_slip.length_squared() {
                drag = scaled(state.cloth_slip, self.cloth_friction);
                felt = self.felt_share(&state, &rates, drag, impulse_left);
            }
            // Following a dying slip takes ever shorter steps. Once it can no longer be felt, it is stopped at once.
            if felt.is_some_and(|share| share * share * squared < tolerance * tolerance)
                && squared < SLIGHT * SLIGHT * state.cloth_slip.length_squared()
            {
                state = self.stuck(&state, drag);
                (mode, trial, curvature) = (self.mode(&state), f64::INFINITY, f64::INFINITY);
                rates = self.rates(&state, mode);
                if final_work.is_none() && self.approach(&state) <= 0.0 {
                    final_work = Some(kept * state.work());
                }
                continue;
            }
            let last = felt.and_then(|share| LAST_STRIDES.into_iter().find(|(below, _)| share < *below));
            let stride = last.map_or(CUSHION_STRIDES[0], |(_, stride)| stride);
            let stable = self.stable_step(&state, &rates, mode, stride);
            let step = trial.min(stable).min(longest_step).min(impulse_left.abs()).copysign(impulse_left);
            let (next, next_rates, error) = self.step(state, rates, step, mode);
            let next_mode = self.mode(&next);
            let error = match felt {
                Some(share) => State { cushion_slip: share * error.cushion_slip, ..self.stuck(&error, drag) },
                None => error,
            };
            let kinked = lifts || mode.cushion == Grip::Creeps || next_mode.cushion != mode.cushion;
            let weight = if kinked { 1.0 / (AT_A_KINK * tolerance) } else { 1.0 / tolerance };
            let mut excess = error.largest_slip().max(error.work().abs()) * weight;
            if mode.cushion == Grip::Sticks {
                // A step may let go of the cushion only at its very end.
                excess = excess.max(next.cushion_slip.abs().max_element() * (1.0 / NO_SLIP));
            }
            if excess > 1.0 {
                // The fourth root is a shade bolder than the usual fifth, and needs no `pow`.
                trial = step.abs() * (0.8 / excess.sqrt().sqrt()).max(0.2);
                continue;
            }
            if step.abs() >= trial && excess < EASY {
                trial *= 3.0;
            }
            if final_work.is_none() && self.approach(&next) <= 0.0 {
                final_work = Some(kept * self.peak_work([&state, &rates, &next, &next_rates], step));
            }
            if final_work.is_some() {
                curvature =
                    ((next_rates + rates * -1.0).largest_slip() / step.abs()).max(LEAST_CURVATURE / stable.min(1.0));
            }
            rates = if next_mode == mode { next_rates } else { self.rates(&next, next_mode) };
            (state, mode, impulse) = (next, next_mode, impulse + step);
            report(impulse, state, final_work.is_none());
        }
        Rebound { exhausted: true, ..self.rebound(before, &start, &state, impulse) }
    }
}
