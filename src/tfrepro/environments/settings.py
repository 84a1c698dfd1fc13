"""The indexes and certificates that the user has configured for uv or pip."""

import configparser
import os
import re
import sys
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import platformdirs

from tfrepro.errors import BadInput
from tfrepro.secrets import keep_private
from tfrepro.storage import fingerprint


def public_index() -> str:
    from pypi_simple import PYPI_SIMPLE_ENDPOINT  # slow to import

    return PYPI_SIMPLE_ENDPOINT


def index_url() -> str | None:
    """None leaves each tool at its default."""
    found = _variables("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL")
    for table in _uv_tables():
        found += [_named(each) for each in table.get("index", []) if each.get("default")]
        found += filter(None, [table.get("index-url")])
    found += _pip_setting("index-url").split()
    return _with_login(found[0]) if found else None


def extra_index_urls() -> list[str]:
    """Those that are asked before the default one. As pip does, a missing folder is passed over."""
    found = _variables("UV_INDEX", "UV_EXTRA_INDEX_URL")
    for table in _uv_tables():
        indexes = table.get("index", [])
        found += [_named(i) for i in indexes if not i.get("default") and not i.get("explicit")]
        found += table.get("extra-index-url", [])
    # The machine's pip.conf goes with its own index, and not with one that the user chose for uv.
    for_uv = bool(_variables("UV_DEFAULT_INDEX", "UV_INDEX_URL"))
    found += _variables("PIP_EXTRA_INDEX_URL") or _pip_setting("extra-index-url", for_uv).split()
    urls = dict.fromkeys(map(_with_login, found))
    return [url for url in urls if url.startswith("http") or Path(urlsplit(url).path).is_dir()]


def is_configured(url: str) -> bool:
    """Whether an index that a file names is one of those that are asked."""
    return _place(url) in map(
        _place, [index_url() or public_index(), public_index(), *extra_index_urls()]
    )


def indexes_fingerprint() -> str:
    return fingerprint(*map(_place, [index_url() or "", *extra_index_urls()]))


def certificates() -> str | None:
    for variable in ("SSL_CERT_FILE", "PIP_CERT", "REQUESTS_CA_BUNDLE"):
        if path := os.environ.get(variable):
            return path
    return _pip_setting("cert") or None


def conda_channel() -> str:
    keep_private(channel := os.environ.get("TFREPRO_CONDA_CHANNEL") or "conda-forge")
    return channel


def _variables(*names: str) -> list[str]:
    return [url for name in names for url in os.environ.get(name, "").split()]


def _named(index: Mapping[str, str]) -> str:
    return f"{index['name']}={index['url']}" if "name" in index else index["url"]


def _with_login(index: str) -> str:
    """uv takes `NAME=URL`, and looks for that index's login in two variables."""
    named = re.fullmatch(r"([\w.-]+)=(.+)", index)
    keep_private(url := named[2] if named else index)
    if not named or "@" in url:
        return url
    prefix = f"UV_INDEX_{re.sub('[^A-Z0-9]', '_', named[1].upper())}"
    login = [quote(os.environ.get(f"{prefix}_{part}", ""), "") for part in ("USERNAME", "PASSWORD")]
    return url.replace("://", f"://{':'.join(login)}@", 1) if any(login) else url


def _place(url: str) -> str:
    """Without its scheme and its login. Old Pipfiles give the public index its former name."""
    return re.sub(r"^\w+://(.*@)?", "", url).rstrip("/").replace("pypi.python.", "pypi.")


def _uv_tables() -> Iterator[dict[str, Any]]:
    """Each file's `[pip]` table, which uv's pip commands put first, and then the rest."""
    folders = [platformdirs.user_config_path("uv"), *_system_folders("uv"), Path("/etc/uv")]
    chosen = os.environ.get("UV_CONFIG_FILE")
    for path in [Path(chosen)] if chosen else [folder / "uv.toml" for folder in folders]:
        if path.is_file():
            try:
                config = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            except ValueError as error:
                raise BadInput(f"{path}: {error}") from None
            yield from (config.get("pip", {}), config)


def _pip_setting(name: str, own_only: bool = False) -> str:
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    user = [Path.home() / ".pip", platformdirs.user_config_path("pip")]
    machine = [] if own_only else [*_system_folders("pip"), Path("/etc")]
    folders = [*machine, *user, Path(sys.prefix)]
    config = configparser.RawConfigParser()
    config.optionxform = lambda key: key.lower().replace("_", "-").removeprefix("--")  # type: ignore[method-assign, assignment]
    try:
        if chosen != os.devnull:  # which makes pip read no file
            config.read([*(folder / "pip.conf" for folder in folders), chosen], "utf-8-sig")
    except (configparser.Error, UnicodeDecodeError) as error:
        raise BadInput(f"pip's configuration is damaged: {error}") from None
    return config.get("install", name, fallback="") or config.get("global", name, fallback="")


def _system_folders(tool: str) -> list[Path]:
    return [Path(top, tool) for top in (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")]
