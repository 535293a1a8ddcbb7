//! Kinovea's JSON export, as its ExporterJSON.cs writes it. The tracks are under `data.timeseries`.

use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;

use super::{TrackedObject, shot_of, stated_units};
use crate::error::{Error, Result};
use crate::formats::json::{self, Entries, Outline, number_or_gap};
use crate::formats::{Notes, Reading, parse_time_unit};
use crate::text::excerpt;
use crate::track::{Sample, Track};

#[derive(Deserialize)]
struct Export {
    data: Data,
}

#[derive(Deserialize)]
struct Data {
    timeseries: Vec<Series>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Series {
    name: Option<String>,
    time_unit: String,
    data_unit: String,
    time: Vec<f64>,
    /// Each point's x and y at each time.
    data: Entries<Vec<[Value; 2]>>,
}

pub fn is_export(outline: &Outline<'_>) -> bool {
    outline.is_object("metadata") && outline.is_object("data")
}

pub fn read(text: &str, reading: &Reading, notes: &mut Notes) -> Result<Vec<Track>> {
    let all_series = json::parse::<Export>(text)?.data.timeseries;
    let Some(first) = all_series.first() else {
        return Err(Error::invalid("data.timeseries", "it is empty; track the balls in Kinovea, and export again"));
    };
    let mut stated = stated_units(&all_series.iter().map(|series| series.data_unit.clone()).collect::<Vec<_>>())?;
    match parse_time_unit(&first.time_unit) {
        Ok(seconds) => stated.conventions.time_unit = Some(seconds),
        Err(_) => stated.unknown_time_unit = Some(format!("time ({})", excerpt(&first.time_unit))),
    }
    let mut tracked = Vec::new();
    for (index, series) in all_series.into_iter().enumerate() {
        let place = format!("data.timeseries[{index}]");
        let points = series.data.0.iter().map(|(_, positions)| samples(&series.time, positions, &place, notes));
        let points = points.collect::<Result<_, _>>().map_err(|message| Error::invalid(&place, message))?;
        tracked.push(TrackedObject { name: series.name, points });
    }
    shot_of(tracked, &stated, reading, notes)
}

fn samples(times: &[f64], positions: &[[Value; 2]], place: &str, notes: &mut Notes) -> Result<Vec<Sample>, String> {
    if times.len() != positions.len() {
        return Err(format!("it has {} times and {} positions; export it again", times.len(), positions.len()));
    }
    let mut samples = Vec::new();
    for (&t, [x, y]) in times.iter().zip(positions) {
        match number_or_gap(x)?.zip(number_or_gap(y)?) {
            Some((x, y)) => samples.push(Sample::new(t, DVec2::new(x, y))),
            None => notes.count("gaps left where a value is empty", || place.into()),
        }
    }
    Ok(samples)
}
