"""What the real record says of who is to blame."""

import pytest

from tfrepro.cli import main
from tfrepro.record.kerases import measured_kerases, other_keras
from tfrepro.running.runner import Runner
from tfrepro.watch.releases import bridges
from tfrepro.workspace import Workspace

WORKSPACE = Workspace()


@pytest.mark.parametrize(
    ("slug", "start", "absent"),
    [
        ("keras316-numpy1-copy-mode", "keras 3.16.0 with TensorFlow 2.16 to 2.17;", "3.15"),
        ("py312-randint-float", "tf-keras 2.17.0 with Python 3.13", ">=2.22"),
        (
            "numpy2-abi",
            "numpy 2.0.2 with TensorFlow 2.5 to 2.17; fixed in TensorFlow 2.18",
            "Keras",
        ),
        ("wrapt115-dictwrapper", "wrapt 1.14.1 to", "Keras"),
        ("tf221-tensorboard-missing", "TensorFlow >=2.21", "Keras"),
        ("tflite-convert-abort", "TensorFlow 2.16, but not with tf-keras; fixed in Tens", "Keras"),
        ("dict-loss-alphabetical", "Keras 3.5 to 3.6; fixed in Keras 3.7", "TensorFlow"),
        ("backend-functions-removed", "Keras 3.0 to", "tf-keras"),
        ("preprocessing-helpers-removed", "Keras 3.0 to", "tf-keras"),
        ("legacy-flag-ignored-by-keras-import", "tf-keras 2.16 to", "TensorFlow"),
        ("checkpoint-auto-mode-minimizes", "TensorFlow 1.14 to 2.15; Keras 3.0 to", "standalone"),
    ],
)
def test_a_range_names_only_what_decides_it(slug, start, absent):
    text = WORKSPACE.profile(WORKSPACE.issue(slug)).range
    assert text.startswith(start) and absent not in text


def test_the_fix_of_a_dependency_is_a_command(capsys):
    assert main(["show", "keras316-numpy1-copy-mode"]) == 0
    assert "\npip install keras==3.15.1  # TensorFlow 2.16\n" in capsys.readouterr().out


def test_no_release_alone_has_its_keras():
    assert not list(bridges(WORKSPACE.stacks))
    without = [s for s in WORKSPACE.stacks if s.id != "tf2.22.1-keras3.15.1-py3.13"]
    assert [entry.id for [entry] in bridges(without)] == ["tf2.22.1-keras3.15.1-py3.13"]


def test_only_issues_of_the_keras_package_leave_tf_keras_unmeasured():
    stack = next(stack for stack in WORKSPACE.stacks if stack.flavour == "tf-keras")
    found = {i.slug for i in WORKSPACE.issues if i.applies_to(stack) and other_keras(i, stack)}
    assert found == {"generic-utils-removed", "keras-engine-removed", "keras316-numpy1-copy-mode"}


@pytest.mark.tensorflow
@pytest.mark.parametrize("slug", ["thread-default-graph", "lr-silently-ignored"])
@pytest.mark.parametrize("stack_id", ["tf2.22.1-tfkeras2.22.0-py3.13", "tf1.8.0-keras2.1.6-py3.6"])
def test_a_script_really_imports_the_keras_that_its_cell_speaks_of(tmp_path, slug, stack_id):
    issue, stack = WORKSPACE.issue(slug), WORKSPACE.stacks_by_id[stack_id]
    imports = issue.text("repro").partition("import keras\n\n")
    (script := tmp_path / "which.py").write_text(
        f"{imports[0]}{imports[1]}raise KeyError(keras.layers.Dense.__module__.split('.')[0])"
    )
    with Runner() as runner:
        package = runner.run_script(stack, script).outcome.message.strip("'")
    taken = {"tf_keras": "tf-keras", "tensorflow": "bundled", "keras": "standalone"}[package]
    assert measured_kerases(issue, stack) == {taken}
