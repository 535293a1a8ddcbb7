"""Examining another engine's log."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from . import _engine
from ._scene import Path, Preset, native_preset_or_none
from ._tracks import reading_options, warn_of


class Finding(TypedDict):
    """One breach of a law, in the log's own names and on its own clock."""

    kind: str
    """Such as ``energy-gain`` or ``through-rail``."""
    t: float
    shot: str
    balls: list[str]
    place: list[float]
    size: float | None
    """In ``unit``. A camera's track gives none."""
    unit: str
    message: str
    count: int
    """How many times the fault shows."""
    repeats: list[float]
    """When the others are."""


class Trait(TypedDict):
    """A lawful way in which an engine is unlike a real table."""

    kind: str
    """Such as ``drag`` or ``no-throw``."""
    value: float
    unit: str
    message: str


@dataclass(frozen=True, repr=False)
class Audit:
    """What an audit found. The fields after ``preset`` are as ``cushionlab audit --json`` prints them."""

    summary: str
    preset: Preset
    """With the constants that were recovered."""
    findings: list[Finding]
    contacts: list[dict[str, Any]]
    events: list[dict[str, Any]]
    table: dict[str, float]
    models: list[dict[str, Any]]
    constants: list[dict[str, Any]]
    remarks: list[str]
    traits: list[Trait]
    judged: list[str]
    not_judged: list[str]

    def __repr__(self) -> str:
        return f"<Audit: {self.summary}>"


def audit(
    log: Path, preset: Preset | Path | None = None, *, columns: Mapping[str, str] | None = None, **reading: str | float
) -> Audit:
    """Finds where a log breaks a law of physics, and recovers its constants. The rest is as for ``read_tracks``."""
    text, recovered = _engine.audit(log, native_preset_or_none(preset), reading_options(reading, columns))
    report = json.loads(text)
    warn_of(report["notes"])
    return Audit(report["summary"], Preset(recovered), **report["details"])
