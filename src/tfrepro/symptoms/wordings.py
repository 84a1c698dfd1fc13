"""The fixed words of a symptom's pattern: the part of a message that is no name or shape."""

import re
import string
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from re import _parser  # type: ignore[attr-defined]  # nothing public shows a pattern's tree
from typing import Any

_GAP = "\0"
_MOST_WORDINGS = 200
_KEPT = (string.ascii_letters + string.digits).encode()
_DROPPED = bytes(byte for byte in range(256) if byte not in _KEPT)
_TO_WORDS = bytes(byte if byte in _KEPT else 32 for byte in range(256)).lower()
_LOOSENED = {" ": "(?: ?)", "`": "(?:[`'\"]?)", "'": "['\"]", "__": "(?:(?:__)?)"}
# What comes before a negative look-ahead must stay, or skipping it would satisfy the look-ahead.
_PATTERN_PART = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|(?:__|[ `'])(?!\(\?!)")


def words(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_TO_WORDS).split()


def letters(text: str) -> bytes:
    """What is left of a text when case, spacing and punctuation are ignored."""
    return text.encode(errors="replace").translate(_TO_WORDS, _DROPPED)


@dataclass(frozen=True)
class Wording:
    """One way through a pattern's alternatives."""

    pieces: tuple[str, ...]
    """The literal text, cut wherever the pattern lets something vary."""

    @cached_property
    def letters(self) -> list[bytes]:
        return [letters(piece) for piece in self.pieces]

    @cached_property
    def whole_words(self) -> frozenset[bytes]:
        """A word at the edge of a piece may go on in the message, so it is left out."""
        return frozenset(word for piece in self.pieces for word in words(f"x{piece}x")[1:-1])

    def occurs_in(self, text: bytes) -> bool:
        """True for the `letters` of every message that this wording matches, in linear time."""
        position = 0
        for piece in self.letters:
            position = text.find(piece, position)
            if position < 0:
                return False
            position += len(piece)
        return True


def wordings(pattern: str) -> list[Wording]:
    texts = dict.fromkeys(_expand(_parser.parse(pattern)))
    return [Wording(tuple(filter(None, text.split(_GAP)))) for text in texts]


def loosened(pattern: str) -> re.Pattern[str]:
    """The pattern, allowing for the spaces, quotes and marks that wrapping and Markdown eat."""
    try:
        return re.compile(_PATTERN_PART.sub(lambda part: _LOOSENED.get(part[0], part[0]), pattern))
    except re.error:  # a look-behind must keep its width
        return re.compile(pattern)


def _expand(nodes: Iterable[tuple[Any, Any]]) -> list[str]:
    texts, literal = [""], ""
    for operator, value in nodes:
        if operator is _parser.LITERAL:
            literal += chr(value)
            continue
        options = _options(operator, value)
        options = options if len(texts) * len(options) <= _MOST_WORDINGS else [_GAP]
        texts, literal = [text + literal + option for text in texts for option in options], ""
    return [text + literal for text in texts]


def _options(operator: Any, value: Any) -> list[str]:
    if operator is _parser.SUBPATTERN:
        return _expand(value[-1])
    if operator is _parser.BRANCH:
        return [text for branch in value[1] for text in _expand(branch)]
    if operator is _parser.MAX_REPEAT and value[:2] == (0, 1):
        return ["", *_expand(value[2])]
    return [_GAP]
