"""The rewrites for what the census finds: those in `api.toml`, and then what it measured."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec

from tfrepro.analysis import names
from tfrepro.analysis.uses import Use
from tfrepro.analysis.values import roots_among
from tfrepro.catalogue.rewrite import Doubt, Rewrite
from tfrepro.census.api import Api
from tfrepro.census.breaks import Break, Touch, breaks, replacement_for
from tfrepro.documents import read_toml

_V1 = "tensorflow.compat.v1"
_NOT_THE_SAME = ("numpy.in1d",)
"""Names whose successor does the job, but cannot simply take their place."""
_IN_KERAS_TOO = re.compile(r"^tensorflow\.(?=(losses|metrics|optimizers|initializers)\.)")
_ONLY_STANDS_THERE = Doubt(because="only its position says that it is the same parameter")


class Known(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    about: str
    """A pattern for the keyword, member or string that the census finds broken."""
    example: str
    """Code that prints a result. A test runs it on `source`, and once fixed on the newest stack."""
    rewrite: Rewrite
    source: str = "2.15"


class Moved(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Names whose successor is another object, so that the census cannot tell."""

    names: str
    to: str
    example: str
    source: str


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    known: list[Known]
    moved: list[Moved]


@cache
def table() -> Table:
    return read_toml(Path(__file__).with_name("api.toml"), Table)


def successor(name: str, source: Api, target: Api) -> str:
    """Empty if the target has none."""
    if ".compat." in name and not target.has(name):  # the census keeps them under plain names
        name = re.sub(r"\.compat\.v\d", "", name)
    for moved in table().moved:
        new = f"{moved.to}.{name.rpartition('.')[2]}"
        if names.matches(moved.names, name) and target.has(new):
            return new
    new = "" if name in _NOT_THE_SAME else replacement_for(name, source, target)
    # Code that uses `tf.keras` keeps to it.
    in_keras = _IN_KERAS_TOO.sub("tensorflow.keras.", new)
    new = in_keras if roots_among([name]) and target.has(in_keras) else new
    return "" if target.fact(new).raises else new


def rewrites_for(
    use: Use, touch: Touch, broken: Break, source: Api, target: Api
) -> Iterator[Rewrite]:
    """The best first."""
    _, what, detail, replacement, position, _ = broken
    word = detail or broken.name.rpartition(".")[2]
    yield from (each.rewrite for each in table().known if names.matches(each.about, word))
    if what in ("missing", "import", "raises"):
        yield Rewrite(census=True)
        return
    if what == "member":
        yield from [Rewrite(method=replacement)] if replacement else []
        return
    is_keyword = what in ("refused", "ignored")
    if is_keyword and replacement.replace("_", "") == detail.replace("_", ""):
        yield Rewrite(keywords={detail: replacement})
    if is_keyword and _has_its_default(use, broken, source):
        yield Rewrite(drop=(detail,))
    if twin := _twin(touch, source, target):
        yield Rewrite(name=twin)
    if is_keyword and replacement:
        yield Rewrite(keywords={detail: replacement}, doubts=(_ONLY_STANDS_THERE,))
    elif what == "moved":
        yield Rewrite(name_from=int(position) - 1)
    elif what in ("default", "required"):
        yield Rewrite(default={detail: f"${detail}"})


def _twin(touch: Touch, source: Api, target: Api) -> str:
    """TensorFlow 1's own function, if the target has it and it takes the call as it is."""
    twin = touch.name.replace("tensorflow", _V1, 1)
    is_plain = touch.name.startswith("tensorflow.") and not re.search(
        r"\.(keras|compat)\.|\(", touch.name
    )
    if not (is_plain and source.has("tensorflow.Session") and target.has(twin)):
        return ""
    return "" if breaks(touch._replace(name=twin), source, target) else twin


def _has_its_default(use: Use, broken: Break, source: Api) -> bool:
    given = use.arguments.by_key.get(broken.detail)
    signature = source.fact(broken.name).parameters
    default = signature.defaults.get(broken.detail) if signature else None
    value = given.node.value if given and isinstance(given.node, ast.Constant) else None
    return default is not None and type(value) is type(default) and value == default
