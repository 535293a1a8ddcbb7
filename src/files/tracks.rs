//! Track files: measured positions, as `[{"id": 0, "balls": {"1": {"t": [], "x": [], "y": []}}}]`.

use glam::DVec2;
use serde::Deserialize;

use super::json::{self, Entries, Plain};
use crate::error::{Error, Result, excerpt};
use crate::model::{MAX_BALLS, MAX_DURATION};
use crate::run::{Sample, Track, Trail};

// Other tools add keys of their own, so unknown ones are passed over here.
#[derive(Deserialize)]
#[serde(expecting = "a measured shot like {\"id\": 0, \"balls\": {\"1\": {\"t\": [], \"x\": [], \"y\": []}}}")]
struct ShotEntry {
    #[serde(alias = "shotID")]
    id: Option<Plain>,
    balls: Entries<Columns>,
}

#[derive(Deserialize)]
#[serde(expecting = "lists \"t\", \"x\" and \"y\" (in a scene, \"balls\" is a list, not an object)")]
struct Columns {
    t: Vec<f64>,
    x: Vec<f64>,
    y: Vec<f64>,
}

pub fn parse(text: &str) -> Result<Vec<Track>> {
    let shots: Vec<ShotEntry> =
        if text.trim_start().starts_with('[') { json::parse(text)? } else { vec![json::parse(text)?] };
    if shots.is_empty() {
        return Err(Error::format("the list holds no shots"));
    }
    shots.into_iter().enumerate().map(|(index, shot)| shot.resolve(index)).collect()
}

impl ShotEntry {
    fn resolve(self, index: usize) -> Result<Track> {
        if !(1..=MAX_BALLS).contains(&self.balls.0.len()) {
            return Err(Error::invalid(
                format!("[{index}].balls"),
                format!("has {} balls; give 1 to 1,000", self.balls.0.len()),
            ));
        }
        let balls = self.balls.0.into_iter().map(|(id, columns)| {
            let samples = columns
                .samples()
                .map_err(|message| Error::invalid(format!("[{index}].balls.{}", excerpt(&id)), message))?;
            Ok(Trail { id, samples })
        });
        Ok(Track {
            id: self.id.map_or_else(|| index.to_string(), |Plain(id)| id.to_string()),
            balls: balls.collect::<Result<_>>()?,
        })
    }
}

impl Columns {
    fn samples(&self) -> Result<Vec<Sample>, String> {
        /// No table is this large, m.
        const FARTHEST: f64 = 100.0;
        let Self { t, x, y } = self;
        if t.is_empty() || t.len() != x.len() || t.len() != y.len() {
            return Err(format!(
                "t, x and y have {}, {} and {} values; each needs the same number, at least one",
                t.len(),
                x.len(),
                y.len()
            ));
        }
        if let Some(time) = t.iter().find(|time| !(0.0..=MAX_DURATION).contains(*time)) {
            return Err(format!("t = {time} is out of range; times are seconds from 0 to {MAX_DURATION}"));
        }
        if let Some(pair) = t.windows(2).find(|pair| pair[1] < pair[0]) {
            return Err(format!("t goes back from {} to {}; sort the samples by time", pair[0], pair[1]));
        }
        if let Some(value) = x.iter().chain(y).find(|value| value.abs() > FARTHEST) {
            return Err(format!("{value} is out of range; positions are metres from the table's centre"));
        }
        Ok(t.iter().zip(x.iter().zip(y)).map(|(&t, (&x, &y))| Sample { t, position: DVec2::new(x, y) }).collect())
    }
}
