"""Reading a user's text, as editors and shells save it."""

import json
from pathlib import Path
from typing import BinaryIO

from tfrepro.errors import BadInput


def read_text(path: Path, megabytes: int, may_be_empty: bool = False) -> str:
    try:
        with path.open("rb") as file:
            return read_stream(file, str(path), megabytes, may_be_empty)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None


def read_stream(
    stream: BinaryIO,
    name: str,
    megabytes: int,
    may_be_empty: bool = False,
    encoding: str | None = None,
) -> str:
    data = stream.read((megabytes << 20) + 1)
    if len(data) > megabytes << 20:
        raise BadInput(f"{name} is over the limit of {megabytes} MB")
    # PowerShell's `>` writes UTF-16.
    text = data.decode(encoding or json.detect_encoding(data), errors="replace")
    if "\0" in text[:4096]:
        raise BadInput(f"{name} is binary, not text")
    if not may_be_empty and (not text or text.isspace()):
        raise BadInput(f"{name} is empty")
    return text
