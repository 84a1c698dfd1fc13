"""tfrepro model"""

import argparse
import math
from pathlib import Path

from tfrepro.cli.job import add_limit_options, add_package_options, limits_from, progress
from tfrepro.cli.output import add_format, print_json
from tfrepro.errors import BadInput, Exit
from tfrepro.locking.extras import read_extras
from tfrepro.locking.pinned import stack_to_try
from tfrepro.models import account
from tfrepro.models.check import check
from tfrepro.models.probe import Settings
from tfrepro.models.routes import Loading
from tfrepro.models.saved import identify
from tfrepro.stacks.spec import read
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("file", type=Path, metavar="FILE", help="an .h5 or .keras file, or a SavedModel")
    option("--from", dest="old", required=True, metavar="STACK", help="where it works")
    option("--to", dest="new", required=True, metavar="STACK")
    option("--inputs", type=Path, metavar="NPZ", help="arrays to predict on; else they are made up")
    option("--objects", metavar="MODULE", help="a module or .py file that has the custom objects")
    option("--allow-code", action="store_true", help="load it though it holds code, as in a Lambda")
    option("--rtol", type=_tolerance, default=1e-4, help="relative tolerance (%(default)g)")
    option("--atol", type=_tolerance, default=1e-5, help="absolute tolerance (%(default)g)")
    add_format(parser)
    add_package_options(parser)
    add_limit_options(parser)


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    saved = identify(options.file)
    if options.inputs and not options.inputs.is_file():
        raise BadInput(f"--inputs {options.inputs}: there is no such file")
    module, search = _objects(options.objects)
    ends = [read(spec, workspace.stacks) for spec in (options.old, options.new)]
    if (ends[0].versions, ends[0].pins) == (ends[1].versions, ends[1].pins):
        raise BadInput(f"--from and --to are the same stack ({ends[0]})")
    extras = read_extras(options.extras, options.requirements)
    loading = Loading(saved, module, options.allow_code)
    limits = limits_from(options)
    settings = Settings(loading, search, options.inputs, options.rtol, options.atol, limits)
    old, new = (extras.add_to(stack_to_try(end, workspace.stacks)) for end in ends)

    result = check(settings, old, new, workspace.stacks, progress)
    if options.format == "json":
        print_json(account.as_document(result, settings, workspace))
    else:
        print(account.as_text(result, settings, workspace))
    return Exit.OK if result.verdict == "same" else Exit.FINDINGS


def _objects(name: str | None) -> tuple[str | None, Path | None]:
    """The module's name, and the folder to import it from."""
    if name is None:
        return None, None
    module, search = name, Path()
    if name.endswith(".py"):
        if not Path(name).is_file():
            raise BadInput(f"--objects {name}: there is no such file")
        module, search = Path(name).stem, Path(name).parent
    if not all(map(str.isidentifier, module.split("."))):
        raise BadInput(f"--objects {name}: Python cannot import a module named {module!r}")
    return module, search


def _tolerance(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a tolerance such as 1e-4")
    return value
