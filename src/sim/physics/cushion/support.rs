//! The slate's part in a cushion impact.
//!
//! A cushion's contact lasts milliseconds, and the slate's a small part of one. So the slate carries whatever the
//! nose pushes down, and does not throw it back. A ball that is a little above the slate is soon pressed onto it, and
//! rebounds much as one that was on it. The result passes smoothly from that rebound to a free ball's as the height
//! grows, so no hair of height changes the law.

use glam::{DVec2, DVec3};

use super::ImpactQueue;
use super::contact::NoseContact;
use crate::sim::model::{CushionModel, CushionParams};
use crate::sim::physics::slate::{MIN_BOUNCE_SPEED, Slate};
use crate::sim::physics::{Rebound, Twist};

/// From this height, in radii, a ball does not reach the slate while it is on the cushion.
const FREE_HEIGHT: f64 = 0.25;
/// A ball that climbs at this slope is leaving the cloth too fast for the cloth to act on it.
const FREE_SLOPE: f64 = 0.5;

/// Gives a cushion model's rebound, which leaves out the slate.
trait Model: FnMut(&Twist, &NoseContact) -> Rebound {}
impl<F: FnMut(&Twist, &NoseContact) -> Rebound> Model for F {}

/// Where a ball meets a cushion, and what lies under it.
#[derive(Clone, Copy, Debug)]
pub struct SlateSupport {
    /// The height of the ball's lowest point above the slate, in radii. It is infinite over a pocket.
    pub height: f64,
    /// Cosine and sine of the contact's angle above the centre.
    pub tilt: DVec2,
    /// Where the nose would meet this ball if it were on the cloth.
    pub on_cloth: NoseContact,
    pub slate: Slate,
}

impl SlateSupport {
    /// The whole impact, the slate's part included.
    #[inline]
    pub fn impact(&self, cushion: &CushionParams, before: &Twist) -> Rebound {
        self.impact_by(cushion, before, &mut |ball, contact| super::impact(cushion, ball, contact))
    }

    /// Queues those parts of the impact that need integrating. There are up to three, if the ball is hopping.
    pub fn enqueue(&self, cushion: &CushionParams, before: &Twist, queue: &mut ImpactQueue, owner: usize) {
        self.impact_by(cushion, before, &mut |ball, contact| {
            if super::is_integrated(cushion, ball, contact) {
                queue.push(owner, cushion, ball, contact);
            }
            Rebound::untouched(ball)
        });
    }

    /// The whole impact, given the rebounds of what was [queued](Self::enqueue), in order.
    pub fn finish(
        &self,
        cushion: &CushionParams,
        before: &Twist,
        mut queued: impl Iterator<Item = Rebound>,
    ) -> Rebound {
        self.impact_by(cushion, before, &mut |ball, contact| {
            if super::is_integrated(cushion, ball, contact) {
                super::with_allowances(cushion, ball, contact, queued.next().expect("each part was queued"))
            } else {
                super::impact(cushion, ball, contact)
            }
        })
    }

    /// What `model` is asked depends on none of its answers, so the questions can be gathered first. At most one is
    /// about a ball on the cloth, and that one comes first.
    #[inline(always)]
    fn impact_by<M: Model>(&self, cushion: &CushionParams, before: &Twist, model: &mut M) -> Rebound {
        if self.is_level_impact(cushion, before) {
            return model(before, &self.on_cloth);
        }
        let free_share = smooth_step(self.height / FREE_HEIGHT);
        let supported = |model: &mut M| self.supported(cushion, before, model);
        let bounce = |model: &mut M| mix(free_share, model, supported, |model| self.free(before, model));
        // Below the slowest bounce a ball is only stopped, and the bounce grows from that with no step.
        let approach = self.approach(before);
        let bounce_share = (approach / MIN_BOUNCE_SPEED - 1.0).clamp(0.0, 1.0);
        mix(bounce_share, model, |_| self.stopped(before, approach), bounce)
    }

    /// Whether this is a level impact on the cloth, under a model that keeps the ball there by itself. Most are.
    #[inline]
    pub fn is_level_impact(&self, cushion: &CushionParams, before: &Twist) -> bool {
        let bounces_in_full = self.approach(before) >= 2.0 * MIN_BOUNCE_SPEED;
        ImpactQueue::takes(cushion.model) && self.is_on_cloth(before) && bounces_in_full
    }

    #[inline]
    fn approach(&self, ball: &Twist) -> f64 {
        -super::contact::normal(self.tilt).dot(ball.velocity)
    }

    #[inline]
    fn is_on_cloth(&self, ball: &Twist) -> bool {
        self.height <= 0.0 && ball.velocity.z == 0.0
    }

    fn free(&self, before: &Twist, model: &mut impl Model) -> Rebound {
        model(before, &NoseContact { tilt: self.tilt, on_cloth: false, ..self.on_cloth })
    }

    fn stopped(&self, before: &Twist, approach: f64) -> Rebound {
        let normal = super::contact::normal(self.tilt);
        let direction = if self.is_on_cloth(before) { normal.with_z(0.0) } else { normal };
        let normal_impulse = approach / direction.length_squared();
        let after = Twist { velocity: before.velocity + normal_impulse * direction, ..*before };
        Rebound { after, normal_impulse, loss: 0.5 * normal_impulse * approach, ..Rebound::default() }
    }

    #[inline(always)]
    fn supported(&self, cushion: &CushionParams, before: &Twist, model: &mut impl Model) -> Rebound {
        let landing = if before.velocity.z < 0.0 { self.slate.bounce(before) } else { Rebound::untouched(before) };
        let mut rebound = self.rising(cushion, &landing.after, model);
        let downward = rebound.after.velocity.z.min(0.0);
        rebound.after.velocity.z -= downward;
        rebound.loss += landing.loss + 0.5 * downward * downward;
        rebound
    }

    /// The rebound of a ball at the slate that is level or on its way up.
    #[inline(always)]
    fn rising<M: Model>(&self, cushion: &CushionParams, before: &Twist, model: &mut M) -> Rebound {
        let DVec3 { y: inward, z: rise, .. } = before.velocity;
        if self.approach(before) <= 0.0 {
            return Rebound::untouched(before);
        }
        let is_free = cushion.model == CushionModel::Stronge || inward <= 0.0;
        let free_share = if is_free { 1.0 } else { smooth_step(rise / (FREE_SLOPE * inward)) };
        let on_cloth = |model: &mut M| {
            let level = Twist { velocity: before.velocity.with_z(0.0), ..*before };
            let mut rebound = model(&level, &self.on_cloth);
            rebound.loss += 0.5 * rise * rise;
            rebound
        };
        mix(free_share, model, on_cloth, |model| self.free(before, model))
    }
}

/// A cubic that rises from 0 at 0 to 1 at 1, and is flat at both.
fn smooth_step(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A weighted mean of two rebounds, which does not compute one that has no share.
#[inline(always)]
fn mix<M: Model>(
    share_of_second: f64,
    model: &mut M,
    first: impl FnOnce(&mut M) -> Rebound,
    second: impl FnOnce(&mut M) -> Rebound,
) -> Rebound {
    if share_of_second == 0.0 {
        first(model)
    } else if share_of_second == 1.0 {
        second(model)
    } else {
        first(model).mixed_with(&second(model), share_of_second)
    }
}
