"""From a move and some paths to a report."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tfrepro.analysis import comments, names
from tfrepro.analysis.files import find_files
from tfrepro.analysis.traces import Trace
from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.trigger import Trigger
from tfrepro.companions.table import SLUG_PREFIX
from tfrepro.errors import BadInput
from tfrepro.gate import packages
from tfrepro.gate.code import BLOCKING, IMPORTS_TF_KERAS, SECTIONS, Code, Entry
from tfrepro.gate.dependencies import Dependencies, package_of, reach
from tfrepro.gate.doubts import settle
from tfrepro.gate.report import Item, Report
from tfrepro.gate.settings import Settings, check_slug, read_settings
from tfrepro.rules.hits import Hit, Scan
from tfrepro.rules.judge import Move
from tfrepro.rules.rewrites.api import table
from tfrepro.rules.scan import Search, scan, shown
from tfrepro.rules.touches import Coverage, Sieve

_CLUE = "clue of "
"""Starts what the hits of an issue's clues go by."""


class Assessment:
    """The code is read once, which refuses bad input. After that only what changes is read."""

    def __init__(
        self, move: Move, paths: Sequence[str], *, measure: bool = False, may_be_empty: bool = False
    ) -> None:
        self._move, self._paths, self._measure = move, paths, measure
        workspace = move.workspace
        self._settings = read_settings(paths[0] if paths else ".", workspace.slugs)
        self._has_code = bool(paths) or may_be_empty
        self._sought, self._files, self._closed = list[Issue](), list[Path](), dict[Path, str]()
        self._issues = [
            issue
            for issue in workspace.issues
            if not (self._has_code and packages.speak_for(issue, workspace.companions))
        ]
        self.scanned = Scan()
        self.trace: Trace | None = None
        self.refused: dict[Path, str] = {}
        """The files whose edits could not be made, and why."""
        self._dependencies, self._their_scan = Dependencies(), Scan()
        if not self._has_code:
            return
        if measure:
            from tfrepro.gate import measuring  # it needs Linux, and is slow to import

            for side in (move.before, move.after):
                measuring.take_census(workspace, side)
        can_be = (issue for issue in self._issues if _can_be_sought(move, issue))
        self._sought = [issue for issue in can_be if measure or _matters(move, issue)]
        self._files, self._closed = _files(paths, self._settings, may_be_empty)
        self._search = _search(move, self._sought)
        self.scanned = scan(self._files, self._search)
        _refuse_bad_input(self._files, self.scanned, workspace.slugs)

    def add_trace(self, trace: Trace) -> None:
        rules = self._settings.excluded
        kept = {f: own for f, own in trace.files.items() if not (rules and rules.verdict(str(f)))}
        self.trace = replace(trace, files=kept)
        self.read_again(set(kept), {})

    def add_dependencies(self, folder: Path, on_target: Mapping[str, str]) -> None:
        """Reads the packages in a site-packages folder that the code reaches.

        Not those that the table has measured, nor one of which the target has another version.
        """
        if not self._has_code:
            return
        measured = {package.module for package in self._move.workspace.companions.packages}

        def is_wanted(module: str, name: str, version: str) -> bool:
            return module not in measured and on_target.get(name, version) == version

        found = self._dependencies = reach(folder, self.scanned.libraries, is_wanted)
        search = replace(self._search, trace=Trace(dependencies=found.names), traits=())
        self._their_scan = scan(sorted(found.names), replace(search, makes_edits=False))

    def read_again(self, files: set[Path], contents: Mapping[Path, bytes]) -> None:
        """`contents` stand in for what some files hold."""
        trace = self.trace or Trace()
        others = frozenset(trace.files).difference(self._files)
        search = replace(self._search, trace=trace, contents=contents, only_traced=others)
        kept = [] if files >= self.scanned.files.keys() else [self.scanned]
        self.scanned = Scan.of([*kept, scan(sorted(files), search)])

    def report(self) -> Report:
        move, workspace, scanned = self._move, self._move.workspace, self.scanned
        theirs = self._dependencies.names | (self.trace.dependencies if self.trace else {})
        code = Code(move, scanned, theirs)
        report = Report(move, lacks_tf_keras=code.lacks_tf_keras)
        hits = _of_rules(scanned)
        if self._has_code:
            self._count(report)
        if self._measure:
            from tfrepro.gate import measuring

            slugs = {hit.slug for hit in hits if not hit.touch}
            touched = workspace.select(slugs) if slugs or not self._has_code else []
            for side in (move.before, move.after):
                measuring.measure(workspace, side, touched)

        met, sought = {hit.slug for hit in hits}, {issue.slug for issue in self._sought}
        unsought = [
            issue
            for issue in self._issues
            if issue.slug not in sought or (issue.clues and issue.slug not in met)
        ]
        unplaced = _unplaced(move, unsought, scanned if self._has_code else None, self._settings)
        used = packages.Packages(move, scanned if self._has_code else None, code)
        report.packages, report.unmeasured = used.advice, used.unmeasured
        report.dependencies = sorted(set(map(package_of, self._dependencies.names.values())))
        placed = [*code.entries(hits, self._settings), *used.entries(self._settings)]
        placed += self._in_dependencies(code, {(i.issue.slug, i.place) for _, i, _ in placed})
        for section, item, reason in [*unplaced, *placed]:
            if item.file in theirs:
                item = replace(item, dependency=package_of(theirs[item.file]))
            if reason and section in (*BLOCKING, "guarded", "unseen", "uncalled"):
                section, item = "accepted", replace(item, note=reason)
            report.items.setdefault(section, []).append(item)
        settle(report, self._paths, scanned.traits, self.refused)
        return report

    def _in_dependencies(self, code: Code, traced: Collection[object]) -> Iterator[Entry]:
        """Only what runs on import is sure to be met. A traced call has been reported already."""
        hits = _of_rules(self._their_scan)
        sure = {hit.place for hit in hits if self._dependencies.runs_on_import(hit)}
        for section, item, reason in code.entries(hits, self._settings):
            if section in BLOCKING and (item.issue.slug, item.place) not in traced:
                yield section if item.place in sure else "uncalled", item, reason

    def _count(self, report: Report) -> None:
        sieve = self._search.sieve
        report.files = len(self._files)
        report.unread = [(shown(folder), why) for folder, why in self._closed.items()]
        report.unread += self.scanned.unread
        report.traced = self.trace.count if self.trace else None
        if sieve.sources[0].columns and sieve.targets[0].columns:
            each = (file.coverage for file in self.scanned.files.values())
            report.coverage = Coverage(*map(sum, zip(*each, strict=True)))


def _of_rules(scanned: Scan) -> list[Hit]:
    """Those of issues and of the census."""
    others = (IMPORTS_TF_KERAS, _CLUE, SLUG_PREFIX, packages.PART)
    return [hit for hit in scanned.hits if not hit.slug.startswith(others)]


def _can_be_sought(move: Move, issue: Issue) -> bool:
    has_census = bool(move.workspace.census.columns)
    return bool(issue.triggers) and (has_census or not any(each.gone for each in issue.triggers))


def _matters(move: Move, issue: Issue) -> bool:
    """Whether it is worth a search. Most conditional issues are touched by every import."""
    routes = [(root, root) for root in ("", *names.KERAS_ROOTS)]
    routes += [("tensorflow.keras", "tf_keras"), ("tf_keras", "tensorflow.keras")]
    return any(move.change(issue, each) not in ("none", "conditional") for each in routes)


def _unplaced(
    move: Move, issues: Iterable[Issue], scanned: Scan | None, settings: Settings
) -> Iterator[Entry]:
    """The issues that no trigger has placed: there is no code, no trigger, or only a clue."""
    hits = [hit for hit in scanned.hits if hit.slug.startswith(_CLUE)] if scanned else []
    for issue in issues:
        if not (effect := move.effect(issue)):
            continue
        section = "inexpressible" if effect.change == "inexpressible" else SECTIONS[effect.change]
        item, reason = Item(**vars(effect)), settings.reason(issue.slug, None)
        if scanned is None or section == "conditional":
            yield section, item, reason
        elif section != "fixed":
            section = "unseen" if section in BLOCKING else section
            item = replace(item, check=_check(move, issue))
            clued = {hit.place: hit for hit in hits if hit.slug == _CLUE + issue.slug}
            for hit in clued.values():
                reason = settings.reason(issue.slug, hit.file)
                yield section, item.at(hit), reason
            if not issue.clues:
                yield section, item, reason


def _check(move: Move, issue: Issue) -> str:
    before, after = move.before.stack.id, move.after.stack.id
    if issue.area == "saving" and "make" in issue.scripts:
        return f"tfrepro model FILE --from {before} --to {after}"
    if issue.kinds[0] == "wrong-result":
        return f"tfrepro gate --from {before} --to {after} -- pytest TEST_OF_THE_RESULT"
    return f"tfrepro gate --from {before} --to {after} -- python SCRIPT"


def _files(
    paths: Sequence[str], settings: Settings, may_be_empty: bool
) -> tuple[list[Path], dict[Path, str]]:
    files, closed = find_files(paths, settings.excluded)
    if not (may_be_empty or closed or any(file.stat().st_size for file in files)):
        problem = "only empty files" if files else "no .py file or notebook that is not ignored"
        raise BadInput(f"nothing to check in {', '.join(paths)}: {problem}")
    return files, closed


def _search(move: Move, issues: Sequence[Issue]) -> Search:
    triggers = {issue.slug: tuple(issue.triggers) for issue in issues}
    rewrites = {issue.slug: issue.rewrites for issue in issues}
    triggers[IMPORTS_TF_KERAS] = (Trigger(use="tf_keras"),)
    triggers |= packages.triggers(move.workspace.companions.packages)
    for issue in (each for each in move.workspace.issues if each.clues and _matters(move, each)):
        triggers[_CLUE + issue.slug] = tuple(issue.clues)
        rewrites |= {_CLUE + issue.slug: issue.rewrites} if issue.rewrites else {}
    every = [*(r for own in rewrites.values() for r in own), *(k.rewrite for k in table().known)]
    return Search(
        triggers,
        move.before.installed,
        move.after.installed,
        Sieve(move.before.apis(as_source=True), move.after.apis()),
        rewrites=rewrites,
        traits=list({doubt.where: 0 for each in every for doubt in each.doubts if doubt.where}),
    )


def _refuse_bad_input(files: Sequence[Path], scanned: Scan, slugs: Collection[str]) -> None:
    unread = scanned.unread
    if len(files) == len(unread) == 1 and "binary" in unread[0][1]:
        raise BadInput(f"nothing to check: {shown(files[0])} is binary, not text")
    for place, comment in (pair for each in scanned.files.values() for pair in each.comments):
        if not comment.slugs:
            raise BadInput(f"{place}: the comment must read `{comments.FORM}`")
        for slug in comment.slugs:
            check_slug(slug, slugs, str(place))
