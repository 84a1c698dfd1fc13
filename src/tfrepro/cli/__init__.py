"""The command line. Each command is a module with `configure(parser)` and `run(options)`."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from typing import NoReturn

from tfrepro.environments.host import require_supported_platform
from tfrepro.errors import Exit, TfreproError
from tfrepro.secrets import MaskedStream

_FROM_THE_RECORD = {
    "gate": "say what an upgrade breaks in your code, and mend what is safe",
    "explain": "look up an error message or a log",
    "show": "describe an issue and its fix, a name of the API, or a companion package",
    "list": "name the known issues and where each occurs",
    "stack": "say what a STACK means, or write a requirements file for another",
}
_ON_YOUR_CODE = {
    "run": "run your own script on several stacks",
    "compare": "say whether your script trains the same on two stacks, and where it differs",
    "model": "check that a saved model loads and predicts the same, and carry it across",
    "bisect": "find the release, and then the package, that changed a script's outcome",
    "env": "list, build, find or delete environments",
}
_FOR_MAINTAINERS = {
    "new": "start an issue",
    "matrix": "run the issues on stacks and update the record",
    "bounds": "check that each issue is excluded only where it cannot be expressed",
    "properties": "vary the scripts' constants, and check that the issues still hold",
    "census": "record the names, keywords and defaults of each stack's API",
    "companions": "measure which release of each package around TensorFlow works on each stack",
    "sweep": "find silent changes, by comparing every layer, loss and function on two stacks",
    "lock": "resolve and smoke-test the matrix's stacks",
    "watch": "look for new releases, and run the catalogue on them",
    "report": "write REPORT.md, or a static site, from the record",
}
_GROUPS = {
    "Ask the record": _FROM_THE_RECORD,
    "Try your own code (Linux)": _ON_YOUR_CODE,
    "Maintain a catalogue": _FOR_MAINTAINERS,
}
COMMANDS = {name: summary for group in _GROUPS.values() for name, summary in group.items()}
_RUN_TENSORFLOW = {*_ON_YOUR_CODE, *_FOR_MAINTAINERS} - {"new", "report"}
_SIGNALLED = 128


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may not be UTF-8
    errors = MaskedStream(sys.stderr or io.StringIO())  # Python gives None for one that is closed
    if sys.stdout is None:
        print("tfrepro: standard output is closed", file=errors)
        return Exit.BAD_INPUT
    with redirect_stdout(MaskedStream(sys.stdout)), redirect_stderr(errors), _signals() as received:
        try:
            status = _run(arguments)
            sys.stdout.flush()
            return status
        except TfreproError as error:
            print(f"tfrepro: {error}", file=sys.stderr)
            return error.status
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or it flushes again
            return Exit.COULD_NOT_TEST
        except OSError as error:
            print(f"tfrepro: {error}", file=sys.stderr)
            return Exit.COULD_NOT_TEST
        except KeyboardInterrupt:
            with suppress(OSError):  # after SIGHUP there is no terminal
                print("tfrepro: interrupted; what had finished is in the cache", file=sys.stderr)
            return _SIGNALLED + (received[0] if received else signal.SIGINT)


def program() -> NoReturn:
    """`main`, for a process of its own."""
    status = main()
    if "rattler" in sys.modules:
        # After a failed download its threads go on, and can crash an interpreter that shuts down.
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError):
                stream.flush()
        os._exit(status)
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    chosen = arguments[0] if arguments else ""
    # argparse cannot leave what follows `--` alone, so that is split off first.
    split = arguments.index("--") if "--" in arguments else len(arguments)
    try:
        parser = _parser(chosen)
    except ModuleNotFoundError:
        require_supported_platform()  # only Linux gets some of the dependencies
        raise
    options = parser.parse_args(arguments[:split])
    if "rest" in options:
        options.rest = arguments[split + 1 :]
    else:
        options = parser.parse_args(arguments)
    if chosen in _RUN_TENSORFLOW:
        require_supported_platform()
    return int(options.run(options))


@contextmanager
def _signals() -> Iterator[list[int]]:
    """Makes SIGTERM and SIGHUP act as Ctrl-C does, so that copies of a project are removed."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise KeyboardInterrupt

    numbers = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    handled = [each for each in numbers if signal.getsignal(each) == signal.SIG_DFL]  # not nohup's
    for number in handled:
        signal.signal(number, interrupt)
    try:
        yield received
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def _parser(chosen: str) -> argparse.ArgumentParser:
    """Only the chosen command is imported, which keeps the quick ones quick."""
    groups = (
        "\n".join([f"{title}:", *(f"  {name:12}{summary}" for name, summary in group.items())])
        for title, group in _GROUPS.items()
    )
    statuses = "Exit status: 0 nothing found, 1 findings, 2 bad input, 3 could not test."
    parser = argparse.ArgumentParser(
        prog="tfrepro",
        description="Known TensorFlow and Keras issues, reproduced on every release since 2016.",
        epilog="\n\n".join([*groups, statuses]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(
        required=True, metavar="COMMAND", help="one of those below; each takes --help"
    )
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, description=summary)
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            module.configure(command)
            command.add_argument(
                "--catalogue", metavar="DIR", help="use the issues in DIR/repros and their record"
            )
            command.set_defaults(run=module.run)
    return parser
