//! Rows of cells on their way to being tracks, whether they came from delimited text or from JSON objects.

use std::collections::BTreeMap;

use glam::DVec2;

use super::columns::{Columns, is_header};
use super::frame::place;
use super::numbers::{self, Clock, GroupingDoubt};
use super::tidy;
use crate::error::{Error, Result};
use crate::formats::native::preset;
use crate::formats::non_finite::is_not_finite;
use crate::formats::{Notes, Reading};
use crate::text::excerpt;
use crate::track::{BallTrack, Sample, Track};

pub struct Table {
    columns: Columns,
    heading: Vec<String>,
    separator: u8,
    /// The mark between thousands, if the file shows one.
    grouping: Option<char>,
    clock: Clock,
    tracks: Vec<Track>,
    shots: BTreeMap<String, usize>,
    /// By shot, and by the ball's id in lower case or its pair of columns.
    trails: BTreeMap<(usize, usize, String), usize>,
    /// The first line with a decimal point.
    first_point: Option<usize>,
    /// The first line with a decimal comma.
    first_comma: Option<usize>,
    /// For each column.
    doubts: Vec<GroupingDoubt>,
    /// How the last row began, if it was text.
    last_text: Option<String>,
}

impl Table {
    pub fn new(columns: Columns, heading: Vec<String>) -> Self {
        Self {
            doubts: vec![GroupingDoubt::default(); heading.len()],
            last_text: None,
            columns,
            heading,
            separator: b',',
            grouping: None,
            clock: Clock::default(),
            tracks: Vec::new(),
            shots: BTreeMap::new(),
            trails: BTreeMap::new(),
            first_point: None,
            first_comma: None,
        }
    }

    /// For rows that were split at `separator`, and whose numbers may have a `grouping` mark between thousands.
    pub fn written_with(self, separator: u8, grouping: Option<char>) -> Self {
        Self { separator, grouping, ..self }
    }

    pub fn finish(mut self, reading: &Reading, notes: &mut Notes) -> Result<Vec<Track>> {
        self.check_marks(notes)?;
        if let Some(heading) = &mut self.columns.stated.unknown_time_unit {
            *heading = excerpt(&self.heading[self.columns.time]);
        }
        place(&mut self.tracks, &self.columns.stated, reading, notes)?;
        tidy(self.tracks, notes)
    }

    fn check_marks(&self, notes: &mut Notes) -> Result<()> {
        if let Some((cell, line)) = self.doubts.iter().find_map(GroupingDoubt::doubtful_cell) {
            let message = format!(
                "the mark in \"{cell}\" could be a decimal mark or group thousands; save the file with no thousands separator"
            );
            return Err(Error::invalid(format!("line {line}"), message));
        }
        match self.first_comma {
            Some(line) if self.first_point.is_some() => Err(Error::invalid(
                format!("line {line}"),
                "the file has both decimal points and commas in its numbers; use one mark, and no thousands separator",
            )),
            Some(_) => {
                notes.say("commas in numbers were read as decimal marks");
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// Refuses a second track that stands under the first, with a name and a header of its own.
    fn check_text(&mut self, line: usize, row: &[String]) -> Result<()> {
        let above = std::mem::replace(&mut self.last_text, row.iter().find(|cell| !cell.is_empty()).cloned());
        if let ([pair], None, Some(name)) = (&self.columns.pairs[..], self.columns.ball, above)
            && is_header(row)
            && name != pair.ball
        {
            let message = format!(
                "a second table starts under \"{}\"; export the tracks together, or add a column \"ball\"",
                excerpt(&name)
            );
            return Err(Error::invalid(format!("line {line}"), message));
        }
        Ok(())
    }

    fn number(&mut self, line: usize, row: &[String], column: usize, notes: &mut Notes) -> Result<Option<f64>> {
        let cell = row.get(column).map_or("", String::as_str);
        if numbers::is_gap(cell) {
            return Ok(None);
        }
        if is_not_finite(cell) {
            notes.count("values of NaN or infinity read as gaps", || format!("line {line}"));
            return Ok(None);
        }
        let cell = &numbers::ungrouped(cell, self.grouping);
        let number = if column == self.columns.time { self.clock.seconds(cell) } else { numbers::parse(cell) };
        // A clock or a date has its own marks, whatever the file's numbers have.
        if let Some(value) = number.filter(|_| !cell.contains(':')) {
            self.doubts[column].see(cell, value, line);
            if cell.contains('.') {
                self.first_point.get_or_insert(line);
            }
            if cell.contains(',') {
                self.first_comma.get_or_insert(line);
            }
        }
        number.map(Some).ok_or_else(|| {
            let place = format!("line {line}, column \"{}\"", excerpt(&self.heading[column]));
            Error::invalid(place, format!("\"{}\" is not a number; correct it, or leave the cell empty", excerpt(cell)))
        })
    }

    pub fn add(&mut self, line: usize, row: &[String], notes: &mut Notes) -> Result<()> {
        let here = || format!("line {line}");
        if row.iter().all(String::is_empty) {
            notes.count("empty rows passed over", here);
            return Ok(());
        }
        let has_digit = |column: usize| {
            row.get(column).is_some_and(|cell| cell.starts_with(|c: char| c.is_ascii_digit() || "+-−.,".contains(c)))
        };
        let is_data = has_digit(self.columns.time)
            || self.columns.pairs.iter().any(|pair| has_digit(pair.x) || has_digit(pair.y));
        if !is_data || row[0].starts_with("# ") {
            if row.iter().any(|cell| cell.contains('\n') || cell.matches(['\t', ';', ',', '|']).count() > 2) {
                return Err(Error::invalid(
                    here(),
                    format!("\"{}\" is not split as the header is; mend its quotes and separators", excerpt(&row[0])),
                ));
            }
            notes.count("rows of text passed over", here);
            return self.check_text(line, row);
        }
        self.last_text = None;
        let found = row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let wanted = self.heading.len();
        if found > wanted
            || (self.separator == b' ' && found != wanted)
            || row.iter().any(|cell| cell.contains('\n') && cell.matches(char::from(self.separator)).count() >= wanted)
        {
            let remedy =
                "close any open quote, and separate the cells with semicolons if they hold commas or are empty";
            return Err(Error::invalid(here(), format!("has {found} cells under {wanted} headings; {remedy}")));
        }
        let label = |column: Option<usize>| column.map(|column| row.get(column).map_or("", String::as_str));
        let shot = label(self.columns.shot).unwrap_or("0");
        let ball = label(self.columns.ball);
        let Some(t) = self.number(line, row, self.columns.time, notes)? else {
            notes.count("rows passed over for having no time", here);
            return Ok(());
        };
        if shot.is_empty() || ball == Some("") {
            return Err(Error::invalid(here(), "the ball or the shot is not named; fill it in on every row"));
        }
        let shot = *self.shots.entry(shot.into()).or_insert_with(|| {
            self.tracks.push(Track::new(shot.into(), Vec::new()));
            self.tracks.len() - 1
        });
        if let Some(cell) = label(self.columns.preset).filter(|cell| !cell.is_empty()) {
            let table = preset::from_brief_text(cell).map_err(|error| Error::invalid(here(), error.to_string()))?;
            self.tracks[shot].table = Some(table.into());
        }
        for index in 0..self.columns.pairs.len() {
            let x = self.columns.pairs[index].x;
            let y = self.columns.pairs[index].y;
            let position = self.number(line, row, x, notes)?.zip(self.number(line, row, y, notes)?);
            let mut logged = [None; 7];
            for (value, column) in logged.iter_mut().zip(self.columns.pairs[index].logged) {
                *value = column.map_or(Ok(None), |column| self.number(line, row, column, notes))?;
            }
            // Our own export guards an id that a spreadsheet would take for a formula.
            let id = ball.unwrap_or(&self.columns.pairs[index].ball);
            let id = id.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(id);
            let balls = &mut self.tracks[shot].balls;
            let trail = *self.trails.entry((shot, index, id.to_lowercase())).or_insert_with(|| {
                balls.push(BallTrack { id: id.into(), samples: Vec::new() });
                balls.len() - 1
            });
            match position {
                Some((x, y)) => {
                    let position = DVec2::new(x, if self.columns.lacks_y { 0.0 } else { y });
                    balls[trail].samples.push(Sample::with_log_columns(t, position, logged));
                }
                None => notes.count("gaps left where a position is empty", here),
            }
        }
        Ok(())
    }
}
