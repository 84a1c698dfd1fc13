"""Which edits `--fix` may write: what only the whole project and the move can tell."""

import stat
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tfrepro.gate.report import Item, Report

_INSTALLED = {"site-packages", "dist-packages"}
_WAS_IGNORED = "the source ignored what this code says, and the target will not"
_NO_FINDING = "it is not certain that this code meets the issue"
_SHARED = "the same import holds a finding that is accepted"


def settle(
    report: Report, paths: Sequence[str], traits: set[Hashable], refused: Mapping[Path, str]
) -> None:
    """Gives each edit its last word. `refused` has the files whose edits could not be made."""
    roots = [Path(path).resolve() for path in paths]
    accepted = {(item.file, item.span) for item in report.items.get("accepted", ())}

    @cache
    def of_file(file: Path) -> str:
        real = file.resolve()
        if _INSTALLED.intersection(real.parts):
            return "this file belongs to an installed package"
        if not any(map(real.is_relative_to, roots)):
            return "this is a link to a file outside the given paths"
        return "" if real.stat().st_mode & stat.S_IWUSR else "this file is read-only"

    def settled(item: Item, is_finding: bool) -> Item:
        if not (item.edit and item.file):
            return item
        edit = item.edit
        doubts = (
            _WAS_IGNORED * item.was_silent,
            edit.doubt,
            *(because for trait, because in edit.doubts_if if trait in traits),
            _NO_FINDING * (not is_finding),
            _SHARED * any((item.file, span) in accepted for span in edit.mends),
            refused.get(item.file, ""),
            of_file(item.file),
        )
        return replace(item, edit=edit._replace(doubt=next(filter(None, doubts), "")))

    for section, items in report.items.items():
        if section in ("findings", "unseen"):
            items[:] = [settled(item, section == "findings") for item in items]
        else:
            items[:] = [replace(item, edit=None) for item in items]
