//! tailuge/billiards' links, which hold a layout and strokes.

use glam::DVec2;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::{CONSTANT_KEYS, ShotSetup};
use crate::error::{Error, Result};
use crate::formats::foreign::tree::JsonNode;
use crate::formats::native::one_line;
use crate::formats::{Document, Notes, Overrides, json};
use crate::sim::model::CushionModel;
use crate::text::excerpt;

/// Far more than a link to a whole game holds.
const MAX_STATE_BYTES: usize = 1 << 20;

pub fn is_link(text: &str) -> bool {
    let text = text.trim();
    let has = |key: &&str| {
        text.starts_with(&format!("{key}=")) || ['?', '&'].iter().any(|mark| text.contains(&format!("{mark}{key}=")))
    };
    !text.contains('\n') && ["state", "s", "init", "ruletype"].iter().any(has)
}

pub fn read(text: &str, overrides: &Overrides, notes: &mut Notes) -> Result<Document> {
    let query = text.trim().split_once('?').map_or(text.trim(), |(_, query)| query);
    let decoded = |text: &str| percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
    let pairs = query.split('#').next().unwrap_or(query).split('&').filter_map(|pair| pair.split_once('='));
    let mut keys: Map<String, Value> = pairs.map(|(key, value)| (decoded(key), decoded(value).into())).collect();
    if keys.contains_key("s") && !keys.contains_key("ruletype") {
        keys.insert("ruletype".into(), "threecushion".into());
    }
    let value = |key: &str| keys.get(key).and_then(Value::as_str);
    let state = match (value("state").or_else(|| value("s")), value("init"), value("initShot")) {
        (Some(state), ..) => unpack(state).map_err(|error| error.at("state"))?,
        (None, Some(init), shot) => {
            let shot: Option<Value> = shot.map(json::parse).transpose().map_err(|error| error.at("initShot"))?;
            json!({ "init": json::parse::<Value>(init).map_err(|error| error.at("init"))?, "shots": Vec::from_iter(shot) })
        }
        _ => return Err(Error::format("the link has neither \"state\" nor \"init\"; copy a link to a shot")),
    };
    to_scene(&JsonNode::root(&state), &JsonNode::root(&keys.into()), overrides, notes)
}

/// Reads a link's state that was saved on its own.
pub fn read_state(root: &JsonNode<'_>, overrides: &Overrides, notes: &mut Notes) -> Result<Document> {
    /// A carom layout is an x and a y for each of three balls.
    const CAROM_COORDINATES: usize = 6;
    let is_carom = root.get("init")?.items()?.len() == CAROM_COORDINATES;
    let rule = if is_carom { "threecushion" } else { "nineball" };
    notes.add(format!("the state names no game, so the table is that of {rule}; give the whole link to settle it"));
    to_scene(root, &JsonNode::root(&json!({ "ruletype": rule })), overrides, notes)
}

fn unpack(state: &str) -> Result<Value> {
    let text = match state.strip_prefix("f~") {
        Some(packed) => one_line::unpack(packed)?,
        None if state.trim_start().starts_with('{') => state.into(),
        None => {
            uncrush(state).ok_or_else(|| Error::format("it is cut short or damaged; copy all of the link again"))?
        }
    };
    if text.len() > MAX_STATE_BYTES {
        return Err(Error::limit("it unpacks to over 1 MiB, which no game does; copy the link again"));
    }
    json::parse(&text)
}

/// Undoes JSONCrush, which names repeated text by single characters and swaps JSON's punctuation for URL-safe marks.
fn uncrush(crushed: &str) -> Option<String> {
    /// Each substitution is a pass over the text, so their number is bounded.
    const MAX_SUBSTITUTIONS: usize = 256;
    let crushed = crushed.strip_suffix('_').filter(|text| text.len() < MAX_STATE_BYTES)?;
    let (body, names) = crushed.split_once('\u{1}').unwrap_or((crushed, ""));
    let mut text = body.to_owned();
    for name in names.chars().take(MAX_SUBSTITUTIONS) {
        let (rest, expansion) = text.rsplit_once(name)?;
        if rest.matches(name).count().checked_mul(expansion.len())? > MAX_STATE_BYTES.checked_sub(rest.len())? {
            return None;
        }
        text = rest.replace(name, expansion);
    }
    for (one, other) in [("{", "("), ("}", ")"), (",'", "~"), ("':", "!"), ("\"", "'")] {
        text = text.split(one).map(|part| part.replace(other, one)).collect::<Vec<_>>().join(other);
    }
    Some(text)
}

fn to_scene(state: &JsonNode<'_>, query: &JsonNode<'_>, overrides: &Overrides, notes: &mut Notes) -> Result<Document> {
    let init = state.get("init")?;
    let numbers = init.items()?.iter().map(JsonNode::number).collect::<Result<Vec<_>>>()?;
    let (places, []) = numbers.as_chunks::<2>() else {
        return Err(init.error(format!("has {} numbers; each ball needs an x and a y", numbers.len())));
    };
    let mut places: Vec<DVec2> = places.iter().copied().map(DVec2::from).collect();
    let events = state.items_or_empty("shots")?;
    let stroke = play_to_first_stroke(events, &mut places, notes)?;
    let constant = |key: &str| Some((key.to_owned(), query.find(key).or_else(|| state.find(key))?.value.clone()));
    let constants = Value::Object(CONSTANT_KEYS.into_iter().filter_map(constant).collect());
    let setup = ShotSetup {
        rule: query.name_at("ruletype")?.map_or("nineball".into(), |rule| rule.to_lowercase()),
        model: match query.name_at("cushionModel")?.as_deref() {
            Some("stronge") => CushionModel::Stronge,
            Some("bounceHan" | "bounceHanBlend") => CushionModel::Han,
            _ => CushionModel::Mathavan,
        },
        constants: Some(JsonNode::root(&constants)),
        places,
        stroke,
    };
    setup.scene(overrides, notes)
}

/// Moves the balls as the events before the first stroke do. Returns the ball that is struck, and the stroke.
fn play_to_first_stroke<'a>(
    events: Vec<JsonNode<'a>>,
    places: &mut [DVec2],
    notes: &mut Notes,
) -> Result<Option<(usize, JsonNode<'a>)>> {
    let is_stroke = |event: &JsonNode<'_>| event.find("type").is_none_or(|kind| kind.value == "AIM");
    let strokes = events.iter().filter(|event| is_stroke(event)).count();
    if strokes > 1 {
        notes.add(format!("the link has {strokes} strokes; only the first has a known layout, so only it is read"));
    }
    for event in events {
        if is_stroke(&event) {
            let ball = event.number_or("i", event.number_or("cueBallId", 0.0)?)? as usize;
            move_ball(places, ball, &event)?;
            return Ok(Some((ball, event)));
        }
        match event.get("type")?.name()?.as_str() {
            "RERACK" => {
                let balls = event.find("ballinfo").as_ref().unwrap_or(&event).get("balls")?;
                for (index, ball) in balls.items()?.iter().enumerate() {
                    move_ball(places, ball.number_or("id", index as f64)? as usize, ball)?;
                }
            }
            "PLACEBALL" => {
                move_ball(places, 0, &event)?;
                if let Some(respot) = event.find("respot") {
                    move_ball(places, respot.number_at("id")? as usize, &respot)?;
                }
            }
            other => notes.count("events passed over, as they move no ball", || excerpt(other)),
        }
    }
    Ok(None)
}

/// Moves a ball to an event's `pos`, if it has one.
fn move_ball(places: &mut [DVec2], ball: usize, event: &JsonNode<'_>) -> Result<()> {
    let count = places.len();
    let place = places
        .get_mut(ball)
        .ok_or_else(|| event.error(format!("there is no ball {ball} among {count}; copy the link again")))?;
    if let Some(position) = event.find("pos") {
        *place = position.point()?;
    }
    Ok(())
}
