//! JSON Schemas for scenes and presets, derived from the types that read them. They check shapes and ranges, not
//! overlaps.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

use super::preset::PresetFile;
use super::scene::SceneFile;

pub fn of_scene() -> Value {
    of::<SceneFile>()
}

pub fn of_preset() -> Value {
    of::<PresetFile>()
}

fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    settings
        .with_transform(RecursiveTransform(strip_rust_details))
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

/// Removes what only describes our Rust structs. An optional key is promised only as left out, never as null.
fn strip_rust_details(schema: &mut Schema) {
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = &types[..]
        && null == "null"
    {
        schema.insert("type".into(), only.clone());
    }
    for keyword in ["format", "default", "writeOnly"] {
        schema.remove(keyword);
    }
}
