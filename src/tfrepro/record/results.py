"""The record on disk: one sorted JSON file for each stack."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from tfrepro.errors import BadInput
from tfrepro.record.cell import Cell
from tfrepro.stacks.stack import Stack, Versions
from tfrepro.storage import write_json

FORMAT = 1

Record = Mapping[str, Mapping[str, Cell]]
"""Cells by stack id and then by slug."""


class _Header(msgspec.Struct):
    format: int


class _Results(_Header):
    stack: Versions
    cells: dict[str, Cell]


def read_cells(folder: Path, stack_id: str) -> dict[str, Cell]:
    path = folder / f"{stack_id}.json"
    try:
        data = path.read_bytes()
        version = msgspec.json.decode(data, type=_Header).format
        if version != FORMAT:
            raise BadInput(f"{path}: format {version} needs a newer tfrepro; this reads {FORMAT}")
        return msgspec.json.decode(data, type=_Results).cells
    except FileNotFoundError:
        return {}
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadInput(f"{path} is damaged ({error}): restore it from version control") from None


def write_cells(folder: Path, stack: Stack, cells: Mapping[str, Cell]) -> None:
    write_json(folder / f"{stack.id}.json", _Results(FORMAT, stack.versions, dict(cells)))


def replaces(new: Cell, recorded: Cell | None) -> bool:
    """A cell that did not run never displaces one that did, nor does a mere change of wording."""
    if new.verdict == "not-run":
        return recorded is None or recorded.verdict == "not-applicable"
    return not new.repeats(recorded)
