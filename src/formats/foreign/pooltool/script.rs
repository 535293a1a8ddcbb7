//! A scene as a Python script for pooltool 0.6.0. Unlike a saved system, a script can choose the collision models.

use super::write::{System, cushion_resolvers};
use crate::error::Result;
use crate::formats::foreign::translation::{Translation, constants_lost};
use crate::formats::json;
use crate::sim::model::{BallParams, CushionModel, CushionParams, Params};
use crate::sim::run::Shot;

pub fn script(shot: &Shot) -> Result<Translation> {
    let mut system = System::of(shot, CushionModel::Mathavan)?;
    let ours = system.ours;
    // The script's resolver carries the collision models' constants, which a system cannot hold.
    let with_the_resolver = |params: Params| {
        let BallParams { friction_floor, friction_excess, friction_decay, .. } = ours.ball;
        let mut cushion =
            CushionParams { model: ours.cushion.model, nose_height: ours.cushion.nose_height, ..params.cushion };
        cushion.stronge.omega_ratio = ours.cushion.stronge.omega_ratio;
        Params {
            ball: BallParams { friction_floor, friction_excess, friction_decay, ..params.ball },
            cushion,
            ..params
        }
    };
    system.notes.extend(constants_lost(&ours, &with_the_resolver(system.theirs)));
    let mut read_back = system.read_back(&shot.scene);
    if let Ok(scene) = &mut read_back.scene {
        scene.params = with_the_resolver(scene.params);
        read_back.scene = scene.validate().map(|()| scene.clone());
    }
    Ok(Translation { text: python_source(&system), notes: system.notes, read_back })
}

fn python_source(system: &System) -> String {
    let [linear, circular] = cushion_resolvers(&system.ours);
    let BallParams { friction_floor, friction_excess, friction_decay, .. } = system.ours.ball;
    // A system has only numbers, text, lists and objects, which Python writes as JSON does.
    let contents = json::document(&system.file);
    format!(
        r#""""A shot from cushionlab, for pooltool 0.6.0.

Running it simulates the shot, and prints where each ball ends, in metres from the table's centre with x along its
length. To compare every path with cushionlab's, add `system.save("result.json")` and give that to `cushionlab diff`.
"""

import json
import tempfile
from pathlib import Path

import pooltool
from pooltool.physics.engine import PhysicsEngine
from pooltool.physics.resolve import ball_cushion
from pooltool.physics.resolve.ball_ball.friction import AlciatoreBallBallFriction
from pooltool.physics.resolve.resolver import default_resolver

# The balls just after the stroke.
SYSTEM = {contents}
resolver = default_resolver()
resolver.ball_linear_cushion = ball_cushion.{linear}
resolver.ball_circular_cushion = ball_cushion.{circular}
resolver.ball_ball.friction = AlciatoreBallBallFriction(a={friction_floor:?}, b={friction_excess:?}, c={friction_decay:?})

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "system.json"
    path.write_text(json.dumps(SYSTEM))
    system = pooltool.simulate(pooltool.System.load(path), engine=PhysicsEngine(resolver=resolver))

for name, ball in system.balls.items():
    across, along, _ = ball.xyz
    place = f"{{along - system.table.l / 2:.4f}} {{system.table.w / 2 - across:.4f}}"
    print(name, "pocketed" if ball.state.s == pooltool.constants.pocketed else place)
"#
    )
}
