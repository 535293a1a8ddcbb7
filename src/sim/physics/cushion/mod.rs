//! The cushion laws. All work in the rail's frame: x along the cushion, y into it, z up.

mod allowances;
pub mod compliant;
mod contact;
mod damped;
mod integrated;
pub mod mathavan;
mod queue;
pub mod stronge;
mod support;

use super::{Rebound, Twist, rigid};
use crate::sim::model::{CushionModel, CushionParams};
use compliant::CompliantImpact;
pub use contact::{NoseContact, RailFrame, normal};
pub use integrated::Integrated;
use mathavan::MathavanImpact;
pub use queue::ImpactQueue;
pub use support::SlateSupport;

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

/// One model's impact, as its authors state it. [`SlateSupport`] adds the slate's part.
#[inline]
pub fn impact(cushion: &CushionParams, before: &Twist, contact: &NoseContact) -> Rebound {
    with_allowances(cushion, before, contact, model_rebound(cushion, before, contact))
}

/// Adds to a model's rebound what a contact at one point leaves out.
#[inline]
pub fn with_allowances(
    cushion: &CushionParams,
    before: &Twist,
    contact: &NoseContact,
    mut rebound: Rebound,
) -> Rebound {
    if (cushion.spring_back > 0.0 || cushion.twist_friction > 0.0) && cushion.model.touches_at_a_point() {
        allowances::apply(cushion, before, contact.tilt, &mut rebound);
    }
    rebound
}

/// Whether [`model_rebound`] has to integrate this impact.
#[inline]
fn is_integrated(cushion: &CushionParams, before: &Twist, contact: &NoseContact) -> bool {
    match cushion.model {
        CushionModel::Mathavan => contact.on_cloth,
        CushionModel::Compliant => normal(contact.tilt).dot(before.velocity) < 0.0,
        CushionModel::Stronge | CushionModel::Han | CushionModel::Damped => false,
    }
}

/// The chosen model's rebound. For a ball in the air, the rigid impact replaces any model that assumes the cloth.
fn model_rebound(cushion: &CushionParams, before: &Twist, contact: &NoseContact) -> Rebound {
    let NoseContact { tilt, on_cloth, .. } = *contact;
    let rigid = |restitution: f64| rigid::impact(before, normal(tilt), restitution, friction(cushion));
    match cushion.model {
        CushionModel::Mathavan if on_cloth => MathavanImpact::new(cushion, before, tilt).rebound(),
        CushionModel::Mathavan => rigid(mathavan::restitution(cushion, before)),
        CushionModel::Stronge => stronge::StrongeImpact::new(cushion, before, tilt).rebound(),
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
        CushionModel::Compliant => CompliantImpact::new(cushion, before, contact).rebound(),
    }
}
