"""A small catalogue on the real stacks, with a made-up record, and a project to gate."""

import json
from pathlib import Path

from tfrepro.cli import main
from tfrepro.record.cell import Cell
from tfrepro.record.results import write_cells
from tfrepro.running.outcome import Outcome
from tfrepro.stacks.releases import minor
from tfrepro.workspace import Workspace

FAULTS = Path(__file__).parent / "samples" / "faults"
ISSUE = """
title = "The title of {slug}"
nature = "intended-change"
area = "optimizers"
sources = ["https://example.org/{slug}"]
reported = "2.11"
cause = "The cause."
fix = "The fix."

[[symptoms]]
name = "silent"
kind = "wrong-result"
summary = "It is wrong."
pattern = "expected"

[[symptoms]]
name = "loud"
kind = "error"
summary = "It raises."
type = "ValueError"
pattern = "refused"
"""
LR = "from tensorflow import keras\nkeras.optimizers.Adam(lr=0.5)\n"
GENERATOR = "import keras\nmodel = keras.Sequential()\nmodel.fit_generator(batches)\n"


def keras_of(stack):
    return minor(stack.version_of("keras"))


def lr(stack):
    return "loud" if stack.flavour == "keras3" else "silent" if keras_of(stack) >= (2, 11) else ""


def from_keras3(stack):
    return "loud" if stack.flavour == "keras3" else ""


class GateWorld:
    """`lr` is silent from 2.11 and loud on Keras 3, where `generator` and `hidden` start."""

    def __init__(self, folder, monkeypatch, capsys):
        self.root, self.project, self._capsys = folder / "catalogue", folder / "project", capsys
        (self.project / ".git").mkdir(parents=True)
        monkeypatch.chdir(self.project)
        self._symptoms, self._recorded = {}, False
        self.add("lr", lr, '[[triggers]]\ncall = "<keras>.optimizers.*"\nargs = [{ name = "lr" }]')
        self.add("generator", from_keras3, '[[triggers]]\ncall = "<model>.fit_generator"')
        self.add("hidden", from_keras3)

    def add(self, slug, symptom_on, toml="", repro="from tensorflow import keras\nold()\n"):
        """`symptom_on(stack)` gives a symptom's name, "" for a pass, or a Cell."""
        folder = self.root / "repros" / slug
        folder.mkdir(parents=True)
        (folder / "issue.toml").write_text(ISSUE.format(slug=slug) + toml)
        (folder / "repro.py").write_text(repro)
        (folder / "fixed.py").write_text(repro.replace("old", "new"))
        self._symptoms[slug], self._recorded = symptom_on, False

    def write(self, path, content):
        file = self.project / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def run(self, before, after, *arguments):
        """The exit status, and all that was printed."""
        self._record()
        options = ["--from", before, "--to", after, "--catalogue", str(self.root)]
        status = main(["gate", *options, *arguments])
        return status, "".join(self._capsys.readouterr())

    def json(self, before, after, *arguments):
        status, output = self.run(before, after, "--format", "json", *arguments)
        document = json.loads(output)
        assert document["verdict"] == {0: "pass", 1: "fail", 3: "unknown"}[status]
        return document

    def _record(self):
        workspace = Workspace(self.root)
        for stack in workspace.stacks if not self._recorded else ():
            cells = {i.slug: self._cell(workspace, i, stack) for i in workspace.issues}
            write_cells(workspace.results, stack, cells)
        self._recorded = True

    def _cell(self, workspace, issue, stack):
        if not issue.applies_to(stack):
            return Cell("not-applicable")
        if stack.request.device == "gpu":
            return Cell("not-run", reason="no GPU")
        symptom = self._symptoms[issue.slug](stack)
        if isinstance(symptom, Cell):
            return symptom
        return Cell(
            "affected" if symptom else "unaffected",
            symptom,
            {"fixed": Outcome("passed")},
            scripts=issue.fingerprint,
            lock=workspace.lock_fingerprint(issue, stack),
        )


def places(document, section="findings"):
    return [(item["slug"], item["path"], item["line"]) for item in document[section]]


def slugs(document, section="findings"):
    return [item["slug"] for item in document[section]]
