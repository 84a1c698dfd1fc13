"""Follows a Keras that trains in one graph: standalone Keras 2.2 and 2.3, and TensorFlow 1."""

import functools
import sys

import numpy as np
import tensorflow as tf

from . import calls, frames, gradients, models, recording, rounds, tensors, weights
from .rounds import clock

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_COUNTING = ("Cast", "AssignAdd")
_making = []  # type: Any
"""The training function that is being made."""


class _Step:
    """Stands in for a model's training function, which takes one flat list."""

    def __init__(self, model):
        # type: (Any) -> None
        self.model, self.function = model, None  # type: Any, Any
        self.sites = []  # type: Any
        self.variables = []  # type: Any

    def __getattr__(self, name):
        # type: (str) -> Any
        return getattr(self.function, name)

    def __call__(self, values):
        # type: (Any) -> Any
        model, values = self.model, list(values)
        symbolic = [at for at, value in enumerate(values) if tensors.is_symbolic(value)]
        if symbolic:  # from a `tf.data` iterator
            session = sys.modules[weights.session["backend"]].get_session()
            for at, value in zip(symbolic, session.run([values[at] for at in symbolic])):
                values[at] = value
        with rounds.step(model):
            parts = []
            for feeds in (model._feed_inputs, model._feed_targets, model._feed_sample_weights):
                parts.append(values[: len(feeds)])
                del values[: len(feeds)]
            parts = models.give_lists(model, *parts)
            for site in self.sites:
                calls.number(site, "train")
                calls.announce(site)
            for nth, loss in enumerate(filter(None, model.loss_functions)):
                gradients.describe_loss(loss, str(nth))
            gradients.describe_update(model.optimizer, self.variables)
            try:
                results = self.function(parts[0] + parts[1] + parts[2] + values)
            finally:
                for site in self.sites:
                    site.key = None
            models.keep_listed_logs(model, results)
        return results


def on_make_function(original, model):
    # type: (Any, Any) -> None
    name = "_fit_function" if "fit" in original.__name__ else "train_function"
    step = _Step(model)
    get_updates = functools.partial(_without_race, model.optimizer.get_updates)
    _making.append(step)
    try:
        with calls.shadowed(model.optimizer, "get_updates", get_updates), gradients.updating():
            original(model)
    finally:
        del _making[:]
    made = getattr(model, name)
    if made is not None and not isinstance(made, _Step):
        step.function = made
        vars(model)[name] = step


def _without_race(get_updates, params, loss):
    # type: (Any, Any, Any) -> Any
    """Early optimizers read their step count and raise it in either order. Make them read first."""
    start = len(loss.graph.get_operations())
    updates = get_updates(params=params, loss=loss)
    ops = [op for op in loss.graph.get_operations()[start:] if op.type.startswith(_COUNTING)]
    ops = [op for op in ops if op.inputs[-1].dtype.base_dtype == tf.int64]
    readers = [op for op in ops if op.type == "Cast"]
    for adder in (op for op in ops if op.type != "Cast"):
        adder._add_control_inputs([op for op in readers if adder not in _ops_behind(op.outputs[0])])
    return updates


def on_gradients(original, ys, xs, *args, **kwargs):
    # type: (Any, Any, Any, *Any, **Any) -> Any
    if not _making:
        return original(ys, xs, *args, **kwargs)
    step = _making.pop()
    found = original(ys, xs, *args, **kwargs)
    (loss,), variables = tensors.leaves(ys), tensors.leaves(xs)
    ops = _ops_behind(loss)
    sites = {site for op, site in tensors.sites_by_op.items() if op in ops}
    step.sites = sorted(sites, key=lambda site: site.order)
    step.variables = [each for at, each in enumerate(variables) if found[at] is not None]

    def keep_loss(read, file):
        # type: (Any, str) -> Any
        return recording.keep(["loss", clock.round, "", "0", ""], read, "", False)

    watching = [tensors.replaced(keep_loss, loss)]
    for layer in {site.layer for site in sites}:
        terms = [_term(each) for each in layer.thing.losses]
        terms = [tf.reduce_sum(each) for each in terms if _is_part(each, ops)]
        if terms:
            watching.append(tensors.replaced(_penalty_keeper(layer), tf.add_n(terms)))
    # No update may start sooner: an old variable changes in place, under the ops that read it.
    watching += [getattr(each, "values", each) for each in found if each is not None]
    with tf.control_dependencies(watching):
        return [_gradient(variables[at], each) for at, each in enumerate(found)]


def _term(loss):
    # type: (Any) -> Any
    return loss if tensors.is_dense(loss) else tf.convert_to_tensor(loss)


def _is_part(term, ops):
    # type: (Any, Any) -> bool
    """A weight's penalty may be made anew for each asker. Another call's has unfed inputs."""
    return term.op in ops or not any(op.type == "Placeholder" for op in _ops_behind(term))


def _penalty_keeper(layer):
    # type: (Any) -> Any
    def keep(read, file):
        # type: (Any, str) -> Any
        gradients.keep_penalty(layer, "0", [np.sum(read())])
        return None, ""

    return keep


def _gradient(variable, gradient):
    # type: (Any, Any) -> Any
    if gradient is None:
        return None
    is_dense = not frames.is_a(gradient, "IndexedSlices")
    kept = tensors.replaced(
        lambda read, file: gradients.keep_gradient(variable, read, is_dense),
        tf.convert_to_tensor(gradient),
    )
    if is_dense:
        return kept
    with tf.control_dependencies([kept]):
        return tf.IndexedSlices(
            tf.identity(gradient.values), gradient.indices, gradient.dense_shape
        )


def _ops_behind(tensor):
    # type: (Any) -> Any
    seen, waiting = {tensor.op}, [tensor.op]
    while waiting:
        op = waiting.pop()
        for other in [each.op for each in op.inputs] + list(op.control_inputs):
            if other not in seen:
                seen.add(other)
                waiting.append(other)
    return seen
