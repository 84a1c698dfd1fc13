"""Which Pythons and platforms each release has wheels for, as the index said when it was stored."""

from datetime import date
from pathlib import Path

import msgspec
from packaging.tags import Tag

from tfrepro.storage import write_atomically

PROJECTS = (
    *("tensorflow", "tensorflow-cpu", "tensorflow-gpu", "tensorflow-macos", "tensorflow-intel"),
    *("tensorflow-metal", "tensorflow-addons", "tensorflow-text", "tensorflow-io"),
    *("tensorflow-io-gcs-filesystem", "keras", "tf-keras"),
)
_SYSTEMS = {"linux": "Linux", "win": "Windows", "macosx": "macOS"}
_MACHINES = {
    "x86_64": "x86-64",
    "amd64": "x86-64",
    "intel": "x86-64",
    "aarch64": "Arm",
    "arm64": "Arm",
}

Platforms = dict[str, str]
"""The Pythons, as `3.9 3.10`, by a platform such as `Linux x86-64`."""


class Wheels(msgspec.Struct):
    as_of: str = ""
    projects: dict[str, dict[str, Platforms]] = {}
    """By project, and then by release, oldest first."""


def read_wheels(folder: Path) -> Wheels:
    path = folder / "wheels.json"
    return msgspec.json.decode(path.read_bytes(), type=Wheels) if path.exists() else Wheels()


def update_wheels(folder: Path) -> None:
    from tfrepro.locking import index  # slow to import

    projects: dict[str, dict[str, Platforms]] = {}
    for project in PROJECTS:
        for version, tags in sorted(index.wheel_tags(project).items()):
            pythons: dict[str, set[str]] = {}
            for tag in tags:
                pythons.setdefault(_platform(tag), set()).add(_python(tag))
            projects.setdefault(project, {})[str(version)] = {
                platform: " ".join(sorted(each, key=lambda python: (len(python), python)))
                for platform, each in sorted(pythons.items())
            }
    if projects != read_wheels(folder).projects:
        data = msgspec.json.encode(Wheels(date.today().isoformat(), projects))
        write_atomically(folder / "wheels.json", msgspec.json.format(data, indent=1) + b"\n")


def _platform(tag: Tag) -> str:
    system = next((name for key, name in _SYSTEMS.items() if key in tag.platform), "any platform")
    machine = next((name for key, name in _MACHINES.items() if tag.platform.endswith(key)), "")
    return f"{system} {machine}".strip()


def _python(tag: Tag) -> str:
    digits = tag.interpreter[2:]
    return ".".join(filter(None, (digits[:1], digits[1:])))
