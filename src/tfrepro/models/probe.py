"""The host's side of `guest/model/`."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np

from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.models import stored
from tfrepro.models.attempt import Attempt, Report, Survey
from tfrepro.models.first_difference import FirstDifference, Recording, first_difference
from tfrepro.models.layers import Placement
from tfrepro.models.predictions import Array, compare
from tfrepro.models.routes import Loading, Route
from tfrepro.models.saved import checkpoint_files
from tfrepro.numerics.arrays import Tolerance
from tfrepro.running.outcome import Limits, Outcome
from tfrepro.running.runner import Runner
from tfrepro.running.server import guest_script
from tfrepro.stacks.stack import Stack
from tfrepro.trials.wording import describe

_PARTS = ("*.pb", "variables", "assets", "config.json", "metadata.json", "model.weights.*")


@dataclass(frozen=True)
class Settings:
    loading: Loading
    search: Sequence[Path]
    """The folders from which the builder and the custom objects are imported."""
    inputs: Path | None
    tolerance: Tolerance
    limits: Limits
    key: str | None = None
    """The model's name in a checkpoint, if the user gave it."""
    save: Path | None = None

    @property
    def needs_weights(self) -> bool:
        return bool(self.loading.builder or self.save)


class Probe:
    """Works on a copy of the model in `folder`: some releases open a file for writing."""

    def __init__(self, runner: Runner, settings: Settings, folder: Path, stack: Stack) -> None:
        """Surveys the model on `stack`. Raises BadInput if it is damaged."""
        self._runner, self._folder, self.settings = runner, folder, settings
        self._saved = saved = settings.loading.saved
        self._copy = folder / "model" / (saved.path.name or "model")
        self._copy.parent.mkdir()
        if saved.format == "checkpoint":
            for path in checkpoint_files(saved.path):
                shutil.copyfile(path, self._copy.with_name(path.name))
        elif saved.path.is_dir():
            self._copy.mkdir()
            for part in _PARTS:  # the folder may be a whole project
                for path in saved.path.glob(part):
                    copy = shutil.copytree if path.is_dir() else shutil.copyfile
                    copy(path, self._copy / path.name)
        else:
            shutil.copyfile(saved.path, self._copy)
        self.survey = self._survey(stack)
        if self.survey.weights_only:
            loading = replace(settings.loading, saved=replace(saved, format="weights"))
            self.settings = replace(settings, loading=loading)
        self.baseline: Attempt | None = None
        """Once it is set, runs get its inputs, and are compared with its outputs."""
        self._recordings: dict[int, Attempt] = {}

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._folder))

    def attempt(
        self,
        route: Route,
        *,
        calls: int = 1,
        scaling: int = 0,
        placement: Placement | None = None,
        path: Path | None = None,
    ) -> Attempt:
        """`path` is a file to load instead of the user's."""
        attempt = self.run(route, "predict", placement, path, calls=calls, scaling=scaling)
        if attempt.outcome.status != "passed":
            return attempt
        report, arrays = attempt.report, self.survey.arrays
        unplaced = [f"{report.tree.weight_name(at)} is not restored" for at in report.unrestored]
        if route.builds and not (placement or path):
            is_checkpoint = self._saved.format in ("checkpoint", "savedmodel")
            names = stored.unused(arrays, is_checkpoint, route.key, report.digests)
            unplaced += [f"the file's {name} is not used" for name in names]
            if not is_checkpoint:
                unplaced += stored.misplaced(arrays, report.tree, report.digests)
        if unplaced or not self.baseline:
            return replace(attempt, unplaced=unplaced)
        comparison = compare(self.baseline.outputs(), attempt.outputs(), self.settings.tolerance)
        return replace(attempt, comparison=comparison)

    def first_difference(self, attempt: Attempt) -> FirstDifference | str:
        """Or why none can be named."""
        assert self.baseline
        if not (attempt.route.gives_keras_model and self.baseline.route.gives_keras_model):
            return "a serving signature has no layers"
        row = attempt.comparison.row
        if row not in self._recordings:
            self._recordings[row] = self.run(self.baseline.route, "layers", row=row)
        runs = self._recordings[row], self.run(attempt.route, "layers", attempt.placement, row=row)
        for run in runs:
            if run.outcome.status != "passed":
                return f"their outputs could not be recorded ({describe(run.outcome)})"
        old, new = map(_recording, runs)
        found = first_difference(old, new, self.settings.tolerance)
        return found or "none differs when the model is called on one row, outside `predict`"

    def run(
        self,
        route: Route,
        task: str,
        placement: Placement | None = None,
        path: Path | None = None,
        **job: object,
    ) -> Attempt:
        settings, baseline, folder = self.settings, self.baseline, self.new_folder()
        imports, *call, loading = route.parts(str(path or self._copy))
        is_served = route.loading.saved.format == "savedmodel" and not route.builds
        job |= {
            "task": task,
            "folder": str(folder),
            "code": loading if call else f"{imports}\n{loading}",
            "build": call and {"imports": imports, "call": call[0]},
            "keras": route.gives_keras_model,
            "saved_model": is_served and str(self._copy),
            "keep_weights": bool(settings.save) or (settings.needs_weights and not baseline),
            "vocabulary": self.survey.vocabulary,
            "search": [str(each.absolute()) for each in settings.search],
            "inputs": settings.inputs and str(settings.inputs.absolute()),
            "is_source": not baseline or route is baseline.route,
            "feed": None,
            "place": None,
        }
        if baseline:
            inputs, weights = (str(baseline.folder / f"{n}.npz") for n in ("inputs", "weights"))
            job["feed"] = {"names": baseline.report.input_names, "arrays": inputs}
            job["place"] = placement and {"pairs": list(placement.pairs.items()), "arrays": weights}
        outcome, result = self._run(route.stack, "model_run.py", job)
        outcome = msgspec.structs.replace(outcome, message=self._named(outcome.message))
        report = msgspec.json.decode(result, type=Report)
        return Attempt(route, outcome, report, folder, placement=placement)

    def _survey(self, stack: Stack) -> Survey:
        job: dict[str, object] = {
            "path": str(self._copy),
            "format": self._saved.format,
            "objects": (self.settings.loading.objects or "").partition(".")[0],
            "harmless": _harmless_ops(),
            "list_arrays": self.settings.needs_weights,
        }
        outcome, result = self._run(stack, "model_survey.py", job)
        if outcome.status != "passed":
            raise CouldNotTest(f"could not read {self._saved.path}: {describe(outcome)}")
        survey = msgspec.json.decode(result, type=Survey)
        if survey.problem:
            raise BadInput(f"{self._saved.path} {self._named(survey.problem)}")
        return survey

    def _run(self, stack: Stack, name: str, job: dict[str, object]) -> tuple[Outcome, bytes]:
        order, result = self._folder / "job.json", self._folder / "result.json"
        script = guest_script("model") / name
        order.write_text(json.dumps(job | {"guest": str(script.parent), "result": str(result)}))
        result.write_text("{}")
        run = self._runner.run_script(stack, script, [str(order)], limits=self.settings.limits)
        return run.outcome, result.read_bytes()

    def _named(self, message: str) -> str:
        return message.replace(str(self._copy), str(self._saved.path))


def _recording(run: Attempt) -> Recording:
    def array(number: int) -> Array:
        with np.load(run.folder / "layers.npz") as data:
            found: Array = data[f"arr_{number}"]
        return found

    return Recording(run.report.tree, run.report.calls, array)


def _harmless_ops() -> list[str]:
    lines = Path(__file__).with_name("harmless_ops.txt").read_text().splitlines()
    return [op for line in lines if not line.startswith("#") for op in line.split()]
