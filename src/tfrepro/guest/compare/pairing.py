"""Which of the recorded run's layers and weights this run's are. The source may have changed."""

import difflib
import re

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


def own_name(name, cls):
    # type: (str, str) -> str
    """Empty for a name that Keras made up, such as `dense_1`, since each release counts its way."""

    def letters(text):
        # type: (str) -> str
        return re.sub(r"[\d_]", "", text.lower().replace("pooling", "pool"))

    return "" if letters(name) == letters(cls) else name


def pair_layers(theirs, ours):
    # type: (Any, Any) -> Any
    """Both have a class, own name and size for each layer, in the order in which they were made."""
    pairs = {}  # type: Any
    blocks = difflib.SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()
    for tag, start, _, first, last in blocks:
        if tag == "equal":
            pairs.update((at, start + at - first) for at in range(first, last))
    _pair_rest(pairs, theirs, ours, lambda each: each)
    _pair_rest(pairs, theirs, ours, lambda each: each[1])
    _pair_rest(pairs, theirs, ours, lambda each: (each[0], each[2]))
    taken = set(pairs.values())
    for tag, start, end, first, last in blocks:  # a layer that was replaced where it stood
        if tag == "replace" and end - start == last - first:
            for at in range(first, last):
                if at not in pairs and start + at - first not in taken:
                    pairs[at] = start + at - first
    return pairs


def pair_weights(theirs, ours):
    # type: (Any, Any) -> Any
    """Both have a name and a shape for each weight of one layer."""
    pairs = {}  # type: Any
    for trait in (lambda each: each, lambda each: [each[1]], lambda each: each[0]):  # type: Any
        _pair_rest(pairs, theirs, ours, trait)
    return pairs


def _pair_rest(pairs, theirs, ours, trait):
    # type: (Any, Any, Any, Any) -> None
    taken = set(pairs.values())
    free = [at for at in range(len(theirs)) if at not in taken]
    for at, each in enumerate(ours):
        if at not in pairs and trait(each):
            match = next((other for other in free if trait(theirs[other]) == trait(each)), None)
            if match is not None:
                pairs[at] = match
                free.remove(match)
