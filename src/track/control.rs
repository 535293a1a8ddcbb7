//! What a person decides about a measured shot before it is fitted.

use super::{BallTrack, KnownStroke, Sample, Track, opening};
use crate::error::{Error, Result};
use crate::sim::math::{Interval, brief};
use crate::sim::model::Scene;
use crate::text::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub struct ShotChoices {
    pub is_left_out: bool,
    pub balls_left_out: Vec<String>,
    /// The times to keep, on the file's own clock.
    pub span: Interval,
    pub stroke: KnownStroke,
}

impl ShotChoices {
    /// The track as it is.
    pub fn of(track: &Track) -> Self {
        let span = Interval::new(f64::NEG_INFINITY, f64::INFINITY);
        Self { is_left_out: false, balls_left_out: Vec::new(), span, stroke: track.known_stroke.clone() }
    }

    /// What is left of the track, on the same clock. It does not heed `is_left_out`.
    pub fn apply(&self, track: &Track) -> Result<Track> {
        let span = Interval::new(self.span.low - track.clock_start, self.span.high - track.clock_start);
        if span.low >= track.duration() && span.low > 0.0 || span.high < 0.0 || span.low >= span.high {
            let [start, end] = [0.0, track.duration()].map(|t| brief(track.clock_start + t, 6));
            return Err(Error::invalid(
                track.label(),
                format!("nothing is left; trim it to within {start} to {end} s"),
            ));
        }
        let kept = track.balls.iter().filter(|trail| !self.balls_left_out.contains(&trail.id));
        let balls: Vec<BallTrack> = kept.map(|trail| trimmed(trail, span)).collect();
        if balls.is_empty() {
            return Err(Error::invalid(track.label(), "every ball is left out; keep one, or leave out the shot"));
        }
        Ok(Track { balls, known_stroke: self.stroke.clone(), ..track.clone() })
    }
}

/// A resting ball may have no sample near the start, and is given one.
fn trimmed(trail: &BallTrack, span: Interval) -> BallTrack {
    /// Longer than any frame, s.
    const GAP: f64 = 0.1;
    let mut samples: Vec<Sample> = trail.samples.iter().filter(|sample| span.contains(sample.t)).copied().collect();
    let start = span.low.max(0.0);
    let was_seen_earlier = trail.samples[0].t < start;
    if samples.first().is_none_or(|first| was_seen_earlier && first.t > start + GAP) {
        samples.insert(0, Sample::new(start, trail.at(start)));
    }
    BallTrack { id: trail.id.clone(), samples }
}

/// The shots that can be worked on, and those that cannot.
#[derive(Clone, Debug, Default)]
pub struct ScreenedShots {
    pub tracks: Vec<Track>,
    pub bad_shots: Vec<BadShot>,
}

impl ScreenedShots {
    pub fn of<'a>(shots: impl IntoIterator<Item = (&'a Track, &'a ShotChoices)>) -> Self {
        let mut sorted = Self::default();
        for (track, control) in shots.into_iter().filter(|(_, control)| !control.is_left_out) {
            match control.apply(track) {
                Ok(track) => sorted.tracks.push(track),
                Err(error) => sorted.bad_shots.push(BadShot { id: track.id.clone(), error }),
            }
        }
        sorted
    }

    /// Counts as bad the shots that no stroke on this table could start.
    pub fn require_openings(&mut self, table: &Scene) {
        self.tracks.retain(|track| {
            let error = opening::opening_scene(track, table).err();
            let is_sound = error.is_none();
            self.bad_shots.extend(error.map(|error| BadShot { id: track.id.clone(), error }));
            is_sound
        });
    }

    /// Refuses to go on with nothing.
    pub fn require_a_shot(&self) -> Result<()> {
        match (&self.tracks[..], self.bad_shots.first()) {
            ([], Some(bad)) => Err(bad.error.clone()),
            ([], None) => Err(Error::format("every shot is left out; keep at least one")),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct BadShot {
    pub id: String,
    pub error: Error,
}

impl BadShot {
    /// The error, which names the shot.
    pub fn explanation(&self) -> String {
        let label = format!("shot {}", excerpt(&self.id));
        let text = self.error.to_string();
        if text.starts_with(&label) { text } else { format!("{label}: {text}") }
    }
}
