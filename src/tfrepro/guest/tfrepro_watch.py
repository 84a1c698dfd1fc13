"""Writes a script's uncaught exceptions to a file, one JSON line each, as they happen."""

import json
import os
import sys
import threading

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_MAX_LINKS = 8
_MAX_CHARACTERS = 20000


def install(path):
    # type: (str) -> None
    pid = os.getpid()

    def report(error, trace, in_thread):
        # type: (Any, Any, bool) -> None
        # A process that the script forks inherits the hooks, but is not the script.
        if os.getpid() == pid and not isinstance(error, SystemExit):
            line = {"thread": in_thread, "links": _links(error), "frames": _frames(error, trace)}
            with open(path, "a") as stream:
                stream.write(json.dumps(line) + "\n")

    print_exception = sys.excepthook

    def on_exception(kind, error, trace):
        # type: (Any, Any, Any) -> None
        print_exception(kind, error, trace)
        report(error, trace, False)

    sys.excepthook = on_exception

    # Before 3.8 there is no hook, but a dying thread calls this while it handles its exception.
    name = "excepthook" if hasattr(threading, "excepthook") else "_format_exc"
    original = getattr(threading, name)

    def on_thread_exception(*arguments):
        # type: (*Any) -> Any
        _, error, trace = arguments[0][:3] if arguments else sys.exc_info()
        report(error, trace, True)
        return original(*arguments)

    setattr(threading, name, on_thread_exception)


def _links(error):
    # type: (Any) -> Any
    """The exception and then its causes, as a traceback would show them."""
    links = []  # type: Any
    while error is not None and len(links) < _MAX_LINKS:
        links.append({"type": type(error).__name__, "message": _message(error)})
        hidden = getattr(error, "__suppress_context__", True)
        error = getattr(error, "__cause__", None) or (None if hidden else error.__context__)
    return links


def _frames(error, trace):
    # type: (Any, Any) -> Any
    import traceback  # only now, so that a script starts with the modules that Python gives it

    try:
        return _message("".join(traceback.format_exception(type(error), error, trace)))
    except Exception:
        return ""


def _message(error):
    # type: (Any) -> Any
    text = None  # type: Any
    # On Python 2 a message that is not ASCII converts to only one of the two string types.
    for convert in (str, type(b"".decode()), repr, object.__repr__):  # type: Any
        try:
            text = convert(error)
            break
        except Exception:
            continue
    data = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
    if len(data) > _MAX_CHARACTERS:
        data = data[: _MAX_CHARACTERS // 2] + b" ... " + data[-_MAX_CHARACTERS // 2 :]
    return data.decode("utf-8", "replace")
