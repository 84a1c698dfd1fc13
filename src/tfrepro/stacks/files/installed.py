"""A virtual or conda environment's folder. Nothing in it is run."""

import re
from collections.abc import Iterator
from pathlib import Path

from tfrepro.errors import BadInput
from tfrepro.stacks.files.demand import Demand, Source
from tfrepro.stacks.files.requirements import python
from tfrepro.stacks.reading import FileLine
from tfrepro.text import read_text

_METADATA = re.compile(r"(.+?)-(\d[^-]*)(?:-py[\d.]+.*)?\.(?:dist|egg)-info")
_CONFIGURED = re.compile(r"version(?:_info)?\s*=\s*(\d+\.\d+(?:\.\d+)?)")
_PROJECT_FILES = (
    "*.lock",
    "pylock*.toml",
    "requirements*.txt",
    "environment.y*ml",
    "pyproject.toml",
)


def site_packages(folder: Path) -> list[Path]:
    return [*folder.glob("lib/python*/site-packages"), *folder.glob("Lib/site-packages")]


def read_folder(folder: Path) -> Iterator[Demand]:
    places = site_packages(folder)
    if not places:
        files = [path for pattern in (*_PROJECT_FILES, ".venv") for path in folder.glob(pattern)]
        hint = f"; did you mean {files[0]}?" if files else ""
        raise BadInput(f"{folder} is a folder, but no environment: it has no site-packages{hint}")
    packages = places[0].resolve()  # conda links python3.1 to python3.10
    yield from _python(folder, packages)
    for path in sorted(packages.glob("*-info")):
        if found := _METADATA.fullmatch(path.name):
            line, direct = FileLine(str(folder), 0, path.name), (path / "direct_url.json").exists()
            conda = (folder / "conda-meta").exists()
            yield Demand(found[1], f"=={found[2]}", line, on_index=not direct, by_conda=conda)


def _python(folder: Path, packages: Path) -> Iterator[Demand]:
    settings = folder / "pyvenv.cfg"
    if settings.is_file():
        source = Source(settings, read_text(settings, 1))
        for number, text in enumerate(source.lines, 1):
            if found := _CONFIGURED.match(text):
                yield python(found[1], source.line(number))
                return
    for path in folder.glob("conda-meta/python-[0-9]*.json"):
        yield python(path.name.split("-")[1], FileLine(str(path.parent), 0, path.name))
        return
    if found := re.fullmatch(r"python(\d+\.\d+)", packages.parent.name):
        yield python(found[1], FileLine(str(folder), 0, f"lib/{found[0]}"))
