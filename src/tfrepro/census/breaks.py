"""What one use of a name does on one API that it did not do on another."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from tfrepro.analysis import names
from tfrepro.census.api import Api
from tfrepro.census.facts import Fact, Signature, has_word
from tfrepro.census.slugs import slug

What = Literal[
    "missing",
    "import",
    "member",
    "raises",
    "refused",
    "ignored",
    "required",
    "moved",
    "default",
    "string",
]

_KERAS = re.compile(r"(tensorflow(\.compat\.v\d)?\.keras|keras|tf_keras)(?=\.)")
_IN_KERAS_TOO = re.compile(r"^tensorflow\.(?=(losses|metrics|optimizers|initializers)\.[A-Z])")
_DATASET = re.compile(
    r"(tensorflow(?:\.compat\.v\d)?\.data)\.(Dataset\.\w+|\w+Dataset)\(\)"
    r"(\.(map|batch|padded_batch|shuffle|repeat|prefetch|cache|filter|take|skip|apply)\(\))*"
)
_STANDS_FOR = (
    ("<keras>.{,models.}Sequential()", "models.Sequential"),
    ("<model>", "models.Model"),
    ("{<keras>.Layer(),<model>{.layers[],.get_layer()}}", "layers.Layer"),
    ("{<keras>.optimizers.Optimizer(),<model>.optimizer}", "optimizers.Adam"),
)
"""The class whose instance speaks for an object of which only the family is known."""
_STRINGS = {
    "activations": re.compile(r"(\w+_)?activation"),
    "initializers": re.compile(r"(\w+_)?initializer"),
    "regularizers": re.compile(r"(\w+_)?regularizer"),
    "constraints": re.compile(r"(\w+_)?constraint"),
    "losses": re.compile("loss"),
    "metrics": re.compile("(weighted_)?metrics"),
    "optimizers": re.compile("optimizer"),
}
_READ_BY_COMPILE = ("accuracy", "acc", "crossentropy", "ce")
_NO_BEARING = re.compile(
    r"name|verbose|dpi|width|show_\w+|jit_compile|profile_batch|\w*dtype|implementation"
    r"|use_cudnn|parallel_iterations|swap_memory|workers|max_queue_size|update_freq|interval"
)
"""Parameters whose default changes the look or the speed, but no result."""
_PASSED_ON = re.compile(
    r"name|trainable|autocast|dtype|dynamic|weights|type_spec|activity_regularizer"
    r"|batch_\w+|input_(shape|dim)"
)
"""Keywords of all layers, whose effect a layer that was only made does not always show."""
_SAME_MEANING = {"normal": "truncated_normal"}


class Touch(NamedTuple):
    """All of a use that the census can judge."""

    name: str
    kind: str = "name"
    modules: int = 0
    """For an import, how many of the name's words must be modules."""
    imported: bool = False
    """For a name, whether the file imports it too."""
    positions: int = 0
    keywords: tuple[str, ...] = ()
    complete: bool = False
    texts: tuple[tuple[str | int, str], ...] = ()


class Break(NamedTuple):
    name: str
    what: What
    detail: str = ""
    """The keyword, member or string."""
    replacement: str = ""
    before: str = ""
    after: str = ""
    """What a default or a position was and is, or the error that a name raises."""

    @property
    def slug(self) -> str:
        return slug(self.name, self.detail)


def breaks(touch: Touch, old: Api, new: Api, ran_before: bool = True) -> list[Break]:
    """Without `ran_before`, a version check kept the use from running on `old`."""
    name = touch.name
    if not new.covers(name) or not (old.covers(name) or not ran_before):
        return []
    if touch.kind == "call":
        return list(_of_call(touch, old, new))
    gone = "" if "(" in name or "[" in name else new.first_missing(name, touch.modules)
    if not gone and touch.kind == "name" and not touch.imported and _needs_import(name, old, new):
        return [Break(name, "missing", replacement=name)]
    if not gone:
        return list(_of_member(name, old, new))
    if ran_before and (old.first_missing(name, touch.modules) or not old.fact(gone).how):
        return []
    if touch.kind == "import":
        now = replacement_for(name, old, new) or (name if new.has(name) else "")
        now = now or (new.fact(gone).now and new.fact(gone).now + name.removeprefix(gone))
        return [Break(name, "import", replacement=now if new.has(now) or "." not in now else "")]
    # Each word of a chain is a use of its own, and an imported name counts at its import.
    return (
        [Break(name, "missing", replacement=replacement_for(name, old, new))]
        if gone == name
        else []
    )


def replacement_for(name: str, old: Api, new: Api) -> str:
    """A namesake in `tf.compat.v1` serves only if it was the same function on the source.

    `tf.losses.mean_squared_error` is Keras's in TensorFlow 2, and another in TensorFlow 1.
    """
    now = new.fact(name).now
    is_namesake = now == name.replace("tensorflow.", "tensorflow.compat.v1.", 1)
    there = old.fact(now) if is_namesake else None
    if not there or not there.how or there.signature == old.fact(name).signature:
        return now
    return new.fact(name.replace("tensorflow.", "tensorflow.keras.", 1)).now


def _needs_import(name: str, old: Api, new: Api) -> bool:
    how, of_parent = new.fact(name).how, new.fact(name.rpartition(".")[0]).how
    return bool(how) and "a" not in how and "a" in of_parent and "a" in old.fact(name).how


@cache
def class_of(owner: str) -> str:
    """For an expression that gives an instance. Empty if it is not known."""
    owner = _IN_KERAS_TOO.sub("tensorflow.keras.", owner)
    if dataset := _DATASET.fullmatch(owner):
        return f"{dataset[1]}.Dataset"
    if root := _KERAS.match(owner):
        for pattern, kind in _STANDS_FOR:
            if names.matches(pattern, owner):
                return f"{root[0]}.{kind}"
    made_by = owner.removesuffix("()")
    return made_by if made_by != owner and re.fullmatch(r"[\w.]+", made_by) else ""


def _of_member(name: str, old: Api, new: Api) -> Iterator[Break]:
    owner, _, word = name.rpartition(".")
    kind = class_of(owner) or owner
    before, after = old.fact(kind), new.fact(kind)
    # A class may leave an attribute to its instances, so only a real one tells what they lack.
    on_class = kind == owner or kind.endswith(".data.Dataset")
    had, has = (f.members if on_class else f.instance for f in (before, after))
    is_message = has_word(before.members, "ByteSize")  # protobuf's classes answer for any field
    if has and has_word(had, word) and not has_word(has, word) and not is_message:
        yield Break(kind, "member", word, after.successor(word))


def census_name(name: str) -> str:
    """The name under which the census has a function, a class or a method."""
    owner, _, word = name.rpartition(".")
    if "(" not in owner and "[" not in owner:
        return name
    kind = re.sub(r"\.optimizers\.[A-Z]\w+$", ".optimizers.Adam", class_of(owner))
    if word == "add_weight":
        kind = re.sub(r"\.layers\.\w+$", ".layers.Layer", kind)
    return f"{kind}().{word}" if word not in ("call", "build") else ""


def _of_call(touch: Touch, old: Api, new: Api) -> Iterator[Break]:
    name = census_name(touch.name)
    before, after = old.fact(name), new.fact(name)
    if after.raises and before.how and not before.raises:
        yield Break(name, "raises", replacement=after.now, after=after.raises)
        return
    was, now = before.parameters, after.parameters
    if not was or not now:
        return
    yield from _of_strings(touch, was, old, new)
    if before == after:
        return
    wrong = [*_of_keywords(name, touch, before, after), *_of_positions(name, touch, was, now)]
    yield from wrong
    if not touch.complete:
        return
    given = {*touch.keywords, *now.positional[: touch.positions]}
    if not wrong and all(map(now.has, touch.keywords)):  # or else one may stand for another
        had = {*touch.keywords, *was.positional[: touch.positions]}
        if had.issuperset(was.required):
            yield from (Break(name, "required", each) for each in now.required if each not in given)
    for each, default in was.defaults.items():
        left_out = each not in given and each not in was.positional[: touch.positions]
        if left_out and _differs(each, default, now.defaults.get(each)):
            fix = f"{each}={default!r}"
            yield Break(name, "default", each, fix, repr(default), repr(now.defaults[each]))


def _of_keywords(name: str, touch: Touch, before: Fact, after: Fact) -> Iterator[Break]:
    # The census tried `Model(inputs, outputs)`, which takes less than a subclass's `Model()` does.
    is_subclass = name.endswith(".Model") and not (
        touch.positions or {"input", "inputs"} & {*touch.keywords}
    )
    for keyword in () if is_subclass else touch.keywords:
        was, now = before.keyword(keyword), after.keyword(keyword)
        had_effect = keyword not in before.tried("ignored") and not _PASSED_ON.fullmatch(keyword)
        if now == "refused" and was != "refused":
            yield Break(name, "refused", keyword, _renamed(keyword, before, after))
        elif (was, now) == ("taken", "ignored") and had_effect:
            yield Break(name, "ignored", keyword, _renamed(keyword, before, after))


def _renamed(keyword: str, before: Fact, after: Fact) -> str:
    """The parameter that is spelled alike, or that is required where this one stood."""
    was, now = before.parameters, after.parameters
    if not was or not now:
        return ""
    alike = [
        each
        for each in (*now.required, *now.defaults)
        if each.replace("_", "") == keyword.replace("_", "")
    ]
    pairs = zip(was.positional, now.positional, strict=False)
    first = next(((old, new) for old, new in pairs if old != new), ("", ""))
    stands_there = first[0] == keyword and first[1] in now.required and not _is_own(first[1], was)
    return next(iter(alike), first[1] if stands_there else "")


def _of_positions(name: str, touch: Touch, was: Signature, now: Signature) -> Iterator[Break]:
    """Only the first that moved: the rest follow from it. One that is only renamed has not."""
    for at, parameter in enumerate(was.positional[: touch.positions]):
        other = now.positional[at] if at < len(now.positional) else ""
        shifted = other != parameter and (_is_own(parameter, now) or _is_own(other, was))
        if shifted if other else not now.takes_more_positions:
            fix = f"{parameter}=" if now.has(parameter) else ""
            yield Break(name, "moved", parameter, fix, str(at + 1), other)
            return


def _is_own(parameter: str, signature: Signature) -> bool:
    """Whether it is more than a second spelling of another, which TensorFlow puts after `name`."""
    order = [each for each in signature.positional if each in (parameter, "name")]
    return signature.has(parameter) and order != ["name", parameter]


def _of_strings(touch: Touch, was: Signature, old: Api, new: Api) -> Iterator[Break]:
    root = _KERAS.match(touch.name)
    for key, text in touch.texts if root else ():
        parameter = key if isinstance(key, str) else "".join(was.positional[key : key + 1])
        module = next((m for m, pattern in _STRINGS.items() if pattern.fullmatch(parameter)), "")
        if root and module and text not in _READ_BY_COMPILE:
            getter = f"{root[0]}.{module}.get"
            string = f"{getter}().{text}"
            if old.fact(string).how and new.fact(getter).how and not new.fact(string).how:
                yield Break(f"{root[0]}.{module}", "string", text)


def _differs(parameter: str, old: object, new: object) -> bool:
    """None and "auto" mean "as usual", and so does a value that only changed its form."""
    if None in (old, new) or "auto" in (old, new) or _NO_BEARING.fullmatch(parameter):
        return False
    if isinstance(old, str) and isinstance(new, str):
        return (
            len({_SAME_MEANING.get(each, each).lower().replace("_", "") for each in (old, new)}) > 1
        )
    return not isinstance(old, str) and not isinstance(new, str) and old != new
