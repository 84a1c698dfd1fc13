from html import unescape

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tfrepro.prose import folded, html_prose, markdown_code, markdown_prose, markdown_text

PIECES = [*"ab _*`|\\<>[]()!&#~$\n", "<b>", "&amp;", "``", "__init__"]
texts = st.lists(st.sampled_from(PIECES)).map("".join)


def in_a_cell(markdown):
    """The inline tokens of a table's cell that holds the Markdown between two letters."""
    tokens = MarkdownIt("js-default", {"html": True}).parse(f"|h|\n|-|\n|x {markdown} x|\n")
    return [token for token in tokens if token.type == "inline"][1].children


@given(texts)
def test_text_stays_text(text):
    [token] = in_a_cell(markdown_text(text))
    assert (token.type, token.content) == ("text", f"x {folded(text)} x")


@given(texts.filter(str.strip))
def test_code_stays_code(text):
    _, token, _ = in_a_cell(markdown_code(text, in_table=True))
    assert (token.type, token.content) == ("code_inline", folded(text))


@given(texts)
def test_prose_gains_only_code_spans_and_loses_only_their_marks(text):
    def bare(text):
        return "".join(text.replace("`", "").split())

    tokens = in_a_cell(markdown_prose(text, in_table=True))
    assert {token.type for token in tokens} <= {"text", "code_inline"}
    assert bare("".join(token.content for token in tokens)) == f"x{bare(text)}x"
    html = str(html_prose(text)).replace("<code>", "").replace("</code>", "")
    assert "<" not in html
    assert bare(unescape(html)) == bare(text)


def test_a_code_span_is_kept():
    assert markdown_prose("Call `a_b(*c)` or _d_") == r"Call `a_b(*c)` or \_d\_"
    assert html_prose("Call `a<b`") == "Call <code>a&lt;b</code>"
