//! JSON Schemas for scenes and presets, made from the parameter table. They check shapes and ranges, not overlaps.

use serde_json::{Map, Value, json};

use super::{builtin, preset, scene};
use crate::model::{
    ADJUST_INPUTS, Domain, Game, GameState, Group, IntegerShot, KIND_INPUTS, MAX_BALLS, PARAMS, Rack, RackShape,
    STRIKE_INPUTS, Spec,
};

/// Each row's schema, under its key without `prefix`.
fn properties<T>(specs: &[Spec<T>], prefix: &str) -> Map<String, Value> {
    let property = |spec: &Spec<T>| {
        let mut schema = match spec.domain {
            Domain::Number { range, .. } => {
                json!({ "type": if range.whole { "integer" } else { "number" }, "minimum": range.valid[0], "maximum": range.valid[1] })
            }
            Domain::Choice { names, .. } => json!({ "enum": names }),
            Domain::Flag { .. } => json!({ "type": "boolean" }),
        };
        schema["description"] =
            if spec.unit.is_empty() { spec.doc.into() } else { format!("{} ({})", spec.doc, spec.unit).into() };
        (spec.key.trim_start_matches(prefix).to_owned(), schema)
    };
    specs.iter().map(property).collect()
}

fn object(properties: impl Into<Value>, required: &[&str]) -> Value {
    json!({ "type": "object", "additionalProperties": false, "required": required, "properties": properties.into() })
}

fn list(kind: &str, least: usize, most: usize) -> Value {
    json!({ "type": "array", "items": { "type": kind }, "minItems": least, "maxItems": most })
}

/// A whole file: the keys that every one may have, and its own.
fn file(format: &str, version: u32, own: Value, required: &[&str]) -> Value {
    let text = json!({ "type": "string" });
    let common = json!({ "$schema": text, "format": { "const": format }, "version": { "type": "integer", "minimum": 1, "maximum": version }, "name": text, "note": text });
    let merged = |parts: [Value; 2]| -> Map<String, Value> {
        parts.into_iter().filter_map(|part| part.as_object().cloned()).flatten().collect()
    };
    let head = json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "title": format });
    merged([head, object(merged([common, own]), required)]).into()
}

pub fn of_preset() -> Value {
    let base =
        json!({ "enum": builtin::preset_names().collect::<Vec<_>>(), "description": "Supplies the keys left out." });
    file(
        preset::FORMAT,
        preset::VERSION,
        json!({ "preset": base, "set": object(properties(PARAMS, ""), &[]) }),
        &["set"],
    )
}

pub fn of_scene() -> Value {
    let (id, point, vector) = (json!({ "type": ["string", "integer"] }), list("number", 2, 2), list("number", 3, 3));
    let many = |item: Value| json!({ "type": "array", "items": item, "maxItems": MAX_BALLS });
    let mut set = object(properties(PARAMS, ""), &[]);
    set["patternProperties"] = json!({ r"^(strike|balls|kinds)\.": { "type": ["number", "string"] } });
    let fields = json!({ "id": id, "kind": { "type": "string" }, "position": list("number", 2, 3), "at": list("integer", 2, 2), "velocity": vector, "spin": vector });
    let mut ball = object(fields, &[]);
    ball["oneOf"] = json!([{ "required": ["position"] }, { "required": ["at"] }]);
    let mut strike = properties(STRIKE_INPUTS, "strike.");
    strike.extend([("ball".into(), id), ("adjust".into(), object(properties(ADJUST_INPUTS, "strike.adjust."), &[]))]);
    let numbers = IntegerShot::RANGES
        .map(|(name, [low, high])| (name.to_owned(), json!({ "type": "integer", "minimum": low, "maximum": high })));
    let shot: Map<String, Value> = [("ball".into(), json!({ "type": "string" }))].into_iter().chain(numbers).collect();
    let spans = many(object(json!({ "from": point, "to": point }), &["from", "to"]));
    let rack = json!({ "shape": { "enum": RackShape::NAMES }, "gap": { "type": "number", "minimum": 0, "maximum": Rack::GAP.valid[1] }, "seed": { "type": "integer", "minimum": 0 } });
    let game = json!({ "rules": { "enum": Game::NAMES }, "group": { "enum": Group::NAMES }, "on": { "enum": GameState::BALLS_ON } });
    let own = json!({
        "preset": { "type": "string", "examples": builtin::preset_names().collect::<Vec<_>>(), "description": "A built-in name, or a path relative to the scene." },
        "set": set,
        "kinds": { "type": "object", "additionalProperties": object(properties(KIND_INPUTS, ""), &[]) },
        "walls": spans,
        "noses": many(object(json!({ "centre": point, "radius": { "type": "number", "minimum": 0 } }), &["centre"])),
        "gates": spans,
        "balls": many(ball),
        "rack": object(rack, &["shape"]),
        "strike": object(strike, &["speed"]),
        "integer_shot": object(shot, &["ball", "dx", "dy", "power"]),
        "game": object(game, &["rules"]),
    });
    file(scene::FORMAT, scene::VERSION, own, &["balls"])
}
