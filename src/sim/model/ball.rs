//! A ball's state, and the properties of its body.

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Params, named_enum};

/// Where a ball is and how it moves, in the table's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BallState {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) spin: DVec3,
}

// The public face is arrays, so that a new release of the vector library breaks nobody.
impl BallState {
    /// The centre, m. A ball on the cloth has z equal to its radius.
    pub fn position(&self) -> [f64; 3] {
        self.position.into()
    }

    /// Velocity of the centre, m/s.
    pub fn velocity(&self) -> [f64; 3] {
        self.velocity.into()
    }

    /// Angular velocity, rad/s.
    pub fn spin(&self) -> [f64; 3] {
        self.spin.into()
    }

    pub(crate) fn at_rest(position: DVec3) -> Self {
        Self { position, ..Self::default() }
    }

    pub(crate) fn is_still(&self) -> bool {
        self.velocity == DVec3::ZERO && self.spin == DVec3::ZERO
    }

    #[inline(always)]
    pub(crate) fn is_finite(&self) -> bool {
        (self.position + self.velocity + self.spin).element_sum().is_finite()
    }

    #[inline]
    pub(crate) fn is_on_cloth(&self, radius: f64) -> bool {
        self.position.z <= radius && self.velocity.z == 0.0
    }

    /// Velocity of the ball's lowest point over the cloth, m/s. Zero while rolling.
    #[inline]
    pub(crate) fn slip(&self, radius: f64) -> DVec2 {
        self.velocity.truncate() + radius * self.spin.truncate().perp()
    }
}

named_enum! {
    /// What a ball is doing.
    #[non_exhaustive]
    MotionState {
        /// Slipping over the cloth.
        Sliding = "sliding",
        /// Rolling without slip.
        Rolling = "rolling",
        /// Turning about the vertical, in one place.
        Spinning = "spinning",
        /// Off the cloth.
        Airborne = "airborne",
        /// Still.
        Resting = "resting",
        /// Through a pocket's gate.
        Pocketed = "pocketed",
        /// Over the edge, or knocked down and cleared away.
        OffTable = "off-table",
    }
}

impl MotionState {
    /// Whether the ball is still on the table.
    #[inline]
    pub fn in_play(self) -> bool {
        !matches!(self, Self::Pocketed | Self::OffTable)
    }
}

/// A kind of body that a scene declares. A property left out changes no bit of any result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = super::schema::describe_kind)]
#[serde(deny_unknown_fields, expecting = "a kind like {\"radius\": 0.06}")]
pub struct Kind {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub friction: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fall_speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curve: Option<f64>,
}

/// A ball this near to another, or to a cushion, is frozen to it: a referee would see no gap, m.
pub const FROZEN_GAP: f64 = 1e-4;

/// Everything fixed about one ball: its kind's properties, filled in from the table's constants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub radius: f64,
    pub mass: f64,
    /// The factor on sliding and rolling friction.
    pub friction: f64,
    /// The radius shown to bodies of the same kind.
    pub reach: f64,
    /// Once faster than this the body is down, and leaves play when it stops. Infinite for a ball.
    pub fall_speed: f64,
    /// Share of its roll that the body keeps through a contact.
    pub follow: f64,
    /// Signed strength of the curve law; positive bends to the left.
    pub curve: f64,
    pub kind: Option<usize>,
    /// Cosine and sine of the angle above the centre at which a cushion touches the ball on the cloth.
    pub nose: DVec2,
}

impl Body {
    pub fn new(params: &Params, kind: Option<(usize, &Kind)>) -> Self {
        let own = kind.map_or_else(Kind::default, |(_, kind)| *kind);
        let radius = own.radius.unwrap_or(params.ball.radius);
        let sin = ((params.cushion.nose_height - radius) / radius).clamp(-1.0, 1.0);
        Self {
            radius,
            mass: own.mass.unwrap_or(params.ball.mass),
            friction: own.friction.unwrap_or(1.0),
            reach: own.reach.unwrap_or(radius),
            fall_speed: own.fall_speed.filter(|&speed| speed > 0.0).unwrap_or(f64::INFINITY),
            follow: own.follow.unwrap_or(1.0),
            curve: own.curve.unwrap_or(0.0),
            kind: kind.map(|(index, _)| index),
            nose: DVec2::new((1.0 - sin * sin).sqrt(), sin),
        }
    }

    /// The distance between centres at which two bodies touch.
    #[inline]
    pub fn contact_distance(&self, other: &Self) -> f64 {
        if self.kind == other.kind { self.reach + other.reach } else { self.radius + other.radius }
    }

    /// Moment of inertia of a solid sphere, kg m².
    #[inline]
    pub fn inertia(&self) -> f64 {
        0.4 * self.mass * self.radius * self.radius
    }

    #[inline]
    pub fn translational_energy(&self, state: &BallState) -> f64 {
        0.5 * self.mass * state.velocity.length_squared()
    }

    #[inline]
    pub fn rotational_energy(&self, state: &BallState) -> f64 {
        0.5 * self.inertia() * state.spin.length_squared()
    }

    /// Gravitational energy, measured from a ball on the cloth, J.
    #[inline]
    pub fn potential_energy(&self, state: &BallState, gravity: f64) -> f64 {
        self.mass * gravity * (state.position.z - self.radius)
    }

    #[inline]
    pub fn energy(&self, state: &BallState, gravity: f64) -> f64 {
        self.translational_energy(state) + self.rotational_energy(state) + self.potential_energy(state, gravity)
    }

    /// The state after an impulse, where `twist` is the sum of (unit vector to the contact) × (impulse there).
    #[inline]
    pub fn pushed(&self, state: &BallState, impulse: DVec3, twist: DVec3) -> BallState {
        BallState {
            position: state.position,
            velocity: state.velocity + impulse * (1.0 / self.mass),
            spin: state.spin + twist * (2.5 / (self.mass * self.radius)),
        }
    }
}
