"""An answer, for a terminal and as JSON."""

from tfrepro.catalogue.symptom import Fit
from tfrepro.explain.lookup import Answer
from tfrepro.prose import field
from tfrepro.record.profile import Profile
from tfrepro.report.terminal import describe_remedy, headline
from tfrepro.symptoms.match import REASONS, Match
from tfrepro.workspace import Workspace

_INCOMPLETE = "So much of this log resembles known errors that not all of it was compared."


def describe(answer: Answer, workspace: Workspace) -> str:
    parts = []
    if not answer.matches and answer.complete:
        parts.append(
            f"Nothing is known about this error: it matches none of the {len(workspace.slugs)} "
            "issues.\nIf it came with an upgrade, `tfrepro bisect` finds the release."
        )
    elif answer.matches and answer.matches[0].fit is not Fit.EXACT:
        parts.append("No known issue matches exactly. The nearest may not be your problem.")
    quoted = ""
    for position, match in enumerate(answer.matches):
        profile = workspace.profile(match.issue)
        lines = [field(match.label.capitalize(), headline(match.issue))]
        if match.quote not in ("", quoted):
            quoted = match.quote
            lines.append(field("Error", quoted))
        if match.fit is not Fit.EXACT:
            lines.append(field("Because", REASONS[match.fit]))
        lines += _ranges(match, profile)
        if position == 0 and match.offers_fix:
            lines += ["", describe_remedy(profile)]
        else:
            lines.append(field("Cause", match.issue.cause))
            lines.append(field("More", f"tfrepro show {match.issue.slug}"))
        parts.append("\n".join(lines))
    return "\n\n".join(parts if answer.complete else [*parts, _INCOMPLETE])


def document(answer: Answer, workspace: Workspace) -> dict[str, object]:
    matches = [_match(match, workspace.profile(match.issue)) for match in answer.matches]
    return {"matches": matches, "complete": answer.complete}


def _ranges(match: Match, profile: Profile) -> list[str]:
    lines = [field("Affects", profile.range)]
    own = profile.range_of(match.symptom)
    if own and not profile.range.startswith(own) and match.fit is not Fit.TWIN:
        lines.append(field("", f"With this message: {own}"))
    return lines


def _match(match: Match, profile: Profile) -> dict[str, object]:
    issue = match.issue
    return {
        "slug": issue.slug,
        "match": match.label,
        "reason": REASONS[match.fit],
        "error": match.quote or None,
        "title": issue.title,
        "range": profile.range,
        "cause": issue.cause,
        "fix": issue.fix if match.offers_fix else None,
        "diff": issue.diff() if match.offers_fix else None,
        "advice": [
            {"summary": a.summary, "verdict": a.verdict} for a in profile.advice if match.offers_fix
        ],
        "sources": issue.sources,
    }
