"""What follows `--` on the command line: the arguments of `python`."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tfrepro.errors import BadInput, suggestion

_INTERPRETER = re.compile(r"python[\d.]*")
_OPTIONS_WITH_A_VALUE = ("-W", "-X")
_USAGE = "as in `-- train.py --epochs 1` or `-- -m pytest`"


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    script: Path | None = None
    module: str | None = None
    code: str | None = None

    def __str__(self) -> str:
        return shlex.join(["python", *self.argv])


def parse_command(words: Sequence[str]) -> Command:
    """A leading `python` is dropped, and `pytest` stands for `-m pytest`."""
    argv = list(words)
    if argv and _INTERPRETER.fullmatch(Path(argv[0]).name):
        del argv[0]
    elif argv and argv[0] in ("pytest", "py.test"):
        argv[:1] = ["-m", "pytest"]

    at = 0
    while at < len(argv) and argv[at].startswith("-") and argv[at] not in ("-m", "-c", "-"):
        if argv[at].startswith("-m"):
            argv[at : at + 1] = ["-m", argv[at][2:]]
        elif re.match(r"-[A-Za-z]*[EIS]", argv[at]) and argv[at][:2] not in _OPTIONS_WITH_A_VALUE:
            raise BadInput(f"python's {argv[at]} would hide the script's exceptions: leave it out")
        else:
            at += 2 if argv[at] in _OPTIONS_WITH_A_VALUE else 1
    match argv[at:]:
        case ["-m", module, *_]:
            return Command(tuple(argv), module=module)
        case ["-c", code, *_]:
            return Command(tuple(argv), code=code)
        case [script, *_] if not script.startswith("-"):
            return Command(tuple(argv), script=_script(Path(script)))
    raise BadInput(f"name a script or a module after --, {_USAGE}")


def _script(path: Path) -> Path:
    if path.suffix == ".ipynb":
        raise BadInput(f"{path} is a notebook: export it with `jupyter nbconvert --to script`")
    if path.suffix in (".sh", ".bash"):
        raise BadInput(f"{path} is a shell script; tfrepro runs Python, {_USAGE}")
    if path.is_dir() and not (path / "__main__.py").exists():
        raise BadInput(f"{path} is a folder with no __main__.py; name a script, {_USAGE}")
    if not path.exists():
        near = suggestion(str(path), map(str, path.parent.glob("*.py")))
        other = "" if path.suffix else f"; tfrepro runs Python, {_USAGE}"
        raise BadInput(f"there is no script {path}{near or other}")
    return path
