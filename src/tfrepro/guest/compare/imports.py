"""Puts the hooks into TensorFlow and Keras as the script imports them, and no sooner."""

import sys
from importlib.machinery import PathFinder

from . import recording, seeds

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_LIBRARIES = ("tensorflow", "tensorflow_core", "keras", "tf_keras")


class _Finder:
    """Acts when the outermost import of a library ends, so that no module is half made."""

    is_importing = False

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, Any) -> Any
        if self.is_importing or name.partition(".")[0] not in _LIBRARIES:
            return None
        spec = PathFinder.find_spec(name, path)  # type: Any
        if not (spec and spec.loader):
            return None
        execute = spec.loader.exec_module

        def exec_module(module):
            # type: (Any) -> None
            self.is_importing = True
            try:
                execute(module)
                _attach()
            finally:
                self.is_importing = False

        spec.loader.exec_module = exec_module
        return spec


def install(settings):
    # type: (str) -> None
    recording.start(settings)
    seeds.install()
    _attach()  # the runner's server may have imported them already
    sys.meta_path.insert(0, _Finder())


def _attach():
    # type: () -> None
    if "tensorflow" in sys.modules:
        from . import hooks

        hooks.attach()
