"""Where a layer stands in a Sequential model, as far as one file shows."""

import ast

from tfrepro.analysis import names
from tfrepro.analysis.uses import Span, Use
from tfrepro.rules.rewrites.draft import Draft
from tfrepro.rules.rewrites.edits import Rank
from tfrepro.rules.rewrites.layout import NoEdit


def put_first(draft: Draft, layer: ast.expr, use: Use, code: str) -> None:
    """Puts code before a model's first layer. For any other layer there is nothing to do."""
    layout, parent = draft.layout, draft.layout.parents[layer]

    def is_sequential(node: ast.AST) -> bool:
        made = use.evaluator.callees(node, use.scope) if isinstance(node, ast.Call) else []
        return any(names.matches("<keras>.{,models.}Sequential", name) for name in made)

    if isinstance(parent, ast.Call) and parent.func is layer:
        return
    if isinstance(parent, ast.List):
        owner = layout.parents[parent]
        if not is_sequential(layout.parents[owner] if isinstance(owner, ast.keyword) else owner):
            raise NoEdit
        if parent.elts[0] is layer:
            start = layout.range(layer)[0]
            indent = layout.text[layout.line_start(start) : start]
            draft.insert(start, f"{code},\n{indent}" if layout.starts_line(start) else f"{code}, ")
        return
    statement = layout.statement(layer)
    model = _added_to(statement)
    if not model or layout.parents[parent] is not statement:
        raise NoEdit
    block = layout.block(statement)
    for earlier in reversed(block[: block.index(statement)]):
        if _added_to(earlier) == model:
            return
        if isinstance(earlier, ast.Assign) and model in map(ast.unparse, earlier.targets):
            made = earlier.value
            if not (isinstance(made, ast.Call) and is_sequential(made)) or made.args:
                break
            if any(each.arg != "name" for each in made.keywords):
                break
            draft.replacements.append(layout.before(statement, f"{model}.add({code})", Rank.BEFORE))
            return
        if Span.of(earlier) != Span.of(statement) and model in ast.unparse(earlier):
            break
    raise NoEdit


def _added_to(statement: ast.stmt) -> str:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(model, "add"))):
            return ast.unparse(model)
    return ""
