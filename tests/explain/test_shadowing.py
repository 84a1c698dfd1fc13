"""The errors are Python's own, from a script that really has the library's name."""

import subprocess
import sys

import pytest

from tfrepro.explain.lookup import look_up
from tfrepro.workspace import Workspace

WORKSPACE = Workspace()


def slugs(text):
    return [finding.slug for finding in look_up(text, WORKSPACE).findings]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("keras", "import keras\nkeras.Sequential()"),
        ("keras", "from keras.models import Sequential"),
        ("tensorflow", "from tensorflow import keras"),
        ("tensorflow", "import tensorflow.keras"),
        ("tensorflow", "import tensorflow as tf\ntf.constant(1)"),
    ],
)
def test_a_script_with_the_librarys_name_is_named(tmp_path, name, code):
    (script := tmp_path / f"{name}.py").write_text(code)
    run = subprocess.run([sys.executable, "-S", script], capture_output=True, text=True)
    assert slugs(run.stderr) == [f"shadowed-{name}"]


@pytest.mark.parametrize(
    ("file", "module"),
    [("/lib/site-packages/wandb/keras.py", "keras"), ("/app/backends/keras.py", "tensorflow")],
)
def test_another_file_of_that_name_is_not_blamed(file, module):
    text = (
        f'Traceback (most recent call last):\n  File "{file}", line 1, in <module>\n    f()\n'
        f"AttributeError: module '{module}' has no attribute 'log'"
    )
    assert not [slug for slug in slugs(text) if slug.startswith("shadowed")]
