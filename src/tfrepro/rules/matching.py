"""Which of a module's uses meet a trigger."""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tfrepro.analysis import names
from tfrepro.analysis.scopes import Scope
from tfrepro.analysis.surroundings import Surroundings, exclude_each_other, origins
from tfrepro.analysis.uses import Argument, Arguments, Use, Uses
from tfrepro.analysis.values import GAP, SHIMMED, UNKNOWN
from tfrepro.catalogue import trigger as triggers
from tfrepro.catalogue.trigger import Trigger
from tfrepro.census.breaks import Break


class Match(NamedTuple):
    use: Use
    names: list[str]
    """Those of the use's names that fit."""
    variables: frozenset[str] = frozenset()
    only_as_fallback: bool = False
    """Whether it fits only if a `try` has failed and its `except` has imported something else."""


def matches(trigger: Trigger, uses: Uses) -> list[Match]:
    found = [match for use in _candidates(trigger, uses) if (match := _match(trigger, use))]
    found = found and _by_surroundings(trigger, found, uses)
    if not found or not all(matches(other, uses) for other in trigger.needs):
        return []
    if trigger.after:
        first: dict[tuple[Scope, str], Use] = {}
        for each in sorted(matches(trigger.after, uses), key=lambda match: -match.use.line):
            first |= {(each.use.scope, variable): each.use for variable in each.variables}
        found = [
            match
            for match in found
            if any(
                _follows(match.use, first.get((match.use.scope, v), match.use), trigger)
                for v in match.variables
            )
        ]
    return [] if found and any(matches(other, uses) for other in trigger.unless) else found


def claims(trigger: Trigger, broken: Break) -> bool:
    """Whether a trigger with `gone` is about what the census has found."""
    words = broken.name.split(".")
    starts = (".".join(words[:count]) for count in range(2, len(words) + 1))
    fits = any(_fits(trigger.use, start) for start in starts)
    is_gone = broken.what in ("missing", "import")
    return fits and is_gone and (trigger.gone == "removed" or bool(broken.replacement))


def _candidates(trigger: Trigger, uses: Uses) -> Iterable[Use]:
    words = names.last_words(trigger.subject)
    if trigger.call:
        return uses.calls(words)
    if trigger.use:
        return [*uses.imports(words), *uses.names(words), *uses.items(words)]
    if trigger.assign:
        return uses.assignments
    return uses.definitions(words) if trigger.defines else uses.results(words)


def _by_surroundings(trigger: Trigger, found: list[Match], uses: Uses) -> list[Match]:
    for function, wanted in ((trigger.inside, True), (trigger.outside, False)):
        if function:
            scopes = {match.use.scope for match in matches(function, uses)}
            found = [m for m in found if scopes.isdisjoint(m.use.scope.outwards()) != wanted]
    if trigger.tested:
        found = [match for match in found if uses.surroundings.is_tested(match.use.node)]
    for condition in trigger.args:
        if condition.but_not and found:
            barred = {match.use.node for match in matches(condition.but_not, uses)}
            found = [match for match in found if barred.isdisjoint(_made(condition, match.use))]
        if condition.shared:
            found = _sharing(condition, found, uses.surroundings)
    return found


def _made(condition: triggers.Argument, use: Use) -> set[ast.Call]:
    """The calls that made the objects for which an argument meets a condition."""
    return {
        call
        for given in _chosen(condition, use.arguments)
        for call, scope in origins(given.node, given.scope).items()
        if any(
            _fits(condition.value or "**", spelling)
            for name in Argument(call, scope, use.evaluator).names
            for spelling in (name, f"list[{name}]")
        )
    }


def _sharing(condition: triggers.Argument, found: list[Match], around: Surroundings) -> list[Match]:
    sharing = []
    first: dict[ast.Call, tuple[Use, set[ast.Call]]] = {}
    for match in sorted(found, key=lambda match: match.use.line):
        use = match.use
        receiver = getattr(getattr(use.node, "func", None), "value", None)
        own = set(origins(receiver, use.scope)) if receiver else set()
        anew = around.loops_around(use.node) & {o for c in own for o in around.loops_around(c)}
        for made in _made(condition, use):
            earlier, others = first.setdefault(made, (use, own))
            is_another = (earlier.receiver, others) != (use.receiver, own)
            if anew - around.loops_around(made) or (
                is_another and not exclude_each_other(earlier.guard, use.guard)
            ):
                sharing.append(match)
                break
    return sharing


def _follows(use: Use, earlier: Use, trigger: Trigger) -> bool:
    return earlier.line < use.line and not (trigger.on_other and _end(use) == _end(earlier))


def _end(use: Use) -> str:
    """The last name in its first argument: `net.weights` in `zip(gradients, net.weights)`."""
    given = use.arguments.by_key.get(0)
    parts = ast.walk(given.node) if given else ()
    named = [part for part in parts if isinstance(part, ast.Name | ast.Attribute)]
    last = max(named, key=lambda part: (part.end_lineno, part.end_col_offset), default=None)
    return ast.unparse(last) if last else ""


def _match(trigger: Trigger, use: Use) -> Match | None:
    matched = [name for name in use.names if _fits(trigger.subject, name)]
    if not matched or (trigger.result_used and not use.result_used):
        return None
    variables = [use.receiver] if "()." in matched[0] else []
    fallback = _is_shimmed(trigger.subject, use.names)
    for condition in trigger.args:
        meeting = [each for each in _chosen(condition, use.arguments) if _meets(condition, each)]
        if not (use.arguments.complete and not meeting if condition.absent else meeting):
            return None
        if condition.value and all(_is_shimmed(condition.value, each.names) for each in meeting):
            fallback = True
        variables += [each.variable for each in meeting]
    return Match(use, matched, frozenset(filter(None, variables)), fallback)


def _chosen(condition: triggers.Argument, arguments: Arguments) -> list[Argument]:
    if not condition.name and condition.at is None:
        return list(arguments.by_key.values())
    keys = [*condition.keywords, condition.at]
    return [given for key, given in arguments.by_key.items() if key in keys]


def _meets(condition: triggers.Argument, given: Argument) -> bool:
    if condition.value:
        return any(_fits(condition.value, name) for name in given.names)
    if condition.equals is not None:
        return isinstance(given.node, ast.Constant) and given.node.value == condition.equals
    if condition.text:
        return any(re.search(condition.text, text) for text in given.texts)
    if condition.not_ending:
        return any(
            text and not text.endswith((GAP, *condition.not_ending)) for text in given.own_texts
        )
    return True


@lru_cache(maxsize=100_000)
def _fits(pattern: str, name: str) -> bool:
    return names.matches(pattern, name.lstrip(SHIMMED))


def _is_shimmed(pattern: str, candidates: list[str]) -> bool:
    """Whether only a fallback fits, while an import that does not may have been taken."""
    fitting = [name for name in candidates if _fits(pattern, name)]
    rivals = (name.lstrip(SHIMMED) for name in candidates if name not in fitting)
    return all(name.startswith(SHIMMED) for name in fitting) and any(
        "." in name and not name.startswith(UNKNOWN) for name in rivals
    )
