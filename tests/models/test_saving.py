import os

import pytest

from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.models.saving import check_destination, publish


@pytest.fixture
def draft(tmp_path_factory):
    (path := tmp_path_factory.mktemp("draft") / "new.keras").write_text("new")
    return path


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("dangling.keras", "it exists"),
        ("new.pb", "must end in"),
        ("new.weights.h5", "only with --build"),
        ("absent/new.keras", "there is no folder"),
    ],
)
def test_a_bad_name_is_refused_before_any_work(tmp_path, name, message):
    (tmp_path / "dangling.keras").symlink_to("nowhere")
    with pytest.raises(BadInput, match=message):
        check_destination(tmp_path / name, has_builder=False)


def test_a_file_that_appears_at_the_last_moment_is_kept(draft, tmp_path, monkeypatch):
    path = tmp_path / "new.keras"
    monkeypatch.setattr(os, "fsync", lambda _: path.write_text("theirs"))
    with pytest.raises(BadInput, match="appeared meanwhile"):
        publish(draft, path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["theirs"]


@pytest.mark.parametrize(
    ("error", "seen"),
    [(OSError(28, "No space left"), CouldNotTest), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_write_that_fails_leaves_nothing(draft, tmp_path, monkeypatch, error, seen):
    def fail(_):
        raise error

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(seen):
        publish(draft, tmp_path / "new.keras")
    assert not any(tmp_path.iterdir())
