"""What code finds on a stack when it asks for a version, or tries an import."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from tfrepro.analysis.conditions import VersionInfo
from tfrepro.census.api import Api
from tfrepro.stacks.stack import Stack


@dataclass(frozen=True)
class Installed:
    constants: Mapping[str, object]
    packages: Mapping[str, bool]
    """Whether each is there, by the name that imports it."""
    apis: Sequence[Api] = ()
    """One for each Keras that `tf.keras` may be."""

    def has(self, name: str) -> bool | None:
        if name in self.packages or self.packages.get(name.partition(".")[0]) is False:
            return self.packages.get(name, False)
        answers = {api.has(name) for api in self.apis}
        return answers.pop() if len(answers) == 1 else None


def installed(stack: Stack, named: Collection[str], apis: Sequence[Api] = ()) -> Installed:
    """`named` are the packages that the user has beyond the stack's."""
    versions, pins = stack.versions, stack.lock.pins
    keras = pins["keras"].version if "keras" in pins else versions.keras
    python = VersionInfo(*[*map(int, versions.python.split(".")[:3]), 0][:3])
    constants: dict[str, object] = {
        "sys.version_info": python,
        "six.PY2": python.major == 2,
        "six.PY3": python.major == 3,
        **dict.fromkeys(("sys.version", "platform.python_version()"), versions.python),
        **dict.fromkeys(("keras.__version__", "keras.version()"), keras),
        "tensorflow.keras.__version__": versions.keras,
        "importlib.metadata.version(keras)": keras,
        "importlib.metadata.version(tensorflow)": versions.tensorflow,
    }
    for root in ("tensorflow", "tensorflow.compat.v1"):
        for name in ("__version__", "VERSION", "version.VERSION"):
            constants[f"{root}.{name}"] = versions.tensorflow
    packages = {
        "tensorflow": True,
        "tensorflow.keras": stack.release_of("tensorflow") >= (1, 4),
        "tf_keras": "tf-keras" in pins or "tf-keras" in named,
    }
    return Installed(constants, packages | ({"keras": True} if "keras" in pins else {}), apis)
