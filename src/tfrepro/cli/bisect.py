"""tfrepro bisect"""

import argparse
import re
import time
from collections.abc import Callable
from contextlib import closing, suppress

from tfrepro.bisection import account
from tfrepro.bisection.difference import DifferenceJob, chosen
from tfrepro.bisection.hunt import Finding, hunt
from tfrepro.bisection.oracle import Oracle
from tfrepro.cli.job import (
    add_job_options,
    add_steps_option,
    duration,
    job_from,
    positive,
    progress,
)
from tfrepro.cli.output import add_format, print_json
from tfrepro.compare.comparing import Baseline, TrainsNothing
from tfrepro.compare.known import with_known
from tfrepro.compare.runs import Script
from tfrepro.errors import BadInput, CouldNotTest, Exit
from tfrepro.locking.pinned import stack_to_try
from tfrepro.rules.judge import Move
from tfrepro.rules.side import Side
from tfrepro.running.runner import Runner
from tfrepro.stacks.spec import read
from tfrepro.stacks.stack import Stack
from tfrepro.trials.trial import Job
from tfrepro.workspace import Workspace

_TRAINS = re.compile(rb"\.(fit|fit_generator|train_on_batch)\(|GradientTape")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --good STACK --bad STACK [options] -- SCRIPT|-m MODULE [ARG ...]"
    option = parser.add_argument
    option("--good", required=True, metavar="STACK", help="where it passes; may be the newer")
    option("--bad", required=True, metavar="STACK", help="where it fails")
    option("--repeat", type=positive, default=1, metavar="N", help="good means N passes in a row")
    followed = parser.add_mutually_exclusive_group().add_argument
    followed("--match", type=_pattern, metavar="REGEX", help="a failure is bad if its log has this")
    summary = "follow a difference in training: the first that `compare` finds, or NAME's"
    followed("--compare", nargs="?", const="", metavar="NAME", help=summary)
    add_steps_option(parser)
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
    move = Move(workspace, *(Side(workspace, end) for end in ends))

    def oracle_for(job: Job) -> Oracle:
        return Oracle(
            job, workspace, progress, options.repeat, options.match, deadline, options.fresh
        )

    if options.compare is not None:
        finding, oracle = _follow_difference(options, job, good, bad, move, oracle_for)
    else:
        with closing(oracle_for(job)) as oracle:
            finding = hunt(good, bad, oracle)
        if finding.both_pass and not options.match and _may_train(job):
            progress("both ends pass, so their training is compared")
            with suppress(TrainsNothing):
                finding, oracle = _follow_difference(options, job, good, bad, move, oracle_for)
    if options.format == "json":
        print_json(account.as_document(finding, oracle))
    else:
        print(account.as_text(finding, oracle))
    return Exit.OK if finding.is_answer else Exit.FINDINGS


def _follow_difference(
    options: argparse.Namespace,
    job: Job,
    good: Stack,
    bad: Stack,
    move: Move,
    oracle_for: Callable[[Job], Oracle],
) -> tuple[Finding, Oracle]:
    with (
        Runner() as runner,
        Baseline(Script(job, options.steps, runner), good, None, lambda _: None) as baseline,
    ):
        at_bad = baseline.compare(bad)
        if at_bad.verdict == "unknown":
            raise CouldNotTest(f"could not compare the ends: {' '.join(at_bad.unchecked)}")
        if at_bad.verdict == "same":
            problem = "Both ends pass and train the same, so there is nothing to find."
            return Finding(problem=problem), oracle_for(job)
        followed = chosen(at_bad, options.compare or "")
        following = DifferenceJob(**vars(job), baseline=baseline, at_bad=at_bad, followed=followed)
        # The runner must let go of the mixed environments before the oracle deletes them.
        with closing(oracle_for(following)) as oracle, runner:
            finding = hunt(good, bad, oracle)
    (finding.difference,) = with_known([followed], move)
    finding.others = [each.name for each in at_bad.differences if each is not followed]
    return finding, oracle


def _may_train(job: Job) -> bool:
    script = job.command.script
    return bool(script and script.is_file() and _TRAINS.search(script.read_bytes()))


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is no regular expression: {error}") from None
