//! Turns the paths of one spell of movement into a track: false balls out, and resting balls at one position.

use glam::DVec2;

use super::linking::{Path, SAME_PLACE};
use super::naming::names;
use super::sighting::{Look, Sighting};
use super::view::View;
use crate::sim::math::{Interval, stats};
use crate::track::{BallTrack, Sample, Track};

/// A stretch of a clip that has one spell of movement at most.
pub struct Spell<'a> {
    pub view: &'a View,
    /// The times of the shot's first and last frames, s.
    pub span: Interval,
    /// From the first movement to the last. With none, both ends are the last frame's time.
    pub action: Interval,
}

/// How far a path gets from where it starts, by its clear sightings, m.
fn reach(path: &Path) -> f64 {
    let clear = path.sightings.iter().filter(|sighting| sighting.is_clear());
    clear.map(|sighting| sighting.place.distance(path.sightings[0].place)).fold(0.0, f64::max)
}

fn median_place(sightings: &[Sighting]) -> DVec2 {
    // A hand or a cue beside a ball shifts its circle.
    let best = sightings.iter().map(|sighting| sighting.look).min();
    let places = || sightings.iter().filter(|sighting| Some(sighting.look) == best).map(|sighting| sighting.place);
    DVec2::from_array([0, 1].map(|axis| stats::quantile(places().map(|place| place[axis]), 0.5).unwrap_or_default()))
}

/// How many sightings a ball rests for at one end of its path, and where. They are given from that end inwards.
fn rest(sightings: &[Sighting], view: &View) -> (usize, DVec2) {
    /// A ball has left once this many sightings in a row are elsewhere. A passing ball shifts its circle for fewer.
    const MIN_AWAY: usize = 3;
    /// A sighting that is further than this many radii from the rest, and on the way out, is no part of it.
    const NOISE: f64 = 0.08;
    let count_near = |pixel: DVec2| {
        let is_away = |sighting: &Sighting| sighting.pixel.distance(pixel) > SAME_PLACE * sighting.radius;
        let leaves = |index: &usize| sightings[*index..].iter().take(MIN_AWAY).all(is_away);
        (1..sightings.len()).find(leaves).unwrap_or(sightings.len())
    };
    let near = count_near(sightings[0].pixel);
    // A slow ball's last centimetre is within the same place too, so only the outer half is sure to be at rest.
    let place = median_place(&sightings[..near.div_ceil(2)]);
    let pixel = view.pixel_of_ball(place);
    let mut count = count_near(pixel);
    if let Some(away) = sightings.get(count) {
        let way = (away.pixel - pixel).normalize_or_zero();
        while count > 1 && (sightings[count - 1].pixel - pixel).dot(way) > NOISE * away.radius {
            count -= 1;
        }
    }
    (count, place)
}

impl Spell<'_> {
    /// Whether some ball is clearly seen to roll a way, as one that is moved by hand is not.
    pub fn is_a_shot(&self, paths: &[&Path]) -> bool {
        /// The least that a ball travels in a shot, m, and the fewest places at which it is seen.
        const MIN_REACH: f64 = 0.1;
        const MIN_PLACES: usize = 4;
        let is_a_step = |[from, to]: &&[Sighting; 2]| to.is_clear() && to.shift_from(from) > 0.2 * SAME_PLACE;
        let rolls = |path: &Path| {
            reach(path) > MIN_REACH && path.sightings.array_windows().filter(is_a_step).count() >= MIN_PLACES
        };
        paths.iter().any(|path| path.last_moved.is_some() && rolls(path))
    }

    /// Whether some ball ends well away from where it was.
    pub fn is_disturbed(&self, paths: &[&Path]) -> bool {
        /// A ball that a hand passes over may seem to shift by less, in radii.
        const MIN_SHIFT: f64 = 2.0;
        paths.iter().any(|path| path.last().shift_from(&path.sightings[0]) > MIN_SHIFT)
    }

    /// Whether a path is of a ball that was on the table for this shot.
    fn is_a_ball(&self, path: &Path) -> bool {
        /// A ball is seen at least this often, clear and round, and in this share of its sightings.
        const MIN_GOOD: usize = 4;
        const MIN_GOOD_SHARE: f64 = 0.25;
        /// One that comes from nowhere must also travel this far, m, and be seen this often.
        const MIN_GOOD_IF_NEW: usize = 10;
        const MIN_REACH: f64 = 0.15;
        let good = path.sightings.iter().filter(|sighting| sighting.look == Look::Round).count();
        let is_round = good >= MIN_GOOD && good as f64 > MIN_GOOD_SHARE * path.sightings.len() as f64;
        let arrives = path.arrived_after.is_some_and(|time| time >= self.action.low);
        let is_gone_before = path.gone_since.is_some_and(|time| time < self.action.low);
        let vanishes = path.gone_since.is_some_and(|time| time <= self.action.high) && !path.is_at_a_pocket(self.view);
        let only_comes_or_goes = (arrives || vanishes) && reach(path) < MIN_REACH && !path.is_moving();
        let is_a_glimpse = arrives && (reach(path) < MIN_REACH || good < MIN_GOOD_IF_NEW);
        is_round && !is_gone_before && !only_comes_or_goes && !is_a_glimpse
    }

    /// The paths that are of balls.
    pub fn balls<'p>(&self, paths: &'p [Path]) -> Vec<&'p Path> {
        paths.iter().filter(|path| self.is_a_ball(path)).collect()
    }

    /// The track, with its time zero at the spell's first frame.
    pub fn track(&self, balls: &[&Path]) -> Track {
        let colours: Vec<_> = balls.iter().map(|path| path.colour).collect();
        let ball_track = |(id, path): (String, &&Path)| BallTrack { id, samples: self.samples(path) };
        let balls = names(&colours).into_iter().zip(balls).map(ball_track).collect();
        Track { clock_start: self.span.low, ..Track::new(String::new(), balls) }
    }

    /// A ball at one place, from one time to another. It needs few samples, but enough to weigh in a fit.
    fn resting(&self, place: DVec2, from: f64, to: f64) -> impl Iterator<Item = Sample> {
        const SPACING: f64 = 0.2;
        const MAX_STEPS: f64 = 100.0;
        let steps = ((to - from) / SPACING).ceil().clamp(0.0, MAX_STEPS);
        (0..=steps as u32).map(move |step| Sample::new(from + (to - from) * f64::from(step) / steps.max(1.0), place))
    }

    fn samples(&self, path: &Path) -> Vec<Sample> {
        /// A ball that is seen at one place this many times is at rest there.
        const MIN_RESTING: usize = 3;
        /// A ball that starts and ends fewer radii apart, and never leaves, was not touched.
        const MIN_NUDGE: f64 = 0.25;
        let Interval { low: start, high: end } = self.span;
        let until_potted = self.sightings_until_potted(path);
        let sightings = self.since_it_was_placed(&path.sightings[..until_potted.unwrap_or(path.sightings.len())]);
        let end = until_potted.map_or(end, |count| path.sightings[count - 1].time.max(start));
        let backwards: Vec<Sighting> = sightings.iter().rev().copied().collect();
        let (waiting, first_place) = rest(sightings, self.view);
        let (stopped, last_place) = rest(&backwards, self.view);
        let mut samples = Vec::new();
        let nudge = self.view.pixel_of_ball(first_place).distance(self.view.pixel_of_ball(last_place));
        if waiting == sightings.len()
            || (waiting + stopped > sightings.len() && nudge < MIN_NUDGE * sightings[0].radius)
        {
            samples.extend(self.resting(median_place(sightings), start, end));
        } else {
            let was_there = path.arrived_after.is_none_or(|time| time < self.action.low);
            let waiting = if waiting >= MIN_RESTING && was_there { waiting } else { 0 };
            let has_stopped = stopped >= MIN_RESTING && !path.is_moving() && until_potted.is_none();
            let stops_at = if has_stopped { (sightings.len() - stopped).max(waiting) } else { sightings.len() };
            if let Some(last) = sightings[..waiting].last() {
                samples.extend(self.resting(first_place, start, last.time.max(start)));
            }
            let exposed =
                |sighting: &Sighting| Sample::new(sighting.time + self.view.delay_at(sighting.place), sighting.place);
            samples.extend(sightings[waiting..stops_at].iter().filter(|sighting| sighting.time >= start).map(exposed));
            if let Some(first) = sightings.get(stops_at) {
                samples.extend(self.resting(last_place, first.time.max(start), end));
            }
        }
        if samples.is_empty() {
            samples.push(Sample::new(start, last_place));
        }
        samples.dedup_by(|later, earlier| later.t <= earlier.t);
        samples.iter().map(|sample| Sample::new(sample.t - start, sample.position)).collect()
    }

    /// Leaves out where a ball was before a hand moved it, ahead of the shot.
    fn since_it_was_placed<'s>(&self, sightings: &'s [Sighting]) -> &'s [Sighting] {
        /// The stroke is at most this long before the first movement is noticed, s.
        const STROKE_LEAD: f64 = 0.15;
        let before = &sightings[..sightings.partition_point(|sighting| sighting.time < self.action.low - STROKE_LEAD)];
        let is_elsewhere =
            |sighting: &Sighting| before.last().is_some_and(|last| sighting.shift_from(last) > 2.0 * SAME_PLACE);
        &sightings[before.iter().rposition(is_elsewhere).map_or(0, |index| index + 1)..]
    }

    /// If a ball was potted, how many of its sightings are on the table. It is decided only now, since a ball may rattle
    /// and stay up. A potted one can still show in the pocket, but no longer looks round.
    fn sightings_until_potted(&self, path: &Path) -> Option<usize> {
        /// A ball takes no longer than this to fall out of sight, s.
        const FALL_SECONDS: f64 = 0.25;
        let last_round = path.sightings.iter().rfind(|sighting| sighting.look == Look::Round)?;
        let fades_there = self.view.is_by_a_pocket(last_round.place) && self.span.high - last_round.time > FALL_SECONDS;
        let vanishes = path.gone_since.is_some() && path.is_at_a_pocket(self.view);
        let is_potted = vanishes || (fades_there && path.last_moved.is_some());
        // The track ends where the ball is deepest in its last visit. One that was knocked in off the edge has no visit.
        let in_the_open = path.sightings.iter().rposition(|sighting| !self.view.is_by_a_pocket(sighting.place));
        let visit = path.sightings.iter().enumerate().skip(in_the_open.unwrap_or(path.sightings.len() - 1));
        let from_the_pocket = |sighting: &Sighting| self.view.distance_to_a_pocket(sighting.place);
        let (deepest, _) = visit.min_by(|a, b| from_the_pocket(a.1).total_cmp(&from_the_pocket(b.1)))?;
        is_potted.then_some(deepest + 1)
    }

    /// Whether a moving ball went out of sight in the open, and was not found again.
    pub fn has_lost(&self, path: &Path) -> bool {
        /// A ball that was seen this near to the spell's end is not lost, s.
        const RECENTLY: f64 = 0.5;
        path.is_moving() && path.last().time < self.span.high - RECENTLY && self.sightings_until_potted(path).is_none()
    }
}
