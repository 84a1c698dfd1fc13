"""`run --on FILE`, with the real uv on the toy index."""

import pytest

from tfrepro.workspace import Workspace

BROKEN = "raise SystemExit('no compiler')"


@pytest.fixture
def run(world):
    def run(text, *options, has=None, python=",python==3.11", status=0):
        (world.root / "now.txt").write_text(f"tensorflow==2.1.0\n{text}\n")
        code = (
            "import importlib.metadata as m; found = {d.name: d.version for d in m.distributions()}"
        )
        code += f"\nassert found == { ({'tensorflow': '2.1.0'} | (has or {}))!r}, found"
        arguments = ("--on", f"now.txt{python}", *options, "--", "-c", code)
        return " ".join(world.run("run", *arguments, status=status).split())

    return run


def test_an_open_python_is_one_for_which_the_pins_have_wheels(world, run):
    world.index.publish("opencv", "1.0", "cp311-cp311-manylinux1_x86_64")
    world.index.publish("opencv", "1.0", "cp37-cp37m-win_amd64")
    for version in ("1.0", "2.0"):
        world.index.publish("tool", version)
    text = "opencv==1.0\ntool==1.0; python_version < '3.9'\ntool==2.0; python_version >= '3.9'"
    said = "Python 3.11 is used, since some pins have no wheel for 3.7"
    assert said in run(text, has={"opencv": "1.0", "tool": "2.0"}, python="")
    world.index.stop()
    assert said in run(text, has={"opencv": "1.0", "tool": "2.0"}, python="")


def test_a_named_python_is_kept_and_the_nearest_set_is_given(world, run):
    world.index.publish("opencv", "1.0", "cp36-cp36m-manylinux1_x86_64")
    for version in ("0.9", "1.0.1", "2.0"):
        world.index.publish("opencv", version, "cp311-cp311-manylinux1_x86_64")
    said = run("opencv==1.0\nabsent==3", status=3)
    assert "now.txt:2: opencv==1.0 is in the way: it has no wheel for Python 3.11, only" in said
    assert "The nearest set that builds has opencv==1.0.1, no absent" in said

    printed = world.run("stack", "now.txt,python==3.11", "--build", status=1)
    assert "# now.txt:3: absent==3 is in the way: the index has no such package" in printed
    assert "\ntensorflow==2.1.0\nopencv==1.0.1  # was 1.0\n" in printed


def test_a_pin_outranks_what_a_package_needs_and_the_conflict_is_named(world, run):
    world.index.publish("numpy", "1.0")
    world.index.publish("numpy", "2.0")
    world.index.publish("strict", "1.0", needs=["numpy>=2", "numpy<1; os_name == 'nt'"])
    world.index.publish("frames", "1.0", needs=["numpy"])
    world.index.publish("frames", "2.0", needs=["numpy>=2"])
    world.index.publish("addon", "1.0", needs=["strict"])
    text, has = (
        "strict==1.0\nnumpy==1.0\nframes",
        {"strict": "1.0", "numpy": "1.0", "frames": "1.0"},
    )
    said = run(text, "--with", "addon", has=has | {"addon": "1.0"})
    assert "note: numpy 1.0 is installed, although strict 1.0 needs >=2 " in said
    run(text, "--with", "numpy==2.0", status=3)


def test_the_earlier_line_decides_a_dependency_that_two_lines_contest(world, run):
    for name, version in (("early", "1.0"), ("late", "2.0")):
        world.index.publish("shared", version)
        world.index.publish(name, "1.0", needs=[f"shared=={version}"])
    said = run("early==1.0\nlate==1.0", has={"early": "1.0", "late": "1.0", "shared": "1.0"})
    assert "shared 1.0 is installed, although late 1.0 needs ==2.0" in said


@pytest.mark.parametrize(
    ("text", "options"), [("pandas==0.23", []), ("pandas", []), ("", ["--with", "pandas"])]
)
def test_old_metadata_is_no_reason_to_refuse_a_wheel(world, run, text, options):
    world.index.publish("pytz", "2018.5")
    world.index.publish("pandas", "0.11")
    needs = ["pytz (>=2011k)", "absent; extra == 'all'", "absent; implementation_name === 'pypy'"]
    world.index.publish("pandas", "0.23", needs=needs)
    run(text, *options, has={"pandas": "0.23", "pytz": "2018.5"})


def test_an_unpinned_package_gets_the_newest_wheel_of_the_pins_day(world, run, publish_source):
    world.index.publish("pinned", "1.0", day="2024-06-01")
    for name, needs in (("direct", ["indirect"]), ("indirect", [])):
        world.index.publish(name, "1.0", needs=needs)
        world.index.publish(name, "2.0", needs=needs, day="2024-05-01")
        publish_source(name, "3.0", day="2024-05-15")
        world.index.publish(name, "4.0", needs=needs, day="2025-01-01")
    has = {"pinned": "1.0", "direct": "2.0", "indirect": "2.0"}
    run("pinned==1.0\ndirect", has=has)
    run("pinned==1.0\ndirect", "--with", "direct==1.0", has=has | {"direct": "1.0"})


def test_a_stray_file_without_an_upload_time_does_not_move_the_day(world, run):
    for version, day in (("1.0", "2024-01-01"), ("2.0", "2025-01-01"), ("3.0", None)):
        world.index.publish("flask", version, day=day)
    run("flask", has={"flask": "1.0"})


def test_a_range_of_pythons_that_cannot_be_read_is_ignored(world, run):
    world.index.publish("zmq", "17.0")
    world.index.publish("zmq", "18.0", day="2025-01-01", pythons=">=2.7,!=3.0*")
    run("zmq==18.0", has={"zmq": "18.0"})
    run("zmq", has={"zmq": "17.0"})  # the copy has no date, and must not reach an earlier day


def test_a_pin_whose_wheel_has_no_upload_time_keeps_its_wheel(world, run, publish_source):
    world.index.publish("toml", "1.0", day=None)
    publish_source("toml", "1.0", BROKEN)
    run("toml==1.0", has={"toml": "1.0"})


@pytest.mark.parametrize("pythons", [">=3.5.*", ">=2.7,!=3.0*"])
def test_source_with_an_invalid_range_of_pythons_is_mended(world, run, publish_source, pythons):
    code = f"assert {pythons!r} not in open('PKG-INFO').read()"
    publish_source("opener", "3.0", code, pythons=pythons)
    run("opener==3.0", has={"opener": "3.0"})


def test_source_in_an_old_format_is_installed(world, run, publish_source):
    publish_source("packed", "1.4", packing="bz2")
    world.index.publish("wrapper", "1.0", needs=["packed>=1.4"])
    run("wrapper==1.0", has={"wrapper": "1.0", "packed": "1.4"})


def test_a_dependency_that_was_published_anew_does_not_move_the_day(world, run):
    world.index.publish("wrapper", "1.0", needs=["anew", "other"])
    world.index.publish("other", "1.0")
    for name, version, day in (
        ("anew", "1.0", "2025"),
        ("anew", "2.0", "2026"),
        ("other", "2.0", "2025"),
    ):
        world.index.publish(name, version, day=f"{day}-01-01")
    run("wrapper==1.0", has={"wrapper": "1.0", "anew": "1.0", "other": "1.0"})


def test_old_source_gets_old_build_tools(world, run, publish_source):
    for version in ("57.0", "70.0"):
        world.index.publish("setuptools", version)
    code = "import setuptools; assert setuptools.__version__ == '57.0'"
    publish_source("ancient", "1.0", code, ["setuptools"])
    run("ancient==1.0", has={"ancient": "1.0"})


def test_source_that_imports_numpy_unasked_is_built_with_the_pinned_one(world, run, publish_source):
    for name, version in (("numpy", "1.0"), ("numpy", "2.0"), ("cython", "0.29"), ("pip", "9.0")):
        world.index.publish(name, version)
    publish_source("solver", "1.0", "import numpy; assert numpy.__version__ == '1.0'")
    run("numpy==1.0\nsolver==1.0", has={"numpy": "1.0", "solver": "1.0"})


def test_on_an_old_python_source_is_compiled_with_no_newer_numpy(world, publish_source):
    world.index.publish("numpy", "1.0")
    world.index.publish("numpy", "2.0")
    publish_source("solver", "1.0", "import numpy; assert numpy.__version__ == '1.0'", ["numpy"])
    # 2.1.0 is locked for Python 3.11 only, so the lock of an older one is installed directly.
    code = (
        "from tfrepro.environments import store; from tfrepro.stacks.lock import Lock, Pin\n"
        "pins = [Pin('tensorflow', '2.1.0'), Pin('numpy', '1.0'), Pin('solver', '1.0')]\n"
        "store.use(Lock('3.6.15', {pin.name: pin for pin in pins}, megabytes=1)).__enter__()"
    )
    (world.root / "install.py").write_text(code)
    world.run(module="install")


def test_the_line_that_brings_a_broken_dependency_is_named(world, run, publish_source):
    publish_source("native", "1.0", BROKEN)
    world.index.publish("fine", "1.0")
    world.index.publish("wrapper", "1.0", needs=["native"])
    world.index.publish("wrapper", "1.1", needs=["withdrawn"])
    said = run("fine==1.0\nwrapper==1.0", status=3)
    assert "now.txt:3: wrapper==1.0 is in the way: native does not build from source" in said
    assert "(no compiler). The nearest set that builds has no wrapper;" in said


def test_what_cannot_be_had_and_is_no_pin_of_the_project_is_left_out_by_name(world, run):
    world.index.publish("ours", "1.0")
    world.index.publish("winonly", "1.0", "cp311-cp311-win_amd64")
    said = run("absent\npkg-resources==0.0.0\nwinonly==1.0\n-e git+https://example.org/o#egg=ours")
    assert "left out ours: it does not come from an index" in said
    assert "left out absent, pkg-resources, winonly: the index has no such package" in said
    assert "left out ours: the file names an index" in run("-i https://example.org/simple\nours")
    assert not [name for name in world.index.downloads if "ours" in name]


def test_an_index_that_is_down_blames_no_pin_and_leaves_nothing_out(world, run):
    world.index.publish("frames", "1.0")
    world.index.login = b"me:pw"
    said = run("frames", status=3)
    assert "401" in said and "in the way" not in said
    world.index.login = None
    run("frames", has={"frames": "1.0"})


def test_the_other_end_of_a_comparison_gets_the_unpinned_packages_too(world):
    world.index.publish("frames", "1.0")
    (world.root / "now.txt").write_text("tensorflow==2.1.0\nframes\nabsent")
    code = "import frames, tensorflow; tensorflow.count()"
    ends = ("--good", "now.txt,python==3.11", "--bad", "2.2")
    assert "first bad 2.2.0" in world.run("bisect", *ends, "--", "-c", code)


def test_the_committed_locks_are_written_as_they_were():
    workspace = Workspace()
    for stack in workspace.stacks:
        path = workspace.root / "matrix" / "locks" / f"{stack.id}.txt"
        assert str(stack.lock) == path.read_text()
