"""Gets the model to predict on the stack where it works, which every other run is compared with."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.models import predictions, stored
from tfrepro.models.attempt import Attempt, listed
from tfrepro.models.probe import Probe
from tfrepro.models.routes import Route, routes_on
from tfrepro.stacks.stack import Stack
from tfrepro.trials.wording import describe, remedy


@dataclass(frozen=True)
class Baseline:
    attempt: Attempt
    inputs: list[str]
    """Each one's type and shape."""
    blind: str
    """Why agreeing on these inputs would show nothing. Empty if it would show something."""


def until_one_predicts(probe: Probe, routes: Iterable[Route]) -> Iterator[Attempt]:
    """A later route would only load the same layers again."""
    for route in routes:
        attempt = probe.attempt(route)
        _refuse_bad_input(probe, attempt)
        yield attempt
        if better := route.after(attempt.outcome):
            while better:
                attempt = probe.attempt(better)
                better = better.after(attempt.outcome)
            yield attempt
        if attempt.result not in ("fails", "incomplete"):
            return


def may_load_whole(probe: Probe) -> bool:
    loading = probe.settings.loading
    return loading.saved.is_whole_model and (loading.allow_code or not probe.survey.code)


def establish(probe: Probe, old: Stack) -> Baseline:
    loading = probe.settings.loading
    path = loading.saved.path
    routes = list(routes_on(old, loading)) if may_load_whole(probe) else []
    if loading.builder:  # a bare function has no layers to take the weights from
        routes = [route for route in routes if route.gives_keras_model]
        routes += _building_routes(probe, old)
    attempts = list(until_one_predicts(probe, routes))
    if attempts[-1].result != "same":
        raise _failure(probe, attempts)
    attempt, blind = _with_telling_inputs(probe, attempts[-1])
    if predictions.has_only_nan(attempt.outputs()):
        raise CouldNotTest(f"{path} predicts only NaN on --from; give real inputs with --inputs")
    probe.baseline = attempt
    # In another process, and on a second call: a seeded dropout repeats only its first.
    again = probe.attempt(attempt.route, calls=2)
    if again.result != "same":
        raise CouldNotTest(
            f"{path} does not agree with itself on --from ({old}), so there is nothing to compare "
            f"with. Loaded again, it {str(again).removeprefix('loads, but ')}. Random "
            "layers do that; for noise in the last digits, raise --rtol and --atol"
        )
    return Baseline(attempt, list(map(predictions.described, attempt.arrays("inputs"))), blind)


def _building_routes(probe: Probe, old: Stack) -> list[Route]:
    loading, arrays, key = probe.settings.loading, probe.survey.arrays, probe.settings.key
    if loading.saved.format != "checkpoint":
        return [Route("load-weights", old, loading)]
    if stored.is_by_name(arrays):
        return [Route("saver", old, loading)]
    if key:
        return [Route("checkpoint", old, loading, key=key)]
    # A subclassed model's attributes look like the keys of a Checkpoint, so both are tried.
    routes = [Route("checkpoint" if old.flavour == "keras3" else "load-weights", old, loading)]
    if len(keys := stored.checkpoint_keys(arrays)) == 1:
        routes.append(Route("checkpoint", old, loading, key=keys[0]))
    return routes[::-1] if any(name.startswith("save_counter/") for name in arrays) else routes


def _with_telling_inputs(probe: Probe, first: Attempt) -> tuple[Attempt, str]:
    if probe.settings.inputs:  # the user knows which of them matter
        return first, "every row gives the same output" * predictions.is_constant(first.outputs())
    for scaling in range(first.report.scalings):
        attempt = probe.attempt(first.route, scaling=scaling) if scaling else first
        if attempt.result == "same" and not _blindness(attempt):
            return attempt, ""
    return first, _blindness(first)


def _blindness(attempt: Attempt) -> str:
    names = enumerate(attempt.report.input_names)
    moved = {name: attempt.arrays(f"moved-{at}") for at, name in names}
    return predictions.blindness(attempt.outputs(), moved)


def _refuse_bad_input(probe: Probe, attempt: Attempt) -> None:
    """What is the caller's mistake on whichever stack it shows."""
    stage, outcome, builder = attempt.report.stage, attempt.outcome, attempt.route.loading.builder
    if stage == "read-inputs":
        raise BadInput(f"{probe.settings.inputs}: {outcome.message}")
    if builder and stage == "import" and outcome.type in ("ImportError", "ModuleNotFoundError"):
        words = outcome.message.replace("'", "").split()
        if words[:4] == ["cannot", "import", "name", builder.function]:
            raise BadInput(f"--build {builder}: {builder.module} has no {builder.function}")
        if words[:3] == ["No", "module", "named"] and f"{builder.module}.".startswith(
            f"{words[3]}."
        ):
            raise BadInput(f"--build {builder}: there is no module {builder.module} here")
    if stage == "not-a-model":
        raise BadInput(f"--build {builder}: {outcome.message}")


def _failure(probe: Probe, attempts: Sequence[Attempt]) -> BadInput | CouldNotTest:
    loading = probe.settings.loading
    loaded = [attempt for attempt in attempts if attempt.report.stage == "predict"]
    attempt = (loaded or [each for each in attempts if each.route.builds] or attempts)[0]
    outcome, advice = attempt.outcome, remedy(attempt.outcome)
    if loaded and attempt.route.builds and "Table not initialized" in outcome.message:
        advice = "the file holds no vocabulary, so set it in the builder"
    elif loaded:
        advice = advice or "give its inputs with --inputs"
    elif not attempt.route.builds:
        advice = advice or "custom objects need --objects MODULE"
    elif not advice and outcome.status in ("passed", "raised"):
        return _wrong_builder(probe, attempt)
    why = describe(outcome) + f" ({advice})" * bool(advice)
    return CouldNotTest(
        f"{loading.saved.path} does not work on --from ({attempt.route.stack}): {why}"
    )


def _wrong_builder(probe: Probe, attempt: Attempt) -> BadInput:
    saved, builder = probe.settings.loading.saved, probe.settings.loading.builder
    where = f"on --from ({attempt.route.stack})"
    if attempt.report.stage not in ("load", "done"):
        advice = ". Call the model once in the builder, or give --inputs"
        advice *= attempt.report.stage == "first-call" and not probe.settings.inputs
        return BadInput(f"--build {builder}, {where}, {attempt}{advice}")
    why = listed(attempt.unplaced) or describe(attempt.outcome)
    keys = stored.checkpoint_keys(probe.survey.arrays) if saved.format == "checkpoint" else []
    if keys and keys != [attempt.route.key]:
        why += f". If the model is one of the checkpoint's objects ({', '.join(keys)}), give --key"
    return BadInput(f"{saved.path} does not fit the model of {builder} {where}: {why}")
