//! The XML workbook of Kinovea's older releases: an Excel 2003 sheet, with a table like this for each track.
//!
//! ```text
//! Label :  cue ball
//! Coords (x,y:cm; t:time)
//! x        y        t
//! 52.76    34.25    5:12.40
//! ```

use glam::DVec2;
use roxmltree::{Document, Node};

use super::{TrackedObject, shot_of, stated_units};
use crate::error::{Error, Result};
use crate::formats::tracks::numbers::{self, Clock};
use crate::formats::{Notes, Reading};
use crate::text::excerpt;
use crate::track::{Sample, Track};

pub fn is_xml(text: &str) -> bool {
    ["<?xml", "<Workbook"].iter().any(|start| text.trim_start().starts_with(start))
}

/// The text of each cell of a row that has any.
fn filled_cells(row: Node<'_, '_>) -> Vec<String> {
    let data = row.descendants().filter(|node| node.has_tag_name("Data"));
    let text = |data: Node<'_, '_>| data.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect();
    data.map(text).map(|text: String| text.trim().to_owned()).filter(|text| !text.is_empty()).collect()
}

pub fn read(text: &str, reading: &Reading, notes: &mut Notes) -> Result<Vec<Track>> {
    let document = Document::parse(text.trim_start())
        .map_err(|error| Error::format(format!("not valid XML: {error}; export it again")))?;
    let mut tracked = Vec::<TrackedObject>::new();
    let mut length_units = Vec::new();
    let mut label = None;
    let mut is_in_a_track = false;
    let mut clock = Clock::default();
    for (row, number) in document.descendants().filter(|node| node.has_tag_name("Row")).zip(1..) {
        let here = || format!("row {number}");
        let cells = filled_cells(row);
        let lower: Vec<String> = cells.iter().map(|cell| cell.to_lowercase()).collect();
        match lower.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] | ["track" | "trajectory"] => {}
            [first, ..] if first.starts_with("label") => label = cells.get(1).cloned(),
            [first] if let Some(rest) = first.strip_prefix("coords (x,y:") => {
                length_units.extend(rest.split(';').next().map(String::from));
            }
            ["x", "y", "t"] => {
                tracked.push(TrackedObject { name: label.take(), points: vec![Vec::new()] });
                is_in_a_track = true;
            }
            [x, ..] if is_in_a_track && numbers::parse(x).is_some() => {
                let message = || format!("\"{}\" is not an x, a y and a time; correct it", excerpt(&cells.join(", ")));
                let sample = sample_of(&cells, &mut clock).ok_or_else(|| Error::invalid(here(), message()))?;
                tracked.last_mut().expect("its header was read").points[0].push(sample);
            }
            _ => {
                is_in_a_track = false;
                notes.count("rows that are not of a track passed over", here);
            }
        }
    }
    if tracked.is_empty() {
        return Err(Error::format("this XML has no track of Kinovea's; export its tracks, or save them as CSV"));
    }
    shot_of(tracked, &stated_units(&length_units)?, reading, notes)
}

fn sample_of(cells: &[String], clock: &mut Clock) -> Option<Sample> {
    let [x, y, t] = cells else { return None };
    Some(Sample::new(clock.seconds(t)?, DVec2::new(numbers::parse(x)?, numbers::parse(y)?)))
}
