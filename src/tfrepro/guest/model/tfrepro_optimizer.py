"""An optimizer's state, read from and given to any of Keras's three kinds of optimizer."""

import inspect
import json

import tensorflow as tf
from tfrepro_layers import assign, is_a, read
from tfrepro_predict import is_eager
from tfrepro_stored import digest

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

# Each slot's name until Keras 2.10, in the order of Keras 2.2, and the list that holds it since.
ADAM = [("m", "_momentums"), ("v", "_velocities"), ("vhat", "_velocity_hats")]
SLOTS = {
    "Adam": ADAM,
    "AdamW": ADAM,
    "Adamax": [("m", "_m"), ("v", "_u")],
    "SGD": [("momentum", "momentums")],
    "RMSprop": [("rms", "_velocities"), ("momentum", "_momentums"), ("mg", "_average_gradients")],
    "Adagrad": [("accumulator", "_accumulators")],
    "Adadelta": [("accum_grad", "_accumulated_grads"), ("accum_var", "_accumulated_delta_vars")],
}
NEEDS_SETTING = {"vhat": "amsgrad", "momentum": "momentum", "mg": "centered"}
NOT_SETTINGS = ("name", "jit_compile", "is_legacy_optimizer")


def slots(model, tree):
    # type: (Any, Any) -> Any
    """Each slot's variable, by its name and its weight's number."""
    optimizer, weights = model.optimizer, list(model.trainable_weights)
    config, numbers = optimizer.get_config(), {id(v): at for at, v in enumerate(tree.variables)}
    found = {}
    for at, (name, attribute) in enumerate(SLOTS[type(optimizer).__name__]):
        if name in NEEDS_SETTING and not config.get(NEEDS_SETTING[name]):
            continue
        if hasattr(optimizer, "get_slot"):
            variables = [optimizer.get_slot(weight, name) for weight in weights]
        elif hasattr(optimizer, attribute):
            variables = getattr(optimizer, attribute)
        else:
            listed = [each for each in optimizer.weights if each is not optimizer.iterations]
            variables = listed[at * len(weights) : (at + 1) * len(weights)]
        if [tuple(v.shape) for v in variables] != [tuple(w.shape) for w in weights]:
            raise ValueError("its slots do not fit the trainable weights")
        for weight, variable in zip(weights, variables):
            found["%s %d" % (name, numbers[id(weight)])] = variable
    return found


def create_slots(model):
    # type: (Any) -> None
    """A checkpoint restores them only once they exist."""
    optimizer = model.optimizer
    if hasattr(optimizer, "_create_all_weights"):
        optimizer._create_all_weights(model.trainable_weights)
    elif hasattr(optimizer, "build") and not getattr(optimizer, "built", False):
        optimizer.build(model.trainable_weights)


def plain_loss(loss):
    # type: (Any) -> Any
    """As JSON that any Keras reads. Raises TypeError for a loss that is not Keras's own."""
    if isinstance(loss, dict):
        return {key: plain_loss(each) for key, each in loss.items()}
    if isinstance(loss, (list, tuple)):
        return [plain_loss(each) for each in loss]
    if loss is None or isinstance(loss, (str, type(b"".decode()))):
        return loss
    if "keras." not in loss.__module__ or type(loss).__name__ == "LossFunctionWrapper":
        raise TypeError
    if not is_a(loss, "Loss"):
        return loss.__name__
    config = {k: v for k, v in loss.get_config().items() if k != "fn" and v != "auto"}
    return {"class_name": type(loss).__name__, "config": config}


def revived_loss(loss):
    # type: (Any) -> Any
    if isinstance(loss, dict) and "class_name" in loss:
        return getattr(tf.keras.losses, loss["class_name"]).from_config(loss["config"])
    if isinstance(loss, dict):
        return {key: revived_loss(each) for key, each in loss.items()}
    return [revived_loss(each) for each in loss] if isinstance(loss, list) else loss


def as_json(value):
    # type: (Any) -> Any
    return json.loads(json.dumps(value, default=lambda number: number.item()))


def describe(model, tree):
    # type: (Any, Any) -> Any
    """What `models/optimizer.py` calls an Optimizer, and the slots' values."""
    optimizer = getattr(model, "optimizer", None)
    kind = type(optimizer).__name__
    if optimizer is None:
        return {}, {}
    if kind not in SLOTS or "keras." not in type(optimizer).__module__:
        return {"problem": "only that of %s is carried, not of %s" % (", ".join(SLOTS), kind)}, {}
    try:
        if is_eager():
            create_slots(model)
        variables = slots(model, tree)
        values = dict(zip(variables, read(list(variables.values()))))
        config = as_json(optimizer.get_config())
        iterations = int(read([optimizer.iterations])[0])
    except Exception as error:
        return {"problem": "%s could not be read: %s" % (kind, error)}, {}
    if "lr" in config:
        config["learning_rate"] = config.pop("lr")
    try:
        weights = getattr(getattr(model, "compiled_loss", None), "_user_loss_weights", None)
        weights = getattr(getattr(model, "_compile_loss", None), "_user_loss_weights", weights)
        weights = getattr(model, "loss_weights", weights)
        loss = as_json({"loss": plain_loss(model.loss), "loss_weights": weights})
    except (TypeError, AttributeError):
        loss = None
    return {
        "problem": "",
        "kind": kind,
        "settings": {key: config[key] for key in config if key not in NOT_SETTINGS},
        "iterations": iterations,
        "slots": {key: digest(value) for key, value in values.items()},
        "loss": loss,
    }, values


def restore(model, tree, state, values):
    # type: (Any, Any, Any, Any) -> None
    kind = getattr(tf.keras.optimizers, state["kind"])
    known = set(kind().get_config()).union(inspect.signature(kind).parameters)
    known.update(["clipnorm", "clipvalue", "global_clipnorm"])
    optimizer = kind.from_config({k: v for k, v in state["settings"].items() if k in known})
    if getattr(model, "optimizer", None) is not None:
        model.optimizer = optimizer
    elif state["loss"]:
        loss = revived_loss(state["loss"]["loss"])
        model.compile(optimizer, loss=loss, loss_weights=state["loss"]["loss_weights"])
    else:
        raise ValueError("its loss is not one of Keras's own; compile the model in --build")
    create_slots(model)
    variables = slots(model, tree)
    if set(variables) != set(values):
        raise ValueError("other weights are trainable")
    assign(list(variables.values()), [values[key] for key in variables])
    optimizer.iterations.assign(state["iterations"])


def remove(model):
    # type: (Any) -> None
    """So that no state is saved that has not been checked."""
    if getattr(model, "optimizer", None) is not None:
        model.optimizer = None
        model.compiled = model._is_compiled = False
