"""The clock of a recording, and when the script has trained enough.

A round runs from equal weights to their update. A step is one batch, and has several rounds
only where a custom `train_step` runs a model again after an update.
"""

import contextlib
import sys
import threading

from . import frames, recording, registry, weights

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_PATIENCE = 10
"""Times `--steps`: how long to wait for an optimizer, as for a generator behind its critic."""


class _Clock:
    def __init__(self):
        # type: () -> None
        self.round = self.steps = self.tapes = 0
        self.is_open = self.has_update = False
        self.losses = 0
        """How often the round has taken the gradient of weights."""
        self.counts = {}  # type: Any
        self.sites = []  # type: Any
        self.model = None  # type: Any
        """The one whose step is running."""
        self.quiet = 0
        """Above 0 in `fit`, `predict` and `evaluate`, whose own calls differ by release."""
        self.thread = threading.current_thread()
        self.stepping = set()  # type: Any
        self.place = None  # type: Any


class Trainer:
    """An optimizer, and how many steps it has taken."""

    def __init__(self, optimizer):
        # type: (Any) -> None
        self.optimizer, self.place, self.steps = optimizer, frames.place(), 0
        self.is_awaited = False
        self.model = None  # type: Any
        self.number = str(len(trainers))


clock = _Clock()
trainers = {}  # type: Any
models_run = set()  # type: Any


def trainer_of(optimizer):
    # type: (Any) -> Any
    if id(optimizer) not in trainers:
        trainers[id(optimizer)] = Trainer(optimizer)
    return trainers[id(optimizer)]


def count(*what):
    # type: (*Any) -> int
    """How many times this has been counted in the round, before now."""
    clock.counts[what] = clock.counts.get(what, -1) + 1
    return int(clock.counts[what])


def is_our_thread():
    # type: () -> bool
    return threading.current_thread() is clock.thread


def is_training():
    # type: () -> bool
    return clock.model is not None or (clock.tapes > 0 and not clock.quiet)


def begin():
    # type: () -> None
    if clock.is_open:
        return
    clock.is_open, clock.thread, clock.place = True, threading.current_thread(), frames.place()
    layers = registry.made[::-1]  # a wrapper comes before its layer, and so gets the weights
    if clock.round == 0:
        recording.make_room(weights.trainable_bytes(layers) * (1 + 2 * recording.settings["steps"]))
    for layer in layers:
        layer.number  # noqa: B018  (asking writes it down)
    weights.make_equal(layers, "before", clock.round)


def end():
    # type: () -> None
    """Outside a model's step, a round that has changed a weight is a step."""
    if not clock.is_open:
        return
    has_changed = weights.finish(clock.round)
    model = registry.of(clock.model) if clock.model is not None else None
    if model or clock.losses or has_changed:
        recording.note(
            "round",
            number=clock.round,
            step=clock.steps + 1,
            place=clock.place,
            model=model and model.name,
            model_place=model and model.place,
        )
    clock.round += 1
    clock.is_open = clock.has_update = False
    clock.losses, clock.counts, clock.sites = 0, {}, []
    if not model:
        _after_step(has_changed)


@contextlib.contextmanager
def step(model):
    # type: (Any) -> Any
    if clock.losses or clock.has_update:
        end()
    clock.model, clock.thread = model, threading.current_thread()
    try:
        begin()
        yield
        end()
    finally:
        clock.model = None
    clock.stepping.add(trainer_of(model.optimizer))
    if _after_step(True):
        model.stop_training = True


def after_update(trainer):
    # type: (Any) -> None
    """The last step of a loop ends here, since the script may never start another."""
    clock.has_update = True
    clock.stepping.add(trainer)
    if clock.model is None and not clock.tapes:
        if recording.is_replay():
            updates = sum(each["round"] == clock.round for each in recording.recorded["update"])
            is_last = clock.round == _last_round() and count("updates") + 1 >= updates
        else:
            is_last = not _awaited(ahead=1)
        if is_last:
            end()


def at_exit():
    # type: () -> None
    has_raised = hasattr(sys, "last_value")
    if recording.is_ours() and not has_raised and (clock.losses or clock.has_update):
        end()


def _after_step(has_changed):
    # type: (bool) -> bool
    """Leaves if the script has trained enough. Else says whether the running `fit` has."""
    wanted = recording.settings["steps"]
    stepped = clock.stepping or ({trainer_of(None)} if has_changed else set())
    clock.stepping = set()
    clock.steps += bool(stepped)
    for trainer in stepped:
        trainer.steps += 1
    has_enough = bool(stepped) and all(trainer.steps >= wanted for trainer in stepped)
    if recording.is_replay():
        if clock.round > _last_round():
            recording.leave("stop", place=clock.place)
        return has_enough
    later = frames.later_fit() if has_enough else None
    can_go_on = later and clock.quiet  # nothing can make a loop of the user's own end early
    if has_enough and not _awaited() and not can_go_on:
        recording.leave("stop", place=clock.place, missed=[["fit", later]] if later else [])
    if max(clock.steps, clock.round // 2) >= _PATIENCE * wanted:
        missed = [[type(t.optimizer).__name__, t.place] for t in _awaited() if not t.steps]
        missed += [["fit", later]] if later else []
        recording.leave("stop", place=clock.place, missed=missed)
    return has_enough


def _last_round():
    # type: () -> int
    return int(recording.recorded["round"][-1]["number"])


def _awaited(ahead=0):
    # type: (int) -> Any
    """A model that has run and never trained, as a GAN's generator, was compiled for nothing."""
    return [
        trainer
        for trainer in trainers.values()
        if trainer.steps + ahead * (trainer in clock.stepping) < recording.settings["steps"]
        and (trainer.steps or trainer in clock.stepping or _may_yet_step(trainer))
    ]


def _may_yet_step(trainer):
    # type: (Any) -> bool
    model = trainer.model
    if model is None:
        return bool(trainer.is_awaited)
    return model.optimizer is trainer.optimizer and id(model) not in models_run
