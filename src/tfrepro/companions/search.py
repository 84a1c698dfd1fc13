"""Finding the newest release that works, with few tries. Nothing here does I/O."""

from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import pairwise
from typing import TypeVar

Release = TypeVar("Release")


def newest_that_works(
    releases: Sequence[Release],
    failure: Callable[[Release], Hashable | None],
    likely: Collection[Release] = (),
) -> Release | None:
    """`releases` come newest first. Those between two that fail alike are taken to fail so too.

    `likely` ones are tried early, since they worked on a neighbouring stack.
    """
    failures = {0: failure(releases[0])} if releases else {}
    hints = [at for at, release in enumerate(releases) if release in likely]
    while failures:
        works = min((at for at, found in failures.items() if found is None), default=len(releases))
        edges = pairwise([*sorted(at for at in failures if at < works), works])
        open_ones = (
            range(newer + 1, older)
            for newer, older in edges
            if older == works or failures[newer] != failures[older]
        )
        if not (gap := next(filter(None, open_ones), None)):
            return releases[works] if works < len(releases) else None
        # The release after one that is likely to work is as likely to be the first that fails.
        guesses = [at for hint in hints for at in (hint, hint - 1) if at in gap]
        at = guesses[0] if guesses else gap[-1] if gap.stop == len(releases) else gap[len(gap) // 2]
        failures[at] = failure(releases[at])
    return None
