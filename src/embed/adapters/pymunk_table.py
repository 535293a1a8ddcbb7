"""A pool table in pymunk (Chipmunk), built as its tutorials would, for cushionlab to drive.

Copy it, and put your own game in `play`. Run `pip install pymunk`, and then:
cushionlab audit --engine "python3 pymunk_table.py"
"""

import json
import math
import sys
from dataclasses import dataclass, field
from typing import Any

import pymunk
from pymunk import Vec2d

FRAME = 1 / 60
SCALE = 400  # Pixels in a metre.
COLUMNS = ("t", "x", "y", "vx", "vy", "wz")
OFF = {"value": 0, "min": 0, "max": 1, "switch": True}
PARAMETERS = [
    {"name": "elasticity", "value": 0.9, "min": 0.5, "max": 1, "doc": "Chipmunk multiplies the two shapes' values"},
    {"name": "friction", "value": 0.2, "min": 0, "max": 1},
    {"name": "damping", "value": 0.5, "min": 0.2, "max": 1, "doc": "The share of its speed that a ball keeps a second"},
    {"name": "rail_elasticity", "value": 0.8, "min": 0.3, "max": 1},
    {"name": "rail_friction", "value": 0.2, "min": 0, "max": 2},
    {"name": "substeps", **OFF, "doc": "Take four steps a frame"},
    {"name": "cloth", **OFF, "doc": "Let balls slide and then roll, against the two decelerations below"},
    {"name": "sliding", "value": 2, "min": 0.5, "max": 4, "doc": "m/s², with the cloth"},
    {"name": "rolling", "value": 0.1, "min": 0, "max": 0.3, "doc": "m/s², with the cloth"},
]


@dataclass
class Ball:
    shape: pymunk.Circle
    body: pymunk.Body
    roll: complex
    """The velocity at which its spin would have it roll, m/s, with y as the imaginary part."""
    rows: list[tuple[float, ...]] = field(default_factory=list)


def cloth(ball: Ball, given: dict[str, float], step: float) -> None:
    """A step of a real cloth."""
    velocity = complex(*ball.body.velocity) / SCALE
    if velocity or ball.roll:
        slip = velocity - ball.roll
        grip = min(2 / 7, given["sliding"] * step / (abs(slip) or 1e-9))
        kept = 1 if grip < 2 / 7 else max(0, 1 - given["rolling"] * step / (abs(velocity) or 1e-9))
        velocity = kept * (velocity - grip * slip)
        ball.body.velocity = (SCALE * velocity.real, SCALE * velocity.imag)
        ball.roll = kept * (ball.roll + 2.5 * grip * slip)


def add_ball(space: pymunk.Space, shot: Any, start: Any) -> Ball:
    radius = shot["radius"]
    body = pymunk.Body(shot["mass"], pymunk.moment_for_circle(shot["mass"], 0, SCALE * radius))
    body.position = Vec2d(*start["position"]) * SCALE
    body.velocity = Vec2d(*start["velocity"][:2]) * SCALE
    body.angular_velocity = start["spin"][2]
    shape = pymunk.Circle(body, SCALE * radius)
    shape.elasticity = shot["parameters"]["elasticity"]
    shape.friction = shot["parameters"]["friction"]
    space.add(body, shape)
    return Ball(shape, body, complex(start["spin"][1], -start["spin"][0]) * radius)


def play(shot: Any) -> dict[str, dict[str, Any]]:
    given, table = shot["parameters"], shot["table"]
    space = pymunk.Space()
    space.damping = given["damping"]
    thickness = 100
    x, y = SCALE * table["length"] / 2 + thickness, SCALE * table["width"] / 2 + thickness
    corners = [(x, y), (-x, y), (-x, -y), (x, -y)]
    for index, corner in enumerate(corners):
        rail = pymunk.Segment(space.static_body, corners[index - 1], corner, thickness)
        rail.elasticity = given["rail_elasticity"]
        rail.friction = given["rail_friction"]
        space.add(rail)

    balls = {start["id"]: add_ball(space, shot, start) for start in shot["balls"]}
    in_play = list(balls.values())
    steps = 4 if given["substeps"] else 1
    for frame in range(round(shot["seconds"] / FRAME) + 1):
        for ball in in_play.copy():
            x, y = ball.body.position / SCALE
            ball.rows.append((frame * FRAME, x, y, *(ball.body.velocity / SCALE), ball.body.angular_velocity))
            from_pocket = math.hypot(min(abs(x), table["length"] / 2 - abs(x)), table["width"] / 2 - abs(y))
            if table["pockets"] and from_pocket < 2.3 * shot["radius"]:
                space.remove(ball.body, ball.shape)
                in_play.remove(ball)
        for _ in range(steps):
            for ball in in_play if given["cloth"] else []:
                cloth(ball, given, FRAME / steps)
            space.step(FRAME / steps)
    return {name: dict(zip(COLUMNS, zip(*ball.rows, strict=True), strict=True)) for name, ball in balls.items()}


if __name__ == "__main__":
    print(json.dumps({"name": "pymunk", "parameters": PARAMETERS}), flush=True)
    for line in sys.stdin:
        print(json.dumps({"balls": play(json.loads(line))}), flush=True)
