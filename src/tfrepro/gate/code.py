"""What a move does at each place where the code meets an issue, or breaks by the census."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from tfrepro.census.api import part_of
from tfrepro.census.breaks import Touch
from tfrepro.gate.report import Item, Section
from tfrepro.gate.settings import Settings
from tfrepro.rules import legacy_keras
from tfrepro.rules.changes import BREAKS, Change
from tfrepro.rules.hits import Hit, Scan
from tfrepro.rules.judge import Effect, Move, Routes
from tfrepro.rules.scan import shown
from tfrepro.rules.side import Side

SECTIONS: dict[Change, Section] = {
    "starts": "findings",
    "changes": "findings",
    "unknown": "unknown",
    "inexpressible": "unknown",
    "conditional": "conditional",
    "fixed": "fixed",
}
BLOCKING = ("findings", "unknown")
IMPORTS_TF_KERAS = "import tf_keras"
"""What the hits of that import go by, in place of a slug."""
_PARENTS = {"ModuleNotFoundError": "ImportError"}

Entry = tuple[Section, Item, str]
"""With the reason for which it is accepted, if it is."""


class Code:
    def __init__(self, move: Move, scanned: Scan, dependencies: Container[Path] = ()) -> None:
        self._move, self._scanned, self._dependencies = move, scanned, dependencies
        self._effect = cache(self._work_out)

    def entries(self, hits: Sequence[Hit], settings: Settings) -> Iterator[Entry]:
        """Each issue once for each line and missing name. The catalogue's fuller answer wins."""
        gravest: dict[object, Entry] = {}
        order = [*BLOCKING, "guarded", "conditional", "fixed"]
        answered: dict[object, list[tuple[Hit, Effect]]] = defaultdict(list)
        for hit in sorted(hits, key=lambda hit: (bool(hit.touch), hit.span)):
            if hit.touch and any(_covers(*each, hit) for each in answered[hit.place]):
                continue
            if found := self._judged(hit):
                section, effect = found
                if not hit.touch and effect.change in BREAKS:
                    answered[hit.place].append((hit, effect))
                item = Item(**vars(effect)).at(hit)
                entry = section, item, hit.accepted or settings.reason(hit.slug, hit.file)
                key = hit.slug, hit.place, hit.broken
                gravest[key] = min(gravest.get(key, entry), entry, key=lambda e: order.index(e[0]))
        return iter(gravest.values())

    def _work_out(
        self, slug: str, touch: Touch | None, routes: Routes, ran_before: bool
    ) -> Effect | None:
        if touch:
            return self._move.api_effect(touch, slug, routes, ran_before)
        return self._move.effect(self._move.workspace.issue(slug), routes, ran_before)

    @property
    def lacks_tf_keras(self) -> str:
        """The first place that needs tf-keras, if the target has none."""
        after = self._move.after
        if after.installed.has("tf_keras") or after.stack.flavour != "keras3":
            return ""
        importing = (
            str(hit.place)
            for hit in self._scanned.hits
            if hit.slug == IMPORTS_TF_KERAS and hit.on_target is not False and not hit.catches
        )
        setting = (
            shown(file)
            for file, loading in self._scanned.loadings.items()
            if loading.sets_it and file in self._with_the_variable
        )
        return min([*importing, *setting], default="")

    def _judged(self, hit: Hit) -> tuple[Section, Effect] | None:
        ends = self._move.before, self._move.after
        effects = []
        roots = [part_of(hit.touch.name)] if hit.touch else sorted(hit.routes)
        for root in roots or [""]:
            before, after = (self._route(side, root, hit.file) for side in ends)
            effect = self._effect(hit.slug, hit.touch, (before, after), hit.on_source is not False)
            other_phase = effect and effect.symptom and hit.symptom not in ("", effect.symptom.name)
            effects.append(None if other_phase else effect)
        effect = min(
            filter(None, effects), key=lambda e: list(SECTIONS).index(e.change), default=None
        )
        if effect is None:
            return None
        if (section := SECTIONS[effect.change]) not in BLOCKING:
            return section, effect
        if hit.on_target is False or hit.only_as_fallback or _is_caught(effect, hit):
            return "guarded", effect
        if hit.on_target == "unclear":
            return "unknown", replace(
                effect, note="the version check around it could not be worked out"
            )
        if not all(effects):
            return "unknown", replace(
                effect, note="the file imports two Kerases, and only one has it"
            )
        return section, effect

    def _route(self, side: Side, root: str, file: Path) -> str:
        return "tf_keras" if root == "tensorflow.keras" and self._reroutes(side, file) else root

    def gets_tf_keras(self, side: Side, files: Sequence[Path]) -> bool:
        """Whether `tf.keras` is tf-keras in all these files, or with none, in any program."""
        if side.stack.flavour != "keras3":
            return side.stack.flavour == "tf-keras"
        return (
            all(self._reroutes(side, file) for file in files)
            if files
            else self._reroutes(side, None)
        )

    def _reroutes(self, side: Side, file: Path | None) -> bool:
        """A dependency runs in the project's programs, and gets what they set."""
        if not side.installed.has("tf_keras"):
            return False
        is_own = file and file not in self._dependencies
        return file in self._with_the_variable if is_own else bool(self._with_the_variable)

    @cached_property
    def _with_the_variable(self) -> set[Path]:
        return legacy_keras.files_with_it(self._scanned.loadings, self._move.after.installed)


def _covers(known: Hit, effect: Effect, found: Hit) -> bool:
    """Whether an issue's finding is about the very thing that the census found on its line."""
    assert found.touch and found.broken
    name = found.touch.name
    if found.touch.kind == "call" and found.broken.detail:
        keywords = {each for each in known.about if "." not in each}
        is_keyword = found.broken.what in ("refused", "ignored")
        return name in known.about and (
            found.broken.detail in keywords or not (keywords or is_keyword)
        )
    alike = (f"{a}.".startswith(f"{b}.") for n in known.about for a, b in ((n, name), (name, n)))
    return effect.kind == "error" and (
        any(alike) if not known.broken else known.broken == found.broken
    )


def _is_caught(effect: Effect, hit: Hit) -> bool:
    """A `try` can catch an error of the type that it names, but never a wrong result."""
    types = effect.symptom.types if effect.symptom else ["ImportError", "AttributeError"]
    caught = {"Exception", *types, *(_PARENTS.get(name) for name in types)}
    return effect.kind == "error" and not caught.isdisjoint(hit.catches)
