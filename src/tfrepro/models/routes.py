"""The known ways to load a model, as code. What is printed is what was run."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from tfrepro.models.saved import Saved
from tfrepro.running.outcome import Outcome
from tfrepro.stacks.releases import minor
from tfrepro.stacks.stack import Stack

Kind = Literal["plain", "no-compile", "renamed", "zipped", "drop-keys", "tfsm-layer", "signature"]

_TITLES: dict[Kind, str] = {
    "plain": "load_model",
    "no-compile": "load_model with compile=False",
    "renamed": "load_model on a copy with the right ending",
    "zipped": "load_model on a zipped copy",
    "drop-keys": "dropping retired config keys",
    "tfsm-layer": "TFSMLayer, for inference only",
    "signature": "the serving signature, for inference only",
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
class Loading:
    """What every route needs to know."""

    saved: Saved
    objects: str | None = None
    """The name of the module that defines the custom objects."""
    allow_code: bool = False


@dataclass(frozen=True)
class Route:
    kind: Kind
    stack: Stack
    loading: Loading
    retired: Mapping[str, list[str]] = field(default_factory=dict)
    """Config keys to drop, by class."""

    @property
    def title(self) -> str:
        return ("tf-keras: " if self.stack.flavour == "tf-keras" else "") + _TITLES[self.kind]

    @property
    def gives_keras_model(self) -> bool:
        return self.kind not in ("tfsm-layer", "signature")

    def after(self, failure: Outcome) -> "Route | None":
        """This route with the keys that Keras has just refused dropped as well."""
        retired = dict(self.retired)
        for name, keys in _refused_keys(failure):
            retired[name] = sorted({*retired.get(name, []), *keys})
        editable = (
            self.kind != "plain" and self.gives_keras_model and self.loading.saved.path.is_file()
        )
        if not editable or retired == self.retired:
            return None
        return replace(self, kind="drop-keys", retired=retired)

    def code(self, path: str) -> str:
        """Python that leaves the loaded model in `model`."""
        imports, steps = self._steps()
        if self.kind == "signature":
            imports.append("import tensorflow as tf")
        elif self.stack.flavour == "tf-keras":
            imports[:0] = [f"# pip install tf-keras=={self.stack.versions.keras}", "import os"]
            imports += ['os.environ["TF_USE_LEGACY_KERAS"] = "1"  # before TensorFlow is imported']
            imports += ["from tensorflow import keras"]
        else:
            bundled = self.stack.flavour == "bundled"
            imports.append("from tensorflow import keras" if bundled else "import keras")
        if self.gives_keras_model and (module := self.loading.objects):
            imports.append(f"import {module}")
            steps.insert(0, _OBJECTS.format(module=module))
        return "\n".join([*imports, "", f"path = {path!a}", *steps])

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
