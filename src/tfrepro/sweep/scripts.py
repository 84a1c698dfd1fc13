"""Scripts for a stack, put together from the probes that their cases need."""

import ast
import re
from collections.abc import Iterable
from functools import cache

from tfrepro.catalogue.behaviour import behaviour
from tfrepro.running.server import guest_script
from tfrepro.storage import fingerprint

_GUEST = guest_script("sweep")
_IMPORTS = (
    "import random\n\nimport numpy as np\nimport tensorflow as tf\nfrom tensorflow import keras\n"
)
_CALLED = re.compile(r"(?<![.\w])(\w+)\(")


def probes_for(sources: Iterable[str]) -> str:
    """The imports, and every probe and helper that these expressions reach."""
    return _probes(frozenset(name for source in sources for name in _called(source)))


def batch_script() -> str:
    """It is one file with its imports first, so that the runner can fork it."""
    return f"{_probes(frozenset(_functions()))}\n\n{_main()}"


def parse_ahead(sources: Iterable[str]) -> None:
    """Fills the caches that threads will read: Python 3.11 cannot parse in two at once."""
    behaviour(batch_script().encode())
    for source in sources:
        case_key(source)


@cache
def case_key(source: str) -> str:
    """Covers all the code that a case's outcome depends on."""
    return fingerprint(source, _behaviour(_called(source)))


def _called(source: str) -> frozenset[str]:
    return frozenset(_CALLED.findall(source)).intersection(_functions())


@cache
def _behaviour(names: frozenset[str]) -> str:
    return behaviour((_probes(names) + _main()).encode())


@cache
def _probes(names: frozenset[str]) -> str:
    needed, waiting = set(), {"start", *names}
    while waiting:
        needed.add(name := waiting.pop())
        waiting |= _called(_functions()[name]) - needed
    return "\n\n".join([_IMPORTS, *(text for name, text in _functions().items() if name in needed)])


@cache
def _functions() -> dict[str, str]:
    source = (_GUEST / "sweep_probes.py").read_text(encoding="utf-8")
    lines = source.splitlines(keepends=True)
    nodes = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    texts = {node.name: "".join(lines[node.lineno - 1 : node.end_lineno]) for node in nodes}
    return {name: re.sub(r"\s+# type: .*", "", text) for name, text in texts.items()}


@cache
def _main() -> str:
    source = (_GUEST / "sweep_main.py").read_text(encoding="utf-8")
    return re.sub(r"from sweep_probes import .*\n", "", source)
