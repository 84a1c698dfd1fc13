"""`python -m benchmarks.census_packages`: are the census's findings in real packages right?

The packages are unpacked and read. None of their code is run.
"""

import argparse
import subprocess
import sys
import zipfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from benchmarks.plain_uses import uses
from benchmarks.truth import ask, gate, share
from tfrepro.storage import cache

_OLD = ("tf1.15.5-py3.7", "tf2.15.1-py3.11")
_STANDALONE = ("tf1.14.0-keras2.2.5-py3.7", "tf2.15.1-py3.11")
_NEW = ("tf2.15.1-py3.11", "tf2.22.1-py3.13")
PACKAGES = {
    "dm-sonnet==1.36": _OLD,
    "luminoth==0.2.3": _OLD,
    "tensorflow-gan==2.0.0": _OLD,
    "tensorlayer==1.11.1": _OLD,
    "tensorrec==0.26.2": _OLD,
    "keras-vggface==0.6": _STANDALONE,
    "deepctr==0.9.3": _NEW,
    "kapre==0.3.7": _NEW,
    "keras-ocr==0.9.3": _NEW,
    "keras-unet-collection==0.1.13": _NEW,
    "larq==0.14.0": _NEW,
    "spektral==1.3.1": _NEW,
    "tensorflow-ranking==0.5.5": _NEW,
    "tensorflow-recommenders==0.7.3": _NEW,
    "tfimm==0.2.14": _NEW,
}


def unpacked(pin: str, parent: Path) -> Path:
    folder = parent / pin.replace("-", "_").replace("==", "-")
    if not folder.exists():
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        options = ["--only-binary", ":all:", "--ignore-requires-python", "--dest", str(parent)]
        subprocess.run([*download, *options, pin], check=True)
        with zipfile.ZipFile(next(parent.glob(f"{folder.name}-*.whl"))) as wheel:
            wheel.extractall(folder)
    return folder


def tried(move: tuple[str, str], questions: set[tuple[str, str, str]]) -> dict[Any, Any]:
    """What happens on the source and on the target, by (what, name, detail)."""
    ordered = sorted(questions)
    asked = [dict(zip(("what", "name", "detail"), each, strict=True)) for each in ordered]
    answers = zip(*(ask(stack, "probe.py", asked) for stack in move), strict=True)
    return dict(zip(ordered, answers, strict=True))


def question(finding: dict[str, Any]) -> tuple[str, str, str]:
    return finding["api"]["what"], finding["api"]["name"], finding["api"]["detail"] or ""


def is_confirmed(what: str, before: str, after: str) -> bool:
    if before.startswith("?") or after.startswith("?"):
        return False
    if what in ("default", "moved"):
        return before != after and "Error: " not in before + after
    if what == "raises":  # made-up arguments may fail on the source too, but in another way
        return after not in ("", before)
    return not before and bool(after)


def plain_uses(folder: Path) -> list[tuple[str, Any]]:
    files = sorted(folder.rglob("*.py"))
    return [(f.relative_to(folder).as_posix(), u) for f in files for u in uses(f.read_bytes())]


def measure(move: tuple[str, str], folders: dict[str, Path], details: list[str]) -> Counter[Any]:
    """Counts by package and by `findings`, `confirmed`, `failing`, `reported` or `guarded`."""
    plain = {pin: plain_uses(folder) for pin, folder in folders.items()}
    statements = {s for each in plain.values() for _, u in each for s in (u.statement, u.after)}
    ran = tried(move, {("statement", statement, "") for statement in statements})
    reports = {pin: gate(*move, folder) for pin, folder in folders.items()}
    found = {pin: [f for f in r["findings"] if f.get("api")] for pin, r in reports.items()}
    seen = tried(move, {question(finding) for each in found.values() for finding in each})
    counts: Counter[Any] = Counter()
    for pin, report in reports.items():
        for finding in found[pin]:
            asked = question(finding)
            right = is_confirmed(asked[0], *seen[asked])
            counts.update([(pin, "findings"), *[(pin, "confirmed")] * right])
            label, place = (
                "confirmed" if right else "unconfirmed",
                "{path}:{line}".format(**finding),
            )
            details.append("\t".join([label, *asked, pin, place, finding["code"], *seen[asked]]))
        listed = defaultdict(set)
        for key in ("findings", "guarded"):
            for finding in report[key]:
                listed[key, finding["path"]].add(finding["line"])
        for path, use in plain[pin]:
            before, after = ran["statement", use.statement, ""]
            if before or not after or ran["statement", use.after, ""][1]:
                continue  # where an import fails, it is the use to report
            counts[pin, "failing"] += 1
            if listed["findings", path].intersection(use.lines):
                counts[pin, "reported"] += 1
            elif listed["guarded", path].intersection(use.lines):
                counts[pin, "guarded"] += 1
            else:
                details.append(f"missed\t{use.statement}\t{pin}\t{path}:{use.lines[0]}\t{after}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="keep the packages here")
    parser.add_argument("--details", type=Path, help="write each finding and each miss here")
    options, details, counts = parser.parse_args(), [], Counter()
    parent = options.folder or cache("benchmarks") / "packages"
    for move in dict.fromkeys(PACKAGES.values()):
        folders = {pin: unpacked(pin, parent) for pin, own in PACKAGES.items() if own == move}
        counts += measure(move, folders, details)
    for (_, key), count in list(counts.items()):
        counts["All", key] += count
    print("| Package | Findings confirmed | Failing uses reported | Listed as guarded |")
    print("|---|---|---|---|")
    for pin in [*PACKAGES, "All"]:
        print(
            f"| {pin} | {share(counts[pin, 'confirmed'], counts[pin, 'findings'])}"
            f" | {share(counts[pin, 'reported'], counts[pin, 'failing'])}"
            f" | {counts[pin, 'guarded']} |"
        )
    if options.details:
        options.details.write_text("\n".join(details) + "\n")


if __name__ == "__main__":
    main()
