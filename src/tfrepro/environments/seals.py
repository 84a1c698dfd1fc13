"""Telling whether an installation is still as it was built.

Environments share files with each other and with uv's cache, so one edit can reach many of them.
"""

import base64
import csv
import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from packaging.utils import canonicalize_name

from tfrepro.environments.slimming import LARGE_BYTES, is_header, is_shared
from tfrepro.storage import fingerprint, write_atomically

_SEAL = "tfrepro.seal"
_NOT_CODE = re.compile(r"\.\.|[^/]+\.(dist-info|data)/")
"""Programs and metadata, which some old wheels list wrongly."""
LOCK_FILE = "lock.txt"
"""In an environment's folder: the lock that was installed there."""


def seal(prefix: Path) -> None:
    write_atomically(prefix / _SEAL, _state(prefix))


def is_intact(slot: Path) -> bool:
    """One that has no seal is checked against its wheels' lists of files, and then sealed."""
    try:
        return (slot / _SEAL).read_text(errors="replace") == _state(slot)
    except FileNotFoundError:
        published = slot.lstat().st_mtime
        edited = any(each.st_mtime > published for _, each in _files(slot))
        if edited or _lacks_a_package(slot) or altered_packages(slot):
            return False
        seal(slot)
        return True


def altered_packages(prefix: Path, checked: Path | None = None) -> set[str]:
    """The packages that lack a file of their wheel, or have it with other content.

    Those that were linked from `checked`, an intact environment, are not read again.
    """
    owners: dict[str, dict[str, str]] = defaultdict(dict)  # two wheels may bring the same file
    for record in prefix.glob("lib/python*/site-packages/*.dist-info/RECORD"):
        if (record.parent / "INSTALLER").read_text().strip() == "conda":
            continue
        if checked and is_shared(record, [checked / record.relative_to(prefix)]):
            continue
        for name, digest, _ in filter(None, csv.reader(record.read_text().splitlines())):
            if not _NOT_CODE.match(name) and not is_header(name):
                path = f"{record.parents[1]}/{name}"
                owners[path][digest.rstrip("=")] = record.parent.name.partition("-")[0]
    return {
        package
        for path, expected in owners.items()
        if not path.endswith(".pyc") and not _has_content(Path(path), expected)
        for package in expected.values()
    }


def _lacks_a_package(prefix: Path) -> bool:
    lock = prefix / LOCK_FILE
    locked = re.findall(r"(?m)^([\w.-]+)==", lock.read_text()) if lock.exists() else []
    listed = prefix.glob("lib/python*/site-packages/*-info")
    return not {canonicalize_name(path.name.partition("-")[0]) for path in listed} >= set(locked)


def _has_content(path: Path, digests: dict[str, str]) -> bool:
    try:
        if (path.stat().st_size >= LARGE_BYTES and path.suffix != ".py") or "" in digests:
            return True  # slimming changes these, or the wheel gives no digest
        digest = base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest())
    except OSError:
        return False
    return f"sha256={digest.decode().rstrip('=')}" in digests


def _state(prefix: Path) -> str:
    """Whole seconds, since that is all that some archives of a cache keep."""
    lines = (f"{name} {each.st_size} {int(each.st_mtime)}" for name, each in _files(prefix))
    return fingerprint(os.fsencode("\n".join(sorted(lines))))


def _files(prefix: Path) -> Iterator[tuple[str, os.stat_result]]:
    """All but the bytecode, which Python writes as it goes."""
    folders = [str(prefix / "lib")]
    start = len(folders[0])
    for folder in folders:
        try:
            for entry in list(os.scandir(folder)):
                if entry.is_dir(follow_symlinks=False):
                    folders += [entry.path] if entry.name != "__pycache__" else []
                elif not entry.name.endswith(".pyc") and not entry.is_symlink():
                    yield entry.path[start:], entry.stat()
        except FileNotFoundError:
            continue
