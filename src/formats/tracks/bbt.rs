//! BilliardBallTracker's `.bbt`: no header, and a row a frame of milliseconds and three balls' x and y in millimetres.
//!
//! The file is read as the table that it would be with a header.

use super::cells::{SEPARATORS, rows};
use super::numbers;

const HEADINGS: [&str; 7] = ["t (ms)", "x1 (mm)", "y1 (mm)", "x2 (mm)", "y2 (mm)", "x3 (mm)", "y3 (mm)"];

/// The headings that the text lacks and its separator, if its rows are this program's.
pub fn header_of(text: &str) -> Option<(Vec<String>, u8)> {
    /// The first rows are enough to recognise the format.
    const SAMPLE_ROWS: usize = 20;
    /// Three balls on a table are not all within this many millimetres of its origin, as they would be in metres.
    const MIN_EXTENT: f64 = 60.0;
    /// Frames are at least this many milliseconds apart, and would be closer in seconds.
    const MIN_TIME_STEP: f64 = 1.0;
    let fits_format = |separator: &u8| {
        let parse = |(_, row): (usize, Vec<String>)| {
            let cells = row.iter().take_while(|cell| !cell.is_empty());
            let numbers: Vec<f64> = cells.map(|cell| numbers::parse(cell)).collect::<Option<_>>()?;
            <[f64; 7]>::try_from(numbers).ok()
        };
        let frames: Vec<[f64; 7]> = rows(text, *separator).take(SAMPLE_ROWS).filter_map(parse).collect();
        let is_in_milliseconds = frames.array_windows().all(|[earlier, later]| later[0] - earlier[0] >= MIN_TIME_STEP);
        let is_in_millimetres =
            frames.iter().any(|frame| frame[1..].iter().any(|coordinate| coordinate.abs() > MIN_EXTENT));
        frames.len() >= 2 && is_in_milliseconds && is_in_millimetres
    };
    SEPARATORS.into_iter().find(fits_format).map(|separator| (HEADINGS.map(String::from).into(), separator))
}
