"""The host's side of `guest/model_survey.py` and `guest/model_predict.py`."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.models.routes import Loading, Route
from tfrepro.running.outcome import Limits, Outcome
from tfrepro.running.runner import Runner
from tfrepro.running.server import guest_script
from tfrepro.stacks.stack import Stack
from tfrepro.trials.wording import describe

_PARTS = ("*.pb", "variables", "assets", "config.json", "metadata.json", "model.weights.*")


class Survey(msgspec.Struct):
    problem: str | None
    code: list[str]
    """What loading the model would run."""
    vocabulary: int
    """The size of its smallest embedding, or 0."""
    activations: list[str] = []


class Prediction(msgspec.Struct):
    stage: Literal["load", "read-inputs", "predict", "done"] = "load"
    largest: float = 0
    faults: list[str] = []
    inputs: list[str] = []
    all_nan: bool = False
    blind: str = ""
    """Why agreeing on these inputs would show nothing. Empty if it would."""


@dataclass(frozen=True)
class Attempt:
    route: Route
    outcome: Outcome
    prediction: Prediction

    @property
    def result(self) -> Literal["same", "different", "fails", "not-run"]:
        if self.outcome.status != "passed":
            return "not-run" if self.outcome.status == "not-run" else "fails"
        return "different" if self.prediction.faults else "same"

    def __str__(self) -> str:
        prediction = self.prediction
        if self.result == "same":
            return f"predicts the same (largest difference {prediction.largest:.2g})"
        if self.result == "different":
            return f"loads, but predicts differently ({'; '.join(prediction.faults)})"
        when = "loads, but fails to predict" if prediction.stage == "predict" else "fails"
        return (f"{when}: " if self.result == "fails" else "") + describe(self.outcome)


@dataclass(frozen=True)
class Settings:
    loading: Loading
    search: Path | None
    """The folder from which the custom objects' module is imported."""
    inputs: Path | None
    rtol: float
    atol: float
    limits: Limits


class Probe:
    """Works on a copy of the model in `folder`: some releases open a file for writing."""

    def __init__(self, runner: Runner, settings: Settings, folder: Path) -> None:
        self._runner, self._settings, self._folder = runner, settings, folder
        self._saved = saved = settings.loading.saved
        self._copy = folder / "model" / (saved.path.name or "model")
        self._copy.parent.mkdir()
        if saved.path.is_dir():
            self._copy.mkdir()
            for part in _PARTS:  # the folder may be a whole project
                for path in saved.path.glob(part):
                    copy = shutil.copytree if path.is_dir() else shutil.copyfile
                    copy(path, self._copy / path.name)
        else:
            shutil.copyfile(saved.path, self._copy)
        self._vocabulary = 0

    def survey(self, stack: Stack) -> Survey:
        """Raises BadInput for a damaged model."""
        objects = (self._settings.loading.objects or "").partition(".")[0]
        outcome, result = self._run(
            stack, "model_survey.py", objects=objects, harmless=_harmless_ops()
        )
        if outcome.status != "passed":
            raise CouldNotTest(f"could not read {self._saved.path}: {describe(outcome)}")
        survey = msgspec.json.decode(result, type=Survey)
        if survey.problem:
            raise BadInput(f"{self._saved.path} {self._named(survey.problem)}")
        self._vocabulary = survey.vocabulary
        return survey

    def attempt(self, route: Route, first: bool = False, calls: int = 1) -> Attempt:
        """The `first` run that succeeds sets the inputs and the expected outputs."""
        settings = self._settings
        outcome, result = self._run(
            route.stack,
            "model_predict.py",
            code=route.code(str(self._copy)),
            keras=route.gives_keras_model,
            first=first,
            calls=calls,
            folder=str(self._folder),
            vocabulary=self._vocabulary,
            search=settings.search and str(settings.search.absolute()),
            inputs=settings.inputs and str(settings.inputs.absolute()),
            rtol=settings.rtol,
            atol=settings.atol,
        )
        outcome = msgspec.structs.replace(outcome, message=self._named(outcome.message))
        return Attempt(route, outcome, msgspec.json.decode(result, type=Prediction))

    def _run(self, stack: Stack, script: str, **job: object) -> tuple[Outcome, bytes]:
        order, result = self._folder / "job.json", self._folder / "result.json"
        job |= {"path": str(self._copy), "format": self._saved.format, "result": str(result)}
        order.write_text(json.dumps(job))
        result.write_text("{}")
        limits = self._settings.limits
        run = self._runner.run_script(stack, guest_script(script), [str(order)], limits=limits)
        return run.outcome, result.read_bytes()

    def _named(self, message: str) -> str:
        return message.replace(str(self._copy), str(self._saved.path))


def _harmless_ops() -> list[str]:
    lines = Path(__file__).with_name("harmless_ops.txt").read_text().splitlines()
    return [op for line in lines if not line.startswith("#") for op in line.split()]
