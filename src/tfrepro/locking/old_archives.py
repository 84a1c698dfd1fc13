"""Source that pip takes and uv refuses for its format, such as a `.tar.bz2`."""

import io
import re
import tarfile

from tfrepro.environments.installers import repacked_sources
from tfrepro.locking import index
from tfrepro.storage import write_atomically

_REFUSED = re.compile(r"([\w.-]+)==(\S+) has a non-PEP 625-compliant")


def repack(log: str) -> bool:
    """Put the archives that uv's log refuses where uv finds them. False if there is no new one."""
    repacked = False
    for name, version in _REFUSED.findall(" ".join(log.split())):
        path = repacked_sources() / f"{name.replace('-', '_')}-{version}.tar.gz"
        if not path.exists() and (archive := index.source_archive(name, version)):
            with (
                tarfile.open(fileobj=io.BytesIO(archive)) as old,
                tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as new,
            ):
                for member in old:
                    new.addfile(member, old.extractfile(member) if member.isfile() else None)
            write_atomically(path, data.getvalue())
            repacked = True
    return repacked
