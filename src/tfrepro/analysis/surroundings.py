"""What stands around an expression, and where the objects in it were made."""

import ast
from functools import cached_property

from tfrepro.analysis.scopes import Guard, Module, Scope

_MOST_STEPS = 100


class Surroundings:
    """The tree is walked only when asked, which most files never need."""

    def __init__(self, module: Module) -> None:
        self._tree = module.scope.node

    def is_tested(self, node: ast.AST) -> bool:
        """Whether it is in the condition of an `if` or a `while`, or in what a `for` runs over."""
        return node in self._tested

    def loops_around(self, node: ast.AST) -> set[ast.AST]:
        line = vars(node)["lineno"]
        return {
            each for each in self._loops if each.body[0].lineno <= line <= vars(each)["end_lineno"]
        }

    @cached_property
    def _tested(self) -> set[ast.AST]:
        tests: list[ast.AST] = []
        for node in ast.walk(self._tree):
            if isinstance(node, ast.If | ast.While | ast.IfExp):
                tests.append(node.test)
            elif isinstance(node, ast.For):
                tests.append(node.iter)
            elif isinstance(node, ast.comprehension):
                tests += node.ifs
        return {part for test in tests for part in ast.walk(test)}

    @cached_property
    def _loops(self) -> list[ast.For | ast.While]:
        return [node for node in ast.walk(self._tree) if isinstance(node, ast.For | ast.While)]


def origins(node: ast.expr, scope: Scope) -> dict[ast.Call, Scope]:
    """The calls in this file that made what an expression is, or what it holds as a list."""
    found, pending = {}, [(node, scope)]
    for node, scope in pending:  # the list grows as it is read
        if isinstance(node, ast.Call):
            found[node] = scope
        elif len(pending) > _MOST_STEPS:
            continue
        elif isinstance(node, ast.List | ast.Tuple):
            pending += [(each, scope) for each in node.elts]
        elif isinstance(node, ast.Name):
            bindings = scope.lookup(node.id, (node.lineno, node.col_offset))
            pending += [(b.source, b.scope) for b in bindings if isinstance(b.source, ast.expr)]
    return found


def exclude_each_other(one: Guard, other: Guard) -> bool:
    """As the two branches of an `if` do."""
    results = {test.node: test.result for test in one.tests}
    return any(results.get(test.node, test.result) != test.result for test in other.tests)
