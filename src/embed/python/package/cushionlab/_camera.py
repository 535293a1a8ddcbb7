"""Between a video's pixels and the table."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._scene import Path, Preset, native_preset
from .errors import InputError


def _pairs(name: str, values: ArrayLike) -> NDArray[np.float64]:
    pairs = np.asarray(values, float)
    if pairs.shape[-1:] != (2,):
        raise InputError(f"{name}: the shape is {pairs.shape}; give pairs of x and y", name)
    return pairs


class Camera:
    """A fixed camera over a table. Give it to ``read_tracks`` to read tracks that are in pixels."""

    def __init__(self, native: _engine.Camera) -> None:
        self._native = native

    @staticmethod
    def from_corners(
        corners: ArrayLike, image_size: tuple[float, float], preset: Preset | Path, height: float | None = None
    ) -> Camera:
        """Takes the four pixels where the cushions' noses meet, in order round the table, starting along a long rail.

        ``height`` is from the cloth up to the lens, in metres. It is needed only for a view from straight above.
        """
        pixels = _pairs("corners", corners)
        if pixels.shape != (4, 2):
            raise InputError(f"corners: the shape is {pixels.shape}; give four pairs of x and y", "corners")
        return Camera(_engine.Camera(pixels.tolist(), image_size, native_preset(preset), height))

    @staticmethod
    def open(path: Path) -> Camera:
        return Camera(_engine.Camera.open(path))

    @staticmethod
    def from_json(text: str) -> Camera:
        return Camera(_engine.Camera.from_json(text))

    def to_json(self) -> str:
        return self._native.to_json()

    def save(self, path: Path) -> None:
        self._native.save(path)

    def to_table(self, pixels: ArrayLike) -> NDArray[np.float64]:
        """Where balls on the cloth are, in metres, if their centres show at these pixels."""
        pairs = _pairs("pixels", pixels)
        return np.reshape(self._native.to_table(pairs.reshape(-1, 2).tolist()), pairs.shape)

    def to_pixel(self, positions: ArrayLike) -> NDArray[np.float64]:
        """The pixels at which the centres of balls on the cloth show."""
        pairs = _pairs("positions", positions)
        return np.reshape(self._native.to_pixel(pairs.reshape(-1, 2).tolist()), pairs.shape)

    def __reduce__(self) -> tuple[Callable[[str], Camera], tuple[str]]:
        return Camera.from_json, (self.to_json(),)


def native_camera_or_none(camera: Camera | None) -> _engine.Camera | None:
    return None if camera is None else camera._native
