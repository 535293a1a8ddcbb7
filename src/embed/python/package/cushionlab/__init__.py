"""A billiards physics laboratory.

Units are SI. The origin is the table's centre on the slate, x runs along its length and z is up.

>>> import cushionlab
>>> scene = cushionlab.Scene.open("round-the-table")
>>> scene["cushion.model"] = "stronge"
>>> cushionlab.simulate(scene).ending
'rest'
"""

from ._camera import Camera
from ._engine import PHYSICS_VERSION
from ._engine import VERSION as __version__
from ._logs import Audit, Finding, Trait, audit
from ._run import Run, simulate, simulate_many
from ._scene import Impact, Preset, Scene, keys
from ._targets import Check, Tuning, check, tune
from ._tracks import Calibration, Fit, Prediction, Track, calibrate, fit, predict, read_tracks
from .errors import FileError, InputError, UnknownNameError

__all__ = [
    "PHYSICS_VERSION",
    "Audit",
    "Calibration",
    "Camera",
    "Check",
    "FileError",
    "Finding",
    "Fit",
    "Impact",
    "InputError",
    "Prediction",
    "Preset",
    "Run",
    "Scene",
    "Track",
    "Trait",
    "Tuning",
    "UnknownNameError",
    "__version__",
    "audit",
    "calibrate",
    "check",
    "fit",
    "keys",
    "predict",
    "read_tracks",
    "simulate",
    "simulate_many",
    "tune",
]
