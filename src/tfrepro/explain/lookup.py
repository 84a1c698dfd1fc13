"""Looking a text of any size up in the catalogue and the census."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain, islice

from tfrepro.catalogue.symptom import Fit
from tfrepro.explain import companions, distributions, missing, shadowing
from tfrepro.explain.complaints import complaint
from tfrepro.explain.finding import Finding
from tfrepro.symptoms.match import Match, Target, matches_in, quote, targets
from tfrepro.symptoms.near import near_misses
from tfrepro.symptoms.paste import LONGEST_MESSAGE, Failure, clean, failures
from tfrepro.symptoms.wordings import letters, loosened, words
from tfrepro.workspace import Workspace

_BLOCK = 64_000
_OVERLAP = 3_000
_TRIES = 4
"""How many blocks with a symptom's words are read closely in vain, before others get a turn."""
_SECONDS, _SECONDS_PER_CHARACTER, _SECONDS_PER_BLOCK = 1.0, 5e-8, 0.25
_FAILURES_COMPARED = 10
_MOST_RELATED = _MOST_FINDINGS = 3


@dataclass(frozen=True)
class Answer:
    matches: list[Match]
    """Best first, and each issue once."""
    complete: bool
    """False if the text had so much that resembles known errors that not all was compared."""
    findings: list[Finding]
    """What the census says of the errors that no issue matches exactly, last error first."""


def look_up(text: str, workspace: Workspace) -> Answer:
    wanted = targets(workspace.issues)
    found, complete = _search(text, wanted)
    if all(match.fit > Fit.SIMILAR for match in found):
        judged = {match.symptom for match in found}
        others = [target for target in wanted if target.symptom not in judged]
        found += _near(clean(text[-_BLOCK:]), others, workspace)
    best = _best_first(found, workspace)
    exact = [match for match in best if match.fit is Fit.EXACT]
    findings = _findings(clean(text[-_BLOCK:]), exact, workspace)
    if not exact:
        return Answer(best[:_MOST_RELATED], complete, findings)
    twins = (
        Match(workspace.issue(slug), workspace.issue(slug).symptoms[0], Fit.TWIN)
        for match in exact
        for slug in match.issue.related
        if slug in workspace.slugs
    )
    return Answer(_best_first([*exact, *twins], workspace), complete, findings)


def _findings(passage: str, exact: Sequence[Match], workspace: Workspace) -> list[Finding]:
    if not workspace.census.columns:
        return []
    no_wheel = distributions.answer(passage, workspace.census.folder)
    found = {no_wheel.slug: no_wheel} if no_wheel else {}
    patterns = [loosened(match.symptom.pattern) for match in exact if match.symptom.pattern]
    raised = list(islice(failures(passage), _FAILURES_COMPARED))
    for failure in raised or [Failure("", passage[-1500:], passage[-3000:])]:
        if any(pattern.search(each) for pattern in patterns for each in failure.readings):
            continue
        finding = shadowing.answer(failure) or companions.answer(failure, workspace.companions)
        if not finding and (lack := complaint(failure)):
            finding = missing.answer(lack, workspace)
        if finding:
            found.setdefault(finding.slug, replace(finding, quote=quote(failure)))
    return list(found.values())[:_MOST_FINDINGS]


def _search(text: str, wanted: Sequence[Target]) -> tuple[list[Match], bool]:
    """The clock matters only for a text that is made of little but near misses."""
    found: list[Match] = []
    pending, complete = set(wanted), True
    deadline = time.process_time() + _SECONDS + _SECONDS_PER_CHARACTER * len(text)
    for end, candidates in chain([(len(text), wanted)], _earlier_blocks(text, wanted, pending)):
        started = time.process_time()
        if started > deadline:
            return found, False
        if not candidates:
            continue
        passage = clean(text[max(0, end - _BLOCK - LONGEST_MESSAGE) : end + _OVERLAP])
        for match in matches_in(passage, candidates, depth=len(text) - end):
            found += [match] if match else []
            if match and match.fit is Fit.EXACT:
                pending -= {each for each in candidates if each.symptom is match.symptom}
            if time.process_time() > started + _SECONDS_PER_BLOCK:
                complete = False
                break
    return found, complete


def _earlier_blocks(
    text: str, wanted: Sequence[Target], pending: Set[Target]
) -> Iterator[tuple[int, list[Target]]]:
    """Where each block ends, last first, and the pending symptoms whose fixed words it has.

    The set of a block's words costs the same however many symptoms there are.
    """
    tries: Counter[tuple[Target, bool]] = Counter()
    put_off = []
    index = _by_rarest_word(wanted) if len(text) > _BLOCK else {}
    for end in range(len(text) - _BLOCK, 0, -_BLOCK):
        block = clean(text[max(0, end - _BLOCK) : end + _OVERLAP])
        vocabulary = {b"", *words(block)}
        skeleton, candidates = letters(block), []
        hinted = (target for word in index if word in vocabulary for target in index[word])
        for target in dict.fromkeys(filter(pending.__contains__, hinted)):
            possible = [w for w in target.wordings if w.whole_words <= vocabulary]
            if not possible:
                continue
            typed = any(letters(name) in vocabulary for name in target.symptom.types)
            if tries[target, typed] >= _TRIES:
                put_off += [(end, target)] if typed else []  # without its type it is never exact
            elif any(wording.occurs_in(skeleton) for wording in possible):
                tries[target, typed] += 1
                candidates.append(target)
        yield end, candidates
    yield from ((end, [target]) for end, target in put_off if target in pending)


def _by_rarest_word(wanted: Iterable[Target]) -> dict[bytes, list[Target]]:
    """The longest word stands in for the rarest."""
    index: dict[bytes, list[Target]] = {}
    for target in wanted:
        for word in {max(sorted(w.whole_words), key=len, default=b"") for w in target.wordings}:
            index.setdefault(word, []).append(target)
    return index


def _near(passage: str, wanted: Sequence[Target], workspace: Workspace) -> Iterator[Match]:
    found = list(islice(failures(passage), _FAILURES_COMPARED)) or [Failure("", passage[-1500:])]
    rows = {slug: workspace.row(slug).values() for slug in workspace.slugs}
    recorded = {
        target: {
            cell.outcome("repro").message
            for cell in rows[target.issue.slug]
            if cell.symptom == target.symptom.name
        }
        for target in wanted
    }
    return near_misses(found, wanted, recorded)


def _best_first(found: Iterable[Match], workspace: Workspace) -> list[Match]:
    """The last error is the one that ended the program. Of its causes, the one whose pattern
    says most comes first, and then the one that the most stacks show."""
    best: dict[str, Match] = {}
    for match in sorted(found, key=lambda match: (match.fit, match.rank)):
        best.setdefault(match.issue.slug, match)

    def reach(match: Match) -> int:
        return sum(bool(cell.symptom) for cell in workspace.row(match.issue.slug).values())

    return sorted(best.values(), key=lambda match: (match.fit, match.rank, -reach(match)))
