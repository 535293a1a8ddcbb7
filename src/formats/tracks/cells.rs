//! Splits delimited text into rows of cells.

use super::vectors;

pub const SEPARATORS: [u8; 5] = *b"\t;,| ";

/// Rows with their line numbers, counted from the start of `text`.
pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Text in memory, with rows of any length, gives the reader nothing to fail on.
    reader.into_records().flatten().map(move |record| {
        let cells = record.iter().map(|cell| cell.trim().trim_matches('"').trim().to_owned());
        let cells = cells.filter(|cell| separator != b' ' || !cell.is_empty()).collect();
        let cells = vectors::rejoin(cells, separator);
        // A record's position is where the reader began to look for it, which may be above some empty lines.
        let line = record.position().map_or(0, |position| {
            let empty_lines = text.bytes().skip(position.byte() as usize).take_while(|&byte| byte == b'\n');
            position.line() as usize + empty_lines.count()
        });
        (line, cells)
    })
}

pub fn cells(line: &str, separator: u8) -> Vec<String> {
    rows(line, separator).next().map(|(_, cells)| cells).unwrap_or_default()
}
