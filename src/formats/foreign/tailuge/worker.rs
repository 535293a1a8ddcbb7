//! tailuge's worker: its input as a scene, and its output as a track.

use std::collections::BTreeMap;

use super::{CONSTANT_KEYS, ShotSetup};
use crate::error::Result;
use crate::formats::foreign::tree::JsonNode;
use crate::formats::tracks::tidy;
use crate::formats::{Document, Notes, Overrides};
use crate::sim::model::CushionModel;
use crate::text::excerpt;
use crate::track::{BallTrack, Sample, Track};

pub fn read_input(root: &JsonNode<'_>, overrides: &Overrides, notes: &mut Notes) -> Result<Document> {
    let constants = root.find("params");
    for (key, _) in constants.as_ref().map(JsonNode::members).transpose()?.unwrap_or_default() {
        if !CONSTANT_KEYS.iter().chain(&["warpClearanceR"]).any(|known| known.eq_ignore_ascii_case(key)) {
            notes.count("constants passed over as unknown", || excerpt(key));
        }
    }
    let mut places = Vec::new();
    for (number, ball) in root.get("balls")?.items()?.iter().enumerate() {
        if let Some(id) = ball.name_at("id")?.filter(|id| *id != number.to_string()) {
            let renamed = || format!("\"{}\" is ball {number}", excerpt(&id));
            notes.count("ids replaced by the ball's place in the list, as tailuge does", renamed);
        }
        places.push(ball.get("pos")?.point()?);
    }
    let shot = root.get("shot")?;
    let setup = ShotSetup {
        rule: root.name_at("ruleType")?.map_or("nineball".into(), |rule| rule.to_lowercase()),
        model: cushion_model(root, notes)?,
        constants,
        stroke: Some((cue_ball(&shot, places.len(), notes)?, shot)),
        places,
    };
    setup.scene(overrides, notes)
}

fn cushion_model(root: &JsonNode<'_>, notes: &mut Notes) -> Result<CushionModel> {
    match root.name_at("cushionModel")?.as_deref() {
        Some("mathavan") => return Ok(CushionModel::Mathavan),
        Some("stronge") => {}
        Some(other) => notes.add(format!("for the cushionModel \"{}\" tailuge's worker runs Stronge", excerpt(other))),
        None => notes.add("with no cushionModel, tailuge's worker runs Stronge"),
    }
    Ok(CushionModel::Stronge)
}

fn cue_ball(shot: &JsonNode<'_>, balls: usize, notes: &mut Notes) -> Result<usize> {
    let Some(id) = shot.name_at("cueBallId")? else { return Ok(0) };
    let number = id.parse().ok().filter(|number| *number < balls);
    if number.is_none() {
        notes.add(format!("cueBallId {} is no place in the list of balls, so tailuge strikes ball 0", excerpt(&id)));
    }
    Ok(number.unwrap_or(0))
}

pub fn read_output(root: &JsonNode<'_>, notes: &mut Notes) -> Result<Vec<Track>> {
    if let Some(failure) = root.find("error") {
        return Err(
            failure.error(format!("the worker failed with {}; run it again", excerpt(&failure.value.to_string())))
        );
    }
    let mut balls = Vec::<BallTrack>::new();
    let mut indices = BTreeMap::new();
    for frame in root.get("frames")?.items()? {
        let t = frame.number_at("t")?;
        for ball in frame.get("balls")?.items()? {
            let index = *indices.entry(ball.get("id")?.name()?).or_insert_with_key(|id| {
                balls.push(BallTrack { id: id.clone(), samples: Vec::new() });
                balls.len() - 1
            });
            balls[index].samples.push(Sample::new(t, ball.get("pos")?.point()?));
        }
    }
    let id = root.find("id").map_or_else(|| Ok("0".into()), |node| node.name())?;
    tidy(vec![Track::new(id, balls)], notes)
}

/// Reads a save of tailuge's fitting page: a worker's input as `sim`, and the samples that it was fitted to as `truth`.
pub fn read_fit(root: &JsonNode<'_>, notes: &mut Notes) -> Result<Vec<Track>> {
    let Document::Scene(scene) = read_input(&root.get("sim")?, Overrides::NONE, notes)? else {
        unreachable!("a worker's input is a scene")
    };
    let mut samples = BTreeMap::<String, Vec<Sample>>::new();
    for row in root.get("truth")?.items()? {
        samples.entry(row.get("ball")?.name()?).or_default().push(Sample::new(row.number_at("t")?, row.point()?));
    }
    let end = samples.values().flatten().map(|sample| sample.t).fold(0.0, f64::max);
    // A ball with no samples did not move.
    for ball in &scene.balls {
        samples.entry(ball.id.clone()).or_insert_with(|| [0.0, end].map(|t| Sample::new(t, ball.place)).into());
    }
    let balls = samples.into_iter().map(|(id, samples)| BallTrack { id, samples }).collect();
    notes.add("\"truth\" is read as a track on the table of \"sim\", whose stroke is what a run or a diff of it plays");
    let table = Some(scene.constants().into());
    tidy(vec![Track { table, simulation: Some(scene.into()), ..Track::new("0".into(), balls) }], notes)
}
