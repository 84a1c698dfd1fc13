"""One issue, described for a terminal."""

import textwrap

from tfrepro.catalogue.issue import Issue
from tfrepro.prose import field
from tfrepro.record.profile import Profile

_MESSAGE_CHARACTERS = 400


def describe_issue(profile: Profile) -> str:
    issue = profile.issue
    parts = [headline(issue), ""]
    parts.append(field("Affects", profile.range))
    for label, verdict in (("Passes", "unaffected"), ("Flaky", "flaky"), ("Not run", "not-run")):
        if where := _where(profile, verdict):
            parts.append(field(label, where))
    if issue.applies:
        parts.append(field("Scope", issue.applies.reason))
    if issue.found_by == "sweep":
        parts.append(field("Found", "By `tfrepro sweep`."))
    parts += [field("Reported", issue.reported), ""]
    for symptom in issue.symptoms:
        parts.append(field("Symptom", f"{symptom.summary} ({symptom.kind})"))
        if example := profile.example(symptom):
            parts.append(field("", textwrap.shorten(example, _MESSAGE_CHARACTERS)))
        parts.append(field("", f"Seen on: {profile.range_of(symptom) or 'no recorded stack'}"))
    return "\n".join([*parts, "", describe_remedy(profile)])


def headline(issue: Issue) -> str:
    return f"{issue.slug}: {issue.title} ({issue.nature.replace('-', ' ')})"


def describe_remedy(profile: Profile) -> str:
    issue = profile.issue
    parts = [field("Cause", issue.cause), field("Fix", issue.fix), ""]
    parts += [*(profile.fix_commands or [issue.diff()]), ""]
    parts += [field("Advice", f"{advice.summary} [{advice.verdict}]") for advice in profile.advice]
    parts += [field("Source", source) for source in issue.sources]
    parts.append(field("Repeat", f"tfrepro matrix --issue {issue.slug} --all --fresh --check"))
    return "\n".join(parts)


def _where(profile: Profile, verdict: str) -> str:
    return str(profile.where(lambda cell: cell.verdict == verdict))
