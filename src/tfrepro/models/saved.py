"""A saved model's format, read from its bytes: TensorFlow 2.10 writes HDF5 into `x.keras`."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tfrepro.errors import BadInput

Format = Literal["hdf5", "keras", "savedmodel"]

TITLES: dict[Format, str] = {"hdf5": "HDF5", "keras": "Keras archive", "savedmodel": "SavedModel"}
_SUFFIXES: dict[Format, tuple[str, ...]] = {"hdf5": (".h5", ".hdf5"), "keras": (".keras",)}
_LOOKALIKES = {
    b"version https://git-lfs": "a Git LFS pointer: fetch the model with `git lfs pull`",
    b"\x1f\x8b": "compressed with gzip: unpack it first",
    b"\x80": "a pickle, not a model that Keras saved",
}


@dataclass(frozen=True)
class Saved:
    path: Path
    format: Format

    @property
    def suffix(self) -> str:
        """The ending by which Keras knows the format."""
        return _SUFFIXES.get(self.format, ("",))[0]

    @property
    def misnamed(self) -> bool:
        return self.path.is_file() and self.path.suffix not in _SUFFIXES[self.format]


def identify(path: Path) -> Saved:
    if path.name == "saved_model.pb" and path.is_file():
        path = path.parent
    if path.is_dir():
        if (path / "saved_model.pb").is_file():
            return Saved(path, "savedmodel")
        if (path / "config.json").is_file() and any(path.glob("model.weights.*")):
            return Saved(path, "keras")  # as `save(zipped=False)` writes it
        inner = next(path.glob("*/saved_model.pb"), None)
        hint = f"; did you mean {inner.parent}?" if inner else ""
        raise BadInput(
            f"{path} is a folder with no saved_model.pb, and no config.json with weights{hint}"
        )
    if not path.is_file():
        raise BadInput(f"there is no model {path}")
    with path.open("rb") as stream:
        start = stream.read(32)
    if start.startswith(b"\x89HDF\r\n\x1a\n"):
        return Saved(path, "hdf5")
    if start.startswith(b"PK"):
        _check_archive(path)
        return Saved(path, "keras")
    if start[4:8] == b"TFL3":
        raise BadInput(f"{path} is a TensorFlow Lite model; give the model that it was made from")
    other = "no HDF5 file, Keras archive or SavedModel" if start else "empty"
    what = next((what for magic, what in _LOOKALIKES.items() if start.startswith(magic)), other)
    raise BadInput(f"{path} is {what}")


def _check_archive(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            if "config.json" not in archive.namelist():
                raise BadInput(f"{path} is a zip file, but no Keras archive: it has no config.json")
            if member := archive.testzip():
                raise BadInput(f"{path} is damaged: {member} fails its checksum")
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise BadInput(f"{path} is damaged, perhaps cut short: {error}") from None
