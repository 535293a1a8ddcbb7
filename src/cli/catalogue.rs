//! `params`, `presets` and `schema`: what there is to choose from.

use serde::Serialize;
use serde_json::json;

use super::Settings;
use super::output::{self, Output, Status};
use crate::error::{Error, Result};
use crate::files::{builtin, schema};
use crate::model::{ADJUST_INPUTS, Adjust, Domain, KIND_INPUTS, PARAMS, Preset, STRIKE_INPUTS, Scene, Spec, Value};

#[derive(clap::Args)]
pub struct Params {
    /// Print a Markdown table
    #[arg(long)]
    markdown: bool,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize)]
struct Row {
    key: String,
    value: Option<Value>,
    unit: &'static str,
    /// The lowest and highest valid number, or the valid names.
    range: Vec<Value>,
    typical: Option<[f64; 2]>,
    meaning: &'static str,
}

impl Row {
    fn of<T>(spec: &Spec<T>, prefix: &str, target: Option<&T>) -> Self {
        let range = match spec.domain {
            Domain::Number { range, .. } => range.valid.map(Value::from).to_vec(),
            Domain::Choice { names, .. } => names.iter().map(|&name| name.into()).collect(),
            Domain::Flag { .. } => vec![true.into(), false.into()],
        };
        let (value, typical) = (target.map(|target| spec.get(target)), spec.range().map(|range| range.typical));
        Self { key: format!("{prefix}{}", spec.key), value, unit: spec.unit, range, typical, meaning: spec.doc }
    }

    fn cells(&self) -> [String; 5] {
        let range = self.range.iter().map(Value::to_string).collect::<Vec<_>>().join(if self.typical.is_some() {
            " to "
        } else {
            ", "
        });
        [
            self.key.clone(),
            self.value.as_ref().map_or_else(String::new, Value::to_string),
            self.unit.into(),
            range,
            self.meaning.into(),
        ]
    }
}

impl Params {
    pub fn execute(self, output: Output) -> Result<Status> {
        let table = self.settings.table("pool-9ft")?;
        let mut rows: Vec<Row> = PARAMS.iter().map(|spec| Row::of(spec, "", Some(&table.params))).collect();
        rows.extend(STRIKE_INPUTS.iter().map(|spec| Row::of(spec, "", None)));
        rows.extend(ADJUST_INPUTS.iter().map(|spec| Row::of(spec, "", Some(&Adjust::default()))));
        rows.extend(KIND_INPUTS.iter().map(|spec| Row::of(spec, "kinds.<name>.", None)));
        output.show(&rows, || {
            let header = ["Key", &table.preset.name, "Unit", "Valid", "Meaning"].map(String::from);
            if !self.markdown {
                return output::table([header].into_iter().chain(rows.iter().map(Row::cells)));
            }
            let row = |[key, rest @ ..]: [String; 5]| format!("| `{key}` | {} |", rest.join(" | "));
            [format!("| {} |", header.join(" | ")), "|---".repeat(5) + "|"]
                .into_iter()
                .chain(rows.iter().map(Row::cells).map(row))
                .collect()
        })?;
        Ok(Status::Fine)
    }
}

#[derive(clap::Args)]
pub struct Presets {
    /// Print this preset or scene as a file to start from
    name: Option<String>,
}

impl Presets {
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
pub struct Schema {
    #[arg(value_parser = ["scene", "preset"])]
    format: String,
}

impl Schema {
    pub fn execute(self) -> Result<Status> {
        let schema = if self.format == "scene" { schema::of_scene() } else { schema::of_preset() };
        output::print(format_args!("{schema:#}")).map(|_| Status::Fine)
    }
}
