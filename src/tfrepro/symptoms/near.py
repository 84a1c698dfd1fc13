"""Near misses: messages that are cut short, or worded like a known one. No I/O."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise

from tfrepro.catalogue.symptom import Fit
from tfrepro.symptoms.match import Match, Target, quote
from tfrepro.symptoms.paste import Failure
from tfrepro.symptoms.wordings import words

Pair = tuple[bytes, bytes]

_BOILERPLATE = frozenset(
    words(
        "a an the is are was be been of in on to as at by for from with and or not no has have "
        "it this that please object attribute module named cannot can could import name got "
        "unexpected keyword argument arguments error exception encountered when calling received"
    )
)
"""Words that the messages of unrelated errors share."""
_SHARE_OF_WORDING = 0.6
_SHARE_OF_PASTE = 0.7
_MOST_ISSUES = 3
"""A phrase in the recorded messages of more issues than this tells them apart no more."""
_WORDS_READ = 300
_SHORTEST_START = 12
_ABOUT_A_NAME = re.compile(
    r"(has no attribute|cannot import name|No module named|unexpected keyword argument) '[\w.]+'"
)
"""In these the name is all that tells one cause from another, so no wording is near."""


def near_misses(
    found: Sequence[Failure], wanted: Sequence[Target], recorded: Mapping[Target, Set[str]]
) -> Iterator[Match]:
    """`found` is last first. `recorded` has the messages with which each symptom was measured."""
    errors = [target for target in wanted if target.symptom.kind != "wrong-result"]
    fixed = {t: [_pairs(*wording.pieces) for wording in t.wordings] for t in errors}
    whole = {t: [*(_pairs(message) for message in recorded[t]), *fixed[t]] for t in errors}
    by_issue = {(t.issue.slug, pair) for t in errors for pairs in whole[t] for pair in pairs}
    spread = Counter(pair for _, pair in by_issue)
    for order, failure in enumerate(found):
        said = _pairs(failure.message)
        # Where a message is cut, its last word may be too.
        opening = _pairs(
            failure.message.strip().partition("\n\n")[0].rstrip(". ").rpartition(" ")[0]
        )
        telling = {pair for pair in opening if spread[pair] <= _MOST_ISSUES}
        start = failure.readings[0].rstrip(". ")
        for target in errors:
            if failure.type and failure.type not in target.symptom.types:
                continue
            share = max(
                *(_share(pairs, said, 2, _SHARE_OF_WORDING) for pairs in fixed[target]),
                *(_share(telling, pairs, 3, _SHARE_OF_PASTE) for pairs in whole[target]),
            )
            cut = len(start) >= _SHORTEST_START and any(
                m.startswith(start) for m in recorded[target]
            )
            if cut or (share and not _ABOUT_A_NAME.search(start)):
                fit = Fit.CUT_SHORT if cut else Fit.SIMILAR
                yield Match(target.issue, target.symptom, fit, quote(failure), (order, -share))


def _pairs(*texts: str) -> set[Pair]:
    """Neighbouring words. Numbers are shapes and counters, and say nothing of the cause."""
    runs = ([word for word in words(text)[:_WORDS_READ] if not word.isdigit()] for text in texts)
    return {pair for run in runs for pair in pairwise(run) if not _BOILERPLATE.issuperset(pair)}


def _share(part: set[Pair], of: set[Pair], least: int, threshold: float) -> float:
    common = len(part & of)
    return common / len(part) if common >= max(least, threshold * len(part)) else 0
