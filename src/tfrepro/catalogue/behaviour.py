"""What a script does, whatever its comments and its layout. No I/O."""

import ast
import re
import warnings
from collections.abc import Collection, Iterable
from functools import cache

from tfrepro.storage import fingerprint

_CODING_LINE = re.compile(rb"(?:.*\n)??[ \t]*#.*coding[:=]")


@cache
def parsed(source: bytes) -> ast.Module | None:
    """None for what only Python 2 can read."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError):
        return None


@cache
def behaviour(source: bytes) -> str:
    tree = parsed(source)
    if tree is None:
        return fingerprint(source.replace(b"\r\n", b"\n"))
    refused_by_python_2 = not source.isascii() and not _CODING_LINE.match(source)
    return fingerprint(_spelled(tree), str(refused_by_python_2))


def _spelled(node: object) -> str:
    """Like `ast.dump`, but the same on every Python: the fields that they add are empty."""
    if isinstance(node, list):
        return f"[{','.join(_spelled(each) for each in node if not _is_docstring(each))}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = (f"{k}={_spelled(v)}" for k, v in ast.iter_fields(node) if v is not None and v != [])
    return f"{type(node).__name__}({','.join(fields)})"


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


@cache
def keras_roots(source: bytes, importable: frozenset[str] | None = None) -> frozenset[str]:
    """The ways by which a script reaches Keras, where only these of them can be imported.

    With None, all that it names, its fallbacks included.
    """
    tree = parsed(source) if b"keras" in source else None
    return frozenset(_reached(tree.body, importable) if tree else ())


def _reached(body: Iterable[ast.stmt], importable: Collection[str] | None) -> set[str]:
    found: set[str] = set()
    for statement in body:
        if importable is not None and isinstance(statement, ast.Try) and statement.handlers:
            tried = _reached(statement.body, importable)
            if tried.issubset(importable):
                found |= tried | _reached(statement.orelse, importable)
            else:
                found |= _reached(statement.handlers[0].body, importable)
        else:
            found.update(filter(None, map(_root, ast.walk(statement))))
    return found


def _root(node: ast.AST) -> str:
    match node:
        case ast.Attribute(attr="keras"):
            return "tensorflow.keras"
        case ast.Import():
            names = [alias.name for alias in node.names]
        case ast.ImportFrom():
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        case _:
            return ""
    for parts in (name.split(".") for name in names):
        if parts[0] in ("keras", "tf_keras"):
            return parts[0]
        if parts[0] == "tensorflow" and "keras" in parts:
            return "tensorflow.keras"
    return ""
