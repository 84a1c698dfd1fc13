"""An answer, for a terminal and as JSON."""

from tfrepro.catalogue.symptom import Fit
from tfrepro.explain.finding import Finding
from tfrepro.explain.lookup import Answer
from tfrepro.prose import field, printable
from tfrepro.record.profile import Profile
from tfrepro.report.terminal import describe_remedy, headline
from tfrepro.symptoms.match import REASONS, Match
from tfrepro.workspace import Workspace

_INCOMPLETE = "So much of this log resembles known errors that not all of it was compared."


def describe(answer: Answer, workspace: Workspace) -> str:
    parts, ordered = [], _in_order(answer)
    if not ordered and answer.complete:
        parts.append(
            f"Nothing is known about this error: it matches none of the {len(workspace.slugs)} "
            "issues.\nIf it came with an upgrade, `tfrepro bisect` finds the release."
        )
    elif ordered and ordered[0].label != "exact":
        parts.append("No known issue matches exactly. The nearest may not be your problem.")
    quoted = ""
    for position, each in enumerate(ordered):
        title = headline(each.issue) if isinstance(each, Match) else f"{each.slug}: {each.title}"
        lines = [field(each.label.capitalize(), printable(title))]
        if each.quote not in ("", quoted):
            quoted = each.quote
            lines.append(field("Error", quoted))
        if isinstance(each, Match):
            lines += _issue_lines(each, workspace.profile(each.issue), in_full=position == 0)
        else:
            lines += _finding_lines(each)
        parts.append("\n".join(lines))
    return "\n\n".join(parts if answer.complete else [*parts, _INCOMPLETE])


def document(answer: Answer, workspace: Workspace) -> dict[str, object]:
    matches = [
        _match(each, workspace.profile(each.issue)) if isinstance(each, Match) else _finding(each)
        for each in _in_order(answer)
    ]
    return {"matches": matches, "complete": answer.complete}


def _in_order(answer: Answer) -> list[Match | Finding]:
    exact = [match for match in answer.matches if match.fit is Fit.EXACT]
    findings = sorted(answer.findings, key=lambda finding: bool(finding.doubt))
    return [*exact, *findings, *answer.matches[len(exact) :]]


def _issue_lines(match: Match, profile: Profile, *, in_full: bool) -> list[str]:
    lines = [] if match.fit is Fit.EXACT else [field("Because", REASONS[match.fit])]
    lines += _ranges(match, profile)
    if in_full and match.offers_fix:
        return [*lines, "", describe_remedy(profile)]
    more = f"tfrepro show {match.issue.slug}"
    return [*lines, field("Cause", match.issue.cause), field("More", more)]


def _finding_lines(finding: Finding) -> list[str]:
    def fields(**texts: str) -> list[str]:
        return [field(label, printable(text)) for label, text in texts.items() if text]

    return [
        *fields(Because=finding.doubt, Exists=finding.range, Cause=finding.cause),
        *(f"{'':10}{line}" for line in finding.details),
        *fields(Fix=finding.fix, More=finding.show and f"tfrepro show {finding.show}"),
    ]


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


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "slug": finding.slug,
        "match": finding.label,
        "reason": finding.doubt or finding.reason,
        "error": finding.quote,
        "title": finding.title,
        "range": finding.range or None,
        "cause": "\n".join([finding.cause, *finding.details]),
        "fix": finding.fix or None,
        "diff": None,
        "advice": [],
        "sources": [],
    }
