//! Parameter files: values for a driven engine, by name. They never hold its command.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Map;

use crate::error::{Error, Result};
use crate::formats::disk;
use crate::formats::json::{self, Outline};
use crate::formats::protocol::Greeting;
use crate::sim::model::Value;
use crate::text::excerpt;

pub const FORMAT: &str = "cushionlab-parameters";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ParametersFile {
    #[serde(default)]
    format: String,
    #[serde(default)]
    version: u32,
    /// The name that the engine gave itself.
    #[serde(default)]
    engine: String,
    #[serde(default)]
    note: String,
    parameters: Map<String, serde_json::Value>,
}

pub fn to_json(greeting: &Greeting, values: &[f64], note: &str) -> String {
    let named =
        greeting.parameters.iter().zip(values).map(|(parameter, &value)| (parameter.name.clone(), value.into()));
    json::document(&ParametersFile {
        format: FORMAT.into(),
        version: VERSION,
        engine: greeting.name.clone(),
        note: note.into(),
        parameters: named.collect(),
    })
}

/// Each name in a file, with its value.
pub fn open(path: &Path) -> Result<Vec<(String, Value)>> {
    disk::read_text(path).and_then(|text| parse(&text)).map_err(|error| error.in_file(disk::name(path)))
}

fn parse(text: &str) -> Result<Vec<(String, Value)>> {
    Outline::of(text)?.require(FORMAT, VERSION)?;
    let entry = |(name, value): (String, serde_json::Value)| match value.as_f64() {
        Some(number) => Ok((name, number.into())),
        None => Err(Error::invalid(excerpt(&name), format!("{} is not a number", excerpt(&value.to_string())))),
    };
    json::parse::<ParametersFile>(text)?.parameters.into_iter().map(entry).collect()
}
