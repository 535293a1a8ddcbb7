//! Mends what trackers get wrong, before a shot is fitted or predicted. Each repair is named to the user.

use glam::DVec2;

use super::movement::{first_wait, moving};
use super::{BallTrack, Sample, Track};
use crate::sim::math::brief;
use crate::sim::model::Params;
use crate::text::{counted, excerpt};

/// A track, and a sentence for each thing that was done to it.
pub struct Repaired {
    pub track: Track,
    pub notes: Vec<String>,
}

impl Repaired {
    /// The track with no stray samples or false balls. An engine's log is left as it is, since its faults are the point.
    pub fn of(track: Track, table: &Params) -> Self {
        let mut repaired = Self { track, notes: Vec::new() };
        if !repaired.track.is_a_log() {
            repaired.drop_stray_samples();
            while repaired.drop_a_false_ball(table) {}
        }
        repaired
    }

    fn drop_stray_samples(&mut self) {
        for ball_track in &mut self.track.balls {
            let strays = strays(&ball_track.samples);
            let Some(&first) = strays.first() else { continue };
            let time = brief(self.track.clock_start + ball_track.samples[first].t, 4);
            let count = counted(strays.len(), "stray sample");
            self.notes.push(format!("left out {count} of ball {}, first at {time} s", excerpt(&ball_track.id)));
            for &index in strays.iter().rev() {
                ball_track.samples.remove(index);
            }
        }
    }

    /// Returns whether there was one.
    fn drop_a_false_ball(&mut self, table: &Params) -> bool {
        let balls = &self.track.balls;
        let is_named = |ball: usize| self.track.known_stroke.ball.as_ref() == Some(&balls[ball].id);
        // Of two that rest in one place, the one that was seen less goes.
        let mut suspects: Vec<usize> = (0..balls.len()).rev().filter(|&ball| !is_named(ball)).collect();
        suspects.sort_by_key(|&ball| balls[ball].samples.len());
        let found = suspects.into_iter().find_map(|ball| Some((ball, why_false(&balls[ball], balls, table)?)));
        let Some((ball, reason)) = found.filter(|_| balls.len() > 1) else { return false };
        let id = excerpt(&self.track.balls.remove(ball).id);
        self.notes.push(format!("left out ball {id}, which never moves and cannot be a ball: {reason}"));
        true
    }
}

/// The samples, one or two in a row, that are far off a path which is steady and straight without them.
fn strays(samples: &[Sample]) -> Vec<usize> {
    /// A stray is further than this off the path, m, and this many times further than the path is from steady.
    const MIN_DISTANCE: f64 = 0.02;
    const MIN_RATIO: f64 = 4.0;
    /// Over a longer gap a ball could really have gone and come back, s.
    const MAX_GAP: f64 = 0.15;
    let between = |from: &Sample, to: &Sample, sample: &Sample| {
        sample.position.distance(from.position.lerp(to.position, (sample.t - from.t) / (to.t - from.t)))
    };
    let are_strays = |first: usize, count: usize| {
        let Some([early, before, suspects @ .., after, late]) = samples.get(first - 2..first + count + 2) else {
            return false;
        };
        let unsteadiness = between(early, late, before).max(between(early, late, after));
        let is_resting = early.position.distance(late.position) < MIN_DISTANCE;
        // Along its own path a moving ball is also put out by a bad clock, which is no stray.
        let way = if is_resting { DVec2::ZERO } else { (late.position - early.position).normalize_or_zero() };
        let step = before.position.distance(after.position);
        let is_far = |suspect: &Sample| {
            let offset = suspect.position - before.position;
            let aside = (offset - way * offset.dot(way).clamp(0.0, step)).length();
            aside > MIN_DISTANCE.max(MIN_RATIO * unsteadiness)
        };
        // A square rebound, too, goes out and comes back. But its neighbours are then as far from theirs.
        (is_resting || after.t - before.t < MAX_GAP) && suspects.iter().all(is_far)
    };
    let mut found = Vec::new();
    for first in 2..samples.len() {
        if found.last().is_none_or(|last| *last < first) {
            found.extend(
                [1, 2].into_iter().find(|&count| are_strays(first, count)).map_or(0..0, |count| first..first + count),
            );
        }
    }
    found
}

/// Why something that never moves is no ball, if it is not.
fn why_false(suspect: &BallTrack, balls: &[BallTrack], table: &Params) -> Option<String> {
    /// No camera's error puts one ball this deep in another or in a cushion, m.
    const MIN_DEPTH: f64 = 0.01;
    /// One that rolls by must pass this deep, as a share of a diameter, since it is less well placed.
    const PASSING_SHARE: f64 = 0.35;
    /// A longer step between samples need not be a straight line, s.
    const MAX_STEP: f64 = 0.1;
    if !moving(suspect).is_empty() {
        return None;
    }
    let place = first_wait(suspect).place;
    let diameter = 2.0 * table.ball.radius;
    let others = || balls.iter().filter(|other| other.id != suspect.id);
    let is_in_a_cushion = (place.abs() - table.room()).max_element() > table.ball.radius + MIN_DEPTH;
    // If the balls that move are off the table too, it is the table that is wrong.
    let is_on_the_table = |other: &BallTrack| first_wait(other).place.abs().cmplt(table.room() + MIN_DEPTH).all();
    if is_in_a_cushion && others().any(|other| !moving(other).is_empty() && is_on_the_table(other)) {
        return Some("it is off the cloth".into());
    }
    // Two balls with the very same numbers are a fault of the file, and either could be the wrong one.
    let overlaps = |other: &&BallTrack| {
        other.samples != suspect.samples && first_wait(other).place.distance(place) < diameter - MIN_DEPTH
    };
    let passes_through = |other: &&BallTrack| {
        let is_inside = |[from, to]: &[Sample; 2]| {
            let (way, length) = (to.position - from.position).normalize_and_length();
            let nearest = from.position + way * (place - from.position).dot(way).clamp(0.0, length);
            to.t - from.t < MAX_STEP && nearest.distance(place) < (1.0 - PASSING_SHARE) * diameter
        };
        other.samples[moving(other)].array_windows().any(is_inside)
    };
    let reason = |verb: &'static str| move |other: &BallTrack| format!("ball {} {verb} it", excerpt(&other.id));
    others()
        .find(overlaps)
        .map(reason("overlaps"))
        .or_else(|| others().find(passes_through).map(reason("rolls through")))
}
