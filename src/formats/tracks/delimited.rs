//! Tracks as delimited text, with a row for each sample (long form) or for each frame (wide form).

use std::borrow::Cow;

use super::cells::rows;
use super::header::Header;
use super::track_builder::TrackBuilder;
use super::{cut_short, kinovea, missing, numbers};
use crate::error::Result;
use crate::formats::{Notes, Reading};
use crate::track::Track;

pub fn read(text: &str, reading: &Reading, notes: &mut Notes) -> Result<Vec<Track>> {
    let mut text = Cow::from(text.trim_end_matches(['\u{1a}', '\0']));
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if kinovea::text::is_export(&text) {
        return kinovea::text::read(&text, reading, notes);
    }
    let retry = |guessed: &Reading| read_table(&text, guessed, &mut Notes::default());
    read_table(&text, reading, notes).map_err(|error| missing::with_further_ambiguities(error, reading, retry))
}

fn read_table(text: &str, reading: &Reading, notes: &mut Notes) -> Result<Vec<Track>> {
    let header = Header::find(text, reading, notes)?;
    let body = without_a_cut_row(&header, notes);
    let Header { columns, headings, vectors, separator, lines, .. } = header;
    let spread_rows = || rows(body, separator).map(|(line, row)| (line + lines, vectors.spread_row(row)));
    let can_group = body.contains(',') && (separator != b',' || body.contains('"'));
    let grouping_in = |(_, row): (usize, Vec<String>)| row.iter().find_map(|cell| numbers::grouping_mark(cell));
    let grouping = if can_group { spread_rows().find_map(grouping_in) } else { None };
    if let Some(mark) = grouping {
        notes.add(format!("\"{mark}\" in numbers was read as grouping thousands"));
    }
    let mut builder = TrackBuilder::new(columns, headings).written_with(separator, grouping);
    for (line, row) in spread_rows() {
        builder.add_row(line, &row, notes)?;
    }
    builder.finish(reading, notes)
}

/// The table's body, less its last row if a crash cut that short.
fn without_a_cut_row<'a>(header: &Header<'a>, notes: &mut Notes) -> &'a str {
    let Header { columns, vectors, separator, body, .. } = header;
    let Some((whole, last)) = body.rsplit_once('\n') else { return body };
    let cells = |line: &str| rows(line, *separator).next().map(|(_, row)| vectors.spread_row(row));
    let is_data = |row: &Vec<String>| row.iter().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit() || c == '-'));
    let Some(last_row) = cells(last).filter(is_data) else { return body };
    let latest_first = whole.rsplit('\n').take(cut_short::ROWS_COMPARED).filter_map(cells).filter(is_data);
    let mut earlier: Vec<Vec<String>> = latest_first.collect();
    earlier.reverse();
    let is_inside_a_cell = last.matches('"').count() % 2 == 1 || last.matches('(').count() > last.matches(')').count();
    if !is_inside_a_cell && !cut_short::is_cut(&last_row, &earlier, columns.ball, |column| columns.is_read(column)) {
        return body;
    }
    notes.add(format!("line {}, the last, is cut short, and was left out", header.lines + body.lines().count()));
    whole
}
