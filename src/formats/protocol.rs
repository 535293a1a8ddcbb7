//! The lines that pass between the lab and an engine that it drives. `docs/your-engine.md` defines them.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::tracks::tidy;
use super::{Notes, json, non_finite};
use crate::error::{Error, Result};
use crate::sim::model::{BallState, Edge, Scene};
use crate::text::{excerpt, printable, quoted};
use crate::track::{BallTrack, ReadAs, Sample, Track};

const MAX_PARAMETERS: usize = 100;

/// An engine's first line.
#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "a line like {\"name\": \"Mine\", \"parameters\": []}")]
pub struct Greeting {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

/// A number that an engine lets the lab set.
#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "a parameter like {\"name\": \"drag\", \"value\": 1, \"min\": 0, \"max\": 3}")]
pub struct Parameter {
    pub name: String,
    /// What the engine has now.
    pub value: f64,
    pub min: f64,
    pub max: f64,
    /// Whether it turns a change of code on, at 1, or off, at 0. A tuning leaves it as it is.
    #[serde(default, rename = "switch")]
    pub is_a_switch: bool,
    #[serde(default)]
    pub doc: String,
}

impl Greeting {
    pub fn parse(line: &str) -> Result<Self> {
        let mut greeting: Self = json::parse(line)?;
        if greeting.parameters.len() > MAX_PARAMETERS {
            return Err(Error::limit(format!("it has over {MAX_PARAMETERS} parameters; offer those that matter most")));
        }
        let mut names = BTreeSet::new();
        for parameter in &mut greeting.parameters {
            let Parameter { name, value, min, max, .. } = &*parameter;
            let invalid = |message: String| Err(Error::invalid(format!("parameter \"{}\"", excerpt(name)), message));
            if name.is_empty() || name.contains(char::is_control) || !names.insert(name.clone()) {
                return invalid("give each a printable name of its own".into());
            }
            if parameter.is_a_switch && (*min, *max) != (0.0, 1.0) {
                return invalid(format!("a switch has a min of 0 and a max of 1, not {min} and {max}"));
            }
            if !(max - min).is_finite() || parameter.check(*value).is_err() {
                return invalid(format!("its value {value} is not between its min {min} and its max {max}"));
            }
            parameter.doc = printable(&parameter.doc).into();
        }
        greeting.name = excerpt(&greeting.name);
        Ok(greeting)
    }
}

impl Parameter {
    pub fn check(&self, value: f64) -> Result<(), String> {
        if self.is_a_switch && value != 0.0 && value != 1.0 {
            Err(format!("{value} is no setting of a switch; use 0 or 1"))
        } else if !(self.min..=self.max).contains(&value) {
            Err(format!("{value} is out of range; the engine allows {} to {}", self.min, self.max))
        } else {
            Ok(())
        }
    }

    /// The value that is a share of the way from the least to the greatest.
    pub fn at_share(&self, share: f64) -> f64 {
        (self.min + share * (self.max - self.min)).clamp(self.min, self.max)
    }

    pub fn share_of(&self, value: f64) -> f64 {
        (value - self.min) / (self.max - self.min)
    }
}

/// A shot as an engine is given it: the balls just after the stroke, so that the engine needs no cue.
#[derive(Clone)]
pub struct Launch {
    pub scene: Scene,
    /// One for each of the scene's balls.
    pub states: Vec<BallState>,
    pub seconds: f64,
}

#[derive(Deserialize)]
#[serde(expecting = "a line like {\"balls\": {\"cue\": {\"t\": [], \"x\": [], \"y\": []}}}")]
struct Reply {
    error: Option<Json>,
    balls: Option<BTreeMap<String, BTreeMap<String, Json>>>,
}

/// What an engine says of a shot.
pub enum Answer {
    /// The engine's track, which has the launch's balls in their order.
    Played(Box<Track>),
    /// In the engine's own words.
    Refused(String),
}

impl Launch {
    /// The line that asks for the shot.
    pub fn request(&self, parameters: &[Parameter], values: &[f64]) -> String {
        let params = &self.scene.params;
        let parameters: serde_json::Map<_, _> =
            parameters.iter().zip(values).map(|(parameter, &value)| (parameter.name.clone(), value.into())).collect();
        let ball = |(id, state): (&str, &BallState)| json!({ "id": id, "position": state.position.truncate(), "velocity": state.velocity, "spin": state.spin });
        let has_pockets = params.table.edge == Edge::Pockets;
        let request = json!({
            "parameters": parameters,
            "table": { "length": params.table.length, "width": params.table.width, "pockets": has_pockets },
            "radius": params.ball.radius,
            "mass": params.ball.mass,
            "seconds": self.seconds,
            "balls": self.scene.ball_ids().zip(&self.states).map(ball).collect::<Vec<_>>(),
        });
        request.to_string()
    }

    pub fn read_answer(&self, line: &str) -> Result<Answer> {
        let mut lists = match json::parse(&non_finite::quoted(line))? {
            Reply { error: Some(Json::String(words)), .. } => return Ok(Answer::Refused(quoted(&words))),
            Reply { error: Some(other), .. } => return Ok(Answer::Refused(quoted(&other.to_string()))),
            Reply { balls: Some(balls), .. } => balls,
            _ => return Err(Error::format("it has neither \"balls\" nor \"error\"")),
        };
        let params = &self.scene.params;
        let mut track = Track::new(self.scene.name.clone(), Vec::new());
        track.read_as = ReadAs {
            has_given_axes: true,
            has_given_spin_unit: true,
            table_size: Some(2.0 * params.half_size()),
            ball_radius: Some(params.ball.radius),
            ..ReadAs::default()
        };
        for (id, state) in self.scene.ball_ids().zip(&self.states) {
            let invalid = |message: String| Error::invalid(format!("balls.{}", excerpt(id)), message);
            let lists = lists.remove(id).ok_or_else(|| invalid("it is missing; give every ball's track".into()))?;
            let (samples, blow_up) = samples_of(&lists).map_err(invalid)?;
            check_start(samples.first(), state).map_err(invalid)?;
            track.balls.push(BallTrack { id: id.into(), samples });
            track.blow_ups.extend(blow_up.map(|t| (id.to_owned(), t)));
        }
        Ok(Answer::Played(tidy(vec![track], &mut Notes::default())?.remove(0).into()))
    }
}

/// A ball's samples up to the first that is not finite, and the time of that one. JavaScript writes NaN as null.
fn samples_of(lists: &BTreeMap<String, Json>) -> Result<(Vec<Sample>, Option<f64>), String> {
    let list = |name: &str| lists.get(name).and_then(Json::as_array);
    let [Some(t), Some(x), Some(y)] = ["t", "x", "y"].map(list) else {
        return Err("give it lists \"t\", \"x\" and \"y\"".into());
    };
    let logged = Sample::LOG_COLUMNS.map(list);
    if let Some(uneven) = logged.iter().flatten().chain([&x, &y]).find(|list| list.len() != t.len()) {
        return Err(format!("it has {} times, but a list of {}; give each the same number", t.len(), uneven.len()));
    }
    let mut samples = Vec::with_capacity(t.len());
    for (index, time) in t.iter().enumerate() {
        let time = json::number_or_gap(time)?.ok_or("a time is not a number")?;
        let number = |list: &Vec<Json>| list[index].as_f64().filter(|number| number.abs() < json::MAX_MAGNITUDE);
        let columns = logged.map(|list| list.map(number));
        if columns.contains(&Some(None)) {
            return Ok((samples, Some(time)));
        }
        let Some((x, y)) = number(x).zip(number(y)) else { return Ok((samples, Some(time))) };
        samples.push(Sample::with_log_columns(time, DVec2::new(x, y), columns.map(Option::flatten)));
    }
    Ok((samples, None))
}

/// An answer in other units, from another origin, or to another shot does not start where the ball was put.
fn check_start(first: Option<&Sample>, state: &BallState) -> Result<(), String> {
    /// An engine may first push balls apart, or round its numbers, m.
    const TOLERANCE: f64 = 0.01;
    /// The first sample may come after a frame or two, s.
    const MAX_DELAY: f64 = 0.1;
    let first = first.ok_or("it has no sample with finite numbers")?;
    let place = state.position.truncate();
    if !(0.0..=MAX_DELAY).contains(&first.t) {
        return Err(format!("its first time is {}; count seconds from 0 in each shot", first.t));
    }
    if first.t == 0.0 && first.position.distance(place) > TOLERANCE + state.velocity.length() / 30.0 {
        return Err(format!(
            "it starts at {}, not {place}; answer in metres from the table's centre, with z up",
            first.position
        ));
    }
    Ok(())
}
