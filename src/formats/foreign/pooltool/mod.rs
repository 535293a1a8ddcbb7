//! pooltool's saves. They hold every ball's state after each event, and the motion between follows from its constants.

mod history;
mod laws;
mod replay;
pub mod script;
mod table;
pub mod write;

use std::sync::Arc;

use glam::DVec2;

use super::tree::JsonNode;
use crate::error::{Error, Result};
use crate::formats::native::recording;
use crate::formats::{Document, Notes, Overrides, Reading, Recording, choose_shot};
use crate::sim::model::{Ball, Kind, MAX_BALLS, MotionState, Params, Scene};
use crate::sim::run::{InvariantChecker, Shot};
use crate::text::excerpt;
use history::{BallHistory, SavedState};
use replay::SPACING;
use table::SavedTable;

pub fn read(root: &JsonNode<'_>, overrides: &Overrides, reading: &Reading, notes: &mut Notes) -> Result<Document> {
    let Some(systems) = root.find("multisystem") else { return read_system(root, overrides, notes) };
    let numbered = systems.items()?.into_iter().enumerate().map(|(index, node)| (index.to_string(), node));
    let (_, chosen) = choose_shot(numbered.collect(), |(id, _)| id, reading.shot.as_deref())?;
    read_system(&chosen, overrides, notes)
}

fn read_system(root: &JsonNode<'_>, overrides: &Overrides, notes: &mut Notes) -> Result<Document> {
    let balls = root.get("balls")?.members()?;
    let events = root.get("events")?.items()?;
    if !(1..=MAX_BALLS).contains(&balls.len()) {
        return Err(Error::invalid("balls", format!("there are {}; give 1 to 1,000", balls.len())));
    }
    let table = SavedTable::read(&root.get("table")?)?;
    let cue = root.get("cue")?;
    let usual = balls[0].1.get("params")?;
    let mut scene = table.scene()?;
    laws::adopt_constants(&mut scene.params, &usual)?;
    let saved_cushion = scene.params.cushion;
    scene.params = laws::default_cushion(&scene.params, table.height, &usual, &cue, notes);
    let assumed = scene.params.cushion.model;
    table.shape_pockets(&mut scene.params, notes);
    table.note_differences(notes);
    let note_assumption = |notes: &mut Notes| {
        notes
            .add(format!("pooltool does not save its cushion model, and no rebound shows it, so {assumed} is assumed"));
    };

    let kinds = events.iter().map(|event| event.get("event_type")?.name()).collect::<Result<Vec<_>>>()?;
    // The stroke itself is pooltool's, so our scene starts from the state that it leaves.
    let start =
        kinds.iter().take_while(|kind| ["none", "stick_ball"].contains(&kind.as_str())).count().saturating_sub(1);
    let mut histories = Vec::new();
    for (id, ball) in &balls {
        let states = states_of(ball, events.len(), table.centre)?.split_off(start);
        if !states[0].motion_state.in_play() {
            notes.count("balls left out, as pocketed before the shot", || excerpt(id));
            continue;
        }
        let own = ball.get("params")?;
        let history = BallHistory { constants: history::read_constants(&own)?, states };
        add_ball(&mut scene, id, &history, laws::kind_of(id, &own, &usual, notes)?);
        histories.push(history);
    }
    if events.is_empty() {
        notes.add("it was saved before it was simulated, so it is read as a scene");
        note_assumption(notes);
        laws::strike(&mut scene, &cue, notes)?;
        return Ok(Document::Scene(overrides.applied_to(scene)?.into()));
    }

    scene.validate()?;
    let mut run = replay::replay(&scene, &histories, &events[start..], &kinds[start..])?;
    recording::check(&run)?;
    match laws::best_fitting_cushion(&run, &Params { cushion: saved_cushion, ..scene.params }, table.height, notes) {
        Some(fitted) => scene.params = fitted,
        None => note_assumption(notes),
    }
    scene.validate()?;
    run.bodies = scene.bodies().collect();
    InvariantChecker::with_slack(SPACING)
        .check(&mut run, &table::enlarged_boundary(&scene), |ball| &scene.balls[ball].id);
    run.imported_from = Some("pooltool".into());
    Ok(Document::Recording(Recording::of(Arc::new(Shot { scene, run })).into()))
}

/// A ball's state after each event, or its one state in a save that has none.
fn states_of(ball: &JsonNode<'_>, events: usize, centre: DVec2) -> Result<Vec<SavedState>> {
    if events == 0 {
        return Ok(vec![history::read_listed_state(&ball.get("state")?, centre)?]);
    }
    let states = history::read_states(&ball.get("history")?, centre)?;
    if states.len() != events {
        return Err(ball.error(format!("has {} states for {events} events; simulate and save it again", states.len())));
    }
    Ok(states)
}

fn add_ball(scene: &mut Scene, id: &str, history: &BallHistory, kind: Kind) {
    let mut ball = Ball::from_state(id, &history.states[0].ball, history.constants.radius + SPACING);
    if kind != Kind::default() {
        let known = scene.kinds.iter().position(|(_, known)| *known == kind);
        ball.kind = Some(known.unwrap_or(scene.kinds.len()));
        if known.is_none() {
            scene.kinds.push((id.into(), kind));
        }
    }
    scene.params.airborne |= history.states.iter().any(|state| state.motion_state == MotionState::Airborne);
    scene.balls.push(ball);
}
