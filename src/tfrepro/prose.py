"""Text laid out for a terminal, Markdown or HTML, in such a way that it stays text."""

import re
import textwrap
from collections.abc import Sequence

from markupsafe import Markup, escape

_WIDTH = 100
_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")
_CODE_SPAN = re.compile(r"`([^`]+)`")
# An underscore inside a word is plain text already, and names are full of them.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<|~$&]|(?<![^\W_])_|_(?![^\W_])")


def folded(text: str) -> str:
    return " ".join(text.split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


def printable(text: str) -> str:
    """With nothing that a terminal, a log or XML would act on."""
    return _CONTROLS.sub("?", text)


def wrapped(text: str, opening: str, indent: int) -> list[str]:
    """The first line starts with `opening`, and the others are indented."""
    return textwrap.wrap(
        folded(text),
        _WIDTH,
        initial_indent=opening,
        subsequent_indent=" " * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def field(label: str, text: str) -> str:
    return "\n".join(wrapped(text, label.ljust(10), 10))


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def markdown_text(text: str) -> str:
    """For use inside a line or a table's cell, but not at the start of a line."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", folded(text))


def markdown_code(text: str, *, in_table: bool = False) -> str:
    text = folded(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    code = text.replace("|", r"\|") if in_table else text
    return f"{fence}{padding}{code}{padding}{fence}"


def markdown_prose(text: str, *, in_table: bool = False) -> str:
    """Keeps `code spans`, which are the only markup that an `issue.toml` has."""
    written = ""
    for index, part in enumerate(_CODE_SPAN.split(folded(text))):
        if index % 2 == 0:
            written += _MARKDOWN_SYNTAX.sub(r"\\\g<0>", part)
        elif part.strip():
            # Two spans that touch would make one longer fence, which closes neither.
            written += " " * written.endswith("`") + markdown_code(part, in_table=in_table)
        else:
            written += part
    return written


def markdown_cell(lines: Sequence[str]) -> str:
    return "<br>".join(markdown_code(line, in_table=True) for line in lines)


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def html_prose(text: str) -> Markup:
    return Markup(_CODE_SPAN.sub(r"<code>\1</code>", str(escape(text))))


def plain(text: str) -> str:
    """Prose without its markup, for a page's title or an attribute."""
    return _CODE_SPAN.sub(r"\1", folded(text))
