"""Finding the exceptions in pasted text, whatever terminals, notebooks and editors did to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tfrepro.symptoms.wordings import letters

LONGEST_MESSAGE = 24_000
"""A message that wraps another may quote a whole stack or a model's config before the cause."""
_PLAIN_MESSAGE = 3_000
_LONGEST_TRACEBACK = 12_000
_NESTED_WITHIN = 40

COLOUR = re.compile(r"(?:\x1b|\\u001[bB]|\\x1b|\\033|\ufffd|\u241b|\^\[)\[[0-9;]{0,24}[mK]")
REPLACEMENTS = {
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    **dict.fromkeys("\xa0\u2502", " "),
    **{"\r\n": "\n", "\r": "\n", "\u200b": "", "\u2026": "..."},
    # Markdown's bold and quotations, and the margin of pytest's report.
    **{"**": "", "\n> ": "\n", "\nE  ": "\n"},
    # As JSON logs, notebook files and repr() write them, and as web pages do.
    **{"\\n": "\n", "\\t": " ", '\\"': '"', "\\'": "'"},
    **{"&#39;": "'", "&#x27;": "'", "&quot;": '"', "&lt;": "<", "&gt;": ">"},
}
HEAD = re.compile(r"(?<![A-Za-z])([A-Z][A-Za-z]{5,60}+)(?<=Error|ption)")
_OPENING = re.compile(
    r"""(?:\ \(see\ above\ for\ traceback\)|[`'">]{1,2})?\s{0,3}:\s*
    | ",\s*"(?:evalue|message)":\s*"    # a notebook's file, and an editor's copy of its output
    | \(\s*u?["']    # repr()
    | \ -\ """,
    re.VERBOSE,
)
_ALONE = re.compile(r"(?m)(?<=^NotImplementedError)(?=[ \t]*$)")
"""It is often raised with no message, and then printed with no colon."""
_WRAPPER = re.compile(
    r"\s*(Graph execution error|in (user|converted) code|\d+ root error|Error when deserializing"
    r"|Exception encountered|<class .{0,200} could not be deserialized|Traceback \(most)"
)
_TRACEBACK = "Traceback (most recent call last)"
_NEXT_EXCEPTION = re.compile(r"During handling of the above|The above exception was the direct")
FRAME = re.compile(r'File "[^"\n]{1,300}", line \d|\.py:\d+,? in |\.py in \w|-> \d+ ')
_LINE_BREAK = re.compile(r"[ \t]{0,80}\n\s*")


@dataclass(frozen=True)
class Failure:
    type: str
    """Empty for text that no exception's name comes before."""
    message: str
    before: str = ""
    """The text that leads up to it."""
    end: int = 0
    """Where its message ends. One that wraps another ends no sooner."""

    @cached_property
    def letters(self) -> bytes:
        return letters(self.message)

    @cached_property
    def readings(self) -> list[str]:
        """A line break may end the message, stand for a space, or split a word."""
        first = self.message.partition("\n")[0]
        readings = (self.message, first, _LINE_BREAK.sub("", self.message))
        return list(dict.fromkeys(" ".join(each.split()) for each in readings))

    @property
    def frames(self) -> str:
        """The traceback that led here, with its source lines. Empty if none was pasted."""
        text = f"{self.before.rpartition(_TRACEBACK)[2]} {self.message}"
        after_source_line = self.before.rpartition("\n")[0].rstrip().endswith((")", "]"))
        return text if after_source_line or FRAME.search(text) else ""


def clean(text: str) -> str:
    text = COLOUR.sub("", text) if "[" in text else text
    for damaged, plain in REPLACEMENTS.items():
        if damaged[0] in text:
            text = text.replace(damaged, plain)
    return text


def failures(text: str) -> Iterator[Failure]:
    """The exceptions in cleaned text, last first."""
    heads = [
        (head[1], head.start(), opening.end())
        for head in HEAD.finditer(text)
        if (opening := _ALONE.match(text, head.end()) or _OPENING.match(text, head.end()))
        # A traceback's source lines hold `raise` statements that never ran.
        and not text.endswith("raise ", 0, head.start())
    ]
    following = len(text)
    for name, position, start in reversed(heads):
        if _ALONE.match(text, start):
            message = ""
        elif _WRAPPER.match(text, start):
            message = text[start : start + LONGEST_MESSAGE]
        else:
            nested = following - start < _NESTED_WITHIN and "\n" not in text[start:following]
            end = start + _PLAIN_MESSAGE
            message = text[start : end if nested else min(end, following)].partition(_TRACEBACK)[0]
        message = _NEXT_EXCEPTION.split(message, maxsplit=1)[0]
        before = text[max(0, position - _LONGEST_TRACEBACK) : position]
        yield Failure(name, message, before, start + len(message))
        following = position
