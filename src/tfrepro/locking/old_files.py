"""Files that pip takes from the index and uv does not, copied to where uv does.

uv refuses a `.tar.bz2`, and skips a file that is listed with a Requires-Python such as `!=3.0*`.
Nor does it take a wheel that it has built from such source, so the copy of the source is mended.
"""

import io
import re
import tarfile

from packaging.requirements import Requirement

from tfrepro.environments.installers import copies_of
from tfrepro.locking import index, wheels
from tfrepro.storage import write_atomically

_REFUSED = re.compile(
    r"([\w.-]+)==([\w.!]+) has a non-PEP 625-compliant|there is no version of ([\w.-]+)==([\w.!]+)"
)
_DECLARING = ("PKG-INFO", "setup.py", "setup.cfg", "pyproject.toml")
_WILD_BOUND = re.compile(rb"([<>]=?\s*\d+(?:\.\d+)*)\.?\*(?=\s*[,'\"]|\s*$)", re.MULTILINE)
_WILD_WITHOUT_DOT = re.compile(rb"(!=\s*\d+(?:\.\d+)+)\*")


def copy_refused(log: str, python: str) -> dict[str, str]:
    """The releases that uv's log refuses for such a reason, now with a file in `copies_of`."""
    copied = {}
    for found in _REFUSED.findall(" ".join(log.split())):
        name, version = filter(None, found)
        files = wheels.installable(Requirement(f"{name}=={version}"), python)
        file = max(files, key=lambda each: bool(each.tags), default=None)
        if not file or index.private_releases(name):
            continue
        is_old_format = not file.name.endswith((".whl", ".zip", ".tar.gz"))
        if is_old_format or wheels.python_range(file.requires_python) is None:
            new_name = f"{name.replace('-', '_')}-{version}.tar.gz" if is_old_format else file.name
            if not (path := copies_of(name, version) / new_name).exists():
                content = index.download(name, file.name)
                is_tar = new_name.endswith(".tar.gz")
                write_atomically(path, _as_tar_gz(content) if is_tar else content)
            copied[name] = version
    return copied


def _as_tar_gz(archive: bytes) -> bytes:
    with (
        tarfile.open(fileobj=io.BytesIO(archive)) as old,
        tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as new,
    ):
        for member in old:
            stream = old.extractfile(member) if member.isfile() else None
            if stream and member.name.rpartition("/")[2] in _DECLARING:
                text = _WILD_WITHOUT_DOT.sub(rb"\1.*", _WILD_BOUND.sub(rb"\1", stream.read()))
                stream, member.size = io.BytesIO(text), len(text)
            new.addfile(member, stream)
    return data.getvalue()
