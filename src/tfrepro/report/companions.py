"""The table of companion packages, as REPORT.md, the site and `show` give it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tfrepro.companions.advice import describe
from tfrepro.companions.table import Cell, Package, Table
from tfrepro.prose import columns, field, markdown_code, markdown_table, markdown_text, wrapped
from tfrepro.stacks.releases import minor_name
from tfrepro.stacks.stack import Stack

INTRODUCTION = (
    "For each TensorFlow release, this is the newest release of each package that installs beside "
    "it and passes a short use. `none` means that no release did, and `?` that it is not measured. "
    "A `+` marks a release that needs a requirement which it does not declare."
)


@dataclass(frozen=True)
class Row:
    package: Package
    cells: Mapping[Stack, Cell]

    def label(self, stack: Stack) -> str:
        if not (cell := self.cells.get(stack)):
            return "?"
        return cell.works.version + "+" * bool(cell.works.needs) if cell.works else "none"

    @property
    def remarks(self) -> dict[str, list[Stack]]:
        """How the newest release of all fails, and what the one that works needs, with where."""
        found: dict[str, list[Stack]] = {}
        for stack, cell in self.cells.items():
            failing = [cell.newest] if cell.newest.failed_at else []
            failing += [cell.furthest] if not cell.works and cell.furthest != cell.newest else []
            for tried in failing:
                # uv's reason names the stack, and would give each one a line of its own.
                conflicts = tried.failed_at == "install" and "no wheel" not in tried.problem
                said = f"{tried.version} does not install: its requirements exclude the stack"
                found.setdefault(said if conflicts else describe(self.package, tried), []).append(
                    stack
                )
            if cell.works and cell.works.needs:
                said = f"{cell.works.version} works with {' and '.join(cell.works.needs_in_words)}"
                found.setdefault(said, []).append(stack)
        return found


def rows(table: Table) -> list[Row]:
    return [Row(package, table.row(package)) for package in table.packages]


def parts(table: Table) -> dict[str, list[Stack]]:
    """The columns, under their headings."""
    titles = {"bundled": "Keras 2", "keras3": "Keras 3", "tf-keras": "tf-keras"}
    found: dict[str, list[Stack]] = {}
    for stack in table.columns:
        found.setdefault(f"With {titles.get(stack.flavour, 'Keras 2')}", []).append(stack)
    return found


def release(stack: Stack) -> str:
    return minor_name(stack.request.tensorflow)


def where(stacks: list[Stack]) -> str:
    """Such as `2.16, 2.17; 2.22 with tf-keras`."""
    own, legacy = ([release(s) for s in stacks if (s.axis == "tf-keras") == k] for k in (0, 1))
    return "; ".join(
        [", ".join(own)] * bool(own) + [f"{', '.join(legacy)} with tf-keras"] * bool(legacy)
    )


def markdown(table: Table) -> Iterator[str]:
    if not (found := rows(table)):
        return
    yield f"\n## Companion packages\n\n{INTRODUCTION}"
    for heading, stacks in parts(table).items():
        cells = [[markdown_text(r.package.name), *map(r.label, stacks)] for r in found]
        yield f"\n{markdown_table([heading, *map(release, stacks)], cells)}"
    yield "\nEach package's use, and how its newest release fails where it does:\n"
    for row in found:
        yield f"- **{markdown_text(row.package.name)}**: {markdown_text(row.package.use)}."
        for said, stacks in row.remarks.items():
            yield f"  - {where(stacks)}: {markdown_code(said)}"


def text(table: Table, package: Package) -> str:
    row = Row(package, table.row(package))
    lines = [f"{package.name}: the newest release that works", field("Use", package.use), ""]
    own = [stack for stack in table.columns if stack.axis == "tensorflow"]
    grid = [["TensorFlow", "Own Keras", "tf-keras"]]
    for stack in own:
        legacy = table.column(stack.release_of("tensorflow"), tf_keras=True)
        grid.append([release(stack), row.label(stack), row.label(legacy) if legacy else ""])
    lines += [columns(grid), ""]
    for said, stacks in row.remarks.items():
        lines += wrapped(f"{where(stacks)}: {said}", "", 2)
    return "\n".join(lines).rstrip()


def document(row: Row) -> dict[str, object]:
    """For JSON output."""
    cells = [
        {"stack": stack.id, "works": cell.works and cell.works.version, "tries": cell.tries}
        for stack, cell in row.cells.items()
    ]
    return {"name": row.package.name, "use": row.package.use, "cells": cells}
