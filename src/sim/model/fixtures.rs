//! What a scene adds to its table.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Value;
use super::shapes::Nose;
use crate::error::{Error, Result};

pub const MAX_FIXTURES: usize = 1000;
/// The farthest that a fixture may lie from the table's centre along either axis, and a nose's largest radius, m.
const MAX_EXTENT: f64 = 100.0;
/// A shorter wall or gate is a mistake, m.
const MIN_LENGTH: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a line like {\"from\": [0, 0], \"to\": [1, 0]}")]
pub struct Span {
    #[schemars(with = "[f64; 2]")]
    pub from: DVec2,
    #[schemars(with = "[f64; 2]")]
    pub to: DVec2,
}

/// The walls, noses and gates that a scene adds to its table. They act from both sides.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fixtures {
    pub walls: Vec<Span>,
    pub noses: Vec<Nose>,
    pub gates: Vec<Span>,
}

fn is_within_extent(point: DVec2) -> bool {
    point.abs().cmple(DVec2::splat(MAX_EXTENT)).all()
}

impl Fixtures {
    fn spans(&self) -> [(&'static str, &[Span]); 2] {
        [("walls", &self.walls), ("gates", &self.gates)]
    }

    pub(super) fn validate(&self) -> Result<()> {
        let count = self.walls.len() + self.noses.len() + self.gates.len();
        if count > MAX_FIXTURES {
            return Err(Error::limit(format!("{count} walls, noses and gates is over the limit of 1,000")));
        }
        for (name, spans) in self.spans() {
            for (index, &Span { from, to }) in spans.iter().enumerate() {
                if !(is_within_extent(from) && is_within_extent(to) && from.distance(to) >= MIN_LENGTH) {
                    let ends = format!("from ({:?}, {:?}) to ({:?}, {:?})", from.x, from.y, to.x, to.y);
                    let message = format!("{ends}: the ends must be {MIN_LENGTH} m apart and within ±{MAX_EXTENT} m");
                    return Err(Error::invalid(format!("{name}[{index}]"), message));
                }
            }
        }
        for (index, nose) in self.noses.iter().enumerate() {
            if !(is_within_extent(nose.centre) && (0.0..=MAX_EXTENT).contains(&nose.radius)) {
                let message =
                    format!("the centre must be within ±{MAX_EXTENT} m, and the radius from 0 to {MAX_EXTENT} m");
                return Err(Error::invalid(format!("noses[{index}]"), message));
            }
        }
        Ok(())
    }

    pub(super) fn inputs(&self) -> Vec<(String, Value)> {
        let mut inputs = Vec::new();
        for (name, spans) in self.spans() {
            for (index, span) in spans.iter().enumerate() {
                inputs.push((format!("{name}.{index}"), Value::Text(format!("{} to {}", span.from, span.to))));
            }
        }
        for (index, nose) in self.noses.iter().enumerate() {
            inputs.push((format!("noses.{index}"), Value::Text(format!("{} radius {}", nose.centre, nose.radius))));
        }
        inputs
    }
}
