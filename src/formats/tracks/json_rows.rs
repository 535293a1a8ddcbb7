//! A log as JSON objects, one to a line or all in a list. Each is a ball at a time, or a time with all its balls.
//!
//! An object is flattened into cells, `"vel": [1, 2]` becoming `vel.x` and `vel.y`, and read as a table's row would be.

use serde_json::{Map, Value};

use super::columns::{Columns, is_header, missing_quantities};
use super::track_builder::TrackBuilder;
use super::{missing, renaming, vectors};
use crate::error::{Error, Result};
use crate::formats::{Notes, Reading};
use crate::text::excerpt;
use crate::track::Track;

/// A flattened object's cells, each after its heading.
type FlatRow = Vec<(String, String)>;
type Object = Map<String, Value>;

/// Whether the text starts with an object that is a row of a log, and more follow.
pub fn is_a_log(text: &str, reading: &Reading) -> bool {
    /// No row has more bytes, so a large document of another kind is not read twice.
    const MAX_ROW_BYTES: usize = 1 << 18;
    let text = text.trim_start();
    let start = text.strip_prefix('[').unwrap_or(text);
    let start = &start[..start.floor_char_boundary(MAX_ROW_BYTES)];
    let mut objects = serde_json::Deserializer::from_str(start).into_iter::<Object>();
    let Some(Ok(first)) = objects.next() else { return false };
    if !start[objects.byte_offset()..].trim_start().starts_with([',', '{']) {
        return false;
    }
    // A scene and a measured shot have numbers at their top level only under these keys.
    let is_of_another_format = |key: &str| ["version", "id", "shotid", "clock_start"].contains(&&*key.to_lowercase());
    let may_have_a_clock = first.iter().any(|(key, value)| value.is_number() && !is_of_another_format(key));
    let has_balls = first.keys().any(|key| key.eq_ignore_ascii_case("balls"));
    let Some(row) = rows_of(first).into_iter().next() else { return false };
    let headings = renaming::canonical_headings(&headings_of(&row), reading);
    let has_lists_of_times = headings.iter().any(|heading| heading.eq_ignore_ascii_case("t.x"));
    let lacks_only_time = missing_quantities(&headings) == ["t"] && !has_lists_of_times;
    is_header(&headings) || (may_have_a_clock && (lacks_only_time || !has_balls))
}

pub fn read(text: &str, reading: &Reading, notes: &mut Notes) -> Result<Vec<Track>> {
    let retry = |guessed: &Reading| read_rows(text, guessed, &mut Notes::default());
    read_rows(text, reading, notes).map_err(|error| missing::with_further_ambiguities(error, reading, retry))
}

fn read_rows(text: &str, reading: &Reading, notes: &mut Notes) -> Result<Vec<Track>> {
    let mut objects = ObjectStream { rest: text.trim_end_matches(|c: char| c.is_whitespace() || c == '\0'), line: 1 };
    let mut reader: Option<(Vec<String>, TrackBuilder)> = None;
    while let Some((line, object)) = objects.next(notes)? {
        for row in rows_of(object) {
            let (headings, builder) = match &mut reader {
                Some(reader) => reader,
                None => reader.insert(start_table(&row, reading, notes)?),
            };
            builder.add_row(line, &in_order(row, headings, line, notes), notes)?;
        }
    }
    let (_, builder) = reader.ok_or_else(|| Error::format("it holds no rows"))?;
    builder.finish(reading, notes)
}

/// The objects of a log that are still to be read.
struct ObjectStream<'a> {
    rest: &'a str,
    line: usize,
}

impl ObjectStream<'_> {
    fn advance(&mut self, length: usize) {
        self.line += self.rest[..length].matches('\n').count();
        self.rest = &self.rest[length..];
    }

    /// The next object, with the line that it starts on. A last one that a crash cut short is left out.
    fn next(&mut self, notes: &mut Notes) -> Result<Option<(usize, Object)>> {
        let is_between_objects = |c: char| c.is_whitespace() || matches!(c, ',' | '[' | ']');
        self.advance(self.rest.len() - self.rest.trim_start_matches(is_between_objects).len());
        let line = self.line;
        let mut stream = serde_json::Deserializer::from_str(self.rest).into_iter();
        match stream.next().transpose() {
            Ok(object) => {
                self.advance(stream.byte_offset());
                Ok(object.map(|object| (line, object)))
            }
            Err(error) if error.is_eof() || self.is_a_cut_last_line() => {
                notes.add(format!("the last row, on line {line}, is cut short, and was left out"));
                Ok(None)
            }
            Err(error) => {
                let problem = error.to_string().split(" at line").next().unwrap_or_default().to_owned();
                let start = excerpt(self.rest.lines().next().unwrap_or_default());
                let message = format!("{problem}, in \"{start}\"; give one whole JSON object a line");
                Err(Error::invalid(format!("line {line}"), message))
            }
        }
    }

    fn is_a_cut_last_line(&self) -> bool {
        self.rest.starts_with('{') && !self.rest.contains('\n') && !self.rest.ends_with(['}', ']'])
    }
}

fn start_table(row: &FlatRow, reading: &Reading, notes: &mut Notes) -> Result<(Vec<String>, TrackBuilder)> {
    let headings = headings_of(row);
    renaming::check_named_columns(&headings, reading)?;
    let canonical = renaming::canonical_headings(&headings, reading);
    if !is_header(&canonical) {
        return Err(missing::columns(&headings, &canonical).into());
    }
    let columns = Columns::of(&canonical, &[], false)?;
    for unused in columns.unused(&headings) {
        notes.count("keys passed over", || excerpt(unused));
    }
    Ok((headings.clone(), TrackBuilder::new(columns, headings)))
}

fn headings_of(row: &FlatRow) -> Vec<String> {
    row.iter().map(|(heading, _)| heading.clone()).collect()
}

/// A row's cells, under the first row's headings.
fn in_order(row: FlatRow, headings: &[String], line: usize, notes: &mut Notes) -> Vec<String> {
    let mut cells = vec![String::new(); headings.len()];
    for (heading, cell) in row {
        match headings.iter().position(|known| *known == heading) {
            Some(column) => cells[column] = cell,
            None => notes.count("values passed over, under keys that the first row lacks", || {
                format!("line {line}, {}", excerpt(&heading))
            }),
        }
    }
    cells
}

/// One row, or one for each of its `balls`. A ball in a list with no name of its own is numbered from zero.
fn rows_of(mut object: Object) -> Vec<FlatRow> {
    let balls: Vec<(String, Value)> = match object.remove("balls") {
        Some(Value::Array(list)) => (0_usize..).map(|number| number.to_string()).zip(list).collect(),
        Some(Value::Object(named)) => named.into_iter().collect(),
        _ => return vec![flattened(object)],
    };
    let shared = flattened(object);
    let row = |(name, ball): (String, Value)| {
        let mut ball = match ball {
            Value::Object(ball) => ball,
            position => Object::from_iter([("position".into(), position)]),
        };
        let name = ["ball", "id", "name"].iter().find_map(|key| ball.remove(*key)).unwrap_or(name.into());
        ball.insert("ball".into(), name);
        [shared.clone(), flattened(ball)].concat()
    };
    balls.into_iter().map(row).collect()
}

fn flattened(object: Object) -> FlatRow {
    let mut row = FlatRow::with_capacity(object.len());
    for (key, value) in object {
        flatten(key, value, &mut row);
    }
    row
}

fn flatten(heading: String, value: Value, row: &mut FlatRow) {
    match value {
        Value::Object(parts) => {
            parts.into_iter().for_each(|(key, part)| flatten(format!("{heading}.{key}"), part, row))
        }
        Value::Array(parts) if (2..=3).contains(&parts.len()) => {
            for (axis, part) in parts.into_iter().enumerate() {
                flatten(vectors::heading_of_axis(&heading, axis), part, row);
            }
        }
        Value::Array(_) => {}
        Value::Null => row.push((heading, String::new())),
        Value::String(text) => match vectors::unambiguous_components(&text) {
            Some(parts) => flatten(heading, parts.into(), row),
            None => row.push((heading, text)),
        },
        plain => row.push((heading, plain.to_string())),
    }
}
