"""A model's check, in words and as JSON."""

import textwrap
from collections.abc import Iterator

from tfrepro.models.check import Check, Verdict
from tfrepro.models.probe import Attempt, Settings
from tfrepro.models.saved import TITLES
from tfrepro.prose import columns
from tfrepro.running.outcome import as_json
from tfrepro.trials.failures import known_slugs
from tfrepro.workspace import Workspace

_VERDICTS: dict[Verdict, str] = {
    "same": "It loads, and predicts the same.",
    "different": "It can be loaded, but then it predicts differently.",
    "needs-route": "The plain load fails.",
    "no-route": "The plain load fails, and so does every other route that was tried.",
}


def as_text(check: Check, settings: Settings, workspace: Workspace) -> str:
    saved, baseline = settings.loading.saved, check.baseline
    source = f"from {settings.inputs}" if settings.inputs else "generated"
    facts = [
        ["Model", f"{saved.path} ({TITLES[saved.format]}{', despite its name' * saved.misnamed})"],
        ["From", f"{baseline.route.stack}; {baseline.route.title} agrees with itself"],
        ["To", str(check.attempts[0].route.stack)],
        ["Inputs", f"{', '.join(baseline.prediction.inputs)}, {source}"],
        ["Same", f"within rtol {settings.rtol:g} and atol {settings.atol:g}"],
    ]
    tried = []
    for attempt in check.attempts:
        tried += [attempt.route.title, f"  {attempt}"]
        tried += [f"  known: tfrepro show {slug}" for slug in _known(attempt, workspace)]
    parts = [columns(facts), "\n".join(tried), _VERDICTS[check.verdict], *_notes(check)]
    if check.verdict != "same":
        for attempt in (attempt for attempt in check.attempts if attempt.result == "same"):
            code = textwrap.indent(attempt.route.code(str(saved.path)), "    ")
            parts += [f"This ran, and predicted the same ({attempt.route.title}):", code]
    return "\n\n".join(parts)


def as_document(check: Check, settings: Settings, workspace: Workspace) -> dict[str, object]:
    saved, working = settings.loading.saved, check.working
    return {
        "from": check.baseline.route.stack.versions,
        "to": check.attempts[0].route.stack.versions,
        "format": saved.format,
        "verdict": check.verdict,
        "notes": list(_notes(check)),
        "code": working.route.code(str(saved.path)) if working else None,
        "inputs": check.baseline.prediction.inputs,
        "rtol": settings.rtol,
        "atol": settings.atol,
        "routes": [
            {
                "route": attempt.route.kind,
                "tf_keras": attempt.route.stack.flavour == "tf-keras",
                "result": attempt.result,
                "outcome": as_json(attempt.outcome),
                "largest_difference": (
                    attempt.prediction.largest if attempt.outcome.status == "passed" else None
                ),
                "differences": attempt.prediction.faults,
                "known": _known(attempt, workspace),
                "code": attempt.route.code(str(saved.path)),
            }
            for attempt in check.attempts
        ],
    }


def _notes(check: Check) -> Iterator[str]:
    old, new = check.baseline.route.stack, check.attempts[0].route.stack
    crosses = (old.flavour == "keras3") != (new.flavour == "keras3")
    if check.verdict == "different" and crosses and "hard_sigmoid" in check.survey.activations:
        yield "The model uses hard_sigmoid, whose slope is 1/5 in Keras 2 and 1/6 in Keras 3."
    has_lambda = any("lambda" in code.lower() for code in check.survey.code)
    if (
        check.verdict == "no-route"
        and has_lambda
        and old.lock.python_minor != new.lock.python_minor
    ):
        yield (
            f"A Lambda is saved as bytecode for Python {old.lock.python_minor}. Try a --to with "
            "that Python, or build the model from its source and load only the weights."
        )


def _known(attempt: Attempt, workspace: Workspace) -> list[str]:
    return known_slugs([attempt.outcome], workspace.issues) if attempt.result == "fails" else []
