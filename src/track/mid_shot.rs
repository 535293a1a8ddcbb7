//! Balls that are first seen while they move, because they were hidden or the clip starts late.

use glam::DVec2;

use super::movement::{after_setting_off, first_wait};
use super::repair::Repaired;
use super::{BallTrack, Sample, Track};
use crate::sim::math::{Interval, brief, spaced};
use crate::text::excerpt;

/// No camera's frames are further apart, s.
const MAX_FRAME_INTERVAL: f64 = 0.1;

/// A ball's velocity at its first sample, if it is under way by then.
pub fn velocity_when_first_seen(ball_track: &BallTrack) -> Option<DVec2> {
    /// The velocity is read over at least this many steps and this long, s.
    const MIN_STEPS: usize = 3;
    const WINDOW: f64 = 0.15;
    /// A ball that goes less far in that time may be only jitter, m.
    const MIN_DISTANCE: f64 = 0.012;
    /// One that is slower than this share of its mean speed at first was struck in the meantime.
    const MIN_SHARE: f64 = 0.6;
    let [first, later @ ..] = &ball_track.samples[..] else { return None };
    let steps = later.partition_point(|sample| sample.t - first.t < WINDOW).max(MIN_STEPS);
    let velocity_to = |sample: &Sample| (sample.position - first.position) / (sample.t - first.t);
    let last = later.get(steps - 1)?;
    let velocity = velocity_to(last);
    let is_steady =
        later[..MIN_STEPS].iter().all(|sample| velocity_to(sample).length() > MIN_SHARE * velocity.length());
    let is_under_way =
        later[0].t - first.t < MAX_FRAME_INTERVAL && first.position.distance(last.position) > MIN_DISTANCE;
    (is_under_way && is_steady).then_some(velocity)
}

/// Whether another ball comes near enough to a ball's first place to hit it, within a span of time.
fn is_within_reach(ball_track: &BallTrack, track: &Track, span: Interval, ball_radius: f64) -> bool {
    /// A path that is drawn straight between samples cuts the corner of a hit by up to this, m.
    const TOLERANCE: f64 = 0.03;
    const MOMENTS: usize = 50;
    let is_near = |other: &BallTrack| {
        let distance = |time: f64| other.at(time).distance(ball_track.start());
        spaced(span.low, span.high, MOMENTS).any(|time| distance(time) < 2.0 * ball_radius + TOLERANCE)
    };
    track.balls.iter().filter(|other| other.id != ball_track.id).any(is_near)
}

/// The balls, other than the struck one, that are under way at a track's start, each with a guess at its velocity.
/// They are those that set off at once, with nothing to hit them.
pub fn already_moving(track: &Track, struck: usize, ball_radius: f64) -> Vec<(usize, DVec2)> {
    /// A ball that follow or draw is only now getting under way has left its place within this time, s.
    const SOON: f64 = 0.25;
    /// One that is seen in its place for longer than this was at rest, s.
    const MIN_WAIT: f64 = 0.05;
    let cue = &track.balls[struck];
    if track.is_a_log() || velocity_when_first_seen(cue).is_none() {
        return Vec::new();
    }
    let start = cue.samples[0].t;
    let velocity_of = |ball_track: &BallTrack| {
        let first = ball_track.samples[0];
        let away = after_setting_off(ball_track).first().filter(|away| first.t <= start && away.t < start + SOON)?;
        let rough = (away.position - first.position) / (away.t - first.t);
        let is_seen_waiting = ball_track.samples[first_wait(ball_track).samples - 1].t > start + MIN_WAIT;
        let is_hit = is_seen_waiting || is_within_reach(ball_track, track, Interval::new(start, away.t), ball_radius);
        (!is_hit).then(|| velocity_when_first_seen(ball_track).unwrap_or(rough))
    };
    let others = track.balls.iter().enumerate().filter(|(ball, _)| *ball != struck);
    others.filter_map(|(ball, ball_track)| Some((ball, velocity_of(ball_track)?))).collect()
}

impl Repaired {
    /// Makes the track one that a single simulation can follow, by starting it when every ball has been seen.
    pub fn with_a_start(mut self, ball_radius: f64) -> Self {
        let track = &self.track;
        let sets_off = |ball_track: &BallTrack| after_setting_off(ball_track).first().map(|sample| sample.t);
        let first_mover =
            track.balls.iter().enumerate().filter_map(|(ball, ball_track)| Some((ball, sets_off(ball_track)?)));
        let Some((first_mover, first_movement)) = first_mover.min_by(|a, b| a.1.total_cmp(&b.1)) else { return self };
        let comes_from_nowhere = |ball_track: &&BallTrack| {
            let seen = ball_track.samples[0].t;
            let is_just_hit = || is_within_reach(ball_track, track, Interval::new(seen, seen), ball_radius);
            !track.is_a_log()
                && seen >= first_movement
                && velocity_when_first_seen(ball_track).is_some()
                && !is_just_hit()
        };
        let latecomer =
            track.balls.iter().filter(comes_from_nowhere).max_by(|a, b| a.samples[0].t.total_cmp(&b.samples[0].t));
        if let Some(ball_track) = latecomer {
            let time = ball_track.samples[0].t;
            let (id, clock) = (excerpt(&ball_track.id), brief(track.clock_start + time, 4));
            self.notes.push(format!("ball {id} is first seen moving, so the fit starts in mid-shot, at {clock} s"));
            self.start_at(time);
        } else if !already_moving(track, first_mover, ball_radius).is_empty() {
            self.notes.push("it starts in mid-shot, so each moving ball's speed and spin were fitted too".into());
            self.start_at(track.balls[first_mover].samples[0].t);
        }
        self
    }

    /// Makes a time the track's zero. A ball that has left the table by then is left out.
    fn start_at(&mut self, time: f64) {
        let has_left = |ball_track: &BallTrack| {
            let backwards = ball_track.samples.iter().rev().map(|sample| Sample::new(-sample.t, sample.position));
            let ends_moving =
                velocity_when_first_seen(&BallTrack { id: String::new(), samples: backwards.collect() }).is_some();
            ends_moving && ball_track.samples.iter().all(|sample| sample.t < time)
        };
        self.track.balls.retain(|ball_track| !has_left(ball_track));
        for ball_track in &mut self.track.balls {
            let first = Sample::new(0.0, ball_track.at(time));
            let later = ball_track.samples.iter().filter(|sample| sample.t > time);
            ball_track.samples =
                [first].into_iter().chain(later.map(|sample| Sample::new(sample.t - time, sample.position))).collect();
        }
        self.track.clock_start += time;
        // The stroke that was played is over by then.
        self.track.known_stroke = Default::default();
    }
}
