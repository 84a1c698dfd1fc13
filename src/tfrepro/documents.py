"""Reading TOML or JSON into a typed structure, with errors that name the file and the field."""

import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from tfrepro.errors import BadInput

T = TypeVar("T")


def read_toml(path: Path, shape: type[T]) -> T:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), shape)
    except UnicodeDecodeError:
        raise BadInput(f"{path}: not UTF-8 text, which TOML must be") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise BadInput(f"{path}: {error}".replace("`$.", "`")) from None
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None


def read_json(path: Path, shape: type[T]) -> T:
    """For a file that tfrepro wrote."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadInput(f"{path} is damaged ({error}): restore it from version control") from None
