//! Finding a table's header and separator, under whatever titles stand above it.

use super::cells::{SEPARATORS, cells};
use super::columns::{Columns, has_time, is_header, with_units};
use super::conventions::FileKind;
use super::vectors::{self, VectorColumns};
use super::{bbt, missing, numbers, renaming};
use crate::error::{Error, Result};
use crate::formats::{Notes, Reading};
use crate::text::excerpt;

/// The header is looked for in this many lines.
const MAX_TITLE_LINES: usize = 200;

pub struct Header<'a> {
    pub columns: Columns,
    /// The headings as written, but with one for each axis of a column of vectors.
    pub headings: Vec<String>,
    pub vectors: VectorColumns,
    pub separator: u8,
    /// How many lines come before the body.
    pub lines: usize,
    pub body: &'a str,
}

/// The columns of vectors, as the lines below a header show them.
fn vector_columns(below: &[&str], separator: u8, columns: usize) -> VectorColumns {
    /// Several rows are sampled, since a ball may have no position in its first ones.
    const SAMPLE_ROWS: usize = 20;
    let rows: Vec<Vec<String>> = below.iter().take(SAMPLE_ROWS).map(|line| cells(line, separator)).collect();
    VectorColumns::in_rows(&rows, columns)
}

/// A line's cells, spread over the vectors that stand below them.
fn spread_line(top: &[&str], index: usize, separator: u8) -> Vec<String> {
    let written = cells(top[index], separator);
    vector_columns(&top[index + 1..], separator, written.len()).spread_headings(written)
}

/// The first line that names a time and a position, with its separator.
fn find_line(top: &[&str], reading: &Reading) -> Option<(usize, u8)> {
    let is_the_header = |&(index, separator): &(usize, u8)| {
        has_time(&renaming::canonical_headings(&cells(top[index], separator), reading))
            && is_header(&renaming::canonical_headings(&spread_line(top, index, separator), reading))
    };
    (0..top.len()).flat_map(|index| SEPARATORS.map(|separator| (index, separator))).find(is_the_header)
}

/// Why no line is a header. The one above the first row of numbers was probably meant to be.
fn no_header_error(top: &[&str], reading: &Reading) -> Error {
    let is_data = |cell: &String| numbers::parse(cell).is_some() || vectors::unambiguous_components(cell).is_some();
    let meant = |separator: u8| {
        let first_row =
            top.iter().position(|line| cells(line, separator).iter().filter(|cell| is_data(cell)).count() > 1)?;
        let index = top[..first_row].iter().rposition(|line| !line.trim().is_empty())?;
        Some(spread_line(top, index, separator)).filter(|headings| headings.len() > 1)
    };
    let Some(written) = SEPARATORS.into_iter().find_map(meant) else {
        return Error::format(format!(
            "\"{}\" starts neither JSON, nor a link, nor a table of tracks; a table needs a header such as t,ball,x,y \
             or t,x1,y1,x2,y2",
            excerpt(top.first().unwrap_or(&"").trim())
        ));
    };
    let misnamed = renaming::check_named_columns(&written, reading).err();
    misnamed.unwrap_or_else(|| missing::columns(&written, &renaming::canonical_headings(&written, reading)).into())
}

impl<'a> Header<'a> {
    pub fn find(text: &'a str, reading: &Reading, notes: &mut Notes) -> Result<Self> {
        let top: Vec<&str> = text.split_inclusive('\n').take(MAX_TITLE_LINES).collect();
        let Some((index, separator)) = find_line(&top, reading) else {
            let headless = if reading.columns.is_empty() { bbt::header_of(text) } else { None };
            let (headings, separator) = headless.ok_or_else(|| no_header_error(&top, reading))?;
            notes.add(
                "with no header, it was read as BilliardBallTracker's: milliseconds, and millimetres for three balls",
            );
            let mut columns = Columns::of(&headings, &[], false)?;
            columns.stated.kind = FileKind::CornerOrigin;
            return Ok(Self { columns, headings, vectors: VectorColumns::default(), separator, lines: 0, body: text });
        };
        let mut headings = cells(top[index], separator);
        let mut lines = index + 1;
        if let Some(joined) = top.get(lines).and_then(|below| with_units(&headings, &cells(below, separator))) {
            notes.add(format!("line {} was read as the columns' units", lines + 1));
            headings = joined;
            lines += 1;
        }
        let vectors = vector_columns(&top[lines..], separator, headings.len());
        let headings = vectors.spread_headings(headings);
        renaming::check_named_columns(&headings, reading)?;
        let titles = &top[..index];
        let above =
            titles.iter().rfind(|line| !line.trim().is_empty()).map(|line| cells(line, separator)).unwrap_or_default();
        let is_tracker = titles.iter().any(|line| line.to_lowercase().contains("#multi"));
        let mut columns = Columns::of(&renaming::canonical_headings(&headings, reading), &above, is_tracker)?;
        if let Some(name) = name_of_lone_track(&columns, &above)
            && index == 1
        {
            notes.add(format!("\"{}\", above the header, was taken as the ball's name", excerpt(name)));
            columns.pairs[0].ball = name.into();
        } else if !is_tracker && !above.is_empty() {
            notes.add(format!("the header is on line {}; what is above it was taken as titles", index + 1));
        }
        if columns.stated.kind != FileKind::KnownFormat {
            for unused in columns.unused(&headings) {
                notes.count("columns passed over", || excerpt(unused));
            }
        }
        let body = &text[top[..lines].iter().map(|line| line.len()).sum()..];
        Ok(Self { columns, headings, vectors, separator, lines, body })
    }
}

/// A single track's name, which Tracker writes alone above the headings, in the first cell or above `x`.
fn name_of_lone_track<'a>(columns: &Columns, above: &'a [String]) -> Option<&'a str> {
    /// Text in the first cell could be a title, and a title has more words than this.
    const MAX_NAME_WORDS: usize = 2;
    let filled: Vec<usize> = (0..above.len()).filter(|&column| !above[column].is_empty()).collect();
    let ([pair], &[column], None) = (&columns.pairs[..], &filled[..], columns.ball) else { return None };
    let is_short =
        above[column].split_whitespace().count() <= MAX_NAME_WORDS && !above[column].contains([':', ',', '#', '[']);
    (pair.ball == "1" && (column == pair.x || (column == 0 && is_short))).then_some(&above[column])
}
