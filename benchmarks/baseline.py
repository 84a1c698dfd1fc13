"""Timing the plain way, `plain/noxfile.py`, on the scripts that tfrepro runs."""

import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from benchmarks.scripts import WORKSPACE, Script
from benchmarks.timing import timed
from tfrepro.environments import interpreters, store
from tfrepro.stacks.table import lock_path
from tfrepro.storage import cache

_NOXFILE = Path(__file__).parent / "plain" / "noxfile.py"
_HANG_SECONDS = 5
"""How long it waits for a script that is known to hang."""


def plain_seconds(scripts: Iterable[Script], cold: bool) -> float:
    """Built, it runs in tfrepro's environments. Cold, it is given only the interpreters."""
    with tempfile.TemporaryDirectory(dir=cache("tmp")) as folder:
        installs: dict[str, dict[str, str]] = {}
        batches = defaultdict(list)
        for script in scripts:
            base, lock = script.base, script.stack.lock
            prefix, pins = store.slot_of(lock), []
            if cold:
                prefix = Path(folder, base.id)
                installs[base.id] = {
                    "python": str(interpreters.shared(lock.python)),
                    "lock": str(lock_path(WORKSPACE.stack_folder, base.id)),
                    "prefix": str(prefix),
                }
                pins = sorted(map(str, set(lock.pins.values()) - set(base.lock.pins.values())))
            job = _job(script, prefix, Path(folder, "made", script.issue.slug))
            batches[script.name != "make", base.id, *pins].append(job)
        plan = {
            "installs": installs,
            "batches": [
                {"stack": stack_id, "pins": pins, "jobs": jobs}
                for (_, stack_id, *pins), jobs in batches.items()
            ],
        }
        Path(folder, "plan.json").write_text(json.dumps(plan))
        variables = {"PLAIN_PLAN": f"{folder}/plan.json", "PIP_CACHE_DIR": f"{folder}/pip"}
        nox = [sys.executable, "-m", "nox", "-f", _NOXFILE, "--stop-on-first-error"]
        return timed(nox, variables).seconds


def _job(script: Script, prefix: Path, made: Path) -> dict[str, object]:
    expected = script.expected
    hangs = expected.status == "timed-out" or expected.note == "then hung"
    return {
        "python": str(prefix / "bin" / "python"),
        "script": str(script.issue.path(script.name)),
        "variables": script.stack.variables,
        "made": str(made),
        "timeout": _HANG_SECONDS if hangs else script.issue.limits.seconds,
        "passes": expected.status == "passed",
        "raises": expected.type if expected.status == "raised" else "",
    }
