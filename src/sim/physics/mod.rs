//! The laws, one to a file, as pure functions. `docs/physics.md` gives their sources.

pub mod ball_ball;
pub mod cloth;
pub mod cue;
pub mod curve;
pub mod cushion;
pub mod rigid;
pub mod slate;
pub mod tipping;

use glam::DVec3;

use crate::sim::model::Regime;

/// A ball's velocity and spin in one unit: `surface` is the radius times the angular velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    pub velocity: DVec3,
    pub surface: DVec3,
}

impl Twist {
    /// The velocity at which the ball will roll, once the cloth has stopped its slip.
    pub fn once_rolling(&self) -> DVec3 {
        (5.0 * self.velocity + 2.0 * self.surface.cross(DVec3::Z)) / 7.0
    }

    #[inline]
    pub fn scaled(&self, factor: f64) -> Self {
        Self { velocity: self.velocity * factor, surface: self.surface * factor }
    }

    /// The motion that is `share` of the way from this one to `other`.
    #[inline]
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        Self {
            velocity: self.velocity + share * (other.velocity - self.velocity),
            surface: self.surface + share * (other.surface - self.surface),
        }
    }

    /// Kinetic energy per unit mass.
    pub fn energy(&self) -> f64 {
        0.5 * self.velocity.length_squared() + 0.2 * self.surface.length_squared()
    }
}

/// What an impact on a fixed surface did to a ball. Impulses and loss are per unit mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rebound {
    pub after: Twist,
    pub normal_impulse: f64,
    pub tangential_impulse: f64,
    /// The energy lost, from the work of the contact's own forces. Only the compliant model uses the change in energy.
    pub loss: f64,
    pub regime: Option<Regime>,
    /// The law's integrator ran out of steps, and `after` is only as far as it got.
    pub exhausted: bool,
}

impl Rebound {
    /// The rebound of a ball that gets no impulse at all.
    pub fn untouched(ball: &Twist) -> Self {
        Self { after: *ball, ..Self::default() }
    }

    /// A weighted mean of two rebounds. Energy is convex, so the mean has less than theirs, and the rest is lost.
    pub fn mixed_with(&self, other: &Self, share_of_other: f64) -> Self {
        let mean = |own: f64, other: f64| own + share_of_other * (other - own);
        let spread = Twist {
            velocity: other.after.velocity - self.after.velocity,
            surface: other.after.surface - self.after.surface,
        };
        Self {
            after: self.after.towards(&other.after, share_of_other),
            normal_impulse: mean(self.normal_impulse, other.normal_impulse),
            tangential_impulse: mean(self.tangential_impulse, other.tangential_impulse),
            loss: mean(self.loss, other.loss) + share_of_other * (1.0 - share_of_other) * spread.energy(),
            regime: if share_of_other < 0.5 { self.regime.or(other.regime) } else { other.regime.or(self.regime) },
            exhausted: self.exhausted || other.exhausted,
        }
    }
}

/// One over the mass that a sphere's surface shows to a tangential impulse, times the sphere's mass.
const TANGENTIAL_COMPLIANCE: f64 = 3.5;
