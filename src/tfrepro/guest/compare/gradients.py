"""Writes down the loss and the weights' gradients, and sees which optimizer moves what."""

import contextlib
import re

import numpy as np
import tensorflow as tf

from . import batches, calls, frames, recording, registry, rounds, tensors, weights
from .rounds import clock

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_state = {"is_differentiating": False, "is_updating": False}
places = {}  # type: Any
"""By address: where a loss was made or a model compiled, with the object, to keep the address."""


@contextlib.contextmanager
def updating():
    # type: () -> Any
    """What optimizers do meanwhile is accounted for already."""
    _state["is_updating"] = True
    try:
        yield
    finally:
        _state["is_updating"] = False


def _is_followed():
    # type: () -> bool
    is_ours = rounds.is_our_thread() or not clock.is_open
    is_quiet = clock.quiet and clock.model is None
    return is_ours and tf.executing_eagerly() and not (is_quiet or _state["is_differentiating"])


def on_tape_entered(original, tape):
    # type: (Any, Any) -> Any
    # Before TensorFlow 2.3 each custom gradient opens a tape, and so each of our taps.
    if _is_followed() and not frames.caller()[1].endswith("/ops/custom_gradient.py"):
        if not clock.tapes and (clock.losses or clock.has_update) and not calls.running.sites:
            rounds.end()
        rounds.begin()
        clock.tapes += 1
        tape._tfrepro_place = [frames.place()]
    return original(tape)


def on_tape_left(original, tape, *error):
    # type: (Any, Any, *Any) -> Any
    if len(getattr(tape, "_tfrepro_place", ())) == 1:
        clock.tapes -= 1
        tape._tfrepro_place.append(frames.place())
    return original(tape, *error)


def on_gradient(original, tape, target, sources, *args, **kwargs):
    # type: (Any, Any, Any, Any, *Any, **Any) -> Any
    if not _is_followed():
        return original(tape, target, sources, *args, **kwargs)
    _state["is_differentiating"] = True
    try:
        with calls.within(None):
            gradients = original(tape, target, sources, *args, **kwargs)
    finally:
        _state["is_differentiating"] = False
    variables = tensors.leaves(sources)
    if not any(map(weights.is_variable, variables)):
        return gradients
    rounds.begin()
    nth, here = str(clock.losses), frames.place()
    clock.losses += 1
    start = getattr(tape, "_tfrepro_place", [None])[0]
    if start and here and start[0] == here[0] and start[1] <= here[1]:
        here[1] = start[1]
    total = sum(np.sum(each, dtype=np.float32) for each in tensors.leaves(target))
    recording.keep(["loss", clock.round, "", nth, ""], lambda: total, "", False, place=here)
    for layer in {site.layer for site in clock.sites}:
        keep_penalty(layer, nth, [np.sum(each) for each in layer.thing.losses])
    remaining = iter(variables)
    return tensors.mapped(lambda each: _gradient(next(remaining), each), gradients)


def keep_penalty(layer, nth, values):
    # type: (Any, str, Any) -> None
    if values:
        key = ["penalty", clock.round, layer.number, nth, ""]
        recording.keep(key, lambda: np.float32(sum(values)), "", False)


def keep_gradient(variable, read, replace):
    # type: (Any, Any, bool) -> Any
    weight = weights.of(variable)
    if not weight:
        recording.note("stray", name=registry.short_name(variable), place=frames.place())
        return None, ""
    weight.gradients += 1
    key = weight.key("gradient", clock.round, str(weight.gradients - 1))
    return recording.keep(key, read, "", replace)


def _gradient(variable, gradient):
    # type: (Any, Any) -> Any
    if gradient is None or not weights.is_variable(variable):
        return gradient
    if tensors.is_dense(gradient):
        return tensors.replaced(lambda read, file: keep_gradient(variable, read, True), gradient)
    # It stays as it is: optimizers differ in how they treat an index that comes twice.
    keep_gradient(variable, lambda: tf.convert_to_tensor(gradient).numpy(), False)
    return gradient


def on_optimizer_made(original, optimizer, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> None
    original(optimizer, *args, **kwargs)
    calls.run_eagerly()
    makers = (each for each in frames.callers() if each[0].f_locals.get("self") is not optimizer)
    rounds.trainer_of(optimizer).is_awaited = next(makers, (None, "", ""))[2] == "user"
    for inner in list(args) + list(kwargs.values()):  # it steps through the one around it
        if id(inner) in rounds.trainers and inner is not None:
            rounds.trainer_of(inner).is_awaited = False


def on_apply_gradients(original, optimizer, grads_and_vars, *args, **kwargs):
    # type: (Any, Any, Any, *Any, **Any) -> Any
    pairs = list(grads_and_vars)
    return _update(optimizer, pairs, lambda: original(optimizer, pairs, *args, **kwargs))


def on_apply(original, optimizer, grads, trainable_variables=None):
    # type: (Any, Any, Any, Any) -> Any
    variables = trainable_variables or optimizer._trainable_variables
    pairs = list(zip(grads, variables))
    return _update(optimizer, pairs, lambda: original(optimizer, grads, trainable_variables))


def _update(optimizer, pairs, apply):
    # type: (Any, Any, Any) -> Any
    if not (_state["is_updating"] or tf.executing_eagerly()):
        why = "it trains in a graph of its own, as with a Session or an Estimator"
        recording.leave("unsupported", why=why)
    if _state["is_updating"] or not _is_followed():
        return apply()
    rounds.begin()
    trainer = describe_update(optimizer, [v for gradient, v in pairs if gradient is not None])
    with updating():
        result = apply()
    rounds.after_update(trainer)
    return result


def describe_update(optimizer, variables):
    # type: (Any, Any) -> Any
    trainer = rounds.trainer_of(optimizer)
    for weight in filter(None, map(weights.of, variables)):
        weight.optimizer = trainer.number
    for name in ("inner_optimizer", "_optimizer", "optimizer"):  # as one that scales the loss has
        optimizer = getattr(optimizer, name, optimizer)
    recording.note(
        "update",
        round=clock.round,
        optimizer=trainer.number,
        name=type(optimizer).__name__,
        place=rounds.trainer_of(optimizer).place,
        settings=registry.settings_of(optimizer),
    )
    return trainer


def on_loss_made(original, loss, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> None
    original(loss, *args, **kwargs)
    if not clock.quiet:  # else Keras is making it from a name, which `compile` was given
        places[id(loss)] = loss, frames.place()


def on_loss_called(original, loss, y_true, y_pred, *args, **kwargs):
    # type: (Any, Any, Any, Any, *Any, **Any) -> Any
    if not (rounds.is_training() and _is_followed()) or frames.is_a(loss, "CompileLoss"):
        return original(loss, y_true, y_pred, *args, **kwargs)
    nth = str(rounds.count("term"))
    if clock.model is None and (tensors.is_eager(y_true) or isinstance(y_true, np.ndarray)):
        y_true = batches.give("labels", nth, y_true, same_rows=True)
    value = original(loss, y_true, y_pred, *args, **kwargs)
    if tensors.is_eager(value):
        key = ["term", clock.round, "", nth, ""]
        recording.keep(key, lambda: np.sum(value, dtype=np.float32), "", False)
        describe_loss(loss, nth)
    return value


def describe_loss(loss, nth):
    # type: (Any, str) -> None
    is_wrapper = type(loss).__name__ == "LossFunctionWrapper"
    function = loss.fn if is_wrapper else loss
    name = getattr(function, "__name__", type(function).__name__)
    if frames.is_the_librarys(function):  # "mse" goes by its class, as an object would
        name = re.sub(r"(?:^|_)(\w)", lambda at: at.group(1).upper(), name)
    made = places.get(id(loss)) or places.get(id(clock.model))
    recording.note(
        "loss",
        round=clock.round,
        call=nth,
        name=name,
        place=made[1] if made else frames.place(),
        body=frames.body_of(getattr(function, "call", function)),
        settings=registry.settings_of(loss),
    )


def on_squashed(original, *args, **kwargs):
    # type: (Any, *Any, **Any) -> Any
    """In a graph a loss finds the logits behind a softmax or sigmoid op. Eagerly it needs this."""
    result = original(*args, **kwargs)
    if args and tensors.is_eager(result) and tensors.is_eager(args[0]):
        result._keras_logits = args[0]
    return result
