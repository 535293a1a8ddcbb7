//! A file that waits for the user to say how it is to be read.

use crate::formats::axes::Axes;
use crate::track::BallTrack;
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3};

use crate::ambiguity::{Ambiguity, AmbiguityDetail};
use crate::error::{Error, Result};
use crate::formats::opener::Opener;
use crate::formats::{Document, Overrides, Reading};
use crate::sim::model::Preset;

#[derive(Clone, PartialEq)]
pub enum Input {
    File(PathBuf),
    Pasted(String),
}

impl Input {
    pub fn read(&self, opener: &mut Opener<'_>) -> Result<Document> {
        match self {
            Self::File(path) => opener.open(path),
            Self::Pasted(text) => {
                opener.bytes = text.clone().into();
                opener.parse(text, Path::new(""))
            }
        }
    }
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into(),
            Self::Pasted(_) => "The pasted text".into(),
        }
    }
}

/// What an input is opened as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Whatever it is takes the live scene's place.
    Live,
    /// A run becomes run B, and nothing else is accepted.
    RunB,
    /// One of several files: a run becomes run B, and anything else opens as usual.
    RunBIfARun,
}

#[derive(Clone)]
pub struct Question {
    pub input: Input,
    pub role: Role,
    /// What had been said before.
    pub reading: Reading,
    /// Why it could not be read.
    pub cause: Error,
    pub answers: Answers,
}

/// Two questions are the same if they would read the same input in the same way.
impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        self.input == other.input && self.answers == other.answers
    }
}

/// As typed. Each is empty until the user has said.
#[derive(Clone, Default, PartialEq)]
pub struct Answers {
    pub units: String,
    pub origin: String,
    pub time_unit: String,
    pub shot: String,
    pub axes: String,
    pub velocity_unit: String,
    pub spin_unit: String,
    /// Such as `t=clock, ball=body`.
    pub columns: String,
    /// A preset's name or path.
    pub table: String,
    /// Two opposite corners of the table, in the file's own numbers.
    pub outline: String,
    pub ball_radius: String,
}

/// A file's paths in its own numbers, to place the table's outline over.
pub struct Sketch {
    pub paths: Vec<Vec<DVec2>>,
    /// Whether the second level axis is z.
    pub is_y_up: bool,
}

impl Question {
    pub fn new(input: Input, role: Role, reading: Reading) -> Self {
        Self { input, role, reading, cause: Error::format(""), answers: Answers::default() }
    }

    /// The same, with the answer filled in if the cause suggests one.
    pub fn because(mut self, cause: Error) -> Self {
        for detail in cause.ambiguity_details() {
            match detail {
                AmbiguityDetail::Mismatch { about: Ambiguity::Axes, answer, .. } => {
                    self.answers.axes.clone_from(answer)
                }
                AmbiguityDetail::Mismatch { about: Ambiguity::SpinUnit, answer, .. } => {
                    self.answers.spin_unit.clone_from(answer)
                }
                AmbiguityDetail::Mismatch { answer, .. } => self.answers.velocity_unit.clone_from(answer),
                AmbiguityDetail::ColumnsMissing { missing, .. } if self.answers.columns.is_empty() => {
                    let guesses =
                        missing.iter().filter_map(|(name, guess)| Some(format!("{name}={}", guess.as_ref()?)));
                    self.answers.columns = guesses.collect::<Vec<_>>().join(", ");
                }
                _ => {}
            }
        }
        Self { cause, ..self }
    }

    /// `None` if the answers so far do not let the positions be read.
    pub fn sketch(&self) -> Option<Sketch> {
        /// Enough to show the table, and quick to draw.
        const MAX_PATHS: usize = 32;
        const MAX_POINTS: usize = 2000;
        let answered = self.answered().ok()?;
        let axes = answered.conventions.axes.unwrap_or(Axes::OURS);
        let reading = Reading { is_preview: true, camera: None, ..answered };
        let Document::Tracks(tracks) = self.input.read(&mut Opener::new(Overrides::NONE, &reading)).ok()? else {
            return None;
        };
        let unit = tracks.first()?.read_as.length_unit;
        let path = |ball: &BallTrack| {
            let samples = ball.samples.iter().step_by(ball.samples.len().div_ceil(MAX_POINTS).max(1));
            samples.map(|sample| axes.as_logged(sample.position) / unit).collect()
        };
        let paths = tracks.iter().flat_map(|track| &track.balls).take(MAX_PATHS).map(path).collect();
        Some(Sketch { paths, is_y_up: axes.vector(DVec3::Y).z != 0.0 })
    }

    /// The same question, without the answers that leave its sketch as it is.
    pub fn for_a_sketch(&self) -> Self {
        let Answers { axes, columns, shot, .. } = self.answers.clone();
        Self { answers: Answers { axes, columns, shot, ..Answers::default() }, ..self.clone() }
    }

    pub fn name(&self) -> String {
        self.input.name()
    }

    pub fn answered(&self) -> Result<Reading> {
        fn said(text: &str) -> Option<&str> {
            Some(text.trim()).filter(|text| !text.is_empty())
        }
        let mut reading = self.reading.clone();
        if let Some(units) = said(&self.answers.units) {
            reading = reading.units(units)?;
        }
        if let Some(origin) = said(&self.answers.origin) {
            reading = reading.origin(origin)?;
        }
        if let Some(unit) = said(&self.answers.time_unit) {
            reading = reading.time_unit(unit)?;
        }
        if let Some(axes) = said(&self.answers.axes) {
            reading = reading.axes(axes)?;
        }
        if let Some(unit) = said(&self.answers.velocity_unit) {
            reading = reading.velocity_unit(unit)?;
        }
        if let Some(unit) = said(&self.answers.spin_unit) {
            reading = reading.spin_unit(unit)?;
        }
        for column in self.answers.columns.split(',').filter_map(said) {
            reading = reading.column_as_typed(column)?;
        }
        if let Some(outline) = said(&self.answers.outline) {
            reading = reading.outline(outline)?;
        }
        if let Some(radius) = said(&self.answers.ball_radius) {
            reading = reading.ball_radius(radius)?;
        }
        if let Some(table) = said(&self.answers.table) {
            reading = reading.table(Preset::open(table)?);
        }
        reading.shot = said(&self.answers.shot).map(str::to_owned);
        Ok(reading)
    }
}
