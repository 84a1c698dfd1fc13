"""The steps of `tfrepro model`: survey, baseline, and then the routes on the target."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import msgspec
from packaging.requirements import Requirement

from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking.extras import Extras
from tfrepro.models.probe import Attempt, Prediction, Probe, Settings, Survey
from tfrepro.models.routes import Route, routes_on
from tfrepro.running.outcome import Outcome
from tfrepro.running.runner import Runner
from tfrepro.scratch import scratch
from tfrepro.stacks.releases import minor_name
from tfrepro.stacks.stack import Stack
from tfrepro.trials.results import Progress
from tfrepro.trials.wording import describe, remedy

Verdict = Literal["same", "different", "needs-route", "no-route"]


@dataclass(frozen=True)
class Check:
    survey: Survey
    baseline: Attempt
    attempts: list[Attempt]
    """On the target, the plain load first."""

    @property
    def working(self) -> Attempt | None:
        return next((attempt for attempt in self.attempts if attempt.result == "same"), None)

    @property
    def verdict(self) -> Verdict:
        """Any route that loads and is wrong is the gravest news: a user may well take it."""
        if any(attempt.result == "different" for attempt in self.attempts):
            return "different"
        if self.attempts[0].result == "same":
            return "same"
        return "needs-route" if self.working else "no-route"


def check(
    settings: Settings, old: Stack, new: Stack, matrix: Sequence[Stack], progress: Progress
) -> Check:
    with Runner() as runner, scratch() as folder:
        probe = Probe(runner, settings, folder)
        progress(f"loading on {old}")
        survey = probe.survey(old)
        if survey.code and not settings.loading.allow_code:
            raise BadInput(
                f"{settings.loading.saved.path} holds code that loading it would run: "
                f"{', '.join(survey.code)}. If you trust the model, pass --allow-code"
            )
        baseline = _baseline(probe, settings, old)
        runner.close()  # its server holds memory that the model may need

        progress(f"loading on {new}")
        check = Check(survey, baseline, list(_attempts(probe, routes_on(new, settings.loading))))
        # Where only a bare function was recovered, tf-keras may still give a model to train.
        if new.flavour == "keras3" and not (
            check.working and check.working.route.gives_keras_model
        ):
            check.attempts.extend(_with_tf_keras(probe, settings, new, matrix, progress))
    if baseline.prediction.blind and check.working and check.verdict != "different":
        plain = "" if check.verdict == "same" else f"The plain load {check.attempts[0]}. "
        raise CouldNotTest(
            f"{plain}{settings.loading.saved.path} loads ({check.working.route.title}), but these "
            f"inputs cannot show whether it predicts the same: {baseline.prediction.blind}. "
            "Give real inputs with --inputs"
        )
    return check


def _attempts(probe: Probe, routes: Iterable[Route], first: bool = False) -> Iterator[Attempt]:
    """Until one loads and predicts. A later route would only load the same layers again."""
    for route in routes:
        attempt = probe.attempt(route, first)
        yield attempt
        if better := route.after(attempt.outcome):
            while better:
                attempt = probe.attempt(better, first)
                better = better.after(attempt.outcome)
            yield attempt
        if attempt.result != "fails" or attempt.prediction.stage == "read-inputs":
            return


def _baseline(probe: Probe, settings: Settings, old: Stack) -> Attempt:
    path = settings.loading.saved.path
    attempts = list(_attempts(probe, routes_on(old, settings.loading), first=True))
    baseline = attempts[-1]
    if baseline.prediction.stage == "read-inputs":
        raise BadInput(f"{settings.inputs}: {baseline.outcome.message}")
    if baseline.result != "same":
        raise CouldNotTest(f"{path} does not work on --from ({old}): {_why_not(attempts)}")
    if baseline.prediction.all_nan:
        raise CouldNotTest(f"{path} predicts only NaN on --from; give real inputs with --inputs")
    # In another process, and on a second call: a seeded dropout repeats only its first.
    again = probe.attempt(baseline.route, calls=2)
    if again.result != "same":
        raise CouldNotTest(
            f"{path} does not agree with itself on --from ({old}), so there is nothing to compare "
            f"with. Loaded again, it {str(again).removeprefix('loads, but ')}. Random "
            "layers do that; for noise in the last digits, raise --rtol and --atol"
        )
    return baseline


def _why_not(attempts: Sequence[Attempt]) -> str:
    loaded = [attempt for attempt in attempts if attempt.prediction.stage == "predict"]
    outcome = (loaded or attempts)[0].outcome
    usual = "give its inputs with --inputs" if loaded else "custom objects need --objects MODULE"
    return f"{describe(outcome)} ({remedy(outcome) or usual})"


def _with_tf_keras(
    probe: Probe, settings: Settings, new: Stack, matrix: Sequence[Stack], progress: Progress
) -> list[Attempt]:
    progress("trying tf-keras")
    release = minor_name(new.request.tensorflow)
    stack = replace(new, request=msgspec.structs.replace(new.request, tf_keras=release))
    try:
        # The matrix knows which tf-keras works with its releases, and has it locked.
        known = (s for s in matrix if s.request.tf_keras and s.lock.python == new.lock.python)
        twin = next((s for s in known if s.lock.tensorflow == new.lock.tensorflow), None)
        if "tf-keras" in new.lock.pins:
            lock = new.lock
        elif twin:
            lock = new.lock.with_pins([twin.lock.pins["tf-keras"]])
        else:
            lock = Extras((Requirement(f"tf-keras=={release}.*"),)).add_to(new).lock
        stack = replace(stack, lock=replace(lock, keras=lock.pins["tf-keras"].version))
        routes = routes_on(stack, settings.loading)
        return list(_attempts(probe, (route for route in routes if route.gives_keras_model)))
    except CouldNotTest as error:
        route = Route("plain", stack, settings.loading)
        return [Attempt(route, Outcome("not-run", message=str(error)), Prediction())]
