"""Made-up catalogues on the matrix's real stacks, with records that no run produced."""

import json
import random
from dataclasses import dataclass, field
from typing import get_args

import msgspec

from tfrepro.catalogue.issue import Area
from tfrepro.record.cell import Cell, judge, settle
from tfrepro.record.results import write_cells
from tfrepro.running.outcome import Outcome
from tfrepro.stacks.releases import minor
from tfrepro.workspace import Workspace

PASSED = Outcome("passed")
HOSTILE = (
    "<img src=x onerror=window.hacked=1></title></script><script>window.hacked=1</script> "
    'a | b **bold** _it_ [link](http://example.com) ~~gone~~ &amp; \\| " {{ 7 * 7 }} <!-- `'
)


def raised(message, type="ValueError"):
    return Outcome("raised", type, message)


def between(first, last, outcome):
    """A repro that has the outcome from one TensorFlow release to another, and else passes."""
    return lambda s: outcome if minor(first) <= minor(s.request.tensorflow) <= minor(last) else None


def symptom(name, pattern, kind="error", summary="It goes wrong."):
    typed = {"type": "ValueError"} if kind == "error" else {}
    return {"name": name, "kind": kind, "summary": summary, "pattern": pattern, **typed}


@dataclass
class Entry:
    slug: str
    symptoms: list
    repro: object
    """From a stack to an outcome, None for a pass, or a list of those for several runs."""
    fields: dict = field(default_factory=dict)
    others: dict = field(default_factory=dict)
    """For the fix and the advice, functions like `repro`."""
    code: str = "import tensorflow as tf\n\nvalue = tf.old(1)\nassert value == 1\n"


def make_catalogue(root, entries):
    for entry in entries:
        folder = root / "repros" / entry.slug
        folder.mkdir(parents=True)
        fields = {
            "title": f"The title of {entry.slug}",
            "nature": "library-bug",
            "area": "training",
            "sources": [f"https://example.com/{entry.slug}"],
            "reported": "TensorFlow 2.11",
            "cause": f"The `cause` of {entry.slug}.",
            "fix": f"The remedy for {entry.slug}.",
            "symptoms": entry.symptoms,
        } | entry.fields
        (folder / "issue.toml").write_text(
            "".join(f"{k} = {_toml(v)}\n" for k, v in fields.items())
        )
        (folder / "repro.py").write_text(entry.code)
        for name in {"fixed", *entry.others}:
            (folder / f"{name}.py").write_text(entry.code.replace("tf.old", "tf.new"))
    workspace = Workspace(root)
    for stack in workspace.stacks:
        cells = {entry.slug: _cell(workspace, entry, stack) for entry in entries}
        write_cells(workspace.results, stack, cells)
    return root


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value)


def _cell(workspace, entry, stack):
    issue = workspace.issue(entry.slug)
    if not issue.applies_to(stack):
        return Cell("not-applicable")
    if stack.request.device == "gpu":
        return Cell("not-run", reason="no GPU")

    def run(repro):
        outcomes = {"repro": repro or PASSED}
        if any(each.matches(outcomes["repro"]) for each in issue.symptoms):
            outcomes["fixed"] = PASSED
            outcomes |= {name: script(stack) or PASSED for name, script in entry.others.items()}
        return judge(issue.symptoms, outcomes)

    runs = entry.repro(stack)
    cell = settle([run(repro) for repro in runs]) if isinstance(runs, list) else run(runs)
    lock = workspace.lock_fingerprint(issue, stack)
    return msgspec.structs.replace(cell, scripts=issue.fingerprint, lock=lock)


def _only(reason, **when):
    return {"applies": {"when": [when], "reason": reason}}


def _rate(stack):
    ignored = between("2.11", "2.15", raised("rate: expected 0.5, got 0.001", "AssertionError"))
    older = between("2.16", "2.17", raised("Argument not recognized: lr"))
    newer = between("2.18", "9", raised("Argument(s) not recognized: {'lr': 0.5}"))
    return ignored(stack) or older(stack) or newer(stack)


def _unsteady(stack):
    bad = raised("unsteady")
    return {(2, 5): [bad, None], (2, 6): raised("a surprise", "KeyError"), (2, 7): bad}.get(
        minor(stack.request.tensorflow)
    )


SMALL = [
    Entry(
        "rate",
        [
            symptom("ignored", "rate: expected", "wrong-result", "The rate stays at its default."),
            symptom("refused", r"(?i)argument(\(s\))? not recognized", summary="It is refused."),
        ],
        _rate,
        {
            "title": "`Adam(lr=...)` is ignored",
            "area": "optimizers",
            "scripts": {
                "advice_legacy": {"summary": "Use the legacy class."},
                "advice_restart": {"summary": "Restart the kernel."},
            },
            **_only("tf.keras first appears in 1.4.", tensorflow=">=1.4"),
        },
        {
            "advice_legacy": between("2.16", "9", raised("gone")),
            "advice_restart": lambda _: raised("still"),
        },
    ),
    Entry(
        "mended",
        [symptom("bad", "old bug")],
        between("2.3", "2.12", raised("old bug")),
        code="import tensorflow as tf\n\ntf.keras.old()\n",
    ),
    Entry(
        "sessions",
        [symptom("bad", "closed session")],
        between("0", "9", raised("closed session")),
        {"area": "graph", **_only("It needs TensorFlow 1.", tensorflow="<2")},
    ),
    Entry(
        "dependency",
        [symptom("bad", "cannot import")],
        between("2.14", "2.17", raised("cannot import")),
        {"area": "dependencies", "scripts": {"repro": {"pins": ["numpy==99.0"]}}},
    ),
    Entry(
        "gpu-only",
        [symptom("bad", "cuDNN")],
        None,
        {"area": "gpu", "sources": [], **_only("It needs a GPU.", device="gpu")},
    ),
    Entry(
        "unsteady",
        [symptom("bad", "unsteady")],
        _unsteady,
        others={"fixed": between("2.7", "2.7", raised("no cure"))},
    ),
    Entry(
        "hostile",
        # JavaScript cannot read this pattern's group.
        [symptom("bad", "(?P<name>onerror)", summary=HOSTILE)],
        between("2.16", "9", raised(HOSTILE)),
        {
            **dict.fromkeys(["title", "cause", "fix", "reported"], HOSTILE),
            "sources": ['https://example.com/"><script>window.hacked=1</script>'],
            "scripts": {"advice_x": {"summary": HOSTILE}},
            **_only(HOSTILE, tensorflow="<2.22"),
        },
        {"advice_x": lambda _: None},
        code=f"# {HOSTILE}\ntf.old()\n",
    ),
]


def many(count):
    """Entries with as much text as real ones have."""
    rng = random.Random(0)
    words = "the layer model weights tensor graph saved loads value shape default keras".split()  # noqa: SIM905
    releases = [f"1.{n}" for n in range(16)] + [f"2.{n}" for n in range(23)]

    def text(length):
        return " ".join(rng.choices(words, k=length))

    def entry(number):
        first, last = sorted(rng.sample(range(len(releases)), 2))
        kind = rng.choice(["error", "error", "wrong-result"])
        type = "ValueError" if kind == "error" else "AssertionError"
        return Entry(
            f"made-up-issue-number-{number}",
            [symptom("bad", f"failure{number}x", kind, text(14))],
            between(releases[first], releases[last], raised(f"failure{number}x {text(50)}", type)),
            {
                "title": text(12),
                "cause": text(45),
                "fix": text(20),
                "area": rng.choice(get_args(Area)),
            },
        )

    return [entry(number) for number in range(count)]
