"""A file with some edits made, checked before it is trusted and replaced whole or not at all."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tfrepro.analysis.source import Place, Source, Unreadable, read_source
from tfrepro.analysis.splicing import SavedFile
from tfrepro.rules.rewrites.edits import Replacement, applied, line_origins

CHANGED_MEANWHILE = "the file changed while it was being fixed"


class NotChanged(Exception):
    """Its message says why a file is left as it is."""


@dataclass
class Change:
    file: Path
    old: bytes
    new: bytes
    source: Source
    """Of `new`."""
    first_source: Source
    first_lines: Sequence[int]
    """For each line of `source`, its line in `first_source`."""

    @classmethod
    def of(cls, file: Path) -> "Change":
        try:
            content = file.read_bytes()
            source = read_source(file, content)
        except (OSError, Unreadable):
            raise NotChanged(CHANGED_MEANWHILE) from None
        return cls(file, content, content, source, source, range(1, len(source.lines) + 1))

    def first_place(self, place: Place) -> Place:
        line = place.line + (self.source.cell_starts[place.cell - 1] if place.cell else 0)
        return self.first_source.place(place.path, self.first_lines[line - 1])

    def make(self, digest: str, replacements: Sequence[Replacement]) -> list[int]:
        """`digest` is of the code for which the replacements were worked out.

        Returns, for each new line, the line that it was before.
        """
        before = self.source
        if before.digest != digest:
            raise NotChanged(CHANGED_MEANWHILE)
        try:
            saved = SavedFile(self.new, before)
            new = saved.spliced(saved.splice(r.start, r.end, r.text) for r in replacements)
            after = read_source(self.file, new)
            problems = after.parse().problems
        except (Unreadable, UnicodeError) as problem:
            raise NotChanged(f"the edited file could not be read: {problem}") from None
        if problems and len(problems) > len(before.parse().problems):
            raise NotChanged(f"the edited file could not be read: {problems[0]}")
        lost = any("\ufffd" in each.text for each in replacements)
        if lost or after.text != applied(before.text, replacements):
            raise NotChanged("its encoding or its layout would not come through undamaged")
        origins = line_origins(before.text, replacements)
        self.new, self.source = new, after
        self.first_lines = [self.first_lines[line - 1] for line in origins]
        return origins

    def write(self) -> None:
        real = self.file.resolve()
        draft = real.with_name(f".tfrepro-{os.urandom(4).hex()}.draft")
        try:
            draft.touch(0o600, exist_ok=False)
            draft.write_bytes(self.new)
            own, made = real.stat(), draft.stat()
            if (own.st_uid, own.st_gid) != (made.st_uid, made.st_gid):
                os.chown(draft, own.st_uid, own.st_gid)
            shutil.copystat(real, draft)
            os.utime(draft)
            if real.read_bytes() != self.old:
                raise NotChanged(CHANGED_MEANWHILE)
            draft.replace(real)
        except OSError as error:
            raise NotChanged(f"the file could not be replaced: {error.strerror}") from None
        finally:
            if draft.exists():
                draft.unlink()
