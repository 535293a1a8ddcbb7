//! The invariants that a track breaks, judged with no simulation and with tolerances fit for a camera.

use glam::DVec2;

use super::speeds::speeds;
use super::{BallTrack, Sample, Track};
use crate::sim::math::brief;
use crate::sim::model::{Body, Boundary, Scene};
use crate::sim::run::{Alarm, AlarmKind};

/// A camera can misplace a ball by this much, m.
const DEPTH_TOLERANCE: f64 = 0.012;
/// No stroke sends a ball faster, m/s.
const FASTEST: f64 = 20.0;
/// A rounded time can be out by this much, s.
const FRAME: f64 = 0.02;

/// The first breach of each kind, as a run would raise them.
pub fn of(track: &Track, table: &Scene) -> Vec<Alarm> {
    with_their_balls(track, table).into_iter().map(|(alarm, _)| alarm).collect()
}

/// The same, each with its balls' places in the track.
pub fn with_their_balls(track: &Track, table: &Scene) -> Vec<(Alarm, Vec<usize>)> {
    let judge = Judge { boundary: table.boundary(), body: table.body_of_kind(None) };
    let mut found = Vec::new();
    for (index, trail) in track.balls.iter().enumerate() {
        found.extend(judge.escape(trail).into_iter().chain(jump(trail)).map(|alarm| (alarm, vec![index])));
        found.extend(
            (0..index).filter_map(|other| Some((judge.overlap(trail, &track.balls[other])?, vec![other, index]))),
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

struct Judge {
    boundary: Boundary,
    body: Body,
}

impl Judge {
    fn is_in_pocket(&self, position: DVec2) -> bool {
        let from_rails = self.boundary.half_size - position.abs();
        let near = 4.0 * self.body.radius;
        let is_at_an_end_or_the_middle = from_rails.x.abs() < near || position.x.abs() < near;
        !self.boundary.gates.is_empty() && from_rails.y.abs() < near && is_at_an_end_or_the_middle
    }

    fn on_cloth<'a>(&self, trail: &'a BallTrack) -> impl Iterator<Item = &'a Sample> {
        trail.samples.iter().filter(|sample| !self.is_in_pocket(sample.position))
    }

    fn escape(&self, trail: &BallTrack) -> Option<Alarm> {
        let depth = |sample: &Sample| self.boundary.intrusion(sample.position.extend(self.body.radius), &self.body);
        let sample = self.on_cloth(trail).find(|sample| depth(sample) > DEPTH_TOLERANCE)?;
        let detail = format!("ball {} is in a cushion or outside the table", trail.id);
        Some(Alarm { t: sample.t, kind: AlarmKind::Escape, detail })
    }

    /// Between samples a path cuts the corner of each contact, so only frames that show both balls count.
    fn overlap(&self, trail: &BallTrack, other: &BallTrack) -> Option<Alarm> {
        self.on_cloth(trail).find_map(|sample| {
            let seen = other.samples.get(other.samples.partition_point(|seen| seen.t < sample.t))?;
            let depth = 2.0 * self.body.radius - seen.position.distance(sample.position);
            (seen.t == sample.t && depth > DEPTH_TOLERANCE).then(|| {
                let detail = format!("balls {} and {} overlap by {} m", other.id, trail.id, brief(depth, 3));
                Alarm { t: sample.t, kind: AlarmKind::Overlap, detail }
            })
        })
    }
}

fn jump(trail: &BallTrack) -> Option<Alarm> {
    trail.samples.array_windows().find_map(|[from, to]| {
        let distance = from.position.distance(to.position);
        (distance > FASTEST * (to.t - from.t + FRAME / 2.0)).then(|| {
            let detail = format!("ball {} jumps {} m", trail.id, brief(distance, 3));
            Alarm { t: to.t, kind: AlarmKind::Jump, detail }
        })
    })
}

/// Spin is unseen and can turn into travel, so only a ball far faster than the stroke proves a gain.
fn speeding_up(track: &Track) -> Option<(Alarm, Vec<usize>)> {
    /// Above a camera's jitter, m/s.
    const MOVING: f64 = 0.1;
    /// The stroke's speed is the highest within this long of the first movement, s.
    const OPENING: f64 = 0.5;
    let all = || track.balls.iter().flat_map(|trail| speeds(trail).map(move |[t, speed]| (t, speed, &trail.id)));
    let start = all().filter(|(_, speed, _)| *speed > MOVING).map(|(t, ..)| t).reduce(f64::min)?;
    let stroke = all().filter(|(t, ..)| *t <= start + OPENING).map(|(_, speed, _)| speed).fold(0.0, f64::max);
    let too_fast = all().filter(|(_, speed, _)| *speed > 2.0 * stroke + MOVING);
    let (t, speed, id) = too_fast.min_by(|(a, ..), (b, ..)| a.total_cmp(b))?;
    let detail = format!("ball {id} reaches {} m/s after a stroke of {} m/s", brief(speed, 3), brief(stroke, 3));
    Some((Alarm { t, kind: AlarmKind::EnergyGain, detail }, vec![track.ball_ids().position(|each| each == id)?]))
}
