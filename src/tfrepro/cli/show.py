"""tfrepro show"""

import argparse

from tfrepro.census.biography import biography, describe
from tfrepro.census.slugs import PREFIX
from tfrepro.cli.output import add_format, print_for_programs, print_json
from tfrepro.errors import BadInput, Exit
from tfrepro.record.profile import Profile
from tfrepro.report import companions
from tfrepro.report.terminal import describe_issue
from tfrepro.report.upstream import bug_report
from tfrepro.running.outcome import as_json
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "slug",
        metavar="SLUG|NAME",
        help="an issue, a name such as tf.keras.layers.Dense, or a package such as tensorflow-hub",
    )
    add_format(parser, "markdown")


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    table = workspace.companions
    named = (p for p in table.packages if options.slug in (p.name, p.module, p.slug))
    package = None if options.slug in workspace.slugs else next(named, None)
    is_name = "." in options.slug or options.slug.startswith(PREFIX)
    is_name = is_name and options.slug not in workspace.slugs and bool(workspace.census.columns)
    if (package or is_name) and options.format == "markdown":
        raise BadInput("--format markdown writes a bug report, so it needs an issue's slug")
    if package:
        if options.format == "json":
            print_json(companions.document(companions.Row(package, table.row(package))))
        else:
            print(companions.text(table, package))
        return Exit.OK
    if is_name:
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
