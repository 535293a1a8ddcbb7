//! Decides which sighting in a frame is which ball.
//!
//! A ball is first looked for where it was heading. One that is not there has been struck, or has hit something, and may
//! then *leap* to any sighting of its colour that it could have reached. The cheapest pairs are made first, so resting
//! balls keep their own places. A few later frames are at hand, to tell a sighting that stays from one that is passing.

use std::collections::VecDeque;

use glam::{DVec2, Vec3};

use super::grid::Grid;
use super::sighting::{Look, Observation, STRIDE, Sighting};
use super::view::View;

/// Sightings within this many radii of each other are at the same place.
pub const SAME_PLACE: f64 = 0.5;
/// A slower ball is looked for where it is, m/s.
const MIN_SPEED: f64 = 0.08;
/// After this long out of sight a ball could be anywhere, s.
const FORGOTTEN: f64 = 0.2;

/// A ball, as far as it has been followed.
#[derive(Clone)]
pub struct Path {
    /// At least one, in order of time.
    pub sightings: Vec<Sighting>,
    pub colour: Vec3,
    /// The last time that the cloth was bare where it was first seen, if it ever was.
    pub arrived_after: Option<f64>,
    /// When its last place was first seen bare, if it has been.
    pub gone_since: Option<f64>,
    /// When it last went from one place to another.
    pub last_moved: Option<f64>,
    /// The sighting that the next move is measured from.
    anchor: Sighting,
    velocity: DVec2,
}

impl Path {
    fn starting_at(sighting: Sighting, arrived_after: Option<f64>) -> Self {
        Self {
            sightings: vec![sighting],
            colour: sighting.colour,
            arrived_after,
            gone_since: None,
            last_moved: None,
            anchor: sighting,
            velocity: DVec2::ZERO,
        }
    }

    pub fn last(&self) -> &Sighting {
        self.sightings.last().expect("a path has a sighting")
    }

    pub fn is_moving(&self) -> bool {
        self.velocity.length() > MIN_SPEED
    }

    /// Whether too little of it has been seen to trust it.
    fn is_a_scrap(&self) -> bool {
        /// A thing that stays put proves itself sooner than one that moves.
        const MIN_SIGHTINGS: [usize; 2] = [3, 6];
        self.sightings.len() < MIN_SIGHTINGS[usize::from(self.is_moving())]
    }

    /// Whether it was last seen making for a pocket, and near enough to have dropped within a frame or two.
    pub fn is_at_a_pocket(&self, view: &View) -> bool {
        const MOMENTS: [f64; 5] = [0.0, 0.02, 0.04, 0.06, 0.08];
        MOMENTS.iter().any(|seconds| view.is_by_a_pocket(self.last().place + self.velocity * *seconds))
    }

    /// Where it would be by some time, with each rail as a mirror.
    fn expected_at(&self, time: f64, view: &View) -> DVec2 {
        /// A cushion returns about this share of the speed.
        const RESTITUTION: f64 = 0.75;
        let room = (view.half_size - view.ball_radius).max(self.last().place.abs());
        let ahead = self.last().place + self.velocity * (time - self.last().time);
        let at_the_rail = ahead.clamp(-room, room);
        (at_the_rail - RESTITUTION * (ahead - at_the_rail)).clamp(-room, room)
    }

    fn extend(&mut self, sighting: Sighting, stays: bool) {
        /// The share of the way that a ball's colour moves towards each good sighting's, as its stripe turns.
        const COLOUR_RATE: f32 = 0.1;
        /// A step of fewer radii is mostly noise, so the velocity is then taken over several.
        const MIN_STEP: f64 = 0.4;
        const MAX_STEPS: usize = 4;
        let mut recent = self.sightings.iter().rev().take(MAX_STEPS);
        let from = recent.clone().find(|earlier| sighting.shift_from(earlier) > MIN_STEP).or(recent.next_back());
        let velocity = from.map_or(DVec2::ZERO, |from| (sighting.place - from.place) / (sighting.time - from.time));
        self.velocity = if stays { DVec2::ZERO } else { velocity };
        if sighting.is_clear() && sighting.shift_from(&self.anchor) > SAME_PLACE {
            self.anchor = sighting;
            self.last_moved =
                if stays && !self.has_just_moved(sighting.time) { self.last_moved } else { Some(sighting.time) };
        }
        if sighting.is_clear() {
            self.colour = self.colour.lerp(sighting.colour, COLOUR_RATE * sighting.roundness);
        }
        self.gone_since = None;
        self.sightings.push(sighting);
    }

    /// A ball that creeps to a stop seems to stay in each frame, but keeps on leaving its anchor.
    fn has_just_moved(&self, time: f64) -> bool {
        const SECONDS: f64 = 0.6;
        self.last_moved.is_some_and(|moved| time - moved < SECONDS)
    }
}

pub struct Linker {
    view: View,
    pub paths: Vec<Path>,
    /// The last time that each square of the picture was bare.
    last_bare: Option<Grid<f32>>,
}

impl Linker {
    pub fn new(view: View) -> Self {
        Self { view, paths: Vec::new(), last_bare: None }
    }

    /// Keeps only the balls that are at rest, and only where they are.
    pub fn start_afresh(&mut self) {
        self.paths.retain(|path| path.gone_since.is_none() && !path.is_moving());
        for path in &mut self.paths {
            let last = *path.last();
            let earlier = path.sightings.iter().rposition(|sighting| sighting.shift_from(&last) > 0.5 * SAME_PLACE);
            path.sightings.drain(..earlier.map_or(0, |index| index + 1));
            path.last_moved = None;
        }
    }

    /// Takes in one frame. `later` are those of the next moment.
    pub fn link(&mut self, frame: &Observation, later: &VecDeque<Observation>) {
        let stays = |sighting: &Sighting| {
            let shows_it =
                |next: &&Observation| next.sightings.iter().any(|other| other.shift_from(sighting) < SAME_PLACE);
            4 * later.iter().filter(shows_it).count() >= 3 * later.len()
        };
        let staying: Vec<bool> = frame.sightings.iter().map(stays).collect();
        let mut pairs = Vec::new();
        for (ball, path) in self.paths.iter().enumerate() {
            let costs =
                frame.sightings.iter().zip(&staying).map(|(sighting, &stays)| self.cost(path, sighting, stays, frame));
            pairs.extend(costs.enumerate().filter_map(|(sighting, cost)| Some((cost?, ball, sighting))));
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut is_taken = vec![false; frame.sightings.len()];
        for (_, ball, sighting) in pairs {
            if self.paths[ball].last().time < frame.time && !is_taken[sighting] {
                is_taken[sighting] = true;
                self.paths[ball].extend(frame.sightings[sighting], staying[sighting]);
            }
        }
        for path in self.paths.iter_mut().filter(|path| path.last().time < frame.time) {
            path.gone_since = path.gone_since.or(frame.is_empty_at(path.last().pixel).then_some(frame.time));
        }

        let last_bare = self.last_bare.get_or_insert_with(|| frame.solid.like(|_| f32::NAN));
        let unclaimed = frame.sightings.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
        for (sighting, _) in unclaimed.filter(|(sighting, _)| sighting.look == Look::Round) {
            let bare = f64::from(last_bare.at(sighting.pixel / STRIDE as f64));
            self.paths.push(Path::starting_at(*sighting, (!bare.is_nan()).then_some(bare)));
        }
        for (time, is_solid) in last_bare.cells.iter_mut().zip(&frame.solid.cells) {
            *time = if *is_solid { *time } else { frame.time as f32 };
        }
    }

    /// How unlikely it is that a sighting is a ball's, or `None` if it cannot be.
    fn cost(&self, path: &Path, sighting: &Sighting, stays: bool, frame: &Observation) -> Option<f64> {
        /// A difference of this many levels of colour costs as much as a miss of one tolerance.
        const COLOUR_LEVELS: f32 = 40.0;
        /// A moving ball may miss its expected place by so many radii, and by this share of its step.
        const MISS_RADII: f64 = 0.6;
        const MISS_SHARE: f64 = 0.35;
        /// What may be a hand is believed only within this many tolerances, and this cost of colour.
        const MAX_DOUBTFUL_MISS: f64 = 1.5;
        const MAX_DOUBTFUL_COLOUR: f64 = 2.0;
        const MAX_COST: f64 = 7.0;
        let last = path.last();
        let elapsed = sighting.time - last.time;
        let miss = if path.is_moving() {
            let tolerance = MISS_RADII * self.view.ball_radius + MISS_SHARE * path.velocity.length() * elapsed;
            sighting.place.distance(path.expected_at(sighting.time, &self.view)) / tolerance
        } else {
            sighting.shift_from(&path.anchor).min(sighting.shift_from(last)) / SAME_PLACE
        };
        let of_colour = f64::from(sighting.colour_distance(path.colour) / COLOUR_LEVELS);
        let of_shape = f64::from(1.0 - sighting.roundness);
        let is_believed = sighting.is_clear() || (miss < MAX_DOUBTFUL_MISS && of_colour < MAX_DOUBTFUL_COLOUR);
        // Once a resting ball's place has been bare for a while, what comes to rest there is another ball.
        let is_long_gone = !path.is_moving() && path.gone_since.is_some_and(|gone| sighting.time - gone > FORGOTTEN);
        let is_followed = is_believed && !is_long_gone && !self.has_dropped(path, sighting);
        let leap = self.cost_of_a_leap(path, sighting, stays, frame).unwrap_or(f64::INFINITY);
        let cost = of_colour + of_shape + leap.min(if is_followed { miss } else { f64::INFINITY });
        (cost < MAX_COST).then_some(cost)
    }

    /// A ball that vanishes at a pocket may only be rattling, so it can still be found again there.
    fn has_dropped(&self, path: &Path, sighting: &Sighting) -> bool {
        /// A ball that comes out of the jaws does so within this time, s, and is found within this distance, m.
        const RATTLE_SECONDS: f64 = 0.15;
        const RATTLE_DISTANCE: f64 = 0.2;
        let is_overdue = sighting.time - path.last().time > RATTLE_SECONDS;
        is_overdue && path.is_at_a_pocket(&self.view) && sighting.place.distance(path.last().place) > RATTLE_DISTANCE
    }

    fn cost_of_a_leap(&self, path: &Path, sighting: &Sighting, stays: bool, frame: &Observation) -> Option<f64> {
        const BASE_COST: f64 = 3.0;
        /// A longer leap costs this much more a metre, which settles it between balls of one colour.
        const COST_PER_METRE: f64 = 1.5;
        /// Each reason to doubt a leap makes it give way to any other, and two all but rule it out.
        const DOUBT_COST: f64 = 1.5;
        /// A ball that could be anywhere must be round, and within this many levels of its colour.
        const SAME_COLOUR: f32 = 70.0;
        /// A power break, m/s.
        const MAX_SPEED: f64 = 14.0;
        /// A ball that goes from rest to rest further than this, with no sighting between, was carried, m.
        const MAX_UNSEEN_RUN: f64 = 0.25;
        let last = path.last();
        let distance = sighting.place.distance(last.place);
        let has_left = path.is_moving() || path.gone_since.is_some() || frame.is_empty_at(last.pixel);
        let is_carried = stays && !path.is_moving() && (distance > MAX_UNSEEN_RUN || !has_left);
        let is_possible = distance < MAX_SPEED * (sighting.time - last.time) && !self.has_dropped(path, sighting);
        let is_unlike = sighting.look != Look::Round || sighting.colour_distance(path.colour) > SAME_COLOUR;
        let is_a_scrap = path.is_a_scrap();
        if sighting.time - last.time > FORGOTTEN && (is_a_scrap || is_unlike) {
            return None;
        }
        let doubts = [is_a_scrap, sighting.time - last.time > FORGOTTEN, self.is_out_of_reach(path, sighting.time)];
        let of_doubts = DOUBT_COST * doubts.into_iter().filter(|is_in_doubt| *is_in_doubt).count() as f64;
        (sighting.is_clear() && is_possible && !is_carried).then_some(BASE_COST + COST_PER_METRE * distance + of_doubts)
    }

    /// Whether a shot is under way, and yet no moving ball can have hit this resting one by some time.
    fn is_out_of_reach(&self, path: &Path, time: f64) -> bool {
        /// A ball may go this many times its expected step, and knock another this many radii on.
        const MAX_STEP: f64 = 2.0;
        const KNOCK_ON: f64 = 6.0;
        let mut moving = self.paths.iter().filter(|other| other.is_moving() && !other.is_a_scrap()).peekable();
        let can_reach = |other: &Path| {
            let step = other.velocity.length() * (time - other.last().time);
            other.last().place.distance(path.last().place) < MAX_STEP * step + KNOCK_ON * self.view.ball_radius
        };
        moving.peek().is_some() && !moving.any(can_reach)
    }
}
