"""From the ways in which people and error messages write a name to the census's own."""

import difflib
import re
from collections.abc import Iterable

from tfrepro.census.slugs import slug
from tfrepro.census.store import Census

ROOTS = ("tensorflow", "keras", "tf_keras", "numpy")
PRIVATE = re.compile(r"\.(python|src|api|contrib|_\w+)\b")

_SHORT = {"tf": "tensorflow", "np": "numpy", "K": "tensorflow.keras.backend"}
# A public module gives the folder that it was generated in as its name.
_GENERATED = (
    (r"tensorflow_core\b", "tensorflow"),
    (r"(tensorflow\.python\.)?(tf_)?keras\.api\._v1\.keras", "tensorflow.compat.v1.keras"),
    (r"(tensorflow\.python\.)?(tf_)?keras\.api\._v2\.keras", "tensorflow.keras"),
    (r"keras(\.api)?\._tf_keras\.keras", "tensorflow.keras"),
    (r"tensorflow_estimator\.python\.estimator\.api(\._v\d)?", "tensorflow"),
    (r"tensorflow\.(_api\.v\d|tools\.api\.generator\.api)", "tensorflow"),
    (r"keras\.api(?=\.[a-z]|$)", "keras"),
)
_KERAS_CLASS = re.compile(r"(.*keras)\.(?:\w+\.)?(Model|Sequential|Layer|Adam)$")
_HOMES = {"Model": "models", "Sequential": "models", "Layer": "layers", "Adam": "optimizers"}


def written(name: str) -> str:
    """With `tf.`, `np.` and `K.` spelled out."""
    first, dot, rest = name.partition(".")
    return _SHORT.get(first, first) + dot + rest


def public_module(name: str) -> str:
    for pattern, public in _GENERATED:
        name = re.sub(f"^{pattern}", public, name)
    return name


def is_ours(name: str) -> bool:
    return name.partition(".")[0] in ROOTS


def method(census: Census, owner: str, word: str) -> str:
    """The name under which a method's signature is stored. Empty if it is not."""
    found = _KERAS_CLASS.match(owner)
    name = f"{found[1]}.{_HOMES[found[2]]}.{found[2]}().{word}" if found else ""
    return name if name and census.knows(name) else ""


def homes(census: Census, word: str) -> list[str]:
    """The public names that end in a word, the most usual first."""
    parents = (each for each in census.parents_of(word) if each and not PRIVATE.search(each))
    names = [f"{parent}.{word}" for parent in parents if not parent.endswith(".get()")]
    return sorted(names, key=_unusualness)


def closest(word: str, choices: Iterable[str]) -> str:
    """Empty if none is close. Case counts for nothing."""
    lowered = {each.lower(): each for each in sorted(choices, reverse=True) if each != word}
    close = difflib.get_close_matches(word.lower(), lowered, n=1, cutoff=0.8)
    return lowered[close[0]] if close else ""


def from_slug(census: Census, wanted: str, parent: str = "") -> str:
    """The longest name with which a finding's slug starts. Empty if there is none."""
    found = []
    for owner in (parent, f"{parent}()"):
        for word in census.words(owner):
            name = f"{owner}.{word}".lstrip(".")
            if f"{wanted}-".startswith(f"{slug(name)}-"):
                found.append(from_slug(census, wanted, name) or name)
    return max(found, key=lambda name: len(slug(name)), default="")


def _unusualness(name: str) -> tuple[object, ...]:
    odd = re.search(r"\.(compat|raw_ops|experimental|legacy|ops)\.", name)
    # `tensorflow.layers.Dense` and `tensorflow.metrics.Mean` are the less known names.
    outside_keras = name.rpartition(".")[2][:1].isupper() and "keras." not in name
    return bool(odd), outside_keras, ROOTS.index(name.partition(".")[0]), name.count("."), name
