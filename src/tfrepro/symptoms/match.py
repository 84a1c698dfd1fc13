"""Whether a passage shows a symptom. No I/O."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.symptom import Fit, Symptom
from tfrepro.secrets import masked
from tfrepro.symptoms.paste import Failure, failures
from tfrepro.symptoms.wordings import Wording, letters, loosened, wordings

_SIGNALS = {
    "SIGSEGV": re.compile(r"SIGSEGV|[Ss]egmentation fault|(code|status):? (139|-11)\b"),
    "SIGABRT": re.compile(r"SIGABRT|Aborted|Abort trap|(code|status):? (134|-6)\b"),
}
_QUOTED_CHARACTERS = 300
_WINDOW = 4_000
"""How much text a pattern's `.*` may span where no exception bounds the message."""


REASONS = {
    Fit.EXACT: "the error matches this issue's symptom",
    Fit.NO_PLACE: "the message matches, but it has other causes too; paste its traceback",
    Fit.NO_TYPE: "the message matches, but no exception type comes before it",
    Fit.OTHER_TYPE: "the message matches, but the exception's type differs",
    Fit.CUT_SHORT: "the message starts like this issue's, and is cut short",
    Fit.SIMILAR: "the message is only worded alike",
    Fit.OTHER_PLACE: "the message matches, but the traceback leads somewhere else",
    Fit.SAME_SIGNAL: "the process died of the same signal, which has many causes",
    Fit.TWIN: "it gives a message like that of a match above, for another cause",
}


@dataclass(frozen=True, eq=False)
class Target:
    """A symptom, ready to be looked for."""

    issue: Issue
    symptom: Symptom

    @cached_property
    def wordings(self) -> list[Wording]:
        return wordings(self.symptom.pattern)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return loosened(self.symptom.pattern)

    def match(self, failure: Failure, *rank: int) -> "Match | None":
        """Its rank ends with how many of the pattern's fixed letters the message has."""
        # The linear test comes first, and spares the pattern the texts on which it backtracks.
        present = [w for w in self.wordings if w.occurs_in(failure.letters)]
        for reading in failure.readings if present else ():
            fit = self.symptom.fit(failure.type, reading, failure.frames, self.pattern)
            if fit is not None:
                evidence = max(sum(map(len, wording.letters)) for wording in present)
                return Match(self.issue, self.symptom, fit, quote(failure), (*rank, -evidence))
        return None


@dataclass(frozen=True)
class Match:
    issue: Issue
    symptom: Symptom
    fit: Fit
    quote: str = ""
    """The start of the user's error."""
    rank: tuple[float, ...] = ()
    """Orders matches that fit equally well; lower is better."""

    @property
    def label(self) -> str:
        return "exact" if self.fit is Fit.EXACT else "related"

    @property
    def offers_fix(self) -> bool:
        """Not where the error is seen to differ from the one that the fix was tested on."""
        return self.fit not in (Fit.SIMILAR, Fit.OTHER_PLACE)


def targets(issues: Iterable[Issue]) -> list[Target]:
    return [Target(issue, s) for issue in issues for s in issue.symptoms if s.kind != "hang"]


def matches_in(passage: str, wanted: Sequence[Target], depth: int) -> Iterator[Match | None]:
    """The matches in cleaned text that lies `depth` passages before the log's end.

    None comes after each step that found nothing, so that the caller can stop in time.
    """
    everything = letters(passage)
    present = [t for t in wanted if any(w.occurs_in(everything) for w in t.wordings)]
    raised = [target for target in present if target.symptom.kind != "crash"]
    unmatched = dict.fromkeys(present)
    seen = set()
    for failure in failures(passage) if raised else ():
        if (key := (failure.type, failure.message, failure.before[-200:])) in seen:
            continue
        seen.add(key)
        for target in raised:
            if match := target.match(failure, depth, -failure.end):
                unmatched.pop(target, None)
                yield match
        yield None
    for target in unmatched:
        yield _without_type(passage, target, depth)


def quote(failure: Failure) -> str:
    text = failure.message.partition("\n\n")[0] if failure.type else failure.message
    text = " ".join(f"{failure.type}{': ' * bool(failure.type)}{masked(text[:4000])}".split())
    shown = "".join(filter(str.isprintable, text[:_QUOTED_CHARACTERS]))
    return shown + " ..." * (len(text) > _QUOTED_CHARACTERS)


def _without_type(passage: str, target: Target, depth: int) -> Match | None:
    """A crash's last words, or a message that was printed or copied without its exception."""
    issue, symptom = target.issue, target.symptom
    if symptom.has_no_message:
        return None
    if not symptom.pattern:
        signals = (_SIGNALS.get(name) or re.compile(name) for name in symptom.types)
        said = next(filter(None, (signal.search(passage) for signal in signals)), None)
        return Match(issue, symptom, Fit.SAME_SIGNAL, said[0], (depth,)) if said else None
    for end in range(len(passage), 0, -_WINDOW // 2):
        window = Failure("", passage[max(0, end - _WINDOW) : end])
        if not any(wording.occurs_in(window.letters) for wording in target.wordings):
            continue
        lines = (Failure("", line) for line in reversed(window.message.splitlines()))
        for failure in (*lines, window):
            if match := target.match(failure, depth, -end):
                return match
    return None
