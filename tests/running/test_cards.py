"""What a script on a GPU stack is given, seen with a card and a probe that are both mocks."""

import json
import sys
from pathlib import Path

from tfrepro.environments import host
from tfrepro.running import runner
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.stack import Request, Stack


def test_scripts_share_the_kernels_that_the_driver_compiles(tmp_path, monkeypatch):
    script = tmp_path / "tell.py"
    script.write_text("import json, os\nprint(json.dumps(dict(os.environ)))\n")
    monkeypatch.setenv("TFREPRO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(host, "gpus", lambda: ("GPU-7",))
    monkeypatch.setattr(runner, "guest_script", lambda name: script)
    request = Request(tensorflow="0", python="3", device="gpu")
    stack = Stack(request, Lock("3", {}), interpreter=Path(sys.executable))
    with runner.Runner() as each:
        first, second = (json.loads(each.run_script(stack, script).output) for _ in range(2))
    assert first["HOME"] != second["HOME"]
    assert first["CUDA_CACHE_PATH"] == second["CUDA_CACHE_PATH"] == str(tmp_path / "cache/cuda")
    assert first["CUDA_VISIBLE_DEVICES"] == "GPU-7"
