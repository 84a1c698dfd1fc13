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
from tfrepro.models.predictions import USUAL
from tfrepro.models.probe import Settings
from tfrepro.models.routes import Builder, Loading
from tfrepro.models.saved import identify
from tfrepro.models.saving import check_destination
from tfrepro.numerics.arrays import Tolerance
from tfrepro.stacks.spec import read
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("file", type=Path, metavar="FILE", help="a saved model, its weights or a checkpoint")
    option("--from", dest="old", required=True, metavar="STACK", help="where it works")
    option("--to", dest="new", required=True, metavar="STACK")
    option("--inputs", type=Path, metavar="NPZ", help="arrays to predict on; else they are made up")
    option("--objects", metavar="MODULE", help="a module or .py file that has the custom objects")
    option("--build", metavar="MODULE:FUNCTION", help="returns the model that the weights are for")
    option("--key", metavar="NAME", help="the model's name in a checkpoint that holds several")
    option("--save", type=Path, metavar="NEW", help="write a checked file that --to loads plainly")
    option("--allow-code", action="store_true", help="load it though it holds code, as in a Lambda")
    option(
        "--rtol", type=_tolerance, default=USUAL.of_value, help="relative tolerance (%(default)g)"
    )
    option(
        "--atol", type=_tolerance, default=USUAL.absolute, help="absolute tolerance (%(default)g)"
    )
    add_format(parser)
    add_package_options(parser)
    add_limit_options(parser)


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    saved = identify(options.file)
    if options.inputs and not options.inputs.is_file():
        raise BadInput(f"--inputs {options.inputs}: there is no such file")
    if options.key and saved.format != "checkpoint":
        raise BadInput(f"--key is for a checkpoint, and {saved.path} is none")
    if options.save:
        check_destination(options.save, has_builder=options.build is not None)
    objects, builder, search = None, None, []
    if options.build is not None:
        name, _, function = options.build.rpartition(":")
        if not name or not function.isidentifier():
            raise BadInput(f"--build {options.build}: give MODULE:FUNCTION, as in nets.py:build")
        module, folder = _module("--build", name)
        builder = Builder(module, function)
        search.append(folder)
    if options.objects is not None:
        objects, folder = _module("--objects", options.objects)
        search.append(folder)
    ends = [read(spec, workspace.stacks) for spec in (options.old, options.new)]
    if (ends[0].versions, ends[0].pins) == (ends[1].versions, ends[1].pins):
        raise BadInput(f"--from and --to are the same stack ({ends[0]})")
    extras = read_extras(options.extras, options.requirements)
    loading = Loading(saved, objects, options.allow_code, builder)
    limits = limits_from(options)
    tolerance = Tolerance(absolute=options.atol, of_value=options.rtol)
    settings = Settings(
        loading, search, options.inputs, tolerance, limits, options.key, options.save
    )
    old, new = (extras.add_to(stack_to_try(end, workspace.stacks)) for end in ends)

    result = check(settings, old, new, workspace.stacks, progress)
    if options.format == "json":
        print_json(account.as_document(result, workspace))
    else:
        print(account.as_text(result, workspace))
    if result.saving:
        return Exit.OK if result.saving.loaded else Exit.FINDINGS
    return Exit.OK if result.verdict == "same" else Exit.FINDINGS


def _module(option: str, name: str) -> tuple[str, Path]:
    """The module's name, and the folder to import it from."""
    module, search = name, Path()
    if name.endswith(".py"):
        if not Path(name).is_file():
            raise BadInput(f"{option} {name}: there is no such file")
        module, search = Path(name).stem, Path(name).parent
    if not all(map(str.isidentifier, module.split("."))):
        raise BadInput(f"{option} {name}: Python cannot import a module named {module!r}")
    return module, search


def _tolerance(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a tolerance such as 1e-4")
    return value
