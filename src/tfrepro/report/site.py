"""The static site: every file of it, by its path."""

import gc
import json
from collections.abc import Iterable, Iterator
from functools import cache, partial
from importlib.resources import files
from itertools import chain
from urllib.parse import quote

from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from tfrepro.prose import html_prose, plain, shortened
from tfrepro.record.cell import FAULTS, Cell
from tfrepro.record.profile import Profile
from tfrepro.report import companions
from tfrepro.report.bars import Ruler, look
from tfrepro.report.choices import choices, stacks_data
from tfrepro.report.digest import KINDS, Digest, pinned, sightings
from tfrepro.report.export import record_json
from tfrepro.report.names import names_data
from tfrepro.report.removals import removals_data
from tfrepro.report.search import search_data
from tfrepro.report.swept import by_release, by_way, judged
from tfrepro.report.templating import templates
from tfrepro.report.timelines import Timelines
from tfrepro.report.upgrade import SECTIONS, upgrade_data
from tfrepro.rules.changes import TITLES
from tfrepro.stacks.stack import Stack
from tfrepro.storage import fingerprint
from tfrepro.sweep.explained import explanations_of
from tfrepro.workspace import Workspace

_TITLE_CHARACTERS = 160
_PYTHON, _SPANS = PythonLexer(), HtmlFormatter(nowrap=True)


def site_files(workspace: Workspace) -> Iterator[tuple[str, Iterable[str]]]:
    """Each path with the pieces of its text, one at a time."""
    assets = {
        asset.name: asset.read_text(encoding="utf-8")
        for asset in sorted(files("tfrepro.report").joinpath("assets").iterdir(), key=str)
    }
    assets |= _census_scripts(workspace)
    gc.collect()  # the census makes room for the record
    digest = Digest(workspace)
    assets["stacks-data.js"] = _script("STACKS", stacks_data(digest))
    assets["search-data.js"] = _script("SEARCH", search_data(digest))
    assets["upgrade-data.js"] = _script("UPGRADE", upgrade_data(digest))
    # In each asset's address, or a browser would pair a new page with yesterday's data.
    version = fingerprint(*assets.values())[:8]
    while assets:
        name, text = assets.popitem()
        yield f"assets/{name}", [text]

    extras = _extra_pages(digest)
    shared = {
        "digest": digest,
        "version": version,
        "extras": extras,
        "grid_page": partial(_grid_page, digest),
        "choices": partial(choices, digest),
        "prose": cache(html_prose),
        "plain": cache(plain),
        "pinned": pinned,
        "KINDS": KINDS,
        "TITLES": TITLES,
    }
    for path, template, values in chain(_pages(digest), ((p, p, v) for p, v in extras.items())):
        root = "../" * path.count("/")
        yield path, [templates().get_template(template).render(shared, root=root, **values)]
    for stack in digest.stacks:
        yield f"locks/{stack.id}.txt", [_lock(stack)]
    yield "record.json", record_json(digest)


def _census_scripts(workspace: Workspace) -> dict[str, str]:
    timelines = Timelines(workspace.census.folder, workspace.stacks)
    return {
        "names-data.js": _script("NAMES", names_data(timelines, workspace.lines)),
        "removed-data.js": _script("REMOVED", removals_data(timelines)),
    }


def _script(name: str, data: object) -> str:
    # A script and not JSON, because a page opened from a file may not fetch.
    return f"const {name} = {json.dumps(data, separators=(',', ':'))};\n"


def _lock(stack: Stack) -> str:
    variable = "# Set TF_USE_LEGACY_KERAS=1 too, or tf.keras is Keras 3.\n"
    return variable * bool(stack.request.tf_keras) + str(stack.lock)


def _pages(digest: Digest) -> Iterator[tuple[str, str, dict[str, object]]]:
    for ruler in digest.rulers:
        yield _grid_page(digest, ruler), "grid.html", {"ruler": ruler}
    yield "upgrade.html", "upgrade.html", {"sections": SECTIONS}
    yield "stacks.html", "stacks.html", {}
    for profile in digest.profiles:
        yield f"issues/{profile.issue.slug}.html", "issue.html", _issue_values(digest, profile)
    for stack in digest.stacks:
        yield f"stacks/{stack.id}.html", "stack.html", _stack_values(digest, stack)


def _extra_pages(digest: Digest) -> dict[str, dict[str, object]]:
    """The pages that a catalogue has only if it has their data, each with its values."""
    workspace, pages = digest.workspace, dict[str, dict[str, object]]()
    if workspace.census.columns:
        pages["names.html"] = {}
    explanations = explanations_of(workspace)
    found = [issue for issue in workspace.issues if issue.found_by == "sweep"]
    if found or explanations:
        pages["sweep.html"] = {
            "found": found,
            "releases": by_release(explanations),
            "ways": by_way(explanations),
            "judged": judged(digest),
        }
    if rows := companions.rows(workspace.companions):
        pages["packages.html"] = {
            "rows": rows,
            "columns": companions.parts(workspace.companions),
            "introduction": companions.INTRODUCTION,
            "release": companions.release,
            "where": companions.where,
        }
    return pages


def _grid_page(digest: Digest, ruler: Ruler) -> str:
    return "index.html" if ruler is digest.rulers[0] else f"axis-{ruler.line.axis}.html"


def _issue_values(digest: Digest, profile: Profile) -> dict[str, object]:
    issue = profile.issue

    def where(cells: dict[str, Cell]) -> str:
        chosen = set(map(id, cells.values()))
        return str(profile.where(lambda cell: id(cell) in chosen))

    # People search for the library's words, and a silent issue's message is only the repro's.
    symptoms = sorted(issue.symptoms, key=lambda symptom: symptom.kind in ("wrong-result", "hang"))
    lead = next((symptom for symptom in symptoms if profile.example(symptom)), None)
    error = shortened(profile.example(lead), _TITLE_CHARACTERS) if lead else ""
    parts = [error, plain(issue.title)]
    if not lead or lead.kind in ("wrong-result", "hang"):
        parts.reverse()
    showing = [s for s in digest.stacks if (cell := profile.row.get(s.id)) and cell.symptom]
    showing.sort(key=lambda stack: stack.axis == "tensorflow")
    return {
        "profile": profile,
        "issue": issue,
        "page_title": " | ".join(filter(None, parts)),
        "messages": {
            symptom.name: [(text, where(c)) for text, c in sightings(profile, symptom).items()]
            for symptom in issue.symptoms
        },
        "passes": where({id: c for id, c in profile.row.items() if c.verdict == "unaffected"}),
        "repeat_on": issue.reported_on or (showing[-1].id if showing else None),
        "cells": [
            (s, look(profile, s), _notes(profile.row.get(s.id))) for s in digest.stacks[::-1]
        ],
        "diff": [(line[:1], line[1:]) for line in issue.diff().splitlines()[3:]],
        "code": lambda script: Markup(highlight(issue.text(script), _PYTHON, _SPANS)),
    }


def _notes(cell: Cell | None) -> str:
    """What a verdict alone does not say."""
    if cell is None:
        return ""
    if cell.verdict in FAULTS:
        told = [name for name in cell.outcomes if cell.verdict == "unexpected" or name == "fixed"]
        return "; ".join(f"{name}.py: {cell.outcomes[name]}" for name in told)
    runs = ", ".join(f"{count} {label}" for label, count in cell.runs.items())
    return f"fresh runs: {runs}" if runs else cell.reason or cell.symptom


def _stack_values(digest: Digest, stack: Stack) -> dict[str, object]:
    before = digest.predecessors.get(stack.id)
    return {
        "stack": stack,
        # A browser ignores `download` on a link from one file to another.
        "lock_address": "data:text/plain;charset=utf-8," + quote(_lock(stack), safe="=:"),
        "before": before,
        "standing": digest.standing_on(stack),
        "changes": digest.measured_changes(before, stack) if before else None,
    }
