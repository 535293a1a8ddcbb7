//! How each ball leaves a logged contact, beside how it would under each of our models.

use glam::{DVec2, DVec3};
use serde::Serialize;

use super::Audit;
use super::compare::arriving;
use super::logged_contact::LoggedContact;
use crate::lab::measure::impact::rebound_under;
use crate::sim::math::degrees_of;
use crate::sim::model::BallState;
use crate::sim::physics::ball_ball;
use crate::sim::physics::cushion::RailFrame;

/// How a ball leaves a contact.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Outgoing {
    pub speed: f64,
    pub heading_deg: f64,
    /// The spin about the vertical, rad/s. `None` if the log has no spin.
    pub side_spin: Option<f64>,
}

impl Audit {
    /// How each of a clear contact's balls leaves it: first in the log, and then under each of our laws, by name.
    pub fn outgoings(&self, contact: &LoggedContact) -> Vec<(&'static str, Vec<Outgoing>)> {
        /// A slower approach gives our laws no impact to work on, m/s.
        const MIN_APPROACH_SPEED: f64 = 1e-3;
        let has_spin = self.log.has_spin();
        let body = self.table.body_of_kind(None);
        let outgoing = |state: &BallState| {
            let velocity: DVec2 = state.velocity.truncate();
            Outgoing {
                speed: velocity.length(),
                heading_deg: degrees_of(velocity),
                side_spin: has_spin.then_some(state.spin.z),
            }
        };
        let mut rows =
            vec![("log", contact.participants.iter().map(|participant| outgoing(&participant.after)).collect())];
        if !contact.is_clear || contact.approach() < MIN_APPROACH_SPEED {
            return rows;
        }
        let before: Vec<BallState> = contact
            .participants
            .iter()
            .map(|participant| arriving(&participant.before, body.radius, has_spin))
            .collect();
        if let [first, second] = &before[..] {
            let normal = -contact.normal.extend(0.0);
            let collision = ball_ball::collide([first, second], [&body; 2], normal, &self.table.params);
            rows.push(("ours", collision.apply([first, second], [&body; 2], normal).iter().map(outgoing).collect()));
            return rows;
        }
        let frame = RailFrame::facing(contact.normal);
        for fit in &self.models {
            let after = rebound_under(fit.model, &fit.params, &frame.enter(&before[0], body.radius)).after;
            rows.push((fit.model.name(), vec![outgoing(&frame.leave(&after, DVec3::ZERO, body.radius))]));
        }
        rows
    }
}
