"""Running cases on a stack. Each outcome is cached, so a run resumes and a stack runs only once."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache as memoize
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from tfrepro.errors import CouldNotTest
from tfrepro.running.outcome import Limits
from tfrepro.running.runner import Runner
from tfrepro.scratch import scratch
from tfrepro.stacks.stack import Stack
from tfrepro.storage import cache, fingerprint
from tfrepro.sweep.case import Case
from tfrepro.sweep.scripts import batch_script, case_key

Manner = Literal["together", "backwards", "alone"]
"""Cases share a process, in their order or in the opposite one, or each has its own."""

_BATCH = 500
_LIMITS = Limits(seconds=1800, stall_seconds=60, output_mb=100)


class Packed(msgspec.Struct, frozen=True, array_like=True):
    dtype: str
    shape: tuple[int, ...]
    data: bytes

    @property
    def array(self) -> NDArray[Any]:
        return np.frombuffer(self.data, self.dtype).reshape(self.shape)


class Observation(msgspec.Struct, frozen=True):
    """What one case gave on one stack."""

    seen: dict[str, Packed] = {}
    error: str = ""
    seconds: float = 0
    """Processor time."""


def observe(
    runner: Runner,
    stack: Stack,
    cases: Sequence[Case],
    progress: Callable[[str], None] = lambda _: None,
    manner: Manner = "together",
) -> dict[Case, Observation]:
    keys = {case: _key(stack, case, manner) for case in cases}
    with closing(_open()) as store:
        found = {key: line for key in keys.values() if (line := _stored(store, key))}
        due = list({key: case for case, key in keys.items() if key not in found}.items())
        if manner == "backwards":
            due.reverse()
        while due:
            progress(f"{stack.id}: {len(found):,} of {len(found) + len(due):,} cases")
            batch = due[: 1 if manner == "alone" else _BATCH]
            lines = _run(runner, stack, [case.source for _, case in batch])
            done = {key: line for (key, _), line in zip(batch, lines, strict=False)}
            with store:
                rows = ((*key, zlib.compress(line)) for key, line in done.items())
                store.executemany("insert or replace into seen values (?, ?, ?)", rows)
            found |= done
            due = due[len(done) :]
    return {case: msgspec.json.decode(found[key], type=Observation) for case, key in keys.items()}


def remembered(stack: Stack, case: Case) -> Observation | None:
    """From an earlier sweep, if any ran the case there."""
    with closing(_open()) as store:
        line = _stored(store, _key(stack, case, "together"))
    return msgspec.json.decode(line, type=Observation) if line else None


def _open() -> sqlite3.Connection:
    path = cache("sweep") / "outcomes.sqlite"
    try:
        store = sqlite3.connect(path, timeout=600)
        store.execute(
            "create table if not exists seen (place, key, data, primary key (place, key))"
        )
    except sqlite3.DatabaseError as error:
        raise CouldNotTest(f"{path}: {error}. It is only a cache, and can be deleted.") from None
    return store


def _stored(store: sqlite3.Connection, key: tuple[str, str]) -> bytes | None:
    row = store.execute("select data from seen where place = ? and key = ?", key).fetchone()
    return zlib.decompress(row[0]) if row else None


def _key(stack: Stack, case: Case, manner: Manner) -> tuple[str, str]:
    return _place(stack, "keras" in case.source, manner), case_key(case.source)


@memoize
def _place(stack: Stack, uses_keras: bool, manner: Manner) -> str:
    """A case without Keras runs once for the stacks that differ in nothing but Keras."""
    if uses_keras:
        return fingerprint(stack.lock.fingerprint, repr(stack.variables), manner)
    versions = [stack.version_of(name) or "" for name in ("python", "numpy")]
    return fingerprint(str(stack.lock.tensorflow), *versions, manner)


def _run(runner: Runner, stack: Stack, sources: Sequence[str]) -> Iterable[bytes]:
    """The outcomes up to and including the first crash."""
    with scratch() as folder:
        given, written, script = folder / "given", folder / "written", folder / "sweep_cases.py"
        given.mkdir()
        (given / "cases.json").write_bytes(msgspec.json.encode(sources))
        script.write_text(batch_script(), encoding="utf-8")
        outcome = runner.run_script(
            stack, script, limits=_LIMITS, inputs=given, keep=written
        ).outcome
        path = written / "outcomes.txt"
        lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
        # A kill from outside, or a want of memory, says nothing of the case and must not be kept.
        crashed = outcome.status == "crashed" and outcome.type != "SIGKILL" and path.exists()
    if len(lines) < len(sources) and crashed:
        lines.append(msgspec.json.encode(Observation(error=str(outcome))))
    if not lines:
        raise CouldNotTest(f"could not sweep {stack.id}: {outcome}")
    return lines
