"""Files with a package on each line: requirements, and what `pip list` and `conda list` print."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from tfrepro.stacks.files.demand import Demand, Source
from tfrepro.stacks.reading import FileLine

_COMMENT = re.compile(r"(^|\s)#.*")
_INCLUDE = re.compile(r"(?:-[rc]\s*|--(?:requirement|constraint)[\s=]+)(.+)")
_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*+)\s*+(?:\[([^\]]*)\])?\s*+(.*)")
_ARCHIVE = re.compile(r"([A-Za-z][\w.-]*?)-(\d[^-]*?)(?:-.+\.(?:whl|conda|tar\.bz2)|\.tar\.gz)")
_LISTED = re.compile(r"\(?(\d[\w.!+]*)\)?(\s.*)?")
_CONDA_VERSION = re.compile(r"(?:^|(?<=[,|]))=?(\d[\w.]*?)(\.?\*)?(?=$|[,|])")
_PYTHON_NOTE = re.compile(r"# python: (\d[\d.]*)")


def read_lines(source: Source) -> Iterator[Demand | str]:
    """Each demand, and the name of each file that is included."""
    for number, text in _logical_lines(source):
        line = source.line(number)
        if note := _PYTHON_NOTE.fullmatch(text):
            yield python(note[1], line)
        elif found := read_line(text, line):
            yield found


def read_line(text: str, line: FileLine) -> Demand | str | None:
    text = _COMMENT.sub("", text).strip()
    if include := _INCLUDE.fullmatch(text):
        return include[1].strip("\"'")
    return requirement(text.partition(" --")[0], line)


def requirement(text: str, origin: FileLine | tuple[Source, str]) -> Demand | None:
    text, _, marker = (part.strip() for part in text.partition(";"))
    file = unquote(re.split(r"[/\\]", text.partition("#")[0])[-1])
    archive = _ARCHIVE.fullmatch(file) if len(file) < 256 else None
    named = _REQUIREMENT.fullmatch(text)
    if archive and not (named and named[3].startswith("@")):
        return Demand(archive[1], f"=={archive[2]}", origin, marker, on_index=False)
    if not named or named[3].startswith((":", "/", "\\", "+")):
        return None
    name, extras, rest = named.groups("")
    on_index = False
    if rest.startswith("@"):
        versions = f"=={archive[2]}" if archive else ""
    elif listed := _LISTED.fullmatch(rest):
        versions = f"=={listed[1]}"
        on_index = not listed[2] or "pypi" in listed[2]  # a further column is a folder or a build
    elif re.match(r"=\s*\d", rest):
        versions = conda_range(rest)
    else:
        versions, on_index = rest.strip("()"), True
    return Demand(name, versions, origin, marker, extras, on_index=on_index)


def python(version: str, origin: FileLine | tuple[Source, str]) -> Demand:
    return Demand("python", conda_range(version), origin)


def conda_range(text: str) -> str:
    """To conda, `=2.2` is any 2.2, and a build's name may follow the version."""
    text = re.sub(r"(?<=[<>=!,|])\s+|\s+(?=[<>!,|])", "", text.strip())
    text = re.split(r"(?<=[\w*])[=\s]", text)[0]
    return "" if text in ("*", "=*") else _CONDA_VERSION.sub(_conda_version, text)


def _conda_version(match: re.Match[str]) -> str:
    whole = match[1].count(".") >= 2
    return f"=={match[1]}" if whole else f"=={match[1]}.*"


def _logical_lines(source: Source) -> Iterator[tuple[int, str]]:
    pieces: list[str] = []
    for number, text in enumerate([*source.lines, ""], 1):
        text = text.rstrip()
        pieces.append(text.removesuffix("\\"))
        if not text.endswith("\\") or text.lstrip().startswith("#"):
            if joined := " ".join("".join(pieces).split()):
                yield number - len(pieces) + 1, joined
            pieces = []
