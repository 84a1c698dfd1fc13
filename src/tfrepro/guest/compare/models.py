"""Follows a Keras model's `fit` and `train_on_batch`, which run eagerly here."""

import contextlib
import os
import sys

import numpy as np
import tensorflow as tf

from . import (
    batches,
    calls,
    frames,
    gradients,
    recording,
    registry,
    rounds,
    seeds,
    tensors,
    weights,
)
from .rounds import clock

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_BEFORE_SHUFFLE = 8
"""How many parameters of `fit` come before `shuffle`."""
given = {"names": (False, False), "is_fit": False, "steps": 0}  # type: Any
"""Of the running call: whether its inputs and its targets are dicts, and how far it has come."""


@contextlib.contextmanager
def _quietly(model):
    # type: (Any) -> Any
    calls.run_eagerly()
    if calls.is_graph_trained(model):
        weights.session["backend"] = calls.backend_of(model)
    clock.quiet += 1
    try:
        yield
    finally:
        clock.quiet -= 1


def on_compile(original, model, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> Any
    calls.run_eagerly()
    result = original(model, *args, **kwargs)
    if not clock.quiet:  # an early `fit` compiles a subclassed model again
        gradients.places[id(model)] = model, frames.place()
    if model.optimizer is not None:
        trainer = rounds.trainer_of(model.optimizer)
        trainer.model, trainer.is_awaited = model, False
    return result


def on_fit(original, model, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> Any
    if clock.quiet:
        return original(model, *args, **kwargs)
    data = args[0] if args else kwargs.get("x", kwargs.get("generator"))
    is_dataset = frames.is_a(data, "DatasetV2", "Dataset")
    is_arrays = all(hasattr(each, "shape") for each in tensors.leaves(data))
    if len(args) <= _BEFORE_SHUFFLE and not is_dataset:
        kwargs["shuffle"] = False
    elif not is_dataset:
        is_arrays = False
    validates = kwargs.get("validation_data") is not None or kwargs.get("validation_split")
    if validates and hasattr(model, "train_step") and not calls.is_graph_trained(model):
        kwargs["validation_steps"] = 1
    seeds.data["is_random"] |= not (is_dataset or is_arrays)
    seeds.data["is_being_read"] = True
    try:
        return _train(original, model, args, kwargs, True)
    finally:
        seeds.data["is_being_read"] = False
        seeds.reseed(clock.round)  # a generator has been read ahead, by who knows how much


def on_train_on_batch(original, model, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> Any
    if clock.quiet:
        return original(model, *args, **kwargs)
    return _train(original, model, args, kwargs, False)


def _train(original, model, args, kwargs, is_fit):
    # type: (Any, Any, Any, Any, bool) -> Any
    data = list(args[:2]) + [kwargs.get(name) for name in ("x", "y")[len(args) :]]
    given.update(names=[isinstance(each, dict) for each in data], is_fit=is_fit, steps=0)
    with contextlib.ExitStack() as context:
        context.enter_context(_quietly(model))
        if hasattr(model, "train_step") and not calls.is_graph_trained(model):
            context.enter_context(calls.shadowed(model, "train_step", _followed(model)))
        return original(model, *args, **kwargs)


def _followed(model):
    # type: (Any) -> Any
    train_step = model.train_step

    def step(data):
        # type: (Any) -> Any
        if not tf.executing_eagerly():
            recording.leave("unsupported", why="its training step cannot be run eagerly")
        with rounds.step(model):
            is_tuple = isinstance(data, tuple) and not hasattr(data, "_fields")
            parts = batches.give_batch(model, list(data) if is_tuple else [data])
            logs = train_step(tuple(parts) if is_tuple else parts[0])
            keep_logs(logs.items() if isinstance(logs, dict) else ())
        return logs

    return step


def on_early_step(original, model, inputs, targets, sample_weights=None, **kwargs):
    # type: (Any, Any, Any, Any, Any, **Any) -> Any
    """An eager step before TensorFlow 2.2, which has no `train_step`."""
    with rounds.step(model):
        inputs, targets, sample_weights = give_lists(model, inputs, targets, sample_weights)
        result = original(model, inputs, targets, sample_weights=sample_weights, **kwargs)
        parts = ("total_loss", "output_losses", "metrics")
        values = [result[part] for part in parts] if isinstance(result, dict) else result
        keep_listed_logs(model, tensors.leaves(values))
    return result


def give_lists(model, *parts):
    # type: (Any, *Any) -> Any
    """Older releases have turned a dict into a list by now, and made up sample weights of 1."""
    by_name = [model.input_names, model.output_names, None]
    wanted = list(given["names"]) + [False]
    by_name = [
        names if wanted[at] and isinstance(parts[at], list) else None
        for at, names in enumerate(by_name)
    ]
    named = [
        dict(zip(names, parts[at])) if names else parts[at] for at, names in enumerate(by_name)
    ]
    new = batches.give_batch(model, named)
    return [[new[at][n] for n in names] if names else new[at] for at, names in enumerate(by_name)]


def keep_listed_logs(model, values):
    # type: (Any, Any) -> None
    """Whether a later step of `fit` reports its own batch or the mean so far differs by release."""
    given["steps"] += 1
    if given["steps"] == 1:
        keep_logs(zip(model.metrics_names, values))


def keep_logs(logs):
    # type: (Any) -> None
    place = frames.place()
    for name, value in logs:
        if tensors.is_eager(value) or isinstance(value, (float, np.ndarray, np.generic)):
            key = ["log", clock.round, "", "", str(name)]
            recording.keep(key, lambda v=value: np.asarray(v), "", False, place=place)


def on_inference(original, model, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> Any
    """What a model predicts may be the next batch, so it needs the recorded weights too."""
    if clock.quiet:
        return original(model, *args, **kwargs)
    if clock.has_update and not clock.tapes:
        rounds.end()
    rounds.models_run.add(id(model))
    with _quietly(model):
        if calls.is_graph_trained(model):
            weights.make_equal(registry.made[::-1], "idle", clock.round)
        return original(model, *args, **kwargs)


def on_save(original, model, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> Any
    """A model that has had three steps must not replace a trained one, outside the copy."""
    path = args[0] if args else kwargs.get("filepath")
    if isinstance(path, str) or hasattr(path, "__fspath__"):
        own = (recording.settings["root"], os.environ["HOME"], os.environ["TMPDIR"])
        real = os.path.realpath(str(path))
        if "://" in str(path) or not real.startswith(tuple(each + os.sep for each in own)):
            print("tfrepro: not saving to %s, which is outside the copy" % path, file=sys.stderr)
            return None
    with _quietly(model):
        return original(model, *args, **kwargs)
