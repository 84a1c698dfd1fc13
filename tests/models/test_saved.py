import io
import re
import zipfile

import pytest

from tfrepro.errors import BadInput
from tfrepro.models.saved import Saved, identify


def archive(member="config.json"):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as written:
        written.writestr(member, "{ whole }")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "format", "misnamed"),
    [
        ("m.keras", b"\x89HDF\r\n\x1a\n", "hdf5", True),
        ("m.hdf5", b"\x89HDF\r\n\x1a\n", "hdf5", False),
        ("m.h5", archive(), "keras", True),
        ("saved_model.pb", b"", "savedmodel", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_bytes_decide(tmp_path, name, data, format, misnamed):
    (tmp_path / name).write_bytes(data)
    saved = identify(tmp_path / name)
    assert (saved.format, saved.misnamed) == (format, misnamed)


@pytest.mark.parametrize(
    ("message", "data"),
    [
        ("empty", b""),
        ("Git LFS pointer", b"version https://git-lfs.github.com/spec/v1\n"),
        ("cut short", archive()[:60]),
        ("checksum", archive().replace(b"whole", b"wrong")),
        ("no config.json", archive("photo.png")),
        ("TensorFlow Lite", b"\x1c\0\0\0TFL3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_model_is_named(tmp_path, message, data):
    (tmp_path / "m.keras").write_bytes(data)
    with pytest.raises(BadInput, match=message):
        identify(tmp_path / "m.keras")


@pytest.fixture
def run(tmp_path):
    for prefix in ("ckpt-1", "ckpt[2]"):
        for ending in ("index", "data-00000-of-00002", "data-00001-of-00002"):
            (tmp_path / f"{prefix}.{ending}").touch()
    (tmp_path / "checkpoint").write_text('model_checkpoint_path: "/elsewhere/ckpt[2]"\n')
    return tmp_path


@pytest.mark.parametrize(
    "name", ["", "checkpoint", "ckpt[2]", "ckpt[2].index", "ckpt[2].data-00001-of-00002"]
)
def test_a_checkpoint_is_found_by_any_of_its_names(run, name):
    assert identify(run / name) == Saved(run / "ckpt[2]", "checkpoint")


@pytest.mark.parametrize("lost", ["ckpt[2].data-00001-of-00002", "ckpt[2].index"])
@pytest.mark.parametrize("name", ["", "ckpt[2]"])
def test_a_missing_part_of_a_checkpoint_is_named(run, name, lost):
    (run / lost).unlink()
    with pytest.raises(BadInput, match=re.escape(f"lacks {lost}")):
        identify(run / name)


def test_a_folder_that_does_not_say_which_checkpoint_is_the_latest_is_refused(run):
    (run / "checkpoint").unlink()
    with pytest.raises(BadInput, match="several checkpoints, so name one: ckpt-1, ckpt"):
        identify(run)
