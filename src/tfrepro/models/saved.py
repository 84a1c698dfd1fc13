"""A saved model's format, read from its bytes: TensorFlow 2.10 writes HDF5 into `x.keras`."""

import glob
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tfrepro.errors import BadInput

Format = Literal["hdf5", "keras", "savedmodel", "weights", "checkpoint"]

TITLES: dict[Format, str] = {
    "hdf5": "HDF5",
    "keras": "Keras archive",
    "savedmodel": "SavedModel",
    "weights": "weights in HDF5",
    "checkpoint": "TensorFlow checkpoint",
}
_SHARD = re.compile(r"\.data-\d{5}-of-(\d{5})$")
_LATEST = re.compile(r'^model_checkpoint_path: "(.*)"', re.MULTILINE)
_SUFFIXES: dict[Format, tuple[str, ...]] = {"hdf5": (".h5", ".hdf5"), "keras": (".keras",)}
_LOOKALIKES = {
    b"version https://git-lfs": "a Git LFS pointer: fetch the model with `git lfs pull`",
    b"\x1f\x8b": "compressed with gzip: unpack it first",
    b"\x80": "a pickle, not a model that Keras saved",
}


@dataclass(frozen=True)
class Saved:
    path: Path
    """For a checkpoint, its prefix."""
    format: Format
    """Only a stack can open HDF5, so the survey is what tells `weights` from `hdf5`."""

    @property
    def is_whole_model(self) -> bool:
        return self.format not in ("weights", "checkpoint")

    @property
    def suffix(self) -> str:
        """The ending by which Keras knows the format."""
        return _SUFFIXES.get(self.format, ("",))[0]

    @property
    def misnamed(self) -> bool:
        is_model_file = self.is_whole_model and self.path.is_file()
        return is_model_file and self.path.suffix not in _SUFFIXES[self.format]


def identify(path: Path) -> Saved:
    if path.name == "saved_model.pb" and path.is_file():
        path = path.parent
    if prefix := _checkpoint_prefix(path):
        checkpoint_files(prefix)
        return Saved(prefix, "checkpoint")
    if path.is_dir():
        if (path / "saved_model.pb").is_file():
            return Saved(path, "savedmodel")
        if (path / "config.json").is_file() and any(path.glob("model.weights.*")):
            return Saved(path, "keras")  # as `save(zipped=False)` writes it
        inner = next(path.glob("*/saved_model.pb"), None)
        hint = f"; did you mean {inner.parent}?" if inner else ""
        raise BadInput(
            f"{path} is a folder with no saved_model.pb, no config.json with weights, "
            f"and no checkpoint{hint}"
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
    other = "no HDF5 file, Keras archive, SavedModel or checkpoint" if start else "empty"
    what = next((what for magic, what in _LOOKALIKES.items() if start.startswith(magic)), other)
    raise BadInput(f"{path} is {what}")


def checkpoint_files(prefix: Path) -> list[Path]:
    """The index and every shard. Raises BadInput if one is missing."""
    # A later save under the same prefix may have had another number of shards.
    choices = [
        [Path(f"{prefix}.index")]
        + [Path(f"{prefix}.data-{at:05}-of-{count}") for at in range(int(count))]
        for count in sorted(_shard_counts(prefix) or ["00001"])
    ]
    whole = [files for files in choices if all(path.is_file() for path in files)]
    if not whole:
        missing = ", ".join(path.name for path in choices[0] if not path.is_file())
        raise BadInput(f"the checkpoint {prefix} lacks {missing}")
    return sorted({path for files in whole for path in files})


def _shard_counts(prefix: Path) -> set[str]:
    shards = prefix.parent.glob(f"{glob.escape(prefix.name)}.data-*")
    return {found[1] for path in shards if (found := _SHARD.search(path.name))}


def _checkpoint_prefix(path: Path) -> Path | None:
    if path.is_file():
        if path.name == "checkpoint" and _latest(path.parent):
            return _latest(path.parent)
        name = _SHARD.sub("", path.name).removesuffix(".index")
        return path.with_name(name) if name and name != path.name else None
    if (path / "saved_model.pb").is_file() or any(path.glob("model.weights.*h5")):
        return None
    if Path(f"{path}.index").is_file() or _shard_counts(path):
        return path
    if latest := _latest(path):
        return latest
    prefixes = sorted(index.with_suffix("") for index in path.glob("?*.index"))
    if len(prefixes) > 1:
        names = ", ".join(prefix.name for prefix in prefixes)
        raise BadInput(f"{path} holds several checkpoints, so name one: {names}")
    return prefixes[0] if prefixes else None


def _latest(folder: Path) -> Path | None:
    """The state file may give the folder in which it was written, on another machine."""
    if not (state := folder / "checkpoint").is_file():
        return None
    with state.open(errors="replace") as stream:
        found = _LATEST.search(stream.read(10_000))
    return folder / re.split(r"[/\\]", found[1])[-1] if found else None


def _check_archive(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            if "config.json" not in archive.namelist():
                raise BadInput(f"{path} is a zip file, but no Keras archive: it has no config.json")
            if member := archive.testzip():
                raise BadInput(f"{path} is damaged: {member} fails its checksum")
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise BadInput(f"{path} is damaged, perhaps cut short: {error}") from None
