"""Whether two failures are the same, and what the catalogue knows of one. No I/O."""

import re
import sys
from collections.abc import Iterable

from tfrepro.catalogue.issue import Issue
from tfrepro.record.messages import gist
from tfrepro.running.outcome import Outcome

_MISSING = re.compile(r"No module named '?(\w+)'?")
_NOT_FROM_THE_INDEX = {
    *sys.stdlib_module_names,
    *("tensorflow", "tensorflow_estimator"),
    *("imp", "distutils", "cgi", "imghdr", "pipes", "audioop"),  # dropped by Python 3.12 or 3.13
}


def known_symptoms(outcome: Outcome, issues: Iterable[Issue]) -> list[tuple[str, str]]:
    """The slug and name of each symptom that the outcome shows.

    Symptoms with no pattern are left out: any hang, or any segfault, would match one.
    """
    return [
        (issue.slug, symptom.name)
        for issue in issues
        for symptom in issue.symptoms
        if symptom.pattern and symptom.matches(outcome)
    ]


def known_slugs(outcomes: Iterable[Outcome], issues: Iterable[Issue]) -> list[str]:
    issues = list(issues)
    found = (slug for outcome in outcomes for slug, _ in known_symptoms(outcome, issues))
    return list(dict.fromkeys(found))


def same_failure(one: Outcome, other: Outcome, issues: Iterable[Issue]) -> bool:
    if gist(one) == gist(other):
        return True
    issues = list(issues)
    return not set(known_symptoms(one, issues)).isdisjoint(known_symptoms(other, issues))


def missing_package(outcome: Outcome) -> str | None:
    """A module that was not found because nobody asked for its package."""
    found = _MISSING.fullmatch(outcome.message)
    is_import_error = outcome.type in ("ModuleNotFoundError", "ImportError")
    return found[1] if found and is_import_error and found[1] not in _NOT_FROM_THE_INDEX else None
