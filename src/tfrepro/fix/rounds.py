"""Makes the edits in memory, reads the result, and goes on until no finding has a safe edit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from tfrepro.analysis.traces import Trace
from tfrepro.fix.changes import Change, NotChanged
from tfrepro.gate.assess import Assessment
from tfrepro.gate.report import Item, Report
from tfrepro.rules.rewrites.edits import together

_MOST_ROUNDS = 50
"""Each round settles one more level of edits inside edits, or one more op of a chain."""


class Fixer:
    def __init__(self, assessment: Assessment) -> None:
        self._assessment = assessment
        self._changes: dict[Path, Change] = {}
        self._applied: dict[Path, list[Item]] = defaultdict(list)
        self._trace = assessment.trace
        self._names: dict[Path, Path] = {}
        """By its real path, the name under which a file is edited."""
        self._aliases: dict[Path, Path] = {}
        """The other names that links give such a file."""

    @property
    def changes(self) -> list[Change]:
        return [each for _, each in sorted(self._changes.items()) if each.new != each.old]

    @property
    def applied(self) -> list[Item]:
        return [item for _, items in sorted(self._applied.items()) for item in items]

    def work_out(self) -> Report:
        """Returns the report on the code as it would then be."""
        report, rounds, is_fresh = self._assessment.report(), 0, True
        while (pending := self._pending(report)) or not (is_fresh or _is_settled(report)):
            rounds += 1
            for file, items in pending.items():
                try:
                    if rounds > _MOST_ROUNDS:
                        raise NotChanged("each edit of this file brings another")
                    self._edit(file, items, report)
                except NotChanged as reason:
                    self._give_up(file, reason)
            is_fresh = not pending
            self._read_again(set(pending or self._assessment.scanned.files))
            report = self._assessment.report()
        return report

    def write(self) -> None:
        failed = set()
        for change in self.changes:
            try:
                change.write()
            except NotChanged as reason:
                self._give_up(change.file, reason)
                failed.add(change.file)
        self._read_again(failed)

    def _pending(self, report: Report) -> dict[Path, list[Item]]:
        pending = defaultdict(list)
        for item in report.items.get("findings", ()):
            if item.file and item.edit and not item.edit.doubt:
                pending[item.file].append(item)
        for file in sorted(pending, key=lambda file: (file.is_symlink(), file)):
            if (name := self._names.setdefault(file.resolve(), file)) != file:
                self._aliases[file] = name
        return {
            file: sorted(items, key=lambda item: item.span or ())
            for file, items in pending.items()
            if file not in self._aliases
        }

    def _edit(self, file: Path, items: Sequence[Item], report: Report) -> None:
        if file not in self._changes:
            self._changes[file] = Change.of(file)
        change, trace = self._changes[file], self._assessment.trace
        chosen, replacements = together(item.edit for item in items if item.edit)
        made = set(chosen)
        self._applied[file] += [
            replace(item, place=change.first_place(item.place))
            for item in items
            if item.edit in made and item.place
        ]
        old = change.source.lines
        origins = change.make(self._assessment.scanned.files[file].digest, replacements)
        if trace and file in trace.files:
            left = (i.span for i in report["findings"] if i.file == file and i.edit not in made)
            open_lines = {n for span in left if span for n in range(span.line, span.end_line + 1)}
            # An edited line no longer makes the call that was seen, unless it still has a finding.
            lines = {old_line: n for n, old_line in enumerate(origins, 1) if old_line in open_lines}
            pairs = enumerate(zip(origins, change.source.lines, strict=True), 1)
            lines |= {old_line: n for n, (old_line, text) in pairs if text == old[old_line - 1]}
            kept = (call for call in trace.files[file] if call.line in lines)
            calls = [structs.replace(call, line=lines[call.line]) for call in kept]
            self._assessment.trace = replace(trace, files=trace.files | {file: calls})

    def _give_up(self, file: Path, reason: Exception) -> None:
        self._assessment.refused[file] = str(reason)
        self._changes.pop(file, None)
        self._applied.pop(file, None)
        first, now = self._trace, self._assessment.trace
        if first and now and file in first.files:
            self._assessment.trace = Trace(now.files | {file: first.files[file]}, now.dependencies)

    def _read_again(self, files: set[Path]) -> None:
        if not files:
            return
        contents = {change.file: change.new for change in self._changes.values()}
        for alias, name in self._aliases.items():
            files |= {alias} if name in files else set()
            contents |= {alias: contents[name]} if name in contents else {}
        self._assessment.read_again(self._assessment.scanned.importers(files), contents)


def _is_settled(report: Report) -> bool:
    """A doubt may rest on code that has been mended since. Only reading all files again tells."""
    edits = (item.edit for item in report.items.get("findings", ()) if item.edit)
    return not any(because == edit.doubt for edit in edits for _, because in edit.doubts_if)
