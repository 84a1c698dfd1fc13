"""Writing a site into a folder that may also hold a user's own files."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from tfrepro.errors import BadInput
from tfrepro.storage import write_atomically

MANIFEST = ".tfrepro-site.json"

_Written = set[tuple[str, str]]
"""The name and the fingerprint of each file that was written."""


def write_folder(folder: Path, files: Iterable[tuple[str, Iterable[str]]]) -> None:
    """Replaces or removes a file only if an earlier call wrote it and it has not changed since.

    Each file is a name and the pieces of its text. All wait on disk until the last is made.
    """
    earlier = _read_manifest(folder)
    with tempfile.TemporaryDirectory() as waiting:
        made = {}
        for number, (name, pieces) in enumerate(files):
            made[name] = Path(waiting, str(number))
            with made[name].open("w", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
        _install(folder, made, earlier)


def _install(folder: Path, files: Mapping[str, Path], earlier: _Written) -> None:
    wanted = {(name, _fingerprint(path)) for name, path in files.items()}
    for parent in {parent for name in files for parent in (folder / name).parents}:
        if (parent.exists() or parent.is_symlink()) and not parent.is_dir():
            raise BadInput(f"{parent} is not a folder, so the site cannot be written in it")
    present = {name: _found(folder / name) for name in {*files, *(name for name, _ in earlier)}}
    ours = earlier | wanted
    if foreign := [name for name in files if present[name] and (name, present[name]) not in ours]:
        more = f" (and {len(foreign) - 1} more)" if foreign[1:] else ""
        raise BadInput(
            f"{folder / foreign[0]}{more} would be overwritten, and is not as tfrepro wrote it: "
            "move it away, or choose another folder. Nothing was written."
        )

    # Both old and new are claimed meanwhile, so that an interrupted run can be repeated.
    _write_manifest(folder, ours)
    for name, digest in wanted:
        if present[name] != digest:
            _copy_atomically(files[name], folder / name)
    for name, digest in earlier:
        path = folder / name
        if name not in files and present[name] == digest and _within(folder, path):
            path.unlink()
    _write_manifest(folder, wanted)


def _found(path: Path) -> str | None:
    """The fingerprint of the file at a path. None if nothing is there."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        return "not a plain file"
    with suppress(FileNotFoundError):
        return _fingerprint(path)
    return None


def _fingerprint(path: Path) -> str:
    """As `storage.fingerprint` of its bytes, without holding them."""
    with path.open("rb") as file:
        size = b"%d:" % path.stat().st_size
        return hashlib.file_digest(file, lambda: hashlib.sha256(size)).hexdigest()[:16]


def _copy_atomically(source: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.draft")
    try:
        shutil.copyfile(source, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _within(folder: Path, path: Path) -> bool:
    return not path.is_symlink() and path.resolve().is_relative_to(folder.resolve())


def _read_manifest(folder: Path) -> _Written:
    path = folder / MANIFEST
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Written)
    except (FileNotFoundError, NotADirectoryError):
        return set()
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise BadInput(
            f"{path} is damaged: delete the old site, or choose another folder"
        ) from None


def _write_manifest(folder: Path, written: _Written) -> None:
    write_atomically(folder / MANIFEST, msgspec.json.encode(sorted(written)))
