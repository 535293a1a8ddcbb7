//! What the person who filmed a shot knows of its stroke.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::sim::model::{STRIKE_INPUTS, Spec, Strike};

/// Each part means what it does in a scene's `strike`. A fit keeps those that are given, and finds the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a stroke like {\"ball\": \"white\", \"elevation_deg\": 0}")]
pub struct KnownStroke {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ball: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aim_deg: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elevation_deg: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
}

impl KnownStroke {
    const PARTS: [&str; 6] = ["speed", "aim_deg", "side", "top", "elevation_deg", "time"];

    /// Each number that may be known, with its row in the table of inputs.
    pub fn parts_mut(&mut self) -> impl Iterator<Item = (&'static Spec<Strike>, &mut Option<f64>)> {
        let Self { ball: _, speed, aim_deg, side, top, elevation_deg, time } = self;
        let row = |field: &str| STRIKE_INPUTS.iter().find(|spec| spec.field == field).expect("it is a stroke's field");
        Self::PARTS.map(row).into_iter().zip([speed, aim_deg, side, top, elevation_deg, time])
    }

    pub fn set(&mut self, part: &str, value: f64) -> Result<()> {
        let name = part.trim_start_matches("strike.");
        let found = self.parts_mut().find(|(spec, _)| spec.field == name);
        let (spec, known) = found.ok_or_else(|| Error::unknown("part of a stroke", part, Self::PARTS))?;
        if let Some(range) = spec.range() {
            range.check(value, spec.unit).map_err(|message| Error::invalid(spec.key, message))?;
        }
        *known = Some(value);
        Ok(())
    }

    /// A stroke with the known numbers in place of its own. A free part of the tip gives way at the miscue limit.
    pub fn imposed_on(&self, strike: Strike, miscue_limit: f64) -> Strike {
        let beside = |known: Option<f64>, free: f64| {
            let room = |known: f64| (miscue_limit * miscue_limit - known * known).max(0.0).sqrt();
            known.map_or(free, |known| free.clamp(-room(known), room(known)))
        };
        Strike {
            speed: self.speed.unwrap_or(strike.speed),
            aim_deg: self.aim_deg.unwrap_or(strike.aim_deg),
            side: self.side.unwrap_or_else(|| beside(self.top, strike.side)),
            top: self.top.unwrap_or_else(|| beside(self.side, strike.top)),
            elevation_deg: self.elevation_deg.unwrap_or(strike.elevation_deg),
            time: self.time.unwrap_or(strike.time),
            ..strike
        }
    }
}
