//! Mathavan, Jackson and Parkin (2010): a rigid ball between cushion and cloth, with friction at both.
//!
//! The independent variable `p` is the cushion's normal impulse per unit mass, and all speeds are divided by the
//! approach speed, so slow and grazing impacts need no care. Per unit `p`, `a` is the friction at the cushion, `b`
//! the friction on the cloth and `N` the cloth's normal impulse. With S and C the sine and cosine of the contact
//! angle and k = (1 - 2.5 S, 2.5 - S), the two slips change as
//!
//! ```text
//! cushion' = (3.5 ax + kx bx,  S C + (2.5 + S²) ay + ky by)        N = S - C ay
//! cloth'   = (kx ax + 3.5 bx,  ky ay - C + 3.5 by)
//! ```
//!
//! The four components of slip fix the whole state, so they are what is integrated, and sticking is an exact zero.
//! The paper drops friction at a contact that has stopped slipping. Here it carries whatever keeps it stuck.

use std::ops::{Add, Mul};

use glam::{DVec2, DVec3};

use crate::model::CushionParams;
use crate::physics::{Rebound, Regime, Twist};

/// Estimated error allowed in one smooth step, as a share of the approach speed. The estimate is that of the
/// fourth-order result, and the fifth-order one is kept, so the whole impact stays within 1e-4.
const TOLERANCE: f64 = 1.5e-5;
/// A step across a kink in the friction can be a hundred times worse than its estimate, so it gets this share of that.
const AT_A_KINK: f64 = 0.005;
/// A step may change a shrinking slip by this share of itself. Its direction turns ever faster as it nears zero.
const STRIDE: f64 = 0.5;
/// The same for a cushion slip that is sure to stop, whose own error is then forgotten.
const LAST_STRIDES: f64 = 0.75;
/// The same for a growing slip. Over a longer step the error estimate misses how sharply it turned at the start.
const GROWTH: f64 = 0.7;
/// A slip below this has no direction worth following.
const NO_SLIP: f64 = 1e-5;
/// Below this a slip that friction can barely check is creeping, and its direction is slaved to the load.
const CREEP: f64 = 5e-4;
/// The impulse over which a creeping slip is steered to that direction. Longer means longer steps and more lag.
const CREEP_LAG: f64 = 0.04;
/// A step well inside the stability limit of that steering.
const CREEP_STEP: f64 = 0.8 * CREEP_LAG;
/// A stuck contact's slip is zero but for this much rounding.
const ROUNDING: f64 = 1e-12;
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
/// How much longer the next step may be, after one that used less than this share of its allowance.
const LONGER: [(f64, f64); 2] = [(0.01, 3.0), (0.1, 1.3)];
/// About half of an impact.
const FIRST_STEP: f64 = 0.8;
/// The last sliver of an impact is one midpoint step. Assuming this much curvature keeps the sliver short.
const LEAST_CURVATURE: f64 = 0.02;
const STEP_BUDGET: usize = 100_000;

/// The integrated quantities, or their rates.
#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    pub cushion_slip: DVec2,
    pub cloth_slip: DVec2,
    /// Work done on the cushion so far, and heat made by both frictions.
    energy: DVec2,
}

impl State {
    pub fn work(&self) -> f64 {
        self.energy.x
    }

    /// The largest component of either slip.
    #[inline]
    fn largest_slip(&self) -> f64 {
        self.cushion_slip.abs().max(self.cloth_slip.abs()).max_element()
    }
}

impl Add for State {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            cushion_slip: self.cushion_slip + other.cushion_slip,
            cloth_slip: self.cloth_slip + other.cloth_slip,
            energy: self.energy + other.energy,
        }
    }
}

impl Mul<f64> for State {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self {
            cushion_slip: self.cushion_slip * factor,
            cloth_slip: self.cloth_slip * factor,
            energy: self.energy * factor,
        }
    }
}

/// One point of an impact's history, per unit mass.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub impulse: f64,
    pub state: State,
    pub compressing: bool,
    /// At the cushion.
    pub stuck: bool,
}

/// What the cushion's friction does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Grip {
    Slides,
    Creeps,
    Sticks,
}

/// Which friction law each contact follows for the length of a step.
#[derive(Clone, Copy, PartialEq)]
struct Mode {
    cushion: Grip,
    cloth_slides: bool,
}

/// `vector` scaled to `length`. The root and the quotient do not wait for each other, which shortens every stage.
#[inline(always)]
fn scaled(vector: DVec2, length: f64) -> DVec2 {
    /// Makes the result zero for a zero vector, and is lost in the rounding of any other.
    const TINY: f64 = 1e-200;
    let squared = vector.length_squared() + TINY;
    vector * (length / squared) * squared.sqrt()
}

pub struct Law {
    sin: f64,
    cos: f64,
    restitution: f64,
    friction: f64,
    cloth_friction: f64,
    /// How an impulse at one contact changes the slip at the other: k above.
    coupling: DVec2,
    /// How an impulse at the cushion changes the slip there.
    compliance: DVec2,
    over_one_plus_sin: f64,
}

impl Law {
    pub fn new(cushion: &CushionParams, before: &Twist, tilt: DVec2) -> Self {
        let sin = tilt.y;
        Self {
            sin,
            cos: tilt.x,
            restitution: super::restitution(cushion, before),
            friction: cushion.mathavan.friction,
            cloth_friction: cushion.mathavan.cloth_friction,
            coupling: DVec2::new(1.0 - 2.5 * sin, 2.5 - sin),
            compliance: DVec2::new(3.5, 2.5 + sin * sin),
            over_one_plus_sin: 1.0 / (1.0 + sin),
        }
    }

    pub fn impact(&self, before: &Twist) -> Rebound {
        self.integrate(before, TOLERANCE, f64::INFINITY, |_| {})
    }

    /// The same integration in short steps, with each one kept.
    pub fn history(&self, before: &Twist) -> Vec<Moment> {
        let mut moments = Vec::new();
        self.integrate(before, TOLERANCE / 20.0, 0.01, |moment| moments.push(moment));
        moments
    }

    /// Speed into the cushion. Being linear, it also gives that speed's rate from the state's.
    #[inline]
    fn approach(&self, state: &State) -> f64 {
        (state.cloth_slip.y - state.cushion_slip.y) * self.over_one_plus_sin
    }

    /// The way the cloth's slip would start, if it is zero.
    #[inline]
    fn cloth_drive(&self, friction: DVec2) -> DVec2 {
        self.coupling * friction - self.cos * DVec2::Y
    }

    /// The friction that would keep the cushion's slip as it is. `drag` is -b/N.
    #[inline]
    fn to_hold(&self, drag: DVec2) -> DVec2 {
        let y = self.sin * (self.coupling.y * drag.y - self.cos)
            / (self.compliance.y + self.coupling.y * self.cos * drag.y);
        DVec2::new(self.coupling.x * drag.x * (self.sin - self.cos * y) * (1.0 / 3.5), y)
    }

    /// The cloth's friction over its load, along its slip. With no slip it holds if it can.
    #[inline]
    fn cloth_drag(&self, state: &State, friction: DVec2, slides: bool) -> DVec2 {
        if slides || state.cloth_slip.length_squared() > NO_SLIP * NO_SLIP {
            return scaled(state.cloth_slip, self.cloth_friction);
        }
        let drive = self.cloth_drive(friction);
        let limit = 3.5 * self.cloth_friction * (self.sin - self.cos * friction.y);
        drive * (self.cloth_friction / drive.length().max(limit).max(f64::MIN_POSITIVE))
    }

    #[inline(always)]
    fn rates(&self, state: &State, mode: Mode) -> State {
        let (a, drag) = if mode.cushion == Grip::Slides {
            let a = scaled(state.cushion_slip, -self.friction);
            (a, self.cloth_drag(state, a, mode.cloth_slides))
        } else {
            let drag = self.cloth_drag(state, DVec2::ZERO, mode.cloth_slides);
            let steer = if mode.cushion == Grip::Creeps { state.cushion_slip * (1.0 / CREEP_LAG) } else { DVec2::ZERO };
            ((self.to_hold(drag) - steer).clamp_length_max(self.friction), drag)
        };
        // Where friction would lift the ball off the cloth, the load stays at zero; that keeps the law dissipative.
        let b = drag * -(self.sin - self.cos * a.y).max(0.0);
        State {
            cushion_slip: self.compliance * a + self.coupling * b + self.sin * self.cos * DVec2::Y,
            cloth_slip: self.cloth_drive(a) + 3.5 * b,
            energy: DVec2::new(self.cos * self.approach(state), -a.dot(state.cushion_slip) - b.dot(state.cloth_slip)),
        }
    }

    /// One Dormand–Prince 5(4) step: the new state, its rates, and the error.
    #[inline(always)]
    fn step(&self, y: State, k1: State, h: f64, mode: Mode) -> (State, State, State) {
        let k2 = self.rates(&(y + k1 * (h * 0.2)), mode);
        let k3 = self.rates(&(y + k1 * (h * 0.075) + k2 * (h * 0.225)), mode);
        let k4 =
            self.rates(&(y + k1 * (h * (44.0 / 45.0)) + k2 * (h * (-56.0 / 15.0)) + k3 * (h * (32.0 / 9.0))), mode);
        let y5 = y + k1 * (h * (19372.0 / 6561.0)) + k2 * (h * (-25360.0 / 2187.0)) + k3 * (h * (64448.0 / 6561.0));
        let k5 = self.rates(&(y5 + k4 * (h * (-212.0 / 729.0))), mode);
        let y6 = y + k1 * (h * (9017.0 / 3168.0)) + k2 * (h * (-355.0 / 33.0)) + k3 * (h * (46732.0 / 5247.0));
        let k6 = self.rates(&(y6 + k4 * (h * (49.0 / 176.0)) + k5 * (h * (-5103.0 / 18656.0))), mode);
        let y7 = y + k1 * (h * (35.0 / 384.0)) + k3 * (h * (500.0 / 1113.0)) + k4 * (h * (125.0 / 192.0));
        let next = y7 + k5 * (h * (-2187.0 / 6784.0)) + k6 * (h * (11.0 / 84.0));
        let k7 = self.rates(&next, mode);
        let early = k1 * (71.0 / 57600.0) + k3 * (-71.0 / 16695.0) + k4 * (71.0 / 1920.0);
        let error = early + k5 * (-17253.0 / 339200.0) + k6 * (22.0 / 525.0) + k7 * -0.025;
        (next, k7, error * h)
    }

    /// Chooses the friction laws for the next step.
    #[inline]
    fn mode(&self, state: &State) -> Mode {
        let squared = state.cushion_slip.length_squared();
        let cloth_slides = state.cloth_slip.length_squared() > NO_SLIP * NO_SLIP;
        let hold = || self.to_hold(self.cloth_drag(state, DVec2::ZERO, cloth_slides));
        let creeps = |hold: DVec2| {
            let load = hold.length();
            load > 0.9 * self.friction && -hold.dot(state.cushion_slip) > 0.995 * load * squared.sqrt()
        };
        let cushion = if squared > CREEP * CREEP || (squared > NO_SLIP * NO_SLIP && !creeps(hold())) {
            Grip::Slides
        } else if squared < ROUNDING * ROUNDING && hold().length_squared() < self.friction * self.friction {
            Grip::Sticks
        } else {
            Grip::Creeps
        };
        Mode { cushion, cloth_slides }
    }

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
        let steady = state.cushion_slip.length_squared() < state.cloth_slip.length_squared();
        (share < 1.0 && steady && !unloads).then_some(share)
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
        let limit = |slip: DVec2, rate: DVec2, friction: f64, stride: f64| {
            // Any nearer the edge of stability, and the steps can settle on a tiny false slip.
            let steady = friction * (1.0 / 0.6);
            let stride = if slip.dot(rate) < 0.0 { stride } else { GROWTH };
            slip.length_squared() * stride * stride / rate.length_squared().max(steady * steady * stride * stride)
        };
        // These are squares, so that one root serves all.
        let cushion = match mode.cushion {
            Grip::Slides => limit(state.cushion_slip, rates.cushion_slip, self.friction, stride),
            Grip::Creeps => (CREEP_STEP * CREEP_STEP).min(CREEP * CREEP / rates.cushion_slip.length_squared()),
            Grip::Sticks => f64::INFINITY,
        };
        let grip = self.cloth_friction * (self.sin + self.friction * self.cos);
        let cloth = if mode.cloth_slides { limit(state.cloth_slip, rates.cloth_slip, grip, STRIDE) } else { cushion };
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

    fn integrate(&self, before: &Twist, tolerance: f64, longest_step: f64, mut watch: impl FnMut(Moment)) -> Rebound {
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
        let kept = 1.0 - self.restitution * self.restitution;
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
            let to_speed = 2.0 * slowing / self.cos;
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
            let drag = scaled(state.cloth_slip, self.cloth_friction);
            let both_slide = mode.cushion == Grip::Slides && mode.cloth_slides;
            let felt = if both_slide { self.felt_share(&state, &rates, drag, impulse_left) } else { None };
            // Following a dying slip takes ever shorter steps. Once it can no longer be felt, it is stopped at once.
            let squared = state.cushion_slip.length_squared();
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
            let stable = self.stable_step(&state, &rates, mode, if felt.is_some() { LAST_STRIDES } else { STRIDE });
            let step = trial.min(stable).min(longest_step).min(impulse_left.abs()).copysign(impulse_left);
            let (next, next_rates, error) = self.step(state, rates, step, mode);
            let next_mode = self.mode(&next);
            let error = match felt {
                Some(share) => State { cushion_slip: share * error.cushion_slip, ..self.stuck(&error, drag) },
                None => error,
            };
            let kinked = lifts || mode.cushion == Grip::Creeps || next_mode.cushion != mode.cushion;
            let allowed = if kinked { AT_A_KINK * tolerance } else { tolerance };
            let mut excess = error.largest_slip().max(error.work().abs()) / allowed;
            if mode.cushion == Grip::Sticks {
                // A step may let go of the cushion only at its very end.
                excess = excess.max(next.cushion_slip.abs().max_element() * (1.0 / NO_SLIP));
            }
            if excess > 1.0 {
                // The fourth root is a shade bolder than the usual fifth, and needs no `pow`.
                trial = step.abs() * (0.8 / excess.sqrt().sqrt()).max(0.2);
                continue;
            }
            if step.abs() >= trial {
                trial *= LONGER.iter().find(|(below, _)| excess < *below).map_or(1.0, |(_, growth)| *growth);
            }
            if final_work.is_none() && self.approach(&next) <= 0.0 {
                final_work = Some(kept * self.peak_work([&state, &rates, &next, &next_rates], step));
            }
            curvature =
                ((next_rates + rates * -1.0).largest_slip() / step.abs()).max(LEAST_CURVATURE / stable.min(1.0));
            rates = if next_mode == mode { next_rates } else { self.rates(&next, next_mode) };
            (state, mode, impulse) = (next, next_mode, impulse + step);
            report(impulse, state, final_work.is_none());
        }
        Rebound { exhausted: true, ..self.rebound(before, &start, &state, impulse) }
    }

    /// Recovers the friction impulses from the change in slip, and the ball's motion from those.
    fn rebound(&self, before: &Twist, start: &State, end: &State, impulse: f64) -> Rebound {
        let cushion = end.cushion_slip - start.cushion_slip - self.sin * self.cos * impulse * DVec2::Y;
        let cloth = end.cloth_slip - start.cloth_slip + self.cos * impulse * DVec2::Y;
        let determinant = 3.5 * self.compliance - self.coupling * self.coupling;
        let a = (3.5 * cushion - self.coupling * cloth) / determinant;
        let b = (self.compliance * cloth - self.coupling * cushion) / determinant;
        let speed = before.velocity.y;
        let change = Twist {
            velocity: speed * DVec3::new(a.x + b.x, b.y - self.sin * a.y - self.cos * impulse, 0.0),
            surface: 2.5 * speed * DVec3::new(a.y + b.y, self.sin * a.x - b.x, -self.cos * a.x),
        };
        // An impact that loses next to nothing could gain from the integrator's error. It is then cut short by that
        // tiny share, at the point where its energy is what it was.
        let taken = -before.velocity.dot(change.velocity) - 0.4 * before.surface.dot(change.surface);
        let share = (taken / change.energy()).clamp(0.0, 1.0);
        Rebound {
            after: Twist {
                velocity: before.velocity + share * change.velocity,
                surface: before.surface + share * change.surface,
            },
            normal_impulse: impulse * speed,
            tangential_impulse: a.length() * speed,
            loss: end.energy.element_sum().max(0.0) * speed * speed,
            regime: Some(if end.cushion_slip.length() > NO_SLIP { Regime::Slip } else { Regime::Stick }),
            exhausted: false,
        }
    }
}
