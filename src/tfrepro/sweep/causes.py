"""Grouping differences by what brings them about. Nothing here does I/O."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from tfrepro.sweep.differences import Difference


@dataclass(frozen=True)
class Group:
    """Differences with one cause, as far as the cases can tell. The simplest comes first."""

    differences: list[Difference]

    @property
    def simplest(self) -> Difference:
        return self.differences[0]

    @property
    def subjects(self) -> list[str]:
        return list(dict.fromkeys(each.case.subject for each in self.differences))


def grouped(differences: Iterable[Difference]) -> list[Group]:
    """A case is put down to the least part of its variations that differs too.

    Names of one module that differ under the same variation usually share the code at fault.
    """
    least: dict[object, list[Difference]] = defaultdict(list)
    groups: dict[object, list[Difference]] = defaultdict(list)
    for each in sorted(differences, key=lambda each: len(each.case.varied)):
        simpler = least[each.old, each.new, each.case.subject, each.case.way]
        varied = set(each.case.varied)
        cause = next((one for one in simpler if varied >= set(one.case.varied)), each)
        if cause is each:
            simpler.append(each)
        case = cause.case
        # Unlike a mask or weights, odd values find a fault in each formula by itself.
        shared = any(name not in ("inputs:", "dtype:") for name, _ in case.varied)
        scope = case.subject.rpartition(".")[0] if shared else case.subject
        names = tuple(name for name, _ in case.varied)
        groups[each.old, each.new, scope, case.way, names, cause.what].append(each)
    return [Group(each) for each in groups.values()]
