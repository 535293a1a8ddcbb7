//! Track files: measured positions, as `[{"id": 0, "balls": {"1": {"t": [], "x": [], "y": []}}}]`.

use std::sync::Arc;

use glam::DVec2;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use super::conventions::{FileKind, StatedConventions, normalise};
use super::tidy;
use crate::error::{Error, Result};
use crate::formats::json::{self, Entries, Scalar, number_or_gap};
use crate::formats::native::preset;
use crate::formats::{Conventions, Notes, Origin, Reading, Units};
use crate::text::{excerpt, printable};
use crate::track::shot_choices::BadShot;
use crate::track::{BallTrack, KnownStroke, Sample, Track};

// Other tools add keys of their own, so unknown ones are passed over here.
#[derive(Deserialize)]
#[serde(expecting = "a measured shot like {\"id\": 0, \"balls\": {\"1\": {\"t\": [], \"x\": [], \"y\": []}}}")]
struct TrackEntry {
    #[serde(alias = "ID", alias = "Id")]
    id: Option<Scalar>,
    /// tailuge's name for the id, in the file that has its origin in a corner.
    #[serde(rename = "shotID")]
    shot_id: Option<Scalar>,
    /// A key that only tailuge's fitted shots have. Their lengths are stretched.
    #[serde(rename = "ballMapping")]
    ball_mapping: Option<IgnoredAny>,
    units: Option<String>,
    origin: Option<String>,
    /// What the original file's clock read at time zero.
    clock_start: Option<f64>,
    /// Where the original file's origin is, if that was a corner.
    corner: Option<DVec2>,
    /// The table that the shot was measured on.
    preset: Option<Value>,
    #[serde(default)]
    known_stroke: KnownStroke,
    #[serde(alias = "Balls", alias = "BALLS")]
    balls: Entries<SampleLists>,
}

#[derive(Deserialize)]
#[serde(expecting = "lists \"t\", \"x\" and \"y\" (in a scene, \"balls\" is a list, not an object)")]
struct SampleLists {
    #[serde(alias = "T")]
    t: Vec<Value>,
    #[serde(alias = "X")]
    x: Vec<Value>,
    #[serde(alias = "Y")]
    y: Vec<Value>,
    z: Option<Value>,
    vx: Option<Value>,
    vy: Option<Value>,
    vz: Option<Value>,
    wx: Option<Value>,
    wy: Option<Value>,
    wz: Option<Value>,
}

pub fn parse(text: &str, reading: &Reading, notes: &mut Notes) -> Result<Vec<Track>> {
    let shots: Vec<TrackEntry> =
        if text.trim_start().starts_with('[') { json::parse(text)? } else { vec![json::parse(text)?] };
    let Some(first) = shots.first() else { return Err(Error::format("the list holds no shots")) };
    if let Some(index) = shots.iter().position(|shot| (&shot.units, &shot.origin) != (&first.units, &first.origin)) {
        return Err(Error::invalid(
            format!("[{index}]"),
            "its units or origin differ from the first shot's; use the same in all",
        ));
    }
    let mut in_file = first.conventions()?;
    if first.ball_mapping.is_some() && in_file.units.or(reading.conventions.units).is_none() {
        let note = "these are tailuge's stretched shots, so lengths were scaled by 0.9389";
        notes.add_with_option(note, "; --units m keeps them");
        in_file.units = Some(Units::STRETCHED);
    }
    let may_have_corner_origin = first.shot_id.is_some() && in_file.origin.or(reading.conventions.origin).is_none();
    let mut tracks = Vec::new();
    for (index, shot) in shots.into_iter().enumerate() {
        let id = shot.id(index);
        match shot.resolve(index, notes) {
            Ok(track) => tracks.push(track),
            Err(error) => notes.bad_shots.push(BadShot { id, error }),
        }
    }
    if may_have_corner_origin && tracks.iter().flat_map(Track::positions).all(|position| position.min_element() >= 0.0)
    {
        let note = "shots with \"shotID\" have their origin in a corner, so it was moved";
        notes.add_with_option(note, "; --origin centre keeps it");
        in_file.origin = Some(Origin::Corner);
    }
    normalise(&mut tracks, &StatedConventions::new(FileKind::KnownFormat, in_file), reading, notes)?;
    tidy(tracks, notes)
}

/// The text of a track file, with one shot to a line.
pub fn to_json(tracks: &[Track]) -> String {
    format!("[\n{}\n]\n", tracks.iter().map(line_of).collect::<Vec<_>>().join(",\n"))
}

/// One shot as a line of JSON. The line states its units and origin, so that reading it back guesses nothing.
pub fn line_of(track: &Track) -> String {
    let columns = |ball_track: &BallTrack| {
        let column = |of: fn(&Sample) -> f64| ball_track.samples.iter().map(of).collect::<Vec<_>>();
        let x = column(|sample| sample.position.x);
        let y = column(|sample| sample.position.y);
        let mut columns = json!({ "t": column(|sample| sample.t), "x": x, "y": y });
        for (index, name) in Sample::LOG_COLUMNS.iter().enumerate() {
            let values = || ball_track.samples.iter().map(|sample| sample.log_columns()[index]);
            if values().any(|value| value.is_some()) {
                columns[name] = values().collect();
            }
        }
        (ball_track.id.clone(), columns)
    };
    let balls: Map<_, _> = track.balls.iter().map(columns).collect();
    let mut shot = json!({ "id": track.id, "units": "m", "origin": "centre", "balls": balls });
    if track.clock_start != 0.0 && track.is_a_log() {
        shot["clock_start"] = track.clock_start.into();
    }
    // With no table, the centre is only a guess, and the corner lets it be found again.
    if let Some(corner) = track.corner
        && (track.is_a_log() || track.table.is_none())
    {
        shot["corner"] = json!(corner);
    }
    if let Some(table) = &track.table {
        shot["preset"] = preset::to_compact(table);
    }
    if track.known_stroke != KnownStroke::default() {
        shot["known_stroke"] = json!(track.known_stroke);
    }
    printable(&shot.to_string()).into_owned()
}

impl TrackEntry {
    fn conventions(&self) -> Result<Conventions> {
        let mut stated = Reading::new();
        if let Some(units) = &self.units {
            stated = stated.units(units)?.time_unit("s")?;
        }
        if let Some(origin) = &self.origin {
            stated = stated.origin(origin)?;
        }
        Ok(stated.conventions)
    }

    fn id(&self, index: usize) -> String {
        self.id.as_ref().or(self.shot_id.as_ref()).map_or_else(|| index.to_string(), |Scalar(id)| id.to_string())
    }

    fn resolve(self, index: usize, notes: &mut Notes) -> Result<Track> {
        /// No table's corner is this far from its centre, m.
        const MAX_CORNER_DISTANCE: f64 = 1e3;
        let id = self.id(index);
        let balls = self.balls.0.into_iter().map(|(id, columns)| {
            let place = format!("[{index}].balls.{}", excerpt(&id));
            let samples = columns.samples(&place, notes).map_err(|message| Error::invalid(place, message))?;
            Ok(BallTrack { id, samples })
        });
        let table = self.preset.as_ref().map(preset::from_compact).transpose();
        let table = table.map_err(|error| Error::invalid(format!("[{index}].preset"), error.to_string()))?;
        Ok(Track {
            table: table.map(Arc::new),
            clock_start: self.clock_start.unwrap_or(0.0),
            corner: self.corner.filter(|corner| corner.abs().max_element() < MAX_CORNER_DISTANCE),
            known_stroke: self.known_stroke,
            ..Track::new(id, balls.collect::<Result<_>>()?)
        })
    }
}

impl SampleLists {
    fn samples(&self, place: &str, notes: &mut Notes) -> Result<Vec<Sample>, String> {
        let Self { t, x, y, z, vx, vy, vz, wx, wy, wz } = self;
        if t.len() != x.len() || t.len() != y.len() {
            return Err(format!(
                "t, x and y have {}, {} and {} values; each needs the same number",
                t.len(),
                x.len(),
                y.len()
            ));
        }
        let mut samples = Vec::new();
        let logged = [z, vx, vy, vz, wx, wy, wz].map(|column| {
            let list = column.as_ref()?.as_array().filter(|list| list.len() == t.len());
            if list.is_none() {
                notes.count("columns passed over for not having a value at each time", || place.into());
            }
            list
        });
        for (index, (t, (x, y))) in t.iter().zip(x.iter().zip(y)).enumerate() {
            let mut values = [None; 7];
            for (value, list) in values.iter_mut().zip(logged) {
                *value = list.map_or(Ok(None), |list| number_or_gap(&list[index]))?;
            }
            match [number_or_gap(t)?, number_or_gap(x)?, number_or_gap(y)?] {
                [Some(t), Some(x), Some(y)] => {
                    samples.push(Sample::with_log_columns(t, DVec2::new(x, y), values));
                }
                _ => notes.count("gaps left where a value is empty", || place.into()),
            }
        }
        Ok(samples)
    }
}
