"""Which files run with TF_USE_LEGACY_KERAS set by the code itself, and so get tf-keras.

The variable counts if it is set before TensorFlow is first imported, so each program's imports are
followed in their order. A module gets tf-keras if every program that imports it does.
"""

import ast
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tfrepro.analysis.conditions import Installation
from tfrepro.analysis.project import Project
from tfrepro.analysis.scopes import Imported, Module
from tfrepro.analysis.uses import Span, Uses
from tfrepro.analysis.values import Evaluator
from tfrepro.catalogue.trigger import Argument, Trigger
from tfrepro.rules.matching import matches

KEY = "TF_USE_LEGACY_KERAS"
ON = ("1", "true", "True")

_ON = f"^({'|'.join(ON)})$"
_SETS_IT = (
    Trigger(assign=f"os.environ[{KEY}]", args=(Argument(at=0, text=_ON),)),
    Trigger(
        call="os.environ.setdefault",
        args=(Argument(at=0, text=f"^{KEY}$"), Argument(at=1, text=_ON)),
    ),
)
_FRAMEWORKS = ("tensorflow", "keras")

_Step = Path | bool
"""A file that is imported; True where the variable is set, and False where TensorFlow is loaded."""


class Loading(NamedTuple):
    """What running a file does, in order."""

    steps: list[_Step]
    has_main: bool = False

    @property
    def sets_it(self) -> bool:
        return True in self.steps


def loading(module: Module, uses: Uses, evaluator: Evaluator) -> Loading:
    project = evaluator.project
    sets = [
        match.use.span
        for trigger in _SETS_IT
        for match in matches(trigger, uses)
        if match.use.scope is module.scope and evaluator.conditions.reaches(match.use.guard) is True
    ]
    found: list[tuple[Span, _Step]] = [(span, True) for span in sets]
    for imported, site in module.imports:
        # One inside a function comes after all that the module does when it is imported.
        span = Span.of(site.node)
        span = span if site.scope is module.scope else span._replace(line=span.line + 10**9)
        inner = Imported(f"{imported.module}.{imported.name}".strip("."), imported.level)
        path = project.locate(inner, module.path) or project.locate(imported, module.path)
        if path and (file := project.file_of(path)):
            found.append((span, file))
        elif imported.module.startswith(_FRAMEWORKS):
            found.append((span, False))
    runs = [each.path for each in project.run_by(module)]
    steps = [*reversed(runs), *(step for _, step in sorted(found, key=lambda pair: pair[0]))]
    return Loading(steps, _has_main(module))


def files_with_it(scanned: Mapping[Path, Loading], installation: Installation) -> set[Path]:
    project = Project()
    evaluator = Evaluator(project, installation)

    @cache
    def steps(file: Path) -> list[_Step]:
        own = scanned.get(file)
        if not own and (module := project.file(file)):
            own = loading(module, Uses(module, evaluator), evaluator)
        is_test = file.name.startswith("test_") or file.stem.endswith("_test")
        return [*run_first(file.parent, is_test), *(own.steps if own else ())]

    run_first = cache(_run_first)
    imported = {step for file in scanned for step in steps(file) if step != file}
    programs = [file for file in scanned if file not in imported or scanned[file].has_main]
    with_it, without = set[Path](), set[Path]()
    for program in programs:
        reached: set[Path] = set()
        is_set: bool | None = None
        waiting: list[_Step] = [program]
        while waiting:
            if isinstance(step := waiting.pop(), bool):
                is_set = step if is_set is None else is_set
            elif step not in reached and not (is_set is False and step in without):
                reached.add(step)
                waiting += reversed(steps(step))
        if is_set is not None:
            (with_it if is_set else without).update(reached)
    return with_it - without


def _run_first(folder: Path, is_test: bool) -> list[Path]:
    """The packages around a file, and for a test its conftest.py files, outermost first."""
    names = ("__init__.py", "conftest.py")[: 1 + is_test]
    files = (each / name for each in (*reversed(folder.parents), folder) for name in names)
    return list(filter(Path.is_file, files))


def _has_main(module: Module) -> bool:
    tests = (each.test for each in ast.iter_child_nodes(module.scope.node) if type(each) is ast.If)
    return any(getattr(getattr(test, "left", None), "id", "") == "__name__" for test in tests)
