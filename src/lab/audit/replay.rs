//! A log in the form of a run, so that it gets the plots, events and pictures that a run gets. Nothing is simulated:
//! the segments join the log's own frames, and the contacts that were recovered between them.

use glam::{DVec2, DVec3};

use super::Audit;
use super::cloth::is_airborne;
use super::game_event::{GameEvent, GameEventKind};
use super::logged_contact::{ContactKind, LoggedContact};
use crate::error::Result;
use crate::progress::Progress;
use crate::sim::math::Interval;
use crate::sim::model::{Ball, BallState, Body, Motion, MotionState, Scene, Work};
use crate::sim::run::{Event, EventKind, Run, Segment, Shot};
use crate::track::{Sample, Track};

/// A moment of one ball: a frame, or a contact.
#[derive(Clone, Copy)]
struct Knot {
    t: f64,
    arriving: BallState,
    leaving: BallState,
}

impl Audit {
    /// The whole log as a run.
    pub fn replay(&self) -> Shot {
        self.replay_of(Interval::new(0.0, self.log.times.last().copied().unwrap_or(0.0)))
    }

    /// Another engine's track of one of our scenes, as a run of that scene. It has the scene's balls, in their order.
    pub fn replay_as(track: Track, scene: &Scene) -> Result<Shot> {
        let Shot { mut run, .. } = Self::of_laws(&[track], scene, &Progress::new())?.replay();
        // An engine may go on logging long after the last ball has stopped.
        if (0..scene.balls.len()).all(|ball| run.final_state(ball).0.is_still()) {
            run.duration = run.segments.last().map_or(0.0, |last| last.t);
        }
        Ok(Shot { scene: scene.clone(), run })
    }

    /// The shortest span that contains `span` and has a frame at each end, as far as the log goes.
    pub fn frames_around(&self, span: Interval) -> Interval {
        let times = &self.log.times;
        let before = times.iter().rfind(|&&t| t <= span.low);
        let after = times.iter().find(|&&t| t >= span.high).or(times.last());
        Interval::new(before.copied().unwrap_or(span.low), after.copied().unwrap_or(span.high))
    }

    /// Part of the log as a run, with time zero at the part's start. The span is from [`Self::frames_around`].
    pub fn replay_of(&self, span: Interval) -> Shot {
        let body = self.table.body_of_kind(None);
        let count = self.log.balls.len();
        let contacts: Vec<&LoggedContact> = self.contacts.iter().filter(|contact| span.contains(contact.t)).collect();
        let mut knots: Vec<Vec<Knot>> = (0..count).map(|ball| self.knots_of(ball, span)).collect();
        for contact in &contacts {
            for participant in &contact.participants {
                knots[participant.ball].push(Knot {
                    t: contact.t,
                    arriving: participant.before,
                    leaving: participant.after,
                });
            }
        }
        let mut firsts = Vec::new();
        let mut rest = Vec::new();
        let mut events: Vec<Event> = contacts.iter().map(|contact| contact_event(contact, &body)).collect();
        for (ball, mut knots) in knots.into_iter().enumerate() {
            knots.sort_by(|a, b| a.t.total_cmp(&b.t));
            let mut segments = self.segments_of(ball, &knots, &body, span.high);
            self.end_in_a_pocket(ball, &mut segments, span);
            events.extend(segments.array_windows().filter_map(transition));
            firsts.push(Segment { t: span.low, ..segments[0] });
            rest.extend_from_slice(&segments[1..]);
        }
        let game_events = self.game_events.iter().filter(|game_event| span.contains(game_event.t));
        events.extend(game_events.filter_map(|game_event| self.game_event_as_event(game_event, &body)));
        rest.sort_by(|a, b| a.t.total_cmp(&b.t));
        events.sort_by(|a, b| a.t.total_cmp(&b.t));
        for event in &mut events {
            event.segment = (count + rest.partition_point(|segment| segment.t < event.t)) as u32;
            event.t -= span.low;
        }
        let balls = firsts
            .iter()
            .zip(&self.log.balls)
            .map(|(first, ball_track)| Ball::from_state(&ball_track.id, &first.motion.start, body.radius));
        let scene = Scene { balls: balls.collect(), ..self.table.clone() };
        let run = Run {
            bodies: vec![body; count],
            gravity: scene.params.gravity,
            segments: firsts
                .into_iter()
                .chain(rest)
                .map(|segment| Segment { t: segment.t - span.low, ..segment })
                .collect(),
            events,
            duration: span.width(),
            imported_from: Some(Run::FROM_A_LOG.into()),
            ..Run::default()
        };
        Shot { scene, run }
    }

    /// A ball's frames within a span. The ball is held still until the first of them.
    fn knots_of(&self, ball: usize, span: Interval) -> Vec<Knot> {
        let samples = &self.log.balls[ball].samples;
        let first = samples.partition_point(|sample| sample.t < span.low);
        let within = samples[first..].iter().take_while(|sample| sample.t <= span.high);
        let mut knots: Vec<Knot> =
            within.map(|sample| Knot { t: sample.t, arriving: sample.state(), leaving: sample.state() }).collect();
        if knots.first().is_none_or(|knot| knot.t > span.low) {
            let still = BallState::at_rest(samples[first.saturating_sub(1)].state().position);
            knots.insert(0, Knot { t: span.low, arriving: still, leaving: still });
        }
        knots
    }

    fn motion_between(&self, from: &Knot, to: &Knot, body: &Body) -> Motion {
        let duration = to.t - from.t;
        let change = to.arriving.velocity - from.leaving.velocity;
        let mut start = BallState { position: from.leaving.position + body.radius * DVec3::Z, ..from.leaving };
        if self.log.is_a_gap(duration) || duration == 0.0 {
            start = if duration == 0.0 { start } else { BallState::at_rest(start.position) };
            return Motion::uniform(self.state_of(&from.leaving, &start, 0.0, body), start);
        }
        // A stroke or a fault comes all at once, at the next frame.
        let is_smooth =
            change.truncate().length() < self.log.max_cloth_change(duration, from.leaving.velocity.length());
        let rate = |change: DVec3| if is_smooth { change / duration } else { DVec3::ZERO };
        let acceleration = rate(change);
        let state = self.state_of(&from.leaving, &start, acceleration.truncate().length(), body);
        Motion { acceleration, spin_rate: rate(to.arriving.spin - from.leaving.spin), ..Motion::uniform(state, start) }
    }

    fn state_of(&self, logged: &BallState, start: &BallState, slowing: f64, body: &Body) -> MotionState {
        /// Less slip than this is shown as rolling, so that a log's rounding does not show as sliding, m/s.
        const MIN_SLIP: f64 = 0.02;
        /// Without spin, a ball that slows faster than rolling could make it is shown as sliding, m/s².
        const MIN_SLIDE_DECELERATION: f64 = 0.5;
        let slides = if self.log.has_spin() {
            start.slip(body.radius).length() > MIN_SLIP
        } else {
            slowing > MIN_SLIDE_DECELERATION
        };
        match (start.velocity.truncate() == DVec2::ZERO, start.spin == DVec3::ZERO) {
            _ if is_airborne(logged) => MotionState::Airborne,
            _ if slides => MotionState::Sliding,
            (true, true) => MotionState::Resting,
            (true, false) => MotionState::Spinning,
            (false, _) => MotionState::Rolling,
        }
    }

    /// A ball's segments. Frames that one constant acceleration passes through share one.
    fn segments_of(&self, ball: usize, knots: &[Knot], body: &Body, end: f64) -> Vec<Segment> {
        /// A segment goes on through a frame if it is within this of the frame's position, m.
        const POSITION_TOLERANCE: f64 = 3e-4;
        /// The segment must also be within this of the frame's velocity, m/s.
        const VELOCITY_TOLERANCE: f64 = 2e-3;
        /// The segment must also be within this of the frame's spin, as a speed of the surface, m/s.
        const SPIN_TOLERANCE: f64 = 5e-3;
        let continues = |segment: &Segment, knot: &Knot, next: &Motion| {
            let reached = segment.at(knot.t);
            reached.position.distance(next.start.position) < POSITION_TOLERANCE
                && reached.velocity.distance(next.start.velocity) < VELOCITY_TOLERANCE
                && body.radius * reached.spin.distance(next.start.spin) < SPIN_TOLERANCE
                && segment.state() == next.state
                && knot.arriving == knot.leaving
        };
        // A segment ends a little off the log, and that energy is the cloth's. A wider seam is a stroke or a fault.
        let seam = |reached: &BallState, logged: &BallState| {
            let is_narrow = reached.velocity.distance(logged.velocity) < 2.0 * VELOCITY_TOLERANCE;
            let excess = body.translational_energy(reached) - body.translational_energy(logged);
            Work::on_travel(if is_narrow { excess } else { 0.0 })
        };
        let mut segments = Vec::<Segment>::new();
        for (index, knot) in knots.iter().enumerate() {
            let motion = match knots.get(index + 1) {
                Some(next) => self.motion_between(knot, next, body),
                // After its last frame a ball is not known to move.
                None if knot.t < end => self.motion_between(knot, &Knot { t: f64::INFINITY, ..*knot }, body),
                None => self.motion_between(knot, knot, body),
            };
            if !segments.last().is_some_and(|last| continues(last, knot, &motion)) {
                let absorbed = segments.last().map_or(Work::NONE, |last| seam(&last.at(knot.t), &knot.arriving));
                segments.push(Segment { t: knot.t, ball: ball as u32, motion, absorbed });
            }
        }
        segments
    }

    /// A ball that is potted, and never put back, is out of play from then on.
    fn end_in_a_pocket(&self, ball: usize, segments: &mut Vec<Segment>, span: Interval) {
        let last = self.game_events.iter().rfind(|game_event| game_event.ball == ball && game_event.t <= span.high);
        let Some(pot) = last.filter(|last| last.kind == GameEventKind::Pot && last.t > span.low) else { return };
        segments.retain(|segment| segment.t < pot.t);
        let Some(&before) = segments.last() else { return };
        let motion = Motion::uniform(MotionState::Pocketed, BallState::at_rest(before.at(pot.t).position));
        segments.push(Segment { t: pot.t, motion, ..before });
    }

    fn game_event_as_event(&self, &GameEvent { t, kind, ball }: &GameEvent, body: &Body) -> Option<Event> {
        let samples = &self.log.balls[ball].samples;
        let index = samples.partition_point(|sample| sample.t < t);
        let before = samples[index.checked_sub(1)?].state();
        // A potted ball may be left out of the log.
        let after = samples.get(index).map_or(BallState::at_rest(before.position), Sample::state);
        let kind = match kind {
            GameEventKind::Stroke => EventKind::Strike,
            GameEventKind::Pot => EventKind::Pocket,
            GameEventKind::Placed | GameEventKind::Snap => return None,
        };
        let push = if kind == EventKind::Strike { after.velocity - before.velocity } else { DVec3::ZERO };
        let loss = kinetic_energy(body, &before) - kinetic_energy(body, &after);
        let distance = |centre: DVec2| centre.distance(before.position.truncate());
        let gates = if kind == EventKind::Pocket { self.table.boundary().gates } else { Vec::new() };
        Some(Event {
            part: gates
                .iter()
                .min_by(|a, b| distance(a.line.centre).total_cmp(&distance(b.line.centre)))
                .map(|gate| gate.number),
            normal: push.normalize_or_zero(),
            normal_impulse: body.mass * push.length(),
            loss,
            ..Event::new(t, kind, ball)
        })
    }
}

fn kinetic_energy(body: &Body, state: &BallState) -> f64 {
    body.translational_energy(state) + body.rotational_energy(state)
}

fn contact_event(contact: &LoggedContact, body: &Body) -> Event {
    let kind = match contact.kind {
        ContactKind::Ball => EventKind::Ball,
        ContactKind::Rail(_) => EventKind::Cushion,
        ContactKind::Jaw => EventKind::Jaw,
    };
    let losses = contact
        .participants
        .iter()
        .map(|participant| kinetic_energy(body, &participant.before) - kinetic_energy(body, &participant.after));
    let impulse = body.mass * contact.impulse().abs();
    Event {
        other: contact.participants.get(1).map(|participant| participant.ball as u16),
        normal: contact.normal.extend(0.0),
        normal_impulse: impulse.x,
        tangential_impulse: impulse.y,
        loss: losses.sum(),
        ..Event::new(contact.t, kind, contact.participants[0].ball)
    }
}

fn transition([before, after]: &[Segment; 2]) -> Option<Event> {
    let kind = match (before.state(), after.state()) {
        (MotionState::Sliding, MotionState::Rolling) => EventKind::Roll,
        (MotionState::Sliding | MotionState::Rolling, MotionState::Spinning) => EventKind::Spin,
        (MotionState::Sliding | MotionState::Rolling | MotionState::Spinning, MotionState::Resting) => EventKind::Rest,
        _ => return None,
    };
    Some(Event::new(after.t, kind, after.ball()))
}
