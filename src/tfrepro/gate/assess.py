"""From a move and some paths to a report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from tfrepro.analysis import comments, names
from tfrepro.analysis.files import find_files
from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.trigger import Trigger
from tfrepro.errors import BadInput
from tfrepro.gate.report import Item, Report, Section
from tfrepro.gate.settings import Settings, check_slug, read_settings
from tfrepro.rules import legacy_keras
from tfrepro.rules.changes import Change
from tfrepro.rules.judge import Effect, Move, Routes
from tfrepro.rules.scan import Hit, Scan, scan, shown
from tfrepro.rules.side import Side

_SECTIONS: dict[Change, Section] = {
    "starts": "findings",
    "changes": "findings",
    "unknown": "unknown",
    "inexpressible": "unknown",
    "conditional": "conditional",
    "fixed": "fixed",
}
_BLOCKING = ("findings", "unknown")
_IMPORTS_TF_KERAS = "import tf_keras"
"""What the hits of that import go by, in place of a slug."""
_PARENTS = {"ModuleNotFoundError": "ImportError"}

_Entry = tuple[Section, Item, str]
"""With the reason for which it is accepted, if it is."""


def assess(
    move: Move, paths: Sequence[str], *, measure: bool = False, may_be_empty: bool = False
) -> Report:
    workspace = move.workspace
    settings = read_settings(paths[0] if paths else ".", workspace.slugs)
    report, sought, scanned = Report(move), list[Issue](), Scan()
    has_code = bool(paths) or may_be_empty
    if has_code:
        sought = [i for i in workspace.issues if i.triggers and (measure or _matters(move, i))]
        scanned = _scan(_files(paths, settings, report, may_be_empty), sought, report)
    code = _Code(move, scanned)
    report.lacks_tf_keras = code.lacks_tf_keras
    hits = [hit for hit in scanned.hits if hit.slug != _IMPORTS_TF_KERAS]
    if measure:
        from tfrepro.gate import measuring  # it needs Linux, and is slow to import

        touched = workspace.select(hit.slug for hit in hits) if hits or not has_code else []
        for side in (move.before, move.after):
            measuring.measure(workspace, side, touched)

    unsought = filter(None, (move.effect(i) for i in workspace.issues if i not in sought))
    entries = [*_unplaced(unsought, has_code, settings), *code.entries(hits, settings)]
    for section, item, reason in entries:
        if reason and section in (*_BLOCKING, "guarded", "unseen"):
            section, item = "accepted", replace(item, note=reason)
        report.items.setdefault(section, []).append(item)
    return report


def _matters(move: Move, issue: Issue) -> bool:
    """Whether it is worth a search. Most conditional issues are touched by every import."""
    routes = [(root, root) for root in ("", *names.KERAS_ROOTS)]
    routes += [("tensorflow.keras", "tf_keras"), ("tf_keras", "tensorflow.keras")]
    return any(move.change(issue, each) not in ("none", "conditional") for each in routes)


def _unplaced(effects: Iterable[Effect], has_code: bool, settings: Settings) -> Iterator[_Entry]:
    """The issues that were not searched for, as there is no code or they have no trigger."""
    for effect in effects:
        section = "inexpressible" if effect.change == "inexpressible" else _SECTIONS[effect.change]
        if has_code and section in _BLOCKING:
            section = "unseen"
        if not (has_code and section == "fixed"):
            yield section, Item(**vars(effect)), settings.reason(effect.issue.slug, None)


class _Code:
    """What the move does at each place where the code meets an issue."""

    def __init__(self, move: Move, scanned: Scan) -> None:
        self._move, self._scanned = move, scanned
        self._effect: Callable[[str, Routes, bool], Effect | None] = cache(
            lambda slug, *rest: move.effect(move.workspace.issue(slug), *rest)
        )

    def entries(self, hits: Sequence[Hit], settings: Settings) -> Iterator[_Entry]:
        """Each issue once for each line that meets it."""
        gravest: dict[object, _Entry] = {}
        order = [*_BLOCKING, "guarded", "conditional", "fixed"]
        for hit in hits:
            if found := self._judged(hit):
                section, effect = found
                item = Item(**vars(effect), place=hit.place, span=hit.span, code=hit.code)
                entry = section, item, hit.accepted or settings.reason(hit.slug, hit.file)
                earlier = gravest.get((hit.slug, hit.place), entry)
                gravest[hit.slug, hit.place] = min(earlier, entry, key=lambda e: order.index(e[0]))
        return iter(gravest.values())

    @property
    def lacks_tf_keras(self) -> str:
        """The first place that needs tf-keras, if the target has none."""
        after = self._move.after
        if after.installed.has("tf_keras") or after.stack.flavour != "keras3":
            return ""
        importing = (
            str(hit.place)
            for hit in self._scanned.hits
            if hit.slug == _IMPORTS_TF_KERAS and hit.on_target is not False and not hit.catches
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
        for root in sorted(hit.routes) or [""]:
            before, after = (self._route(side, root, hit.file) for side in ends)
            effect = self._effect(hit.slug, (before, after), hit.on_source is not False)
            other_phase = effect and effect.symptom and hit.symptom not in ("", effect.symptom.name)
            effects.append(None if other_phase else effect)
        effect = min(
            filter(None, effects), key=lambda e: list(_SECTIONS).index(e.change), default=None
        )
        if effect is None:
            return None
        if (section := _SECTIONS[effect.change]) not in _BLOCKING:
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
        rerouted = root == "tensorflow.keras" and side.installed.has("tf_keras")
        return "tf_keras" if rerouted and file in self._with_the_variable else root

    @cached_property
    def _with_the_variable(self) -> set[Path]:
        return legacy_keras.files_with_it(self._scanned.loadings, self._move.after.installed)


def _is_caught(effect: Effect, hit: Hit) -> bool:
    """A `try` can catch an error of the type that it names, but never a wrong result."""
    types = effect.symptom.types if effect.symptom else ["ImportError", "AttributeError"]
    caught = {"Exception", *types, *(_PARENTS.get(name) for name in types)}
    return effect.kind == "error" and not caught.isdisjoint(hit.catches)


def _files(
    paths: Sequence[str], settings: Settings, report: Report, may_be_empty: bool
) -> list[Path]:
    files, closed = find_files(paths, settings.excluded)
    if not (may_be_empty or closed or any(file.stat().st_size for file in files)):
        problem = "only empty files" if files else "no .py file or notebook that is not ignored"
        raise BadInput(f"nothing to check in {', '.join(paths)}: {problem}")
    report.files = len(files)
    report.unread += [(shown(folder), why) for folder, why in closed.items()]
    return files


def _scan(files: Sequence[Path], issues: Sequence[Issue], report: Report) -> Scan:
    triggers = {issue.slug: tuple(issue.triggers) for issue in issues}
    triggers[_IMPORTS_TF_KERAS] = (Trigger(use="tf_keras"),)
    result = scan(files, triggers, report.before.installed, report.after.installed)
    if len(files) == len(result.unread) == 1 and "binary" in result.unread[0][1]:
        raise BadInput(f"nothing to check: {shown(files[0])} is binary, not text")
    for place, comment in result.comments:
        if not comment.slugs:
            raise BadInput(f"{place}: the comment must read `{comments.FORM}`")
        for slug in comment.slugs:
            check_slug(slug, report.move.workspace.slugs, str(place))
    report.unread += result.unread
    return result
