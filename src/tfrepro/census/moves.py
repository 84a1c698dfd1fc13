"""Where a name that a stack lacks has gone: to another name of the same object. No I/O."""

import re
from collections import defaultdict
from collections.abc import Mapping

from tfrepro.census.taking import Answers

_NOT_OFFERED = re.compile(
    r"\.(src|python|_\w+|api|contrib|raw_ops|__internal__|dtensor)\b|\.compat\.v2|\("
)
_V1 = "tensorflow.compat.v1"
_MOST_ALIASES = 60


class Aliases:
    """For each name, the other names of its object on the newest stack that has it."""

    def __init__(self) -> None:
        self._of: dict[str, list[str]] = {}

    def learn(self, answers: Answers) -> None:
        groups = defaultdict(list)
        for name, answer in answers.items():
            if answer.identity is not None:
                groups[answer.identity].append(name)
        for identity, names in groups.items():
            offered = [name for name in names if not _NOT_OFFERED.search(name)][:_MOST_ALIASES]
            builtin = [identity] if isinstance(identity, str) and identity.isidentifier() else []
            for name in names:
                # A name that stands alone now, such as a deprecated wrapper, keeps its old company.
                if builtin or len(names) > 1:
                    self._of[name] = [*builtin, *offered]

    def replacements(self, answers: Answers, inherited: Mapping[str, str]) -> dict[str, str]:
        """`inherited` are those of an earlier stack, for names that were gone before these ran."""
        found = {}
        for name in {*self._of, *inherited, *(_plain(n) for n in answers if n.startswith(_V1))}:
            own = answers.get(name)
            if ".compat." in name or (own and (own.now or (own.how and not own.raises))):
                continue
            if name.partition(".")[0] in answers and (best := self._best(name, answers, inherited)):
                found[name] = best
        return found

    def _best(self, name: str, answers: Answers, inherited: Mapping[str, str]) -> str:
        in_v1 = name.replace("tensorflow", _V1, 1) if ".keras" not in name else ""
        candidates = [*self._of.get(name, ()), inherited.get(name, ""), in_v1]
        if builtin := next((each for each in candidates if each and "." not in each), None):
            return builtin
        root = "tf_keras" if name.startswith("tf_keras") else ""
        working = {
            each: answer
            for each in candidates
            if (answer := answers.get(each)) and "a" in answer.how and not answer.raises
            if each.startswith("tf_keras") == bool(root)
            if not (".keras" in each and ".compat." in each)
        }
        if in_v1 in working:  # a TensorFlow 2 name may have got another meaning since
            same = working[in_v1].identity
            working = {
                n: a for n, a in working.items() if n == in_v1 or (same and a.identity == same)
            }

        def distance(other: str) -> tuple[object, ...]:
            return (
                ".compat." in other,
                other.split(".")[0] != name.split(".")[0],
                other.rpartition(".")[2] != name.rpartition(".")[2],
                other.count("."),
                other,
            )

        return min(working, key=distance, default="")


def _plain(name: str) -> str:
    return name.replace(_V1, "tensorflow", 1)
