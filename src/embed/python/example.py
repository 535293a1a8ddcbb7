"""Simulates a shot, maps the strokes that score, and tunes a cushion to a wish."""

import json

import cushionlab
import numpy as np

scene = cushionlab.Scene.open("round-the-table")
scene["cushion.model"] = "stronge"
run = cushionlab.simulate(scene)
print(run, "has positions of shape", run.sample(rate=100)["position"].shape)
events = run.events
print("Cushions at", events["time"][events["kind"] == "cushion"].round(2), "s")
run.save("shot.json")

speed, aim = np.meshgrid(np.linspace(2, 4, 50), np.linspace(7, 10, 50))
grid = cushionlab.simulate_many(scene, np.column_stack([speed.ravel(), aim.ravel()]), measures=["verdict"])
print(f"{np.mean(grid['verdict'] == 1):.0%} of those strokes score")

wish = {"measure": "cushion-y:white:3", "value": run.measure("cushion-y:white:3") + 0.05, "tolerance": 0.005}
wished = cushionlab.Scene.from_json(json.dumps(json.loads(scene.to_json()) | {"targets": [wish]}))
tuning = cushionlab.tune(wished, ["cushion.stronge.friction"], scene.constants)
print(tuning, "with a friction of", round(tuning.preset["cushion.stronge.friction"], 3))
tuning.preset.save("tuned.json")
