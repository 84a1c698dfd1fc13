"""The local cache's place, and writes that leave either the old file or the new one."""

import hashlib
import os
from pathlib import Path

import msgspec
import platformdirs


def cache(*parts: str) -> Path:
    """A folder in the cache, created if need be."""
    root = os.environ.get("TFREPRO_CACHE") or platformdirs.user_cache_dir("tfrepro")
    folder = Path(root, *parts).expanduser().absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def tool_cache(tool: str) -> Path:
    """A folder that uv or rattler may empty at will, and that only this user can enter.

    A cache that the user has chosen may be any folder, whose `uv` is then not ours.
    """
    folder = cache(f"tfrepro-{tool}" if os.environ.get("TFREPRO_CACHE") else tool)
    if folder.stat().st_uid == os.getuid():
        folder.chmod(0o700)
    return folder


def fingerprint(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        digest.update(b"%d:%b" % (len(data), data))
    return digest.hexdigest()[:16]


def write_atomically(path: Path, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.draft")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, document: object) -> None:
    """Sorted, and with a line for each value, so that a change makes a small diff."""
    data = msgspec.json.encode(document, order="deterministic")
    write_atomically(path, msgspec.json.format(data, indent=1) + b"\n")
