"""Comments that accept a finding: `# tfrepro: accept SLUG -- reason`."""

import io
import re
import tokenize
from collections.abc import Iterator
from typing import NamedTuple

FORM = "# tfrepro: accept SLUG -- reason"

_DIRECTIVE = re.compile(r"#\s*tfrepro:\s*(.*)")
_ACCEPT = re.compile(r"accept +([\w-]+(?:, *[\w-]+)*)(?::|\s+(?:--?|[\u2013\u2014]))?\s+(\S*\w.*)")


class Comment(NamedTuple):
    line: int
    """The line that it speaks of: its own, or the next if it stands alone."""
    slugs: tuple[str, ...]
    """Empty if it is malformed."""
    reason: str


def read_comments(lines: list[str]) -> Iterator[Comment]:
    for number, line in enumerate(lines, 1):
        if "tfrepro:" in line and (directive := _DIRECTIVE.search(_comment(line))):
            alone = line.lstrip().startswith("#")
            if accept := _ACCEPT.fullmatch(directive[1].strip()):
                yield Comment(number + alone, tuple(re.split(", *", accept[1])), accept[2])
            else:
                yield Comment(number, (), "")


def _comment(line: str) -> str:
    """A line is read alone, because a notebook as a whole is not Python."""
    try:
        tokens = tokenize.generate_tokens(io.StringIO(f"({line}\n").readline)
        return next((token.string for token in tokens if token.type == tokenize.COMMENT), "")
    except (tokenize.TokenError, SyntaxError):
        return ""
