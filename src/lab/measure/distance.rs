//! How far a run is from a measured track, or from another run.

use glam::{DVec2, DVec3};

use crate::sim::math::stats;
use crate::sim::model::{MotionState, Scene};
use crate::sim::run::Run;
use crate::track::Track;

/// A ball that drops, and that ends no further than this from where another did, is in the same pocket, m.
const SAME_POCKET_DISTANCE: f64 = 0.2;

/// When and where a ball is pocketed. Programs differ in where they take it, and in where they put it afterwards.
#[derive(Clone, Copy)]
pub struct Pot {
    t: f64,
    place: DVec2,
}

impl Pot {
    pub fn of(run: &Run, ball: usize) -> Option<Self> {
        let last = run.segment_at(ball, run.duration);
        (last.state() == MotionState::Pocketed).then(|| Self { t: last.t, place: last.at(last.t).position.truncate() })
    }

    pub fn shares_a_pocket_with(self, other: Self) -> bool {
        self.is_near(other.place)
    }

    fn is_near(self, place: DVec2) -> bool {
        self.place.distance(place) < SAME_POCKET_DISTANCE
    }

    /// Whether the ball is down by a time at which its counterpart is at that pocket too.
    pub fn has_taken(self, t: f64, counterpart: DVec2) -> bool {
        t >= self.t && self.is_near(counterpart)
    }
}

/// The distance between two runs' balls, at times that never go back. It is zero once they are going down one pocket.
pub fn separation<'a>(a: &'a Run, ball: usize, b: &'a Run, other: usize) -> impl FnMut(f64) -> f64 + 'a {
    let pots = Pot::of(a, ball).zip(Pot::of(b, other)).filter(|(ours, theirs)| ours.shares_a_pocket_with(*theirs));
    let mut follow_ours = a.position_sampler(ball);
    let mut follow_theirs = b.position_sampler(other);
    move |t| {
        let [here, there]: [DVec3; 2] = [follow_ours(t), follow_theirs(t)];
        let is_down =
            |(ours, theirs): (Pot, Pot)| ours.has_taken(t, there.truncate()) || theirs.has_taken(t, here.truncate());
        if pots.is_some_and(is_down) { 0.0 } else { here.distance(there) }
    }
}

/// A ball's id, and where it starts.
pub type BallStart<'a> = (&'a str, DVec2);

/// For each of our balls, its counterpart among theirs. The pairs are the same whichever side is called ours.
///
/// Balls are paired by id, and those that are left by where they start, nearest first.
pub fn pair_balls(ours: &[BallStart<'_>], theirs: &[BallStart<'_>]) -> Vec<Option<usize>> {
    /// Starts farther apart than this are not one ball's, m.
    const MAX_START_DISTANCE: f64 = 0.05;
    let apart = |one: usize, other: usize| ours[one].1.distance(theirs[other].1);
    let is_number = |id: &str| id.parse::<u32>().is_ok();
    let mut pairs: Vec<_> = ours.iter().map(|(id, _)| theirs.iter().position(|(other, _)| other == id)).collect();
    // Numbers that only partly agree, such as 1, 2, 3 against 0, 1, 2, may agree by accident.
    let have_same_ids = ours.len() == theirs.len() && pairs.iter().all(Option::is_some);
    let is_accident =
        |one: usize| is_number(ours[one].0) && pairs[one].is_some_and(|other| apart(one, other) > MAX_START_DISTANCE);
    if !have_same_ids && (0..ours.len()).any(is_accident) {
        pairs.fill(None);
    }
    // Where both sides use the same ids, a different id in a different place is a different ball.
    let max_distance = if pairs.iter().any(Option::is_some) { MAX_START_DISTANCE } else { f64::INFINITY };
    let mut taken: Vec<bool> = (0..theirs.len()).map(|other| pairs.contains(&Some(other))).collect();
    let unpaired = (0..ours.len()).filter(|&one| pairs[one].is_none());
    let mut candidates: Vec<_> = unpaired.flat_map(|one| (0..theirs.len()).map(move |other| (one, other))).collect();
    let ids = |(one, other): (usize, usize)| [ours[one].0.min(theirs[other].0), ours[one].0.max(theirs[other].0)];
    candidates.sort_by(|&a, &b| apart(a.0, a.1).total_cmp(&apart(b.0, b.1)).then_with(|| ids(a).cmp(&ids(b))));
    for (one, other) in candidates {
        let are_both_free = pairs[one].is_none() && !taken[other];
        if are_both_free && apart(one, other) <= max_distance {
            pairs[one] = Some(other);
            taken[other] = true;
        }
    }
    pairs
}

pub fn track_starts(track: &Track) -> Vec<BallStart<'_>> {
    track.balls.iter().map(|ball_track| (ball_track.id.as_str(), ball_track.start())).collect()
}

pub fn starts(scene: &Scene) -> Vec<BallStart<'_>> {
    scene.balls.iter().map(|ball| (ball.id.as_str(), ball.place)).collect()
}

/// The time-aligned RMS distance over every sample of every ball, m, where the run's balls are the track's, in order.
pub fn rms_distance(track: &Track, run: &Run) -> f64 {
    rms_over(track, (0..run.bodies.len()).map(Some), run)
}

/// [`rms_distance`] for a run whose balls must first be paired with the track's.
pub fn paired_rms_distance(track: &Track, scene: &Scene, run: &Run) -> f64 {
    rms_over(track, pair_balls(&track_starts(track), &starts(scene)), run)
}

fn rms_over(track: &Track, balls: impl IntoIterator<Item = Option<usize>>, run: &Run) -> f64 {
    let pairs = track.balls.iter().zip(balls).filter_map(|(ball_track, ball)| Some((ball_track, ball?)));
    stats::rms(pairs.flat_map(|(ball_track, ball)| {
        ball_track.samples.iter().map(move |sample| sample.position.distance(run.place_at(ball, sample.t)))
    }))
}
