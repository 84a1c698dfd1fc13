"""Freeing the disk that a new environment spends on what no script loads."""

import filecmp
import mmap
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

LARGE_BYTES = 500_000
_HEADERS = ("tensorflow/include/", "tensorflow_core/include/")
_FOR_DEBUGGERS = (".symtab", ".strtab", ".debug_")


def slim_packages(packages: Path, relatives: Sequence[Path]) -> None:
    """`relatives` are other site-packages folders that may hold some of the same files."""
    # C++ headers: up to a third of TensorFlow's size, and only read to compile custom ops.
    for folder in _HEADERS:
        shutil.rmtree(packages / folder, ignore_errors=True)
    for header in packages.glob("external/**/*.h"):
        header.unlink()
    for path in _large_files(packages):
        others = [other / path.relative_to(packages) for other in relatives]
        if not is_shared(path, others):  # or it was slimmed there
            _drop_debugging_data(path)
            _share(path, others)


def is_shared(path: Path, candidates: Sequence[Path]) -> bool:
    """Whether a file is a hard link to one of some others."""
    for other in candidates:
        with suppress(OSError):  # it is not there, or has just been removed
            if path.samefile(other):
                return True
    return False


def is_header(name: str) -> bool:
    """Whether `slim_packages` deletes a file, named from site-packages."""
    return name.startswith(_HEADERS) or (name.startswith("external/") and name.endswith(".h"))


def slim_interpreter(prefix: Path) -> None:
    for path in _large_files(prefix):
        if path.stat().st_nlink == 1:  # any other is rattler's too, and has a checksum there
            _drop_debugging_data(path)


def _large_files(top: Path) -> Iterator[Path]:
    for folder, _, names in os.walk(top):
        paths = (Path(folder, name) for name in names if not name.endswith((".py", ".pyc")))
        yield from (path for path in paths if path.lstat().st_size >= LARGE_BYTES)


def _drop_debugging_data(path: Path) -> None:
    """Like `strip`, but by punching holes, so every byte that is loaded stays where it was."""
    from elftools.common.exceptions import ELFError  # slow to import, and only a build needs it

    with suppress(ELFError, OSError):  # it is no library, or the file system has no holes
        for pages, position, header in list(_droppable(path)):
            # Only now, since a program that a sibling shares cannot start while it is open.
            with path.open("r+b") as stream, mmap.mmap(stream.fileno(), 0) as image:
                image.madvise(mmap.MADV_REMOVE, pages.start, len(pages))
                image[position : position + len(header)] = header


def _droppable(path: Path) -> Iterator[tuple[range, int, bytes]]:
    """Each section's whole pages, its header's position, and a header that says it is empty."""
    from elftools.elf.elffile import ELFFile

    with path.open("rb") as stream:
        elf = ELFFile(stream)
        if elf["e_type"] not in ("ET_DYN", "ET_EXEC") or elf["e_machine"] != "EM_X86_64":
            return
        loaded = [(part["p_offset"], part["p_filesz"]) for part in elf.iter_segments("PT_LOAD")]
        for number, section in enumerate(elf.iter_sections()):
            start, end = section["sh_offset"], section["sh_offset"] + section["sh_size"]
            pages = range(start + -start % mmap.PAGESIZE, end - end % mmap.PAGESIZE)
            if (
                pages
                and section.name.startswith(_FOR_DEBUGGERS)
                and number != elf.get_shstrndx()
                and not any(at < end and start < at + size for at, size in loaded)
            ):
                section.header.sh_size = 0
                position = elf["e_shoff"] + number * elf["e_shentsize"]
                yield pages, position, elf.structs.Elf_Shdr.build(section.header)


def _share(path: Path, candidates: Sequence[Path]) -> None:
    """A release's wheels for different Pythons often hold the same libraries."""
    for other in candidates if path.stat().st_nlink == 1 else ():
        with suppress(OSError):  # it is not there, or has just been removed
            if filecmp.cmp(path, other, shallow=False):
                link = path.with_name(f"{path.name}.link")
                link.hardlink_to(other)
                link.replace(path)
                return
