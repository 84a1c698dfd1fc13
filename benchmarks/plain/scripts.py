"""Runs each script in a new process, and checks that it ends as the record says."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

PLAN = json.loads(Path(os.environ["PLAIN_PLAN"]).read_text())


@pytest.mark.parametrize("job", PLAN["batches"][int(os.environ["PLAIN_BATCH"])]["jobs"])
def test_script(job, tmp_path, capfd):
    script, made = Path(job["script"]), Path(job["made"])
    folder = tmp_path / "work"
    shutil.copytree(made, folder) if made.exists() else folder.mkdir()
    shutil.copy(script, folder)
    variables = {
        **job["variables"],
        "PATH": f"{Path(job['python']).parent}:/usr/bin:/bin",
        "HOME": str(tmp_path),
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        **{name: value for name, value in os.environ.items() if name.startswith("OPENBLAS")},
    }
    command = [job["python"], script.name]
    process = subprocess.Popen(command, cwd=folder, env=variables, start_new_session=True)
    with suppress(subprocess.TimeoutExpired):
        process.wait(job["timeout"])
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    errors = capfd.readouterr().err
    assert (process.wait() == 0) == job["passes"] and job["raises"] in errors, (script, errors)
    if script.name == "make.py":
        (folder / script.name).unlink()
        shutil.copytree(folder, made)
