//! A run's paths on the table. Their size is bounded, however long the run.

use glam::DVec2;

use super::plot::COLUMNS;
use super::traces::{POINT_BUDGET, moving_balls};
use crate::sim::math::spaced;
use crate::sim::model::MotionState;
use crate::sim::run::Run;

/// A stretch of one ball's path in one state of motion.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub ball: usize,
    pub state: MotionState,
    pub span: [f64; 2],
    pub points: Vec<DVec2>,
}

/// Every ball's path, by ball and then by time.
pub fn stretches(run: &Run) -> Vec<Stretch> {
    /// The most that a chord may stray from the curve, m.
    const MAX_CHORD_ERROR: f64 = 2e-4;
    /// Beyond every table and fixture, m. A ball that has escaped is drawn no farther.
    const MAX_DRAWN_DISTANCE: f64 = 200.0;
    /// Velocities whose dot product is below minus this are opposed by more than the rounding of a stop, m²/s².
    const REVERSAL_TOLERANCE: f64 = 1e-9;
    const MIN_SEGMENTS_PER_BALL: usize = 16;
    const MAX_CHORDS_PER_SEGMENT: usize = 48;
    let mut stretches = Vec::<Stretch>::new();
    let balls = moving_balls(run);
    for &ball in &balls {
        // Where a ball has thousands of segments, only every so many are drawn through.
        let stride = run.spans(ball).count().div_ceil((POINT_BUDGET / balls.len()).max(MIN_SEGMENTS_PER_BALL));
        let spans = run.spans(ball).filter(|(segment, end)| *end > segment.t && segment.state().in_play());
        for (index, (segment, end)) in spans.enumerate() {
            let motion = &segment.motion;
            let elapsed = end - segment.t;
            let sideways =
                motion.acceleration.truncate().perp_dot(motion.start.velocity.truncate().normalize_or(DVec2::X)).abs();
            let turns_back = motion.start.velocity.dot(motion.velocity_after(elapsed)) < -REVERSAL_TOLERANCE;
            let bend = if turns_back { motion.acceleration.length() } else { sideways };
            let chords =
                ((elapsed * (bend / (8.0 * MAX_CHORD_ERROR)).sqrt()).ceil() as usize).clamp(1, MAX_CHORDS_PER_SEGMENT);
            let points = spaced(0.0, elapsed, chords + 1)
                .map(|elapsed| motion.position_after(elapsed).truncate().clamp_length_max(MAX_DRAWN_DISTANCE));
            let is_minor = index % stride != 0 && elapsed < run.duration / COLUMNS as f64;
            match stretches.last_mut().filter(|last| last.ball == ball && (last.state == motion.state || is_minor)) {
                Some(last) => {
                    last.span[1] = end;
                    if is_minor {
                        last.points.truncate((last.points.len() - 1).max(1));
                    }
                    last.points.extend(points.skip(if is_minor { chords } else { 1 }));
                }
                None => stretches.push(Stretch {
                    ball,
                    state: motion.state,
                    span: [segment.t, end],
                    points: points.collect(),
                }),
            }
        }
    }
    stretches
}

impl Stretch {
    pub fn distance_to(&self, point: DVec2) -> f64 {
        let to_chord = |&[from, to]: &[DVec2; 2]| {
            let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
            point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
        };
        self.points.array_windows().map(to_chord).fold(f64::INFINITY, f64::min)
    }

    /// When the stretch's ball passes nearest a point.
    pub fn time_nearest(&self, run: &Run, point: DVec2) -> f64 {
        const SAMPLES: usize = 201;
        let distance = |t: &f64| run.place_at(self.ball, *t).distance(point);
        let nearest_of = |[from, to]: [f64; 2]| {
            spaced(from, to, SAMPLES).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(from)
        };
        let [start, end] = self.span;
        let rough = nearest_of(self.span);
        let step = (end - start) / (SAMPLES - 1) as f64;
        nearest_of([(rough - step).max(start), (rough + step).min(end)])
    }
}
