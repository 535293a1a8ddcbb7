//! The rows of the input table as JSON Schema, which gives the derived schemas their ranges and descriptions.

use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value as Json, json};

use super::{ADJUST_INPUTS, Domain, IntegerShot, KIND_INPUTS, PARAMS, STRIKE_INPUTS, Spec};

fn of_row<T>(spec: &Spec<T>) -> Json {
    let mut schema = match spec.domain {
        Domain::Number { range, .. } => {
            let kind = if range.whole { "integer" } else { "number" };
            json!({ "type": kind, "minimum": range.valid.low, "maximum": range.valid.high })
        }
        Domain::Choice { names, .. } => json!({ "enum": names }),
        Domain::Flag { .. } => json!({ "type": "boolean" }),
    };
    schema["description"] =
        if spec.unit.is_empty() { spec.doc.into() } else { format!("{} ({})", spec.doc, spec.unit).into() };
    schema
}

/// Replaces the bare type of each field that has a row.
fn describe<T>(schema: &mut Schema, rows: &[Spec<T>]) {
    for spec in rows {
        let field = schema.pointer_mut(&format!("/properties/{}", spec.field));
        *field.expect("every row is of a field") = of_row(spec);
    }
}

pub fn describe_strike(schema: &mut Schema) {
    describe(schema, STRIKE_INPUTS);
}

pub fn describe_adjust(schema: &mut Schema) {
    describe(schema, ADJUST_INPUTS);
}

pub fn describe_kind(schema: &mut Schema) {
    describe(schema, KIND_INPUTS);
}

/// An object of constants by key.
pub fn of_constants(_: &mut SchemaGenerator) -> Schema {
    let properties: Map<_, _> = PARAMS.iter().map(|spec| (spec.key.to_owned(), of_row(spec))).collect();
    json_schema!({ "type": "object", "additionalProperties": false, "properties": properties })
}

/// The schema of [`IntegerShot`], from its ranges. Deriving it would put the schema library in our public interface.
pub fn of_integer_shot(_: &mut SchemaGenerator) -> Schema {
    let mut properties = Map::from_iter([("ball".into(), json!({ "type": "string" }))]);
    for (name, [low, high]) in IntegerShot::RANGES {
        properties.insert(name.into(), json!({ "type": "integer", "minimum": low, "maximum": high }));
    }
    let required = ["ball", "dx", "dy", "power"];
    json_schema!({ "type": "object", "additionalProperties": false, "required": required, "properties": properties })
}
