"""The steps of `tfrepro model`: survey, baseline, the routes on the target, and saving."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import msgspec
from packaging.requirements import Requirement

from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking.extras import Extras
from tfrepro.models.attempt import Attempt, Survey
from tfrepro.models.baseline import Baseline, establish, may_load_whole, until_one_predicts
from tfrepro.models.layers import place
from tfrepro.models.probe import Probe, Settings
from tfrepro.models.routes import Route, routes_on
from tfrepro.models.saving import Saving, save
from tfrepro.running.outcome import Outcome
from tfrepro.running.runner import Runner
from tfrepro.scratch import scratch
from tfrepro.stacks.releases import minor_name
from tfrepro.stacks.stack import Stack
from tfrepro.trials.results import Progress

Verdict = Literal["same", "different", "needs-route", "no-route"]


@dataclass(frozen=True)
class Check:
    settings: Settings
    survey: Survey
    baseline: Baseline
    attempts: list[Attempt]
    """On the target, the plain load first."""
    saving: Saving | None = None

    @property
    def working(self) -> Attempt | None:
        return next((attempt for attempt in self.attempts if attempt.result == "same"), None)

    @property
    def working_model(self) -> Attempt | None:
        """One that gives a model of the target's own Keras."""
        own = (a for a in self.attempts if a.route.stack is self.attempts[0].route.stack)
        return next((a for a in own if a.result == "same" and a.route.gives_keras_model), None)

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
        progress(f"loading on {old}")
        probe = Probe(runner, settings, folder, old)
        settings = probe.settings
        _refuse_what_cannot_be_loaded(settings, probe.survey)
        baseline = establish(probe, old)
        runner.close()  # its server holds memory that the model may need

        progress(f"loading on {new}")
        check = Check(settings, probe.survey, baseline, list(_loading_whole(probe, new)))
        if not check.working_model:
            check.attempts.extend(_building(probe, baseline.attempt, new))
        # Where only a bare function was recovered, tf-keras may still give a model to train.
        if new.flavour == "keras3" and not check.working_model:
            check.attempts.extend(_with_tf_keras(probe, baseline.attempt, new, matrix, progress))
        for at, attempt in enumerate(check.attempts):
            if attempt.result == "different":
                progress("comparing the layers")
                found = probe.first_difference(attempt)
                check.attempts[at] = replace(attempt, first_difference=found)
        if baseline.blind and check.working and check.verdict != "different":
            plain = "" if check.verdict == "same" else f"The plain load {check.attempts[0]}. "
            raise CouldNotTest(
                f"{plain}{settings.loading.saved.path} loads ({check.working.route.title}), but "
                f"these inputs cannot show whether it predicts the same: {baseline.blind}. "
                "Give real inputs with --inputs"
            )
        if not settings.save:
            return check
        if check.working_model and not baseline.blind and baseline.attempt.route.gives_keras_model:
            progress("saving, and loading that again")
            return replace(check, saving=save(probe, check.working_model, settings.save))
        return replace(check, saving=Saving(settings.save, _why_not_saved(check)))


def _refuse_what_cannot_be_loaded(settings: Settings, survey: Survey) -> None:
    loading = settings.loading
    if not loading.saved.is_whole_model and not loading.builder:
        raise BadInput(
            f"{loading.saved.path} holds no model, at most its weights: "
            "name the function that builds the model with --build MODULE:FUNCTION"
        )
    # A builder needs only the weights, so the file's code does not run.
    code = survey.unsafe_weights + ([] if loading.builder else survey.code)
    if code and not loading.allow_code:
        raise BadInput(
            f"{loading.saved.path} holds code that loading it would run: "
            f"{', '.join(code)}. If you trust the model, pass --allow-code"
        )


def _why_not_saved(check: Check) -> str:
    if check.working_model:
        return check.baseline.blind or "on --from it gives no Keras model to check the weights by"
    advice = "; --build can take its weights" * (not check.settings.loading.builder)
    return f"no route gives a model of the target's Keras that predicts the same{advice}"


def _loading_whole(probe: Probe, new: Stack) -> Iterator[Attempt]:
    loading = probe.settings.loading
    if may_load_whole(probe):
        yield from until_one_predicts(probe, routes_on(new, loading))
    elif loading.saved.is_whole_model:
        reason = f"it needs --allow-code, as the file holds {', '.join(probe.survey.code)}"
        yield Attempt(Route("plain", new, loading), Outcome("not-run", message=reason))


def _building_routes(baseline: Attempt, stack: Stack) -> list[Route]:
    route = baseline.route
    if route.builds:
        return [replace(route, stack=stack)]
    return [Route("load-weights", stack, route.loading)] if route.loading.builder else []


def _building(probe: Probe, baseline: Attempt, new: Stack) -> Iterator[Attempt]:
    """The built model reads the file itself, or else gets the arrays that the source read."""
    for plain in until_one_predicts(probe, _building_routes(baseline, new)):
        yield plain
        if plain.result != "same" and plain.report.tree.layers:
            route = replace(plain.route, kind="carry")
            placement = place(baseline.report.tree, plain.report.tree)
            if placement.faults:
                outcome = Outcome("not-run", message="the weights do not fit")
                yield Attempt(route, outcome, unplaced=placement.faults)
            else:
                yield probe.attempt(route, placement=placement)


def _with_tf_keras(
    probe: Probe, baseline: Attempt, new: Stack, matrix: Sequence[Stack], progress: Progress
) -> list[Attempt]:
    progress("trying tf-keras")
    loading = baseline.route.loading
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
        routes = routes_on(stack, loading) if may_load_whole(probe) else ()
        usable = [route for route in routes if route.gives_keras_model]
        return list(until_one_predicts(probe, usable + _building_routes(baseline, stack)))
    except CouldNotTest as error:
        route = Route("plain", stack, loading)
        return [Attempt(route, Outcome("not-run", message=str(error)))]
