"""A model's check, in words and as JSON."""

import textwrap
from collections.abc import Iterator

from tfrepro.models import stored
from tfrepro.models.attempt import Attempt
from tfrepro.models.check import Check, Verdict
from tfrepro.models.first_difference import FirstDifference
from tfrepro.models.saved import TITLES
from tfrepro.models.saving import Saving
from tfrepro.prose import columns, printable
from tfrepro.running.outcome import as_json
from tfrepro.trials.failures import known_slugs
from tfrepro.workspace import Workspace

_VERDICTS: dict[Verdict, str] = {
    "same": "It loads, and predicts the same.",
    "different": "It can be loaded, but then it predicts differently.",
    "needs-route": "The plain load fails.",
    "no-route": "The plain load fails, and so does every other route that was tried.",
}


def as_text(check: Check, workspace: Workspace) -> str:
    settings, baseline = check.settings, check.baseline.attempt
    saved, tolerance = settings.loading.saved, settings.tolerance
    source = f"from {settings.inputs}" if settings.inputs else "generated"
    facts = [
        ["Model", f"{saved.path} ({TITLES[saved.format]}{', despite its name' * saved.misnamed})"],
        ["From", f"{baseline.route.stack}; {baseline.route.title} agrees with itself"],
        ["To", str(check.attempts[0].route.stack)],
        ["Inputs", f"{', '.join(check.baseline.inputs)}, {source}"],
        ["Same", f"within rtol {tolerance.of_value:g} and atol {tolerance.absolute:g}"],
    ]
    tried = []
    for attempt in check.attempts:
        tried += [attempt.route.title, f"  {attempt}"]
        if isinstance(found := attempt.first_difference, FirstDifference):
            tried.append(f"  {printable(str(found))}")
        elif found:
            tried.append(f"  no layer can be named: {found}")
        tried += [f"  known: tfrepro show {slug}" for slug in _known(attempt, workspace)]
    verdict = _VERDICTS[check.verdict]
    if check.attempts[0].result == "not-run":
        verdict = "The plain load was not tried." + " No other route works." * (not check.working)
    parts = [columns(facts), "\n".join(tried), verdict, *_notes(check)]
    if check.saving:
        parts += _saving_in_words(check.saving)
    if check.verdict != "same" and not (check.saving and check.saving.loaded):
        for attempt in (attempt for attempt in check.attempts if attempt.result == "same"):
            if attempt.code:
                code = textwrap.indent(attempt.code, "    ")
                parts += [f"This ran, and predicted the same ({attempt.route.title}):", code]
            elif not check.saving:
                parts.append("Carrying takes both stacks. To keep its result, add --save NEW.keras")
    return "\n\n".join(parts)


def _saving_in_words(saving: Saving) -> list[str]:
    if not saving.loaded:
        return [f"{saving.path} was not written: {saving.problem}."]
    optimizer = (
        f"The optimizer's state came along: {saving.optimizer}."
        if saving.has_optimizer
        else f"The optimizer's state did not come along: {saving.optimizer}. "
        "Compile before training."
    )
    return [
        f"Saved {saving.path}. A new process ran this, and got the same weights and predictions:",
        textwrap.indent(saving.loaded.code or "", "    "),
        optimizer,
    ]


def as_document(check: Check, workspace: Workspace) -> dict[str, object]:
    settings, working, saving = check.settings, check.working, check.saving
    return {
        "from": check.baseline.attempt.route.stack.versions,
        "to": check.attempts[0].route.stack.versions,
        "format": settings.loading.saved.format,
        "verdict": check.verdict,
        "notes": list(_notes(check)),
        "code": working.code if working else None,
        "inputs": check.baseline.inputs,
        "rtol": settings.tolerance.of_value,
        "atol": settings.tolerance.absolute,
        "saved": saving
        and {
            "path": str(saving.path),
            "written": bool(saving.loaded),
            "problem": saving.problem or None,
            "code": saving.loaded and saving.loaded.code,
            "optimizer_state": saving.has_optimizer,
            "optimizer_note": saving.optimizer if saving.loaded else None,
        },
        "routes": [
            {
                "route": attempt.route.kind,
                "tf_keras": attempt.route.stack.flavour == "tf-keras",
                "result": attempt.result,
                "outcome": as_json(attempt.outcome),
                "largest_difference": (
                    attempt.comparison.largest if attempt.result in ("same", "different") else None
                ),
                "differences": attempt.comparison.faults,
                "first_layer": _first_layer(attempt.first_difference),
                "unplaced": list(attempt.unplaced),
                "known": _known(attempt, workspace),
                "code": attempt.code,
            }
            for attempt in check.attempts
        ],
    }


def _first_layer(found: FirstDifference | str) -> dict[str, object] | None:
    if isinstance(found, str):
        return None
    return {
        "name": found.layer,
        "class": found.kind,
        "largest_difference": found.gap.largest,
        "input_differs": found.input_differs,
    }


def _notes(check: Check) -> Iterator[str]:
    old, new = check.baseline.attempt.route.stack, check.attempts[0].route.stack
    crosses = (old.flavour == "keras3") != (new.flavour == "keras3")
    if check.verdict == "different" and crosses and "hard_sigmoid" in check.survey.activations:
        yield "The model uses hard_sigmoid, whose slope is 1/5 in Keras 2 and 1/6 in Keras 3."
    has_lambda = any("lambda" in code.lower() for code in check.survey.code)
    loading, source = check.settings.loading, check.baseline.attempt.route
    if (
        check.verdict == "no-route"
        and not loading.builder
        and has_lambda
        and old.lock.python_minor != new.lock.python_minor
    ):
        yield (
            f"A Lambda is saved as bytecode for Python {old.lock.python_minor}. Try a --to with "
            "that Python, or build the model from its source with --build."
        )
    if source.builds and loading.saved.is_whole_model:
        yield (
            "Only the file's weights were read, on --from too, so nothing shows that the builder "
            "makes the model that was saved."
        )
    if loading.builder and not any(attempt.route.builds for attempt in check.attempts):
        yield "The builder was not needed on --to, and was not tried there."
    if source.key and (others := set(stored.checkpoint_keys(check.survey.arrays)) - {source.key}):
        yield printable(f"Not read from the checkpoint: {', '.join(sorted(others))}.")


def _known(attempt: Attempt, workspace: Workspace) -> list[str]:
    return known_slugs([attempt.outcome], workspace.issues) if attempt.result == "fails" else []
