"""Takes the census of one stack: reads `questions.json`, and writes `answers.json`.

The questions are what other stacks are known to have: `words` by the name before them, `modules`,
`keywords` by callable, and `members` by family. With `calls`, callables are really called.
`census/facts.py` describes the answers.
"""

import inspect
import json
import os
import re
import sys
import warnings

import census_calls as calls
import census_instances as instances
import numpy as np
from census_names import MISSING, Names, attribute, is_module, public_words

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_ONLY_NAMED = re.compile(r"numpy|.*\.(raw_ops|contrib|src|__internal__)\.|tensorflow\.python\.")
# With None for its arguments, such a function would download, block, or change the process.
_NEVER_CALLED = re.compile(
    r"\.(datasets|applications|app|test|flags|profiler|distribute|tpu|debugging|config|dtensor"
    r"|gfile|logging|distribution)\.|get_file|Server|clear_session|exit"
    r"|\.(set|enable|disable|reset|register|manual)_\w*$"
)
_MAY_RAISE = re.compile(
    r".*keras\.(backend|layers|optimizers|utils|models)\.|.*\.v1\.layers\.|.*\.legacy\."
)
_COMMON_KEYWORDS = {
    "layers": "name trainable dtype input_shape batch_input_shape batch_size input_dim weights"
    " input_length activity_regularizer dynamic autocast",
    "optimizers": "name lr decay clipnorm clipvalue global_clipnorm weight_decay",
}
_WITH_METHODS = re.compile(
    instances.KERAS + r"\.(models\.(Model|Sequential)|layers\.Layer|optimizers\.Adam)$"
)
_WITH_STRINGS = re.compile(
    instances.KERAS
    + r"\.(activations|initializers|regularizers|constraints|losses|metrics|optimizers)$"
)
_TENSORS = ("tensorflow.constant", "tensorflow.Variable")
# A removed name, its successor, and a test that the successor does the job.
_SUCCESSORS = {
    "numpy.product": ("numpy.prod", "np.prod([2, 3]) == 6"),
    "numpy.cumproduct": ("numpy.cumprod", "np.cumprod([2, 3])[1] == 6"),
    "numpy.alltrue": ("numpy.all", "not np.all([1, 0])"),
    "numpy.sometrue": ("numpy.any", "np.any([1, 0])"),
    "numpy.round_": ("numpy.round", "np.round(1.26, 1) == 1.3"),
    "numpy.trapz": ("numpy.trapezoid", "np.trapezoid([1, 3]) == 2"),
    "numpy.in1d": ("numpy.isin", "np.isin([1, 2], [2]).tolist() == [False, True]"),
}
_MEMBER_SUCCESSORS = {
    "reset_states": ("reset_state", "it.reset_state() is None"),
    "lr": ("learning_rate", "float(np.asarray(it.learning_rate)) > 0"),
    "get_shape": ("shape", "tuple(it.shape)[1] == 4"),
    "_keras_shape": ("shape", "tuple(it.shape)[1] == 4"),
}


def attempt(work, *arguments):
    # type: (Any, *Any) -> Any
    try:
        return work(*arguments)
    except Exception:
        return None


def question_key(name):
    # type: (str) -> str
    """The same class has the same questions, however Keras was imported."""
    return re.sub("^" + instances.KERAS, "keras", re.sub(r"\.compat\.v\d", "", name))


class Census(object):
    def __init__(self, questions):
        # type: (Any) -> None
        self.questions = questions
        self.names = Names(questions["words"], questions["modules"])
        self.facts = {}  # type: Any
        self._described = {}  # type: Any
        for name in sorted(self.names.values):
            self._add(name, self.names.values[name])
        for old, (new, test) in _SUCCESSORS.items():
            if old not in self.facts and attempt(eval, test, {"np": np}):
                self.facts[old] = {"now": new}

    def _add(self, name, value):
        # type: (str, Any) -> None
        fact = self.facts[name] = {"how": self.names.how[name]}
        builtin = [
            kind.__name__ for kind in (int, float, bool, complex, object, str) if kind is value
        ]
        if builtin or is_module(value) or callable(value) or type(value).__name__ == "DType":
            fact["identity"] = builtin[0] if builtin else id(value)
        elif name.startswith("numpy.") and isinstance(value, float):
            fact["identity"] = "value %r" % value
        if _WITH_STRINGS.match(name):
            self._add_strings(name, value)
        if is_module(value) or not callable(value) or _ONLY_NAMED.match(name):
            return
        family = instances.FAMILY.match(name)
        key = id(value), question_key(name), bool(family)
        if key not in self._described:
            self._described[key] = self._describe(name, value, family)
        description, instance = self._described[key]
        fact.update(description)
        if instance is not None and _WITH_METHODS.match(name):
            self._add_methods(name, instance)
        for old, (new, test) in _MEMBER_SUCCESSORS.items() if instance is not None else ():
            if attribute(instance, old) is MISSING and attempt(
                eval, test, {"np": np, "it": instance}
            ):
                fact["successors"] = " ".join(
                    sorted(fact.get("successors", "").split() + [old + ">" + new])
                )

    def _describe(self, name, value, family):
        # type: (str, Any, Any) -> Any
        fact = {}  # type: Any
        found, make, instance = calls.parameters(value), None, None
        if inspect.isclass(value):
            fact["members"] = instances.class_members(value)
        kind = family and (family.group(2) or family.group(3) or family.group(4))
        if family and (inspect.isclass(value) or name.endswith(".Input")):
            keras = self.names.values[family.group(1)]
            make = instances.maker(name, value, keras)
            instance = attempt(make)
        elif name in _TENSORS:
            kind, instance = "tensors", attempt(value, [[1.0]])
        config = (instance is not None and attempt(lambda: dict(instance.get_config()))) or {}
        if found is not None:
            fact["signature"] = calls.spelled(found, config)
        if instance is not None:
            if family and self.questions["calls"]:
                attempt(instances.put_to_use, instance, kind, keras)
            asked = self.questions["members"].get(kind, [])
            fact["instance"] = instances.instance_members(instance, asked)
            fact["family"] = kind
        if found is not None and self.questions["calls"]:
            fact["keywords"] = self._keywords(
                name, value, found, kind, None if instance is None else make
            )
            if instance is None and _MAY_RAISE.match(name) and not _NEVER_CALLED.search(name):
                fact["raises"] = raises(value, found, make)
        return fact, instance

    def _keywords(self, name, value, found, kind, make):
        # type: (str, Any, Any, Any, Any) -> str
        """What the signature does not tell, as `refused:a,b ignored:c`."""
        asked = set(self.questions["keywords"].get(question_key(name), []))
        is_open = calls.takes_any_keyword(found)
        if make and is_open:
            asked.update(_COMMON_KEYWORDS.get({"Layer": "layers"}.get(kind, kind), "").split())
            for base in inspect.getmro(value) if inspect.isclass(value) else ():
                asked.update(
                    p.name for p in calls.parameters(base) or () if not calls.is_variable(p)
                )
        own = [each.name for each in found if not calls.is_variable(each)]
        asked = asked.difference(own)
        if make:
            states = calls.try_on_class(make, sorted(asked))
            # Some do nothing alone, such as `renorm_momentum`, and are no loss if dropped.
            listed = calls.try_on_class(
                make,
                [each.name for each in found if each.name in own and not calls.is_required(each)],
            )
            states.update(
                (keyword, "ignored") for keyword in listed if listed[keyword] == "ignored"
            )
        elif (
            is_open
            and "()" not in name
            and (_NEVER_CALLED.search(name) or not _MAY_RAISE.match(name))
        ):
            return ""
        else:
            states = calls.try_on_function(value, found, sorted(asked))
        groups = {}  # type: Any
        for keyword, state in sorted(states.items()):
            if state != ("open" if is_open else "refused"):
                groups.setdefault(state, []).append(keyword)
        return " ".join(state + ":" + ",".join(groups[state]) for state in sorted(groups))

    def _add_methods(self, name, instance):
        # type: (str, Any) -> None
        for word in public_words(type(instance)):
            method = attribute(instance, word)
            found = calls.parameters(method) if inspect.ismethod(method) else None
            if found is not None:
                path = "%s().%s" % (name, word)
                fact = self.facts[path] = {"how": "a", "signature": calls.spelled(found, {})}
                if self.questions["calls"]:
                    fact["keywords"] = self._keywords(path, method, found, None, None)

    def _add_strings(self, name, module):
        # type: (str, Any) -> None
        """The identifiers that a module's `get` takes, such as "relu"."""
        words = public_words(module)
        snakes = [re.sub(r"(?<=[a-z])(?=[A-Z])", "_", word).lower() for word in words]
        for word in set(words + snakes + self.questions["words"].get(name + ".get()", [])):
            found = attempt(lambda: module.get(word))  # noqa: B023
            if (
                found is not None
                and not is_module(found)
                and (callable(found) or name.endswith("optimizers"))
            ):
                self.facts["%s.get().%s" % (name, word)] = {"how": "a"}


def raises(value, found, make):
    # type: (Any, Any, Any) -> str
    """The message of a name that is there only to say that this Keras lacks it."""
    required = {each.name: None for each in found if calls.is_required(each)}
    try:
        if make or required:
            (make or value)(**({} if make else required))
    except Exception as error:
        if re.search(r"not (supported|available) (in|with) Keras 3", str(error)):
            return "%s: %s" % (type(error).__name__, re.split(r"(?<=\.) ", str(error))[0])
    return ""


warnings.simplefilter("ignore")
with open("questions.json") as stream:
    census = Census(json.load(stream))
with open("answers.json", "w") as stream:
    json.dump(census.facts, stream)
sys.stdout.flush()
os._exit(0)  # what was called with None may have left threads behind
