"""Without --link, nothing that a project reaches changes, and no copy of it stays behind."""

import json
import os
import shutil
import signal
import time

import pytest
from gate_world import FAULTS
from toy_world import stored


@pytest.fixture(params=["app", "a,b c"])
def project(world, tmp_path, request):
    world.folder = shutil.copytree(FAULTS / "originals", tmp_path / "user" / request.param)
    for path in (world.folder / "out.txt", tmp_path / "user/ext/run1/weights"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("OLD")
    (world.folder / "ckpt").symlink_to("../ext")
    (tmp_path / "user" / "elsewhere.txt").write_text("OLD")
    (tmp_path / "alias").symlink_to(world.folder)
    return world.folder


def test_originals_stay_as_they_are(world, project, tmp_path):
    out, before = project / "out.txt", stored(tmp_path / "user")
    for command in (
        ["rm.py"],
        ["w.py", "ckpt/run1/weights"],
        ["w.py", out],
        ["w.py", tmp_path / "alias" / "out.txt"],
        ["w.py", "../elsewhere.txt"],
        ["w.py", tmp_path / "user" / "elsewhere.txt"],
        ["o.py", f"-o{out}"],
        ["j.py", json.dumps({"steps": 1, "out": str(out), "then": "/none"})],
    ):
        world.run("run", "--on", "2.1", "--", *command)
        assert stored(tmp_path / "user") == before, command


def test_a_new_file_outside_is_written_and_a_linked_one_changed(world, project, tmp_path):
    result = tmp_path / "result.txt"
    world.run("run", "--on", "2.1", "--", "w.py", result)
    assert result.read_text() == "NEW\n"
    result.write_text("OLD")
    assert "gets a copy of" in world.run("run", "--on", "2.1", "--", "w.py", result)
    world.run("run", "--on", "2.1", "--link", result, "--", "w.py", result)
    assert result.read_text() == "NEW\n"


@pytest.mark.parametrize("sign", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_no_copy_stays_behind(world, tmp_path, sign):
    (world.root / ".env").write_text("KEY=1")
    started = tmp_path / "started"
    waits = f"import time; open({str(started)!r}, 'w'); time.sleep(100)"
    previous = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the suite may run under nohup
    process = world.start("run", "--on", "2.1", "--", "-c", waits)
    signal.signal(signal.SIGHUP, previous)
    while process.poll() is None and not started.exists():
        time.sleep(0.05)
    os.kill(process.pid, sign)
    process.communicate(timeout=60)
    assert process.returncode == (-sign if sign == signal.SIGKILL else 128 + sign)
    (mine := tmp_path / "tfrepro-notes").mkdir()
    if sign == signal.SIGKILL:
        world.run("run", "--on", "2.1", "--", "-c", "pass")
    assert list(tmp_path.glob("tfrepro-*")) == [mine]
