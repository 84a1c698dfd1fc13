"""Process-level behaviour on real environments: forked and fresh must not differ."""

import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import pytest

from tfrepro.running.outcome import Limits, Outcome, without_frames
from tfrepro.running.runner import Runner
from tfrepro.workspace import Workspace

pytestmark = pytest.mark.tensorflow

STACKS = ["tf1.2.1-keras2.0.6-py2.7", "tf1.12.0-py3.6", "tf2.22.1-py3.13"]
LIMITS = Limits(seconds=100, stall_seconds=2, memory_mb=1500, output_mb=1)
STALLED = Outcome("timed-out", "stall", "stood still for 2 s")

CASES = {
    "an op": (
        """
        total = tf.constant(2) + 3
        value = total.numpy() if hasattr(total, "numpy") else tf.Session().run(total)
        assert value == 5
        """,
        Outcome("passed"),
    ),
    "exit status": ("import sys; sys.exit(7)", Outcome("raised", "SystemExit", "exit status 7")),
    "death in an atexit handler": (
        "import atexit, os; atexit.register(os.abort)",
        Outcome("crashed", "SIGABRT"),
    ),
    "death as globals are released": (
        """
        import ctypes
        class Handle(object):
            def __del__(self, read=ctypes.CDLL(None).strlen):
                read(0)
        handle = Handle()
        """,
        Outcome("crashed", "SIGSEGV"),
    ),
    "exception in a thread that outlives the script": (
        """
        import threading, time
        def work():
            time.sleep(0.2)
            raise KeyError("late")
        threading.Thread(target=work).start()
        """,
        Outcome("raised", "KeyError", "'late'"),
    ),
    "native hang": (
        """
        import ctypes, signal
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        ctypes.PyDLL(None).sleep(1000)
        """,
        STALLED,
    ),
    "endless output": (
        "while True: print('x' * 1000)",
        Outcome("over-limit", "output", "more than 1 MB"),
    ),
    "memory hog": (
        """
        import time
        kept = [b"x" * 10 ** 8 + str(i).encode() for i in range(18)]
        time.sleep(60)
        """,
        Outcome("over-limit", "memory", "more than 1500 MB"),
    ),
    "exception, then a hang at exit": (
        """
        import atexit, time
        atexit.register(time.sleep, 1000)
        raise ValueError("first")
        """,
        Outcome("raised", "ValueError", "first", note="then hung"),
    ),
    "message that is not ASCII": (
        r"raise ValueError(u'caf\xe9')",
        Outcome("raised", "ValueError", "caf\xe9"),
    ),
    "its own surroundings": (
        """
        import os, sys, tempfile
        assert __name__ == "__main__" and sys.argv == ["script.py"]
        assert os.listdir(".") == ["script.py"] and os.path.exists(__file__)
        assert sys.path[0] == os.getcwd()
        assert tempfile.gettempdir() == os.path.expanduser("~") != os.getcwd()
        assert os.getenv("PYTHONPATH") is None and os.getenv("PYTEST_CURRENT_TEST") is None
        """,
        Outcome("passed"),
    ),
}


@pytest.fixture(scope="module")
def runner():
    with Runner() as runner:
        yield runner


@pytest.fixture(scope="module", params=STACKS)
def stack(request):
    return Workspace().stacks_by_id[request.param]


@pytest.fixture
def script(tmp_path):
    def write(body, opening="import tensorflow as tf\n"):
        path = tmp_path / "script.py"
        path.write_text(opening + textwrap.dedent(body))
        return path

    return write


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 240
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@pytest.mark.parametrize("case", CASES)
def test_forked_and_fresh_agree(runner, stack, script, case):
    body, expected = CASES[case]
    for fresh in (False, True):
        run = runner.run_script(stack, script(body), limits=LIMITS, fresh=fresh)
        assert run.forked is not fresh
        if expected.status == "crashed":  # its message is whatever was logged last
            assert (run.outcome.status, run.outcome.type) == (expected.status, expected.type)
        else:
            assert without_frames(run.outcome) == expected


@pytest.mark.parametrize("fresh", [False, True])
def test_a_flag_is_set_before_the_import(runner, stack, script, fresh):
    body = """
        import os
        os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"
        from google.protobuf.internal import api_implementation
        import tensorflow
        assert api_implementation.Type() == "python"
        """
    run = runner.run_script(stack, script(body, opening=""), fresh=fresh)
    assert (run.outcome, run.forked) == (Outcome("passed"), False)


@pytest.mark.parametrize("fresh", [False, True])
def test_a_child_left_behind_is_ended(runner, stack, script, fresh):
    body = """
        import os, subprocess
        print("pid %d" % subprocess.Popen(["sleep", "1000"], preexec_fn=os.setsid).pid)
        """
    run = runner.run_script(stack, script(body), fresh=fresh)
    assert run.outcome == Outcome("passed")
    assert not alive(int(run.output.split()[-1]))


def test_forked_children_draw_different_numbers(runner, stack, script):
    path = script("import random, numpy; print('%r %r' % (random.random(), numpy.random.rand()))")
    one, other = (runner.run_script(stack, path).output.split()[-2:] for _ in range(2))
    assert one[0] != other[0] and one[1] != other[1]


def test_a_busy_script_meets_the_time_limit(runner, stack, script):
    run = runner.run_script(stack, script("while True: pass"), limits=Limits(seconds=1))
    assert run.outcome == Outcome("timed-out", "time", "still running after 1 s")


def first_run_hangs(script, pids):
    """A script that notes its own and its server's pid and hangs, and passes when run again."""
    return script(f"""
        import os, time
        if not os.path.exists({str(pids)!r}):
            with open({str(pids)!r}, "w") as stream:
                stream.write("%d %d" % (os.getpid(), os.getppid()))
            time.sleep(1000)
        """)


def read_pids(pids):
    return [int(pid) for pid in eventually(lambda: pids.exists() and pids.read_text()).split()]


def test_a_script_is_rerun_when_its_server_dies(script, tmp_path):
    pids = tmp_path / "pids"
    threading.Thread(target=lambda: os.kill(read_pids(pids)[1], signal.SIGKILL)).start()
    with Runner() as runner:
        run = runner.run_script(Workspace().stacks_by_id[STACKS[1]], first_run_hangs(script, pids))
    assert (run.outcome, run.forked) == (Outcome("passed"), False)
    assert not alive(read_pids(pids)[0])


def test_nothing_outlives_a_killed_host(script, tmp_path):
    pids = tmp_path / "pids"
    code = f"""
        from pathlib import Path
        from tfrepro.running.runner import Runner
        from tfrepro.workspace import Workspace
        stack = Workspace().stacks_by_id[{STACKS[1]!r}]
        Runner().run_script(stack, Path({str(first_run_hangs(script, pids))!r}))
        """
    variables = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(code)], env=variables) as host:
        started = read_pids(pids)
        host.kill()
    assert eventually(lambda: not any(map(alive, started)))
