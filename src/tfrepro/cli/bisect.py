"""tfrepro bisect"""

import argparse
import re
import time
from contextlib import closing

from tfrepro.bisection import account
from tfrepro.bisection.hunt import hunt
from tfrepro.bisection.oracle import Oracle
from tfrepro.cli.job import add_job_options, duration, job_from, positive, progress
from tfrepro.cli.output import add_format, print_json
from tfrepro.errors import BadInput, Exit
from tfrepro.locking.pinned import stack_to_try
from tfrepro.stacks.spec import read
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --good STACK --bad STACK [options] -- SCRIPT|-m MODULE [ARG ...]"
    option = parser.add_argument
    option("--good", required=True, metavar="STACK", help="where it passes; may be the newer")
    option("--bad", required=True, metavar="STACK", help="where it fails")
    option("--repeat", type=positive, default=1, metavar="N", help="good means N passes in a row")
    option("--match", type=_pattern, metavar="REGEX", help="a failure is bad if its log has this")
    option("--budget", type=duration, metavar="TIME", help="start no run after this, such as 30m")
    option("--fresh", action="store_true", help="do not resume from earlier runs")
    add_format(parser)
    add_job_options(parser)
    parser.epilog = "Exit status: 0 with an answer, 1 without, 2 bad input, 3 could not test."


def run(options: argparse.Namespace) -> Exit:
    deadline = time.monotonic() + (options.budget or float("inf"))
    workspace = Workspace(options.catalogue)
    job = job_from(options)
    ends = [read(spec, workspace.stacks) for spec in (options.good, options.bad)]
    if ends[0].versions.device != ends[1].versions.device:
        raise BadInput("one end has a GPU and the other has not; `tfrepro run` compares those")
    job = job.between(ends, workspace.stacks)
    good, bad = (job.extras.add_to(stack_to_try(end, workspace.stacks)) for end in ends)

    oracle = Oracle(
        job, workspace, progress, options.repeat, options.match, deadline, options.fresh
    )
    with closing(oracle):
        finding = hunt(good, bad, oracle)
    if options.format == "json":
        print_json(account.as_document(finding, oracle))
    else:
        print(account.as_text(finding, oracle))
    return Exit.OK if finding.is_answer else Exit.FINDINGS


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is no regular expression: {error}") from None
