"""What an error says is missing: an attribute, an import or a keyword. No I/O."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tfrepro.census.spelling import is_ours, public_module, written
from tfrepro.symptoms.paste import Failure

Kind = Literal["attribute", "module", "import", "member", "keyword"]

_NAME = r"[A-Za-z_][\w.]{0,200}"
_WORD = r"[A-Za-z_]\w{0,100}"
_Q = r"(?:u?['\"`])"
_LACKS = rf" has no attribute {_Q}(?P<word>{_WORD}){_Q}"
_WORDINGS: tuple[tuple[Kind, str], ...] = (
    ("attribute", rf"module {_Q}(?P<owner>{_NAME}){_Q}{_LACKS}"),
    ("attribute", rf"{_Q}module{_Q} object{_LACKS}"),
    ("attribute", rf"`(?P<owner>np)\.(?P<word>{_WORD})` was removed in the NumPy"),
    ("member", rf"{_Q}(?P<owner>{_NAME}){_Q} object{_LACKS}"),
    ("member", rf"type object {_Q}(?P<owner>{_NAME}){_Q}{_LACKS}"),
    ("module", rf"No module named {_Q}?(?P<word>{_NAME})"),
    ("import", rf"cannot import name {_Q}?(?P<word>{_WORD})(?:{_Q} from {_Q}(?P<owner>{_NAME}))?"),
    (
        "keyword",
        rf"\b(?P<owner>{_NAME})\(\) got an unexpected keyword argument {_Q}(?P<word>{_WORD})",
    ),
)
# Only Keras has these wordings. Each comes with the class that is meant if nothing names one.
_KERAS_WORDINGS = (
    ("", rf"Unrecognized keyword arguments passed to (?P<owner>{_WORD}): \{{{_Q}"),
    ("Layer", rf"Keyword argument not understood:{_Q}?,? {_Q}?"),
    ("InputLayer", rf"Unrecognized keyword arguments:{_Q}?,? (?:dict_keys\()?[\[{{]{_Q}"),
    ("Adam", rf"Argument\(s\) not recognized: \{{{_Q}"),
    ("Adam", r"Unexpected keyword argument passed to optimizer: "),
)
_LIBRARY = re.compile(r"(?i)tensorflow|keras|\btf\.")
_OTHER_LIBRARY = re.compile(
    r"\b(torch|sklearn|jax|flax|pandas|scipy|xgboost|mxnet|paddle|nn\.[A-Z])"
)
_IMPORT = re.compile(rf"\b(?:from ({_NAME}) )?import \(?({_NAME})")
_SOURCE_CHARACTERS = 3_000


@dataclass(frozen=True)
class Complaint:
    kind: Kind
    owner: str
    """A module's public name, or a class or function as the message spells it."""
    word: str
    source: str
    """The end of the traceback."""
    from_keras: bool = False
    """Whether the wording is one that only Keras has."""
    usual: str = ""
    """The class that is meant if neither message nor traceback names one."""

    @property
    def shows_library(self) -> bool:
        return self.from_keras or bool(_LIBRARY.search(f"{self.source} {self.owner}"))


def complaint(failure: Failure) -> Complaint | None:
    """None for an error of another kind, or about another library."""
    source = failure.before.rpartition("Traceback (most")[2][-_SOURCE_CHARACTERS:]
    for message in failure.readings:
        for usual, pattern in _KERAS_WORDINGS:
            if _may_match(pattern, message) and (
                found := re.search(rf"{pattern}(?P<word>{_WORD})", message)
            ):
                loading = re.findall(r"deserializing class '(\w+)'", f"{failure.before} {message}")
                owner = found.groupdict().get("owner") or "".join(loading[-1:])
                return Complaint("keyword", owner, found["word"], source, True, usual)
        for kind, pattern in _WORDINGS if _may_match("", message) else ():
            if found := re.search(pattern, message):
                owner = found.groupdict().get("owner") or ""
                return _ours(kind, owner, found["word"].rstrip("."), source)
    return None


def imported_from(module: str, source: str) -> Iterator[str]:
    """The names that a traceback's last import statement wants from a module."""
    for owner, word in _IMPORT.findall(source)[-1:]:
        if f"{owner}.".startswith(f"{module}."):
            yield f"{owner}.{word}"


def _may_match(pattern: str, message: str) -> bool:
    """Spares most errors the time that compiling the patterns takes."""
    hints = (pattern[:8],) if pattern else ("attribute", "NumPy", "named", "import", "keyword")
    return any(hint in message for hint in hints)


def _ours(kind: Kind, owner: str, word: str, source: str) -> Complaint | None:
    if kind in ("member", "keyword"):
        foreign = _OTHER_LIBRARY.search(source[-400:]) and not _LIBRARY.search(source[-400:])
        return None if foreign else Complaint(kind, owner, word, source)
    # Old Pythons leave the module out of the message, so the line of source must tell.
    statement = next(reversed(_IMPORT.findall(source)), ("", ""))
    if kind == "module":
        whole = f"{statement[0] or statement[1]}."
        if not is_ours(word) and f".{word}." in whole:
            word = whole[: whole.index(f".{word}.") + 1] + word
        owner, _, word = word.rpartition(".")
    elif kind == "import":
        owner = owner or statement[0]
    elif not owner or owner == "np":
        used = re.findall(rf"\b({_NAME})\.{word}\b", source)
        owner = written(owner or "".join(used[-1:]))
    owner = public_module(owner)
    return Complaint(kind, owner, word, source) if is_ours(owner) else None
