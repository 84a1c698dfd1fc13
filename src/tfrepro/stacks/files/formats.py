"""Telling a file's format. Content decides, so a copy or a pipe reads like the original."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from tfrepro.errors import BadInput
from tfrepro.stacks.files.demand import Demand, Found, Source
from tfrepro.stacks.files.installed import read_folder
from tfrepro.stacks.files.locks import read_lock_tables
from tfrepro.stacks.files.projects import read_pipfile, read_pyproject
from tfrepro.stacks.files.requirements import read_lines
from tfrepro.stacks.reading import Index
from tfrepro.text import read_text

MEGABYTES = 20

_JSON = re.compile(r"\s*+\[?\s*+\{")
_TOML = re.compile(r"^[ \t]*+\[\[?[\w.\"-]+\]\]?[ \t]*(#.*)?$", re.MULTILINE)
_CONDA = re.compile(r"^dependencies *:", re.MULTILINE)


def read_demands(path: Path) -> tuple[list[Demand], list[Index]]:
    """What a file asks for, with those that it includes, and the indexes that they name."""
    if path.is_dir():
        return list(read_folder(path)), []
    demands, indexes = list[Demand](), list[Index]()
    queue, seen = [(path, False)], {(path.resolve(), False)}
    for file, constraint in queue:
        text = read_text(file, MEGABYTES, may_be_empty=file is not path)
        for found in _read_file(Source(file, re.sub(r"\r\n?", "\n", text))):
            if isinstance(found, Demand):
                demands.append(replace(found, constraint=True) if constraint else found)
            elif isinstance(found, Index):
                indexes.append(found)
            elif not (included := file.parent / found.path).is_file():
                raise BadInput(f"{file} includes {found.path}, but there is no file {included}")
            elif (included.resolve(), found.constraint) not in seen:
                seen.add((included.resolve(), found.constraint))
                queue.append((included, found.constraint))
    return demands, indexes


def _read_file(source: Source) -> list[Found]:
    path = source.path
    if _CONDA.search(source.text):
        from tfrepro.stacks.files.conda import read_environment  # yaml is slow to import

        return list(read_environment(source))
    is_json = _JSON.match(source.text)
    if not is_json and not _TOML.search(source.text):
        return list(read_lines(source))
    try:
        document = (json.loads if is_json else tomllib.loads)(source.text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: not valid {'JSON' if is_json else 'TOML'}: {error}") from None
    try:
        return list(_read_document(source, document))
    except (AttributeError, KeyError, TypeError):
        raise BadInput(
            f"{path}: its packages are not listed in a form that tfrepro knows"
        ) from None


def _read_document(source: Source, document: Any) -> Iterator[Found]:
    if isinstance(document, list):  # pip list --format json
        return read_lock_tables(source, {"packages": document})
    if isinstance(document.get("package") or document.get("packages"), list):
        return read_lock_tables(source, document)
    if "packages" in document or "default" in document:
        return read_pipfile(source, document)
    return read_pyproject(source, document)
