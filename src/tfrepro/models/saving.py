"""`--save`: a draft is checked by a new process, and only then given its name."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.models.attempt import Attempt, listed
from tfrepro.models.layers import place
from tfrepro.models.optimizer import NOT_COMPILED, why_not_arrived, why_not_read
from tfrepro.models.probe import Probe
from tfrepro.models.routes import Loading, Route
from tfrepro.models.saved import Saved
from tfrepro.models.stored import has_optimizer_state
from tfrepro.numerics.arrays import Tolerance, gap
from tfrepro.trials.wording import describe

_WEIGHTS = ".weights.h5"
_SUFFIXES = (".keras", ".h5", ".hdf5")
_FLOAT32 = Tolerance(of_value=1e-6)


@dataclass(frozen=True)
class Saving:
    path: Path
    problem: str = ""
    """Why nothing was written."""
    loaded: Attempt | None = None
    """The new process's run."""
    has_optimizer: bool = False
    optimizer: str = ""
    """What came along, or why nothing did."""


def check_destination(path: Path, has_builder: bool) -> None:
    """Before any work is done. `publish` is what guarantees that nothing is overwritten."""
    if os.path.lexists(path):
        raise BadInput(f"--save {path}: it exists, and is never overwritten")
    if path.suffix not in _SUFFIXES:
        raise BadInput(f"--save {path}: the name must end in .keras, .h5 or {_WEIGHTS}")
    if path.name.endswith(_WEIGHTS) and not has_builder:
        raise BadInput(f"--save {path}: weights alone can be checked only with --build")
    if not path.parent.is_dir():
        raise BadInput(f"--save {path}: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK | os.X_OK):
        raise BadInput(f"--save {path}: you may not write in {path.parent}")


def publish(draft: Path, path: Path) -> None:
    """A link appears whole or not at all, and unlike a rename it refuses a name that is taken."""
    try:
        with tempfile.TemporaryDirectory(prefix=".tfrepro-", dir=path.parent) as folder:
            with draft.open("rb") as source, Path(folder, "draft").open("wb") as copy:
                shutil.copyfileobj(source, copy)
                copy.flush()
                os.fsync(copy.fileno())
            os.link(copy.name, path)
    except FileExistsError:
        raise BadInput(f"--save {path}: it has appeared meanwhile, and is left as it is") from None
    except OSError as error:
        raise CouldNotTest(f"could not write {path}: {error.strerror}") from None


def save(probe: Probe, working: Attempt, path: Path) -> Saving:
    """With the optimizer's state if that is seen to arrive, and otherwise with no optimizer."""
    assert probe.baseline
    old = probe.baseline.report.optimizer
    reason = why_not_read(old, probe.survey.arrays.values())
    if not has_optimizer_state(probe.survey.arrays):
        reason = "the file has none"
    elif probe.baseline.route.builds and old.problem == NOT_COMPILED:
        reason = "the builder does not compile the model"
    if not reason:
        draft, saving = _written(probe, working, path, with_optimizer=True)
        reason = saving.problem
    if reason:
        draft, saving = _written(probe, working, path, with_optimizer=False)
        saving = replace(saving, optimizer=reason)
    if not saving.problem:
        publish(draft, path)
    return saving


def _written(
    probe: Probe, working: Attempt, path: Path, with_optimizer: bool
) -> tuple[Path, Saving]:
    baseline = probe.baseline
    assert baseline
    draft, old, state = probe.new_folder() / path.name, baseline.report.optimizer, None
    if with_optimizer:
        names = old.slot_names(place(baseline.report.tree, working.report.tree).pairs)
        state = {
            "optimizer": msgspec.to_builtins(old),
            "arrays": str(baseline.folder / "slots.npz"),
            "pairs": list(names.items()),
        }
    run = probe.run(working.route, "save", working.placement, new=str(draft), optimizer=state)
    if run.outcome.status != "passed" or not draft.is_file():
        return draft, Saving(path, f"saving fails: {describe(run.outcome)}")
    for route in _plain_routes(working.route, path):
        if (loaded := probe.attempt(route, path=draft)).result != "fails":
            break
    if loaded.result != "same":
        why = str(loaded).replace(str(draft), str(path))
        if working.route.loading.builder and not path.name.endswith(_WEIGHTS):
            why += f" (a name that ends in {_WEIGHTS} saves the weights alone)"
        return draft, Saving(path, f"in a new process the saved file {why}")
    placement = place(baseline.report.tree, loaded.report.tree)
    olds, news = baseline.arrays("weights"), loaded.arrays("weights")
    faults = placement.faults + [
        f"{baseline.report.tree.weight_name(one)} has other values"
        for one, two in placement.pairs.items()
        if gap(olds[one], news[two], _FLOAT32)
    ]
    if faults:
        return draft, Saving(path, f"the saved file lacks weights: {listed(faults)}")
    if not with_optimizer:
        return draft, Saving(path, loaded=loaded)
    if problem := why_not_arrived(old, loaded.report.optimizer, placement.pairs):
        return draft, Saving(path, problem)
    what = f"{old.kind} at step {old.iterations}"
    what += ", with the loss but no metrics" * (not run.report.compiled)
    return draft, Saving(path, loaded=loaded, has_optimizer=True, optimizer=what)


def _plain_routes(working: Route, path: Path) -> Iterator[Route]:
    """With nothing but the path, and then with what no file can hold: the user's classes."""
    stack, given = working.stack, working.loading
    if path.name.endswith(_WEIGHTS):
        yield Route("load-weights", stack, Loading(Saved(path, "weights"), builder=given.builder))
        return
    bare = Loading(Saved(path, "keras" if path.suffix == ".keras" else "hdf5"))
    objects = given.objects or (given.builder.module if given.builder else None)
    ways = [bare, replace(bare, objects=objects), Loading(bare.saved, objects, given.allow_code)]
    yield from (Route("plain", stack, loading) for loading in dict.fromkeys(ways))
