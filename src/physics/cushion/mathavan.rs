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

/// Error allowed in one step, as a share of the approach speed. Steps that cross between stick and slip can be a
/// hundred times worse than their estimate, and the whole impact must stay within 1e-4.
const TOLERANCE: f64 = 3e-7;
/// A slip below this has no direction worth following.
const NO_SLIP: f64 = 1e-5;
/// Below this a slip that friction can barely check is creeping, and its direction is slaved to the load.
const CREEP: f64 = 1e-3;
/// The impulse over which a creeping slip is steered to that direction. Longer means longer steps and more lag.
const CREEP_LAG: f64 = 0.06;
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

/// Which friction law each contact follows for the length of a step.
#[derive(Clone, Copy, PartialEq)]
struct Mode {
    cushion_slides: bool,
    cloth_slides: bool,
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
        self.integrate(before, TOLERANCE / 3.0, 0.01, |moment| moments.push(moment));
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
        let speed = state.cloth_slip.length();
        if speed > if slides { 0.0 } else { NO_SLIP } {
            return state.cloth_slip * (self.cloth_friction / speed);
        }
        let drive = self.cloth_drive(friction);
        let limit = 3.5 * self.cloth_friction * (self.sin - self.cos * friction.y);
        drive * (self.cloth_friction / drive.length().max(limit).max(f64::MIN_POSITIVE))
    }

    #[inline(always)]
    fn rates(&self, state: &State, mode: Mode) -> State {
        let (a, drag) = if mode.cushion_slides {
            let a = state.cushion_slip * (-self.friction / (state.cushion_slip.length() + f64::MIN_POSITIVE));
            (a, self.cloth_drag(state, a, mode.cloth_slides))
        } else {
            let drag = self.cloth_drag(state, DVec2::ZERO, mode.cloth_slides);
            ((self.to_hold(drag) - state.cushion_slip * (1.0 / CREEP_LAG)).clamp_length_max(self.friction), drag)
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
    fn step(&self, y: State, k1: State, h: f64, mode: Mode) -> (State, State, f64) {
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
        (next, k7, h * error.cushion_slip.abs().max(error.cloth_slip.abs()).max_element().max(error.work().abs()))
    }

    /// Chooses the friction laws for the next step.
    fn mode(&self, state: &State) -> Mode {
        let speed = state.cushion_slip.length();
        let cloth_slides = state.cloth_slip.length_squared() > NO_SLIP * NO_SLIP;
        let creeps = || {
            let hold = self.to_hold(self.cloth_drag(state, DVec2::ZERO, cloth_slides));
            let load = hold.length();
            load > 0.9 * self.friction && -hold.dot(state.cushion_slip) > 0.995 * load * speed
        };
        Mode { cushion_slides: speed > NO_SLIP && (speed > CREEP || !creeps()), cloth_slides }
    }

    /// The state once the cushion's slip has stopped, if it is certain to stop soon.
    ///
    /// Following a dying slip takes ever shorter steps, since its direction turns ever faster. But the impulse that
    /// stops it is known, and giving it a little early only shifts the work by the slip times the impulse skipped.
    fn stuck_early(&self, state: &State, rates: &State, impulse_left: f64, tolerance: f64) -> Option<State> {
        let slip = state.cushion_slip;
        let closing = -slip.dot(rates.cushion_slip);
        let (speed, impulse_to_stop) = (slip.length(), slip.length_squared() / closing);
        if closing <= 0.0 || speed * impulse_to_stop > 20.0 * tolerance || 2.0 * impulse_to_stop > impulse_left {
            return None;
        }
        let drag = self.cloth_drag(state, DVec2::ZERO, true);
        let lifts = self.sin < self.cos * self.friction * -slip.y / speed;
        if lifts || speed > 0.05 * state.cloth_slip.length() || self.to_hold(drag).length() > 0.97 * self.friction {
            return None;
        }
        let y = -slip.y / (self.compliance.y + self.coupling.y * self.cos * drag.y);
        let b = drag * (self.cos * y);
        let a = DVec2::new(-(slip.x + self.coupling.x * b.x) / 3.5, y);
        let cloth_slip = state.cloth_slip + self.coupling * a + 3.5 * b;
        let heat = -0.5 * (a.dot(slip) + b.dot(state.cloth_slip + cloth_slip));
        Some(State { cushion_slip: DVec2::ZERO, cloth_slip, energy: state.energy + heat * DVec2::Y })
    }

    /// The longest step over which neither slip's direction can run away from the integrator.
    fn stable_step(&self, state: &State, rates: &State, mode: Mode) -> f64 {
        let limit = |slip: DVec2, rate: DVec2, friction: f64| {
            let (speed, closing) = (slip.length(), -slip.dot(rate));
            let short_of_zero = if closing > 0.0 { 0.8 * speed * speed / closing } else { f64::INFINITY };
            // Any nearer the edge of stability, and the steps can settle on a tiny false slip.
            (0.6 * speed / friction).min(short_of_zero)
        };
        let cushion = if mode.cushion_slides {
            limit(state.cushion_slip, rates.cushion_slip, self.friction)
        } else if state.cushion_slip.length_squared() > 1e-24 || rates.cushion_slip.length_squared() > 1e-24 {
            (0.8 * CREEP_LAG).min(CREEP / rates.cushion_slip.length())
        } else {
            f64::INFINITY
        };
        let grip = self.cloth_friction * (self.sin + self.friction * self.cos);
        if mode.cloth_slides { cushion.min(limit(state.cloth_slip, rates.cloth_slip, grip)) } else { cushion }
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
        let (mut state, mut impulse, mut trial, mut mode) = (start, 0.0, 1.0_f64, self.mode(&start));
        let mut rates = self.rates(&state, mode);
        // The signed work at which the ball leaves. It is known once compression ends.
        let mut final_work: Option<f64> = None;
        let mut report = |impulse: f64, state: State, compressing: bool| {
            let stuck = state.cushion_slip.length_squared() <= NO_SLIP * NO_SLIP;
            let state = State { energy: state.energy * speed, ..state } * speed;
            watch(Moment { impulse: impulse * speed, state, compressing, stuck });
        };
        report(impulse, state, true);
        for _ in 0..STEP_BUDGET {
            let (approach, slowing) = (self.approach(&state), (-self.approach(&rates)).max(LEAST_SLOWING));
            let stable = self.stable_step(&state, &rates, mode);
            // The work at which the approach speed would pass, or did pass, through zero.
            let peak = state.work() + 0.5 * self.cos * approach * approach / slowing;
            if final_work.is_none() && approach < 0.005 * slowing * stable.min(1.0) {
                final_work = Some((1.0 - self.restitution * self.restitution) * peak);
            }
            let to_end = |work: f64| (approach + (2.0 * slowing * (peak - work).max(0.0) / self.cos).sqrt()) / slowing;
            let impulse_left = to_end(final_work.unwrap_or(peak));
            if final_work.is_some() && impulse_left * impulse_left < tolerance * stable.min(1.0) {
                let bend = DVec2::new(-0.5 * self.cos * slowing * impulse_left * impulse_left, 0.0);
                state = state + rates * impulse_left + State { energy: bend, ..State::default() };
                report(impulse + impulse_left, state, false);
                return self.rebound(before, &start, &state, impulse + impulse_left);
            }
            let in_all = final_work.map_or(impulse_left + 0.5 * self.restitution * impulse, |_| impulse_left);
            if let Some(stuck) =
                mode.cushion_slides.then(|| self.stuck_early(&state, &rates, in_all, tolerance)).flatten()
            {
                (state, mode, trial) = (stuck, self.mode(&stuck), 1.0);
                rates = self.rates(&state, mode);
                continue;
            }
            let step = trial.min(stable).min(longest_step).min(impulse_left.abs()).copysign(impulse_left);
            let (next, next_rates, error) = self.step(state, rates, step, mode);
            // The fourth root is a shade bolder than the usual fifth, and needs no `pow`.
            let allowed = step.abs() * (0.8 * (tolerance / error).sqrt().sqrt()).clamp(0.2, 5.0);
            trial = if error <= tolerance && step.abs() < trial { allowed.max(trial) } else { allowed };
            if error <= tolerance {
                let next_mode = self.mode(&next);
                rates = if next_mode == mode { next_rates } else { self.rates(&next, next_mode) };
                (state, mode, impulse) = (next, next_mode, impulse + step);
                report(impulse, state, final_work.is_none());
            }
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
