"""tfrepro gate"""

import argparse
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from tfrepro.analysis.files import absolute
from tfrepro.analysis.traces import Trace
from tfrepro.cli.job import add_job_options, compare_command, job_from, progress
from tfrepro.cli.output import add_format, print_for_programs
from tfrepro.errors import BadInput, Exit
from tfrepro.gate.assess import Assessment
from tfrepro.gate.formats import wording
from tfrepro.gate.report import Item
from tfrepro.rules import legacy_keras
from tfrepro.rules.judge import Move
from tfrepro.rules.side import Side
from tfrepro.stacks.reading import Reading
from tfrepro.stacks.spec import read, with_legacy_keras
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("paths", nargs="*", metavar="PATH", help="files, notebooks or folders to check")
    stack = "a version, pins, a requirements or lock file, or a virtual environment"
    option("--from", dest="before", required=True, metavar="STACK", help=stack)
    option("--to", dest="after", required=True, metavar="STACK", help="the same, after the move")
    option("--measure", action="store_true", help="run the issues on a stack the record lacks")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--diff", action="store_true", help="print the safe edits as a patch; change nothing")
    either("--fix", action="store_true", help="make the safe edits, and report what is left")
    add_format(parser, "markdown", "sarif", "junit", "github")
    add_job_options(parser)
    parser.epilog = "What follows -- is your own command, which is run on both stacks."


def run(options: argparse.Namespace) -> Exit:
    if options.diff and (options.rest or options.format != "text"):
        raise BadInput("--diff prints only a patch, so it takes no --format and no command")
    if (options.diff or options.fix) and not (options.paths or options.rest):
        raise BadInput("--diff and --fix need a PATH: the code to edit")
    workspace = Workspace(options.catalogue)
    before, after = (read(spec, workspace.stacks) for spec in (options.before, options.after))
    job = job_from(options) if options.rest else None
    if job and job.variables.get(legacy_keras.KEY) in legacy_keras.ON:
        before, after = (with_legacy_keras(each, workspace.stacks) for each in (before, after))
    move = Move(workspace, Side(workspace, before), Side(workspace, after))
    paths = options.paths or (job.project.code_paths if job else [])
    may_be_empty = bool(job and not options.paths)
    # The code is read first, so that bad input is refused before an hour's training.
    assessment = Assessment(move, paths, measure=options.measure, may_be_empty=may_be_empty)
    if options.diff:
        return _diff(assessment)
    installed, on_target = _packages_of(before), after.pins
    applied = comparison = None

    def fix(trace: Trace | None = None) -> None:
        nonlocal applied
        if trace:
            assessment.add_trace(trace)
        applied = _fix(assessment)

    if job:
        from tfrepro.trials.comparison import compare  # slow to import

        comparison = compare(job, before, after, workspace, progress, fix if options.fix else None)
        if not options.fix:
            assessment.add_trace(comparison.trace)
        installed = installed or comparison.before.packages_folder
        on_target = comparison.after.pins or on_target
        if comparison.has_trained:
            ends = ["--from", options.before, "--to", options.after]
            ends += ["--before", "HEAD"] if applied else []
            comparison = replace(comparison, compare_with=compare_command(options, *ends))
    elif options.fix:
        fix()
    if installed:
        assessment.add_dependencies(installed, on_target)
    report = assessment.report()
    report.command, report.applied = comparison, applied
    output = import_module(f"tfrepro.gate.formats.{options.format}").render(report)
    (print if options.format == "text" else print_for_programs)(output)
    return report.status


def _packages_of(reading: Reading) -> Path | None:
    """The site-packages of a STACK that is an installed environment."""
    if not (folders := [Path(line.path) for line in reading.lines if not line.number]):
        return None
    from tfrepro.stacks.files.installed import site_packages  # only a file pays for the parsers

    return next((absolute(found) for each in folders for found in site_packages(each)), None)


def _fix(assessment: Assessment) -> list[Item]:
    from tfrepro.fix.rounds import Fixer

    fixer = Fixer(assessment)
    fixer.work_out()
    fixer.write()
    return fixer.applied


def _diff(assessment: Assessment) -> Exit:
    from tfrepro.fix.patch import folder_of, patch
    from tfrepro.fix.rounds import Fixer

    status, fixer = assessment.report().status, Fixer(assessment)
    left = fixer.work_out()
    sys.stdout.buffer.write(patch(fixer.changes))  # as it is: a masked patch would not apply
    progress(f"The patch mends {wording.extent(fixer.applied)}. With it: {wording.verdict(left)}")
    if (folder := folder_of(fixer.changes)) != Path.cwd().resolve():
        progress(f"Apply it in {folder}.")
    return status
