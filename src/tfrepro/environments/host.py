"""What this machine can do."""

import os
import platform
import shutil
from functools import cache
from pathlib import Path

from tfrepro.errors import CouldNotTest


def require_supported_platform() -> None:
    system, machine = platform.system(), platform.machine()
    if (system, machine) != ("Linux", "x86_64"):
        raise CouldNotTest(
            f"running TensorFlow stacks needs Linux on x86-64, and this is {system} on {machine}; "
            "list, show, stack, gate, explain and report work everywhere"
        )


def require_space(folder: Path, megabytes: int) -> None:
    free = shutil.disk_usage(folder).free // 1_000_000
    if free < megabytes:
        raise CouldNotTest(
            f"not enough disk: {megabytes} MB are needed in {folder} and {free} MB are free; "
            "try `tfrepro env prune`, --drop or TFREPRO_CACHE"
        )


@cache
def gpus() -> tuple[str, ...]:
    """The NVIDIA cards that may be used, as values for CUDA_VISIBLE_DEVICES."""
    if not shutil.which("nvidia-smi"):
        return ()
    import subprocess  # slow to import, and every command loads this module

    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listing = subprocess.run(query, capture_output=True, text=True, check=False)
    cards = listing.stdout.split() if listing.returncode == 0 else []
    chosen = os.environ.get("CUDA_VISIBLE_DEVICES")
    if cards and chosen is not None:
        cards = [card for card in chosen.split(",") if card and not card.startswith("-")]
    return tuple(cards)


def cores() -> int:
    return len(os.sched_getaffinity(0))
