"""A file's imports and attribute chains of TensorFlow and Keras, without tfrepro's analysis."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

_ROOTS = ("tensorflow", "keras")


class Use(NamedTuple):
    lines: range
    statement: str
    """Code that repeats the use."""
    after: str = ""
    """For a chain, the import that it rests on."""


def uses(source: bytes) -> Iterator[Use]:
    tree, imports = ast.parse(source), {}
    for node in ast.walk(tree):
        for bound, statement in _imports(node):
            imports.setdefault(bound, []).append(statement)
            yield Use(range(node.lineno, node.end_lineno + 1), statement)
    inner = {node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load) and node not in inner:
            chain = ast.unparse(node)
            words = chain.split(".")
            if words[0] in imports and all(word.isidentifier() for word in words):
                after = imports[words[0]][0]
                yield Use(range(node.lineno, node.end_lineno + 1), f"{after}; {chain}", after)


def _imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    """The variable that each binds, and its statement."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            if (root := alias.name.partition(".")[0]) in _ROOTS:
                yield alias.asname or root, f"import {ast.unparse(alias)}"
    elif isinstance(node, ast.ImportFrom) and not node.level:
        for alias in node.names:
            if node.module.partition(".")[0] in _ROOTS:
                yield alias.asname or alias.name, f"from {node.module} import {ast.unparse(alias)}"
