"""The known ways to load a model, as code. What is printed is what was run."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from tfrepro.models.saved import Saved
from tfrepro.running.outcome import Outcome
from tfrepro.stacks.releases import minor
from tfrepro.stacks.stack import Stack

Building = Literal["load-weights", "checkpoint", "saver", "carry"]
Kind = (
    Literal["plain", "no-compile", "renamed", "zipped", "drop-keys", "tfsm-layer", "signature"]
    | Building
)

_TITLES: dict[Kind, str] = {
    "plain": "load_model",
    "no-compile": "load_model with compile=False",
    "renamed": "load_model on a copy with the right ending",
    "zipped": "load_model on a zipped copy",
    "drop-keys": "dropping retired config keys",
    "tfsm-layer": "TFSMLayer, for inference only",
    "signature": "the serving signature, for inference only",
    "load-weights": "load_weights on the built model",
    "checkpoint": "Checkpoint.restore on the built model",
    "saver": "Saver.restore on the built model",
    "carry": "carrying the weights over, layer by layer",
}
_UNRECOGNISED = re.compile(r"Unrecognized keyword arguments passed to (\w+): (\{.*\})")
_UNEXPECTED = re.compile(r"(\w+)\.__init__\(\) got an unexpected keyword argument '(\w+)'")

_DROP = """
def drop_retired(item):
    for key in RETIRED.get(item.get("class_name"), []):
        item["config"].pop(key, None)
    return item

"""
_EDIT_HDF5 = """\
shutil.copyfile(path, {copy})
with h5py.File({copy}, "r+") as file:
    config = json.loads(file.attrs["model_config"], object_hook=drop_retired)
    file.attrs["model_config"] = json.dumps(config)"""
_EDIT_ARCHIVE = """\
with zipfile.ZipFile(path) as old, zipfile.ZipFile({copy}, "w") as new:
    for name in old.namelist():
        data = old.read(name)
        if name == "config.json":
            data = json.dumps(json.loads(data, object_hook=drop_retired))
        new.writestr(name, data)"""
_OBJECTS = """\
custom_objects = getattr({module}, "custom_objects", None) or {{
    name: value
    for name, value in vars({module}).items()
    if callable(value)
    and not str(value.__module__).startswith(("keras.", "tf_keras.", "tensorflow."))
}}"""


@dataclass(frozen=True)
class Builder:
    """A function that takes nothing and returns the model."""

    module: str
    function: str

    def __str__(self) -> str:
        return f"{self.module}:{self.function}"


@dataclass(frozen=True)
class Loading:
    """What every route needs to know."""

    saved: Saved
    objects: str | None = None
    """The name of the module that defines the custom objects."""
    allow_code: bool = False
    builder: Builder | None = None


@dataclass(frozen=True)
class Route:
    kind: Kind
    stack: Stack
    loading: Loading
    retired: Mapping[str, list[str]] = field(default_factory=dict)
    """Config keys to drop, by class."""
    key: str = ""
    """The model's name in a `tf.train.Checkpoint`. Empty if the model is the checkpoint's root."""

    @property
    def title(self) -> str:
        return ("tf-keras: " if self.stack.flavour == "tf-keras" else "") + _TITLES[self.kind]

    @property
    def gives_keras_model(self) -> bool:
        return self.kind not in ("tfsm-layer", "signature")

    @property
    def builds(self) -> bool:
        return self.kind in get_args(Building)

    def after(self, failure: Outcome) -> "Route | None":
        """This route with the keys that Keras has just refused dropped as well."""
        retired = dict(self.retired)
        for name, keys in _refused_keys(failure):
            retired[name] = sorted({*retired.get(name, []), *keys})
        loads = self.kind != "plain" and self.gives_keras_model and not self.builds
        editable = loads and self.loading.saved.path.is_file()
        if not editable or retired == self.retired:
            return None
        return replace(self, kind="drop-keys", retired=retired)

    def parts(self, path: str) -> tuple[str, ...]:
        """Python that leaves the model in `model`: imports, any builder's call, and loading."""
        imports, steps = self._restoring() if self.builds else self._steps()
        if self.kind == "signature":
            imports.append("import tensorflow as tf")
        elif self.stack.flavour == "tf-keras":
            imports[:0] = [
                f"# pip install tf-keras=={self.stack.versions.keras}",
                "import os",
                'os.environ["TF_USE_LEGACY_KERAS"] = "1"  # before TensorFlow is imported',
            ]
            imports += ["from tensorflow import keras"]
        elif not self.builds or self.kind == "saver":
            bundled = self.stack.flavour == "bundled"
            imports.append("from tensorflow import keras" if bundled else "import keras")
        if self.builds and (builder := self.loading.builder):
            imports.append(f"from {builder.module} import {builder.function}")
            loading = "\n".join([f"path = {path!a}", *steps])
            return "\n".join([*imports, ""]), f"model = {builder.function}()", loading
        if self.gives_keras_model and (module := self.loading.objects):
            imports.append(f"import {module}")
            steps.insert(0, _OBJECTS.format(module=module))
        return "\n".join([*imports, ""]), "\n".join([f"path = {path!a}", *steps])

    def _restoring(self) -> tuple[list[str], list[str]]:
        graph = minor(self.stack.request.tensorflow) < (2, 0)
        if self.kind == "carry":
            return [], []  # the arrays come from the other stack, not from the file
        if self.kind == "load-weights":
            inner = ' + "/variables/variables"' * (self.loading.saved.format == "savedmodel")
            return [], [f"model.load_weights(path{inner})"]
        if self.kind == "saver" and graph:
            step = "tf.train.Saver(model.weights).restore(keras.backend.get_session(), path)"
        elif self.kind == "saver":
            step = "tf.compat.v1.train.Saver(model.weights).restore(None, path)"
        else:
            named = f"{self.key}=model" if self.key.isidentifier() else f"**{{{self.key!a}: model}}"
            step = f"tf.train.Checkpoint({named if self.key else 'model'}).restore(path)"
            step += ".run_restore_ops(tf.keras.backend.get_session())" * graph
        return ["import tensorflow as tf"], [step]

    def _steps(self) -> tuple[list[str], list[str]]:
        saved = self.loading.saved
        copy = ascii(f"{saved.path.stem}-converted{saved.suffix}")
        match self.kind:
            case "plain" | "no-compile":
                return [], [self._load("path")]
            case "renamed":
                return ["import shutil"], [f"shutil.copyfile(path, {copy})", self._load(copy)]
            case "zipped":
                zipping = f'shutil.move(shutil.make_archive({copy}, "zip", path), {copy})'
                return ["import shutil"], [zipping, self._load(copy)]
            case "drop-keys":
                is_hdf5 = saved.format == "hdf5"
                modules = ["json", "shutil", "h5py"] if is_hdf5 else ["json", "zipfile"]
                edit = (_EDIT_HDF5 if is_hdf5 else _EDIT_ARCHIVE).format(copy=copy)
                steps = [f"RETIRED = {self.retired!a}", _DROP + edit, self._load(copy)]
                return [f"import {module}" for module in modules], steps
            case "tfsm-layer":
                return [], ['model = keras.layers.TFSMLayer(path, call_endpoint="serving_default")']
        if minor(self.stack.request.tensorflow) < (2, 0):
            return [], ["model = tf.contrib.predictor.from_saved_model(path)"]
        keep = "loaded = tf.saved_model.load(path)  # keep it: it owns the weights"
        return [], [keep, 'model = loaded.signatures["serving_default"]']

    def _load(self, source: str) -> str:
        has_safe_mode = self.stack.release_of("keras") >= (2, 12)
        wanted = {
            "compile=False": self.kind != "plain",
            "custom_objects=custom_objects": self.loading.objects,
            "safe_mode=False": self.loading.allow_code and has_safe_mode,
        }
        arguments = ", ".join([source, *filter(wanted.get, wanted)])
        return f"model = keras.models.load_model({arguments})"


def _refused_keys(failure: Outcome) -> Iterator[tuple[str, list[str]]]:
    for link in failure.links:
        if found := _UNRECOGNISED.search(link.message):
            with suppress(ValueError, SyntaxError, TypeError):  # the message was cut short
                yield found[1], list(ast.literal_eval(found[2]))
        elif found := _UNEXPECTED.search(link.message):
            yield found[1], [found[2]]


def routes_on(stack: Stack, loading: Loading) -> Iterator[Route]:
    """The plain load first. Which keys to drop is learnt from a failure: see `Route.after`."""
    kinds: list[Kind] = ["plain", "no-compile"]
    if loading.saved.misnamed:
        kinds.append("renamed")
    if loading.saved.format == "keras" and loading.saved.path.is_dir():
        kinds.append("zipped")
    if loading.saved.format == "savedmodel":
        # Keras 3 refuses the format itself, so compiling makes no difference.
        kinds = ["plain", "tfsm-layer"] if stack.flavour == "keras3" else kinds
        kinds.append("signature")
    return (Route(kind, stack, loading) for kind in kinds)
