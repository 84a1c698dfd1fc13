"""A file or folder of the user's that Python has imported in place of the library. No I/O."""

import re

from tfrepro.explain.finding import Finding
from tfrepro.symptoms.paste import Failure

_NAME = "(tensorflow|keras|tf_keras)"
_TYPES = ("AttributeError", "ImportError", "ModuleNotFoundError", "")
_SAID = re.compile(rf"'{_NAME}' is not a package|consider renaming '[^']*\b{_NAME}\.py'")
_ABOUT = re.compile(rf"(?:module|named|from) '?{_NAME}\b|'module' object|cannot import name")
# Every library has a keras.py of its own somewhere.
_OWN_FILE = re.compile(rf"""["'(]([^"'(\n]{{0,300}}[/\\])?{_NAME}\.py["')]""")
_INSTALLED = re.compile(r"(site|dist)-packages")


def answer(failure: Failure) -> Finding | None:
    message = failure.readings[0]
    name = _shadowed(message, failure.before[-3000:]) if failure.type in _TYPES else ""
    if not name:
        return None
    return Finding(
        f"shadowed-{name.replace('_', '-')}",
        f"a file of yours is named {name}.py",
        f"Python looks in the script's folder first, so `import {name}` gave that file and not "
        "the library.",
        fix=f"Rename the file, and delete a `{name}.pyc` beside it.",
    )


def _shadowed(message: str, traceback: str) -> str:
    if said := _SAID.search(message):
        return said[1] or said[2]
    about = _ABOUT.search(message)
    for folder, name in _OWN_FILE.findall(f"{traceback} {message}") if about else ():
        if about and about[1] in (None, name) and not _INSTALLED.search(folder):
            return str(name)
    return ""
