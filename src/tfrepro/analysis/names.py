"""Patterns over dotted names, such as `<keras>.optimizers.{Adam,SGD}`. See docs/triggers.md."""

import re
from functools import cache

KERAS_ROOTS = ("keras", "tensorflow.keras", "tf_keras")
"""The three ways to import Keras, which give different libraries on some stacks."""

ALIASES = {
    "keras": "{" + ",".join(KERAS_ROOTS) + "}",
    "tf": "{tensorflow,tensorflow.compat.v1}",
    "model": "<keras>.{{,models.}{Model,Sequential}(),{models,saving}.load_model(),"
    "models.{clone_model,model_from_*}(),callbacks.*().model,"
    "applications.{,*.}{Conv,Dense,Eff,Inc,Mob,NAS,Res,VGG,Xce}*()}",
    "layer": "{<keras>.{Layer,layers.*,layers.*.*}(),<model>{,.layers[],.get_layer()}}",
    "optimizer": "{<keras>,tensorflow}.optimizers.{,legacy.,experimental.}*()",
    "symbolic": "<keras>.{,layers.}Input()",
    "int": "{{0,1,2,3,4,5,6,7,8,9}*,int,int(),len(),**.shape[]}",
}

_SYNONYMS = (
    (re.compile(r"\btensorflow\.compat\.v2\b"), "tensorflow"),
    (re.compile(r"\bkeras\._tf_keras\.keras\b"), "tensorflow.keras"),
    # Its optimizers, backend and recurrent layers are TensorFlow 1's, and so not synonyms.
    (
        re.compile(r"\.compat\.v1(?=\.keras\.(Model|Seq|Input|models|call|layers\.(?!LSTM|GRU)))"),
        "",
    ),
)
_ALIAS = re.compile(r"<(\w*)>")
_TOKEN = re.compile(r"\*\*|.")
_WILDCARDS = {"**": ".*", "*": r"\w*", "{": "(?:", ",": "|", "}": ")"}
_INNERMOST = re.compile(r"\{([^{}]*)\}")
_WORD_TOKEN = re.compile(r"\w+|.")
_NO_WORD = re.compile(r"\(\d*\)|\[?\]")


def check(pattern: str) -> None:
    for alias in _ALIAS.findall(pattern):
        if alias not in ALIASES:
            raise ValueError(f"<{alias}> is none of <{'>, <'.join(ALIASES)}>")
    rest, groups = _ALIAS.sub("", _joined(pattern)), 1
    while groups:
        rest, groups = _INNERMOST.subn(lambda group: group[1].replace(",", ""), rest)
    if stray := re.search(r"[^\w.*?()\[\]]", rest):
        raise ValueError(f"{pattern!r} is not a name pattern: it has a stray {stray[0]!r}")


def matches(pattern: str, name: str) -> bool:
    return bool(_compiled(pattern).fullmatch(plain(name)))


def plain(name: str) -> str:
    """The usual spelling, which is what patterns are written for."""
    for spelling, usual in _SYNONYMS if "compat" in name or "_tf_keras" in name else ():
        name = spelling.sub(usual, name)
    return name


@cache
def last_words(pattern: str) -> frozenset[str] | None:
    """The words that a matching name can end in; None if it can end in any."""
    endings = {""}
    groups: list[tuple[set[str], set[str]]] = []  # the endings before each, and of its choices
    for token in _WORD_TOKEN.findall(_NO_WORD.sub("", _expanded(_joined(pattern)))):
        if token == "{":
            groups.append((endings, set()))
        elif token == ",":
            groups[-1][1].update(endings)
            endings = groups[-1][0]
        elif token == "}":
            endings = groups.pop()[1] | endings
        else:
            endings = {""} if token in ".[" else {ending + token for ending in endings}
    return frozenset(endings) if all(map(str.isidentifier, endings)) else None


def _joined(pattern: str) -> str:
    """White space only lays out a long pattern."""
    return "".join(pattern.split())


def _expanded(pattern: str) -> str:
    return _ALIAS.sub(lambda alias: _expanded(ALIASES[alias[1]]), pattern)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    tokens = _TOKEN.findall(_expanded(_joined(pattern)))
    return re.compile("".join(_WILDCARDS.get(token) or re.escape(token) for token in tokens))
