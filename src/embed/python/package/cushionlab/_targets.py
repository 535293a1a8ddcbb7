"""Checking shots against their targets, and tuning constants to them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias

from . import _engine
from ._scene import Path, Preset, Scene, native_preset_or_none

Shots: TypeAlias = Path | Scene | Iterable[Scene]


@dataclass(frozen=True, repr=False)
class Check:
    """How a set's targets fared. Each field is as ``cushionlab check --json`` prints it."""

    targets: list[dict[str, Any]]
    unknown: list[dict[str, Any]]

    @property
    def all_met(self) -> bool:
        return all(target["met"] for target in self.targets)

    def __repr__(self) -> str:
        met = sum(target["met"] for target in self.targets)
        return f"<{type(self).__name__}: {met} of {len(self.targets)} targets are met>"


@dataclass(frozen=True, repr=False)
class Tuning(Check):
    """The best preset that was found, and how the targets fare under it."""

    preset: Preset
    constants: list[dict[str, Any]]
    conflicts: list[dict[str, Any]]


def native_shots(shots: Shots) -> Path | list[_engine.Scene]:
    if isinstance(shots, str | PathLike):
        return shots
    return [scene._native for scene in ([shots] if isinstance(shots, Scene) else shots)]


def check(shots: Shots, preset: Preset | Path | None = None) -> Check:
    """Scores every target of some scenes, a file or folder of them, or a built-in set such as ``pool-observations``."""
    return Check(**json.loads(_engine.check(native_shots(shots), native_preset_or_none(preset))))


def tune(shots: Shots, fit: Sequence[str], preset: Preset | Path | None = None, *, seed: int = 1) -> Tuning:
    """Moves the constants in ``fit`` to meet the targets. It starts from ``preset``, or else the first scene's."""
    text, found = _engine.tune(native_shots(shots), fit, native_preset_or_none(preset), seed)
    report = json.loads(text)
    return Tuning(report["targets"], report["unknown"], Preset(found), report["constants"], report["conflicts"])
