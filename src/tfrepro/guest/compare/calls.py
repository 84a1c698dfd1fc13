"""Taps what goes into each layer and what comes out of it."""

import contextlib
import functools
import inspect
import itertools
import re
import threading

import tensorflow as tf

from . import frames, recording, registry, rounds, seeds, tensors, weights
from .rounds import clock

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_IDLE_CALLS = 2
"""How many of a layer's calls between two steps are compared. An agent may make thousands."""
_KINKED = ("relu", "relu6", "leaky_relu", "selu", "hard_sigmoid", "hard_silu", "hard_swish")
_ABSENT = object()
_TOP = tensors.Site(None, None, {})


class _Running(threading.local):
    def __init__(self):
        # type: () -> None
        self.sites = []  # type: Any
        """The calls under way. None stands for one in which nothing is to be recorded."""


running = _Running()


def is_graph_trained(layer):
    # type: (Any) -> bool
    """Standalone Keras builds one graph whatever TensorFlow it has."""
    is_standalone = not frames.is_a(layer, "Module", "Trackable", "Checkpointable", "Operation")
    return is_standalone or not is_eager_outside()


def backend_of(layer):
    # type: (Any) -> str
    base = next(cls for cls in type(layer).__mro__ if cls.__name__ == "Layer")
    return base.__module__.rpartition(".engine.")[0] + ".backend"


def run_eagerly():
    # type: () -> None
    """It is asked for again and again, since a script may switch it or eager execution off."""
    config = getattr(tf, "config", None)
    for name in ("run_functions_eagerly", "experimental_run_functions_eagerly"):
        if hasattr(config, name):
            getattr(config, name)(is_eager_outside())
            return


def is_eager_outside():
    # type: () -> bool
    if tf.executing_eagerly() or not hasattr(tf, "init_scope"):
        return bool(tf.executing_eagerly())
    with tf.init_scope():
        return bool(tf.executing_eagerly())


@contextlib.contextmanager
def within(site):
    # type: (Any) -> Any
    running.sites.append(site)
    seeds.data["layers_running"] += 1
    try:
        yield
    finally:
        running.sites.pop()
        seeds.data["layers_running"] -= 1


@contextlib.contextmanager
def shadowed(thing, name, value):
    # type: (Any, str, Any) -> Any
    """Behind Keras's back, which would track the attribute and save it."""
    before = vars(thing).get(name, _ABSENT)
    vars(thing)[name] = value
    try:
        yield
    finally:
        vars(thing)[name] = before
        if before is _ABSENT:
            del vars(thing)[name]


def on_call(original, thing, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> Any
    """`__call__` builds the layer and finds its masks and mode, so the taps go around `call`."""
    layer = registry.of(thing)
    if layer.role == "ignored":
        return original(thing, *args, **kwargs)
    if is_graph_trained(thing):
        if "call" not in vars(thing):  # for good: standalone Keras's models go straight to `call`
            vars(thing)["call"] = _like(thing.call, functools.partial(_in_graph, layer))
        with within(running.sites[-1] if running.sites else _TOP):
            return original(thing, *args, **kwargs)
    is_symbolic = any(map(tensors.is_symbolic, tensors.leaves([args, kwargs])))
    if is_symbolic or not (tf.executing_eagerly() and rounds.is_our_thread()):
        with within(None):
            return original(thing, *args, **kwargs)
    parent = running.sites[-1] if running.sites else _TOP
    if parent is not None and parent.layer and parent.layer.role == "builtin":
        return original(thing, *args, **kwargs)
    rounds.models_run.add(id(thing))
    sites = []  # type: Any
    call = _like(thing.call, functools.partial(_eagerly, layer, parent, sites))
    with shadowed(thing, "call", call), within(None):
        outputs = original(thing, *args, **kwargs)
    for site in sites:
        announce(site, gives_mask=_has_mask(outputs))
    return outputs


def on_weight_made(original, *args, **kwargs):
    # type: (Any, *Any, **Any) -> Any
    """Some layers make their weights in their first call, as Keras 2's attention does."""
    weight = original(*args, **kwargs)
    site = next((each for each in reversed(running.sites) if each), None)
    if site and site.key and tf.executing_eagerly():
        weights.make_equal([site.layer], "before" if clock.is_open else "idle", clock.round)
    return weight


def on_variable_made(original, variable, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> None
    original(variable, *args, **kwargs)
    holder = registry.holder_of(variable)
    if holder and clock.is_open and tf.executing_eagerly():
        weights.make_equal([holder], "before", clock.round)


def announce(site, **facts):
    # type: (Any, **Any) -> None
    if not site.layer.is_described:
        site.layer.is_described = True
        settings = registry.settings_of(site.layer.thing)
        recording.note("settings", layer=site.layer.number, settings=settings)
    parent = site.parent.number if site.parent else None
    recording.note("call", key=site.key, parent=parent, **dict(site.facts, **facts))


def number(site, mode):
    # type: (Any, str) -> bool
    """Gives a call its place in the round, unless there have been enough of its sort."""
    nth = rounds.count(site.layer, mode)
    if mode == "idle" and nth >= _IDLE_CALLS:
        return False
    site.key, site.visits = [clock.round, site.layer.number, "%s %d" % (mode, nth)], {}
    if mode == "train":
        clock.sites.append(site)
    return True


def _eagerly(layer, parent, sites, call, args, kwargs):
    # type: (Any, Any, Any, Any, Any, Any) -> Any
    if not tf.executing_eagerly():  # Keras is finding out the shapes
        return call(*args, **kwargs)
    if clock.has_update and len(running.sites) == 1:
        rounds.end()
    is_training = rounds.is_training()
    if is_training:
        rounds.begin()
    is_recorded = parent is not None and (is_training or not clock.quiet)
    if layer.role == "model":
        with within(parent if is_recorded else None):
            outputs = call(*args, **kwargs)
        return _tap_result(outputs) if is_recorded and is_training else outputs
    weights.make_equal([layer], "before" if clock.is_open else "idle", clock.round)
    site = _site(layer, parent, args, kwargs)
    if not (is_recorded and number(site, "train" if is_training else "idle")):
        return call(*args, **kwargs)
    sites.append(site)
    return _tapped(site, call, args, kwargs)[0]


def _in_graph(layer, call, args, kwargs):
    # type: (Any, Any, Any, Any) -> Any
    parent = running.sites[-1] if running.sites else _TOP
    if parent is None or layer.role == "model" or (parent.layer and parent.layer.role == "builtin"):
        return call(*args, **kwargs)
    site = _site(layer, parent, args, kwargs)
    outputs, stand_ins = _tapped(site, call, args, kwargs)
    # Standalone Keras finds a call's updates and losses by the addresses of its inputs.
    for name in ("_per_input_updates", "_per_input_losses"):
        table = vars(layer.thing).get(name, {})
        for key in list(filter(None, table)):
            known_as = re.sub(r"\d+", lambda at: stand_ins.get(at.group(), at.group()), key)
            if known_as != key:
                table.setdefault(known_as, []).extend(table.pop(key))
    return outputs


def _site(layer, parent, args, kwargs):
    # type: (Any, Any, Any, Any) -> Any
    masks = tensors.leaves([value for name, value in kwargs.items() if name.endswith("mask")])
    has_mask = _has_mask([args, kwargs])
    reads_marks = layer.role == "custom" or "Attention" in layer.cls
    facts = {
        "gets_mask": has_mask,
        "uses_mask": any(each is not None for each in masks) or (has_mask and reads_marks),
        "place": frames.place() if not clock.quiet else None,
    }
    return tensors.Site(layer, parent and parent.layer, facts)


def _tapped(site, call, args, kwargs):
    # type: (Any, Any, Any, Any) -> Any
    """The outputs, and the address of each input by that of its tap."""
    stand_ins = {}
    inputs, results, inner = itertools.count(), itertools.count(), itertools.count()

    def tap_input(leaf):
        # type: (Any) -> Any
        tapped = tensors.tap(site, "input", str(next(inputs)), leaf) if _is_data(leaf) else leaf
        stand_ins[str(id(tapped))] = str(id(leaf))
        return tapped

    def tap_output(leaf):
        # type: (Any) -> Any
        return tensors.tap(site, "output", str(next(results)), leaf)

    args, kwargs = tensors.mapped(tap_input, args), dict(kwargs)
    order = list(inspect.signature(call).parameters) + sorted(kwargs)
    for name in sorted(kwargs, key=order.index):
        if name != "training" and not name.endswith("mask"):
            kwargs[name] = tensors.mapped(tap_input, kwargs[name])
    with contextlib.ExitStack() as context:
        context.enter_context(within(site))
        thing = site.layer.thing
        activation = vars(thing).get("activation")
        if getattr(activation, "__name__", "") in _KINKED and site.layer.cls != "Activation":
            # At a kink, a rounding error decides whether a gradient passes.
            @functools.wraps(activation)
            def tapped(x, *more, **named):
                # type: (Any, *Any, **Any) -> Any
                if tensors.is_eager(x) != tf.executing_eagerly() or hasattr(thing, "state_size"):
                    return activation(x, *more, **named)
                slot = "before activation %d" % next(inner)
                return activation(tensors.tap(site, "output", slot, x), *more, **named)

            context.enter_context(shadowed(thing, "activation", tapped))
        outputs = call(*args, **kwargs)
    return tensors.mapped(tap_output, outputs), stand_ins


def _tap_result(outputs):
    # type: (Any) -> Any
    """Plain ops after a model's last layer would else pass for a change in the loss."""
    if not clock.sites:
        return outputs
    site, slots = clock.sites[-1], itertools.count()
    model = rounds.count(site, "result")

    def tap(leaf):
        # type: (Any) -> Any
        slot = "%d %d" % (model, next(slots))
        return leaf if hasattr(leaf, "_tfrepro_file") else tensors.tap(site, "result", slot, leaf)

    return tensors.mapped(tap, outputs)


def _is_data(leaf):
    # type: (Any) -> bool
    return tensors.is_dense(leaf) or frames.is_a(leaf, "RaggedTensor")


def _has_mask(structure):
    # type: (Any) -> bool
    return any(getattr(each, "_keras_mask", None) is not None for each in tensors.leaves(structure))


def _like(call, hook):
    # type: (Any, Any) -> Any
    """Keras reads `call`'s signature to know whether to pass a mask."""

    def wrapper(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        return hook(call, args, kwargs)

    wrapper.__module__ = "tensorflow"  # which keeps AutoGraph out of it
    vars(wrapper).update(__signature__=inspect.signature(call), autograph_info__=None)
    return wrapper
