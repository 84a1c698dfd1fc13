"""Calling uv, and pip for the Pythons that uv refuses."""

import json
import os
import re
import subprocess
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from packaging.utils import canonicalize_name
from uv import find_uv_bin

from tfrepro.environments import settings
from tfrepro.errors import CouldNotTest
from tfrepro.scratch import scratch
from tfrepro.secrets import has_secret_path, masked
from tfrepro.stacks.releases import minor
from tfrepro.storage import cache, fingerprint, tool_cache

PIP_ONLY_PYTHONS = ("2.7", "3.5")

# Settings meant for the user's own projects, which would change what a lock installs or where.
_FOREIGN = (
    *("PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX", "UV_PYTHON", "UV_SYSTEM_PYTHON", "UV_MANAGED"),
    *("UV_CONSTRAINT", "UV_OVERRIDE", "UV_EXCLUDE", "UV_RESOLUTION", "UV_PRERELEASE"),
    *("UV_COMPILE_BYTECODE", "UV_REQUIRE_HASHES", "UV_NO_VERIFY_HASHES", "UV_NO_BUILD"),
    *(
        "UV_NO_BINARY",
        "UV_VENV",
        "UV_INDEX_URL",
        "UV_EXTRA_INDEX_URL",
    ),
    *("PIP_CONSTRAINT", "PIP_REQUIRE", "PIP_USER"),
    *("PIP_TARGET", "PIP_PREFIX"),
)
_UNBUILT = re.compile(
    r"error: Failed to (?:download and )?build `([\w.-]+)"
    r"|error: Failed to install: (\w+)-.* The wheel is invalid"
)
_NOT_THE_PACKAGES_FAULT = re.compile(r"Failed to fetch|Request failed|HTTP status|No space left")
_UNDECLARED = re.compile(r"No module named '?(numpy|Cython|pip)\b")
_SETUPTOOLS_BEFORE = (((3, 9), "46"), ((3, 11), "58"), ((4, 0), "81"))
"""The oldest that each Python can use. 46 lost `Feature`, 58 `use_2to3`, 81 deprecated options."""


class Uninstallable(CouldNotTest):
    """The packages are the cause, and not the network or the disk."""

    def __init__(self, message: str, unbuilt: str = "", log: str = "") -> None:
        super().__init__(message)
        self.unbuilt = unbuilt
        """The package that would not build. Empty if no versions fit together."""
        self.log = log


def uv(
    *arguments: str | Path, stdin: str = "", extra_indexes: bool = False, config: str = ""
) -> str:
    """Returns uv's warnings. `config` is TOML tables, for settings that have no option."""
    with ExitStack() as cleanup:
        options: list[str | Path] = ["--quiet", "--color=never"]
        if config:
            # A folder's uv.toml is merged with the user's, unless they have named the one file.
            file = cleanup.enter_context(scratch()) / "uv.toml"
            chosen = os.environ.get("UV_CONFIG_FILE")
            file.write_text(f"{Path(chosen).read_text() if chosen else ''}\n{config}")
            options += ["--config-file", file] if chosen else ["--directory", file.parent]
        return _call([find_uv_bin(), *options, *arguments], stdin, extra_indexes)


def uv_pip(
    versions: Mapping[str, str],
    *arguments: str | Path,
    stdin: str = "",
    extra_indexes: bool = False,
    config: str = "",
) -> str:
    """Old source is built with the tools that it counted on, if it fails without.

    `versions` has the `python`, and those packages of the environment that are already known.
    """
    python = minor(versions["python"])
    limit = next(version for last, version in _SETUPTOOLS_BEFORE if python <= last)
    failed, with_old_tools = set[tuple[str, bool]](), False
    undeclared: dict[str, list[str]] = {}
    if any(cache("copies").iterdir()):
        copies = (copies_of(name, version) for name, version in versions.items())
        arguments += tuple(f"--find-links={each}" for each in copies if each.is_dir())
    # Until numpy 1.25, which needs Python 3.9, what was compiled with it ran on no older numpy.
    always = [f"numpy<={versions['numpy']}"] if "numpy" in versions and python < (3, 9) else []
    with scratch() as folder:
        while True:
            limits = [*always, *([f"setuptools<{limit}", "cython<3"] if with_old_tools else [])]
            (folder / "tools").write_text("\n".join(limits))
            options: list[str | Path] = ["--build-constraints", folder / "tools"] if limits else []
            lines = [f'"{name}" = {json.dumps(needs)}\n' for name, needs in undeclared.items()]
            tables = "".join([config, *(["[extra-build-dependencies]\n"] if lines else []), *lines])
            try:
                command = ("pip", *arguments, *options)
                return uv(*command, stdin=stdin, extra_indexes=extra_indexes, config=tables)
            except Uninstallable as error:
                if not (name := error.unbuilt):
                    raise
                if name not in undeclared and _UNDECLARED.search(error.log):
                    # Old pip built in the environment itself. What is compiled must fit its numpy.
                    numpy = f"numpy=={versions['numpy']}" if "numpy" in versions else "numpy"
                    undeclared[name] = [numpy, "cython<3", "pip"]
                    continue
                failed.add((name, with_old_tools))
                # A constraint holds for every build, but uv keeps what it has built either way.
                with_old_tools = not with_old_tools
                if (name, with_old_tools) in failed:
                    raise


def copies_of(name: str, version: str) -> Path:
    """The folder for a release whose files uv does not take from the index. Few have one."""
    return cache("copies") / fingerprint(settings.indexes_fingerprint(), name, version)


def uv_install(versions: Mapping[str, str], *arguments: str | Path, stdin: str = "") -> None:
    """The extra indexes come second, and a lock's hashes keep namesakes out.

    uv takes a version from the first index that has it, even if only for another Python.
    """
    try:
        uv_pip(versions, *arguments, stdin=stdin)
    except CouldNotTest as error:
        if not settings.extra_index_urls() or (isinstance(error, Uninstallable) and error.unbuilt):
            raise
        uv_pip(versions, *arguments, stdin=stdin, extra_indexes=True)


def pip(python: Path, *arguments: str | Path) -> None:
    _call([python, "-s", "-m", "pip", "--disable-pip-version-check", *arguments], "", True)


def _call(command: list[str | Path], stdin: str, extra_indexes: bool) -> str:
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN)}
    variables |= {
        "UV_CACHE_DIR": str(tool_cache("uv")),
        "UV_LINK_MODE": "hardlink",
        "UV_PYTHON_DOWNLOADS": "never",
        "PIP_NO_CACHE_DIR": "1",
        "RUST_LOG": "uv_resolver=warn",  # only there does uv say which releases it passed over
        # On the cache's file system, so that uv can link what it unpacks with --no-cache.
        "TMPDIR": str(cache("tmp")),
    }
    if url := settings.index_url():
        variables |= {"UV_DEFAULT_INDEX": url, "PIP_INDEX_URL": url}
    if extras := settings.extra_index_urls() if extra_indexes else []:
        variables |= dict.fromkeys(("UV_INDEX", "PIP_EXTRA_INDEX_URL"), " ".join(extras))
        # An extra index often mirrors a few versions. `locking` keeps namesakes out.
        variables.setdefault("UV_INDEX_STRATEGY", "unsafe-first-match")
    if "cache" not in command and any(map(has_secret_path, [url or "", *extras])):
        variables["UV_NO_CACHE"] = "1"  # it would store the URLs, less only their logins
    if bundle := settings.certificates():
        variables |= {"SSL_CERT_FILE": bundle, "PIP_CERT": bundle}
    # Run from the root, where uv finds no project whose settings it would apply.
    done = subprocess.run(
        command, input=stdin, env=variables, cwd="/", capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise _failure(done.stderr.strip() or done.stdout)
    return done.stderr


def _failure(log: str) -> CouldNotTest:
    without_warnings = re.sub(r"(?ms)\AWARN .*?^(?=error: )", "", log)
    whole = masked(" ".join(without_warnings.split()))
    complaint = f"{whole[:400]} ... {whole[-500:]}" if len(whole) > 900 else whole
    if _NOT_THE_PACKAGES_FAULT.search(whole):
        return CouldNotTest(complaint)
    if unbuilt := _UNBUILT.search(whole):
        return Uninstallable(complaint, canonicalize_name(unbuilt[1] or unbuilt[2]), log)
    if "error: No solution found" in whole:
        return Uninstallable(complaint, log=log)
    return CouldNotTest(complaint)
