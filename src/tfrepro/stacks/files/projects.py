"""What a project declares: pyproject.toml, with Poetry's tables, and Pipfile."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from packaging.utils import canonicalize_name

from tfrepro.stacks.files.demand import Demand, Found, Include, Source
from tfrepro.stacks.files.requirements import python, requirement
from tfrepro.stacks.reading import Index

Table = Mapping[str, Any]

ELSEWHERE = frozenset(
    ("git", "vcs", "path", "file", "directory", "archive", "url", "editable", "virtual")
)
"""The keys with which a package is said to come from somewhere other than an index."""

_POETRY_CLAUSE = re.compile(r"(\^|~=|~|[<>=!]=?=?)?\s*(\d[\w.+*]*)")


def read_pyproject(source: Source, document: Table) -> Iterator[Found]:
    project, tool = document.get("project", {}), document.get("tool", {})
    if wanted := project.get("requires-python"):
        yield Demand("python", wanted, source.find("requires-python", wanted))
    uv = tool.get("uv", {})
    named = [
        *uv.get("index", []),
        *(each for name in ("poetry", "pdm") for each in tool.get(name, {}).get("source", [])),
    ]
    urls = [
        *(each.get("url") for each in named),
        uv.get("index-url"),
        *uv.get("extra-index-url", []),
    ]
    yield from (Index(url, source.mention(url)) for url in urls if url)
    elsewhere = {
        canonicalize_name(name)
        for name, origin in uv.get("sources", {}).items()
        if any("index" not in each for each in (origin if isinstance(origin, list) else [origin]))
    }
    groups = [*project.get("optional-dependencies", {}).values()]
    groups += document.get("dependency-groups", {}).values()
    for group in (project.get("dependencies", []), *groups):
        for text in group:
            if isinstance(text, str) and (demand := requirement(text, (source, text))):
                optional = group is not project.get("dependencies")
                on_index = demand.on_index and demand.package not in elsewhere
                yield replace(demand, optional=optional, on_index=on_index)

    files = tool.get("setuptools", {}).get("dynamic", {}).get("dependencies", {}).get("file", [])
    yield from map(Include, [files] if isinstance(files, str) else files)

    poetry = tool.get("poetry", {})
    yield from _poetry_table(source, poetry.get("dependencies", {}))
    tables = [group.get("dependencies", {}) for group in poetry.get("group", {}).values()]
    for table in (poetry.get("dev-dependencies", {}), *tables):
        yield from (replace(demand, optional=True) for demand in _poetry_table(source, table))


def read_pipfile(source: Source, document: Table) -> Iterator[Found]:
    """Also reads Pipfile.lock, which has the same tables under other names."""
    requires = document.get("_meta", document).get("requires", {})
    for index in document.get("_meta", {}).get("sources") or document.get("source", []):
        yield Index(os.path.expandvars(index["url"]), source.mention(index["url"]))
    for key in ("python_version", "python_full_version"):
        if key in requires:
            yield python(requires[key], source.find(key, requires[key]))
    for table in ("packages", "default", "dev-packages", "develop"):
        for name, entry in document.get(table, {}).items():
            details = {"version": entry} if isinstance(entry, str) else entry
            version = details.get("version", "*")
            markers = [details.get("markers")]
            keys = ("sys_platform", "platform_system", "platform_machine", "python_version")
            markers += [f"{key} {details[key]}" for key in keys if key in details]
            yield Demand(
                name,
                f"=={version}" if version[:1].isdigit() else version.lstrip("*"),
                (source, version),
                _all_of(markers),
                ",".join(details.get("extras", [])),
                optional=table.startswith("dev"),
                on_index=details.keys().isdisjoint(ELSEWHERE),
            )


def poetry_range(text: str) -> str:
    options = (_POETRY_CLAUSE.findall(option) for option in re.split(r"\|\|?", text))
    return "|".join(",".join(_poetry_clause(*clause) for clause in each) for each in options)


def _poetry_clause(operator: str, version: str) -> str:
    if operator not in ("^", "~"):
        return f"{operator if operator not in ('', '=') else '=='}{version}"
    parts = version.split(".")
    fixed = 2 if operator == "~" or parts[0] == "0" else 1
    return f">={version},=={'.'.join(parts[:fixed])}.*"


def _poetry_table(source: Source, table: Table) -> Iterator[Demand]:
    for name, entry in table.items():
        for option in entry if isinstance(entry, list) else [entry]:
            details = {"version": option} if isinstance(option, str) else option
            markers = [details.get("markers")]
            if "platform" in details:
                markers.append(f"sys_platform == '{details['platform']}'")
            if "python" in details:
                markers.append(_python_marker(poetry_range(details["python"])))
            value = details.get("version") or details.get("url") or details.get("path") or "*"
            archive = (
                None if "version" in details else requirement(f"{name} @ {value}", (source, ""))
            )
            versions = archive.versions if archive else poetry_range(value)
            extras = ",".join(details.get("extras", []))
            yield Demand(
                name,
                versions,
                (source, value),
                _all_of(markers),
                extras,
                on_index=ELSEWHERE.isdisjoint(details),
            )


def _python_marker(versions: str) -> str:
    marker = re.sub(r"([<>=!~]+)([^,|]+)", r"python_version \1 '\2'", versions)
    return marker.replace(",", " and ").replace("|", " or ")


def _all_of(markers: list[str | None]) -> str:
    return " and ".join(f"({marker})" for marker in markers if marker)
