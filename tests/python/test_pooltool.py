"""A scene that is exported to pooltool 0.6.0 runs there as it does here."""

import json
import math
import os
import subprocess

import pooltool
import pytest
from pooltool.physics.engine import PhysicsEngine
from pooltool.physics.resolve.ball_cushion.han_2005.model import Han2005Linear
from pooltool.physics.resolve.ball_cushion.mathavan_2010.model import Mathavan2010Linear
from pooltool.physics.resolve.resolver import default_resolver

CUSHIONS = {"han": Han2005Linear(), "mathavan": Mathavan2010Linear(max_steps=100000, delta_p=1e-6)}


def in_both(scene, folder):
    """Our summary, and pooltool's system after its own simulation."""
    program, text, path = os.environ["CUSHIONLAB"], json.dumps(scene), folder / "system.json"
    subprocess.run([program, "export", text, "--to", "pooltool", "-o", path], check=True)
    resolver = default_resolver()
    resolver.ball_linear_cushion = CUSHIONS.get(scene["set"]["cushion.model"], resolver.ball_linear_cushion)
    system = pooltool.simulate(pooltool.System.load(path), engine=PhysicsEngine(resolver=resolver))
    return json.loads(subprocess.check_output([program, "run", text, "--json"])), system


@pytest.mark.parametrize("preset", ["carom", "pool-9ft"])
@pytest.mark.parametrize("model", ["stronge", "mathavan", "han"])
def test_a_one_cushion_shot_ends_within_a_millimetre(preset, model, tmp_path):
    strike = {"speed": 0.5, "aim_deg": 55, "side": 0.2, "top": 0.2}
    scene = {
        "preset": preset,
        "set": {"cushion.model": model},
        "balls": [{"id": "a", "position": [-0.8, 0.2]}],
        "strike": strike,
    }
    ours, system = in_both(scene, tmp_path)
    assert [event["kind"] for event in ours["events"]].count("cushion") == 1
    x, y, _ = system.balls["a"].state.rvw[0]
    assert math.dist([y - system.table.l / 2, system.table.w / 2 - x], ours["balls"][0]["position"][:2]) < 0.001


@pytest.mark.parametrize("aim", [26.6, 90, 153.4, -153.4, -90, -26.6])
def test_every_pocket_takes_a_ball(aim, tmp_path):
    scene = {
        "set": {"cushion.model": "stronge"},
        "balls": [{"id": "a", "position": [0, 0]}],
        "strike": {"speed": 1, "aim_deg": aim},
    }
    ours, system = in_both(scene, tmp_path)
    assert (ours["balls"][0]["state"], system.balls["a"].state.s) == ("pocketed", pooltool.constants.pocketed)
