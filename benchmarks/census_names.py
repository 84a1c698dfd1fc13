"""`python -m benchmarks.census_names`: does the gate report the names that really vanish?"""

import argparse
from pathlib import Path

from benchmarks.truth import ask, errors, gate, share
from tfrepro.scratch import scratch

MOVES = [
    ("tf1.15.5-py3.7", "tf2.15.1-py3.11"),
    ("tf2.10.1-py3.9", "tf2.15.1-py3.11"),
    ("tf2.15.1-py3.11", "tf2.22.1-py3.13"),
    ("tf2.22.1-py3.13", "tf2.15.1-py3.11"),
    ("tf1.12.3-py3.6", "tf1.15.5-py3.7"),
    ("tf2.16.2-py3.11", "tf2.22.1-py3.13"),
    ("tf2.0.4-keras2.3.1-py3.7", "tf2.6.5-py3.9"),
    ("tf2.4.4-py3.7", "tf2.10.1-py3.9"),
    ("tf2.13.1-py3.11", "tf2.18.1-py3.11"),
    ("tf2.15.1-py3.11", "tf2.19.1-tfkeras2.19.0-py3.11"),
]
_ROOTS = ("tensorflow", "keras", "numpy")
_NAMES_IN_A_FILE = 200


def write_names(folder: Path, names: list[str]) -> dict[tuple[str, int], str]:
    """One name to a line, after the import of its package. Returns them by file and line."""
    places = {}
    for root in _ROOTS:
        own = [name for name in names if name.partition(".")[0] == root]
        for start in range(0, len(own), _NAMES_IN_A_FILE):
            file, part = f"{root}_{start}.py", own[start : start + _NAMES_IN_A_FILE]
            (folder / file).write_text("\n".join([f"import {root}", *part, ""]))
            places |= {(file, line): name for line, name in enumerate(part, start=2)}
    return places


def flags(source: str, target: str, lines: list[str]) -> dict[str, set[str]]:
    """The lines that the gate reports, by what it knows them from."""
    flagged: dict[str, set[str]] = {"census": set(), "raises": set(), "catalogue": set()}
    with scratch() as folder:
        places = write_names(folder, lines)
        for finding in gate(source, target, folder)["findings"]:
            if line := places.get((finding["path"], finding["line"])):
                what = (finding.get("api") or {}).get("what")
                by = "catalogue" if what is None else "raises" if what == "raises" else "census"
                flagged[by].add(line)
    return flagged


def measure(source: str, target: str) -> dict[str, set[str]]:
    walked = [name for root in _ROOTS for name in ask(source, "walk.py", [root])]
    names = [name for name, error in errors(source, walked).items() if not error]
    failing = {name for name, error in errors(target, names).items() if error}
    flagged = flags(source, target, names)
    called = flags(source, target, [f"{name}()" for name in names if name not in failing])
    raising = sorted({name.removesuffix("()") for name in called["raises"]})
    calls = [{"name": name, "what": "raises"} for name in raising]
    before, after = (ask(stack, "probe.py", calls) for stack in (source, target))
    return {
        "names": set(names),
        "failing": failing,
        "missed": failing.difference(*flagged.values()),
        "false flags": (flagged["census"] | flagged["raises"]) - failing,
        "said to raise": set(raising),
        "not seen to raise": {
            name for name, old, new in zip(raising, before, after, strict=True) if new in ("", old)
        },
        "catalogue": flagged["catalogue"] - failing,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--details", type=Path, help="write the names behind the figures here")
    options, details = parser.parse_args(), []
    print("| From | To | Names | Failing names reported | False flags | Raise | Catalogue |")
    print("|---|---|---|---|---|---|---|")
    for source, target in MOVES:
        found = measure(source, target)
        count = {key: len(names) for key, names in found.items()}
        raising = count["said to raise"]
        print(
            f"| {source} | {target} | {count['names']:,}"
            f" | {share(count['failing'] - count['missed'], count['failing'])}"
            f" | {count['false flags']} | {raising - count['not seen to raise']} of {raising}"
            f" | {count['catalogue']} |",
            flush=True,
        )
        for key in ("missed", "false flags", "not seen to raise", "catalogue"):
            details += [f"{source}\t{target}\t{key}\t{name}\n" for name in sorted(found[key])]
    if options.details:
        options.details.write_text("".join(details))


if __name__ == "__main__":
    main()
