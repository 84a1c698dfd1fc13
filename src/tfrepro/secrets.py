"""The one rule for what of a URL is never shown and never stored."""

import re
from typing import Any, TextIO
from urllib.parse import urlsplit

MASK = "***"

_URL = re.compile(r"""(?<![a-z+])[a-z+]{2,12}:/{1,2}(?=[^/\s])[^\s"<>]+""", re.IGNORECASE)
# A password may hold `/` and `@`, so it ends at the last `@` that a host and a path follow.
_LOGIN = re.compile(r"[^/:]*:.*@(?=[\w.-]+(:\d+)?/)|[^/]*@|[^/:]*:.*@")
_CONDA_TOKEN = re.compile(r"(?<=/t/)[^/]+")
_QUERY_VALUE = re.compile(r"([?&][\w.-]+=)[^&#'`)]+")
_OF_AN_INDEX = re.compile(r"/simple(/|$)|\.(whl|conda|tar\.gz|tar\.bz2|zip)\b|/repodata")
_FOLDERS = re.compile(r"/[^?#]*?(?=/simple(?:/|$)|/[^/?#]*\.[^/?#]*(?:[?#].*)?$)")
_PLAIN_PATH = re.compile(r"[a-z/+_.-]*")

_private_paths: set[str] = set()


def masked(text: str) -> str:
    """Without logins, tokens, signatures, and the path of a package index, which may be a token."""
    if ":/" not in text:
        return text
    return _URL.sub(lambda url: _masked_url(url[0]), text)


def keep_private(url: str) -> None:
    """From now on, mask this index's or channel's path, whatever it looks like."""
    path = urlsplit(url).path.rstrip("/").removesuffix("/simple")
    if path not in ("", "/conda-forge") and url.startswith("http"):
        _private_paths.add(path)


def has_secret_path(url: str) -> bool:
    """Whether a tool that keeps URLs in its cache might store a token with this one."""
    parts = urlsplit(url)
    odd = parts.query or "/t/" in parts.path or not _PLAIN_PATH.fullmatch(parts.path)
    return url.startswith("http") and bool(odd)


class MaskedStream:
    """Standard output or standard error, with all that is written to it masked."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(masked(text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _masked_url(url: str) -> str:
    scheme, slashes, rest = re.split(r"(:/{1,2})", url, maxsplit=1)
    if login := _LOGIN.match(rest):
        rest = f"{MASK}@{rest[login.end() :]}"
    host, slash, path = rest.partition("/")
    path = _CONDA_TOKEN.sub(MASK, slash + path)
    for private in _private_paths:
        path = f"/{MASK}{path.removeprefix(private)}" if path.startswith(private) else path
    if _OF_AN_INDEX.search(path) and not path.startswith("/simple"):
        path = _FOLDERS.sub(f"/{MASK}", path, count=1)
    return scheme + slashes + host + _QUERY_VALUE.sub(rf"\1{MASK}", path)
