"""Gives a library's names their new ones, in a chain of attributes or in an import."""

import ast
import builtins
from collections.abc import Callable, Mapping
from pathlib import Path

from tfrepro.analysis.scopes import Scope
from tfrepro.analysis.uses import Span
from tfrepro.census.api import Api
from tfrepro.rules.rewrites.draft import Draft
from tfrepro.rules.rewrites.edits import Rank
from tfrepro.rules.rewrites.imports import Import, Speller
from tfrepro.rules.rewrites.layout import NoEdit

Successor = Callable[[str], str]
"""Gives a name's new one. Empty if it has none."""

_OFFERED = "other code may take `{}` from this module"


def rename_chain(draft: Draft, node: ast.expr, name: str, successor: Successor) -> None:
    """`node` is the chain as far as `name`. Its longest start that has a new name is replaced."""
    chain = [(node, name)]
    while isinstance(outer := draft.layout.parents[chain[-1][0]], ast.Attribute):
        chain.append((outer, f"{chain[-1][1]}.{outer.attr}"))
    whole = chain[-1][1]
    for part, old in reversed(chain):
        if new := successor(old):
            is_read = isinstance(getattr(part, "ctx", None), ast.Load)
            if not is_read or draft.imports.target.has(new + whole.removeprefix(old)) is False:
                break
            draft.replace_node(part, draft.speller.spell(new))
            return
    raise NoEdit


def imported_name(statement: Import, alias: ast.alias) -> str:
    module = statement.module if isinstance(statement, ast.ImportFrom) else ""
    return f"{module}.{alias.name}".strip(".*")


def mend_import(
    draft: Draft, alias: ast.alias, scope: Scope, source: Api, successor: Successor
) -> None:
    """With the other names of its statement that the target lacks, where they have new ones."""
    statement, target = draft.layout.statement(alias), draft.imports.target
    assert isinstance(statement, Import)
    moved: dict[ast.alias, dict[str, str]] = {}
    for each in statement.names:
        name = imported_name(statement, each)
        modules = name.count(".") + (isinstance(statement, ast.Import) or each.name == "*")
        if target.first_missing(name, modules):
            new = successor(name) or (name if target.has(name) else "")
            if new and each.name != "*" and (each.asname or "." not in each.name):
                moved[each] = {each.asname or each.name: new}
                draft.mends.add(Span.of(each))
            elif each is alias:
                moved[each] = _dissolved(draft, each, name, scope, source, successor)
    if alias not in moved:
        raise NoEdit
    _move(draft, statement, moved, scope)


def repoint(draft: Draft, modules: Mapping[str, str]) -> None:
    """Makes every import of some modules import others. `name.**` is all under a name too."""
    imports = draft.imports
    for statement, scope, _ in imports.statements:
        moved = {}
        for alias in statement.names if not getattr(statement, "level", 0) else ():
            name = imported_name(statement, alias)
            if isinstance(statement, ast.Import) and not alias.asname:
                name = name.partition(".")[0] if f"{name.partition('.')[0]}.**" in modules else name
            for pattern, new in modules.items():
                old = pattern.removesuffix(".**")
                if name == old or (old != pattern and name.startswith(f"{old}.")):
                    variable = alias.asname or alias.name.partition(".")[0]
                    moved[alias] = {variable: new + name.removeprefix(old)}
                    _refuse_losses(draft, variable, name, moved[alias][variable])
        if moved:
            if not draft.goes_first:
                draft.speller = Speller(imports, statement, scope)
                draft.speller.anchor, draft.goes_first = statement, True
            draft.speller.rebound |= {k: v for each in moved.values() for k, v in each.items()}
            _move(draft, statement, moved, scope)
    if not draft.goes_first:
        raise NoEdit


def _refuse_losses(draft: Draft, variable: str, old: str, new: str) -> None:
    """The new module must have all that the code takes from the old one on the target."""
    target = draft.imports.target
    for node in draft.imports.variables.get(variable, ()):
        word = getattr(draft.layout.parents[node], "attr", "")
        if word and target.has(f"{old}.{word}") and not target.has(f"{new}.{word}"):
            raise NoEdit


def _dissolved(
    draft: Draft, alias: ast.alias, name: str, scope: Scope, source: Api, successor: Successor
) -> dict[str, str]:
    """For a module with no successor: mends each use of it, and says what to import instead."""
    imports, path = draft.imports, draft.imports.module.path
    variable = alias.asname or alias.name.partition(".")[0]
    if path.name == "__init__.py" or "__all__" in imports.taken or draft.layout.parsed.problems:
        draft.doubts.append(_OFFERED.format(variable))
    lent = _OFFERED.format(variable)
    draft.doubts_if.append((("lends", _module_of(path), variable), lent))
    if alias.name == "*":
        return _starred(draft, name, source, successor)
    meaning = name if alias.asname or "." not in alias.name else variable
    others = [b for s in imports.module.scopes for b in s.bindings.get(variable, ())][1:]
    if meaning == name and others:
        raise NoEdit  # which of the uses are this import's is not certain
    for node in (
        imports.variables.get(variable, ()) if meaning == name else _under(draft, variable, name)
    ):
        speller, draft.speller = (
            draft.speller,
            Speller(imports, node, imports.module.scope_of(node)),
        )
        draft.speller.rebound, draft.speller.added = speller.rebound, speller.added
        rename_chain(draft, node, name, successor)
        draft.speller = speller
    return {} if meaning == name or others else {variable: variable}


def _under(draft: Draft, variable: str, name: str) -> list[ast.expr]:
    """Where the code spells out the module that `import a.b.c` names."""
    found: list[ast.expr] = []
    for root in draft.imports.variables.get(variable, ()):
        chain = (each for each in draft.layout.ancestors(root) if isinstance(each, ast.Attribute))
        found += [each for each in chain if ast.unparse(each) == name]
    return found


def _starred(draft: Draft, module: str, source: Api, successor: Successor) -> dict[str, str]:
    imports = draft.imports
    bound = {name for scope in imports.module.scopes for name in scope.bindings}
    stars = [each.module for each in imports.module.stars]
    found = {}
    for word, nodes in sorted(imports.variables.items()):
        if word in bound or hasattr(builtins, word) or word.startswith("__"):
            continue
        if any(not isinstance(node.ctx, ast.Load) for node in nodes):
            continue
        if source.fact(f"{module}.{word}").how:
            found[word] = successor(f"{module}.{word}")
        elif not any(source.fact(f"{star}.{word}").how for star in stars):
            draft.doubts.append(f"the star may have brought `{word}` too")
    if not all(found.values()):
        raise NoEdit
    return found


def _module_of(path: Path) -> Path:
    return path.parent if path.name == "__init__.py" else path.with_suffix("")


def _move(
    draft: Draft, statement: Import, moved: Mapping[ast.alias, Mapping[str, str]], scope: Scope
) -> None:
    """`moved` has, for each name that leaves the statement, the variables to bind in its place."""
    layout, target = draft.layout, draft.imports.target
    groups: dict[str, list[str]] = {}
    plain = []
    for variable, name in (pair for each in moved.values() for pair in each.items()):
        if target.has(name) is False:
            raise NoEdit
        parent, _, word = name.rpartition(".")
        if variable == "*":
            groups.setdefault(name, []).append("*")
        elif not parent and not hasattr(builtins, name):
            plain.append(f"import {name}" + f" as {variable}" * (name != variable))
        elif (
            isinstance(statement, ast.Import) and word != variable and "i" in target.fact(name).how
        ):
            plain.append(f"import {name} as {variable}")
        elif not draft.imports.can_import(name):
            plain.append(f"{variable} = {draft.speller.spell(name)}")
        else:
            spelled = word if word == variable else f"{word} as {variable}"
            groups.setdefault(parent or "builtins", []).append(spelled)
    lines = [f"from {module} import {', '.join(own)}" for module, own in groups.items()] + plain
    # What the edit needs besides takes the old import's place too, and so runs when that did.
    draft.claims |= {(line, statement.lineno) for line in draft.speller.added}
    lines[:0], draft.speller.added[:] = draft.speller.added, []
    start, end = layout.range(statement)
    if len(moved) < len(statement.names):
        items = [layout.range(alias) for alias in statement.names]
        gone = [at for at, alias in enumerate(statement.names) if alias in moved]
        draft.replacements += layout.without_items(items, gone)
    elif not lines:
        draft.replacements.append(layout.without_statement(statement))
        if (parent_node := layout.parents[statement]) is not layout.parsed.tree:
            draft.claims.add(
                (("empties", Span.of(parent_node) if hasattr(parent_node, "lineno") else 0), start)
            )
    elif _changes_only_its_module(statement, groups) and len(lines) == 1:
        assert isinstance(statement, ast.ImportFrom) and statement.module
        at = layout.text.index(statement.module, start + len("from"), end)
        draft.replacements.append(layout.replace(at, at + len(statement.module), min(groups)))
        lines.clear()
    else:
        draft.replacements.append(layout.replace(start, end, lines.pop(0)))
    if lines and layout.stands_alone(statement):
        draft.replacements.append(layout.after(statement, "\n".join(lines), Rank.AFTER))
    elif lines:
        draft.replacements.append(layout.replace(end, end, "; ".join(["", *lines]), Rank.AFTER))


def _changes_only_its_module(statement: Import, groups: Mapping[str, list[str]]) -> bool:
    own = [ast.unparse(alias) for alias in statement.names]
    return isinstance(statement, ast.ImportFrom) and list(groups.values()) == [own]
