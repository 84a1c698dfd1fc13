"""The options that `run`, `bisect`, `gate` and `compare` share for the user's own command."""

import argparse
import os
import re
import shlex
import sys
from typing import TYPE_CHECKING

from tfrepro.environments import host
from tfrepro.errors import BadInput
from tfrepro.running.outcome import Limits

if TYPE_CHECKING:
    from tfrepro.trials.trial import Job

_OUTPUT_MB = 500
_SHARE_OF_MEMORY = 0.8
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}
_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH", "XLA_FLAGS")
"""They name installed programs, which are not copied."""
_SET_BY_THE_RUNNER = ("PYTHONHOME", "VIRTUAL_ENV", "TFREPRO_REPORT", "TFREPRO_TRACE")


def add_job_options(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument_group("for the command after --").add_argument
    add_package_options(parser)
    for flag, value, summary in (
        ("--env", "NAME[=VALUE]", "pass on or set a variable; no other reaches the command"),
        ("--copy", "PATH", "copy this too, besides the working folder and the script's"),
        ("--link", "PATH", "link this data instead of copying it"),
    ):
        option(flag, action="append", default=[], metavar=value, help=summary)
    add_limit_options(parser)
    parser.set_defaults(rest=[])


def add_limit_options(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument_group("limits").add_argument
    option("--timeout", type=duration, default=3600, metavar="TIME", help="for each run (1h)")
    option("--memory", type=positive, metavar="MB", help="for each run (80%% of the machine's)")


def add_steps_option(parser: argparse.ArgumentParser) -> None:
    summary = "how many steps of each optimizer to compare (%(default)s)"
    parser.add_argument("--steps", type=positive, default=3, metavar="N", help=summary)


def add_package_options(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument_group("further packages, resolved for each stack").add_argument
    option("--with", dest="extras", action="extend", nargs="+", default=[], metavar="REQ")
    option("-r", "--requirements", action="append", default=[], metavar="FILE")


def job_from(options: argparse.Namespace) -> "Job":
    # `gate` without a command must stay quick, so nothing that runs one is imported before this.
    from tfrepro.locking.extras import read_extras
    from tfrepro.trials.command import parse_command
    from tfrepro.trials.project import Project
    from tfrepro.trials.trial import Job

    command = parse_command(options.rest)
    implied = ["pytest"] if command.module == "pytest" else []
    extras = read_extras([*options.extras, *implied], options.requirements)
    variables = dict(map(_variable, options.env))
    limits = limits_from(options)
    values = [value for name, value in variables.items() if name not in _SEARCH_PATHS]
    project = Project(command, options.copy, options.link, values)
    for path in project.outside:
        progress(f"the command gets a copy of {path}; with --link it may change the original")
    return Job(command, project, extras, variables, limits)


def compare_command(options: argparse.Namespace, *first: str) -> str:
    """`tfrepro compare` for the same job. A variable's value may be a secret, and is left out."""
    words = ["tfrepro", "compare", *first]
    for flag, values in (
        ("--with", options.extras),
        ("-r", options.requirements),
        ("--env", [_without_secret(each) for each in options.env]),
        ("--copy", options.copy),
        ("--link", options.link),
    ):
        words += [word for value in values for word in (flag, value)]
    return shlex.join([*words, "--", *options.rest])


def _without_secret(variable: str) -> str:
    name = variable.partition("=")[0]
    return variable if name.startswith(("TF_", "KERAS_", "PYTHONPATH")) else name


def limits_from(options: argparse.Namespace) -> Limits:
    host.require_supported_platform()
    machine_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e6
    memory_mb = options.memory or round(machine_mb * _SHARE_OF_MEMORY)
    return Limits(seconds=options.timeout, memory_mb=memory_mb, output_mb=_OUTPUT_MB)


def progress(line: str) -> None:
    print(line, file=sys.stderr)


def duration(text: str) -> float:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smh]?)", text)
    if not found or not float(found[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 90, 30m or 2h")
    return float(found[1]) * _SECONDS[found[2]]


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _variable(text: str) -> tuple[str, str]:
    name, has_value, value = text.partition("=")
    if not re.fullmatch(r"[A-Za-z_]\w*", name) or name in _SET_BY_THE_RUNNER:
        raise BadInput(f"--env {name}: not a variable that can be set for a stack's Python")
    if not has_value and name not in os.environ:
        raise BadInput(f"--env {name}: it is not set here; give a value, as in {name}=1")
    return name, value if has_value else os.environ[name]
