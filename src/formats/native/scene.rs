//! Scene files: what a person types, and what the program writes with everything resolved.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{builtin, preset};
use crate::error::{Error, Result};
use crate::formats::Overrides;
use crate::formats::json::{self, Entries, Outline, Scalar};
use crate::formats::migrations;
use crate::sim::math::Interval;
use crate::sim::model::{
    Adjust, Ball, Fixtures, GameState, IntegerShot, Kind, MAX_BALLS, MAX_FIXTURES, Nose, Params, Preset, Rack, Scene,
    Span, Strike, Target, UnknownInput, Value, from_steps, schema,
};

pub const FORMAT: &str = "cushionlab-scene";
pub const VERSION: u32 = 1;
const DEFAULT_PRESET: &str = "pool-9ft";

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a scene: an object with \"balls\"")]
#[schemars(title = FORMAT, extend("required" = ["balls"]))]
pub struct SceneFile {
    /// Lets an editor find the JSON Schema.
    #[serde(rename = "$schema", skip_serializing)]
    _schema: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("const" = FORMAT))]
    format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = VERSION))]
    version: Option<u32>,
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    note: String,
    /// A built-in name, or a path relative to the scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("examples" = builtin::preset_names().collect::<Vec<_>>()))]
    preset: Option<String>,
    #[serde(skip_serializing_if = "Entries::is_empty")]
    #[schemars(schema_with = "schema::of_constants")]
    #[schemars(extend("patternProperties" = { r"^(strike|rack|balls|kinds)\.": { "type": ["number", "string"] } }))]
    set: Entries<Scalar>,
    #[serde(skip_serializing_if = "Entries::is_empty")]
    #[schemars(with = "BTreeMap<String, Kind>")]
    kinds: Entries<Kind>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_FIXTURES))]
    walls: Vec<Span>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_FIXTURES))]
    noses: Vec<Nose>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_FIXTURES))]
    gates: Vec<Span>,
    #[schemars(length(max = MAX_BALLS))]
    balls: Option<Vec<BallEntry>>,
    #[serde(skip_serializing)]
    rack: Option<Rack>,
    /// The rack that laid out balls which are listed, so that its seed and gap can still be changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    racked: Option<Rack>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strike: Option<StrikeEntry>,
    #[serde(skip_serializing)]
    #[schemars(schema_with = "schema::of_integer_shot")]
    integer_shot: Option<IntegerShot>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<GameState>,
    /// What the shot should do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    targets: Vec<TargetEntry>,
    /// Inputs that are known only to lie in a range, by key.
    #[serde(skip_serializing_if = "Entries::is_empty")]
    #[schemars(with = "BTreeMap<String, [f64; 2]>")]
    unknown: Entries<[f64; 2]>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a target like {\"measure\": \"stop-x:0\", \"value\": 1, \"tolerance\": 0.05}"
)]
struct TargetEntry {
    measure: String,
    #[schemars(with = "String", extend("type" = ["number", "string"]))]
    value: Scalar,
    #[serde(skip_serializing_if = "Option::is_none")]
    tolerance: Option<f64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a ball like {\"position\": [0, 0]}")]
#[schemars(extend("oneOf" = [{ "required": ["position"] }, { "required": ["at"] }]))]
struct BallEntry {
    #[schemars(with = "Option<String>", extend("type" = ["string", "integer"]))]
    id: Option<Scalar>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    #[schemars(length(min = 2, max = 3))]
    position: Option<Vec<f64>>,
    /// In place of a position: whole steps.
    #[serde(skip_serializing)]
    at: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    velocity: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spin: Option<[f64; 3]>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a strike like {\"speed\": 2, \"aim_deg\": 30}")]
#[schemars(transform = schema::describe_strike)]
struct StrikeEntry {
    #[schemars(with = "Option<String>", extend("type" = ["string", "integer"]))]
    ball: Option<Scalar>,
    speed: f64,
    #[serde(default)]
    aim_deg: f64,
    #[serde(default)]
    side: f64,
    #[serde(default)]
    top: f64,
    #[serde(default)]
    elevation_deg: f64,
    #[serde(default, skip_serializing_if = "is_zero")]
    time: f64,
    #[serde(default, skip_serializing_if = "is_zero")]
    roll: f64,
    #[serde(default, skip_serializing_if = "is_zero")]
    roll_deg: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    adjust: Option<Adjust>,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

pub fn parse(text: &str, folder: &Path, overrides: &Overrides) -> Result<Scene> {
    Outline::of(text)?.require(FORMAT, VERSION)?;
    build_scene(json::parse(text)?, folder, overrides)
}

/// A fast path for [`parse`], in one pass over the text. `None` unless it is a scene file of a readable version.
pub fn parse_if_plain(text: &str, folder: &Path, overrides: &Overrides) -> Option<Result<Scene>> {
    // serde would also take a list of the fields, and a null for the format or the version.
    if !text.starts_with('{') || text.contains("null") {
        return None;
    }
    let file: SceneFile = serde_json::from_str(text).ok()?;
    let is_plain = file.balls.is_some()
        && file.format.as_ref().is_none_or(|format| format == FORMAT)
        && file.version.is_none_or(|version| (1..=VERSION).contains(&version));
    is_plain.then(|| build_scene(file, folder, overrides))
}

/// The text of a scene with other targets, and all else as it was written.
pub fn with_targets(text: &str, targets: &[Target]) -> Result<String> {
    let not_a_scene =
        || Error::format("only a scene's own JSON can be rewritten; `cushionlab import` makes that of it");
    serde_json::from_str::<SceneFile>(text).map_err(|_| not_a_scene())?;
    let members: Entries<&RawValue> = json::parse(text)?;
    let rows: Vec<String> = targets.iter().cloned().map(|target| json::line(&TargetEntry::from(target))).collect();
    let (gap, list) = if text.trim().contains('\n') {
        ("\n  ", format!("[\n    {}\n  ]", rows.join(",\n    ")))
    } else {
        (" ", format!("[{}]", rows.join(", ")))
    };
    let (key, member) =
        members.0.iter().find(|(key, _)| key == "targets").or(members.0.last()).ok_or_else(not_a_scene)?;
    let start = member.get().as_ptr().addr() - text.as_ptr().addr();
    let (before, after) = (&text[..start], &text[start + member.get().len()..]);
    let middle = if key == "targets" { list } else { format!("{},{gap}\"targets\": {list}", member.get()) };
    let middle = if text.contains("\r\n") { middle.replace("\r\n", "\n").replace('\n', "\r\n") } else { middle };
    Ok([before, &middle, after].concat())
}

impl From<Target> for TargetEntry {
    fn from(Target { measure, value, tolerance }: Target) -> Self {
        Self { measure, value: Scalar(value), tolerance }
    }
}

fn build_scene(mut file: SceneFile, folder: &Path, overrides: &Overrides) -> Result<Scene> {
    if overrides.preset.is_some() {
        file.forget_saved_constants();
    }
    let named = || {
        preset::find(Path::new(file.preset.as_deref().unwrap_or(DEFAULT_PRESET)), folder)
            .map_err(|error| error.at("preset"))
    };
    let preset = overrides.preset.clone().map_or_else(named, Ok)?;
    file.resolve(preset, &overrides.values)
}

impl SceneFile {
    fn sets(&self, wanted: &str) -> bool {
        self.set.0.iter().any(|(key, _)| key == wanted)
    }

    /// Drops the constants of a scene that lists them all. They are a copy of its table, not changes to it, so another
    /// preset replaces them.
    fn forget_saved_constants(&mut self) {
        if migrations::lists_every_constant(|key| self.sets(key)) {
            self.set.0.retain(|(key, _)| Params::find(key).is_none());
        }
    }

    /// Builds the scene on a preset, with `values` on top of the file's own.
    pub fn resolve(self, preset: Preset, values: &[(String, Value)]) -> Result<Scene> {
        let is_saved = migrations::lists_every_constant(|key| self.sets(key));
        let fixtures = Fixtures { walls: self.walls, noses: self.noses, gates: self.gates };
        let target = |TargetEntry { measure, value: Scalar(value), tolerance }| Target { measure, value, tolerance };
        let unknown = |(key, [low, high]): (String, [f64; 2])| UnknownInput { key, range: Interval::new(low, high) };
        let mut scene = Scene {
            name: self.name,
            note: self.note,
            kinds: self.kinds.0,
            fixtures,
            rack: self.rack.or(self.racked),
            game: self.game,
            targets: self.targets.into_iter().map(target).collect(),
            unknown: self.unknown.0.into_iter().map(unknown).collect(),
            ..Scene::new(preset)
        };
        if is_saved {
            for spec in migrations::LATER_CONSTANTS.into_iter().filter_map(Params::find) {
                spec.set(&mut scene.params, &spec.get(&Params::DEFAULT))?;
            }
        }
        let own = self.set.0.iter().map(|(key, Scalar(value))| (key, value));
        let settings = own.chain(values.iter().map(|(key, value)| (key, value)));
        // The constants come first because a rack is built from them, and the other keys need the balls.
        let mut others = Vec::new();
        for (key, value) in settings {
            match Params::find(key) {
                Some(spec) => spec.set(&mut scene.params, value).map_err(|error| error.at(key))?,
                None => others.push((key, value)),
            }
        }
        let entries =
            self.balls.ok_or_else(|| Error::invalid("balls", "missing; add \"balls\": [{\"position\": [0, 0]}]"))?;
        for (index, entry) in entries.into_iter().enumerate() {
            let ball = entry.resolve(index, &scene)?;
            scene.balls.push(ball);
        }
        if let Some(rack) = self.rack {
            scene.balls.extend(rack.balls(&scene.params)?);
        }
        scene.strike = match (self.strike, self.integer_shot) {
            (Some(_), Some(_)) => {
                return Err(Error::invalid("integer_shot", "the scene has a \"strike\" too; keep one"));
            }
            (Some(entry), None) => Some(entry.resolve(&scene)?),
            (None, shot) => shot.map(|shot| shot.strike(&scene)).transpose()?,
        };
        for (key, value) in others {
            scene.store(key, value)?;
        }
        scene.validate()?;
        Ok(scene)
    }

    /// A scene with every constant written out, so that it needs no preset.
    pub fn of(scene: &Scene) -> Self {
        let Fixtures { walls, noses, gates } = scene.fixtures.clone();
        let id = |ball: &Ball| Some(Scalar(ball.id.as_str().into()));
        let unless_zero = |vector: DVec3| (vector != DVec3::ZERO).then(|| vector.to_array());
        let balls = scene.balls.iter().map(|ball| BallEntry {
            id: id(ball),
            kind: ball.kind.map(|kind| scene.kinds[kind].0.clone()),
            position: Some(ball.place.to_array().into_iter().chain(ball.z).collect()),
            at: None,
            velocity: unless_zero(ball.velocity),
            spin: unless_zero(ball.spin),
        });
        let strike = scene.strike.map(
            |Strike { ball, speed, aim_deg, side, top, elevation_deg, time, roll, roll_deg, adjust }| StrikeEntry {
                ball: id(&scene.balls[ball]),
                speed,
                aim_deg,
                side,
                top,
                elevation_deg,
                time,
                roll,
                roll_deg,
                adjust,
            },
        );
        Self {
            name: scene.name.clone(),
            note: scene.note.clone(),
            set: preset::entries(&scene.params),
            kinds: Entries(scene.kinds.clone()),
            walls,
            noses,
            gates,
            balls: Some(balls.collect()),
            racked: scene.rack,
            strike,
            game: scene.game.clone(),
            targets: scene.targets.iter().cloned().map(TargetEntry::from).collect(),
            unknown: Entries(scene.unknown.iter().map(|input| (input.key.clone(), input.range.to_array())).collect()),
            ..Self::default()
        }
    }

    /// [`Self::of`] as a file of its own. A built-in preset is named too, as the baseline that the workbench resets to.
    pub fn standalone(scene: &Scene) -> Self {
        let preset = builtin::preset_text(&scene.preset.name).map(|_| scene.preset.name.clone());
        Self { format: Some(FORMAT.into()), version: Some(VERSION), preset, ..Self::of(scene) }
    }
}

impl BallEntry {
    fn resolve(self, index: usize, scene: &Scene) -> Result<Ball> {
        let invalid = |message: String| Err(Error::invalid(format!("balls[{index}].position"), message));
        let (place, z) = match (self.position.as_deref(), self.at) {
            (Some(&[x, y]), None) => (DVec2::new(x, y), None),
            (Some(&[x, y, z]), None) => (DVec2::new(x, y), Some(z)),
            (None, Some(steps)) => (from_steps(steps), None),
            (None, None) => return invalid("missing; give one like [0.5, 0], in metres".into()),
            (Some(_), Some(_)) => return invalid("is given twice, since \"at\" is a position too; keep one".into()),
            (Some(numbers), None) => {
                return invalid(format!(
                    "has {} numbers; give x and y, and z only if the ball is in the air",
                    numbers.len()
                ));
            }
        };
        let kind =
            self.kind.map(|name| scene.kind_index(&name).map_err(|error| error.at(format!("balls[{index}].kind"))));
        Ok(Ball {
            id: self.id.map_or_else(|| index.to_string(), |Scalar(id)| id.to_string()),
            kind: kind.transpose()?,
            place,
            z,
            velocity: self.velocity.unwrap_or_default().into(),
            spin: self.spin.unwrap_or_default().into(),
        })
    }
}

impl StrikeEntry {
    fn resolve(self, scene: &Scene) -> Result<Strike> {
        let Self { ball, speed, aim_deg, side, top, elevation_deg, time, roll, roll_deg, adjust } = self;
        let ball = ball
            .map_or(Ok(0), |Scalar(id)| scene.ball_index(&id.to_string()))
            .map_err(|error| error.at("strike.ball"))?;
        Ok(Strike { ball, speed, aim_deg, side, top, elevation_deg, time, roll, roll_deg, adjust })
    }
}

impl Scene {
    /// Reads the text of a scene file. A preset's path in it is relative to the working directory.
    ///
    /// # Errors
    /// If it is not a valid scene.
    pub fn from_json(text: &str) -> Result<Self> {
        parse(text, Path::new(""), Overrides::NONE)
    }

    /// The text of a scene file that stands alone and reads back bit for bit.
    pub fn to_json(&self) -> String {
        json::document(&SceneFile::standalone(self))
    }

    /// The text of a scene file on one line, as a set holds it.
    pub(crate) fn to_json_line(&self) -> String {
        serde_json::to_string(&SceneFile::standalone(self)).expect("our types have string keys")
    }
}
