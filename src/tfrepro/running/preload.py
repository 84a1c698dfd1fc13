"""Decides whether forking a script from a server gives the result of `python script.py`."""

import ast
import sys
from collections.abc import Collection, Iterator

from tfrepro.catalogue.behaviour import parsed

FRAMEWORKS = ("tensorflow", "keras", "tf_keras")
"""Not TensorFlow Federated: its import starts a thread, which a fork would lose."""

_HARMLESS_FIRST = {*sys.stdlib_module_names, "numpy", *FRAMEWORKS}
_PROCESS_STATE = {"environ", "environb", "putenv", "unsetenv", "modules", "multiprocessing"}


def modules_to_preload(source: bytes, installed: Collection[str]) -> tuple[str, ...]:
    """The framework that the script imports first. Empty if it must run fresh.

    That one brings in most of any other, so a server for each sequence would gain nothing.
    """
    tree = parsed(source)
    if tree is None or not _PROCESS_STATE.isdisjoint(_names(tree)):
        return ()
    importing = [i for i, node in enumerate(tree.body) if set(_roots(node)) & set(FRAMEWORKS)]
    opening = tree.body[: importing[-1] + 1] if importing else []
    if not all(map(_only_imports, opening)):
        return ()
    roots = [root for node in opening for root in _imported(node, installed)]
    if not _HARMLESS_FIRST.issuperset(roots):
        return ()  # another native library, loaded first, can change how TensorFlow loads
    return tuple(root for root in roots if root in FRAMEWORKS and root in installed)[:1]


def _names(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.alias):
            yield node.name
    yield from _roots(tree)


def _roots(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (node.module or "").partition(".")[0]


def _only_imports(node: ast.stmt) -> bool:
    if isinstance(node, ast.Try):
        handled = [statement for handler in node.handlers for statement in handler.body]
        return all(map(_only_imports, [*node.body, *handled, *node.orelse, *node.finalbody]))
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, ast.Import | ast.ImportFrom | ast.Pass)


def _imported(node: ast.stmt, installed: Collection[str]) -> list[str]:
    """What a statement imports, leaving out a fallback that has no missing framework to answer."""
    if isinstance(node, ast.Try):
        tried = [root for statement in node.body for root in _imported(statement, installed)]
        if all(root in installed for root in tried if root in FRAMEWORKS):
            return tried
    return list(_roots(node))
