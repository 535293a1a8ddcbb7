//! Kinovea's text export: for each track its name, and then rows of a time and the x and y of each of its points.

use glam::DVec2;

use super::{TrackedObject, shot_of, stated_units};
use crate::error::{Error, Result};
use crate::formats::tracks::numbers::{self, Clock};
use crate::formats::{Notes, Reading};
use crate::text::excerpt;
use crate::track::{Sample, Track};

fn is_title(line: &str) -> bool {
    let line = line.to_lowercase();
    line.contains("kinovea") && line.contains("trajectory")
}

fn is_header(line: &str) -> bool {
    line.trim_start_matches('#').to_lowercase().split_whitespace().eq(["t", "x", "y"])
}

pub fn is_export(text: &str) -> bool {
    /// An export's title and header are both among this many lines at its top.
    const PREAMBLE_LINES: usize = 4;
    let first_lines = || text.lines().map(str::trim).filter(|line| !line.is_empty()).take(PREAMBLE_LINES);
    first_lines().any(is_title) && first_lines().any(is_header)
}

pub fn read(text: &str, reading: &Reading, notes: &mut Notes) -> Result<Vec<Track>> {
    let mut finished = Vec::new();
    let mut tracked = TrackedObject::default();
    let mut clock = Clock::default();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let here = || format!("line {number}");
        if is_title(line) || is_header(line) {
            continue;
        } else if let Some(name) = line.strip_prefix('#') {
            let next = TrackedObject { name: Some(name.trim().into()), ..TrackedObject::default() };
            finished.push(std::mem::replace(&mut tracked, next));
        } else if line.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            add_row(&mut tracked, line, &mut clock).map_err(|message| Error::invalid(here(), message))?;
        } else if !line.is_empty() {
            notes.count("rows of text passed over", here);
        } else if tracked.name.is_none() {
            // Older releases write no names, and only a blank line parts their tracks.
            finished.push(std::mem::take(&mut tracked));
        }
    }
    finished.push(tracked);
    shot_of(finished, &stated_units(&[])?, reading, notes)
}

fn add_row(tracked: &mut TrackedObject, row: &str, clock: &mut Clock) -> Result<(), String> {
    let cells: Vec<&str> = row.split_whitespace().collect();
    let (points, rest) = cells[1..].as_chunks::<2>();
    if tracked.points.is_empty() {
        tracked.points.resize(points.len(), Vec::new());
    }
    if points.is_empty() || !rest.is_empty() || points.len() != tracked.points.len() {
        return Err(format!("has {} cells; give a time, and an x and a y for each point", cells.len()));
    }
    let message_for = |cell: &str| format!("\"{}\" is not a number; correct it", excerpt(cell));
    let number = |cell: &str| numbers::parse(cell).ok_or_else(|| message_for(cell));
    let t = clock.seconds(cells[0]).ok_or_else(|| message_for(cells[0]))?;
    for (samples, [x, y]) in tracked.points.iter_mut().zip(points) {
        samples.push(Sample::new(t, DVec2::new(number(x)?, number(y)?)));
    }
    Ok(())
}
