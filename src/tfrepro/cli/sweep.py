"""tfrepro sweep"""

import argparse
from pathlib import Path

from tfrepro.cli.job import progress
from tfrepro.cli.output import add_format, print_json
from tfrepro.errors import BadInput, Exit
from tfrepro.locking.pinned import stack_to_try
from tfrepro.stacks.spec import read
from tfrepro.sweep import summary
from tfrepro.sweep.drafts import write_draft
from tfrepro.sweep.explained import explanations_of
from tfrepro.sweep.plan import Plan, neighbouring_releases
from tfrepro.sweep.search import sweep
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--from", dest="old", metavar="STACK", help="default: each release and the one before")
    option("--to", dest="new", metavar="STACK")
    option("--only", action="extend", nargs="+", default=[], metavar="NAME", help="or 'Conv*'")
    option("--seed", type=int, default=0, help="draw other inputs and mixtures of arguments")
    option("--known", action="store_true", help="also list the differences that are explained")
    option("--drafts", type=Path, metavar="DIR", help="write each finding into DIR/repros")
    add_format(parser)


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    if bool(options.old) != bool(options.new):
        raise BadInput("give both --from and --to, or neither")
    if not workspace.census.columns:
        raise BadInput(f"{workspace.root} has no census, from which the cases come")
    if options.drafts and options.drafts.exists() and not options.drafts.is_dir():
        raise BadInput(f"--drafts {options.drafts}: it is no folder")
    explanations = [] if options.known else explanations_of(workspace)
    for name in options.only:
        if not Plan(workspace.census, workspace.stacks, only=[name]).cases:
            raise BadInput(f"--only {name}: the sweep has no case of such a name")
    plan = Plan(workspace.census, workspace.stacks, options.seed, options.only)
    pairs = neighbouring_releases(workspace.lines)
    if options.old:
        ends = [read(spec, workspace.stacks) for spec in (options.old, options.new)]
        old, new = (stack_to_try(end, workspace.stacks) for end in ends)
        pairs = [
            (old, old if old.lock.fingerprint == new.lock.fingerprint and old.id == new.id else new)
        ]
    result = sweep(plan, pairs, explanations, progress)
    if options.format == "json":
        print_json(summary.as_json(result, explanations))
    else:
        print(*summary.summary(result, explanations), sep="\n")
    for finding in result.findings if options.drafts else ():
        if finding.shrunk:
            progress(f"draft: {write_draft(workspace, options.drafts, finding)}")
    return Exit.FINDINGS if result.findings else Exit.OK
