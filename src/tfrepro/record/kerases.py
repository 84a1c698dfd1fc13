"""A stack can have two Kerases, and a cell speaks only of those that its repro imported."""

from tfrepro.catalogue.behaviour import keras_roots
from tfrepro.catalogue.issue import Issue
from tfrepro.stacks.stack import Flavour, Stack

TITLES: dict[Flavour, str] = {
    "standalone": "standalone Keras",
    "bundled": "tf.keras",
    "keras3": "Keras 3",
    "tf-keras": "tf-keras",
}


def keras_behind(root: str, stack: Stack) -> Flavour:
    """What an import gives. With no root, the Keras that the stack is about."""
    match root, stack.flavour:
        case "keras", "tf-keras":
            return "keras3"
        case "tf_keras", "keras3":
            return "tf-keras"
        case "tensorflow.keras", "standalone" if stack.release_of("tensorflow") >= (1, 4):
            return "bundled"
    return stack.flavour


def measured_kerases(issue: Issue, stack: Stack) -> set[Flavour]:
    """Empty for a repro that uses no Keras."""
    has = {
        "keras": not {"keras", "keras-nightly"}.isdisjoint(stack.lock.pins),
        "tensorflow.keras": stack.release_of("tensorflow") >= (1, 4),
        "tf_keras": "tf-keras" in stack.lock.pins,
    }
    roots = keras_roots(issue.code["repro"], frozenset(filter(has.get, has)))
    chooses = b"TF_USE_LEGACY_KERAS" in issue.code["repro"]  # and so is about the stack as a whole
    return {keras_behind(root, stack) for root in (*roots, *[""] * chooses)}


def other_keras(issue: Issue, stack: Stack, root: str = "") -> Flavour | None:
    """The Keras that the repro took, if it did not take the one that `root` gives."""
    wanted = keras_behind(root, stack)
    if wanted == stack.flavour and wanted not in ("standalone", "tf-keras"):
        return None
    measured = measured_kerases(issue, stack)
    return None if wanted in measured else min(measured, default=None)


def is_about_the_keras_package(issue: Issue) -> bool:
    """Whether the repro can take Keras only by `import keras`, as for a private path of it."""
    return keras_roots(issue.code["repro"]) == {"keras"}
