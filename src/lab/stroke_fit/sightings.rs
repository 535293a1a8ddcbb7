//! Where a ball was seen, and how far a run is from there. A fit spends much of its time here.

use glam::DVec2;

use crate::sim::run::Run;
use crate::track::camera::Reprojection;
use crate::track::{BallTrack, Sample};

/// The part of a [`Sample`] that a fit uses.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub t: f64,
    pub place: DVec2,
}

impl From<&Sample> for Sighting {
    fn from(sample: &Sample) -> Self {
        Self { t: sample.t, place: sample.position }
    }
}

impl Sighting {
    pub fn reprojected(&self, reprojection: &Reprojection) -> Self {
        Self::from(&reprojection.of_sample(&Sample::new(self.t, self.place)))
    }
}

/// Samples no closer than they need be, and more where a ball waits, so that hitting it by mistake is noticed.
pub fn thinned(ball_track: &BallTrack, start: f64) -> Vec<Sighting> {
    /// The time between the samples added to a wait, s.
    const WAIT_SPACING: f64 = 0.5;
    /// The limit on the samples added to one wait, which bounds the work on a long pause.
    const MAX_ADDED: u32 = 60;
    /// The time between kept samples at the stroke, s.
    const MIN_SPACING: f64 = 0.035;
    /// The spacing grows by this share of the time since the stroke, as the balls slow down.
    const SPACING_GROWTH: f64 = 0.04;
    /// Samples nearer each other than this have a wait between them, m.
    const MAX_WAIT_DISTANCE: f64 = 0.04;
    let mut kept: Vec<Sighting> = Vec::new();
    for &[from, to] in ball_track.samples.array_windows() {
        if from.position.distance(to.position) < MAX_WAIT_DISTANCE {
            let times = (1..=MAX_ADDED)
                .map(|count| from.t + WAIT_SPACING * f64::from(count))
                .take_while(|t| *t < to.t - WAIT_SPACING);
            kept.extend(times.map(|t| Sighting { t, place: ball_track.at(t) }));
        }
        if kept.last().is_none_or(|last| to.t - last.t >= MIN_SPACING + SPACING_GROWTH * (last.t - start).max(0.0)) {
            kept.push(Sighting::from(&to));
        }
    }
    kept
}

/// Appends x and y of the offset from each sighting to a run's ball.
pub fn push_offsets(offsets: &mut Vec<f64>, run: &Run, ball: usize, sightings: &[Sighting]) {
    let mut segments = run.segments.iter().filter(|segment| segment.ball() == ball).peekable();
    let start = offsets.len();
    offsets.resize(start + 2 * sightings.len(), 0.0);
    let mut rest = sightings.iter().zip(offsets[start..].as_chunks_mut().0).peekable();
    while let Some(segment) = segments.next() {
        let end = segments.peek().map_or(f64::INFINITY, |next| next.t);
        while let Some((sighting, offset)) = rest.next_if(|(sighting, _)| sighting.t < end) {
            let time = if sighting.t < run.duration { sighting.t } else { run.duration };
            *offset = (segment.motion.position_after(time - segment.t).truncate() - sighting.place).to_array();
        }
    }
}
