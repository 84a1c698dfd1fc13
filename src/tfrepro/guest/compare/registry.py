"""The layers and variables that the script has made, each under the recorded run's number."""

import numbers
import re

from . import frames, pairing, recording

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_OP_LAYERS = "TFOpLambda TensorFlowOpLayer InstanceProperty ClassMethod AddLoss AddMetric"
"""Keras 2 makes layers of what Keras 3 takes for plain ops."""
_BASES = ("Layer", "Model", "Network", "Functional", "Sequential")
made = []  # type: Any
_by_id = {}  # type: Any
_parts = {}  # type: Any
_pairs = {"among": 0, "found": {}, "taken": set()}  # type: Any


class Layer:
    """`role` is `builtin` (compared as a whole), `custom` (its parts are compared too), `model`
    (Keras's own, which only joins layers), `variable` (one that no layer holds) or `ignored`.
    """

    def __init__(self, thing, role, name):
        # type: (Any, str, str) -> None
        self.thing, self.role, self.name, self.place = thing, role, name, frames.place()
        self.cls = "Variable" if role == "variable" else type(thing).__name__
        self.variables = []  # type: Any
        """Those that the user made with `tf.Variable`, which Keras may not track."""
        self.parts = []  # type: Any
        """The layers that a built-in base class has made for itself."""
        self.weights = []  # type: Any
        self.is_described = False
        self._number = ""
        _by_id[id(thing)] = self
        if role in ("builtin", "custom", "variable"):
            made.append(self)

    @property
    def traits(self):
        # type: () -> Any
        size = getattr(self.thing, "units", None) or getattr(self.thing, "filters", None)
        size = size if isinstance(size, int) else 0
        return self.cls, pairing.own_name(self.name, self.cls), size

    @property
    def number(self):
        # type: () -> str
        """It is asked for as late as may be, when most of the layers are there to go by."""
        if not self._number and not recording.is_replay():
            self._take(str(made.index(self)))
        if not self._number:
            if _pairs["among"] != len(made):
                _pairs.update(among=len(made), found=_paired())
            at = made.index(self)
            other = _pairs["found"].get(at)
            is_new = other is None or other in _pairs["taken"]
            _pairs["taken"].add(other)
            self._take("new %d" % at if is_new else other)
        return self._number

    def _take(self, number):
        # type: (str) -> None
        self._number = number
        is_lambda = frames.is_a(self.thing, "Lambda")
        code = getattr(self.thing, "function" if is_lambda else "call", None)
        recording.note(
            "layer",
            number=number,
            name=self.name,
            traits=self.traits,
            role=self.role,
            place=self.place,
            body=frames.body_of(code),
        )


def _paired():
    # type: () -> Any
    theirs = sorted(recording.recorded.get("layer", ()), key=lambda each: int(each["number"]))
    traits = [tuple(each["traits"]) for each in theirs]
    pairs = pairing.pair_layers(traits, [each.traits for each in made])
    return {at: theirs[other]["number"] for at, other in pairs.items()}


def of(thing):
    # type: (Any) -> Any
    if id(thing) not in _by_id:
        role = _role(thing)
        maker = _library_maker(thing)
        if maker is not None and role != "ignored":
            role = "ignored"
            _parts.setdefault(id(maker), []).append(thing)
        layer = Layer(thing, role, str(getattr(thing, "name", "")))
        layer.parts = _parts.setdefault(id(thing), [])
    return _by_id[id(thing)]


def on_layer_made(original, layer, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> None
    original(layer, *args, **kwargs)
    of(layer)


def holder_of(variable):
    # type: (Any) -> Any
    """For a variable that is just being made. None if it is the library that makes it."""
    outside = (each for each in frames.callers() if not _only_passes_on(*each[1:]))
    frame, _, owner = next(outside, (None, "", "library"))
    if not frame or owner == "library":
        return None
    holder = _by_id.get(id(frame.f_locals.get("self")))
    if not (holder and holder.role in ("builtin", "custom")):
        holder = Layer(variable, "variable", short_name(variable))
    holder.variables.append((variable, frames.place()))
    return holder


def short_name(variable):
    # type: (Any) -> str
    return re.sub(r".*/|(_\d+)?:\d+$", "", str(variable.name))


def settings_of(thing):
    # type: (Any) -> Any
    """The plain values of its configuration, by which a changed default shows."""
    try:
        config = thing.get_config()
    except Exception:  # a user's class need not have one
        return {}
    return {
        key: str(value) if isinstance(value, (str, bool)) else "%.6g" % float(value)
        for key, value in config.items()
        if isinstance(value, (str, numbers.Real)) and key not in ("name", "dtype")
    }


def _only_passes_on(file, owner):
    # type: (str, str) -> bool
    in_keras = re.search(r"keras/(src/)?(backend)?", file)
    return owner == "library" and not (in_keras and not in_keras.group(2))


def _role(thing):
    # type: (Any) -> str
    if frames.is_a(thing, "InputLayer", "Metric", "ModuleWrapper", *_OP_LAYERS.split()):
        return "ignored"
    if not frames.is_the_librarys(type(thing).call):
        return "custom"
    return "model" if frames.is_a(thing, "Model", "Network") else "builtin"


def _library_maker(thing):
    # type: (Any) -> Any
    """The built-in layer that is making this one. Each release has other such parts."""
    for frame, _, owner in frames.callers():
        if frame.f_code.co_varnames[:1] == ("self",):
            maker = frame.f_locals.get("self")
            if maker is thing:
                continue
            if owner == "library" and frames.is_a(maker, *_BASES):
                return maker
        if owner != "library":
            break
    return None
