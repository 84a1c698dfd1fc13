"""Freeing the disk that a new environment spends on what no script loads."""

import filecmp
import mmap
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

_LARGE_BYTES = 500_000
_FOR_DEBUGGERS = (".symtab", ".strtab", ".debug_")


def slim(packages: Path, relatives: Sequence[Path]) -> None:
    """`relatives` are other site-packages folders that may hold some of the same files."""
    # C++ headers: up to a third of TensorFlow's size, and only read to compile custom ops.
    for package in ("tensorflow", "tensorflow_core"):
        shutil.rmtree(packages / package / "include", ignore_errors=True)
    for folder, _, names in os.walk(packages):
        for path in (Path(folder, name) for name in names if not name.endswith((".py", ".pyc"))):
            if path.lstat().st_size >= _LARGE_BYTES:
                with suppress(ELFError, OSError):  # no library, or a file system without holes
                    _drop_debugging_data(path)
                _share(path, [other / path.relative_to(packages) for other in relatives])


def _drop_debugging_data(path: Path) -> None:
    """Like `strip`, but by punching holes, so every byte that is loaded stays where it was."""
    with path.open("r+b") as stream:
        elf = ELFFile(stream)
        if elf["e_type"] not in ("ET_DYN", "ET_EXEC") or elf["e_machine"] != "EM_X86_64":
            return
        loaded = [(part["p_offset"], part["p_filesz"]) for part in elf.iter_segments("PT_LOAD")]
        with mmap.mmap(stream.fileno(), 0) as image:
            for number, section in list(enumerate(elf.iter_sections())):
                start, end = section["sh_offset"], section["sh_offset"] + section["sh_size"]
                first, last = start + -start % mmap.PAGESIZE, end - end % mmap.PAGESIZE
                if (
                    section.name.startswith(_FOR_DEBUGGERS)
                    and number != elf.get_shstrndx()
                    and first < last
                    and not any(at < end and start < at + size for at, size in loaded)
                ):
                    image.madvise(mmap.MADV_REMOVE, first, last - first)
                    section.header.sh_size = 0
                    image.seek(elf["e_shoff"] + number * elf["e_shentsize"])
                    image.write(elf.structs.Elf_Shdr.build(section.header))


def _share(path: Path, candidates: Sequence[Path]) -> None:
    """A release's wheels for different Pythons often hold the same libraries."""
    for other in candidates if path.stat().st_nlink == 1 else ():
        with suppress(OSError):  # it is not there, or has just been removed
            if filecmp.cmp(path, other, shallow=False):
                link = path.with_name(f"{path.name}.link")
                link.hardlink_to(other)
                link.replace(path)
                return
