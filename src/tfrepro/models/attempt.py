"""What the scripts in `guest/model/` report, and what the host makes of one route's run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from tfrepro.models.first_difference import Call, FirstDifference
from tfrepro.models.layers import Placement, Tree
from tfrepro.models.optimizer import Optimizer
from tfrepro.models.predictions import Array, Comparison, Outputs
from tfrepro.models.routes import Route
from tfrepro.running.outcome import Outcome
from tfrepro.trials.wording import describe

_MOST_NAMED = 6
_FIRST_CALL = "model(inputs)  # one batch of your inputs: the first call creates the weights"


class Survey(msgspec.Struct):
    problem: str | None
    code: list[str]
    """What loading the model would run."""
    unsafe_weights: list[str]
    """What even reading its weights would."""
    vocabulary: int
    """The size of its smallest embedding, or 0."""
    activations: list[str] = []
    weights_only: bool = False
    arrays: dict[str, str] = {}


class Report(msgspec.Struct):
    stage: Literal[
        "import",
        "build",
        "not-a-model",
        "first-call",
        "load",
        "read-inputs",
        "predict",
        "save",
        "done",
    ] = "load"
    input_names: list[str] = []
    scalings: int = 1
    """In how many ways the inputs can be made up."""
    labels: list[str] = []
    output_layers: list[str] = []
    called: bool = False
    """Whether the built model had to be called before it had its weights."""
    tree: Tree = Tree()
    unrestored: list[int] = []
    digests: list[str] = []
    """Of the weights once they are loaded, and then of the metrics' variables."""
    calls: list[Call] = []
    optimizer: Optimizer = Optimizer()
    compiled: bool = False
    """Whether the model was compiled before it was given an optimizer to save."""


@dataclass(frozen=True)
class Attempt:
    route: Route
    outcome: Outcome
    report: Report = field(default_factory=Report)
    folder: Path = Path()
    """Has the run's arrays, until the check ends."""
    comparison: Comparison = field(default_factory=Comparison)
    unplaced: Sequence[str] = ()
    """A sentence for each weight that did not get from the file into the model."""
    placement: Placement | None = None
    first_difference: FirstDifference | str = ""
    """Or why no layer is named."""

    @property
    def result(self) -> Literal["same", "different", "incomplete", "fails", "not-run"]:
        if self.unplaced:
            return "incomplete"
        if self.outcome.status != "passed":
            return "not-run" if self.outcome.status == "not-run" else "fails"
        return "different" if self.comparison.faults else "same"

    @property
    def code(self) -> str | None:
        """None where it takes both stacks."""
        if self.route.kind == "carry":
            return None
        *opening, loading = self.route.parts(str(self.route.loading.saved.path))
        return "\n".join([*opening, *[_FIRST_CALL] * self.report.called, loading])

    def arrays(self, name: str) -> list[Array]:
        with np.load(self.folder / f"{name}.npz") as data:
            return [data[f"arr_{at}"] for at in range(len(data.files))]

    def outputs(self) -> Outputs:
        return Outputs(self.report.labels, self.arrays("outputs"), self.report.output_layers)

    def __str__(self) -> str:
        if self.result == "same":
            return f"predicts the same (largest difference {self.comparison.largest:.2g})"
        if self.result == "different":
            return f"loads, but predicts differently ({'; '.join(self.comparison.faults)})"
        if self.result == "incomplete":
            return f"leaves weights out: {listed(self.unplaced)}"
        when = {
            "predict": "loads, but fails to predict",
            "import": "fails in the builder's module",
            "build": "fails in the builder",
            "first-call": "fails in the built model's first call",
        }.get(self.report.stage, "fails")
        return (f"{when}: " if self.result == "fails" else "") + describe(self.outcome)


def listed(faults: Sequence[str]) -> str:
    more = len(faults) - _MOST_NAMED
    return "; ".join(faults[:_MOST_NAMED]) + f"; and {more} more" * (more > 0)
