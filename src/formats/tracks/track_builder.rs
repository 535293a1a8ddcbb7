//! Builds tracks from rows of cells, whether they came from delimited text or from JSON objects.

use std::collections::BTreeMap;

use glam::DVec2;

use super::columns::{Columns, is_header};
use super::conventions::normalise;
use super::numbers::{self, Clock, GroupingDetector};
use super::tidy;
use crate::error::{Error, Result};
use crate::formats::native::preset;
use crate::formats::non_finite::is_not_finite;
use crate::formats::{Notes, Reading};
use crate::text::excerpt;
use crate::track::{BallTrack, Sample, Track};

pub struct TrackBuilder {
    columns: Columns,
    headings: Vec<String>,
    separator: u8,
    /// The mark between thousands, if the file shows one.
    grouping: Option<char>,
    clock: Clock,
    tracks: Vec<Track>,
    /// Each shot's index in `tracks`, by its id.
    shot_indices: BTreeMap<String, usize>,
    /// Each ball's index in its track, by its shot, its pair of columns, and its id in lower case.
    ball_indices: BTreeMap<(usize, usize, String), usize>,
    /// The first line with a decimal point.
    first_decimal_point: Option<usize>,
    /// The first line with a decimal comma.
    first_decimal_comma: Option<usize>,
    /// One detector for each column.
    grouping_detectors: Vec<GroupingDetector>,
    /// How the last row began, if it was text.
    last_text: Option<String>,
}

impl TrackBuilder {
    pub fn new(columns: Columns, headings: Vec<String>) -> Self {
        Self {
            grouping_detectors: vec![GroupingDetector::default(); headings.len()],
            last_text: None,
            columns,
            headings,
            separator: b',',
            grouping: None,
            clock: Clock::default(),
            tracks: Vec::new(),
            shot_indices: BTreeMap::new(),
            ball_indices: BTreeMap::new(),
            first_decimal_point: None,
            first_decimal_comma: None,
        }
    }

    /// Sets the `separator` that the rows were split at, and the `grouping` mark that may stand between thousands.
    pub fn written_with(self, separator: u8, grouping: Option<char>) -> Self {
        Self { separator, grouping, ..self }
    }

    pub fn finish(mut self, reading: &Reading, notes: &mut Notes) -> Result<Vec<Track>> {
        self.check_decimal_marks(notes)?;
        if let Some(heading) = &mut self.columns.stated.unknown_time_unit {
            *heading = excerpt(&self.headings[self.columns.time]);
        }
        normalise(&mut self.tracks, &self.columns.stated, reading, notes)?;
        tidy(self.tracks, notes)
    }

    fn check_decimal_marks(&self, notes: &mut Notes) -> Result<()> {
        if let Some((cell, line)) = self.grouping_detectors.iter().find_map(GroupingDetector::ambiguous_cell) {
            let message = format!(
                "the mark in \"{cell}\" could be a decimal mark or group thousands; save the file with no thousands separator"
            );
            return Err(Error::invalid(format!("line {line}"), message));
        }
        match self.first_decimal_comma {
            Some(line) if self.first_decimal_point.is_some() => Err(Error::invalid(
                format!("line {line}"),
                "the file has both decimal points and commas in its numbers; use one mark, and no thousands separator",
            )),
            Some(_) => {
                notes.add("commas in numbers were read as decimal marks");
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
            self.grouping_detectors[column].observe(cell, value, line);
            if cell.contains('.') {
                self.first_decimal_point.get_or_insert(line);
            }
            if cell.contains(',') {
                self.first_decimal_comma.get_or_insert(line);
            }
        }
        number.map(Some).ok_or_else(|| {
            let place = format!("line {line}, column \"{}\"", excerpt(&self.headings[column]));
            Error::invalid(place, format!("\"{}\" is not a number; correct it, or leave the cell empty", excerpt(cell)))
        })
    }

    pub fn add_row(&mut self, line: usize, row: &[String], notes: &mut Notes) -> Result<()> {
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
            /// A cell with more separators than this is no text, but a row of data that was not split.
            const MAX_SEPARATORS_IN_TEXT: usize = 2;
            let has_many_separators = |cell: &str| cell.matches(['\t', ';', ',', '|']).count() > MAX_SEPARATORS_IN_TEXT;
            if row.iter().any(|cell| cell.contains('\n') || has_many_separators(cell)) {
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
        let wanted = self.headings.len();
        // Between spaces an empty cell vanishes, and would shift the cells after it.
        let may_be_shifted = self.separator == b' ' && found != wanted;
        let swallows_a_row =
            |cell: &String| cell.contains('\n') && cell.matches(char::from(self.separator)).count() >= wanted;
        if found > wanted || may_be_shifted || row.iter().any(swallows_a_row) {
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
        let shot = *self.shot_indices.entry(shot.into()).or_insert_with(|| {
            self.tracks.push(Track::new(shot.into(), Vec::new()));
            self.tracks.len() - 1
        });
        if let Some(cell) = label(self.columns.preset).filter(|cell| !cell.is_empty()) {
            let table = preset::from_compact_text(cell).map_err(|error| Error::invalid(here(), error.to_string()))?;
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
            let ball_index = *self.ball_indices.entry((shot, index, id.to_lowercase())).or_insert_with(|| {
                balls.push(BallTrack { id: id.into(), samples: Vec::new() });
                balls.len() - 1
            });
            let last = balls[ball_index].samples.last();
            let columns = &self.columns.pairs[index];
            let was_logged = last.map(Sample::log_columns).unwrap_or_default().map(|value| value.is_some());
            let once_finite =
                columns.logged.iter().zip(was_logged).filter_map(|(column, was_logged)| column.filter(|_| was_logged));
            let mut cells = [x, y].into_iter().chain(once_finite).filter_map(|column| row.get(column));
            if last.is_some() && cells.any(|cell| is_not_finite(cell)) {
                let id = balls[ball_index].id.clone();
                self.tracks[shot].note_blow_up(id, t);
                continue;
            }
            match position {
                Some((x, y)) => {
                    let position = DVec2::new(x, if self.columns.lacks_y { 0.0 } else { y });
                    balls[ball_index].samples.push(Sample::with_log_columns(t, position, logged));
                }
                None => notes.count("gaps left where a position is empty", here),
            }
        }
        Ok(())
    }
}
