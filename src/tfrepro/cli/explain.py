"""tfrepro explain"""

import argparse
import sys
from pathlib import Path

from tfrepro.cli.output import add_format, print_json
from tfrepro.errors import BadInput, Exit
from tfrepro.explain.answer import describe, document
from tfrepro.explain.lookup import look_up
from tfrepro.text import read_stream, read_text
from tfrepro.workspace import Workspace

MEGABYTES = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="standard input if left out"
    )
    add_format(parser)
    parser.epilog = "Exit status: 0 with an answer, exact or related; 1 if nothing is known."


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    answer = look_up(_read(options.file), workspace)
    if options.format == "json":
        print_json(document(answer, workspace))
    else:
        print(describe(answer, workspace))
    if answer.matches or answer.findings:
        return Exit.OK
    return Exit.FINDINGS if answer.complete else Exit.COULD_NOT_TEST


def _read(name: str) -> str:
    if name == "-":
        if sys.stdin is None:
            raise BadInput("standard input is closed: name a FILE")
        if sys.stdin.isatty():
            end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
            print(f"Paste the error, then press {end} on a line of its own.", file=sys.stderr)
        return read_stream(sys.stdin.buffer, "standard input", MEGABYTES)
    try:
        return read_text(Path(name), MEGABYTES)
    except BadInput as error:
        if "Error" in name and " " in name:
            raise BadInput("FILE is a file's name; pipe the error's text in instead") from error
        raise
