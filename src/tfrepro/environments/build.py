"""Installing a lock into a new folder."""

import os
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tfrepro.environments import host, interpreters, seals
from tfrepro.environments.installers import PIP_ONLY_PYTHONS, pip, uv, uv_install
from tfrepro.environments.slimming import slim_packages
from tfrepro.stacks.lock import Lock

_ANY_PACKAGES = "lib/python*/site-packages"
_UNMEASURED_MEGABYTES = 2000
_SPARE_MEGABYTES = 600
"""For the interpreter, bytecode, and files that are unpacked and then deleted."""


def build(
    lock: Lock, prefix: Path, sibling: Path | None, relatives: Sequence[Path], anew: bool
) -> None:
    """Files are linked from built environments where they can be.

    `relatives` have the same TensorFlow release, and `sibling` the same Python too. `anew` says
    that this replaces a damaged environment.
    """
    by_pip = lock.python_minor in PIP_ONLY_PYTHONS
    size = 0 if sibling and not by_pip else lock.megabytes or _UNMEASURED_MEGABYTES
    host.require_space(prefix.parent, size + _SPARE_MEGABYTES)
    python, requirements = prefix / "bin" / "python", prefix / seals.LOCK_FILE
    packages = Path("lib", f"python{lock.python_minor}", "site-packages")

    if by_pip:
        interpreters.install(lock.python, prefix, "pip", "setuptools", "wheel", anew=anew)
        requirements.write_text(str(lock))
        # One pin without a hash is an error to pip once another has one.
        for name, hashed in (("locked.txt", True), ("pinned.txt", False)):
            if lines := [f"{pin}\n" for pin in lock.pins.values() if bool(pin.hashes) == hashed]:
                (prefix / name).write_text("".join(lines))
                pip(python, "install", "--no-deps", "--no-compile", "-r", prefix / name)
    else:
        versions = {name: pin.version for name, pin in lock.pins.items()}
        install = partial(uv_install, versions | {"python": lock.python})
        if anew:
            uv("cache", "clean", *lock.pins)
        uv("venv", "--no-project", "--python", interpreters.shared(lock.python), prefix)
        requirements.write_text(str(lock))
        if sibling:
            # Links bring the bytecode too, which takes longer to write than the rest to install.
            shutil.rmtree(prefix / packages)
            shutil.copytree(sibling / packages, prefix / packages, copy_function=os.link)
            _copy_programs(sibling.resolve(), prefix)
        else:
            # Kept out of uv's cache, so that deleting them here frees the disk.
            cuda = [pin for name, pin in lock.pins.items() if name.startswith("nvidia-")]
            bulky = "\n".join(map(str, [lock.tensorflow, *cuda]))
            install("install", "-p", python, "--no-deps", "--no-cache", "-r", "-", stdin=bulky)
        install("sync", "-p", python, requirements)
        # uv's cache shares its files with other environments, where a script may have edited them.
        if altered := sorted(seals.altered_packages(prefix, sibling)):
            uv("cache", "clean", *altered)
            again = [f"--reinstall-package={name}" for name in altered]
            install("sync", "-p", python, *again, requirements)

    others = [path for slot in relatives for path in slot.glob(_ANY_PACKAGES)]
    slim_packages(prefix / packages, others)


def _copy_programs(sibling: Path, prefix: Path) -> None:
    """Packages' console scripts, pointed at the new interpreter. TensorFlow runs some itself."""
    for program in (sibling / "bin").iterdir():
        copy = prefix / "bin" / program.name
        if program.is_file() and not copy.exists():
            copy.write_bytes(program.read_bytes().replace(bytes(sibling), bytes(prefix)))
            shutil.copymode(program, copy)
