"""One issue as a bug report for the library's own tracker, in Markdown."""

import re

from tfrepro.prose import markdown_code, markdown_prose, markdown_table, markdown_text
from tfrepro.record.profile import Profile


def bug_report(profile: Profile) -> str:
    issue = profile.issue
    parts = [f"# {markdown_prose(issue.title)}", "## What happens"]
    for symptom in issue.symptoms:
        parts.append(markdown_prose(symptom.summary))
        parts += [_fenced(example, "text")] if (example := profile.example(symptom)) else []
    parts.append("## To reproduce")
    for name in ("make", "repro"):
        if script := issue.scripts.get(name):
            parts += [f"First, on {markdown_code(script.on)}:"] if script.on else []
            parts += [f"With {', '.join(map(markdown_code, script.pins))}:"] if script.pins else []
            parts.append(_fenced(issue.text(name), "python"))
    parts += ["## Versions", *_versions(profile), "## Cause", markdown_prose(issue.cause)]
    parts += ["## Workaround", markdown_prose(issue.fix), _fenced(issue.diff(), "diff")]
    if issue.sources:
        parts += ["## Related reports", "\n".join(f"- {markdown_text(s)}" for s in issue.sources)]
    return "\n\n".join(parts)


def _versions(profile: Profile) -> list[str]:
    if not profile.confirmed:
        return ["No run has shown this."]
    ran = [(profile.stacks[id], cell) for id, cell in profile.telling.items() if cell.measured]
    affected = [stack for stack, cell in ran if cell.symptom]
    usual = [stack for stack in affected if stack.axis == "tensorflow"] or affected
    rows = [["Affected", markdown_text(profile.range)]]
    if passes := str(profile.where(lambda cell: cell.verdict == "unaffected")):
        rows.append(["Not affected", markdown_text(passes)])
    rows += [["Seen on, for example", f"{markdown_text(str(each))}, Linux"] for each in usual[-1:]]
    return [markdown_table(["", "Measured"], rows)]


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"
