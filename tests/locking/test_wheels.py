from datetime import date

import pytest
from packaging.requirements import Requirement
from packaging.tags import parse_tag
from packaging.version import Version

from tfrepro.locking import index, wheels


def file(version, tag="", requires="", year=2020, yanked=False):
    tags = tuple(parse_tag(tag)) if tag else ()
    return index.File(Version(version), None, date(year, 1, 1), yanked, "", tags, requires)


@pytest.mark.parametrize(
    ("tag", "requires", "pythons"),
    [
        ("cp37-cp37m-manylinux1_x86_64", "", ["3.7"]),
        ("cp27-cp27mu-manylinux1_x86_64", "", ["2.7"]),
        ("cp37-abi3-manylinux1_x86_64", "", ["3.7", "3.11"]),
        ("py2-none-any", "", ["2.7"]),
        ("py2.py3-none-any", ">=3.6.1,<3.11", ["3.6", "3.7"]),
        ("py3-none-manylinux1_x86_64", ">=3.6.*", ["3.6", "3.7", "3.11"]),
    ],
)
def test_which_pythons_take_a_wheel(monkeypatch, tag, requires, pythons):
    monkeypatch.setattr(index, "files", lambda name: [file("1", tag, requires)])
    every = ("2.7", "3.6", "3.7", "3.11")
    assert [each for each in every if wheels.has_wheel(Requirement("a"), each)] == pythons


def test_a_withdrawn_release_counts_only_if_nothing_else_fits(monkeypatch):
    monkeypatch.setattr(index, "files", lambda name: [file("1"), file("2", yanked=True)])
    assert [each.version for each in wheels.matching(Requirement("a"))] == [Version("1")]
    assert [each.version for each in wheels.matching(Requirement("a==2"))] == [Version("2")]


@pytest.mark.parametrize(
    ("tag", "fits"), [("py3-none-any", False), ("cp37-cp37m-manylinux1_x86_64", True)]
)
def test_an_ancient_wheel_is_worth_it_only_if_it_saves_compiling(monkeypatch, tag, fits):
    monkeypatch.setattr(index, "files", lambda name: [file("1", tag, year=2015), file("2")])
    assert wheels.has_fitting_wheel(Requirement("a"), "3.7", None) is fits
