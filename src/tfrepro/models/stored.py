"""What a file's arrays are for, and whether a built model received those that are its weights."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tfrepro.models.layers import Tree
from tfrepro.prose import printable

Arrays = Mapping[str, str]
"""The digest of each array in a file, by its name there. That of text is empty."""

_VALUE = "/.ATTRIBUTES/VARIABLE_VALUE"
_STEP_COUNTER = re.compile(r"(.*/)(_?iterations|iter|beta1_power)/\.ATTRIBUTES")
_NO_WEIGHT = re.compile(
    r"(^|/)(\.OPTIMIZER_SLOT|_?optimizer|keras_api|save_counter|_?metrics|_?states"
    r"|_?random_generator|_?seed_generator|_rng|_\w+_counter)(/|$)"
)
_SAVER_WEIGHT = re.compile(r"(kernel|bias|gamma|beta|moving_mean|moving_variance|embeddings)$")


def is_by_name(arrays: Arrays) -> bool:
    """Whether a checkpoint is from `tf.train.Saver`, which knows variables and no objects."""
    return "_CHECKPOINTABLE_OBJECT_GRAPH" not in arrays


def has_optimizer_state(arrays: Arrays) -> bool:
    return any(re.search("optimizer|iterations", name, re.IGNORECASE) for name in arrays)


def checkpoint_keys(arrays: Arrays) -> list[str]:
    """The objects at a checkpoint's root that hold weights, and so may be models."""
    names = [] if is_by_name(arrays) else _weights(arrays, is_checkpoint=True)
    keys = {name.split("/")[0] for name in names if "/" in name}
    return sorted(key for key in keys if not key.startswith("layer_with_weights-"))


def _weights(arrays: Arrays, is_checkpoint: bool) -> dict[str, str]:
    optimizers = tuple(found[1] for name in arrays if (found := _STEP_COUNTER.match(name)))
    if is_checkpoint and is_by_name(arrays):
        names = list(filter(_SAVER_WEIGHT.search, arrays))
    elif is_checkpoint:
        names = [n for n in arrays if n.endswith(_VALUE) and not n.startswith(optimizers)]
    else:  # In Keras 2's older layout, `load_weights` itself insists on using every array.
        names = [name for name in arrays if re.search(r"(^|/)vars/\d+$", name)]
    return {
        name.removesuffix(_VALUE): arrays[name]
        for name in names
        if arrays[name] and not _NO_WEIGHT.search(name)
    }


def unused(arrays: Arrays, is_checkpoint: bool, key: str, loaded: Sequence[str]) -> Iterator[str]:
    """The weights in the file, or under its `key`, whose values are nowhere in the model."""
    left = Counter(loaded)
    for name, digest in sorted(_weights(arrays, is_checkpoint).items()):
        if name.startswith(f"{key}/" * bool(key)):
            # Only a checkpoint is sure to hold a weight that two layers share just once.
            if not left[digest]:
                yield printable(name)
            elif is_checkpoint:
                left[digest] -= 1


def misplaced(arrays: Arrays, tree: Tree, loaded: Sequence[str]) -> Iterator[str]:
    """Keras 2 reads HDF5 by order, so two layers of one shape may get each other's weights."""
    groups: dict[str, set[str]] = {}
    for name, digest in arrays.items():
        groups.setdefault(name.removeprefix("model_weights/").split("/")[0], set()).add(digest)
    for at, (weight, digest) in enumerate(zip(tree.weights, loaded, strict=False)):
        layer = tree.layers[weight.layer]
        is_named = layer.parent == 0 and layer.serial is None and layer.name in groups
        if is_named and digest not in groups[layer.name]:
            for other in [name for name in groups if digest in groups[name]][:1]:
                yield f"{tree.weight_name(at)} got the values of {printable(other)}"
