//! One ball's time beyond the slate's edge, seen from the side.

use glam::DVec2;

use crate::sim::math::spaced;
use crate::sim::model::PocketOpening;
use crate::sim::run::{Event, EventKind, Shot};

/// A ball at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// The time since the centre passed the edge, s.
    pub time: f64,
    /// How far the centre is beyond the edge, and above the slate, m.
    pub centre: DVec2,
}

pub struct PocketVisit {
    pub pocket: PocketOpening,
    pub radius: f64,
    /// The ball's speed across the edge, m/s.
    pub entry_speed: f64,
    /// A faster ball leaves the edge at once, and a slower one tips over it, m/s.
    pub flying_speed: f64,
    /// Poses at even times, from a little before the edge to the visit's end.
    pub path: Vec<Pose>,
    /// What the ball meets on the way, and where it then is.
    pub contacts: Vec<(EventKind, Pose)>,
    pub is_pocketed: bool,
}

impl PocketVisit {
    /// The visit that an event is part of, if it is part of one.
    pub fn of(shot: &Shot, event: &Event) -> Option<Self> {
        const POSES: usize = 161;
        /// A ball that has not dropped by then has come out, s.
        const MAX_DURATION: f64 = 1.0;
        let Shot { scene, run } = shot;
        let ball = usize::from(event.ball);
        let own = || run.events.iter().filter(|other| other.ball == event.ball);
        let edge = own().take_while(|other| other.t <= event.t).filter(|other| other.kind == EventKind::Edge).last()?;
        let pocket = *scene.boundary().pockets.get(usize::from(edge.part?))?;
        let radius = run.bodies[ball].radius;
        let pose = |t: f64| {
            let position = run.state_at(ball, t).0.position;
            Pose { time: t - edge.t, centre: DVec2::new(-pocket.gate.height(position.truncate()), position.z) }
        };
        let is_out = |&t: &f64| pose(t).centre.x < -radius;
        let left = spaced(edge.t, edge.t + MAX_DURATION, 1000).find(is_out).unwrap_or(edge.t + MAX_DURATION);
        let dropped = own().find(|other| other.kind == EventKind::Pocket && other.t <= left).map(|other| other.t);
        let end = dropped.unwrap_or(left);
        if event.t > end {
            return None;
        }
        let entry_speed = -pocket.gate.normal().dot(run.across(edge, ball).before.velocity.truncate());
        let lead_in = (radius / entry_speed).min(0.5 * (end - edge.t)).min(edge.t).max(0.0);
        let met = own().filter(|other| other.kind.is_contact() && (edge.t..=end).contains(&other.t));
        Some(Self {
            pocket,
            radius,
            entry_speed,
            flying_speed: (scene.params.gravity * radius).sqrt(),
            path: spaced(edge.t - lead_in, end, POSES).map(pose).collect(),
            contacts: met.map(|other| (other.kind, pose(other.t))).collect(),
            is_pocketed: dropped.is_some(),
        })
    }

    pub fn in_words(&self) -> String {
        let Self { entry_speed, flying_speed, .. } = self;
        let manner = if entry_speed < flying_speed { "under" } else { "over" };
        let start = if entry_speed < flying_speed { "tips over it" } else { "flies on" };
        let end = if self.is_pocketed { "After the last ring it cannot return" } else { "It does not drop" };
        format!("It crosses the edge at {entry_speed:.2} m/s, {manner} {flying_speed:.2} m/s, so it {start}. {end}.")
    }
}
