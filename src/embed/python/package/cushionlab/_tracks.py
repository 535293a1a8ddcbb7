"""Measured tracks: their strokes, and their table's constants."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._camera import Camera, native_camera_or_none
from ._run import Run
from ._scene import Path, Preset, native_preset, native_preset_or_none
from ._targets import Shots, native_shots
from .errors import InputError, UnknownNameError


def reading_options(reading: Mapping[str, str | float], columns: Mapping[str, str] | None) -> dict[str, str]:
    named = {f"column:{quantity}": heading for quantity, heading in (columns or {}).items()}
    return {option: str(value) for option, value in reading.items()} | named


def warn_of(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)


class Track:
    """One measured shot, in the table's frame."""

    def __init__(self, native: _engine.Track) -> None:
        self._native = native

    @staticmethod
    def from_arrays(balls: Mapping[str, ArrayLike], id: str = "0") -> Track:
        """Each ball has a row for each sample: t, x and y, in seconds and metres from the centre. NaN is a gap."""
        columns = {}
        for ball, samples in balls.items():
            rows = np.asarray(samples, float)
            if rows.shape[1:] != (3,):
                raise InputError(f"ball {ball}: the shape is {rows.shape}; give rows of t, x and y", ball)
            columns[ball] = dict(zip("txy", rows[np.isfinite(rows).all(axis=1)].T.tolist(), strict=True))
        return Track.from_json(json.dumps({"id": id, "units": "m", "origin": "centre", "balls": columns}))

    @staticmethod
    def from_json(text: str) -> Track:
        return read_tracks(text)[0]

    def to_json(self) -> str:
        return self._native.to_json()

    @property
    def id(self) -> str:
        return self._native.id()

    @property
    def ball_ids(self) -> list[str]:
        return self._native.ball_ids()

    @property
    def duration(self) -> float:
        return self._native.duration()

    def __getitem__(self, ball: str) -> NDArray[np.float64]:
        """A ball's samples, as rows of t, x and y."""
        samples = self._native.samples(ball)
        if samples is None:
            raise UnknownNameError(f"unknown ball {ball!r}; use one of {self.ball_ids}")
        return np.frombuffer(samples).reshape(-1, 3)

    def __reduce__(self) -> tuple[Callable[[str], Track], tuple[str]]:
        return _unpickled, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<Track {self.id!r}: {self.ball_ids} for {self.duration:.3g} s>"


def _unpickled(text: str) -> Track:
    """Its notes were given when it was first read."""
    tracks, _ = _engine.read_tracks(text, None, None, {})
    return Track(tracks[0])


Tracks: TypeAlias = Path | Track | Iterable[Track]


def read_tracks(
    path: Path,
    preset: Preset | Path | None = None,
    *,
    camera: Camera | None = None,
    columns: Mapping[str, str] | None = None,
    **reading: str | float,
) -> list[Track]:
    """Reads any file of tracks that ``cushionlab import`` does. Whatever is repaired or assumed becomes a warning.

    ``reading`` takes ``units``, ``origin``, ``time_unit``, ``axes``, ``velocity_unit``, ``spin_unit``, ``ball_radius``
    and ``shot``, as the command's options do, and ``outline`` as ``--table`` does.
    ``columns`` gives the heading of any quantity, as in ``{"t": "clock"}``. Tracks in a
    video's pixels need their ``camera``.
    """
    options = reading_options(reading, columns)
    tracks, notes = _engine.read_tracks(path, native_preset_or_none(preset), native_camera_or_none(camera), options)
    warn_of(notes)
    return [Track(track) for track in tracks]


def _with_table(tracks: Tracks, preset: Preset | Path | None) -> tuple[list[_engine.Track], _engine.Preset]:
    """The tracks, and ``preset`` or else the table that they remember or show."""
    if isinstance(tracks, str | PathLike):
        tracks = read_tracks(tracks, preset)
    native = [track._native for track in ([tracks] if isinstance(tracks, Track) else tracks)]
    return native, _engine.table_of(native) if preset is None else native_preset(preset)


@dataclass(frozen=True)
class Fit:
    """The simulated shot that follows a track most closely. Its stroke is in ``run.scene``."""

    run: Run
    rms: float
    """From the track, m."""
    moving_rms: float
    """From the track, over moving balls alone, m."""
    flag: str | None
    """How its contacts differ from the track's, if they do."""
    notes: list[str]
    """What had to be mended in the track, and what is wrong with it that could not be."""


def _fits(fitted: Iterable[tuple[_engine.Run, float, float, str | None, list[str]]]) -> list[Fit]:
    return [Fit(Run(run), rms, moving_rms, flag, notes) for run, rms, moving_rms, flag, notes in fitted]


def fit(tracks: Tracks, preset: Preset | Path | None = None, *, effort: int | None = None) -> list[Fit]:
    """Recovers each track's stroke, on all cores. With no ``preset``, the tracks must remember or show their table."""
    return _fits(_engine.fit(*_with_table(tracks, preset), effort))


@dataclass(frozen=True, repr=False)
class Calibration:
    """A table's constants. The fields from ``constants`` to ``targets`` are as in ``cushionlab calibrate --json``."""

    preset: Preset
    fits: list[Fit]
    constants: list[dict[str, Any]]
    not_fitted: list[str]
    to_film: list[str]
    used: dict[str, Any]
    held_out: dict[str, Any]
    targets: list[dict[str, Any]]
    camera: Camera | None = None
    """With its lens, if that was fitted."""

    def __repr__(self) -> str:
        constants = (f"{each['key']} = {each['value']:.4g} ± {each['uncertainty']:.1g}" for each in self.constants)
        return f"<Calibration on {self.used['after']['shots']} shots: {', '.join(constants)}>"


def calibrate(
    tracks: Tracks,
    preset: Preset | Path | None = None,
    *,
    fit: Sequence[str] | None = None,
    hold_out: float = 0.2,
    flat: bool = False,
    fit_lens_of: Camera | None = None,
    targets: Shots | None = None,
) -> Calibration:
    """Finds the constants under which the tracks are fitted best, on all cores.

    It starts from ``preset``, or else from the table that the tracks remember or show. ``flat`` makes the search a
    little quicker by leaving out hops; the preset that it gives has them all the same. ``fit_lens_of`` is the camera
    that the tracks were read through, if its lens is to be fitted too. ``targets`` are shots, as for ``check``, whose
    targets the table should meet too.
    """
    shots = None if targets is None else native_shots(targets)
    text, found, fitted, camera = _engine.calibrate(
        *_with_table(tracks, preset), fit, hold_out, flat, native_camera_or_none(fit_lens_of), shots
    )
    return Calibration(Preset(found), _fits(fitted), **json.loads(text), camera=Camera(camera) if camera else None)


@dataclass(frozen=True, repr=False)
class Prediction:
    """The rest of a measured shot. The fields after ``ends`` are as ``cushionlab predict --json`` prints a shot."""

    run: Run
    """The likeliest run. Its time zero is the track's last sample."""
    ends: NDArray[np.float64]
    """Where the balls stop in each of many equally likely runs: run, ball, xyz."""
    id: str
    start: float
    doubtful: bool
    gone: list[str]
    balls: list[dict[str, Any]]

    def __repr__(self) -> str:
        return f"<Prediction of {self.id!r} from {self.start:.3g} s{', doubtful' if self.doubtful else ''}>"


def predict(tracks: Tracks, preset: Preset | Path | None = None) -> list[Prediction]:
    """Predicts the rest of each track. With no ``preset``, the tracks must remember or show their table."""
    native, table = _with_table(tracks, preset)
    predictions = []
    for track in native:
        text, run, ends = _engine.predict(track, table)
        summary = json.loads(text)
        runs = np.frombuffer(ends).reshape(-1, max(1, len(summary["balls"])), 3)
        predictions.append(Prediction(Run(run), runs, **summary))
    return predictions
