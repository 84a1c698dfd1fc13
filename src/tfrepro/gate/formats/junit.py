"""JUnit XML: a finding is a failure, an unknown an error, and the rest is skipped."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tfrepro.gate.formats.entries import entries, header
from tfrepro.gate.report import Report
from tfrepro.prose import printable

_TAGS = {"failed": "failure", "unknown": "error", "accepted": "skipped", "unchecked": "skipped"}


def render(report: Report) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="tfrepro gate")
    counts = Counter[str]()
    for entry in entries(report):
        where = printable(f"{entry.path}:{entry.line}" if entry.line else entry.path)
        name = f"{entry.rule} {where}".strip()
        case = SubElement(suite, "testcase", classname=f"tfrepro.{entry.rule}", name=name)
        message = printable(entry.message)  # GitLab shows only the body, and others only this
        SubElement(case, _TAGS[entry.state], message=message).text = message
        counts[_TAGS[entry.state]] += 1
    if not report.status:  # readers take a file in which nothing passed for a broken run
        SubElement(suite, "testcase", classname="tfrepro", name="no known issue was found")
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(counts[tag]))
    SubElement(suite, "system-out").text = "\n".join(header(report))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}'
