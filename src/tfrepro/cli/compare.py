"""tfrepro compare"""

import argparse
from contextlib import ExitStack
from dataclasses import replace

from tfrepro.cli.job import add_job_options, add_steps_option, job_from, progress
from tfrepro.cli.output import add_format, print_json
from tfrepro.compare import output
from tfrepro.compare.before import source_before
from tfrepro.compare.comparing import Answer, Baseline
from tfrepro.compare.known import with_known
from tfrepro.compare.runs import Script
from tfrepro.errors import Exit
from tfrepro.locking.pinned import stack_to_try
from tfrepro.rules.judge import Move
from tfrepro.rules.side import Side
from tfrepro.running.runner import Runner
from tfrepro.stacks.spec import read
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --from STACK --to STACK [options] -- SCRIPT|-m MODULE [ARG ...]"
    option = parser.add_argument
    option("--from", dest="old", required=True, metavar="STACK", help="where it trains well")
    option("--to", dest="new", required=True, metavar="STACK", help="where it is to train the same")
    option("--before", metavar="DIR|REVISION", help="the source for --from, if that differs")
    add_steps_option(parser)
    add_format(parser)
    add_job_options(parser)
    parser.epilog = "Exit status: 0 same, 1 different, 2 bad input, 3 not all could be compared."


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    with Runner() as runner:
        answer = answer_to(options, workspace, runner)
    if options.format == "json":
        print_json(output.as_document(answer, workspace))
    else:
        print(output.as_text(answer, workspace))
    return answer.status


def answer_to(options: argparse.Namespace, workspace: Workspace, runner: Runner) -> Answer:
    job = job_from(options)
    ends = [read(spec, workspace.stacks) for spec in (options.old, options.new)]
    job = job.between(ends, workspace.stacks)
    with ExitStack() as kept:
        before = None
        if options.before is not None:
            before = kept.enter_context(source_before(options.before, job.command))
        old, new = (job.extras.add_to(stack_to_try(end, workspace.stacks)) for end in ends)
        script = Script(job, options.steps, runner)
        answer = kept.enter_context(Baseline(script, old, before, progress)).compare(new)
    move = Move(workspace, *(Side(workspace, end) for end in ends))
    return replace(answer, differences=with_known(answer.differences, move))
