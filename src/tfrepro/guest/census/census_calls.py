"""What a callable takes. A signature is only a claim, so each doubtful keyword is tried."""

import inspect
import json
import re
import threading

import numpy as np

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

try:
    signature_of = inspect.signature
except AttributeError:
    from funcsigs import signature as signature_of  # type: ignore[no-redef]

_REFUSAL = re.compile(
    r"(?i)unexpected keyword|not understood|unrecogni[sz]ed|not recogni[sz]ed|invalid keyword"
    r"|unknown (keyword|argument)|not supported|no longer|unsupported|deprecated in the new"
    r"|not a valid argument|takes no|not allowed"
)
_TRIAL_VALUES = {
    "input_shape": (4,),
    "batch_input_shape": (2, 4),
    "batch_shape": (2, 4),
    "shape": (4,),
    "name": "tried",
    "dtype": "float64",
    "trainable": False,
    "autocast": False,
    "weights": [np.ones((3, 2))],
}
_NOT_STATE = re.compile(r"name|_auto_config|_obj_reference|_tracker|_uid|_seed|graph|path")


def parameters(function):
    # type: (Any) -> Any
    try:
        if inspect.isclass(function) and inspect.isroutine(function.__init__):
            if not inspect.isfunction(getattr(function.__init__, "__func__", function.__init__)):
                return list(signature_of(function).parameters.values())
            return list(signature_of(function.__init__).parameters.values())[1:]
        return list(signature_of(function).parameters.values())
    except Exception:
        return None


def is_required(parameter):
    # type: (Any) -> bool
    return parameter.default is parameter.empty and not is_variable(parameter)


def is_variable(parameter):
    # type: (Any) -> bool
    return parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)


def takes_any_keyword(found):
    # type: (Any) -> bool
    return any(each.kind == each.VAR_KEYWORD for each in found)


def spelled(found, config):
    # type: (Any, Any) -> str
    """As `units|use_bias=true|*|name=|**`. A default that is None, or no plain value, is empty.

    None often means "as usual", so an instance's config then says what it came to.
    """
    parts = []  # type: Any
    for each in found:
        if each.kind == each.KEYWORD_ONLY and "*" not in parts and "*args" not in parts:
            parts.append("*")
        if is_variable(each):
            parts.append("*args" if each.kind == each.VAR_POSITIONAL else "**")
        elif is_required(each):
            parts.append(each.name)
        else:
            default = config.get(each.name) if each.default is None else each.default
            plain = isinstance(default, (bool, int, float, str)) and each.name != "name"
            if plain and isinstance(default, float):
                default = float("%.6g" % default)
            text = json.dumps(default) if plain else ""
            parts.append(each.name + "=" + ("" if re.search(r"[|/]", text) else text))
    return "|".join(parts) or "|"


def refuses(call, keyword):
    # type: (Any, str) -> Any
    """True if the call refuses the keyword, False if it returns, and None for any other error."""
    try:
        call()
    except (Exception, SystemExit) as error:
        text = str(error)
        named = re.search(r"\b%s\b" % keyword, text) or re.search(
            "(?i)unexpected keyword|takes no", text
        )
        return True if named and _REFUSAL.search(text) else None
    return False


def try_on_function(function, found, keywords):
    # type: (Any, Any, Any) -> Any
    """With None for all that is required, so that a call that gets past its keywords soon fails."""
    required = {each.name: None for each in found if is_required(each)}
    states = {}
    threads = threading.Thread  # type: Any
    start, threads.start = threads.start, None  # one that is fed None fails later, out of reach
    for keyword in keywords:
        arguments = dict(required, **{keyword: None})
        refused = refuses(lambda: function(**arguments), keyword)  # noqa: B023
        states[keyword] = "refused" if refused else "open"
    threads.start = start
    return states


def try_on_class(make, keywords):
    # type: (Any, Any) -> Any
    """A keyword is ignored if the instance is just as it is without it."""
    one, other = state(make()), state(make())
    steady = {key: value for key, value in one.items() if other.get(key) == value}
    states = {}
    for keyword in keywords:
        made = []  # type: Any
        value = _TRIAL_VALUES.get(keyword, 3)
        refused = refuses(lambda: made.append(make(**{keyword: value})), keyword)  # noqa: B023
        now = state(made[0]) if made else {}
        same = set(now) == set(one) and all(now[key] == steady[key] for key in steady)
        states[keyword] = "refused" if refused else "ignored" if made and same else "taken"
    return states


def state(instance, depth=1):
    # type: (Any, int) -> Any
    return {
        key: _summary(value, depth)
        for key, value in getattr(instance, "__dict__", {}).items()
        if key in ("name", "_name") or not _NOT_STATE.search(key)
    }


def _summary(value, depth):
    # type: (Any, int) -> str
    if isinstance(value, (bool, int, float, str, tuple, type(None))):
        return repr(value)
    if isinstance(value, dict) and depth >= 0:
        return repr(sorted((str(key), _summary(each, -1)) for key, each in value.items()))
    if isinstance(value, list) and depth >= 0:
        return repr([_summary(each, -1) for each in value])
    try:
        return repr(value.numpy())
    except Exception:
        inner = sorted(state(value, 0).items()) if depth > 0 else ""
        return "%s%s" % (type(value).__name__, re.sub(r"_\d+|0x\w+", "", str(inner)))
