"""The data that the site's scripts read. They look answers up in it, and judge nothing."""

import json
from itertools import product
from typing import get_args, get_type_hints

from tfrepro.prose import html_prose, plain
from tfrepro.record.changes import BREAKS, Standing, compare
from tfrepro.record.profile import Profile
from tfrepro.report.digest import KINDS, Digest, pinned, sightings

_SEARCHED_CHARACTERS = 400


def search_script(digest: Digest) -> str:
    return _script("SEARCH", {p.issue.slug: _searchable(p) for p in digest.profiles})


def upgrade_script(digest: Digest) -> str:
    states = get_args(get_type_hints(Standing)["state"])
    changes = {
        f"{old} {new} {'same' if same else 'other'}": compare(
            Standing(old, "one"), Standing(new, "one" if same else "other")
        )
        for old, new, same in product(states, states, (True, False))
    }
    stacks = [
        {"id": stack.id, "short": digest.short_name(stack), "name": str(stack)}
        for stack in digest.stacks
    ]
    issues = [_movable(digest, profile) for profile in digest.profiles]
    data = {"changes": changes, "breaks": BREAKS, "stacks": stacks, "issues": issues}
    return _script("UPGRADE", data)


def _searchable(profile: Profile) -> dict[str, object]:
    issue = profile.issue
    prose = [issue.title, issue.cause, issue.fix, *(s.summary for s in issue.symptoms)]
    messages = (m[:_SEARCHED_CHARACTERS] for s in issue.symptoms for m in sightings(profile, s))
    words = " ".join([issue.slug, pinned(issue), *map(plain, prose), *messages]).lower().split()
    return {
        "words": " ".join(dict.fromkeys(words)),
        "patterns": [symptom.pattern for symptom in issue.symptoms if symptom.pattern],
    }


def _movable(digest: Digest, profile: Profile) -> dict[str, object]:
    issue = profile.issue
    sources = [digest.as_source(issue, stack) for stack in digest.stacks]
    targets = [digest.as_target(issue, stack) for stack in digest.stacks]
    distinct = list(dict.fromkeys(sources + targets))
    return {
        "slug": issue.slug,
        "title": html_prose(issue.title),
        "fix": html_prose(issue.fix),
        "scope": html_prose(issue.applies.reason if issue.applies else ""),
        "range": digest.ranges[issue.slug],
        "pinned": pinned(issue),
        "symptoms": [
            {"name": s.name, "kind": s.kind, "label": KINDS[s.kind], "text": html_prose(s.summary)}
            for s in issue.symptoms
        ],
        "standings": [standing._asdict() for standing in distinct],
        "from": list(map(distinct.index, sources)),
        "to": list(map(distinct.index, targets)),
    }


def _script(name: str, data: object) -> str:
    # A script and not JSON, because a page opened from a file may not fetch.
    return f"const {name} = {json.dumps(data, separators=(',', ':'))};\n"
