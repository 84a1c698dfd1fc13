"""Files with a package on each line: requirements, and what `pip list` and `conda list` print."""

import os
import re
from collections.abc import Iterator
from urllib.parse import unquote

from tfrepro.errors import BadInput
from tfrepro.stacks.files.demand import Demand, Found, Include, Source
from tfrepro.stacks.reading import FileLine, Index

_COMMENT = re.compile(r"(^|\s)#.*")
_INCLUDE = re.compile(r"(?:-([rc])\s*|--(requirement|constraint)[\s=]+)(.+)")
_INDEX = re.compile(r"(?:-[if]\s*|--(?:(?:extra-)?index-url|find-links)[\s=]+)(\S+).*")
_EDITABLE = re.compile(r"(?:-e\s*|--editable[\s=]+)")
_EGG = re.compile(r"[#&]egg=([A-Za-z0-9][\w.-]*)")
_THIS_PROJECT = re.compile(r"(file:)?\./?(\[.*\])?")
_LOCATION = re.compile(r"[.~/\\]|[\w+.-]+[:/\\]")
_BUILT_BY_CONDA = re.compile(r"file:.*(/work$|/work/|conda)")
"""What `pip freeze` gives as the origin of conda's packages."""
_VARIABLE = re.compile(r"\$\{([A-Z0-9_]+)\}")
_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*+)\s*+(?:\[([^\]]*)\])?\s*+(.*)")
_ARCHIVE = re.compile(r"([A-Za-z][\w.-]*?)-(\d[^-]*?)(?:-.+\.(?:whl|conda|tar\.bz2)|\.tar\.gz)")
_LISTED = re.compile(r"\(?(\d[\w.!+]*)\)?(\s.*)?")
_CONDA_VERSION = re.compile(r"(?:^|(?<=[,|]))=?(\d[\w.]*?)(\.?\*)?(?=$|[,|])")
_PYTHON_NOTE = re.compile(r"# python: (\d[\d.]*)")


def read_lines(source: Source) -> Iterator[Found]:
    for number, text in _logical_lines(source):
        line = source.line(number)
        if note := _PYTHON_NOTE.fullmatch(text):
            yield python(note[1], line)
        elif found := read_line(text, line):
            yield found


def read_line(text: str, line: FileLine) -> Found | None:
    """As pip does, this puts in `${NAME}` where that variable is set. `line` keeps the name."""
    text = _COMMENT.sub("", text).strip()
    text = _VARIABLE.sub(lambda variable: os.environ.get(variable[1], variable[0]), text)
    if include := _INCLUDE.fullmatch(text):
        if "://" in include[3]:
            raise BadInput(f"{line}: a file at a URL is not fetched; download it and include that")
        return Include(include[3].strip("\"'"), (include[1] or include[2]).startswith("c"))
    if index := _INDEX.fullmatch(text):
        return Index(index[1].strip("\"'"), line)
    if editable := _EDITABLE.match(text):
        text = text[editable.end() :]
    text = text.partition(" --")[0]
    if _THIS_PROJECT.fullmatch(text):
        return None  # the command runs in a copy of it
    if (found := requirement(text, line)) or not _LOCATION.match(text):
        return found
    egg = _EGG.search(text)
    return Demand(egg[1] if egg else "", "", line, on_index=False)


def requirement(text: str, origin: FileLine | tuple[Source, str]) -> Demand | None:
    text, _, marker = (part.strip() for part in text.partition(";"))
    file = unquote(re.split(r"[/\\]", re.split("[#?]", text)[0])[-1])
    archive = _ARCHIVE.fullmatch(file) if len(file) < 256 else None
    named = _REQUIREMENT.fullmatch(text)
    if archive and not (named and named[3].startswith("@")):
        conda = file.endswith((".conda", ".tar.bz2"))
        return Demand(archive[1], f"=={archive[2]}", origin, marker, on_index=False, by_conda=conda)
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
    conda = not on_index and ("/" not in rest or bool(_BUILT_BY_CONDA.search(rest)))
    return Demand(name, versions, origin, marker, extras, on_index=on_index, by_conda=conda)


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
