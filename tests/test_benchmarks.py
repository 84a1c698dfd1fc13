import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.tensorflow
def test_the_built_benchmark_runs_an_issue_with_pins():
    code = "from benchmarks.matrix import built; built(1, 1, ['numpy26-import'])"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=Path(__file__).parents[1], capture_output=True, text=True
    )
    assert run.returncode == 0 and "ratio" in run.stdout, run.stderr
