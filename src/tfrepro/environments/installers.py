"""Calling uv, and pip for the Pythons that uv refuses."""

import os
import subprocess
from pathlib import Path

from uv import find_uv_bin

from tfrepro.environments import settings
from tfrepro.errors import CouldNotTest
from tfrepro.secrets import has_secret_path, masked
from tfrepro.storage import cache, tool_cache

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


def uv(*arguments: str | Path, stdin: str = "", extra_indexes: bool = False) -> str:
    return _call([find_uv_bin(), "--quiet", "--color=never", *arguments], stdin, extra_indexes)


def uv_install(*arguments: str | Path, stdin: str = "") -> None:
    """The extra indexes come second, and a lock's hashes keep namesakes out.

    uv takes a version from the first index that has it, even if only for another Python.
    """
    try:
        uv("pip", *arguments, stdin=stdin)
    except CouldNotTest:
        if not settings.extra_index_urls():
            raise
        uv("pip", *arguments, stdin=stdin, extra_indexes=True)


def pip(python: Path, *arguments: str | Path) -> str:
    return _call([python, "-s", "-m", "pip", "--disable-pip-version-check", *arguments], "", True)


def _call(command: list[str | Path], stdin: str, extra_indexes: bool) -> str:
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN)}
    variables |= {
        "UV_CACHE_DIR": str(tool_cache("uv")),
        "UV_LINK_MODE": "hardlink",
        "UV_PYTHON_DOWNLOADS": "never",
        "PIP_NO_CACHE_DIR": "1",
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
        complaint = masked(" ".join((done.stderr.strip() or done.stdout).split()))
        if len(complaint) > 900:
            complaint = f"{complaint[:400]} ... {complaint[-500:]}"
        raise CouldNotTest(complaint)
    return done.stdout
