//! `run --outcome`: what a networked game sends to its clients.

use serde_json::{Value, json};

use crate::embed::{Outcome, Place};
use crate::lab::measure::warnings;
use crate::sim::model::Scene;
use crate::sim::run::{Event, Segment};

pub fn to_json(scene: &Scene, outcome: &Outcome) -> Value {
    let run = outcome.run();
    let id = |ball: usize| &scene.balls[ball].id;
    let contact = |event: &Event| {
        json!({ "t": event.t, "kind": event.kind, "balls": event.balls().map(id).collect::<Vec<_>>(), 
            "normal": event.normal, "normal_impulse": event.normal_impulse, "pocket": event.pocket() })
    };
    let ball = |(ball, place): (usize, &Place)| match place {
        Place::At(steps) => json!({ "id": id(ball), "at": steps }),
        Place::Pocket(pocket) => json!({ "id": id(ball), "pocket": pocket }),
        Place::OffTable => json!({ "id": id(ball), "off_table": true }),
    };
    let segment = |segment: &Segment| {
        let motion = &segment.motion;
        let start = &segment.motion.start;
        json!({
            "t": segment.t, "ball": id(segment.ball()), "state": motion.state, "held": motion.held, "position": start.position,
            "velocity": start.velocity, "spin": start.spin, "acceleration": motion.acceleration, "spin_rate": motion.spin_rate,
        })
    };
    json!({
        "ending": run.ending,
        "duration": run.duration,
        "digest": run.digest().to_string(),
        "alarms": run.alarms,
        "warnings": warnings::of(scene, run),
        "contacts": outcome.contacts().map(contact).collect::<Vec<_>>(),
        "balls": outcome.places().iter().enumerate().map(ball).collect::<Vec<_>>(),
        "segments": run.segments.iter().map(segment).collect::<Vec<_>>(),
    })
}
