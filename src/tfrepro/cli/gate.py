"""tfrepro gate"""

import argparse
import sys
from importlib import import_module

from tfrepro.cli.job import add_job_options, job_from, progress
from tfrepro.cli.output import add_format
from tfrepro.errors import Exit
from tfrepro.gate.assess import assess
from tfrepro.gate.report import Report
from tfrepro.gate.side import Side
from tfrepro.stacks.spec import read
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("paths", nargs="*", metavar="PATH", help="files, notebooks or folders to check")
    stack = "a version, pins, a requirements or lock file, or a virtual environment"
    option("--from", dest="before", required=True, metavar="STACK", help=stack)
    option("--to", dest="after", required=True, metavar="STACK", help="the same, after the move")
    option("--measure", action="store_true", help="run the issues on a stack the record lacks")
    add_format(parser, "markdown", "sarif", "junit", "github")
    add_job_options(parser)
    parser.epilog = "What follows -- is your own command, which is run on both stacks."


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    before, after = (read(spec, workspace.stacks) for spec in (options.before, options.after))
    sides = Side(workspace, before), Side(workspace, after)
    report = assess(workspace, *sides, options.paths, measure=options.measure)
    if options.rest:
        from tfrepro.trials.comparison import compare  # slow to import

        report.command = compare(job_from(options), before, after, workspace, progress)
    _print(report, options.format)
    return report.status


def _print(report: Report, format: str) -> None:
    output = import_module(f"tfrepro.gate.formats.{format}").render(report)
    # What a program reads is UTF-8 everywhere. What a person reads must suit their terminal.
    encoding = sys.stdout.encoding if format == "text" else "utf-8"
    sys.stdout.buffer.write(f"{output}\n".encode(encoding, errors="backslashreplace"))
