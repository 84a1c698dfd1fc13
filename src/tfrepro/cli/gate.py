"""tfrepro gate"""

import argparse
from functools import partial
from importlib import import_module

from tfrepro.cli.job import add_job_options, job_from, progress
from tfrepro.cli.output import add_format, print_for_programs
from tfrepro.errors import Exit
from tfrepro.gate.assess import assess
from tfrepro.rules import legacy_keras
from tfrepro.rules.judge import Move
from tfrepro.rules.side import Side
from tfrepro.stacks.spec import read, with_legacy_keras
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
    job = job_from(options) if options.rest else None
    if job and job.variables.get(legacy_keras.KEY) in legacy_keras.ON:
        before, after = (with_legacy_keras(each, workspace.stacks) for each in (before, after))
    move = Move(workspace, Side(workspace, before), Side(workspace, after))
    paths = options.paths or (job.project.code_paths if job else [])
    may_be_empty = bool(job and not options.paths)
    judge = partial(assess, move, paths, measure=options.measure, may_be_empty=may_be_empty)
    report = judge()  # first, so that bad input is refused before an hour's training
    if job:
        from tfrepro.trials.comparison import compare  # slow to import

        comparison = compare(job, before, after, workspace, progress)
        report = judge(trace=comparison.trace)
        report.command = comparison
    output = import_module(f"tfrepro.gate.formats.{options.format}").render(report)
    (print if options.format == "text" else print_for_programs)(output)
    return report.status
