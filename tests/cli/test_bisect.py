"""`tfrepro bisect` on toy releases: the real installers and runner, and no TensorFlow."""

import json

import pytest


@pytest.fixture
def bisect(world):
    def bisect(good, bad, source, *options, status=0):
        (world.root / "check.py").write_text(source)
        arguments = ["--good", good, "--bad", bad, *options, "--format", "json", "--", "check.py"]
        output = world.run("bisect", *arguments, status=status)
        return json.JSONDecoder().raw_decode(output)[0] if status < 2 else output

    return bisect


def answer(found):
    return found["package"], found["last_good"], found["first_bad"]


def failing(condition, failure="raise KeyError('bug')"):
    return f"from tensorflow import __version__ as v\nif {condition}: {failure}\n"


def test_finds_the_release_and_resumes_after_the_budget(bisect):
    source = failing("v >= '2.2'")
    cut_short = bisect("2.1", "2.3", source, "--budget", "0.001", status=1)
    assert "budget" in cut_short["problem"]
    found = bisect("2.1", "2.3", source)
    assert answer(found) == ("tensorflow", "2.1.0", "2.2.0")
    assert cut_short["runs"] + found["runs"] == 3 + 6  # the last two, three more times each
    again = bisect("2.1", "2.3", source, "--budget", "0.001")
    assert (answer(again), again["runs"]) == (answer(found), 0)
    assert bisect("2.1", "2.3", source + "# edited\n")["runs"] == 9


def test_a_spent_budget_reports_the_range_so_far(bisect):
    source = failing("v >= '2.3'")
    bisect("2.1", "2.3", source, "--match", "other", status=1)  # runs the two ends
    found = bisect("2.1", "2.3", source, "--budget", "0.001", status=1)
    assert found["package"] is None
    assert found["tensorflow"] == {
        "last_good": "2.1.0",
        "first_bad": "2.3.0",
        "untested": ["2.2.0"],
    }


def test_good_may_be_newer(bisect):
    assert answer(bisect("2.3", "2.1", failing("v < '2.3'"))) == ("tensorflow", "2.3.0", "2.2.0")


def test_another_failure_leaves_a_gap_unless_it_is_matched(bisect):
    source = failing("v >= '2.3'") + failing("v >= '2.2'", "raise KeyError('a bug too')")
    found = bisect("2.1", "2.3", source, status=1)
    assert (answer(found), found["untested"]) == (("tensorflow", "2.1.0", "2.3.0"), ["2.2.0"])
    assert answer(bisect("2.1", "2.3", source, "--match", "KeyError.*bug"))[2] == "2.2.0"


@pytest.mark.parametrize("failure", ["assert False", "raise SystemExit('low {}')"])
def test_alike_failures_with_other_causes_are_not_followed(bisect, failure):
    source = failing("v >= '2.3'", failure.format("accuracy"))
    source += failing("v >= '2.2'", failure.format("memory"))
    assert bisect("2.1", "2.3", source, status=1)["untested"] == ["2.2.0"]


def test_a_patch_release_that_will_not_build_is_named(world, bisect):
    world.index.publish("tensorflow", "2.1.1")  # it cannot be locked: the index has no h5py
    assert bisect("2.1", "2.2", failing("v >= '2.2'"), status=1)["untested"] == ["2.1.1"]


def test_blames_a_dependency_of_two_frozen_files(world, bisect):
    names = ["alpha", "beta", "gamma", "delta"]
    for name in names:
        for version in ("1.0", "1.1", "1.2", "1.3"):
            world.index.publish(name, version)
    for file, version in (("old.txt", "1.0"), ("new.txt", "1.3")):
        pins = "".join(f"{name}=={version}\n" for name in names)
        (world.root / file).write_text(f"# python: {world.python}\ntensorflow==2.1.0\n{pins}")
    found = bisect("old.txt", "new.txt", "import beta\nassert beta.__version__ < '1.2'\n")
    assert answer(found) == ("beta", "1.1", "1.2")
    assert len([path for path in (world.cache / "envs").iterdir() if path.is_symlink()]) == 2


def test_repeat_catches_a_flaky_failure(world, bisect, tmp_path):
    source = failing("v >= '2.2' and (tally.write('x'), tally.tell())[1] % 3 == 0")
    source = f"tally = open({str(tmp_path / 'tally')!r}, 'a')\n{source}"
    assert "Both ends pass" in bisect("2.1", "2.3", source, status=1)["problem"]
    assert answer(bisect("2.1", "2.3", source, "--repeat", "3"))[2] == "2.2.0"


def test_ends_that_give_nothing_to_search(bisect):
    assert "same packages" in bisect("2.1", "tf2.1.0-py3.11", "", status=2)
    assert "same way" in bisect("2.1", "2.3", failing("True"), status=1)["problem"]
    assert "Swap" in bisect("2.3", "2.1", failing("v >= '2.2'"), status=1)["problem"]


def test_a_script_that_wavers_is_called_flaky(bisect, tmp_path):
    """It fails from 2.2 on, but passes there the first time, which alone would blame 2.3."""
    source = failing("v == '2.3.0' or v == '2.2.0' and (tally.write('x'), tally.tell())[1] > 1")
    found = bisect(
        "2.1", "2.3", f"tally = open({str(tmp_path / 'tally')!r}, 'a')\n{source}", status=1
    )
    assert answer(found) == (None, None, None) and "flaky" in found["problem"]


def test_a_mended_module_in_a_linked_folder_is_run_again(world, bisect, tmp_path):
    (tmp_path / "common").mkdir()
    (world.root / "common").symlink_to(tmp_path / "common")
    for release in ("2.2.0", "2.3.0"):
        (tmp_path / "common" / "net.py").write_text(failing(f"v >= '{release}'"))
        assert answer(bisect("2.1", "2.3", "import common.net\n"))[2] == release
