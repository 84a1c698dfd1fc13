"""tfrepro stack"""

import argparse
import sys
from collections.abc import Sequence

import msgspec

from tfrepro.cli.output import add_format, print_json
from tfrepro.errors import Exit
from tfrepro.prose import counted, field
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
    writing = parser.add_mutually_exclusive_group().add_argument
    writing(
        "--build",
        action="store_true",
        help="install it, import its packages, and print them as a requirements file; "
        "if a pin is in the way, print the nearest set that builds",
    )
    writing(
        "--to",
        metavar="STACK",
        help="print a requirements file of its packages, in versions that install and import there",
    )
    add_format(parser)


def run(options: argparse.Namespace) -> Exit:
    stacks = Workspace(options.catalogue).stacks
    reading = read(options.stack, stacks)
    if options.build or options.to:
        return _write_requirements(reading, stacks, options)
    if options.format == "json":
        print_json(_document(reading))
    else:
        print(_describe(reading))
    return Exit.OK


def _write_requirements(
    reading: Reading, stacks: Sequence[Stack], options: argparse.Namespace
) -> Exit:
    # Without these options the command stays quick, and works on every system.
    from tfrepro.environments.host import require_supported_platform
    from tfrepro.locking.working import as_pinned, moved_to

    def progress(line: str) -> None:
        print(line, file=sys.stderr)

    require_supported_platform()
    if options.to:
        working = moved_to(reading, read(options.to, stacks), stacks, progress)
    else:
        progress(f"building TensorFlow {reading.versions.tensorflow} and its packages")
        working = as_pinned(reading, stacks)
    if options.format == "json":
        found = {
            "requirements": f"{working}\n",
            "problems": working.problems,
            "notes": working.notes,
        }
        print_json(msgspec.structs.asdict(working.stack.versions) | found)
    else:
        print(working)
        if working.problems:
            progress(f"{counted(len(working.problems), 'problem')}: see the file's first lines")
    return Exit.FINDINGS if working.problems else Exit.OK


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
