//! A ball beyond the slate's edge at a pocket: it tips or flies, meets the edge or the back, and returns or is pocketed.
//!
//! Jaws and other balls are met just as on the table.

use glam::{DVec2, DVec3};

use super::schedule::{EndCause, PocketEvent};
use super::{World, detect};
use crate::sim::math::descent_time;
use crate::sim::model::{BallState, Motion, MotionState, PocketOpening, Work};
use crate::sim::physics::slate::{self, MIN_BOUNCE_SPEED};
use crate::sim::physics::tipping::{self, SlateEdge};
use crate::sim::physics::{Rebound, Twist, rigid};
use crate::sim::run::{Event, EventKind};

/// A ball this near to the edge touches it, m. It is above the error of a step, and far below any alarm's notice.
const EDGE_CONTACT: f64 = 1e-10;
/// A ball that touches the edge, and moves to or from it more slowly than this, stays on it, m/s.
const STAYING_SPEED: f64 = 5e-3;
/// The friction of a pocket's liner. It is less than the liner's slope, so no spin can make a ball climb it.
const LINER_FRICTION: f64 = 0.2;
/// A ball whose motion is changed this often in one instant is wedged in the pocket.
const MAX_REPEATS: u32 = 60;

impl World {
    /// A ball's centre has reached the edge.
    pub fn pass_the_edge(&mut self, ball: usize, pocket: u16) {
        let state = self.state(ball);
        self.statuses[ball].pocket = Some(pocket);
        self.record(Event { part: Some(pocket), ..Event::new(self.now, EventKind::Edge, ball) });
        self.launch(ball, state);
    }

    pub fn launch_over_pocket(&mut self, ball: usize, pocket: u16, mut state: BallState, mut absorbed: Work) {
        let opening = self.boundary.pockets[usize::from(pocket)];
        let body = self.run.bodies[ball];
        let edge = SlateEdge {
            along: opening.gate.along.extend(0.0),
            radius: body.radius,
            gravity: self.params.gravity,
            friction: self.cloth(ball).slide_friction,
        };
        let offset = opening.offset_from_the_edge(state.position);
        let (normal, distance) = offset.normalize_and_length();
        let parting = normal.dot(state.velocity);
        let touches = distance < body.radius + EDGE_CONTACT && parting.abs() < STAYING_SPEED;
        let is_tipping = touches && (parting < 0.0 || edge.supports(offset, state.velocity));
        if is_tipping {
            state.velocity -= parting * normal;
            absorbed.travel += 0.5 * body.mass * parting * parting;
        }
        let (motion, duration, end) =
            if is_tipping { tipping_step(&edge, &opening, &state) } else { flight(&edge, &opening, &state) };
        self.begin_segment(ball, &motion, absorbed, 0);

        // With less energy than it has at rest on the cloth, a ball cannot get back there.
        let will_be_trapped = is_tipping && body.energy(&motion.after(duration), edge.gravity) < 0.0;
        if will_be_trapped || body.energy(&state, edge.gravity) < 0.0 || self.repeats > MAX_REPEATS {
            self.schedule.set(ball, self.now, EndCause::InPocket(PocketEvent::Pocketed));
        } else {
            self.schedule.set(ball, self.now + duration, EndCause::InPocket(end));
        }
    }

    pub fn apply_pocket_event(&mut self, ball: usize, event: PocketEvent) {
        let Some(pocket) = self.statuses[ball].pocket else { return };
        let opening = self.boundary.pockets[usize::from(pocket)];
        let state = self.state(ball);
        let radius = self.run.bodies[ball].radius;
        let before = Twist { velocity: state.velocity, surface: state.spin * radius };
        match event {
            PocketEvent::StepEnds => self.launch(ball, state),
            PocketEvent::Pocketed => self.take_as_pocketed(ball),
            PocketEvent::Returns => {
                self.statuses[ball].pocket = None;
                if state.position.z < radius + EDGE_CONTACT { self.land(ball) } else { self.launch(ball, state) }
            }
            PocketEvent::MeetsEdge => {
                let normal = opening.offset_from_the_edge(state.position).normalize();
                self.rebound_in_pocket(ball, EventKind::Slate, normal, &self.off_the_edge(ball, &before, normal));
            }
            PocketEvent::MeetsLiner(face) => {
                let (_, normal) = opening.liner()[usize::from(face)];
                if -normal.dot(state.velocity) < MIN_BOUNCE_SPEED {
                    return self.take_as_pocketed(ball);
                }
                let rebound = rigid::impact(&before, normal, self.params.pocket.back_restitution, LINER_FRICTION);
                self.rebound_in_pocket(ball, EventKind::Back, normal, &rebound);
            }
        }
    }

    /// The slate's own bounce, along another normal. A small one is given up, as a small hop is.
    fn off_the_edge(&self, ball: usize, before: &Twist, normal: DVec3) -> Rebound {
        if normal.dot(before.velocity) >= 0.0 {
            return Rebound::untouched(before);
        }
        let slate = self.slate(ball);
        let mut rebound = rigid::impact(before, normal, slate.restitution, slate.friction);
        let rise = normal.dot(rebound.after.velocity);
        let kept = slate::rise_kept(rise.max(0.0), 0.0, slate.gravity);
        rebound.after.velocity += (kept - rise) * normal;
        rebound.loss += 0.5 * (rise * rise - kept * kept);
        rebound
    }

    /// An impact that would leave a ball too little energy to return is the end of it.
    fn rebound_in_pocket(&mut self, ball: usize, kind: EventKind, normal: DVec3, rebound: &Rebound) {
        let after = self.state_after(ball, self.state(ball).position, rebound);
        if self.run.bodies[ball].energy(&after, self.params.gravity) < 0.0 {
            return self.take_as_pocketed(ball);
        }
        self.record(self.impact_event(kind, ball, normal, rebound));
        self.launch(ball, after);
    }

    pub fn take_as_pocketed(&mut self, ball: usize) {
        let part = self.statuses[ball].pocket.take();
        self.remove(Event { part, ..Event::new(self.now, EventKind::Pocket, ball) }, &self.state(ball));
    }
}

/// When a ball's centre comes back over the slate.
fn return_time(opening: &PocketOpening, motion: &Motion) -> f64 {
    let outward = -opening.gate.normal();
    let beyond = -opening.gate.height(motion.start.position.truncate());
    descent_time(
        beyond.max(0.0),
        outward.dot(motion.start.velocity.truncate()),
        outward.dot(motion.acceleration.truncate()),
    )
}

/// When a ball meets the liner, and which face.
fn liner_time(opening: &PocketOpening, motion: &Motion, radius: f64) -> (f64, PocketEvent) {
    let meeting = |(face, (point, normal)): (u8, (DVec2, DVec3))| {
        let gap = normal.dot(motion.start.position - point.extend(radius)) - radius;
        let time = descent_time(gap.max(0.0), normal.dot(motion.start.velocity), normal.dot(motion.acceleration));
        (time, PocketEvent::MeetsLiner(face))
    };
    (0..).zip(opening.liner()).map(meeting).fold((f64::INFINITY, PocketEvent::Pocketed), earlier)
}

fn earlier(one: (f64, PocketEvent), other: (f64, PocketEvent)) -> (f64, PocketEvent) {
    if other.0 < one.0 { other } else { one }
}

/// A step on the edge, with its length and what ends it. One that leads back to the cloth is cut to end just there.
fn tipping_step(edge: &SlateEdge, opening: &PocketOpening, state: &BallState) -> (Motion, f64, PocketEvent) {
    /// Each cut brings the step's end several digits nearer to the edge.
    const CUTS: usize = 4;
    /// In a shorter step the push would be lost in rounding, s.
    const MIN_STEP: f64 = 1e-7;
    let offset = opening.offset_from_the_edge(state.position);
    let mut motion = edge.step(state, offset, tipping::STEP);
    let mut end = (tipping::STEP, PocketEvent::StepEnds);
    if return_time(opening, &motion) < tipping::STEP {
        for _ in 0..CUTS {
            end = (return_time(opening, &motion).min(tipping::STEP), PocketEvent::Returns);
            motion = edge.step(state, offset, end.0.max(MIN_STEP));
        }
    }
    let (duration, event) = earlier(end, liner_time(opening, &motion, edge.radius));
    (motion, duration, event)
}

/// A free fall, with its length and what ends it. Once its centre is down to the slate, nothing can push a ball up.
fn flight(edge: &SlateEdge, opening: &PocketOpening, state: &BallState) -> (Motion, f64, PocketEvent) {
    let motion = Motion { acceleration: -edge.gravity * DVec3::Z, ..Motion::uniform(MotionState::Airborne, *state) };
    let fallen = (descent_time(state.position.z.max(0.0), state.velocity.z, -edge.gravity), PocketEvent::Pocketed);
    let returned = (return_time(opening, &motion), PocketEvent::Returns);
    let end = [returned, liner_time(opening, &motion, edge.radius)].into_iter().fold(fallen, earlier);

    // Seen along the edge, the edge is a point.
    let across = state.velocity - edge.along * edge.along.dot(state.velocity);
    let relative = [opening.offset_from_the_edge(state.position), across, motion.acceleration];
    let met = detect::ball_point(relative, edge.radius, end.0, false).map(|time| (time, PocketEvent::MeetsEdge));
    let (duration, event) = met.unwrap_or(end);
    (motion, duration, event)
}
