"""Gives the script the same numbers from `random` and NumPy in every run.

Each Keras draws from both a different number of times, so its draws come from elsewhere.
"""

import os
import random
import sys

import numpy as np

from . import frames, recording

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

data = {"is_random": False, "is_being_read": False, "layers_running": 0}
"""Whether the batches hang on draws that differ by release, and what decides that."""
_NOT_DRAWS = ("seed", "get_state", "set_state")
_seed_numpy, _seed_python = np.random.seed, random.seed
_seeds = []  # type: Any
_streams = {}  # type: Any
_python_stream = random.Random(1)


def install():
    # type: () -> None
    reseed(0)
    for name in dir(np.random.RandomState):
        if not name.startswith("_") and name not in _NOT_DRAWS:
            frames.wrap(np.random, name, _numpy_draw)
    for name in ("numpy.random.bit_generator", "numpy.random._bit_generator"):
        if name in sys.modules:  # where a generator that was given no seed gets one
            vars(sys.modules[name])["randbits"] = random.Random(2).getrandbits
    for name in ("randint", "randrange"):
        frames.wrap(random, name, _python_draw)
    for module, name in ((np.random, "seed"), (np.random, "default_rng"), (random, "seed")):
        frames.wrap(module, name, _seed)


def reseed(seed):
    # type: (int) -> None
    _seed_numpy(seed)
    _seed_python(seed)


def _seed(original, *args, **kwargs):
    # type: (Any, *Any, **Any) -> Any
    """A seed that is left out, or taken from the clock, becomes the recorded run's."""
    seed = next(iter(args or kwargs.values()), None)
    if frames.caller()[2] != "user" or not isinstance(seed, (int, type(None))):
        return original(*args, **kwargs)
    theirs = recording.recorded.get("seed", [])[len(_seeds) :]
    _seeds.append(int(theirs[0]["seed"]) if theirs else len(_seeds) + 1 if seed is None else seed)
    recording.note("seed", seed=str(_seeds[-1]))
    return original(_seeds[-1])


def _numpy_draw(original, *args, **kwargs):
    # type: (Any, *Any, **Any) -> Any
    _, file, owner = frames.caller()
    if not data["layers_running"] and (owner == "library" or data["is_being_read"]):
        data["is_random"] = True
    if owner == "library":
        name = os.path.basename(file)
        if name not in _streams:
            _streams[name] = np.random.RandomState(1)
        original = getattr(_streams[name], original.__name__)
    return original(*args, **kwargs)


def _python_draw(original, *args, **kwargs):
    # type: (Any, *Any, **Any) -> Any
    if frames.caller()[2] == "library":
        original = getattr(_python_stream, original.__name__)
    return original(*args, **kwargs)
