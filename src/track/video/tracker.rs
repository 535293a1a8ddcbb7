//! Takes a clip's frames one at a time, and gives a track for each shot in it.

use std::collections::VecDeque;

use super::background::FULL;
use super::circles::CircleFinder;
use super::frame_times::FrameTimes;
use super::grid::Grid;
use super::linking::Linker;
use super::shake::RailEdges;
use super::shots::Spell;
use super::sighting::Observation;
use super::still::{Frame, Still};
use super::view::View;
use super::warning::{ClipWarning, ClipWarningKind};
use crate::error::{Error, Result};
use crate::sim::math::{Interval, fixed};
use crate::text::{counted, listed};
use crate::track::camera::Camera;
use crate::track::{Track, clock};

/// How far ahead the linker sees, s.
const LOOKAHEAD: f64 = 0.25;
/// A shot is over once nothing has moved for this long, s. A ball that creeps more slowly has only millimetres to go.
const REST: f64 = 0.6;
/// A shot's track starts this long before anything moves, s.
const LEAD_IN: f64 = 1.0;

/// What a clip came to.
#[derive(Clone, Debug)]
pub struct Tracked {
    /// At least one. Each starts at time zero, and its `clock_start` is that moment's time in the clip.
    pub tracks: Vec<Track>,
    /// The frames of each track.
    pub frames: Vec<FrameTimes>,
    pub warnings: Vec<ClipWarning>,
}

/// Tells a picture that is only the one before it again, as when a clip was converted to a higher rate.
#[derive(Default)]
struct Repeats {
    last_foreground: Option<Grid<u8>>,
    /// How many pixels changed with the last new picture, and how many repeats have followed it.
    last_change: usize,
    in_a_row: usize,
    count: usize,
}

impl Repeats {
    fn is_a_repeat(&mut self, foreground: &Grid<u8>) -> bool {
        /// A repeat has under one change for this many in the picture before. Nothing on a table stops so suddenly.
        const RATIO: usize = 10;
        /// With fewer changes, too little moves for a repeat to show, or to matter.
        const MIN_CHANGE: usize = 20;
        const MAX_IN_A_ROW: usize = 3;
        let pixels = self.last_foreground.iter().flat_map(|last| last.cells.iter().zip(&foreground.cells));
        let change = pixels.map(|(before, now)| u32::from(before.abs_diff(*now) > FULL / 2)).sum::<u32>() as usize;
        let is_a_repeat =
            self.last_change >= MIN_CHANGE && RATIO * change < self.last_change && self.in_a_row < MAX_IN_A_ROW;
        if is_a_repeat {
            self.in_a_row += 1;
        } else {
            // Repeats that went on and on were only the table coming to rest.
            self.count += if change >= MIN_CHANGE { self.in_a_row } else { 0 };
            self.in_a_row = 0;
            self.last_change = change;
        }
        is_a_repeat
    }
}

pub struct Tracker {
    view: View,
    finder: CircleFinder,
    rail_edges: RailEdges,
    repeats: Repeats,
    /// The frames that wait for those after them.
    waiting: VecDeque<Observation>,
    linker: Linker,
    /// The times of the present spell's frames.
    times: Vec<f64>,
    /// When the present spell's first movement was.
    first_movement: Option<f64>,
    last_time: f64,
    /// The frames that were left out because the camera had moved: how many, and from when to when.
    shaken: Option<(usize, Interval)>,
    /// Of the frames that the still was made from, how many more were steady than not.
    steadiness: i32,
    /// When balls moved without making a shot.
    disturbances: Vec<f64>,
    found: Tracked,
}

impl Tracker {
    /// The frames will be the size of the still's picture.
    pub fn new(still: &Still, camera: Camera, has_pockets: bool) -> Self {
        let view = View::new(camera, still, has_pockets);
        Self {
            view,
            finder: CircleFinder::new(&still.picture, view),
            rail_edges: RailEdges::of(&still.picture, &view),
            repeats: Repeats::default(),
            waiting: VecDeque::new(),
            linker: Linker::new(view),
            times: Vec::new(),
            first_movement: None,
            last_time: f64::NEG_INFINITY,
            shaken: None,
            steadiness: 0,
            disturbances: Vec::new(),
            found: Tracked { tracks: Vec::new(), frames: Vec::new(), warnings: Vec::new() },
        }
    }

    pub fn push(&mut self, frame: &Frame) {
        if frame.time <= self.last_time {
            self.repeats.count += 1;
            return;
        }
        self.last_time = frame.time;
        if self.rail_edges.have_moved_in(&frame.picture) {
            let (count, span) = self.shaken.get_or_insert((0, Interval::new(frame.time, frame.time)));
            *count += 1;
            self.steadiness -= i32::from(frame.time < Still::SECONDS);
            span.high = frame.time;
            return;
        }
        self.steadiness += i32::from(frame.time < Still::SECONDS);
        let foreground = self.finder.background.foreground(&frame.picture);
        if !self.repeats.is_a_repeat(&foreground) {
            self.waiting.push_back(self.finder.observe(frame.time, &frame.picture, &foreground, self.waiting.back()));
            self.repeats.last_foreground = Some(foreground);
        }
        while self.waiting.front().is_some_and(|first| frame.time - first.time >= LOOKAHEAD) {
            self.link_the_next();
        }
    }

    fn last_movement(&self) -> Option<f64> {
        let moves = self.linker.paths.iter().filter_map(|path| path.last_moved);
        moves.filter(|time| self.times.first().is_some_and(|first| time >= first)).reduce(f64::max)
    }

    fn link_the_next(&mut self) {
        /// No shot lasts longer. The limit bounds the memory that restless footage takes, s.
        const MAX_SPELL: f64 = 60.0;
        /// A ball that rolls out of sight is waited for this much longer, s.
        const HIDDEN_GRACE: f64 = 1.5;
        let Some(frame) = self.waiting.pop_front() else { return };
        self.linker.link(&frame, &self.waiting);
        self.times.push(frame.time);
        let Some(last_movement) = self.last_movement() else { return self.forget_before(frame.time - LEAD_IN) };
        let first_movement = *self.first_movement.get_or_insert(last_movement);
        let is_one_hidden = self.linker.paths.iter().any(|path| path.is_moving() && !path.is_at_a_pocket(&self.view));
        let wait = if is_one_hidden { REST + HIDDEN_GRACE } else { REST };
        if frame.time - last_movement > wait || frame.time - first_movement > MAX_SPELL {
            self.end_the_spell();
        }
    }

    /// Forgets what happened before a time, but where each ball was last. The first shot keeps the clip's first frame.
    fn forget_before(&mut self, time: f64) {
        /// A hidden ball keeps this many sightings, to say where it rests.
        const KEPT: usize = 15;
        let is_the_first = self.found.tracks.is_empty() && self.disturbances.is_empty();
        let old = self.times.partition_point(|other| *other < time);
        self.times.drain(usize::from(is_the_first).min(old)..old);
        self.linker.paths.retain(|path| path.gone_since.is_none_or(|gone| gone > time));
        for sightings in self.linker.paths.iter_mut().map(|path| &mut path.sightings) {
            let old = sightings.partition_point(|sighting| sighting.time < time);
            sightings.drain(..old.min(sightings.len().saturating_sub(KEPT)));
        }
    }

    fn spell(&self) -> Option<Spell<'_>> {
        let span = Interval::new(*self.times.first()?, *self.times.last()?);
        let action = Interval::new(self.first_movement.unwrap_or(span.high), self.last_movement().unwrap_or(span.high));
        Some(Spell { view: &self.view, span, action })
    }

    fn end_the_spell(&mut self) {
        let Some(spell) = self.spell() else { return };
        let balls = spell.balls(&self.linker.paths);
        if spell.is_a_shot(&balls) {
            let mut track = spell.track(&balls);
            let lost: Vec<String> = track
                .ball_ids()
                .zip(&balls)
                .filter(|(_, path)| spell.has_lost(path))
                .map(|(id, _)| id.to_owned())
                .collect();
            let mut times: Vec<f64> = self.times.iter().map(|time| time - spell.span.low).collect();
            let repairs = clock::repair(&mut track, &mut times, self.view.ball_radius);
            let shot = format!("in the shot at {} s", fixed(spell.action.low, 1));
            let mut warn =
                |kind, message: String| self.found.warnings.push(ClipWarning::new(kind, format!("{shot}, {message}")));
            repairs.into_iter().for_each(|repair| warn(ClipWarningKind::ClockRepaired, repair));
            if let Some(fault) = clock::fault(&track, self.view.ball_radius) {
                warn(ClipWarningKind::BadClock, fault);
            }
            if !lost.is_empty() {
                warn(ClipWarningKind::BallLost, format!("the track of {} ends in the open; check it", listed(lost)));
            }
            self.found.tracks.push(track);
            self.found
                .frames
                .push(FrameTimes(self.times.iter().zip(times).map(|(&stamped, taken)| [stamped, taken]).collect()));
            self.times.clear();
        } else if spell.is_disturbed(&balls) {
            self.disturbances.push(spell.action.low);
            self.times.clear();
        }
        self.linker.start_afresh();
        self.first_movement = None;
    }

    pub fn finish(mut self) -> Result<Tracked> {
        while !self.waiting.is_empty() {
            self.link_the_next();
        }
        let at_rest = self.spell().map(|spell| spell.track(&spell.balls(&self.linker.paths)));
        if self.first_movement.is_some() {
            self.end_the_spell();
        }
        let Tracked { mut tracks, mut frames, mut warnings } = self.found;
        let mut warn = |kind, message| warnings.push(ClipWarning::new(kind, message));
        if let Some((count, Interval { low, high })) = self.shaken {
            let [frames, from, to] = [counted(count, "frame"), fixed(low, 1), fixed(high, 1)];
            let message = format!(
                "the camera moved, so {frames} from {from} to {to} s could not be used; fix it to a tripod, or cut the \
                 clip where it moves"
            );
            if tracks.is_empty() || self.steadiness <= 0 {
                return Err(Error::format(message));
            }
            warn(ClipWarningKind::CameraMoved, message);
        }
        if self.repeats.count > 0 {
            warn(
                ClipWarningKind::ClockRepaired,
                format!("left out {}", counted(self.repeats.count, "repeated picture")),
            );
        }
        if tracks.is_empty() {
            let no_balls =
                || Error::format("no ball was found in this video; check the corners, the table and the ball's radius");
            tracks.push(at_rest.filter(|track| !track.balls.is_empty()).ok_or_else(no_balls)?);
            frames.push(FrameTimes::default());
            warn(ClipWarningKind::NoShot, "no shot was found, so this is only where the balls lie".into());
        } else if let [first, ..] = self.disturbances[..] {
            let [times, first] = [counted(self.disturbances.len(), "time"), fixed(first, 1)];
            warn(ClipWarningKind::NoShot, format!("balls were moved without a shot {times}, first at {first} s"));
        }
        Ok(Tracked { tracks, frames, warnings })
    }
}
