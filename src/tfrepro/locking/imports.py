"""Whether installed packages import, one after the other in one process."""

import json
import re
from collections.abc import Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path

from packaging.utils import canonicalize_name

from tfrepro.environments import store
from tfrepro.locking.wanted import TENSORFLOW_PARTS
from tfrepro.running.outcome import Limits
from tfrepro.running.runner import Runner
from tfrepro.scratch import scratch
from tfrepro.stacks.stack import Stack

_SCRIPT = """\
import importlib, json, sys
report = open("report", "w")
for package, module in json.load(open("modules")):
    report.write(json.dumps([package, None]) + "\\n")
    report.flush()
    try:
        importlib.import_module(module)
        problem = ""
    except (Exception, SystemExit) as error:
        problem = "%s: %s" % (type(error).__name__, error)
    report.write(json.dumps([package, problem]) + "\\n")
    report.flush()
"""
_CODE = re.compile(r"([A-Za-z]\w*)(?:/.+)?\.(?:py|(?:[\w-]+\.)?so)")
_STRAYS = {"test", "tests", "testing", "doc", "docs", "example", "examples", "scripts", "setup"}


def import_failures(stack: Stack, packages: Sequence[str]) -> dict[str, str]:
    """The error of each package that does not import after TensorFlow, or of `tensorflow`."""
    with store.use(stack.lock) as prefix, Runner() as runner, scratch() as folder:
        installed = installed_in(prefix)
        # TensorFlow loads its own parts, and its file system for GCS cannot be loaded twice.
        theirs = (name for name in packages if name in installed and name not in TENSORFLOW_PARTS)
        mains = ((name, _main_module(installed[name])) for name in theirs)
        modules = [("tensorflow", "tensorflow"), *(pair for pair in mains if pair[1])]
        crashes: dict[str, str] = {}
        while True:
            (folder / "modules").write_text(json.dumps(modules))
            (folder / "report").write_text("")
            run = runner.run_command(
                stack.on_cpu(), ["-c", _SCRIPT], folder, limits=Limits(seconds=900)
            )
            lines = (folder / "report").read_text().splitlines()
            results = {"tensorflow": None} | dict(map(json.loads, lines))
            crashed = next((name for name, problem in results.items() if problem is None), None)
            if crashed:
                crashes[crashed] = str(run.outcome)
                modules = [pair for pair in modules if pair[0] != crashed]
            if crashed in (None, "tensorflow"):
                return {name: problem for name, problem in results.items() if problem} | crashes


def modules_in(prefix: Path) -> dict[str, list[str]]:
    """The top-level modules of each package in an environment."""
    return {name: _modules(package) for name, package in installed_in(prefix).items()}


def installed_in(prefix: Path) -> dict[str, Distribution]:
    folders = list(map(str, prefix.glob("lib/python*/site-packages")))
    return {canonicalize_name(each.name): each for each in distributions(path=folders)}


def _modules(package: Distribution) -> list[str]:
    """The one with the most files comes first."""
    found = [code[1] for file in package.files or () if (code := _CODE.fullmatch(str(file)))]
    return sorted(set(found) - _STRAYS, key=lambda module: (-found.count(module), module))


def _main_module(package: Distribution) -> str:
    """In a namespace such as `google`, which always imports, it is the package's own part."""
    modules, name = _modules(package), canonicalize_name(package.name)
    namesake = (module for module in modules if canonicalize_name(module) == name)
    if top := next(namesake, ""):
        return top
    top = modules[0] if modules else ""
    folders = [file.parts[:-1] for file in package.files or () if file.name == "__init__.py"]
    own = (parts for parts in folders if parts[:1] == (top,) and _STRAYS.isdisjoint(parts))
    shallowest = min(own, key=len, default=(top,))
    return ".".join(shallowest)
