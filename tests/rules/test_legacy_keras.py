"""tf-keras counts only for code that really gets it, on a target that has it."""

import pytest
from gate_world import places

SET = 'import os\nos.environ["TF_USE_LEGACY_KERAS"] = "1"\n'
USE = "import tensorflow as tf\ntf.keras.Sequential().fit_generator(batches)\n"


@pytest.fixture
def found(gate):
    def found(target="new.txt", **files):
        gate.write("new.txt", "tensorflow==2.22.1\ntf-keras==2.22.0\n")
        for name, text in files.items():
            gate.write(f"{name}.py", text)
        document = gate.json("2.15", target, ".")
        return document["verdict"], [path for _, path, _ in places(document)]

    return found


@pytest.mark.parametrize(
    "files",
    [
        {"train": SET + USE},
        {"train": 'import os\nos.environ.setdefault("TF_USE_LEGACY_KERAS", "True")\n' + USE},
        {"train": f"import settings\n{USE}", "settings": SET},
        {"train": f"{SET}import net\n", "net": USE},
        {"app/net": USE, "app/__init__": SET},
        {"tests/test_net": USE, "tests/conftest": SET},
    ],
)
def test_the_variable_is_set_in_time(found, files):
    assert found(**files) == ("pass", [])


@pytest.mark.parametrize(
    "files",
    [
        {"net": USE},
        {"net": USE, "tests/test_old": SET},
        {"net": f"import tensorflow\n{SET}{USE}"},
        {"net": f"import os\nif old:\n    {SET.splitlines()[1]}\n{USE}"},
        {"net": USE, "old": f"{SET}import net\n", "new": "import net\n"},
        {"net": SET + USE.replace("import tensorflow as tf\ntf.", "import keras\n")},
    ],
)
def test_it_does_not_reach_this_code(found, files):
    assert found(**files) == ("fail", ["net.py"])


def test_a_target_without_tf_keras_is_no_pass(found):
    assert found("2.22", train=SET + USE) == ("fail", ["train.py"])
    assert found("2.22", train=f"{SET}import tensorflow\n") == ("unknown", [])
    assert found("2.22", train="import tf_keras\n") == ("unknown", [])


def test_a_fallback_counts_where_tf_keras_is_missing(found):
    shim = "try:\n    import tf_keras as keras\nexcept ImportError:\n    import keras\n"
    code = f"{shim}keras.Sequential().fit_generator(batches)\n"
    assert found(train=code) == ("pass", [])
    assert found("2.22", train=code) == ("fail", ["train.py"])
