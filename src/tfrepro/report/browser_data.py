"""The data that the site's scripts read. They look answers up in it, and judge nothing."""

import json
import re

from tfrepro.prose import html_prose, plain
from tfrepro.record.profile import Profile
from tfrepro.report.digest import KINDS, Digest, pinned, sightings
from tfrepro.rules.changes import BREAKS, change
from tfrepro.stacks.stack import Stack
from tfrepro.symptoms import paste
from tfrepro.symptoms.match import targets

_SEARCHED_CHARACTERS = 400
_ANCHORS = {r"\A": "^", r"\Z": "$"}


def search_script(digest: Digest) -> str:
    # Among matches that fit equally well, the one that the most stacks show comes first.
    by_reach = sorted(digest.profiles, key=lambda p: -sum(bool(c.symptom) for c in p.row.values()))
    data = {
        "head": f"{paste.HEAD.pattern.replace('}+', '}')}\\s{{0,3}}:\\s*",
        "frame": paste.FRAME.pattern,
        "colour": paste.COLOUR.pattern,
        "replacements": paste.REPLACEMENTS,
        "longest": paste.LONGEST_MESSAGE,
        "issues": {profile.issue.slug: _searchable(profile) for profile in by_reach},
    }
    return _script("SEARCH", data)


def upgrade_script(digest: Digest) -> str:
    stacks = [_end(digest, stack) for stack in digest.stacks]
    issues = [_movable(digest, profile) for profile in digest.profiles]
    return _script("UPGRADE", {"breaks": BREAKS, "stacks": stacks, "issues": issues})


def _searchable(profile: Profile) -> dict[str, object]:
    issue = profile.issue
    prose = [issue.title, issue.cause, issue.fix, *(s.summary for s in issue.symptoms)]
    messages = (m[:_SEARCHED_CHARACTERS] for s in issue.symptoms for m in sightings(profile, s))
    words = " ".join([issue.slug, pinned(issue), *map(plain, prose), *messages]).lower().split()
    symptoms = [
        {
            "types": [] if target.symptom.kind == "crash" else target.symptom.types,
            "pattern": _for_javascript(target.pattern.pattern),
            "within": _for_javascript(target.symptom.within),
            "wordings": [
                [each.decode() for each in wording.letters] for wording in target.wordings
            ],
        }
        for target in targets([issue])
        if target.symptom.pattern
    ]
    return {"words": " ".join(dict.fromkeys(words)), "symptoms": symptoms}


def _for_javascript(pattern: str) -> tuple[str, str]:
    """The source and the flags."""
    flags = re.match(r"\(\?([ims]+)\)", pattern)
    source = pattern[flags.end() :] if flags else pattern
    source = re.sub(r"\\.", lambda found: _ANCHORS.get(found[0], found[0]), source)
    return source.replace("(?P<", "(?<"), flags[1] if flags else ""


def _end(digest: Digest, stack: Stack) -> dict[str, object]:
    side = digest.sides.get(stack.id)
    return {
        "id": stack.id,
        "short": digest.short_name(stack),
        "name": str(stack),
        "standIns": [each.id for each in side.recorded] if side and not side.exact else [],
        "gaps": side.gaps if side else [],
    }


def _movable(digest: Digest, profile: Profile) -> dict[str, object]:
    """Stacks on which an issue fares alike share a row and a column of its table of changes."""
    issue = profile.issue
    standings = [digest.in_a_move(issue, stack) for stack in digest.stacks]
    distinct = list(dict.fromkeys(standings))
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
        "on": list(map(distinct.index, standings)),
        "shows": [standing.symptom for standing in distinct],
        "moved": [[change(issue, a, b, same_stack=False) for b in distinct] for a in distinct],
        "unmoved": [change(issue, each, each, same_stack=True) for each in distinct],
    }


def _script(name: str, data: object) -> str:
    # A script and not JSON, because a page opened from a file may not fetch.
    return f"const {name} = {json.dumps(data, separators=(',', ':'))};\n"
