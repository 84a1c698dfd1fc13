"""The files of one run: `events.jsonl`, and an `.npy` file for each array.

Each line is a JSON object whose `event` is one of the structs in `compare/recording.py`. A value
goes by its kind, round, owner, call and slot. The owner is a layer's number in the recorded run.
"""

import json
import os
import sys
import threading

import numpy as np

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

settings = {}  # type: Any
recorded = {}  # type: Any
"""In a replay, the recorded run's events by their type."""
_values = {}  # type: Any
_lock = threading.Lock()  # a graph's ops run on several threads
_written = {"bytes": 0, "files": 0}
_SHAKEN = ("input", "output", "result", "input-gradient", "output-gradient", "gradient")


def start(path):
    # type: (str) -> None
    with open(path) as stream:
        settings.update(json.load(stream), pid=os.getpid())
    if is_replay():
        with open(os.path.join(settings["recorded"], "events.jsonl")) as stream:
            for event in map(json.loads, stream):
                recorded.setdefault(event["event"], []).append(event)
        _values.update((tuple(event["key"]), event["file"]) for event in recorded.get("value", ()))


def is_replay():
    # type: () -> bool
    return bool(settings["recorded"])


def is_ours():
    # type: () -> bool
    """False in a process that the script has forked."""
    return bool(os.getpid() == settings["pid"])


def note(event, **facts):
    # type: (str, **Any) -> None
    with _lock, open(os.path.join(settings["folder"], "events.jsonl"), "a") as stream:
        stream.write(json.dumps(dict(facts, event=event)) + "\n")


def leave(event, **facts):
    # type: (str, **Any) -> None
    """End the script at once. Its `finally` blocks might save or upload a barely trained model."""
    note(event, **facts)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def make_room(size):
    # type: (int) -> None
    if _written["bytes"] + size > settings["max_bytes"]:
        leave("too-large")


def keep(key, read, file="", replace=True, **facts):
    # type: (Any, Any, str, bool, **Any) -> Any
    """Write down the array that `read` gives, unless `file` is known to hold it.

    Returns the array to go on with, or None to go on with one's own, and the file that has it.
    """
    theirs = _values.get(tuple(key), "")
    if file and theirs in ("", file):
        note("value", key=key, file=file, replaced=bool(theirs and replace), **facts)
        return None, file
    own = np.asarray(read())
    facts["bits"] = 8 * own.dtype.itemsize if _is_float(own) else 0
    stored, other = _storable(own), np.load(theirs) if theirs else None
    is_equal = other is not None and other.dtype == stored.dtype and np.array_equal(other, stored)
    other = _fitted(other, own, key[0] == "batch") if replace else None
    is_wanted = other is None or key[0] not in settings["unwanted"]
    file = theirs if is_equal or not is_wanted else file or _save(stored)
    note("value", key=key, file=file, replaced=other is not None, **facts)
    if other is None:
        return None, file
    if settings["shake"] and key[0] in _SHAKEN and other.dtype == np.float32:
        return _shaken(other), theirs
    return None if is_equal else other, theirs


def _save(array):
    # type: (Any) -> str
    make_room(array.nbytes)
    with _lock:
        _written["bytes"] += array.nbytes
        _written["files"] += 1
        file = os.path.join(settings["folder"], "%d.npy" % _written["files"])
    np.save(file, array, allow_pickle=False)
    return file


def _is_float(array):
    # type: (Any) -> bool
    return "float" in array.dtype.name


def _storable(array):
    # type: (Any) -> Any
    if array.dtype.kind in "OSU":  # NumPy drops the zero bytes at a string's end, hence the dot
        texts = (each if isinstance(each, bytes) else str(each).encode() for each in array.flat)
        return np.array([text + b"." for text in texts], "S").reshape(array.shape)
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def _fitted(other, own, any_rows):
    # type: (Any, Any, bool) -> Any
    """The recorded array in the shape and type of one's own, or None if it cannot stand for it."""
    if other is None or (other.dtype.kind == "S") != (own.dtype.kind in "OSU"):
        return None
    if np.squeeze(other).shape == np.squeeze(own).shape:
        other = other.reshape(own.shape)
    elif not (any_rows and other.ndim == own.ndim and other.shape[1:] == own.shape[1:]):
        return None
    if other.dtype.kind == "S":
        return np.array([text[:-1] for text in other.flat], object).reshape(other.shape)
    return other.astype(own.dtype, copy=False)


def _shaken(array):
    # type: (Any) -> Any
    """With the last two bits changed, as another order of summing would change them.

    Equal values stay equal, for the sake of a maximum's ties, and whole numbers may be ids.
    """
    bits = np.array(array).view(np.uint32)
    shaken = np.asarray(bits ^ (((bits >> 3) ^ (bits >> 7)) & 3), np.uint32).view(np.float32)
    return np.where(array == np.floor(array), array, shaken)
