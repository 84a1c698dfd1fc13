"""Which of a module's uses meet a trigger."""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tfrepro.analysis import names
from tfrepro.analysis.scopes import Scope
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
    if not found or not all(matches(other, uses) for other in trigger.needs):
        return []
    if trigger.after:
        first: dict[tuple[Scope, str], int] = {}
        for each in sorted(matches(trigger.after, uses), key=lambda match: -match.use.line):
            first |= {(each.use.scope, variable): each.use.line for variable in each.variables}
        found = [
            match
            for match in found
            if any(
                first.get((match.use.scope, v), match.use.line) < match.use.line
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
    return [*uses.imports(words), *uses.names(words)] if trigger.use else uses.assignments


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
