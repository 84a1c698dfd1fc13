"""tfrepro stack"""

import argparse

import msgspec

from tfrepro.cli.output import add_format, print_json
from tfrepro.errors import Exit
from tfrepro.prose import field
from tfrepro.stacks.reading import Reading
from tfrepro.stacks.spec import read
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "stack",
        metavar="STACK",
        help="an id, a TensorFlow version, pins, a requirements, lock or environment file, "
        "or a virtual environment's folder",
    )
    add_format(parser)


def run(options: argparse.Namespace) -> Exit:
    reading = read(options.stack, Workspace(options.catalogue).stacks)
    if options.format == "json":
        print_json(_document(reading))
    else:
        print(_describe(reading))
    return Exit.OK


def _document(reading: Reading) -> dict[str, object]:
    return msgspec.structs.asdict(reading.versions) | {
        "in_matrix": isinstance(reading.stack, Stack),
        "assumed": list(reading.assumed),
        "lines": [line._asdict() for line in reading.lines],
        "notes": reading.notes,
    }


def _describe(reading: Reading) -> str:
    where = "in the matrix" if isinstance(reading.stack, Stack) else "not in the matrix"
    parts = [str(reading), field("Id", f"{reading.versions.id} ({where})")]
    parts += [f"{'' if at else 'From':10}{line}" for at, line in enumerate(reading.lines)]
    parts += [field("Note", note) for note in reading.notes]
    return "\n".join(parts)
