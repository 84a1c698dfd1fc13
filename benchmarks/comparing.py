"""How right `tfrepro compare` is: `python -m benchmarks.comparing [GROUP ...]`.

Each answer is kept until compare or the script changes, so a run that is cut short goes on.
"""

import argparse
import ast
import json
import re
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr
from functools import cache as memoize
from io import StringIO
from pathlib import Path
from typing import Any

import tfrepro
from benchmarks.timing import row
from tfrepro.cli import compare
from tfrepro.compare.output import as_document
from tfrepro.errors import TfreproError
from tfrepro.locking.pinned import stack_to_try
from tfrepro.running.runner import Runner
from tfrepro.scratch import scratch
from tfrepro.stacks.spec import read
from tfrepro.storage import cache, fingerprint, write_atomically
from tfrepro.workspace import Workspace

Document = dict[str, Any]
SCRIPTS = Path(__file__).resolve().parent / "training"
MOVES = (("2.15", "2.22"), ("2.10", "2.15"))
WORKSPACE, RUNNER = Workspace(), Runner()


@memoize
def _tool() -> str:
    package = Path(tfrepro.__file__).parent
    files = sorted([*package.glob("compare/*.py"), *package.glob("guest/compare/*.py")])
    return fingerprint(*(file.read_bytes() for file in files))


def answer(script: Path, old: str, new: str, run: int = 0) -> Document:
    """A recording always draws the same numbers, so each further run is made to draw others."""
    source = script.read_text()
    if run:
        source = source.replace("\n\n", f"\nimport numpy; numpy.random.rand({run})\n", 1)
    kept = cache("benchmarks", "comparing") / f"{fingerprint(_tool(), source, old, new)}.json"
    if not kept.exists():
        parser = argparse.ArgumentParser()
        compare.configure(parser)
        options = parser.parse_args(["--from", old, "--to", new])
        options.rest = ["train.py"]
        with scratch() as folder, chdir(folder), redirect_stderr(StringIO()):
            Path("train.py").write_text(source)
            try:
                found = compare.answer_to(options, WORKSPACE, RUNNER)
                document = as_document(found, WORKSPACE) | {"closest": found.gaps.closest_call}
            except TfreproError as error:
                document = {"verdict": f"error: {error}", "differences": [], "closest": {}}
        write_atomically(kept, json.dumps(document).encode())
    return json.loads(kept.read_text())


@memoize
def _plain_checks(spec: str) -> dict[str, float]:
    stack = stack_to_try(read(spec, WORKSPACE.stacks), WORKSPACE.stacks)
    output = RUNNER.run_script(stack, SCRIPTS / "confirm.py", fresh=True).output
    return {label: float(n) for label, n in re.findall(r"(?m)^check: (.*) (\S+)$", output)}


def _labels(document: Document) -> Iterator[str]:
    return (f"{each['class'] or each['name']} {each['what']}" for each in document["differences"])


def _is_confirmed(label: str, old: str, new: str) -> bool:
    before, after = (_plain_checks(spec).get(label) for spec in (old, new))
    return None not in (before, after) and abs(after - before) > 1e-3 * abs(before)


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{number} {what}" for what, number in counts.most_common())


def ordinary(runs: int) -> None:
    for old, new in MOVES:
        verdicts, reported = Counter[str](), Counter[str]()
        for script in sorted(SCRIPTS.glob("ordinary/*.py")):
            documents = [answer(script, old, new, run) for run in range(runs)]
            verdicts.update(each["verdict"] for each in documents)
            labels = Counter(label for each in documents for label in set(_labels(each)))
            for label, count in labels.items():
                said = "confirmed" if _is_confirmed(label, old, new) else "NOT CONFIRMED"
                reported[said] += count
                row(f"{script.stem}, {old} to {new}", f"{label} in {count} of {runs} runs, {said}")
        row(f"Verdicts, {old} to {new}", _tally(verdicts))
        row(f"Differences, {old} to {new}", _tally(reported))


def itself(runs: int) -> None:
    for stack in sorted({stack for move in MOVES for stack in move}):
        documents = [
            answer(script, stack, stack, run)
            for script in sorted(SCRIPTS.glob("ordinary/*.py"))
            for run in range(runs)
        ]
        row(f"{stack} against itself", _tally(Counter(each["verdict"] for each in documents)))


def tolerance(runs: int) -> None:
    """How near the values that agreed came to the tolerance, where nothing differs."""
    shares: dict[str, list[float]] = {}
    for old, new in MOVES:
        for script in SCRIPTS.glob("ordinary/*.py"):
            for document in (answer(script, old, new, run) for run in range(runs)):
                for kind, share in document["closest"].items():
                    shares.setdefault(kind, []).extend([share] * (document["verdict"] == "same"))
    for kind, found in sorted(shares.items()):
        row(f"Largest share of the tolerance used: {kind}", f"{max(found, default=0):.1%}")


def planted(_: int) -> None:
    """A script's docstring names the stacks, and `# here` what counts as the place."""
    counts = Counter[str]()
    for script in sorted(SCRIPTS.glob("planted/*.py"), key=_ends):
        differences = answer(script, *_ends(script))["differences"]
        marked = _marked(script.read_text())
        places = [place for each in differences for place in (each, *each["known"])]
        facts = {
            "planted": True,
            "found": bool(differences),
            "with the place": any(place["line"] in marked for place in places),
            "with the entry": any(place.get("slug") == script.stem for place in places),
        }
        counts.update(name for name, holds in facts.items() if holds)
        if not all(facts.values()):
            row(script.stem, ", ".join(f"not {name}" for name, holds in facts.items() if not holds))
    row("Silent changes of the catalogue", _tally(counts))


def kinds(_: int) -> None:
    for script in sorted(SCRIPTS.glob("kinds/*.py")):
        old, new = _ends(script)
        document = answer(script, old, new)
        said = [
            f"{label} ({'confirmed' if _is_confirmed(label, old, new) else 'NOT CONFIRMED'})"
            for label in _labels(document)
        ]
        said.append(f"against itself: {answer(script, old, old)['verdict']}")
        row(f"{script.stem}, {old} to {new}", "; ".join([document["verdict"], *said]))


def resnet(_: int) -> None:
    """The command itself. Its processes run one after another, so the largest is the peak."""
    with scratch() as folder:
        (folder / "train.py").write_bytes((SCRIPTS / "resnet50.py").read_bytes())
        words = ["compare", "--from", "2.15", "--to", "2.22", "--format", "json", "--", "train.py"]
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        command = [sys.executable, "-m", "tfrepro", *words]
        done = subprocess.run(command, cwd=folder, capture_output=True)
        wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    said = [
        f"{each}, confirmed: {_is_confirmed(each, *MOVES[0])}"
        for each in _labels(json.loads(done.stdout))
    ]
    cost = f"{wall:.0f} s, {used:.0f} s of processor time, {after.ru_maxrss / 1e6:.1f} GB"
    row("ResNet50, 2.15 to 2.22", "; ".join([cost, *said]))


def _ends(script: Path) -> list[str]:
    return (ast.get_docstring(ast.parse(script.read_text())) or "").split()


def _marked(source: str) -> set[int]:
    marks = [n for n, line in enumerate(source.splitlines(), 1) if line.endswith("# here")]
    spans = [
        range(node.lineno, node.end_lineno + 1)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.stmt)
    ]
    return {line for mark in marks for line in min((s for s in spans if mark in s), key=len)}


if __name__ == "__main__":
    groups = {each.__name__: each for each in (resnet, ordinary, tolerance, itself, planted, kinds)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.comparing")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(groups))
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    print("| Work | Measured |\n|---|---|")
    with RUNNER:
        for name in options.groups or groups:
            groups[name](options.runs)
