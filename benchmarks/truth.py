"""Asks the real environments, never the census, and asks the gate as a user would."""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.scripts import WORKSPACE
from tfrepro.running.outcome import Limits
from tfrepro.running.runner import Runner
from tfrepro.scratch import scratch
from tfrepro.storage import cache, fingerprint, write_atomically

_GUEST = Path(__file__).parent / "guest"
_LIMITS = Limits(seconds=900, memory_mb=8000, output_mb=100)


def ask(stack_id: str, script: str, questions: list[Any]) -> list[Any]:
    """Runs a script of `guest/` in a fresh process. Its answers are kept for the next time."""
    stack, asked = WORKSPACE.stacks_by_id[stack_id], json.dumps(questions).encode()
    key = fingerprint(stack.lock.fingerprint, (_GUEST / script).read_bytes(), asked)
    kept = cache("benchmarks") / f"{stack_id}-{key}.json"
    if not kept.exists():
        with Runner() as runner, scratch() as given, scratch() as written:
            (given / "questions.json").write_bytes(asked)
            run = runner.run_script(
                stack, _GUEST / script, limits=_LIMITS, fresh=True, inputs=given, keep=written
            )
            if run.outcome.status != "passed":
                raise SystemExit(f"{script} on {stack_id}: {run.outcome}\n{run.output[-2000:]}")
            write_atomically(kept, (written / "answers.json").read_bytes())
    return json.loads(kept.read_bytes())


def errors(stack_id: str, names: Iterable[str]) -> dict[str, str]:
    """What each name raises after only its top-level import, or "" if it evaluates."""
    by_root = defaultdict(list)
    for name in sorted(set(names)):
        by_root[name.partition(".")[0]].append(name)
    return {
        name: error
        for group in by_root.values()
        for name, error in zip(group, ask(stack_id, "evaluate.py", group), strict=True)
    }


def gate(source: str, target: str, folder: Path) -> dict[str, Any]:
    command = [sys.executable, "-m", "tfrepro", "gate", "--from", source, "--to", target]
    done = subprocess.run(
        [*command, "--format", "json", "."], cwd=folder, capture_output=True, text=True, check=False
    )
    if not done.stdout:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}" + (f" ({part / whole:.1%})" if whole else "")
