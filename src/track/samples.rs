//! Measured positions: all that a camera knows of a shot, and whatever more an engine has logged.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::KnownStroke;
use crate::error::{Error, Result};
use crate::sim::model::{BallState, Params, Preset, Scene};
use crate::text::excerpt;

/// One ball at one moment. A camera gives only the position; an engine's log may give the rest.
///
/// A number that was not measured is NaN, which halves the size of a million samples.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub t: f64,
    pub position: DVec2,
    /// The ball's height above whatever level the log measures from, m.
    pub height: f64,
    pub velocity: DVec3,
    pub spin: DVec3,
    /// Whether the velocity was derived from positions that have a contact among them, and so may be wrong.
    pub is_blurred: bool,
}

impl Sample {
    /// The columns that a log may have beyond time and position, as our files name them.
    pub const LOG_COLUMNS: [&str; 7] = ["z", "vx", "vy", "vz", "wx", "wy", "wz"];

    /// A sample with only a position.
    pub fn new(t: f64, position: DVec2) -> Self {
        Self::with_log_columns(t, position, [None; 7])
    }

    /// `columns` are in the order of [`Self::LOG_COLUMNS`].
    pub fn with_log_columns(t: f64, position: DVec2, columns: [Option<f64>; 7]) -> Self {
        let [height, vx, vy, vz, wx, wy, wz] = columns.map(|value| value.unwrap_or(f64::NAN));
        Self { t, position, height, velocity: DVec3::new(vx, vy, vz), spin: DVec3::new(wx, wy, wz), is_blurred: false }
    }

    pub fn of_state(t: f64, state: &BallState) -> Self {
        let BallState { position, velocity, spin } = *state;
        Self { t, position: position.truncate(), height: position.z, velocity, spin, is_blurred: false }
    }

    pub fn log_columns(&self) -> [Option<f64>; 7] {
        let Self { height, velocity, spin, .. } = *self;
        [height, velocity.x, velocity.y, velocity.z, spin.x, spin.y, spin.z]
            .map(|value| (!value.is_nan()).then_some(value))
    }

    pub fn state(&self) -> BallState {
        BallState { position: self.position.extend(self.height), velocity: self.velocity, spin: self.spin }
    }

    pub fn planar_velocity(&self) -> DVec2 {
        self.velocity.truncate()
    }

    pub fn has_velocity(&self) -> bool {
        !self.planar_velocity().is_nan()
    }
}

/// Two numbers that were both not measured are equal.
impl PartialEq for Sample {
    fn eq(&self, other: &Self) -> bool {
        (self.t, self.position, self.log_columns()) == (other.t, other.position, other.log_columns())
    }
}

/// One ball's samples: at least one, in order of time. A resting ball may have none for a long while.
#[derive(Clone, Debug, PartialEq)]
pub struct BallTrack {
    pub id: String,
    pub samples: Vec<Sample>,
}

/// How a track's file was read, and what its user said of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReadAs {
    /// What one of the file's units was taken to be: of length in m, of velocity in m/s and of spin in rad/s.
    pub length_unit: f64,
    pub velocity_unit: f64,
    pub spin_unit: f64,
    /// Whether the user gave the axes, and the unit of spin, so that asking for them again would not help.
    pub has_given_axes: bool,
    pub has_given_spin_unit: bool,
    /// The table's length and width between the cushions' noses, if the user gave its outline, m.
    pub table_size: Option<DVec2>,
    /// The ball's radius, if the user gave it, m.
    pub ball_radius: Option<f64>,
}

impl Default for ReadAs {
    fn default() -> Self {
        Self {
            length_unit: 1.0,
            velocity_unit: 1.0,
            spin_unit: 1.0,
            has_given_axes: false,
            has_given_spin_unit: false,
            table_size: None,
            ball_radius: None,
        }
    }
}

/// One measured shot, in the table's frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub(crate) id: String,
    pub(crate) balls: Vec<BallTrack>,
    /// What its file's clock read at its time zero, s.
    pub(crate) clock_start: f64,
    pub(crate) read_as: ReadAs,
    /// Each ball whose numbers turned to NaN or infinity, with the time at which they first did.
    pub(crate) blow_ups: Vec<(String, f64)>,
    /// Where the file's origin was put, if that is a corner of the table.
    pub(crate) corner: Option<DVec2>,
    pub(crate) known_stroke: KnownStroke,
    /// The table that it was measured on, if its file or its user has said.
    pub(crate) table: Option<Arc<Preset>>,
    /// The shot that its file offers as a simulation of it.
    pub(crate) simulation: Option<Arc<Scene>>,
}

impl Track {
    pub(crate) fn new(id: String, balls: Vec<BallTrack>) -> Self {
        Self {
            id,
            balls,
            clock_start: 0.0,
            read_as: ReadAs::default(),
            blow_ups: Vec::new(),
            corner: None,
            known_stroke: KnownStroke::default(),
            table: None,
            simulation: None,
        }
    }

    /// How far its positions must move to be on a table. They move only if they were measured from a corner, and the
    /// table was not known when they were read.
    pub(crate) fn shift_on_to(&self, table: &Params) -> DVec2 {
        match (self.corner, &self.table) {
            (Some(corner), None) => corner.signum() * table.half_size() - corner,
            _ => DVec2::ZERO,
        }
    }

    /// Makes the move of [`Self::shift_on_to`].
    pub(crate) fn centre_on(&mut self, table: &Params) {
        let shift = self.shift_on_to(table);
        if shift != DVec2::ZERO {
            self.corner = self.corner.map(|corner| corner + shift);
            self.balls
                .iter_mut()
                .flat_map(|ball_track| &mut ball_track.samples)
                .for_each(|sample| sample.position += shift);
        }
    }

    /// A copy that has made the move of [`Self::shift_on_to`].
    pub(crate) fn centred_on(&self, table: &Params) -> Self {
        let mut track = self.clone();
        track.centre_on(table);
        track
    }

    /// A copy in which each of two balls has the other's path from a time on. Neither is left with no samples.
    pub(crate) fn with_paths_swapped(&self, [one, other]: [usize; 2], time: f64) -> Self {
        let mut swapped = self.clone();
        for (early, late) in [(one, other), (other, one)] {
            let before = self.balls[early].samples.iter().filter(|sample| sample.t < time);
            let after = self.balls[late].samples.iter().filter(|sample| sample.t >= time);
            swapped.balls[early].samples = before.chain(after).copied().collect();
        }
        swapped.balls.retain(|ball_track| !ball_track.samples.is_empty());
        swapped
    }

    /// Notes that a ball's numbers are not finite at a time, unless that has been noted of it before.
    pub(crate) fn note_blow_up(&mut self, ball: String, t: f64) {
        if self.blow_ups.iter().all(|(known, _)| *known != ball) {
            self.blow_ups.push((ball, t));
        }
    }

    pub(crate) fn ball_index(&self, id: &str) -> Result<usize> {
        self.ball_ids().position(|each| each == id).ok_or_else(|| Error::unknown("ball", id, self.ball_ids()))
    }

    /// The shot's name in a message.
    pub(crate) fn label(&self) -> String {
        format!("shot {}", excerpt(&self.id))
    }

    /// Whether the samples have velocities, as an engine's log has and a camera's track has not.
    pub(crate) fn is_a_log(&self) -> bool {
        self.all_samples().any(|sample| sample.has_velocity())
    }

    pub(crate) fn all_samples(&self) -> impl Iterator<Item = &Sample> {
        self.balls.iter().flat_map(|ball_track| &ball_track.samples)
    }

    /// What its file calls the shot.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The balls' ids.
    pub fn ball_ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.balls.iter().map(|ball_track| ball_track.id.as_str())
    }

    /// A ball's samples in order of time, as `[t, x, y]` in seconds and metres. `None` if there is no such ball.
    pub fn samples(&self, ball: &str) -> Option<Vec<[f64; 3]>> {
        let ball_track = self.balls.iter().find(|ball_track| ball_track.id == ball)?;
        Some(ball_track.samples.iter().map(|sample| [sample.t, sample.position.x, sample.position.y]).collect())
    }

    /// The time of the last sample, s.
    pub fn duration(&self) -> f64 {
        self.balls.iter().filter_map(|ball_track| ball_track.samples.last()).map(|sample| sample.t).fold(0.0, f64::max)
    }

    pub(crate) fn positions(&self) -> impl Iterator<Item = DVec2> {
        self.all_samples().map(|sample| sample.position)
    }
}

impl BallTrack {
    pub fn start(&self) -> DVec2 {
        self.samples[0].position
    }

    /// The position at a time, on the straight line between the samples either side.
    ///
    /// A long gap is a wait followed by a move, so the ball crosses it at the pace of the samples that follow.
    pub fn at(&self, time: f64) -> DVec2 {
        /// A gap is long if it is this many times the step that follows it.
        const LONG_GAP_RATIO: f64 = 4.0;
        let passed = self.samples.partition_point(|sample| sample.t <= time);
        let (Some(from), Some(to)) = (self.samples[..passed].last(), self.samples.get(passed)) else {
            return self.samples[passed.saturating_sub(1)].position;
        };
        let next_step = self.samples.get(passed + 1).map(|next| next.t - to.t).filter(|step| *step > 0.0);
        let crossing = next_step.filter(|step| to.t - from.t > LONG_GAP_RATIO * step).unwrap_or(to.t - from.t);
        to.position.lerp(from.position, ((to.t - time) / crossing).min(1.0))
    }
}

/// How far a camera may put a ball into a cushion or another ball, m.
pub const CAMERA_TOLERANCE: f64 = 0.012;

/// Whether 99 % of the positions pass a test. The few outliers are left for the alarms to report.
pub fn nearly_all(tracks: &[Track], test: impl Fn(DVec2) -> bool) -> bool {
    let outliers = tracks.iter().flat_map(Track::positions).filter(|position| !test(*position)).count();
    outliers * 100 <= tracks.iter().flat_map(Track::positions).count()
}
