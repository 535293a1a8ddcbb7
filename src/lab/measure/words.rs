//! Balls, events and outcomes in a player's words.

use crate::sim::model::{Edge, Rail, Scene, Value};
use crate::sim::run::{Event, EventKind, Run, Shot};
use crate::text::excerpt;

use super::{Aspect, Measure, MeasureScope};

/// "the 6", "the cue ball", "white".
pub fn ball(id: &str) -> String {
    match id {
        "cue" => "the cue ball".into(),
        _ if id.parse::<u32>().is_ok() => format!("the {id}"),
        _ => excerpt(id),
    }
}

/// Where a ball meets a cushion, "foot rail, diamond 3.34", or the pocket that it drops in.
/// `None` for other events, and at a scene's own walls, which have no diamonds.
pub fn place(scene: &Scene, run: &Run, event: &Event) -> Option<String> {
    let params = &scene.params;
    if event.kind != EventKind::Cushion {
        return event.pocket().map(|pocket| params.pocket_name(pocket));
    }
    let place = run.place_at(event.ball.into(), event.t);
    let reach = 2.0 * run.bodies[usize::from(event.ball)].radius;
    let is_at_a_rail =
        params.table.edge != Edge::Open && Rail::nearest(place, params).clearance(place, params) <= reach;
    is_at_a_rail.then(|| params.describe_rail_place(place))
}

/// "white hits the foot rail, diamond 3.34", "the 6 drops in the left side pocket".
pub fn event(shot: &Shot, event: &Event) -> String {
    let mut balls = event.balls().map(|index| ball(shot.id(index)));
    let first = balls.next().unwrap_or_default();
    match event.kind {
        EventKind::Strike => format!("{first} is struck"),
        EventKind::Ball => {
            let second = balls.next().unwrap_or_default();
            let speed = |ball: u16| shot.run.across(event, ball.into()).before.velocity.length();
            let is_first_faster = event.other.is_none_or(|other| speed(event.ball) >= speed(other));
            if is_first_faster { format!("{first} hits {second}") } else { format!("{second} hits {first}") }
        }
        EventKind::Cushion => {
            format!("{first} hits the {}", place(&shot.scene, &shot.run, event).unwrap_or_else(|| "wall".into()))
        }
        EventKind::Jaw => format!("{first} hits a jaw"),
        EventKind::Slate => format!("{first} bounces on the slate"),
        EventKind::Pocket => match event.pocket() {
            Some(pocket) => format!("{first} drops in the {}", shot.scene.params.pocket_name(pocket)),
            None => format!("{first} drops"),
        },
        EventKind::OffTable => format!("{first} leaves the table"),
        EventKind::Fall => format!("{first} is down"),
        EventKind::Adjust => format!("{first} crosses the adjust line"),
        EventKind::Roll => format!("{first} starts to roll"),
        EventKind::Spin => format!("{first} spins on the spot"),
        EventKind::Rest => format!("{first} stops"),
        EventKind::Edge => format!("{first} passes the edge of the slate"),
        EventKind::Back => format!("{first} hits the back of the pocket"),
    }
}

/// What a measure is of: "the 1 at cushion 2, along the table", "where white stops, across the table".
pub fn measure(measure: &Measure) -> String {
    let Measure { aspect, count, level, .. } = *measure;
    let own = ball(&measure.ball);
    let what = aspect.title();
    let way = aspect.axis().map_or("", |axis| ["along the table", "across the table"][axis]);
    match aspect.scope() {
        MeasureScope::Run => what.into(),
        MeasureScope::Ball if way.is_empty() => format!("{own}: {what}"),
        MeasureScope::Ball => format!("where {own} stops, {way}"),
        MeasureScope::Cushion => format!("{own} at cushion {count}, {way}"),
        MeasureScope::Contact => format!("{own}: {what}, at contact {count}"),
        MeasureScope::Crossing => format!("{own}: {what} of {level} m, after contact {count}"),
        MeasureScope::Time => format!("{own}: {what}, {level} s"),
    }
}

/// A value of a measure that is an outcome, as a clause: "the 1 stays up", "the cue ball hits the 3 first".
pub fn outcome(measure: &Measure, value: &Value, scene: &Scene) -> String {
    let own = ball(&measure.ball);
    let is_none = value.to_string() == Measure::NONE;
    match measure.aspect {
        Aspect::Pocket => match value.to_number() {
            Ok(pocket) => format!("{own} drops in the {}", scene.params.pocket_name(pocket as usize)),
            Err(_) => format!("{own} stays up"),
        },
        Aspect::FirstHit if is_none => format!("{own} hits no ball"),
        Aspect::FirstHit => format!("{own} hits {} first", ball(&value.to_string())),
        _ => format!("the shot is {}{value}", if value.to_string() == "foul" { "a " } else { "" }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::engine::play;

    #[test]
    fn a_pot_is_told_by_its_balls_rails_and_pocket() {
        let text = r#"{"balls": [{"id": "1", "position": [0, 0.3]}, {"id": "cue", "position": [0, 0]}],
            "strike": {"ball": "cue", "speed": 1, "aim_deg": 90, "top": -0.3}}"#;
        let shot = play(Scene::from_json(text).unwrap());
        let told: Vec<String> = shot.run.events.iter().map(|each| event(&shot, each)).collect();
        for expected in ["the cue ball is struck", "the cue ball hits the 1", "the 1 drops in the left side pocket"] {
            assert!(told.iter().any(|words| words == expected), "{told:?}");
        }
    }
}
