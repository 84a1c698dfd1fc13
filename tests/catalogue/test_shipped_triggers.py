"""The real catalogue's triggers, against each issue's own scripts."""

import pytest

from tfrepro.census.api import Api
from tfrepro.rules.scan import Search, scan
from tfrepro.rules.touches import Sieve
from tfrepro.workspace import Workspace

ISSUES = [issue for issue in Workspace().issues if issue.triggers]
SIEVE = Sieve(
    [Api.taken_on(Workspace().census, "tf1.14.0-keras2.2.5-py3.7")],
    [Api.taken_on(Workspace().census, "tf2.21.0-py3.11")],
)
every_issue = pytest.mark.parametrize("issue", ISSUES, ids=lambda issue: issue.slug)


def lines_hit(issue, script):
    result = scan([issue.path(script)], Search({issue.slug: issue.triggers}, sieve=SIEVE))
    assert not result.unread
    return [hit.place.line for hit in result.hits if hit.slug == issue.slug]


@every_issue
def test_the_triggers_match_the_repro(issue):
    assert lines_hit(issue, "repro")
    assert all(issue.symptom(trigger.symptom) for trigger in issue.triggers if trigger.symptom)


@every_issue
def test_the_triggers_do_not_match_the_fix(issue):
    repro, fixed = issue.scripts["repro"], issue.scripts["fixed"]
    if issue.code["repro"] == issue.code["fixed"]:
        assert fixed.on or fixed.pins != repro.pins, "the same code is fixed only by other versions"
    else:
        assert not lines_hit(issue, "fixed")
