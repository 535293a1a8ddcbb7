//! The cushion laws. All work in the rail's frame: x along the cushion, y into it, z up.

pub mod compliant;
mod damped;
mod give;
pub mod mathavan;
pub mod stronge;
mod support;
mod together;

use glam::{DVec2, DVec3};

use super::{Rebound, Twist, rigid};
use crate::sim::model::{BallState, Body, CushionModel, CushionParams};
pub use support::Support;
pub use together::{Integrated, Queue};

/// The rail's frame, as seen from the table's.
#[derive(Clone, Copy, Debug)]
pub struct RailFrame {
    along: DVec2,
}

impl RailFrame {
    /// `outward` points from the cushion to the ball.
    #[inline]
    pub fn facing(outward: DVec2) -> Self {
        Self { along: outward.perp() }
    }

    #[inline]
    pub fn enter(&self, ball: &BallState, radius: f64) -> Twist {
        let turn = |vector: DVec3| (self.along * DVec2::new(1.0, -1.0)).rotate(vector.truncate()).extend(vector.z);
        Twist { velocity: turn(ball.velocity), surface: turn(ball.spin) * radius }
    }

    #[inline]
    pub fn leave(&self, twist: &Twist, position: DVec3, radius: f64) -> BallState {
        let turn = |vector: DVec3| self.along.rotate(vector.truncate()).extend(vector.z);
        BallState { position, velocity: turn(twist.velocity), spin: turn(twist.surface) * (1.0 / radius) }
    }
}

/// The normal from nose to centre, given the cosine and sine of the contact's angle above the centre.
#[inline]
pub fn normal(tilt: DVec2) -> DVec3 {
    DVec3::new(0.0, -tilt.x, -tilt.y)
}

/// Where the nose meets a ball.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The ball's, m.
    pub radius: f64,
    /// Cosine and sine of the contact's angle above the centre.
    pub tilt: DVec2,
    pub on_cloth: bool,
}

impl Contact {
    #[inline]
    pub fn on_cloth(body: &Body) -> Self {
        Self { radius: body.radius, tilt: body.nose, on_cloth: true }
    }
}

/// A restitution that falls in proportion to the approach speed.
fn falling_restitution(at_rest: f64, fall: f64, before: &Twist) -> f64 {
    (at_rest - fall * before.velocity.y.max(0.0)).max(0.0)
}

/// The chosen model's friction between ball and cushion.
pub fn friction(cushion: &CushionParams) -> f64 {
    match cushion.model {
        CushionModel::Mathavan => cushion.mathavan.friction,
        CushionModel::Stronge => cushion.stronge.friction,
        CushionModel::Han => cushion.han.friction,
        CushionModel::Damped => 0.0,
        CushionModel::Compliant => cushion.compliant.friction,
    }
}

/// One model's impact, as its authors state it. [`Support`] adds the slate's part.
pub fn impact(cushion: &CushionParams, before: &Twist, contact: &Contact) -> Rebound {
    with_allowances(cushion, before, contact, by_the_model(cushion, before, contact))
}

/// Adds to a model's rebound what a contact at one point leaves out.
#[inline]
pub fn with_allowances(cushion: &CushionParams, before: &Twist, contact: &Contact, mut rebound: Rebound) -> Rebound {
    if (cushion.spring_back > 0.0 || cushion.twist_friction > 0.0) && cushion.model.touches_at_a_point() {
        give::apply(cushion, before, contact.tilt, &mut rebound);
    }
    rebound
}

/// A model that assumes the cloth gives way to the rigid impact for a ball in the air.
fn by_the_model(cushion: &CushionParams, before: &Twist, contact: &Contact) -> Rebound {
    let Contact { tilt, on_cloth, .. } = *contact;
    let rigid = |restitution: f64| rigid::impact(before, normal(tilt), restitution, friction(cushion));
    match cushion.model {
        CushionModel::Mathavan if on_cloth => mathavan::Impact::new(cushion, before, tilt).rebound(),
        CushionModel::Mathavan => rigid(mathavan::restitution(cushion, before)),
        CushionModel::Stronge => stronge::Impact::new(cushion, before, tilt).rebound(),
        // Han (2005) in Kiefl's corrected form: a rigid impact, after which the slate takes the vertical velocity.
        CushionModel::Han if on_cloth => {
            let mut rebound = rigid(cushion.han.restitution);
            let vertical = std::mem::take(&mut rebound.after.velocity.z);
            rebound.loss += 0.5 * vertical * vertical;
            rebound
        }
        CushionModel::Han => rigid(cushion.han.restitution),
        CushionModel::Damped if on_cloth => damped::impact(cushion, before),
        CushionModel::Damped => rigid(damped::restitution(cushion, before)),
        CushionModel::Compliant if normal(tilt).dot(before.velocity) >= 0.0 => Rebound::untouched(before),
        CushionModel::Compliant => compliant::Impact::new(cushion, before, contact).rebound(),
    }
}
