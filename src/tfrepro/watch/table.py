"""Adding a stack to `stacks.toml`, keeping its comments and every stack that it has."""

from pathlib import Path

import msgspec
import tomlkit

from tfrepro.stacks.releases import minor
from tfrepro.stacks.table import Entry, read_entries
from tfrepro.storage import write_atomically


def add_entry(folder: Path, new: Entry) -> None:
    """A stack that the new one succeeds moves to the `extra` axis, and keeps its record."""
    path = folder / "stacks.toml"
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    tables = document["stack"]
    assert isinstance(tables, list)
    entries = read_entries(folder)
    newest = max((_release(e) for e in entries if e.axis == "tensorflow"), default=())
    is_newest = new.axis == "tensorflow" and _release(new) >= newest
    default = is_newest
    for entry, table in zip(entries, tables, strict=True):
        succeeded = entry.axis == new.axis != "extra" and _release(entry) == _release(new)
        if succeeded:
            table["axis"] = "extra"
            default |= entry.default
        # The default set follows the newest release, and does not grow.
        if succeeded or (is_newest and entry.axis == "tensorflow" and _release(entry) == newest):
            table.pop("default", None)
    fields = {"axis": new.axis, **msgspec.structs.asdict(new), "default": default}
    added = {name: value for name, value in fields.items() if value and value != "cpu"}
    parts = (tomlkit.dumps(document).rstrip(), tomlkit.dumps({"stack": [added]}))
    write_atomically(path, "\n\n".join(parts))


def _release(entry: Entry) -> tuple[int, ...]:
    varied = {"keras": entry.keras, "tf-keras": entry.tf_keras}.get(entry.axis)
    return minor(varied or entry.tensorflow)
