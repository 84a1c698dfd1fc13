"""What the package indexes offer for Linux on x86-64."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import pypi_simple
import requests
from packaging.tags import Tag
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from tfrepro.environments import settings
from tfrepro.errors import CouldNotTest
from tfrepro.scratch import scratch
from tfrepro.secrets import masked

_TIMEOUT_SECONDS = 30
_PAGES_AT_ONCE = 8


class File(NamedTuple):
    version: Version
    python: str | None
    """The one Python that a wheel is built for, as `3.11`; None if it is not tied to one."""
    uploaded: date | None
    yanked: bool
    name: str = ""
    tags: tuple[Tag, ...] = ()
    """A wheel's, for Linux. A source archive has none."""
    requires_python: str = ""
    size: int = 0
    """In bytes, or 0 if the index does not say."""


def files(project: str) -> list[File]:
    """A project's source archives and usable wheels. Empty if no index has such a project."""
    return [*_on_extra_indexes(project), *_on_default_index(project)]


def read_ahead(projects: Iterable[str]) -> None:
    """Ask for many projects at once. Their files are remembered."""
    with ThreadPoolExecutor(_PAGES_AT_ONCE) as pool:
        list(pool.map(files, projects))


def private_releases(project: str) -> set[Version]:
    """Those on the extra indexes, unless these only mirror the default index's project."""
    own = _on_extra_indexes(project)
    mirrored = own and {file.name for file in own} <= {f.name for f in _on_default_index(project)}
    return set() if mirrored else {file.version for file in own}


def wheel_tags(project: str) -> dict[Version, set[Tag]]:
    """Those of each final release on the default index, for every platform."""
    found: dict[Version, set[Tag]] = {}
    for package in _packages(settings.index_url() or settings.public_index(), project):
        with suppress(InvalidWheelFilename, InvalidVersion):
            _, version, _, tags = parse_wheel_filename(package.filename)
            if not version.is_prerelease and not package.is_yanked:
                found.setdefault(version, set()).update(tags)
    return found


def download(project: str, name: str) -> bytes:
    """A file of the default index, checked against its digest."""
    url = settings.index_url() or settings.public_index()
    package = next(each for each in _packages(url, project) if each.filename == name)
    with _client(url) as client, scratch() as folder:
        try:
            client.download_package(package, folder / "file", timeout=_TIMEOUT_SECONDS)
        except (requests.RequestException, ValueError) as error:
            raise CouldNotTest(f"could not download {name} ({type(error).__name__})") from None
        return (folder / "file").read_bytes()


def _on_default_index(project: str) -> list[File]:
    return _files_on(settings.index_url() or settings.public_index(), project)


def _on_extra_indexes(project: str) -> list[File]:
    return [file for url in settings.extra_index_urls() for file in _files_on(url, project)]


@cache
def _files_on(url: str, project: str) -> list[File]:
    return [file for package in _packages(url, project) if (file := _usable(package))]


def _packages(url: str, project: str) -> list[pypi_simple.DistributionPackage]:
    try:
        return _page(url, project).packages
    except (pypi_simple.NoSuchProjectError, FileNotFoundError):
        return []
    except (requests.RequestException, ValueError) as error:
        answer = getattr(error, "response", None)
        why = type(error).__name__ if answer is None else f"{answer.status_code} {answer.reason}"
        raise CouldNotTest(masked(f"could not read the package index at {url} ({why})")) from None


def _page(url: str, project: str) -> pypi_simple.ProjectPage:
    if not url.startswith("http"):
        listing = Path(unquote(urlsplit(url).path), project, "index.html")
        return pypi_simple.ProjectPage.from_html(project, listing.read_bytes())
    with _client(url) as client:
        return client.get_project_page(project, timeout=_TIMEOUT_SECONDS)


def _client(url: str) -> pypi_simple.PyPISimple:
    client = pypi_simple.PyPISimple(url)
    if bundle := settings.certificates():
        client.s.verify = bundle
    return client


def releases(project: str) -> list[Version]:
    """Versions that have not been withdrawn, pre-releases included, oldest first."""
    return sorted({file.version for file in files(project) if not file.yanked})


def files_of(project: str, version: str, python: str) -> list[File]:
    """The files of one release that a Python, given as `3.11`, can install."""
    wanted = Version(version)
    return [f for f in files(project) if f.version == wanted and f.python in (None, python)]


def pythons(project: str, version: str) -> list[str]:
    """The Pythons that a release has wheels for, oldest first."""
    wanted = Version(version)
    return sorted(
        {f.python for f in files(project) if f.version == wanted and f.python}, key=Version
    )


def _usable(package: pypi_simple.DistributionPackage) -> File | None:
    python, tags = None, []
    try:
        version = Version(package.version or "")
        if package.package_type == "wheel":
            tags = [
                tag
                for tag in parse_wheel_filename(package.filename)[3]
                if tag.platform == "any"
                or (tag.platform.startswith("manylinux") and tag.platform.endswith("x86_64"))
            ]
            if not tags:
                return None
            if tags[0].abi.startswith("cp"):
                python = f"{tags[0].interpreter[2]}.{tags[0].interpreter[3:]}"
    except (InvalidVersion, InvalidWheelFilename):
        return None
    uploaded = package.upload_time.date() if package.upload_time else None
    if not tags and package.package_type != "sdist":
        return None  # an egg or an installer, which neither uv nor pip takes
    needs, size = package.requires_python or "", package.size or 0
    return File(
        version, python, uploaded, package.is_yanked, package.filename, (*tags,), needs, size
    )
