"""`tfrepro stack --to` and `--build`, with the real uv on the toy index."""

import json

ONLY_ON_OLD = "import tensorflow\nassert tensorflow.__version__ < '2.3', 'too new\\nevil==1'\n"


def written(world, text, *options, status=0):
    (world.root / "now.txt").write_text(f"# python: 3.11\ntensorflow-gpu==2.1.0\n{text}\n")
    output = world.run("stack", "now.txt", *options, "--format", "json", status=status)
    return json.JSONDecoder().raw_decode(output)[0]


def test_packages_move_only_as_far_as_the_target_makes_them(world):
    for version in ("1.0", "2.0"):
        world.index.publish("steady", version)
    world.index.publish("helper", "1.0")
    world.index.publish("capped", "1.0", needs=["tensorflow<2.2"])
    world.index.publish("capped", "2.0", needs=["tensorflow", "helper"])
    world.index.publish("fragile", "1.0", code=ONLY_ON_OLD)
    world.index.publish("fragile", "2.0", code=ONLY_ON_OLD)
    world.index.publish("fragile", "3.0", day="2025-01-01")
    text = "steady==1.0\ncapped==1.0\nfragile==1.0\ntensorflow-estimator==2.1.0"
    found = written(world, text, "--to", "2.3")
    assert found["requirements"].splitlines() == [
        "# python: 3.11",
        "tensorflow==2.3.0",
        "steady==1.0",
        "capped==2.0  # was 1.0",
        "fragile==3.0  # was 1.0",
        "",
        "# What those need",
        "helper==1.0",
    ]
    assert len([path for path in (world.cache / "envs").iterdir() if path.is_symlink()]) == 1
    (world.root / "new.txt").write_text(found["requirements"])
    world.run("run", "--on", "new.txt", "--", "-c", "import steady, capped, fragile, helper")


def test_a_package_that_works_in_no_version_is_left_out_and_named(world):
    world.index.publish("capped", "1.0", needs=["tensorflow<2.2"])
    world.index.publish("fragile", "1.0", code=ONLY_ON_OLD)
    world.index.publish("crashing", "1.0", code="import os; os.abort()")
    world.index.publish("steady", "1.0")
    found = written(world, "capped\ncrashing\nfragile\nsteady", "--to", "2.3", status=1)
    problems = dict(each.split(": ", 1) for each in found["problems"])
    assert problems.keys() == {"left out capped", "left out fragile", "left out crashing"}
    assert "tensorflow<2.2" in problems["left out capped"]
    assert "1.0 does not import: AssertionError: too new" in problems["left out fragile"]
    lines = [line for line in found["requirements"].splitlines() if not line.startswith("#")]
    assert lines == ["tensorflow==2.3.0", "steady==1.0"]


def test_build_says_which_package_does_not_import(world):
    world.index.publish("steady", "1.0")
    world.index.publish("fragile", "1.0", code="import missing")
    assert written(world, "steady", "--build")["problems"] == []
    (problem,) = written(world, "steady\nfragile==1.0", "--build", status=1)["problems"]
    assert problem.startswith("fragile does not import: ModuleNotFoundError")


def test_what_a_package_imports_without_asking_for_it_is_added(world):
    world.index.publish("setuptools", "80.0")
    missing = "raise ModuleNotFoundError(\"No module named 'distutils'\")"
    world.index.publish("forgetful", "1.0", code=f"try: import setuptools\nexcept: {missing}")
    found = written(world, "forgetful==1.0", "--to", "2.3")
    assert found["requirements"].split()[-2:] == ["forgetful==1.0", "setuptools==80.0"]


def test_build_takes_the_nearest_tensorflow_where_the_pinned_one_is_gone(world):
    world.index.publish("steady", "1.0")
    (world.root / "now.txt").write_text("tensorflow==2.2.0rc0\nsteady==1.0\n")
    printed = world.run("stack", "now.txt,python==3.11", "--build", status=1)
    assert "# tensorflow==2.2.0rc0 is in the way: the index has no tensorflow 2.2.0rc0" in printed
    assert "\ntensorflow==2.2.0\nsteady==1.0\n" in printed


def test_build_counts_an_unpinned_package_that_is_left_out_as_a_problem(world):
    found = written(world, "absent", "--build", status=1)
    assert found["problems"] == ["absent is not installed"]
    assert found["notes"][0].startswith("left out absent: the index has no such package")


def test_a_package_in_a_namespace_is_imported_itself(world):
    world.index.publish("storage", "1.0", code="import missing", folder="vendor/cloud/storage")
    (problem,) = written(world, "storage==1.0", "--build", status=1)["problems"]
    assert problem == "storage does not import: ModuleNotFoundError: No module named 'missing'"


def test_a_part_that_tensorflow_loads_itself_is_not_imported_again(world):
    world.index.publish("tensorflow_io_gcs_filesystem", "1.0", code="raise OSError('registered')")
    found = written(world, "tensorflow-io-gcs-filesystem==1.0", "--build")
    assert "\ntensorflow-io-gcs-filesystem==1.0\n" in found["requirements"]
