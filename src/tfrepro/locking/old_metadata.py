"""Wheels whose requirements pip once took and uv refuses, such as pandas's `pytz (>=2011k)`."""

import json
import re
from importlib.metadata import distributions

from packaging.requirements import InvalidRequirement, Requirement

from tfrepro.environments import interpreters
from tfrepro.environments.installers import Uninstallable, uv_install
from tfrepro.scratch import scratch

_PASSED_OVER = re.compile(
    r"(?m)^(?:WARN `|hint: The structure of `)([\w.-]+)(?:==|` \(v)([\w.!+]+)"
    r"(?:` has invalid metadata|\) was invalid)"
)
"""The second form is uv's for a wheel in a folder."""
_NAME = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(\[[^\]]*\])?")
_CLAUSE = re.compile(r"([<>=!~]=|[<>])\s*v?(\d+(?:\.\d+)*)")

_tables: dict[tuple[str, str], str] = {}
"""By release: uv's `dependency-metadata` for it, or nothing if it has no wheel to read."""


def uv_tables() -> str:
    return "".join(_tables.values())


def learn(log: str, python: str) -> bool:
    """Read the first wheel of each package that uv's log passes over. False if there is none."""
    learned = set()
    for name, version in _PASSED_OVER.findall(log):
        if name not in learned and (name, version) not in _tables:
            _tables[name, version] = _table(name, version, python)
            if _tables[name, version]:
                learned.add(name)
    return bool(learned)


def mended(line: str) -> Requirement | None:
    """A line of Requires-Dist, less whatever in it is not valid today. None if it has no name."""
    name = _NAME.match(line)
    if not name:
        return None
    text, _, marker = line[name.end() :].partition(";")
    # `packaging` takes `===` in a marker, and uv does not.
    marker = f"; {marker.replace('===', '==')}" if marker.strip() else ""
    # `2011k` lies somewhere in 2011, so of all its clauses only a floor can be read safely.
    floors = [f">={version}" for sign, version in _CLAUSE.findall(text) if sign[0] in ">=~"]
    plain = name[0] + ",".join(floors)
    for candidate in (name[0] + text + marker, plain + marker, plain):
        try:
            return Requirement(candidate)
        except InvalidRequirement:
            continue
    return None


def _table(name: str, version: str, python: str) -> str:
    with scratch() as folder:
        where = ("--python", interpreters.shared(python), "--target", folder)
        try:
            # Without dependencies uv has no need to parse them.
            pin = ("--no-deps", "--only-binary=:all:", f"{name}=={version}")
            uv_install({"python": python, name: version}, "install", *where, *pin)
        except Uninstallable:
            return ""
        metadata = next(iter(distributions(path=[str(folder)]))).metadata
    needs = filter(None, map(mended, metadata.get_all("Requires-Dist", [])))
    fields = {
        "name": name,
        "version": version,
        "requires-dist": list(map(str, needs)),
        "provides-extra": metadata.get_all("Provides-Extra", []),
    }
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in fields.items())
    return "".join(["[[dependency-metadata]]\n", *lines])
