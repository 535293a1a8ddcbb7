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
//! The paper drops friction at a contact that has stopped slipping. Here it carries whatever keeps it stuck. Where
//! friction would lift the ball off the cloth, N stays at zero, which keeps the law dissipative.

mod dying_slip;
mod ending;
mod equations;
mod inputs;
mod integrate;
mod state;
mod step_limits;
#[cfg(test)]
mod tests;

use glam::{DVec2, DVec3};

use super::Integrated;
use crate::sim::math::lanes::{Mask, OneLane, Real, Vector};
use crate::sim::model::{CushionParams, Regime};
use crate::sim::physics::{Rebound, Twist};
use equations::MathavanEquations;
use inputs::NO_SLIP;
use integrate::{Accuracy, Integration};
use state::SlipState;

pub use inputs::MathavanImpact;

/// The accuracy of a simulation. The tolerance is on the fourth-order result, and the fifth-order one is kept.
const RUN_ACCURACY: Accuracy = Accuracy { tolerance: 1.5e-5, max_step: f64::INFINITY };
const PLOT_ACCURACY: Accuracy = Accuracy { tolerance: RUN_ACCURACY.tolerance / 20.0, max_step: 0.01 };

/// One point of an impact's history, per unit mass.
#[derive(Clone, Copy, Debug)]
pub struct MathavanInstant {
    pub impulse: f64,
    pub cushion_slip: DVec2,
    pub cloth_slip: DVec2,
    /// The work done on the cushion so far.
    pub work: f64,
    pub compressing: bool,
    /// Whether the contact with the cushion sticks.
    pub stuck: bool,
}

pub(super) fn restitution(cushion: &CushionParams, before: &Twist) -> f64 {
    super::contact::falling_restitution(cushion.mathavan.restitution, cushion.mathavan.restitution_fall, before)
}

impl Integrated for MathavanImpact {
    #[inline(always)]
    fn rebounds<R: Real>(lanes: R, impacts: &[&Self], rebounds: &mut [Rebound]) {
        Self::integrate(lanes, impacts, RUN_ACCURACY, rebounds);
    }
}

impl MathavanImpact {
    #[inline]
    pub fn new(cushion: &CushionParams, before: &Twist, tilt: DVec2) -> Self {
        let DVec2 { x: cos, y: sin } = tilt;
        let along = before.velocity.x / before.velocity.y;
        let surface = before.surface / before.velocity.y;
        Self {
            before: *before,
            cushion_slip: DVec2::new(along + sin * surface.y - cos * surface.z, surface.x - sin),
            cloth_slip: DVec2::new(along - surface.y, 1.0 + surface.x),
            tilt,
            restitution: restitution(cushion, before),
            friction: cushion.mathavan.friction,
            cloth_friction: cushion.mathavan.cloth_friction,
        }
    }

    /// The integration in short steps, with each one kept.
    pub fn history(&self) -> Vec<MathavanInstant> {
        let speed = self.before.velocity.y;
        let moment = |Integration { state, impulse, compressing, .. }: &Integration<OneLane>| MathavanInstant {
            impulse: impulse.0 * speed,
            cushion_slip: state.cushion_slip.lane(0) * speed,
            cloth_slip: state.cloth_slip.lane(0) * speed,
            work: state.work.0 * speed * speed,
            compressing: *compressing,
            stuck: state.cushion_slip.length().0 <= NO_SLIP,
        };
        let mut moments = Vec::new();
        let (equations, start) = Self::start(OneLane(0.0), &[self]);
        let mut integration = Integration::new(equations, start, PLOT_ACCURACY);
        integration.finish(|integration| moments.push(moment(integration)));
        moments.push(moment(&integration));
        moments.dedup_by_key(|moment| moment.impulse);
        moments
    }

    /// The square of the cushion's slip at the start. How soon that slip stops decides most of the steps.
    #[inline]
    pub fn slip_squared(&self) -> f64 {
        self.cushion_slip.length_squared()
    }

    #[inline(always)]
    fn integrate<R: Real>(lanes: R, impacts: &[&Self], accuracy: Accuracy, rebounds: &mut [Rebound]) {
        let (equations, start) = Self::start(lanes, impacts);
        let mut integration = Integration::new(equations, start, accuracy);
        integration.finish(|_| {});
        let Integration { state, impulse, is_active, .. } = integration;
        let change = state + start * lanes.splat(-1.0);
        let slips = state.cushion_slip.length_squared().is_above(NO_SLIP * NO_SLIP);
        for (lane, (impact, rebound)) in impacts.iter().zip(rebounds).enumerate() {
            let speed = impact.before.velocity.y;
            *rebound = Rebound {
                loss: (state.work + state.heat).lane(lane).max(0.0) * speed * speed,
                regime: Some(if slips.is_set(lane) { Regime::Slip } else { Regime::Stick }),
                exhausted: is_active.is_set(lane),
                ..impact.motion_after(change.cushion_slip.lane(lane), change.cloth_slip.lane(lane), impulse.lane(lane))
            };
        }
    }

    /// The equations, and the state as each ball arrives.
    #[inline(always)]
    fn start<R: Real>(lanes: R, impacts: &[&Self]) -> (MathavanEquations<R>, SlipState<R>) {
        let state = SlipState {
            cushion_slip: Vector::gather(lanes, |lane| impacts[lane].cushion_slip),
            cloth_slip: Vector::gather(lanes, |lane| impacts[lane].cloth_slip),
            work: lanes.splat(0.0),
            heat: lanes.splat(0.0),
        };
        (MathavanEquations::of(lanes, |lane| impacts[lane]), state)
    }

    /// Recovers the friction impulses from the change in each slip, and the ball's motion from those.
    #[inline(always)]
    fn motion_after(&self, cushion_change: DVec2, cloth_change: DVec2, impulse: f64) -> Rebound {
        let DVec2 { x: cos, y: sin } = self.tilt;
        let coupling = DVec2::new(1.0 - 2.5 * sin, 2.5 - sin);
        let compliance = DVec2::new(3.5, 2.5 + sin * sin);
        let cushion = cushion_change - sin * cos * impulse * DVec2::Y;
        let cloth = cloth_change + cos * impulse * DVec2::Y;
        let over_determinant = (3.5 * compliance - coupling * coupling).recip();
        let a = (3.5 * cushion - coupling * cloth) * over_determinant;
        let b = (compliance * cloth - coupling * cushion) * over_determinant;

        let before = &self.before;
        let speed = before.velocity.y;
        let change = Twist {
            velocity: speed * DVec3::new(a.x + b.x, b.y - sin * a.y - cos * impulse, 0.0),
            surface: 2.5 * speed * DVec3::new(a.y + b.y, sin * a.x - b.x, -cos * a.x),
        };
        // An impact that loses next to nothing could gain from the integrator's error. It is then cut short by that
        // tiny share, at the point where its energy is what it was.
        let taken = -before.velocity.dot(change.velocity) - 0.4 * before.surface.dot(change.surface);
        let share = if taken < change.energy() { (taken / change.energy()).max(0.0) } else { 1.0 };
        Rebound {
            after: Twist {
                velocity: before.velocity + share * change.velocity,
                surface: before.surface + share * change.surface,
            },
            normal_impulse: impulse * speed,
            tangential_impulse: a.length() * speed,
            ..Rebound::default()
        }
    }
}
