import shutil
import subprocess
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from tfrepro.environments import interpreters
from tfrepro.environments.slimming import slim_interpreter, slim_packages
from tfrepro.storage import cache
from tfrepro.workspace import Workspace


@pytest.fixture
def program(tmp_path):
    """conda-forge's Python: a real program, with its symbols and debugging data."""
    version = Workspace().stacks_by_id["tf2.15.1-py3.11"].lock.python
    interpreters.shared(version)
    python = next(cache("conda", "packages").glob(f"python-{version}-*/bin/python3.11"))
    (tmp_path / "packages").mkdir()
    return Path(shutil.copy(python, tmp_path / "packages"))


def sections(path):
    """Each section's bytes, by name and by whether it is loaded."""
    with path.open("rb") as stream:
        found = ELFFile(stream).iter_sections()
        return {(each.name, bool(each["sh_flags"] & 2)): each.data() for each in found}


def test_a_program_loses_its_symbols_and_nothing_that_is_loaded(program):
    before, blocks = sections(program), program.stat().st_blocks
    slim_packages(program.parent, [])
    after = sections(program)
    assert before[".symtab", False] and not after[".symtab", False]
    assert all(after[name, loaded] == data for (name, loaded), data in before.items() if loaded)
    assert program.stat().st_blocks < blocks
    assert subprocess.check_output([program, "-V"]).startswith(b"Python 3.11")
    slim_packages(program.parent, [])
    assert sections(program) == after


def test_an_interpreter_leaves_alone_what_it_shares_with_the_downloads(program, tmp_path):
    (tmp_path / "download").hardlink_to(program)
    slim_interpreter(program.parent)
    assert sections(program)[".symtab", False]
    (tmp_path / "download").unlink()
    slim_interpreter(program.parent)
    assert not sections(program)[".symtab", False]


@pytest.mark.parametrize("start", [b"", b"\x7fELF\x02\x01\x01"])
def test_large_data_is_left_as_it_is(tmp_path, start):
    (tmp_path / "weights.bin").write_bytes(data := start + b"\xff" * 600_000)
    slim_packages(tmp_path, [])
    assert (tmp_path / "weights.bin").read_bytes() == data


def test_only_equal_files_are_shared(tmp_path):
    for folder, ending in (("old", b"a"), ("new", b"b")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "same.so").write_bytes(bytes(600_000))
        (tmp_path / folder / "other.so").write_bytes(bytes(600_000) + ending)
    slim_packages(tmp_path / "new", [tmp_path / "gone", tmp_path / "old"])
    assert (tmp_path / "new" / "same.so").samefile(tmp_path / "old" / "same.so")
    assert (tmp_path / "new" / "other.so").read_bytes().endswith(b"b")
    assert len(list((tmp_path / "new").iterdir())) == 2
