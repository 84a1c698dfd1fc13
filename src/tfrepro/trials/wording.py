"""Outcomes in few words."""

import re

from tfrepro.prose import folded, printable
from tfrepro.record.messages import tidy
from tfrepro.running.outcome import Outcome
from tfrepro.trials.failures import missing_package
from tfrepro.trials.trial import Trial

_MESSAGE_CHARACTERS = 300
_REASON_CHARACTERS = 700


def describe(outcome: Outcome) -> str:
    """One line, with no control characters from the user's code."""
    if outcome.status == "not-run":
        text, limit = f"could not test: {outcome.message}", _REASON_CHARACTERS
    elif outcome.type == "SystemExit":
        text, limit = f"failed with {outcome.message}", _MESSAGE_CHARACTERS
    else:
        text, limit = str(tidy(outcome)), _MESSAGE_CHARACTERS
    return _one_line(text, limit)


def _one_line(text: str, limit: int = _MESSAGE_CHARACTERS) -> str:
    text = printable(folded(text))
    if len(text) > limit:  # Keras and uv both put the cause last
        text = f"{text[: limit // 2]} ... {text[-limit // 2 :]}"
    return text


def summary(trial: Trial) -> str:
    """The trial's outcome with its place, or the first of its tests that failed."""
    test, outcome = next(iter(trial.failures.items()), ("", trial.outcome))
    if test:
        return f"{test}: {describe(outcome)}"
    if trial.last_words:
        return f"{describe(outcome)} after printing: {_one_line(trial.last_words)}"
    return describe(outcome) + (f" (at {trial.place})" if trial.place else "")


def remedy(outcome: Outcome) -> str:
    """For a failure that comes from how tfrepro was called. Empty for any other."""
    if module := missing_package(outcome):
        return f"add the package that provides {module} with --with or --requirements"
    variable = re.fullmatch(r"'([A-Za-z_]\w*)'", outcome.message)
    if outcome.type == "KeyError" and variable and "environ" in outcome.frames:
        return f"no variable reaches the command unless it is named: add --env {variable[1]}"
    return {"time": "--timeout raises the limit", "memory": "--memory raises the limit"}.get(
        outcome.type, ""
    )
