"""What the grid's search and filters read."""

import re

from tfrepro.prose import plain
from tfrepro.record.profile import Profile
from tfrepro.report.digest import KINDS, Digest, pinned, sightings
from tfrepro.symptoms import paste
from tfrepro.symptoms.match import targets

_SEARCHED_CHARACTERS = 400
_ANCHORS = {r"\A": "^", r"\Z": "$"}
# The search box folds lines, so only what follows shows that an exception has no message.
_OPENING = r"(?:\s{0,3}:\s*|(?<=NotImplementedError)(?=$| During handling| The above))"
_SIGNS = {kind: str(at) for at, kind in enumerate(KINDS)}


def search_data(digest: Digest) -> dict[str, object]:
    # Among matches that fit equally well, the one that the most stacks show comes first.
    by_reach = sorted(digest.profiles, key=lambda p: -sum(bool(c.symptom) for c in p.row.values()))
    return {
        "head": paste.HEAD.pattern.replace("}+", "}") + _OPENING,
        "frame": paste.FRAME.pattern,
        "colour": paste.COLOUR.pattern,
        "replacements": paste.REPLACEMENTS,
        "longest": paste.LONGEST_MESSAGE,
        "kinds": {sign: kind for kind, sign in _SIGNS.items()},
        "issues": {p.issue.slug: _searchable(p) | {"on": _kinds(digest, p)} for p in by_reach},
    }


def _kinds(digest: Digest, profile: Profile) -> str:
    """For each stack as locked: the sign of the kind that it shows, `?` if unknown, or else `.`."""
    signs = {symptom.name: _SIGNS[symptom.kind] for symptom in profile.issue.symptoms}
    return "".join(
        signs[each.symptom] if each.state == "bites" else "?" if each.state == "unknown" else "."
        for each in digest.standings[profile.issue.slug].values()
    )


def _searchable(profile: Profile) -> dict[str, object]:
    issue = profile.issue
    prose = [issue.title, issue.cause, issue.fix, *(s.summary for s in issue.symptoms)]
    messages = (m[:_SEARCHED_CHARACTERS] for s in issue.symptoms for m in sightings(profile, s))
    words = " ".join([issue.slug, pinned(issue), *map(plain, prose), *messages]).lower().split()
    symptoms = [
        {
            "types": [] if target.symptom.kind == "crash" else target.symptom.types,
            "pattern": _for_javascript(target.pattern.pattern or r"^\s*$"),
            "within": _for_javascript(target.symptom.within),
            "wordings": [
                [each.decode() for each in wording.letters] for wording in target.wordings
            ],
        }
        for target in targets([issue])
        if target.symptom.pattern or target.symptom.kind == "error"
    ]
    code = [*re.findall("`[^`]+`", " ".join(prose)), issue.area]
    code += [trigger.subject for trigger in (*issue.triggers, *issue.clues)]
    return {
        "words": " ".join(dict.fromkeys(words)),
        "names": sorted(set(re.findall(r"\w+", " ".join(code).lower()))),
        "symptoms": symptoms,
    }


def _for_javascript(pattern: str) -> tuple[str, str]:
    """The source and the flags."""
    flags = re.match(r"\(\?([ims]+)\)", pattern)
    source = pattern[flags.end() :] if flags else pattern
    source = re.sub(r"\\.", lambda found: _ANCHORS.get(found[0], found[0]), source)
    return source.replace("(?P<", "(?<"), flags[1] if flags else ""
