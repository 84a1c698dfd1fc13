"""A stack can have two Kerases, and a cell speaks only for the one that its repro imported."""

import re

from tfrepro.catalogue.issue import Issue
from tfrepro.record.changes import Standing
from tfrepro.stacks.stack import Stack

_KERAS_IMPORT = re.compile(r"^\s*(?:import|from) (keras|tensorflow import keras)\b", re.MULTILINE)


def imports_keras_itself(issue: Issue) -> bool:
    """Most repros take `tf.keras`. One that takes `keras` has measured that route already."""
    first = _KERAS_IMPORT.search(issue.text("repro"))
    return bool(first and first[1] == "keras")


def doubted_on_source(issue: Issue, stack: Stack, standing: Standing, route: str = "") -> bool:
    """A pass on the source is not doubted: the user's code is taken to work there."""
    return standing.state == "bites" and _measured_the_other(issue, stack, route)


def doubted_on_target(issue: Issue, stack: Stack, standing: Standing, route: str = "") -> bool:
    measured = standing.state in ("bites", "dormant", "clear")
    return measured and _measured_the_other(issue, stack, route)


def _measured_the_other(issue: Issue, stack: Stack, route: str) -> bool:
    """`route` is how the user's code imports Keras. Unless told, it takes the standalone one."""
    has_two = stack.flavour == "standalone" and stack.release_of("tensorflow") >= (1, 4)
    if not has_two or "keras" not in issue.text("repro"):
        return False
    return imports_keras_itself(issue) == (route == "tensorflow.keras")
