"""For the trace: whose code a file is, and which public function a call reaches with what."""

import os
import re
from types import FunctionType, MethodType

from tfrepro_describe import LIBRARIES, class_name, describe, function_name, is_class

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

NEUTRAL, LIBRARY, CALLER, GENERATED = range(4)

_PACKAGE = re.compile(r".*/(?:site|dist)-packages/(\w+)")
_NEUTRAL = re.compile(
    r"(_?pytest|absl|astunparse|cloudpickle|decorator|dill|gast|google|h5py|namex|numpy|optree"
    r"|keras_applications|keras_preprocessing|pluggy|six|tensorboard|tensorflow_estimator|tree"
    r"|wrapt)$"
)
"""Packages that only pass a call on, or that move together with the libraries."""
_GENERATED = re.compile(r"(__autograph_generated_file\w+|tmp\w{6}|tmp\w{8})\.py$")
_STANDARD = os.path.dirname(os.__file__) + os.sep
_WRAPPED = re.compile(r"(f|fn|func|function|method|\w*target|\w+_fn|obj_\w+)$")
"""What the libraries' decorators call the function that they wrap."""
_MOST_WRAPPERS = 8
_VARARGS, _VARKEYWORDS = 4, 8


class _Kinds(dict):  # type: ignore[type-arg]
    def __missing__(self, file):
        # type: (str) -> int
        package = _PACKAGE.match(file)
        if package:
            kind = NEUTRAL if _NEUTRAL.match(package.group(1)) else CALLER
            kind = LIBRARY if package.group(1) in LIBRARIES else kind
        elif file.startswith(("<", _STANDARD)):
            kind = NEUTRAL
        else:
            kind = GENERATED if _GENERATED.match(os.path.basename(file)) else CALLER
        self[file] = kind
        return kind


KINDS = _Kinds()
"""By file name, which is quicker to hash than a code object."""


def of_frame(frame):
    # type: (Any) -> Any
    """The call that has just entered a library's frame, if that is of something public."""
    code, given = frame.f_code, frame.f_locals
    count = code.co_argcount + getattr(code, "co_kwonlyargcount", 0)
    names, only_keywords = (
        code.co_varnames[: code.co_argcount],
        code.co_varnames[code.co_argcount : count],
    )
    starred = iter(code.co_varnames[count:])
    rest = given[next(starred)] if code.co_flags & _VARARGS else ()
    keywords = dict(given[next(starred)]) if code.co_flags & _VARKEYWORDS else {}
    arguments = [given[name] for name in names] + list(rest)
    inner = _wrapped(code, given)
    own = None if inner else _function_of(frame, arguments[:1])
    if not inner and not own:
        return None
    defaults = _defaults(own) if own else {}
    changed = [n for n in names + only_keywords if n not in defaults or given[n] is not defaults[n]]
    keywords.update((name, given[name]) for name in only_keywords if name in changed)
    unsure = [] if rest else [(name, name in changed) for name in names]
    return _call(_layers(inner)[-1] if inner else own, arguments, keywords, unsure)


def of_object(callee, arguments, keywords):
    # type: (Any, Any, Any) -> Any
    """The same for a call that AutoGraph is about to make."""
    if type(callee) is MethodType:
        receiver, function = [callee.__self__], callee.__func__
    elif type(callee) is FunctionType:
        receiver, function = [], callee
    elif is_class(callee):
        receiver, function = [callee], next(_members(callee, "__init__"))
    else:
        receiver, function = [callee], next(_members(type(callee), "__call__"))
    layers = _layers(function)
    return layers and _call(layers[-1], receiver + list(arguments), keywords, [])


def _call(function, arguments, keywords, unsure):
    # type: (Any, Any, Any, Any) -> Any
    """`unsure` has the parameters that may have been given by keyword, or not at all."""
    code = function.__code__
    if KINDS[code.co_filename] is not LIBRARY:
        return None
    names, word, is_property = code.co_varnames[: code.co_argcount], code.co_name, False
    if names[:1] not in (("self",), ("cls",)):
        public = function_name(_layers(function.__globals__.get(word)) + [function])
        owner, _, word = public.rpartition(".")
    else:
        receiver, arguments, names, unsure = arguments[0], arguments[1:], names[1:], unsure[1:]
        cls = receiver if is_class(receiver) else type(receiver)
        if word == "__init__" or (word == "__call__" and cls is receiver):
            owner, _, word = class_name(cls, inherited=False).rpartition(".")
        else:
            owner = class_name(cls)
            owner += "()" if owner and cls is not receiver else ""
            is_property = any(type(each) is property for each in _members(cls, word))
            if word in ("__getattr__", "__getattribute__"):
                word, is_property = arguments[0], True
            word = "" if word == "__call__" else word
    if not owner or is_property:
        return owner and {"owner": owner, "word": word, "is_property": True}
    values = [describe(each, "".join(names[at : at + 1])) for at, each in enumerate(arguments)]
    return {
        "owner": owner,
        "word": word,
        "positional": values[len(unsure) :],
        "named": [[name, values[at], changed] for at, (name, changed) in enumerate(unsure)],
        "keywords": sorted([name, describe(each, name)] for name, each in keywords.items()),
    }


def _function_of(frame, first):
    # type: (Any, Any) -> Any
    """A frame holds only the code of its function."""
    code = frame.f_code
    found = [frame.f_globals.get(code.co_name)]
    for receiver in first:
        found += _members(type(receiver), code.co_name)
        found += _members(receiver, code.co_name) if is_class(receiver) else []
    return next((f for each in found for f in _layers(each) if f.__code__ is code), None)


def _members(cls, word):
    # type: (Any, str) -> Any
    return (vars(each)[word] for each in cls.__mro__ if word in vars(each))


def _layers(function):
    # type: (Any) -> Any
    """A function, and then each that it wraps."""
    found = []  # type: Any
    while len(found) < _MOST_WRAPPERS:
        if type(function) is property:
            function = function.fget
        if type(function) in (MethodType, classmethod, staticmethod):
            function = function.__func__
        if type(function) is not FunctionType:
            break
        found.append(function)
        code = function.__code__
        cells = enumerate(function.__closure__ or ()) if code.co_flags & _VARARGS else ()
        function = _wrapped(code, {code.co_freevars[at]: cell.cell_contents for at, cell in cells})
    return found


def _wrapped(code, variables):
    # type: (Any, Any) -> Any
    """The function that a decorator's `wrapper(*args, **kwargs)` holds in a free variable."""
    names = code.co_freevars if code.co_flags & _VARARGS else ()
    names = [name for name in names if type(variables.get(name)) in (FunctionType, MethodType)]
    names = names if len(names) == 1 else list(filter(_WRAPPED.match, names))
    return variables[names[0]] if names else None


def _defaults(function):
    # type: (Any) -> Any
    names, values = function.__code__.co_varnames, function.__defaults__ or ()
    first = function.__code__.co_argcount - len(values)
    found = {names[first + at]: value for at, value in enumerate(values)}
    return dict(found, **(getattr(function, "__kwdefaults__", None) or {}))
