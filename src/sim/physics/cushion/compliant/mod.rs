//! A cushion that gives: the ball sinks into rubber, drags it, and is thrown back by it.
//!
//! The rubber is a Hertz spring along the contact's normal, and two shear springs across it: along the rail, and down
//! its face. With depth d, shear u, stiffness k = 1.5 H √d and the shear springs' shares A of that stiffness,
//!
//! ```text
//! pressure  P = H d^1.5 (1 + α d'), never below zero
//! shear     f = k A (u + τ u'),     with u' = -g while the surfaces stick
//! drag      g = slip + κ d' (down the face)
//! normal    N = P - κ (f down the face),    and |f| ≤ μ N
//! ```
//!
//! The coupling κ is the nose folding down as it is pressed in. It appears in g and in N alike, so it does no work.
//! Every other term only loses energy: the dampers, the slider, the patch's rim as it grips and lets go, the patch's
//! friction against twist, and the cloth. The slate carries what the nose pushes down, and does not throw it back.

mod ball;
mod inputs;
mod integrate;

use glam::DVec2;

use super::Integrated;
use super::contact::NoseContact;
use crate::sim::math::lanes::{Mask, OneLane, Real};
use crate::sim::math::{exp, log};
use crate::sim::model::{CushionParams, Regime};
use crate::sim::physics::{Rebound, Twist};
use ball::LaneTwist;
use inputs::HERTZ_TIME;
use integrate::CompliantEquations;

pub use inputs::CompliantImpact;

/// Steps in an undamped impact on soft shear springs.
const STEPS: f64 = 24.0;
/// Steps in such an impact, when it is to be plotted.
const PLOT_STEPS: f64 = 192.0;
/// Damping is not taken to change beyond this approach speed, m/s, since few impacts were measured there.
const MAX_MEASURED_SPEED: f64 = 4.0;

/// The contact at one moment. Forces are per unit mass.
#[derive(Clone, Copy, Debug)]
pub struct CompliantInstant {
    /// Time since the first touch, s.
    pub time: f64,
    /// How far the ball has sunk into the rubber, m.
    pub depth: f64,
    pub normal_force: f64,
    /// The shear force along the rail, and down its face.
    pub shear_force: DVec2,
    /// The velocity of the ball's surface along the rail, and down its face, m/s.
    pub slip: DVec2,
    pub stuck: bool,
}

/// All the lanes' balls are on the cloth, or none.
impl Integrated for CompliantImpact {
    #[inline(always)]
    fn rebounds<R: Real>(lanes: R, impacts: &[&Self], rebounds: &mut [Rebound]) {
        let impact_in = |lane: usize| impacts[lane];
        let start = LaneTwist::gather(lanes, |lane| impact_in(lane).start());
        let departure = CompliantEquations::of(lanes, STEPS, impact_in).integrate(start, |_, _, _, _| {});
        for (lane, (impact, rebound)) in impacts.iter().zip(rebounds).enumerate() {
            let start = start.lane(lane);
            let end = departure.ball.lane(lane);
            let share = share_without_gain(&start, &end);
            let after = start.towards(&end, share).scaled(impact.approach);
            *rebound = Rebound {
                after,
                normal_impulse: share * departure.normal_impulse.lane(lane) * impact.approach,
                tangential_impulse: share * departure.shear_impulse.lane(lane).length() * impact.approach,
                loss: (impact.before.energy() - after.energy()).max(0.0),
                regime: Some(if departure.has_stuck.is_set(lane) { Regime::Stick } else { Regime::Slip }),
                exhausted: false,
            };
        }
    }
}

impl CompliantImpact {
    /// `before` must be closing on the cushion.
    pub fn new(cushion: &CushionParams, before: &Twist, contact: &NoseContact) -> Self {
        let NoseContact { radius, tilt, on_cloth } = *contact;
        let constants = &cushion.compliant;
        let approach = -super::contact::normal(tilt).dot(before.velocity);
        let log_approach = log(approach);
        let time_unit = constants.contact_time / HERTZ_TIME * exp(-0.2 * log_approach);
        let damping = constants.damping * exp(constants.damping_power * log_approach.min(log(MAX_MEASURED_SPEED)));
        Self {
            before: *before,
            approach,
            time_unit,
            length_unit: approach * time_unit / radius,
            tilt,
            on_cloth,
            damping: damping.min(constants.damping_limit),
            friction: constants.friction,
            shear_stiffness: DVec2::new(constants.along_stiffness, constants.down_stiffness),
            shear_time: constants.shear_damping * HERTZ_TIME,
            coupling: constants.coupling,
            // Cloth grips less as the load on it grows.
            cloth_friction: constants.cloth_friction * 2.0 / (1.0 + approach),
        }
    }

    /// The integration in short steps, with each one kept.
    pub fn history(&self) -> Vec<CompliantInstant> {
        let lanes = OneLane(0.0);
        let force_unit = self.approach / self.time_unit;
        let mut moments = Vec::new();
        let start = LaneTwist::gather(lanes, |_| self.start());
        CompliantEquations::of(lanes, PLOT_STEPS, |_| self).integrate(
            start,
            |time, rubber, contact_velocity, force| {
                moments.push(CompliantInstant {
                    time: time.0 * self.time_unit,
                    depth: rubber.depth.0 * self.approach * self.time_unit,
                    normal_force: force.normal.0 * force_unit,
                    shear_force: force.shear.lane(0) * force_unit,
                    slip: contact_velocity.slip.lane(0) * self.approach,
                    stuck: force.stuck,
                });
            },
        );
        moments
    }

    #[inline(always)]
    fn start(&self) -> Twist {
        self.before.scaled(1.0 / self.approach)
    }

    /// The length of a step. Stiffer springs need shorter ones. So do heavy damping, a strong grip, and a ball that may
    /// wedge under the nose.
    #[inline(always)]
    fn step(&self, steps: f64) -> f64 {
        /// The usual steps are enough up to this friction.
        const EASY_FRICTION: f64 = 0.3;
        /// The usual steps are enough up to this sum of the friction and the sine of the contact's angle.
        const EASY_WEDGE: f64 = 0.6;
        /// The usual steps are enough up to this friction on the cloth, which only a slow impact passes.
        const EASY_CLOTH_FRICTION: f64 = 0.62;
        let shear = self.shear_stiffness.max_element() * (1.0 + self.shear_time);
        let wedging = 1.0 + 10.0 * (self.tilt.y + self.friction - EASY_WEDGE);
        let grip = (self.friction / EASY_FRICTION).max(self.cloth_friction / EASY_CLOTH_FRICTION);
        HERTZ_TIME / (steps * shear.max(wedging).max(grip).max(self.damping).max(1.0))
    }
}

/// The share of the impulses that gains no energy, which exists as energy is convex in them. The law itself gains none,
/// but with next to no damping the steps' error might.
fn share_without_gain(before: &Twist, after: &Twist) -> f64 {
    let gain = after.energy() - before.energy();
    if gain <= 0.0 {
        return 1.0;
    }
    let change = Twist { velocity: after.velocity - before.velocity, surface: after.surface - before.surface };
    (1.0 - gain / change.energy()).max(0.0)
}
