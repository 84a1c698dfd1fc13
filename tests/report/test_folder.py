import json

import pytest

from tfrepro.errors import BadInput
from tfrepro.report import folder
from tfrepro.report.folder import MANIFEST
from tfrepro.storage import fingerprint, write_atomically


def write_folder(root, files):
    folder.write_folder(root, ((name, [text]) for name, text in files.items()))


def contents(root):
    paths = (path for path in root.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(root).as_posix(): path.read_text() for path in paths}


def test_only_its_own_untouched_files_are_replaced_or_removed(tmp_path):
    write_folder(tmp_path, {"index.html": "1", "issues/gone.html": "1", "issues/edited.html": "1"})
    (tmp_path / "issues/edited.html").write_text("mine")
    (tmp_path / "CNAME").write_text("mine")
    write_folder(tmp_path, {"index.html": "2"})
    assert contents(tmp_path) == {"index.html": "2", "issues/edited.html": "mine", "CNAME": "mine"}


@pytest.mark.parametrize("written_before", [False, True])
def test_a_users_file_in_the_way_stops_everything(tmp_path, written_before):
    if written_before:
        write_folder(tmp_path, {"index.html": "1"})
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(BadInput, match=r"index\.html would be overwritten"):
        write_folder(tmp_path, {"a.html": "2", "index.html": "2"})
    assert contents(tmp_path) == {"index.html": "mine"}


@pytest.mark.parametrize("obstacle", ["site", "site/issues"])
def test_a_file_where_a_folder_must_be_is_named(tmp_path, obstacle):
    write_atomically(tmp_path / obstacle, "mine")
    with pytest.raises(BadInput, match=f"{obstacle} is not a folder"):
        write_folder(tmp_path / "site", {"issues/a.html": "1"})
    assert contents(tmp_path) == {obstacle: "mine"}


def test_a_link_is_neither_followed_nor_replaced(tmp_path):
    (tmp_path / "index.html").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(BadInput, match="would be overwritten"):
        write_folder(tmp_path, {"index.html": "1"})


def test_a_manifest_cannot_reach_outside_the_folder(tmp_path):
    (tmp_path / "outside").write_text("mine")
    write_atomically(
        tmp_path / "site" / MANIFEST, json.dumps([["../outside", fingerprint("mine")]])
    )
    write_folder(tmp_path / "site", {})
    assert contents(tmp_path) == {"outside": "mine"}


def test_a_damaged_manifest_is_named(tmp_path):
    (tmp_path / MANIFEST).write_text("<<<<<<< HEAD")
    with pytest.raises(BadInput, match="is damaged"):
        write_folder(tmp_path, {"index.html": "1"})


def test_an_interrupted_run_does_not_block_the_next(tmp_path, monkeypatch):
    def copy_then_stop(source, path):
        write_atomically(path, source.read_bytes())
        raise KeyboardInterrupt

    write_folder(tmp_path, {"a.html": "1", "b.html": "1"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "_copy_atomically", copy_then_stop)
        write_folder(tmp_path, {"a.html": "2", "b.html": "2"})
    write_folder(tmp_path, {"a.html": "3", "b.html": "3"})
    assert contents(tmp_path) == {"a.html": "3", "b.html": "3"}


def test_the_manifest_holds_fingerprints_as_every_release_wrote_them(tmp_path):
    folder.write_folder(tmp_path, [("a.html", ["é\r\n", "✓"])])
    assert json.loads((tmp_path / MANIFEST).read_text()) == [["a.html", fingerprint("é\r\n✓")]]


def test_a_site_that_cannot_be_finished_leaves_the_old_one(tmp_path):
    def files():
        yield "a.html", ["2"]
        raise BadInput("a damaged record")

    write_folder(tmp_path, {"a.html": "1"})
    with pytest.raises(BadInput):
        folder.write_folder(tmp_path, files())
    assert contents(tmp_path) == {"a.html": "1"}
