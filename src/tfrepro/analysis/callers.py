"""What the calls in a module give to a parameter of one of its own functions."""

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tfrepro.analysis.scopes import Function, Parameter, Scope

if TYPE_CHECKING:
    from tfrepro.analysis.values import Evaluator

_MOST_CALLS = 20
"""More calls of one function seldom bring another kind of value."""


def arguments_for(
    parameter: Parameter, function: Scope, evaluator: "Evaluator"
) -> Iterator[tuple[ast.expr, Scope]]:
    node, owner = function.node, function.owner
    if not isinstance(node, Function):
        return
    callee = owner if owner and node.name == "__init__" else function
    is_static = any(getattr(each, "id", "") == "staticmethod" for each in node.decorator_list)
    skipped = bool(owner) and not is_static
    sites = evaluator.sites(function.module).calls_by_word.get(vars(callee.node)["name"], ())
    for call, scope, guard in sites[:_MOST_CALLS]:
        assert isinstance(call, ast.Call)
        given = [each.value for each in call.keywords if each.arg == parameter.name]
        if parameter.position is not None and not given:
            at = parameter.position - skipped
            shifted = any(isinstance(each, ast.Starred) for each in call.args[: at + 1])
            given = [] if shifted or at < 0 else call.args[at : at + 1]
        is_reached = given and evaluator.conditions.reaches(guard) is not False
        if is_reached and callee in evaluator.values(call.func, scope):
            yield given[0], scope
