"""Simulating, and reading the results."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._scene import Path, Scene
from .errors import InputError

if TYPE_CHECKING:
    from ._tracks import Track

Arrays: TypeAlias = dict[str, NDArray[Any]]

STATES = np.array(_engine.Run.states())
STROKE = ("strike.speed", "strike.aim_deg", "strike.side", "strike.top", "strike.elevation_deg")
EVENT = np.dtype(
    [
        ("time", float),
        ("kind", "U12"),
        ("ball", int),
        ("other", int),
        ("pocket", int),
        ("normal", float, 3),
        ("normal_impulse", float),
        ("tangential_impulse", float),
        ("loss", float),
    ]
)
MOST_STATES = 50_000_000


class Run:
    """What came of a scene. It draws itself in a notebook."""

    def __init__(self, native: _engine.Run) -> None:
        self._native = native

    @staticmethod
    def open(path: Path) -> Run:
        """A recording's stored results."""
        return Run(_engine.Run.open(path))

    @staticmethod
    def from_json(text: str) -> Run:
        return Run(_engine.Run.from_json(text))

    def to_json(self) -> str:
        return self._native.to_json()

    def save(self, path: Path, note: str | None = None) -> None:
        """Writes a recording, which the workbench opens."""
        self._native.save(path, note)

    @property
    def scene(self) -> Scene:
        """A copy of what was simulated."""
        return Scene._of(self._native.scene())

    @property
    def digest(self) -> str:
        """As ``cushionlab run`` prints it. Equal digests mean equal results."""
        return self._native.digest()

    @property
    def duration(self) -> float:
        return self._native.duration()

    @property
    def ending(self) -> str:
        """``rest``, unless a limit was reached."""
        return self._native.ending()

    @property
    def alarms(self) -> list[dict[str, Any]]:
        """The invariants that were broken, each with ``t``, ``kind`` and ``detail``."""
        return list(json.loads(self._native.alarms()))

    @property
    def verdict(self) -> dict[str, Any] | None:
        """Its ``outcome``, ``points`` and ``reason``, if the scene has a game."""
        verdict: dict[str, Any] | None = json.loads(self._native.verdict())
        return verdict

    @property
    def events(self) -> NDArray[np.void]:
        """Contacts and changes of motion, as a structured array. ``other`` and ``pocket`` are -1 for none."""
        return np.array([tuple(row) for row in json.loads(self._native.events())], EVENT)

    def _times(self, rate: float, times: ArrayLike | None) -> NDArray[np.float64]:
        if times is None:
            return np.frombuffer(self._native.times(rate))
        given = np.array(times, float, ndmin=1)
        if given.ndim > 1 or np.isnan(given).any():
            raise InputError("times: give one list of seconds, with no NaN", "times")
        if given.size * len(self.scene.ball_ids) > MOST_STATES:
            raise InputError(f"times: {given.size} make over 50 million states; give fewer", "times")
        return given

    def sample(self, rate: float = 100, *, times: ArrayLike | None = None) -> Arrays:
        """``time``; ``position``, ``velocity`` and ``spin`` by time, ball and axis; and ``state`` by time and ball.

        The times are those given, or else so many a second from zero, and then the end.
        """
        time = self._times(rate, times)
        table = np.frombuffer(self._native.sample(time.tobytes())).reshape(len(time), len(self.scene.ball_ids), 10)
        return {
            "time": time,
            "position": table[..., 0:3],
            "velocity": table[..., 3:6],
            "spin": table[..., 6:9],
            "state": STATES[table[..., 9].astype(int)],
        }

    def energy(self, rate: float = 100, *, times: ArrayLike | None = None) -> Arrays:
        """``time``, and in joules ``supplied``, ``translational``, ``rotational``, ``potential`` and each loss."""
        time = self._times(rate, times)
        names, table = self._native.energy(time.tobytes())
        return {"time": time, **dict(zip(names, np.frombuffer(table).reshape(len(time), len(names)).T, strict=True))}

    def measure(self, name: str) -> Any:
        """A measure, such as ``cushion-y:white:3``. None where there is no such thing."""
        return self._native.measure(name)

    def diff(self, other: Run | Track, tolerance: float | None = None) -> dict[str, Any]:
        """What ``cushionlab diff --json`` prints: ``same``, ``changed_inputs``, ``first_divergence`` and more."""
        if isinstance(other, Run):
            return dict(json.loads(self._native.diff(other._native, tolerance)))
        return dict(json.loads(self._native.diff_track(other._native, tolerance)))

    def __reduce__(self) -> tuple[Callable[[str], Run], tuple[str]]:
        return Run.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<Run {self.digest} of {self.scene.name!r}: {self.ending} after {self.duration:.3f} s>"

    def _repr_svg_(self) -> str:
        return self._native.to_svg()


def simulate(scene: Scene) -> Run:
    """Simulates until every ball is at rest, or a limit is reached."""
    return Run(_engine.simulate(scene._native))


def simulate_many(
    scene: Scene,
    strokes: ArrayLike,
    *,
    keys: Sequence[str] | None = None,
    measures: Sequence[str] = (),
    digests: bool = False,
) -> Arrays:
    """Simulates the scene once for each row of ``strokes``, on all cores.

    The columns are speed, aim_deg, side, top and elevation_deg, or as many of those as are given. ``keys`` names any
    other numeric inputs in their place.

    Returns, by row: each ball's final ``position`` and ``state``, the ``duration``, the number of ``alarms``, and
    each of ``measures`` under its name. A measure that there is none of is NaN, and a ``verdict`` is 1 if it scores, 0
    if it misses and -1 for a foul. ``digests`` adds each ``digest`` as an integer, which takes a few microseconds.
    """
    values = np.asarray(strokes, float)
    if keys is None and values.ndim == 2:
        keys = STROKE[: values.shape[1]]
    if keys is None or values.shape[1:] != (len(keys),):
        columns = ", ".join(keys or STROKE)
        raise InputError(f"strokes: the shape is {values.shape}; give a row for each shot, of {columns}", "strokes")
    first_ball = 3 + len(measures)
    balls = len(scene.ball_ids)
    table = np.frombuffer(_engine.simulate_many(scene._native, keys, values.tobytes(), measures, digests))
    table = table.reshape(len(values), first_ball + 4 * balls)
    ends = table[:, first_ball:].reshape(len(values), balls, 4)
    return {
        "position": ends[..., :3],
        "state": STATES[ends[..., 3].astype(int)],
        "duration": table[:, 1],
        "alarms": table[:, 2].astype(int),
        **({"digest": table.view(np.uint64)[:, 0]} if digests else {}),
        **dict(zip(measures, table[:, 3:first_ball].T, strict=True)),
    }
