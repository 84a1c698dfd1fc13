"""Makes TensorFlow's random numbers equal in both runs, or takes the chance out of them."""

import re

import tensorflow as tf

from . import calls, frames, recording, rounds, seeds, tensors
from .rounds import clock

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

OPS = re.compile(
    r"(stateless_|stateful_)?(random_)?(standard_)?"
    r"(uniform_int|uniform|normal|truncated_normal|multinomial|shuffle|gamma|poisson)(_v\d)?$"
)
_KEPT = 0.999
"""A uniform draw with which dropout keeps a unit."""
_MIDDLE = re.compile(r"Random(Brightness|Contrast|Rotation|Translation|Zoom)$")
_IDLE_DRAWS = 10000


def on_draw(original, *args, **kwargs):
    # type: (Any, *Any, **Any) -> Any
    drawn = original(*args, **kwargs)
    sort = OPS.match(original.__name__).group(4)  # type: ignore[union-attr]
    sites = calls.running.sites
    if (sites and sites[-1] is None) or _is_initializing():
        return drawn
    site = sites[-1] if sites and sites[-1].layer else None
    if site:
        return _in_layer(site, sort, drawn)
    if not (tensors.is_eager(drawn) and rounds.is_our_thread()) or (
        clock.quiet and not clock.model
    ):
        seeds.data["is_random"] = True  # as in `Dataset.map`
        return drawn
    nth = rounds.count("draw", sort)
    if nth >= _IDLE_DRAWS:
        return drawn
    key = ["draw", clock.round, "", sort, str(nth)]
    return tensors.replaced(lambda read, file: recording.keep(key, read), drawn)


def _in_layer(site, sort, drawn):
    # type: (Any, str, Any) -> Any
    how = _how(site.layer)
    site.facts["randomness"] = how
    if how == "off" and drawn.dtype.is_floating:
        is_dropout = not _MIDDLE.match(site.layer.cls)
        return tf.zeros_like(drawn) + (0 if sort != "uniform" else _KEPT if is_dropout else 0.5)
    if how != "equal" or tensors.is_eager(drawn) != bool(site.key):
        return drawn
    site.draws += 1
    slot = "%s %d" % (sort, site.draws)
    return tensors.replaced(lambda read, file: site.keep("draw", slot, read), drawn)


def _how(layer):
    # type: (Any) -> str
    """`equal` needs both releases to use their draws alike, which only the simplest layers do."""
    if layer.role != "builtin":
        return "equal"
    if frames.is_a(layer.thing, "RNN", "Bidirectional", "TimeDistributed"):
        return "off"
    if _MIDDLE.match(layer.cls):
        return "off"
    return "copied" if "preprocessing" in type(layer.thing).__module__ else "equal"


def _is_initializing():
    # type: () -> bool
    for _, file, owner in frames.callers():
        if owner != "library":
            break
        if "initializers" in file or "init_ops" in file:
            return True
    return False
