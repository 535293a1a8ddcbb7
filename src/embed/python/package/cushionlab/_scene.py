"""Presets and scenes."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _engine

Path: TypeAlias = str | PathLike[str]
Value: TypeAlias = float | bool | str


def keys() -> list[dict[str, Any]]:
    """Every input, with its ``key``, ``unit``, ``range`` and ``meaning``."""
    return list(json.loads(_engine.keys()))


class Preset:
    """A named set of constants. It never changes: ``Scene.constants`` makes a new one."""

    def __init__(self, native: _engine.Preset) -> None:
        self._native = native

    @staticmethod
    def names() -> list[str]:
        """Of the built-in presets."""
        return _engine.Preset.names()

    @staticmethod
    def open(name_or_path: Path) -> Preset:
        """A built-in preset, such as ``carom``, or a preset file."""
        return Preset(_engine.Preset.open(name_or_path))

    @staticmethod
    def from_json(text: str) -> Preset:
        return Preset(_engine.Preset.from_json(text))

    def to_json(self) -> str:
        return self._native.to_json()

    def save(self, path: Path) -> None:
        self._native.save(path)

    @property
    def name(self) -> str:
        return self._native.name()

    def __getitem__(self, key: str) -> Any:
        return Scene(self)[key]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Preset) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __reduce__(self) -> tuple[Callable[[str], Preset], tuple[str]]:
        return Preset.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        size = f"{self['table.length']:.4g} by {self['table.width']:.4g} m"
        return f"<Preset {self.name!r}: {size}, {self['cushion.model']} cushion>"


def native_preset(preset: Preset | Path) -> _engine.Preset:
    return (preset if isinstance(preset, Preset) else Preset.open(preset))._native


def native_preset_or_none(preset: Preset | Path | None) -> _engine.Preset | None:
    return None if preset is None else native_preset(preset)


@dataclass(frozen=True, eq=False)
class Impact:
    """A ball just after a cushion, before the slate acts on it. Impulses are in N s, and the loss in J."""

    velocity: NDArray[np.float64]
    spin: NDArray[np.float64]
    normal_impulse: float
    tangential_impulse: float
    loss: float


class Scene:
    """A table's constants, the balls on it and a stroke. A change that would leave it invalid raises, and is not made.

    Inputs go by key, as in ``scene["cushion.model"] = "stronge"`` or ``scene["balls.white.x"]``.
    """

    def __init__(self, preset: Preset | Path = "pool-9ft") -> None:
        """An empty table."""
        self._native = _engine.Scene(native_preset(preset))

    @staticmethod
    def _of(native: _engine.Scene) -> Scene:
        scene = object.__new__(Scene)
        scene._native = native
        return scene

    @staticmethod
    def names() -> list[str]:
        """Of the built-in scenes."""
        return _engine.Scene.names()

    @staticmethod
    def open(name_or_path: Path) -> Scene:
        """A built-in scene, such as ``round-the-table``, a shared line, or the scene in any file that has one."""
        return Scene._of(_engine.Scene.open(name_or_path))

    @staticmethod
    def from_json(text: str) -> Scene:
        return Scene._of(_engine.Scene.from_json(text))

    def to_json(self) -> str:
        return self._native.to_json()

    def save(self, path: Path) -> None:
        self._native.save(path)

    def copy(self) -> Scene:
        return Scene._of(self._native.copy())

    @property
    def name(self) -> str:
        return self._native.name()

    @property
    def ball_ids(self) -> list[str]:
        """A ball's place in this list is its index in every array."""
        return self._native.ball_ids()

    @property
    def constants(self) -> Preset:
        """Its present constants. Assigning a preset replaces them all."""
        return Preset(self._native.constants())

    @constants.setter
    def constants(self, preset: Preset | Path) -> None:
        self._native.set_preset(native_preset(preset))

    def __getitem__(self, key: str) -> Any:
        return self._native.get(key)

    def __setitem__(self, key: str, value: Value) -> None:
        self.update({key: value})

    def update(self, values: Mapping[str, Value]) -> None:
        """Changes several inputs at once, for values that are only valid together."""
        self._native.set_all(list(values), list(values.values()))

    def add_ball(self, id: str, position: Sequence[float]) -> int:
        """Puts a resting ball at x, y, and returns its index."""
        return self._native.add_ball(id, tuple(position))

    def move_ball(self, id: str, position: Sequence[float]) -> None:
        self._native.move_ball(id, tuple(position))

    def remove_ball(self, id: str) -> None:
        self._native.remove_ball(id)

    def cushion_impact(self, velocity: Sequence[float], spin: Sequence[float] = (0, 0, 0)) -> Impact:
        """One impact under these constants, with x along the cushion and y into it. The velocity has no z."""
        after = json.loads(self._native.cushion_impact(tuple(velocity), tuple(spin)))
        return Impact(**after | {"velocity": np.array(after["velocity"]), "spin": np.array(after["spin"])})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self.to_json() == other.to_json()

    def __reduce__(self) -> tuple[Callable[[str], Scene], tuple[str]]:
        return Scene.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<Scene {self.name!r} on {self.constants.name}, {self['cushion.model']} cushion: {self.ball_ids}>"
