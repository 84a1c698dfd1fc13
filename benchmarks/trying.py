"""The commands that run a user's own code or model, on small inputs and on ten times as much."""

import tempfile
from pathlib import Path

from benchmarks.projects import generated_project
from benchmarks.scripts import WORKSPACE
from benchmarks.timing import TFREPRO, time_row, timed
from tfrepro.environments import store

_SAVE = """\
import sys
from tensorflow import keras
layers = [keras.layers.Dense(256) for _ in range(int(sys.argv[2]))]
keras.Sequential([keras.Input((3, 2)), keras.layers.LSTM(2), *layers]).save(sys.argv[1])
"""
_BROKEN_BY_KERAS_3 = "from tensorflow import keras\nkeras.Model.fit_generator\n"


def trials(repeat: int, every: int) -> None:
    timed([*TFREPRO, "env", "build", "2.15"])
    python = store.slot_of(WORKSPACE.stacks_by_id["tf2.15.1-py3.11"].lock) / "bin" / "python"
    for files, layers in ((1000, 10), (10_000, 100)):
        with tempfile.TemporaryDirectory() as name:
            project, model = generated_project(Path(name, "project"), files), Path(name, "m.h5")
            (project / "train.py").write_text(_SAVE)
            (project / "old.py").write_text(_BROKEN_BY_KERAS_3)
            work = {
                f"`python train.py`, {layers} layers": [python, "train.py", model, str(layers)],
                f"`run` of the same, {files:,} files": [
                    *(*TFREPRO, "run", "--on", "2.15", "--", "train.py", "m.h5", str(layers))
                ],
                f"`model`, 2.15 to 2.22, {layers} layers": [
                    *(*TFREPRO, "model", model, "--from", "2.15", "--to", "2.22")
                ],
                f"`bisect`, 2.10 to 2.22, {files:,} files": [
                    *(*TFREPRO, "bisect", "--fresh", "--good", "2.10", "--bad", "2.22"),
                    *("--", "old.py"),
                ],
            }
            for title, command in work.items():
                time_row(title, command, repeat, project)
