"""A scene that is exported to pooltool 0.6.0 runs there as it does here."""

import json
import math
import os
import runpy
import subprocess

import pooltool
import pytest


def in_both(scene, folder):
    """Our summary, and pooltool's system after the exported script has run."""
    program, path = os.environ["CUSHIONLAB"], folder / "shot.py"
    text = scene if isinstance(scene, str) else json.dumps(scene)
    subprocess.run([program, "export", text, "--to", "pooltool", "-o", path], check=True)
    return json.loads(subprocess.check_output([program, "run", text, "--json"])), runpy.run_path(path)["system"]


def furthest_apart(ours, system):
    def apart(ball):
        x, y, _ = system.balls[ball["id"]].xyz
        return math.dist([y - system.table.l / 2, system.table.w / 2 - x], ball["position"][:2])

    return max(map(apart, ours["balls"]))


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
    assert furthest_apart(ours, system) < 0.001


def test_a_ball_frozen_to_a_rail_and_balls_that_slow_alike_run_there(tmp_path):
    frozen = {
        "balls": [{"id": 'a "quoted" \\ name', "position": [-0.5, 0.606425]}],
        "strike": {"speed": 0.5, "aim_deg": 20},
    }
    for scene in (frozen, "throw"):
        assert furthest_apart(*in_both(scene, tmp_path)) < 0.001


def test_a_system_with_kinds_of_ball_loads_and_runs(tmp_path):
    scene = {
        "kinds": {"heavy": {"mass": 0.2, "radius": 0.03}},
        "balls": [{"position": [-0.5, 0]}, {"position": [0, 0], "kind": "heavy"}],
        "strike": {"speed": 0.5},
    }
    export = [os.environ["CUSHIONLAB"], "export", json.dumps(scene), "--to", "pooltool", "-o", tmp_path / "a.json"]
    assert "unequal mass" in subprocess.run(export, check=True, capture_output=True, text=True).stderr
    assert len(pooltool.simulate(pooltool.System.load(tmp_path / "a.json")).events) > 3


@pytest.mark.parametrize("aim", [26.6, 90, 153.4, -153.4, -90, -26.6])
def test_every_pocket_takes_a_ball(aim, tmp_path):
    scene = {
        "set": {"cushion.model": "stronge"},
        "balls": [{"id": "a", "position": [0, 0]}],
        "strike": {"speed": 1, "aim_deg": aim},
    }
    ours, system = in_both(scene, tmp_path)
    assert (ours["balls"][0]["state"], system.balls["a"].state.s) == ("pocketed", pooltool.constants.pocketed)
