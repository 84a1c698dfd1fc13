"""Seeded draws by Hypothesis: the values of inputs, and which variations are tried together.

Every choice is among fewer than 100 things. In a wider range Hypothesis mixes in constants from
the source files that are loaded, and an edit to any of them would change the cases.
"""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

import hypothesis
import numpy as np
from hypothesis import strategies
from numpy.typing import NDArray

T = TypeVar("T")

FLAVOURED = ("real", "unit", "probs", "pixel", "positive")
"""The domains that the condition `inputs` changes, and of which the gradient is taken."""

_GRID = 97
_TEXTS = ("the Cat sat", "a b  a", "Élan ÜBER", "", "it's 3.5, ok!", "cat", "x\ty\nz", "日本 語")
_WORDS = ("a", "cat", "", "b", "Élan", "a", "[UNK]", "dog")


def number_of(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode())


def examples(strategy: strategies.SearchStrategy[T], count: int, seed: int) -> list[T]:
    """Without Hypothesis's first example, which is always the simplest."""
    drawn: list[T] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count + 1,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        derandomize=False,
    )
    @hypothesis.given(strategy)
    def collect(value: T) -> None:
        drawn.append(value)

    collect()
    return drawn[1:]


@cache
def _pool(seed: int) -> NDArray[np.float64]:
    """Values between 0 and 1. Near ones are distinct, so that a tie is never an accident."""
    orders = strategies.lists(strategies.permutations(range(_GRID)), min_size=3, max_size=3)
    (drawn,) = examples(orders, 1, seed)
    return np.array(
        np.concatenate([(np.array(each) + 0.3 + 0.2 * at) for at, each in enumerate(drawn)]) / _GRID
    )


def array(domain: str, shape: Sequence[int], flavour: str, seed: int, salt: int) -> NDArray[Any]:
    """One input. `salt` tells the inputs of a case apart."""
    pool = _pool(seed)
    even = np.resize(np.roll(pool, -41 * salt), shape)

    def among(*values: object) -> NDArray[Any]:
        return np.take(np.array(values), (even * len(values)).astype(int))

    values: NDArray[Any]
    match domain, flavour:
        case "real" | "target" | "pixel" | "unit", "zeros":
            values = even * 0
        case "real" | "target", "ties":
            values = among(-3, -1, -0.5, 0, 0, 0.5, 1, 1, 2.5, 3, 6)
        case "real", "extreme":
            values = among(-1e4, -120, -30, 0.5, 30, 120, 1e4) * (1 + even / 8)
        case "real" | "positive", "tiny":
            values = (even * 4 - 2 * (domain == "real")) * 1e-5
        case "real" | "target", _:
            values = even * 4 - 2
        case "positive", "ties":
            values = among(1, 1, 2, 3)
        case "positive", "extreme":
            values = among(1e-6, 0.5, 80, 1e4)
        case "positive", _:
            values = even * 3 + 0.1
        case "pixel", "ties":
            values = among(0, 0, 128, 255, 255)
        case "pixel", "extreme":
            values = even * 900 - 300
        case "pixel", "tiny":
            values = even
        case "pixel", _:
            values = even * 255
        case "unit", "ties":
            values = among(0.25, 0.5, 0.5, 0.75)
        case "unit", "extreme":
            values = among(0, 0, 1e-9, 0.5, 1, 1)
        case "probs", "extreme":
            values = even == even.max(-1, keepdims=True)
        case "probs", "ties":
            values = even * 0 + 1 / shape[-1]
        case "probs", "tiny":
            values = even / 4  # rows that do not sum to 1
        case "probs" | "soft", _:
            values = even / even.sum(-1, keepdims=True)
        case "unit" | "share", _:
            values = even
        case "onehot", _:
            values = even == even.max(-1, keepdims=True)
        case "binary", _:
            values = even > 0.5
        case "weight", _:
            values = among(0, 0.5, 1, 2, 3.5)
        case "definite", _:
            values = even @ even.swapaxes(-1, -2) + np.eye(shape[-1])
        case "complex", _:
            return (even * 4 - 2 + 1j * np.roll(even, 1)).round(3).astype("complex64")
        case "ids", _:
            return among(0, 1, 2).astype("int32")
        case "integer", _:
            return among(-7, -1, 0, 1, 2, 3, 4, 12).astype("int64")
        case "truth", _:
            return even > 0.4
        case "text", _:
            return among(*_TEXTS)
        case "word", _:
            return among(*_WORDS)
        case _:
            raise ValueError(f"no domain {domain!r}")
    return np.array([float(f"{each:.6g}") for each in np.ravel(values * 1.0)]).reshape(shape)
