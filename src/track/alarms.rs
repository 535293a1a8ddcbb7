//! The invariants that a track breaks, judged with no simulation and with tolerances fit for a camera.

use glam::DVec2;

use super::samples::CAMERA_TOLERANCE;
use super::speeds::{MAX_BALL_SPEED, speeds};
use super::{BallTrack, Sample, Track};
use crate::sim::math::brief;
use crate::sim::model::{Body, Boundary, Scene};
use crate::sim::run::{Alarm, AlarmKind};

/// A rounded time can be out by this much, s.
const TIME_TOLERANCE: f64 = 0.02;

/// The first breach of each kind, as a run would raise them.
pub fn of(track: &Track, table: &Scene) -> Vec<Alarm> {
    with_ball_indices(track, table).into_iter().map(|(alarm, _)| alarm).collect()
}

/// The first breach of each kind, with the indices in the track of the balls that it concerns.
pub fn with_ball_indices(track: &Track, table: &Scene) -> Vec<(Alarm, Vec<usize>)> {
    let geometry = TableGeometry { boundary: table.boundary(), body: table.body_of_kind(None) };
    let mut found = Vec::new();
    for (index, ball_track) in track.balls.iter().enumerate() {
        found.extend(geometry.escape(ball_track).into_iter().chain(jump(ball_track)).map(|alarm| (alarm, vec![index])));
        found.extend(
            (0..index)
                .filter_map(|other| Some((geometry.overlap(ball_track, &track.balls[other])?, vec![other, index]))),
        );
    }
    found.extend(speeding_up(track));
    found.sort_by(|a, b| a.0.t.total_cmp(&b.0.t));
    let mut kinds = Vec::new();
    found.retain(|(alarm, _)| {
        let is_first = !kinds.contains(&alarm.kind);
        kinds.push(alarm.kind);
        is_first
    });
    found
}

struct TableGeometry {
    boundary: Boundary,
    body: Body,
}

impl TableGeometry {
    fn is_in_pocket(&self, position: DVec2) -> bool {
        /// A ball within this many radii of a pocket may be in it, beyond the cushion lines.
        const POCKET_REACH: f64 = 4.0;
        let from_rails = self.boundary.half_size - position.abs();
        let near = POCKET_REACH * self.body.radius;
        let is_at_an_end_or_the_middle = from_rails.x.abs() < near || position.x.abs() < near;
        !self.boundary.gates.is_empty() && from_rails.y.abs() < near && is_at_an_end_or_the_middle
    }

    fn on_cloth<'a>(&self, ball_track: &'a BallTrack) -> impl Iterator<Item = &'a Sample> {
        ball_track.samples.iter().filter(|sample| !self.is_in_pocket(sample.position))
    }

    fn escape(&self, ball_track: &BallTrack) -> Option<Alarm> {
        let depth = |sample: &Sample| self.boundary.intrusion(sample.position.extend(self.body.radius), &self.body);
        let sample = self.on_cloth(ball_track).find(|sample| depth(sample) > CAMERA_TOLERANCE)?;
        let detail = format!("ball {} is in a cushion or outside the table", ball_track.id);
        Some(Alarm { t: sample.t, kind: AlarmKind::Escape, detail })
    }

    /// Between samples a path cuts the corner of each contact, so only frames that show both balls count.
    fn overlap(&self, ball_track: &BallTrack, other: &BallTrack) -> Option<Alarm> {
        self.on_cloth(ball_track).find_map(|sample| {
            let seen = other.samples.get(other.samples.partition_point(|seen| seen.t < sample.t))?;
            let depth = 2.0 * self.body.radius - seen.position.distance(sample.position);
            (seen.t == sample.t && depth > CAMERA_TOLERANCE).then(|| {
                let detail = format!("balls {} and {} overlap by {} m", other.id, ball_track.id, brief(depth, 3));
                Alarm { t: sample.t, kind: AlarmKind::Overlap, detail }
            })
        })
    }
}

fn jump(ball_track: &BallTrack) -> Option<Alarm> {
    ball_track.samples.array_windows().find_map(|[from, to]| {
        let distance = from.position.distance(to.position);
        (distance > MAX_BALL_SPEED * (to.t - from.t + TIME_TOLERANCE / 2.0)).then(|| {
            let detail = format!("ball {} jumps {} m", ball_track.id, brief(distance, 3));
            Alarm { t: to.t, kind: AlarmKind::Jump, detail }
        })
    })
}

/// Spin is unseen and can turn into travel, so only a ball far faster than the stroke proves a gain.
fn speeding_up(track: &Track) -> Option<(Alarm, Vec<usize>)> {
    /// A slower ball may be only a camera's jitter, m/s.
    const MIN_MOVING_SPEED: f64 = 0.1;
    /// The stroke's speed is the highest within this long of the first movement, s.
    const STROKE_WINDOW: f64 = 0.5;
    /// Spin cannot bring a ball to this many times the stroke's speed.
    const MAX_SPEED_RATIO: f64 = 2.0;
    let all = || {
        track.balls.iter().flat_map(|ball_track| speeds(ball_track).map(move |[t, speed]| (t, speed, &ball_track.id)))
    };
    let start = all().filter(|(_, speed, _)| *speed > MIN_MOVING_SPEED).map(|(t, ..)| t).reduce(f64::min)?;
    let stroke = all().filter(|(t, ..)| *t <= start + STROKE_WINDOW).map(|(_, speed, _)| speed).fold(0.0, f64::max);
    let too_fast = all().filter(|(_, speed, _)| *speed > MAX_SPEED_RATIO * stroke + MIN_MOVING_SPEED);
    let (t, speed, id) = too_fast.min_by(|(a, ..), (b, ..)| a.total_cmp(b))?;
    let detail = format!("ball {id} reaches {} m/s after a stroke of {} m/s", brief(speed, 3), brief(stroke, 3));
    Some((Alarm { t, kind: AlarmKind::EnergyGain, detail }, vec![track.ball_ids().position(|each| each == id)?]))
}
