"""The paths inside a command's argument, however it is written: `-o/x`, `a=/x,/y`, JSON."""
# ruff: noqa: PTH120  (unlike pathlib, os.path takes any text)

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

_BETWEEN = r"""\s=:,;"'()\[\]{}@<>|"""
_START = re.compile(rf"(?:^|(?<=^-[A-Za-z])|(?<=[{_BETWEEN}])|(?<=file://))(?=[^{_BETWEEN}])")
_END = re.compile(rf"[{_BETWEEN}]|$")
_LONGEST_PATH = 4096
_MOST_ENDS = 20


class Mention(NamedTuple):
    start: int
    path: str
    """As it is written. It need not exist."""


def mentions(word: str) -> Iterator[Mention]:
    """A name may hold a comma or a space, so each path ends where the most of it exists."""
    done = 0
    for start in (found.start() for found in _START.finditer(word)):
        if start < done or word.startswith("//", start):
            continue
        ends = [end.start() for end in _END.finditer(word[: start + _LONGEST_PATH], start + 1)]
        paths = (word[start:end] for end in [*ends[:_MOST_ENDS], *ends[-1:]])
        path = max(paths, key=lambda each: len(existing_part(each)))
        if existing := existing_part(path).rstrip("/"):
            done = start + len(existing)
            yield Mention(start, path)


def existing_part(path: str) -> str:
    while path.strip("/") and not os.path.lexists(path):
        path = os.path.dirname(path)
    return path
