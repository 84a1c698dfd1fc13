"""A package comes from where its line says, or is refused. It is never a namesake."""

import pytest
from toy_world import Index, stored

from tfrepro.locking import index
from tfrepro.locking.requests import lock_request
from tfrepro.stacks.stack import Request
from tfrepro.workspace import Workspace

RUN = ("run", "--on", "2.1", "-r", "needs.txt", "--", "-c")


@pytest.fixture
def private():
    own = Index()
    own.has_dates = False
    own.publish("ours", "1.0")
    yield own
    own.stop()


@pytest.mark.parametrize(
    "text",
    [
        "./wheels/ours-1.0-py3-none-any.whl",
        "ours @ https://example.org/ours-1.0-py3-none-any.whl",
        "ours @ file:///wheels/ours-1.0.tar.gz",
        "-e git+https://example.org/ours.git#egg=ours",
        "-e ./libs/ours",
        "--index-url https://example.org/simple\nours==1.0",
        "--extra-index-url=https://example.org/simple\nours",
        "-f ./wheels\nours",
        '[project]\ndependencies = ["ours"]\n[tool.uv.sources]\nours = { path = "libs/ours" }',
        "dependencies:\n  - ours=1.0\n",
    ],
)
def test_what_comes_from_elsewhere_is_refused(world, text):
    world.index.publish("ours", "1.0")
    (world.root / "needs.txt").write_text(text)
    assert "needs.txt:" in world.run(*RUN, "import ours", status=2)
    assert not [name for name in world.index.downloads if "ours" in name]


def test_a_stack_given_as_a_file_is_held_to_its_index_too(world):
    world.index.publish("ours", "1.0")
    (world.root / "now.txt").write_text("-i https://example.org/s\ntensorflow==2.1.0\nours==1.0")
    assert "PIP_EXTRA_INDEX_URL" in world.run(
        "run", "--on", "now.txt,python==3.11", "--", "-c", "1", status=2
    )


def test_an_extra_index_outranks_a_namesake_even_one_that_was_used_before(world, private):
    world.index.publish("ours", "9.0")
    (world.root / "needs.txt").write_text("-e .\nours")
    world.run(*RUN, "import ours; assert ours.__version__ == '9.0'")
    (world.root / "needs.txt").write_text(f"--extra-index-url {private.url}\nours")
    check = "import ours; assert ours.__version__ == '1.0'"
    world.run(*RUN, check, PIP_EXTRA_INDEX_URL=private.url)
    (world.root / "needs.txt").write_text("ours>1")
    world.run(*RUN, check, status=3, PIP_EXTRA_INDEX_URL=private.url)


def test_a_partial_mirror_hides_nothing(world, private):
    private.publish("tensorflow", "2.2.0", "cp27-none-any")
    world.run("env", "build", "2.2", PIP_EXTRA_INDEX_URL=private.url)


def test_a_constraint_limits_and_installs_nothing(world):
    for name, version in (("wanted", "1.0"), ("wanted", "2.0"), ("unwanted", "1.0")):
        world.index.publish(name, version)
    (world.root / "needs.txt").write_text("-c limits.txt\nwanted")
    (world.root / "limits.txt").write_text("wanted<2\nunwanted==1.0")
    world.run(*RUN, "import wanted; assert wanted.__version__ == '1.0'")
    assert not [name for name in world.index.downloads if "unwanted" in name]


def test_a_damaged_resolution_is_made_again(world):
    world.index.publish("ours", "1.0")
    (world.root / "needs.txt").write_text("ours")
    world.run(*RUN, "import ours")
    for damage in (lambda data: b"\xff junk", lambda data: data.replace(b"ours==", b"# ")):
        for path, data in stored(world.cache / "locks"):
            path.write_bytes(damage(data))
        world.run(*RUN, "import ours")


def test_a_named_login_is_used_and_a_refusal_is_named(world):
    world.index.login = b"me:pw"
    named = {"UV_DEFAULT_INDEX": f"corp={world.index.url}"}
    assert "401 Unauthorized" in world.run("env", "build", "2.2.7", status=3, **named)
    login = {"UV_INDEX_CORP_USERNAME": "me", "UV_INDEX_CORP_PASSWORD": "pw"}
    assert "it has 2.2.0" in world.run("env", "build", "2.2.7", status=2, **named, **login)
    world.run("env", "build", "2.2", **named, **login)


@pytest.mark.tensorflow
def test_without_upload_times_the_nearest_lock_is_the_start(monkeypatch):
    real = index.files
    monkeypatch.setattr(
        index, "files", lambda name: [f._replace(uploaded=None) for f in real(name)]
    )
    workspace = Workspace()
    lock = lock_request(Request(tensorflow="2.15.0", python="3.11"), workspace.stacks)
    nearest = workspace.stacks_by_id["tf2.15.1-py3.11"].lock
    assert (lock.tensorflow.version, lock.as_of, lock.keras) == ("2.15.0", "", "2.15.0")
    assert lock.pins["h5py"].version == nearest.pins["h5py"].version
