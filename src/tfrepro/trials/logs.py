"""The cache's folders of logs."""

import re
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tfrepro.storage import cache

LOG_DAYS = 30

# The cache may be a folder with `logs` of the user's own. Only what has these names is ours.
_FOLDER = re.compile(r"\d{8}-\d{6}-[a-z0-9_]{8}")
_LOG = re.compile(r"(\d+-)?tf\d.*-py\d.*\.log")


def log_folder() -> Path:
    """A new folder for one command's logs. Those of long ago are deleted."""
    for old in cache("logs").iterdir():
        with suppress(OSError):  # it has other files too, or another run has just deleted it
            ours = _FOLDER.fullmatch(old.name) and not old.is_symlink()
            if ours and old.stat().st_mtime < time.time() - LOG_DAYS * 86400:
                for log in [path for path in old.iterdir() if _LOG.fullmatch(path.name)]:
                    log.unlink()
                old.rmdir()
    return Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=cache("logs")))
