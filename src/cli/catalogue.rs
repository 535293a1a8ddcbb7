//! `params`, `presets` and `schema`: what there is to choose from.

use serde::Serialize;
use serde_json::json;

use super::Settings;
use super::output::{self, Output, Status};
use crate::error::{Error, Result};
use crate::formats::native::{builtin, schema};
use crate::sim::model::{ADJUST_INPUTS, Adjust, Allowed, Key, Params, Preset, Scene, Value, keys};

#[derive(clap::Args)]
pub struct ParamsArgs {
    /// Print a Markdown table
    #[arg(long)]
    markdown: bool,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize)]
struct KeyRow {
    key: String,
    value: Option<Value>,
    unit: &'static str,
    /// The lowest and highest valid number, or the valid names.
    range: Vec<Value>,
    typical: Option<[f64; 2]>,
    meaning: &'static str,
}

impl KeyRow {
    fn of(key: Key, value: Option<Value>) -> Self {
        let mut row =
            Self { key: key.name, value, unit: key.unit, range: Vec::new(), typical: None, meaning: key.meaning };
        match key.allowed {
            Allowed::Number { valid, typical, .. } => {
                row.range = valid.map(Value::from).into();
                row.typical = Some(typical);
            }
            Allowed::Choice(names) => row.range = names.iter().map(|&name| name.into()).collect(),
            Allowed::Flag => row.range = vec![true.into(), false.into()],
        }
        row
    }

    fn cells(&self) -> [String; 5] {
        let separator = if self.typical.is_some() { " to " } else { ", " };
        let range = self.range.iter().map(Value::to_string).collect::<Vec<_>>().join(separator);
        let value = self.value.as_ref().map_or_else(String::new, Value::to_string);
        [self.key.clone(), value, self.unit.into(), range, self.meaning.into()]
    }
}

fn markdown_table(headings: [&str; 5], rows: &[KeyRow]) -> Vec<String> {
    let mut lines = vec![format!("| {} |", headings.join(" | ")), "|---".repeat(headings.len()) + "|"];
    for [key, rest @ ..] in rows.iter().map(KeyRow::cells) {
        lines.push(format!("| `{key}` | {} |", rest.join(" | ")));
    }
    lines
}

impl ParamsArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let table = self.settings.inputs()?.empty_table()?;
        let row = |key: Key| {
            let of_adjust_line =
                ADJUST_INPUTS.iter().find(|spec| spec.key == key.name).map(|spec| spec.get(&Adjust::default()));
            let of_table = Params::find(&key.name).map(|spec| spec.get(&table.params));
            KeyRow::of(key, of_table.or(of_adjust_line))
        };
        let rows: Vec<KeyRow> = keys().into_iter().map(row).collect();
        output.show(&rows, || {
            let headings = ["Key", &table.preset.name, "Unit", "Valid", "Meaning"];
            if self.markdown {
                markdown_table(headings, &rows)
            } else {
                output::headed_table(headings, rows.iter().map(KeyRow::cells))
            }
        })?;
        Ok(Status::Fine)
    }
}

#[derive(clap::Args)]
pub struct PresetsArgs {
    /// Print this preset or scene as a file to start from
    name: Option<String>,
}

impl PresetsArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        if let Some(name) = self.name {
            let text = builtin::preset_text(&name).or_else(|| builtin::scene_text(&name));
            let unknown =
                || Error::unknown("preset or scene", &name, builtin::preset_names().chain(builtin::scene_names()));
            return output::print(text.ok_or_else(unknown)?.trim_end()).map(|_| Status::Fine);
        }
        let presets = builtin::preset_names()
            .map(|name| Ok([name.to_owned(), Preset::open(name)?.note]))
            .collect::<Result<Vec<_>>>()?;
        let scene =
            |name: &str| Ok([name.to_owned(), Scene::from_json(builtin::scene_text(name).unwrap_or_default())?.note]);
        let scenes = builtin::scene_names().map(scene).collect::<Result<Vec<_>>>()?;
        let listed = |rows: &[[String; 2]]| {
            rows.iter().map(|[name, note]| json!({ "name": name, "note": note })).collect::<Vec<_>>()
        };
        output.show(&json!({ "presets": listed(&presets), "scenes": listed(&scenes) }), || {
            let first_sentence = |[name, note]: &[String; 2]| {
                [format!("  {name}"), note.split_inclusive(". ").next().unwrap_or_default().to_owned()]
            };
            let section = |title: &str, rows: &[[String; 2]]| {
                [title.to_owned()].into_iter().chain(output::table(rows.iter().map(first_sentence))).collect::<Vec<_>>()
            };
            [section("Presets", &presets), section("\nScenes", &scenes)].concat()
        })?;
        Ok(Status::Fine)
    }
}

#[derive(clap::Args)]
pub struct SchemaArgs {
    /// The kind of file
    #[arg(value_parser = ["scene", "preset"])]
    format: String,
}

impl SchemaArgs {
    pub fn execute(self) -> Result<Status> {
        let schema = if self.format == "scene" { schema::of_scene() } else { schema::of_preset() };
        output::print(format_args!("{schema:#}")).map(|_| Status::Fine)
    }
}
