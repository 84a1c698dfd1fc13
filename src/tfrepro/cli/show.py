"""tfrepro show"""

import argparse

from tfrepro.census.biography import biography, describe
from tfrepro.census.slugs import PREFIX
from tfrepro.cli.output import add_format, print_for_programs, print_json
from tfrepro.errors import BadInput, Exit
from tfrepro.record.profile import Profile
from tfrepro.report.terminal import describe_issue
from tfrepro.report.upstream import bug_report
from tfrepro.running.outcome import as_json
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "slug", metavar="SLUG|NAME", help="an issue, or a name such as tf.keras.layers.Dense"
    )
    add_format(parser, "markdown")


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    is_name = "." in options.slug or options.slug.startswith(PREFIX)
    if is_name and options.slug not in workspace.slugs and workspace.census.columns:
        if options.format == "markdown":
            raise BadInput("--format markdown writes a bug report, so it needs an issue's slug")
        found = biography(workspace.census, workspace.lines, options.slug)
        if options.format == "json":
            print_json(found)
        else:
            print(describe(found))
        return Exit.OK
    profile = workspace.profile(workspace.issue(options.slug))
    if options.format == "json":
        print_json(_document(workspace, profile))
    elif options.format == "markdown":
        print_for_programs(bug_report(profile))
    else:
        print(describe_issue(profile))
    return Exit.OK


def _document(workspace: Workspace, profile: Profile) -> dict[str, object]:
    issue = profile.issue
    return {
        "slug": issue.slug,
        "title": issue.title,
        "cause": issue.cause,
        "fix": issue.fix,
        "diff": issue.diff(),
        "found_by": issue.found_by,
        "sources": issue.sources,
        "range": profile.range,
        "cells": [
            {
                "stack": workspace.stacks_by_id[stack_id].versions,
                "verdict": cell.verdict,
                "symptom": cell.symptom or None,
                "repro": as_json(cell.outcome("repro")),
                "fixed": as_json(cell.outcome("fixed")),
                "advice": {name: as_json(cell.outcome(name)) for name in issue.advice},
            }
            for stack_id, cell in profile.row.items()
        ],
    }
