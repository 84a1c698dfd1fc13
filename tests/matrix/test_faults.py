"""Whatever goes wrong, nothing recorded is lost, and the next run carries on."""

import os
import platform
import signal
import time
from pathlib import Path

import pytest

from tfrepro.cli import main

RECORDED = {"2.1": "unaffected", "2.2": "affected", "2.3": "unaffected"}
SIGNALS = pytest.mark.parametrize("sign", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])


@pytest.fixture(autouse=True)
def interruptible():
    """A suite started in the background ignores SIGINT, and its children would inherit that."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def stop(process, sign):
    os.killpg(process.pid, sign)
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == (130 if sign == signal.SIGINT else -sign), errors


def in_process(world, monkeypatch):
    for name in ("TFREPRO_CACHE", "TFREPRO_CATALOGUE", "UV_DEFAULT_INDEX"):
        monkeypatch.setenv(name, world.variables[name])


@SIGNALS
def test_stopped_during_an_install(world, sign):
    world.index.stalled.add("2.2.0")
    process = world.start("matrix", "--on", "2.2")
    assert world.index.asked_for_stalled.wait(120)
    stop(process, sign)
    assert "built" not in world.run("env", "list")
    world.index.release.set()
    world.run("matrix", "--on", "2.2")
    assert world.verdicts() == {"2.2": "affected"}
    assert len(list((world.cache / "envs").glob("*@*"))) == 1


@SIGNALS
def test_stopped_during_a_run(world, tmp_path, sign):
    world.run("matrix")
    log, hold = tmp_path / "log", tmp_path / "hold"
    hold.touch()
    opening = f"import os, time, tensorflow as tf\nopen({str(log)!r}, 'a').write('%s ')\n"
    waits = f"while os.path.exists({str(hold)!r}): time.sleep(0.05)\n"
    world.add("slow", repro=opening % "repro" + "tf.count()", fixed=opening % "fixed" + waits)
    before = world.files()
    process = world.start("matrix", "--on", "2.2", "--check")
    while process.poll() is None and not (log.exists() and "fixed" in log.read_text()):
        time.sleep(0.05)
    stop(process, sign)
    assert world.files() == before
    hold.unlink()
    world.run("matrix", "--on", "2.2", "--check", status=1)
    assert log.read_text().split() == ["repro", "fixed", "fixed"]


def test_stopped_during_a_write(world, monkeypatch):
    world.run("matrix")
    world.add("miscount", repro="import tensorflow\n")
    world.run("matrix", "--on", "2.2", "--check", status=1)
    before = world.files()
    in_process(world, monkeypatch)

    def half(path, data):
        with path.open("wb") as stream:
            stream.write(data[: len(data) // 2])
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", half)
    assert main(["matrix", "--on", "2.2"]) == 130
    assert world.files() == before


def test_two_runs_share_a_cache_and_a_record(world):
    world.add("other")
    runs = [world.start("matrix", "--issue", slug) for slug in ("miscount", "other")]
    outputs = [run.communicate(timeout=300) for run in runs]
    assert [run.returncode for run in runs] == [0, 0], outputs
    assert world.verdicts() == world.verdicts("other") == RECORDED
    assert len(world.index.downloads) == 3


def test_a_full_disk_is_noticed_before_the_download(world):
    lock = world.lock("2.2.0")
    lock.write_text(lock.read_text().replace("megabytes: 1", "megabytes: 900000000"))
    assert "900000600 MB are needed" in world.run("matrix", "--on", "2.2", status=3)
    assert world.index.downloads == []


def test_damaged_cache_files_are_run_again(world):
    world.run("matrix")
    for number, path in enumerate(sorted((world.cache / "outcomes").glob("*/*"))):
        data = path.read_bytes()
        path.write_bytes([b"", data[:-3], data.replace(b"passed", b"raised")][number % 3])
    for path in (world.cache / "guest").glob("*/*.py"):
        path.write_text("damaged")
    next((world.cache / "envs").glob("*@*/bin/python")).unlink()
    world.run("matrix", "--check")


def test_a_damaged_record_is_named_and_left_alone(world):
    world.run("matrix", "--on", "2.2")
    path = world.root / "matrix" / "results" / "tf2.2.0-py3.11.json"
    path.write_text("<<<<<<< HEAD\n")
    assert f"{path} is damaged" in world.run("matrix", "--on", "2.2", status=2)
    assert path.read_text() == "<<<<<<< HEAD\n"


def test_a_wrong_hash_is_refused_and_erases_nothing(world):
    world.run("matrix")
    lock = world.lock("2.2.0")
    lock.write_text(lock.read_text().partition("sha256:")[0] + "sha256:" + "0" * 64 + "\n")
    assert "hash mismatch" in world.run("matrix", status=3).lower()
    assert world.verdicts() == RECORDED


def test_a_removed_release_stops_only_its_own_stack(world):
    del world.index.wheels["tensorflow-2.2.0-py3-none-any.whl"]
    assert "not run: could not build tf2.2.0-py3.11" in world.run("matrix", status=3)
    assert world.verdicts() == {"2.1": "unaffected", "2.3": "unaffected"}


def test_a_pin_that_cannot_be_installed_is_not_blamed_on_the_stack(world):
    world.add("pinned", '[scripts.repro]\npins = ["helper==2.0"]\n')
    output = world.run("matrix", "--on", "2.2", status=3)
    assert "1 cell not run: could not build tf2.2.0-helper2.0-py3.11" in output


def test_an_index_that_times_out_stops_only_its_own_stack(world):
    world.index.stalled.add("2.2.0")
    world.run("env", "build", "2.1", "2.3")
    assert "timeout" in world.run("matrix", status=3, UV_HTTP_TIMEOUT="1").replace("timed ", "time")
    assert world.verdicts() == {"2.1": "unaffected", "2.3": "unaffected"}


def test_an_unreachable_index_matters_only_until_built(world):
    world.run("env", "build", "2.2")
    world.index.stop()
    world.run("matrix", "--on", "2.2", "--fresh")
    assert "could not build tf2.1.0-py3.11" in world.run("matrix", "--on", "2.1", status=3)
    output = world.run("matrix", "--on", "2.2.7", status=3)
    assert "could not read the package index" in output and output.count("\n") == 1


def test_an_unsupported_platform(monkeypatch, capsys):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    assert main(["matrix"]) == 3
    assert "needs Linux on x86-64, and this is Darwin" in capsys.readouterr().err
