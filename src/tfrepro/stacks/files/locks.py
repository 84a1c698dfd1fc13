"""Locks that list packages in TOML: uv.lock, poetry.lock, pdm.lock and pylock.toml."""

from collections.abc import Iterator

from tfrepro.stacks.files.demand import Demand, Found, Source
from tfrepro.stacks.files.projects import ELSEWHERE, Table, poetry_range
from tfrepro.stacks.reading import Index

# A lock may keep a marker on the edge that leads to a package, and not on the package.
_ONLY_ON = {
    "tensorflow-intel": "sys_platform == 'win32'",
    "tensorflow-macos": "sys_platform == 'darwin'",
    "tensorflow-aarch64": "platform_machine == 'aarch64'",
    "tensorflow-cpu-aws": "platform_machine == 'aarch64'",
}


def read_lock_tables(source: Source, document: Table) -> Iterator[Found]:
    metadata = document.get("metadata", {})
    if wanted := document.get("requires-python"):
        yield Demand("python", wanted, source.find("requires-python", wanted))
    elif wanted := metadata.get("python-versions"):
        yield Demand("python", poetry_range(wanted), source.find("python-versions", wanted))
    packages = document.get("package") or document.get("packages", [])
    for url in dict.fromkeys(filter(None, map(_index, packages))):
        yield Index(url, source.mention(url))
    for package in packages:
        name, version = package["name"], package.get("version")
        if version and not _is_this_project(package):
            marker = _marker(package) or _ONLY_ON.get(name, "")
            extras = ",".join(package.get("optional-dependencies", {}))  # uv lists those in use
            origin = (source, version)
            yield Demand(name, f"=={version}", origin, marker, extras, on_index=_on_index(package))


def _index(package: Table) -> str:
    source = package.get("source", {})
    poetrys = source.get("url") if source.get("type") == "legacy" else None
    return str(package.get("index") or source.get("registry") or poetrys or "")


def _is_this_project(package: Table) -> bool:
    source = package.get("source", {})
    return "." in (
        source.get("editable"),
        source.get("virtual"),
        package.get("directory", {}).get("path"),
    )


def _on_index(package: Table) -> bool:
    source = package.get("source", {})
    keys = [*package, *([source["type"]] if "type" in source else source)]
    return ELSEWHERE.isdisjoint(keys) and "editable_project_location" not in package


def _marker(package: Table) -> str:
    found = package.get("marker") or package.get("markers") or package.get("resolution-markers", [])
    if isinstance(found, str):
        return found
    by_group_or_fork = found.values() if isinstance(found, dict) else found
    return " or ".join(f"({marker})" for marker in by_group_or_fork)
