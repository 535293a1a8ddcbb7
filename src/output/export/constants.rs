//! The constants that act on a table, to hand to someone else: those of its one cushion model, with their units, and
//! with each change from its preset marked.

use std::path::Path;

use super::{csv, format_of, markdown};
use crate::error::Result;
use crate::formats;
use crate::sim::math::brief;
use crate::sim::model::{Edge, Group, PARAMS, Params, Scene, Spec, Value};

pub const FORMATS: &[&str] = &["csv", "md"];

/// One constant that acts.
pub struct ActiveConstant {
    pub spec: &'static Spec<Params>,
    pub value: Value,
    /// The preset's value, if this one differs from it.
    pub was: Option<Value>,
}

/// Every constant that can affect a shot on a scene's table, in the order of the parameter page.
pub fn active(scene: &Scene) -> Vec<ActiveConstant> {
    let params = &scene.params;
    let acts = |spec: &&Spec<Params>| match spec.group {
        Group::Curve => params.table.edge == Edge::Open,
        _ => spec.applies(params),
    };
    let constant = |spec: &'static Spec<Params>| {
        let value = spec.get(params);
        ActiveConstant { spec, was: Some(spec.get(&scene.preset.params)).filter(|was| *was != value), value }
    };
    PARAMS.iter().filter(acts).map(constant).collect()
}

/// A value to more figures than any fit can tell.
pub fn shown(value: &Value) -> String {
    if let Value::Number(number) = value { brief(*number, 6) } else { value.to_string() }
}

/// A table in Markdown, which also reads well as plain text.
pub fn to_markdown(scene: &Scene) -> String {
    let constants = active(scene);
    let row = |[name, value, unit, was, key]: [&str; 5]| {
        format!("| {name:28} | {value:10} | {unit:6} | {was:12} | {key:36} |\n")
    };
    let mut text = format!(
        "Constants of {}, with the {} cushion.\n\n",
        markdown::plain(&scene.constants().name),
        scene.params.cushion.model.title()
    );
    text += &row(["Constant", "Value", "Unit", "Changed from", "Key"]);
    text += &row(["---"; 5]);
    for ActiveConstant { spec, value, was } in &constants {
        let was = was.as_ref().map(shown).unwrap_or_default();
        text += &row([&spec.title(), &shown(value), spec.unit, &was, &format!("`{}`", spec.key)]);
    }
    text
}

/// Writes Markdown or CSV, by the path's extension. The CSV has every digit.
pub fn save(scene: &Scene, path: &Path) -> Result<()> {
    if format_of(path, FORMATS)? == "md" {
        return formats::write_text(path, &to_markdown(scene));
    }
    let row = |ActiveConstant { spec, value, was }: ActiveConstant| {
        [
            spec.key.into(),
            value.to_string(),
            spec.unit.into(),
            was.map(|was| was.to_string()).unwrap_or_default(),
            spec.doc.into(),
            scene.origin_of(spec.key).unwrap_or_default(),
        ]
    };
    let header = ["key", "value", "unit", "changed_from", "meaning", "origin"];
    csv::save_table(path, header, |table| {
        active(scene).into_iter().try_for_each(|constant| table.write_record(row(constant)))
    })
}
