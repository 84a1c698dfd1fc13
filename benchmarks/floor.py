"""The processor time spent inside the scripts, which no runner can save."""

import ast
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks.scripts import Script
from tfrepro.running.runner import Runner

_STOPWATCH = (
    "import atexit, os; atexit.register(lambda start=sum(os.times()[:4]): "
    "os.write(1, ('\\nfloor %f\\n' % (sum(os.times()[:4]) - start)).encode()))"
)


def floor_seconds(scripts: Iterable[Script]) -> float:
    """From the end of each script's imports to the start of its shutdown."""
    total = 0.0
    with tempfile.TemporaryDirectory() as folder, Runner() as runner:
        for issue, name, _, stack, _ in scripts:
            copy, made = Path(folder, f"{name}.py"), Path(folder, issue.slug)
            copy.write_text(_with_stopwatch(issue.text(name)))
            run = runner.run_script(
                stack,
                copy,
                limits=issue.limits,
                inputs=made if made.exists() else None,
                keep=made if name == "make" else None,
            )
            total += sum(map(float, re.findall(r"(?m)^floor (\S+)$", run.output)[-1:]))
    return total


def _with_stopwatch(source: str) -> str:
    importing = [
        statement.end_lineno or 0
        for statement in ast.parse(source).body
        if isinstance(statement, ast.Import | ast.ImportFrom | ast.Try)
        and any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(statement))
    ]
    lines = source.splitlines()
    lines.insert(max(importing, default=0), _STOPWATCH)
    return "\n".join(lines) + "\n"
