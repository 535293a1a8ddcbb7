//! How two runs differ: which inputs changed, which event diverged first, and how the distance grows.

use std::collections::BTreeMap;

use serde::Serialize;

use super::alignment::{EventPair, align};
use super::distance::{BallStart, Pot, pair_balls, separation, starts, track_starts};
use crate::error::{Error, Result};
use crate::formats::Recording;
use crate::sim::math::{brief, spaced, stats};
use crate::sim::model::{Scene, Value};
use crate::sim::run::Shot;
use crate::track::{Sample, Track};

/// Runs agree unless they differ by more than this, m. It lets rounding pass and nothing else.
const RUN_TOLERANCE: f64 = 1e-9;
/// Another program's run agrees while the paths are this close, m. It spaces touching bodies micrometres apart, and
/// contacts magnify that.
const IMPORTED_TOLERANCE: f64 = 1e-3;
/// Where an imported run's paths do part, the first event to differ by this much is the cause, m.
const IMPORTED_EVENT_TOLERANCE: f64 = 1e-4;
/// The tolerance for a measured track, which no simulation follows more closely than the camera did.
const TRACK_TOLERANCE: f64 = 0.01;
/// The evenly spaced times at which two runs' paths are compared.
const PATH_SAMPLES: usize = 600;
/// The times at which [`Diff::growth`] is reported.
const GROWTH_POINTS: usize = 10;

/// One of the two things that are compared.
#[derive(Clone, Copy, Debug)]
pub enum DiffSide<'a> {
    Run(&'a Shot),
    Track(&'a Track),
}

impl<'a> DiffSide<'a> {
    fn starts(self) -> Vec<BallStart<'a>> {
        match self {
            Self::Run(shot) => starts(&shot.scene),
            Self::Track(track) => track_starts(track),
        }
    }

    /// A ball's distance from a counterpart on the other side, at each of its samples. A run has none.
    fn distances_to(self, ball: usize, other: Self, counterpart: usize) -> Vec<[f64; 2]> {
        let Self::Track(track) = self else { return Vec::new() };
        let place = |index: usize, t: f64| match other {
            Self::Run(shot) => shot.run.place_at(counterpart, t),
            // Times may repeat, so a sample is first compared with the one at the same index in the other list.
            Self::Track(other) => match other.balls[counterpart].samples.get(index) {
                Some(sample) if sample.t == t => sample.position,
                _ => other.balls[counterpart].at(t),
            },
        };
        let ball_track = &track.balls[ball];
        let pot = match other {
            Self::Run(shot) => Pot::of(&shot.run, counterpart),
            Self::Track(_) => None,
        };
        // A log follows a potted ball down the pocket, where a run leaves it at the edge.
        let pot = pot.filter(|pot| pot.has_taken(f64::INFINITY, ball_track.at(f64::INFINITY)));
        let distance = |(index, sample): (usize, &Sample)| match pot {
            Some(pot) if pot.has_taken(sample.t, sample.position) => [sample.t, 0.0],
            _ => [sample.t, sample.position.distance(place(index, sample.t))],
        };
        ball_track.samples.iter().enumerate().map(distance).collect()
    }
}

/// An input that differs. A side is `None` where that scene has no such input.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The input's key, as [`Scene::get`] takes it.
    pub key: String,
    /// The input's value in the first scene.
    pub a: Option<Value>,
    /// The input's value in the second scene.
    pub b: Option<Value>,
}

/// Where two runs first part. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// Seconds from the start.
    #[serde(rename = "t")]
    pub time: f64,
    /// The name of an event's kind, or `sample` if only the paths show it.
    pub kind: &'static str,
    /// The ids of the balls.
    pub balls: Vec<String>,
    /// What differs, and by how much.
    pub reason: String,
}

/// One ball's distance from its counterpart, as (time, metres).
#[derive(Clone, Debug, PartialEq)]
pub struct DistanceSeries {
    pub ball: String,
    pub points: Vec<[f64; 2]>,
}

/// How two runs, or a run and a track, differ. See [`Recording::diff`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Whether the two sides count as the same.
    pub same: bool,
    /// The inputs that differ. Empty against a track, which has no inputs.
    pub changed_inputs: Vec<Change>,
    /// Where the two sides first part. `None` if they never do.
    pub first_divergence: Option<Divergence>,
    /// The ids of the balls that only the first side has.
    pub only_in_a: Vec<String>,
    /// The ids of the balls that only the second side has.
    pub only_in_b: Vec<String>,
    /// The furthest that any ball is from its counterpart, m.
    pub max_distance: f64,
    /// The root mean square of the balls' distances from their counterparts, m.
    pub rms_distance: f64,
    /// The largest distance so far, as (time, metres), at ten moments through the run.
    pub growth: Vec<[f64; 2]>,
    #[serde(skip)]
    pub(crate) event_pairs: Vec<EventPair>,
    #[serde(skip)]
    pub(crate) distances: Vec<DistanceSeries>,
}

impl Recording {
    /// Compares this run, A, with another, B.
    ///
    /// With no tolerance, a changed input is a difference in itself. With one, in metres, only the paths count.
    ///
    /// ```
    /// use cushionlab::{Recording, Scene, simulate};
    ///
    /// let record = |scene: &Scene| Recording::new(scene.clone(), simulate(scene));
    /// let mut scene = Scene::open("round-the-table")?;
    /// let mathavan = record(&scene);
    /// scene.set("cushion.model", "stronge")?;
    ///
    /// let diff = mathavan.diff(&record(&scene), None)?;
    /// assert_eq!(diff.changed_inputs[0].key, "cushion.model");
    /// assert_eq!(diff.first_divergence.unwrap().kind, "cushion");
    /// # Ok::<(), cushionlab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the tolerance is negative or not finite.
    pub fn diff(&self, other: &Self, tolerance: Option<f64>) -> Result<Diff> {
        check_tolerance(tolerance, "tolerance")?;
        Ok(diff(DiffSide::Run(&self.shot), DiffSide::Run(&other.shot), tolerance))
    }

    /// Compares this run with a measured track, at the track's own times. The tolerance is 1 cm unless one is given.
    ///
    /// # Errors
    /// As [`Recording::diff`].
    pub fn diff_track(&self, track: &Track, tolerance: Option<f64>) -> Result<Diff> {
        check_tolerance(tolerance, "tolerance")?;
        Ok(diff(DiffSide::Run(&self.shot), DiffSide::Track(track), tolerance))
    }
}

pub fn check_tolerance(tolerance: Option<f64>, field: &str) -> Result<()> {
    match tolerance {
        Some(metres) if !(0.0..f64::INFINITY).contains(&metres) => {
            Err(Error::invalid(field, format!("{metres} is not a distance; give metres, zero or more")))
        }
        _ => Ok(()),
    }
}

/// Compares A with B. Without a tolerance, a changed input is a difference in itself. With one, only the paths count.
pub fn diff(a: DiffSide<'_>, b: DiffSide<'_>, tolerance: Option<f64>) -> Diff {
    let mut diff = match (a, b) {
        (DiffSide::Run(a), DiffSide::Run(b)) => diff_runs(a, b, tolerance),
        _ => diff_with_track(a, b, tolerance.unwrap_or(TRACK_TOLERANCE)),
    };
    diff.first_divergence = diff.first_divergence.take().or_else(|| diff.missing_ball());
    let points = || diff.distances.iter().flat_map(|distance| &distance.points);
    let end = points().map(|[t, _]| *t).fold(0.0, f64::max);
    let mut growth: Vec<[f64; 2]> = spaced(0.0, end, GROWTH_POINTS + 1).skip(1).map(|time| [time, 0.0]).collect();
    for each in &diff.distances {
        let mut ahead = each.points.iter().peekable();
        let mut so_far = 0.0_f64;
        for [time, largest] in &mut growth {
            while let Some([_, distance]) = ahead.next_if(|[t, _]| t <= time) {
                so_far = so_far.max(*distance);
            }
            *largest = largest.max(so_far);
        }
    }
    diff.max_distance = points().map(|[_, distance]| *distance).fold(0.0, f64::max);
    diff.growth = growth;
    diff.rms_distance = stats::rms(points().map(|[_, distance]| *distance));
    diff.same = diff.first_divergence.is_none() && (tolerance.is_some() || diff.changed_inputs.is_empty());
    diff
}

pub fn changed_inputs(a: &Scene, b: &Scene) -> Vec<Change> {
    let inputs_a = a.inputs();
    let inputs_b = b.inputs();
    let mut unmatched: BTreeMap<&str, &Value> = inputs_b.iter().map(|(key, value)| (key.as_str(), value)).collect();
    let change = |key: &String, a: Option<&Value>, b: Option<&Value>| {
        (a != b).then(|| Change { key: key.clone(), a: a.cloned(), b: b.cloned() })
    };
    let mut changes: Vec<_> =
        inputs_a.iter().filter_map(|(key, value)| change(key, Some(value), unmatched.remove(key.as_str()))).collect();
    changes.extend(inputs_b.iter().filter_map(|(key, _)| change(key, None, unmatched.get(key.as_str()).copied())));
    changes
}

/// The index in B of each of A's balls.
fn counterparts(a: &Shot, b: &Shot) -> Vec<Option<usize>> {
    a.scene.ball_ids().map(|id| b.scene.ball_ids().position(|other| other == id)).collect()
}

/// The first divergence of [`diff`], if that is an event. This skips the paths, and so takes a fraction of the time.
pub fn first_event_to_differ(a: &Shot, b: &Shot) -> Option<Divergence> {
    first_differing(&align(a, b, &counterparts(a, b), event_tolerance(a, b)), a, b)
}

fn is_either_imported(a: &Shot, b: &Shot) -> bool {
    a.run.imported_from.is_some() || b.run.imported_from.is_some()
}

fn event_tolerance(a: &Shot, b: &Shot) -> f64 {
    if is_either_imported(a, b) { IMPORTED_EVENT_TOLERANCE } else { RUN_TOLERANCE }
}

fn diff_runs(a: &Shot, b: &Shot, tolerance: Option<f64>) -> Diff {
    let path_tolerance = tolerance.or(is_either_imported(a, b).then_some(IMPORTED_TOLERANCE));
    let counterparts = counterparts(a, b);
    let distances: Vec<_> =
        counterparts.iter().enumerate().filter_map(|(ball, other)| Some(distance(a, ball, b, (*other)?))).collect();
    let event_pairs = align(a, b, &counterparts, tolerance.unwrap_or(event_tolerance(a, b)));
    let by_path = first_beyond(&distances, path_tolerance.unwrap_or(RUN_TOLERANCE));
    // Under a tolerance, events that differ matter only if the paths part too.
    let events_matter = path_tolerance.is_none() || by_path.is_some();
    let by_event = if events_matter { first_differing(&event_pairs, a, b) } else { None };
    let [only_in_a, only_in_b] = unpaired(&starts(&a.scene), &starts(&b.scene), &counterparts);
    Diff {
        changed_inputs: changed_inputs(&a.scene, &b.scene),
        first_divergence: by_event.or(by_path),
        only_in_a,
        only_in_b,
        event_pairs,
        distances,
        ..Diff::default()
    }
}

/// The divergence at the first pair of events that differ.
fn first_differing(event_pairs: &[EventPair], a: &Shot, b: &Shot) -> Option<Divergence> {
    let (pair, difference) = event_pairs.iter().find_map(|pair| Some((pair, pair.difference?)))?;
    let (shot, event) = pair.event(a, b)?;
    let balls = shot.ids(event).into_iter().map(str::to_owned).collect();
    Some(Divergence { time: pair.t, kind: event.kind.name(), balls, reason: difference.to_string() })
}

impl Diff {
    fn missing_ball(&self) -> Option<Divergence> {
        let ball = self.only_in_a.iter().chain(&self.only_in_b).next()?.clone();
        Some(Divergence { time: 0.0, kind: "sample", balls: vec![ball], reason: "only one side has this ball".into() })
    }

    /// A sentence for each side that has balls that the other lacks.
    pub(crate) fn lone_balls(&self) -> impl Iterator<Item = String> {
        let sides = [("A", &self.only_in_a), ("B", &self.only_in_b)].into_iter().filter(|(_, ids)| !ids.is_empty());
        sides.map(|(side, ids)| format!("Balls only in {side}, and not compared: {}", ids.join(", ")))
    }
}

/// The ids that have no counterpart, of A and of B.
fn unpaired(a: &[BallStart<'_>], b: &[BallStart<'_>], counterparts: &[Option<usize>]) -> [Vec<String>; 2] {
    let of_a = (0..a.len()).filter(|&ball| counterparts[ball].is_none()).map(|ball| a[ball].0.to_owned());
    let of_b = (0..b.len()).filter(|&ball| !counterparts.contains(&Some(ball))).map(|ball| b[ball].0.to_owned());
    [of_a.collect(), of_b.collect()]
}

fn distance(a: &Shot, ball: usize, b: &Shot, other: usize) -> DistanceSeries {
    // The distance has its corners where either ball's motion changes.
    let corners = a.run.spans(ball).chain(b.run.spans(other)).map(|(segment, _)| segment.t);
    let mut times: Vec<f64> = spaced(0.0, a.run.duration.max(b.run.duration), PATH_SAMPLES).chain(corners).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let mut apart = separation(&a.run, ball, &b.run, other);
    DistanceSeries { ball: a.id(ball).to_owned(), points: times.into_iter().map(|t| [t, apart(t)]).collect() }
}

fn first_beyond(distances: &[DistanceSeries], tolerance: f64) -> Option<Divergence> {
    let firsts = distances
        .iter()
        .filter_map(|each| Some((each.points.iter().find(|[_, apart]| *apart > tolerance)?, &each.ball)));
    let ([t, apart], ball) = firsts.min_by(|a, b| a.0[0].total_cmp(&b.0[0]))?;
    Some(Divergence {
        time: *t,
        kind: "sample",
        balls: vec![ball.clone()],
        reason: format!("{} m apart", brief(*apart, 3)),
    })
}

/// Compares at every sample of either side. A pair goes by the track's id for it.
fn diff_with_track(a: DiffSide<'_>, b: DiffSide<'_>, tolerance: f64) -> Diff {
    let starts_a = a.starts();
    let starts_b = b.starts();
    let counterparts = pair_balls(&starts_a, &starts_b);
    let distance = |(ball, counterpart): (usize, &Option<usize>)| {
        let counterpart = (*counterpart)?;
        let mut points = a.distances_to(ball, b, counterpart);
        points.extend(b.distances_to(counterpart, a, ball));
        points.sort_by(|one, other| one[0].total_cmp(&other[0]));
        let (id, _) = if matches!(a, DiffSide::Track(_)) { starts_a[ball] } else { starts_b[counterpart] };
        Some(DistanceSeries { ball: id.into(), points })
    };
    let distances: Vec<_> = counterparts.iter().enumerate().filter_map(distance).collect();
    let [only_in_a, only_in_b] = unpaired(&starts_a, &starts_b, &counterparts);
    Diff { first_divergence: first_beyond(&distances, tolerance), only_in_a, only_in_b, distances, ..Diff::default() }
}

impl std::fmt::Display for Change {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [a, b] = [&self.a, &self.b].map(|value| value.as_ref().map_or_else(|| "none".to_owned(), Value::to_string));
        write!(formatter, "{}: {a} -> {b}", self.key)
    }
}

impl std::fmt::Display for Divergence {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:.4} s, {} ({}): {}", self.time, self.kind, self.balls.join(", "), self.reason)
    }
}
