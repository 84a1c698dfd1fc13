"""REPORT.md and its picture. They hold no date, so the same record gives the same bytes."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from tfrepro.catalogue.issue import Issue
from tfrepro.errors import BadInput
from tfrepro.prose import markdown_code, markdown_prose, markdown_text, shortened
from tfrepro.record.profile import Profile
from tfrepro.report import companions
from tfrepro.report.digest import KINDS, Digest
from tfrepro.report.svg import grid_svg
from tfrepro.rules.changes import TITLES, Change
from tfrepro.storage import fingerprint, write_atomically
from tfrepro.workspace import Workspace

_GRID = "matrix/grid.svg"
_SIGNATURES = {".md": "[//]: # (tfrepro {})\n", ".svg": "<!-- tfrepro {} -->\n"}
_UNSIGNED = re.compile(
    r"# Compatibility report\n\nGenerated from the record by `tfrepro report`\."
    r"|<svg .*\n<title>Known issues by release</title>\n"
)
"""How the files begin that the first release wrote."""
_MESSAGE_CHARACTERS = 160
_NAMED_IN_A_GAP = 5
_RELEASE_CHANGES: tuple[Change, ...] = ("starts", "changes", "fixed")


def report_files(workspace: Workspace) -> dict[Path, str]:
    """The text that each generated file should have."""
    digest = Digest(workspace)
    sections = (_summary, _table, _releases, _swept, _companions, _not_run, _details, _link_targets)
    text = "\n".join(line for section in sections for line in section(digest))
    texts = {workspace.report: f"{text}\n", workspace.root / _GRID: grid_svg(digest)}
    return {path: _signed(path, text) for path, text in texts.items()}


def require_own_files(workspace: Workspace) -> None:
    """Refuses a report or a picture that somebody else wrote, or has edited."""
    for path in (workspace.report, workspace.root / _GRID):
        if path.is_symlink() or (path.exists() and not _is_generated(path)):
            raise BadInput(
                f"{path} would be overwritten, and is not as tfrepro wrote it: move it away. "
                "Nothing was written."
            )


def _is_generated(path: Path) -> bool:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    body = "".join(text.splitlines(keepends=True)[:-1])
    return text == _signed(path, body) or bool(_UNSIGNED.match(text))


def _signed(path: Path, text: str) -> str:
    return text + _SIGNATURES[path.suffix].format(fingerprint(text))


def write_report(workspace: Workspace) -> None:
    require_own_files(workspace)
    for path, text in report_files(workspace).items():
        write_atomically(path, text)


def _summary(digest: Digest) -> Iterator[str]:
    yield "# Compatibility report\n"
    yield "`tfrepro report` generates this from the record. Do not edit it by hand.\n"
    yield (
        f"- Issues: **{len(digest.profiles)}**, of which **{len(digest.silent)}** can give a wrong "
        "result with no error."
    )
    span = ""
    if digest.releases:
        first, last = (digest.releases[end].request.tensorflow for end in (0, -1))
        span = f", from TensorFlow {first} to {last}"
    yield f"- Stacks: **{len(digest.stacks)}**{span}. Cells that ran: **{digest.measured:,}**."
    if digest.gpu_statement:
        yield f"- **{digest.gpu_statement}**"
    if digest.unconfirmed:
        yield f"- Unconfirmed issues, which no run has shown: **{len(digest.unconfirmed)}**."
    yield (
        "\n[Grid](#grid) · [Issues](#issues) · [What each release broke and fixed]"
        "(#what-each-release-broke-and-fixed) · [What has not been run](#what-has-not-been-run) · "
        "[Each issue in full](#each-issue-in-full)\n"
    )
    yield f"## Grid\n\n![Each issue's verdict on each release]({_GRID})\n"
    yield "| Sign | Verdict | Meaning | Cells on all stacks |\n|---|---|---|--:|"
    for look, count in digest.counts.items():
        yield f"| {markdown_text(look.sign)} | {look.label} | {look.meaning} | {count:,} |"


def _table(digest: Digest) -> Iterator[str]:
    yield "\n## Issues\n"
    yield (
        "A range holds only stacks that ran, and `<=` or `>=` means that it reaches the end of the "
        "matrix. It names a package only where stacks that differ in that package alone differ. "
        "One that starts with a dependency's version says where that version does harm.\n"
    )
    yield "| Issue | Kind | Measured range |\n|---|---|---|"
    for issue in digest.workspace.issues:
        kinds = ", ".join("**silent**" if kind == "wrong-result" else kind for kind in issue.kinds)
        title = markdown_prose(issue.title, in_table=True)
        yield f"| [{issue.slug}]: {title} | {kinds} | {_range(digest, issue)} |"


def _releases(digest: Digest) -> Iterator[str]:
    yield "\n## What each release broke and fixed\n"
    yield (
        "Each release, as locked, against the one before it, newest first. Silent wrong results "
        "are in bold. A release that changed no issue is left out."
    )
    for ruler in (each for each in digest.rulers if each.line.axis in ("tensorflow", "keras")):
        yield f"\n### {ruler.name} releases\n"
        for old, new in reversed([*pairwise(ruler.columns)]):
            changes = digest.measured_changes(old.stack, new.stack)
            if shown := [change for change in _RELEASE_CHANGES if changes[change]]:
                yield f"- **{new.label}**"
            for change in shown:
                links = (
                    f"**[{f.issue.slug}]**" if f.silent else f"[{f.issue.slug}]"
                    for f in changes[change]
                )
                yield f"  - {TITLES[change].capitalize()}: {', '.join(links)}"


def _swept(digest: Digest) -> Iterator[str]:
    found = [issue for issue in digest.workspace.issues if issue.found_by == "sweep"]
    if not found:
        return
    yield "\n## What the sweep found\n"
    yield (
        "`tfrepro sweep` compares the numbers of neighbouring releases. Issues that came from it: "
        f"**{len(found)}**. A search of the public trackers can miss a report. "
        "`tfrepro show SLUG --format markdown` writes one."
    )
    unreported = [issue for issue in found if not issue.sources]
    groups = {
        "Library bugs for which no report was found": [
            issue for issue in unreported if issue.nature == "library-bug"
        ],
        "Other changes for which no report was found": [
            issue for issue in unreported if issue.nature != "library-bug"
        ],
        "With a public report": [issue for issue in found if issue.sources],
    }
    for title, issues in groups.items():
        if issues:
            yield f"\n**{title} ({len(issues)}):** {_links(issues)}."


def _companions(digest: Digest) -> Iterator[str]:
    return companions.markdown(digest.workspace.companions)


def _not_run(digest: Digest) -> Iterator[str]:
    yield "\n## What has not been run\n"
    if not digest.gaps:
        yield "Every issue has run on every stack that can express it."
    else:
        yield f"A cell that has not run is never counted as a pass. {digest.gpu_statement}".strip()
        yield "\n| Stack | Cells not run | Issues | Why |\n|---|--:|---|---|"
    for gap in digest.gaps:
        count, others = len(gap.issues), len(gap.issues) - _NAMED_IN_A_GAP
        named = _links(gap.issues[:_NAMED_IN_A_GAP]) + (f" and {others} more" * (others > 0))
        why = markdown_text(shortened("; ".join(gap.reasons), _MESSAGE_CHARACTERS))
        which = "all that apply" if gap.whole else named
        yield f"| {markdown_text(gap.stack.id)} | {count} of {gap.applicable} | {which} | {why} |"
    if digest.unconfirmed:
        yield (
            "\n**Unconfirmed.** No run has shown these issues, so what is said of them is taken "
            f"from their sources: {_links(digest.unconfirmed)}."
        )
    if digest.outdated:
        yield (
            "\n**Out of date.** A script or a lock has changed since some cells of these issues "
            f"ran: {_links(digest.outdated)}."
        )


def _details(digest: Digest) -> Iterator[str]:
    yield "\n## Each issue in full\n"
    yield (
        "`tfrepro show SLUG` adds the fix as a diff, and "
        "`tfrepro matrix --issue SLUG --all --fresh --check` measures an issue again."
    )
    for profile in digest.profiles:
        yield from _detail(digest, profile)


def _detail(digest: Digest, profile: Profile) -> Iterator[str]:
    issue = profile.issue
    yield f"\n### {issue.slug}\n"
    yield f"[Scripts](repros/{issue.slug}) · {markdown_prose(issue.title)}\n"
    for symptom in issue.symptoms:
        parts = [f"- **Symptom** ({KINDS[symptom.kind]}):", markdown_prose(symptom.summary)]
        if example := profile.example(symptom):
            parts.append(markdown_code(shortened(example, _MESSAGE_CHARACTERS)))
        if len(issue.symptoms) > 1:
            parts.append(f"({markdown_text(profile.range_of(symptom) or 'not seen')})")
        yield " ".join(parts)
    yield f"- **Cause:** {markdown_prose(issue.cause)}"
    yield f"- **Range:** {_range(digest, issue)}"
    yield f"- **Fix:** {markdown_prose(issue.fix)}"
    for advice in profile.advice:
        yield f"- **Advice** ({markdown_text(advice.verdict)}): {markdown_prose(advice.summary)}"
    if issue.found_by == "sweep":
        yield "- **Found by** the sweep"
    sources = (f"<{quote(url, safe='%/:?#=&+@,;~')}>" for url in issue.sources)
    yield f"- **Sources:** {', '.join(sources) or 'no public report is cited'}"


def _link_targets(digest: Digest) -> Iterator[str]:
    yield ""
    yield from (f"[{slug}]: #{slug}" for slug in digest.ranges)


def _range(digest: Digest, issue: Issue) -> str:
    return markdown_text(digest.ranges[issue.slug])


def _links(issues: Iterable[Issue]) -> str:
    return ", ".join(f"[{issue.slug}]" for issue in issues)
