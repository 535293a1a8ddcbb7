//! What a person decides about a measured shot before it is fitted.

use super::repair::Repaired;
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
    /// The choices that leave a track as it is.
    pub fn of(track: &Track) -> Self {
        let span = Interval::new(f64::NEG_INFINITY, f64::INFINITY);
        Self { is_left_out: false, balls_left_out: Vec::new(), span, stroke: track.known_stroke.clone() }
    }

    /// What is left of the track, on the same clock. `is_left_out` is ignored.
    pub fn apply(&self, track: &Track) -> Result<Track> {
        let span = Interval::new(self.span.low - track.clock_start, self.span.high - track.clock_start);
        let starts_after_the_end = span.low >= track.duration() && span.low > 0.0;
        let ends_before_the_start = span.high < 0.0;
        if starts_after_the_end || ends_before_the_start || span.low >= span.high {
            let [start, end] = [0.0, track.duration()].map(|t| brief(track.clock_start + t, 6));
            return Err(Error::invalid(
                track.label(),
                format!("nothing is left; trim it to within {start} to {end} s"),
            ));
        }
        let kept = track.balls.iter().filter(|ball_track| !self.balls_left_out.contains(&ball_track.id));
        let balls: Vec<BallTrack> = kept.map(|ball_track| trimmed(ball_track, span)).collect();
        if balls.is_empty() {
            return Err(Error::invalid(track.label(), "every ball is left out; keep one, or leave out the shot"));
        }
        Ok(Track { balls, known_stroke: self.stroke.clone(), ..track.clone() })
    }
}

/// A ball's samples within a span. A resting ball may have none near the start, and is given one.
fn trimmed(ball_track: &BallTrack, span: Interval) -> BallTrack {
    /// No camera's frames are further apart, s.
    const MAX_FRAME_INTERVAL: f64 = 0.1;
    let mut samples: Vec<Sample> =
        ball_track.samples.iter().filter(|sample| span.contains(sample.t)).copied().collect();
    let start = span.low.max(0.0);
    let was_seen_earlier = ball_track.samples[0].t < start;
    if samples.first().is_none_or(|first| was_seen_earlier && first.t > start + MAX_FRAME_INTERVAL) {
        samples.insert(0, Sample::new(start, ball_track.at(start)));
    }
    BallTrack { id: ball_track.id.clone(), samples }
}

/// The shots that can be worked on, and those that cannot.
#[derive(Clone, Debug, Default)]
pub struct ScreenedShots {
    pub tracks: Vec<Track>,
    pub bad_shots: Vec<BadShot>,
}

impl ScreenedShots {
    pub fn of<'a>(shots: impl IntoIterator<Item = (&'a Track, &'a ShotChoices)>) -> Self {
        let mut screened = Self::default();
        for (track, choices) in shots.into_iter().filter(|(_, choices)| !choices.is_left_out) {
            match choices.apply(track) {
                Ok(track) => screened.tracks.push(track),
                Err(error) => screened.bad_shots.push(BadShot { id: track.id.clone(), error }),
            }
        }
        screened
    }

    /// Counts as bad the shots that no stroke on this table could start.
    pub fn require_openings(&mut self, table: &Scene) {
        self.tracks.retain(|track| {
            let repaired = Repaired::of(track.clone(), &table.params).with_a_start(table.params.ball.radius);
            let error = opening::opening_scene(&repaired.track, table).err();
            let is_valid = error.is_none();
            self.bad_shots.extend(error.map(|error| BadShot { id: track.id.clone(), error }));
            is_valid
        });
    }

    /// Fails if no shot is left, with the first bad shot's error if there is one.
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
