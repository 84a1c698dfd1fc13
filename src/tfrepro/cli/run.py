"""tfrepro run"""

import argparse

from tfrepro.cli.job import add_job_options, job_from, progress
from tfrepro.cli.output import add_format, print_json
from tfrepro.errors import Exit
from tfrepro.running.outcome import as_json
from tfrepro.stacks.spec import read_many
from tfrepro.trials import table
from tfrepro.trials.results import Result, run_on
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --on STACK ... [options] -- SCRIPT|-m MODULE [ARG ...]"
    parser.add_argument(
        "--on", action="extend", nargs="+", required=True, metavar="STACK", help="or 2.10..2.22"
    )
    add_format(parser, "markdown")
    add_job_options(parser)
    parser.epilog = "The command runs in a copy of the project, which is no security sandbox."


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    job = job_from(options)
    results = run_on(job, read_many(options.on, workspace.stacks), workspace.stacks, progress)
    if options.format == "json":
        print_json({"results": [_document(result, workspace) for result in results]})
    elif options.format == "markdown":
        print(table.as_markdown(table.fold(results, workspace), job, workspace))
    else:
        print(table.as_text(table.fold(results, workspace), workspace))

    if any(result.trial.failures for result in results):
        return Exit.FINDINGS
    untested = any(result.trial.outcome.status == "not-run" for result in results)
    return Exit.COULD_NOT_TEST if untested else Exit.OK


def _document(result: Result, workspace: Workspace) -> dict[str, object]:
    trial = result.trial
    return {
        "stack": result.versions,
        "outcome": as_json(trial.outcome),
        "tests": {test: as_json(outcome) for test, outcome in trial.tests.items()},
        "known": table.known_in(trial, workspace),
        "overruled": result.overruled,
        "log": trial.log or None,
    }
