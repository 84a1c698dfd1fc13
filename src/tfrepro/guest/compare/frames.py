"""Whose code is running, and how a library's function is wrapped."""

import dis
import functools
import inspect
import linecache
import os
import re
import sys

from . import recording

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_LIBRARY = re.compile(r".*-packages/(tensorflow(_core)?|(tf_)?keras|keras_(appl|prep)\w+)/")
_OURS = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep
_STANDARD = os.path.dirname(os.__file__) + os.sep
_FIT = re.compile(r"[^#]*\.fit(_generator)?\(")


@functools.lru_cache(maxsize=None)
def whose(file):
    # type: (str) -> str
    """`library`, `package` for any other that is installed, `user`, or empty for mere plumbing."""
    if _LIBRARY.match(file):
        return "library"
    if "-packages/" in file:
        return "package"
    is_plumbing = file.startswith(("<frozen", "<string", "<__", _OURS, _STANDARD))
    return "" if is_plumbing or "__autograph_generated" in file else "user"


def callers():
    # type: () -> Any
    """Each frame above, with its file and whose that is."""
    frame = sys._getframe(1)  # type: Any
    while frame:
        file = frame.f_code.co_filename
        if whose(file):
            yield frame, file, whose(file)
        frame = frame.f_back


def caller():
    # type: () -> Any
    return next(callers(), (None, "", ""))


def place():
    # type: () -> Any
    """The user's line that is running, as a file and a first and last line."""
    for frame, file, owner in callers():
        if owner == "user":
            return [os.path.abspath(file), frame.f_lineno, frame.f_lineno]
    return None


def body_of(function):
    # type: (Any) -> Any
    """The place of a function, if it is the user's."""
    code = code_of(function)
    if not code or whose(code.co_filename) != "user":
        return None
    return [os.path.abspath(code.co_filename), code.co_firstlineno, max(_lines(code))]


def code_of(function):
    # type: (Any) -> Any
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return getattr(function, "__code__", None)


def is_the_librarys(function):
    # type: (Any) -> bool
    code = code_of(function)
    return bool(code and whose(code.co_filename) == "library")


def later_fit():
    # type: () -> Any
    """The place of a call of `fit` further down in one of the user's running functions."""
    for frame, file, owner in callers():
        for line in sorted(_lines(frame.f_code)) if owner == "user" else ():
            if line > frame.f_lineno and _FIT.match(linecache.getline(file, line)):
                return [os.path.abspath(file), line, line]
    return None


def _lines(code):
    # type: (Any) -> Any
    return [line for _, line in dis.findlinestarts(code) if line]


def is_a(thing, *names):
    # type: (Any, *str) -> bool
    """By the names of its classes, since a process may hold several Kerases."""
    return any(cls.__name__ in names for cls in type(thing).__mro__)


def wrap(owner, name, hook):
    # type: (Any, str, Any) -> None
    """From now on `owner.name(...)` is `hook(original, ...)`, if there is such a function."""
    original = getattr(owner, name, None)
    if name != "__init__":  # Keras tells an overridden method by comparing it with the base's
        owner = next((cls for cls in getattr(owner, "__mro__", ()) if name in vars(cls)), owner)
    if original is None or getattr(vars(owner).get(name), "_tfrepro_hook", None) is hook:
        return

    @functools.wraps(original)  # AutoGraph goes by the module's name, and leaves the library's be
    def wrapper(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        if recording.is_ours():
            return hook(original, *args, **kwargs)
        return original(*args, **kwargs)

    vars(wrapper)["_tfrepro_hook"] = hook
    if inspect.isfunction(original):  # Keras reads the parameters of `__init__`
        vars(wrapper)["__signature__"] = inspect.signature(original)
    setattr(owner, name, wrapper)
