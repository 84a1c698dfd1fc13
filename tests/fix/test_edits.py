"""What --fix writes for code as people write it, and what it leaves."""

import pytest

HEAD = "import numpy as np\nimport tensorflow as tf\nfrom tensorflow import keras\nnet = keras.Sequential()\n"
TF1 = ("1.15", "2.15")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "keras.optimizers.Adam( lr = 0.1 )  # lr=1",
            "keras.optimizers.Adam( learning_rate = 0.1 )  # lr=1",
        ),
        ("x = 'é🙂'; y = np.float(np.float(x))", "x = 'é🙂'; y = float(float(x))"),
        ("net.fit_generator((g), (3), 2)", "net.fit((g), steps_per_epoch=(3), epochs=2)"),
        ("net.fit_generator(x for x in y)", "net.fit(x for x in y)"),
        ("net.predict_generator(g, workers=2)", "net.predict(g, verbose=0)"),
        ("net.fit(workers=2)", "net.fit()"),
        ("net.fit(workers=2, x=x)", "net.fit(x=x)"),
        ("net.fit(x, workers=(2), max_queue_size=3,)", "net.fit(x,)"),
        ("net.fit(x, workers=2,\n        epochs=1)", "net.fit(x,\n        epochs=1)"),
        (
            "net.fit(\n    x,\n    workers=2,\n    epochs=1,\n)",
            "net.fit(\n    x,\n    epochs=1,\n)",
        ),
        ("net.fit(\n    x,  # a\n    workers=2,  # b\n)", "net.fit(\n    x,  # a\n    # b\n)"),
        ("(net\n   .fit_generator(g))", "(net\n   .fit(g))"),
        ("keras.optimizers.SGD(decay=0.0, lr=a + b)", "keras.optimizers.SGD(learning_rate=a + b)"),
        (
            "keras.optimizers.SGD(decay=d)",
            "keras.optimizers.SGD(learning_rate=keras.optimizers.schedules.InverseTimeDecay(0.01, 1, d))",
        ),
        ("keras.optimizers.legacy.Adam(lr=0.1)", "keras.optimizers.Adam(learning_rate=0.1)"),
        ("keras.layers.experimental.preprocessing.Rescaling(2)", "keras.layers.Rescaling(2)"),
        ("keras.layers.LSTM(2, time_major=False)", "keras.layers.LSTM(2)"),
        ("f'{keras.optimizers.Adam().lr}'", "f'{keras.optimizers.Adam().learning_rate}'"),
        (
            "x = keras.Input((2,))\ntf.reduce_sum(tf.abs(tf.square(x)), axis=1)",
            "x = keras.Input((2,))\nkeras.ops.sum(keras.ops.abs(keras.ops.square(x)), axis=1)",
        ),
        (
            "net.add(keras.layers.GRU(2, batch_input_shape=s))\nnet.add(keras.layers.GRU(2, batch_input_shape=s))",
            "net.add(keras.Input(batch_shape=s))\nnet.add(keras.layers.GRU(2))\nnet.add(keras.layers.GRU(2))",
        ),
    ],
)
def test_only_the_matched_span_changes(project, old, new):
    assert project.fixed(f"{HEAD}{old}\n") == f"{HEAD}{new}\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "from keras.layers.core import (Dense,  # a\n  Dropout)",
            "from keras.layers import (Dense,  # a\n  Dropout)",
        ),
        (
            "from keras.utils import np_utils, plot_model  # a\nnp_utils.to_categorical(y)",
            "from keras.utils import plot_model  # a\nimport keras\nkeras.utils.to_categorical(y)",
        ),
        (
            "from tensorflow.keras import layers\nfrom tensorflow.keras.layers.experimental import preprocessing\npreprocessing.Rescaling(2)",
            "from tensorflow.keras import layers\nlayers.Rescaling(2)",
        ),
        (
            "from keras import backend as K, layers\nK.mean(x)",
            "from keras import layers\nfrom tensorflow.keras import backend as K\nK.mean(x)",
        ),
        ("from keras.layers.core import *\nDense(1)", "from keras.layers import Dense\nDense(1)"),
        ("def f():\n\tfrom keras.utils import np_utils", "def f():\n\tpass"),
        (
            "from numpy import product\nproduct([])",
            "from numpy import prod as product\nproduct([])",
        ),
        (
            "import os\nos.environ['A'] = '1'\nfrom keras.layers import Layer\nclass A(Layer):\n\tdef build(self, s):\n\t\ts.as_list()",
            "import os\nos.environ['A'] = '1'\nfrom keras.layers import Layer\nimport tensorflow as tf\nclass A(Layer):\n\tdef build(self, s):\n\t\ttf.TensorShape(s).as_list()",
        ),
    ],
)
def test_imports_are_added_and_mended(project, old, new):
    assert project.fixed(f"{old}\n") == f"{new}\n"


@pytest.mark.parametrize(
    "code",
    [
        "keras.optimizers.Adam(lr=1, learning_rate=2)",
        "settings = {'lr': 1}\nkeras.optimizers.Adam(**settings)",
        "class Own(keras.optimizers.legacy.Adam): pass\nOwn()",
        "def f(float):\n    return np.float",
        "tf.random.set_seed(next(seeds))\nnet.fit(x, workers=options.pop('workers'))",
        "class Own:\n    def fit_generator(self): pass\ndef train(model):\n    model.fit_generator(g)",
        "class Own(keras.Model):\n    def fit(self, g):\n        self.fit_generator(g)",
        "o = keras.optimizers.Adam()\no.lr = o.lr / 2",
        "keras.optimizers.SGD(0.1, decay=1)\nkeras.callbacks.ReduceLROnPlateau()",
        "keras.optimizers.legacy.RMSprop()",
        "x = keras.Input((2,))\ntf.nn.leaky_relu(x)",
        "keras.layers.Activation('hard_sigmoid')\nkeras.models.load_model(path)",
        "keras.optimizers.Adam(lr=1)  # tfrepro: accept lr-silently-ignored -- as it is",
        "from keras.layers.core import Dense, Dropout  # tfrepro: accept api-keras-layers-core-dense -- x",
        "if tf.__version__.startswith('1.'):\n    net.fit_generator(g)",
    ],
)
def test_an_edit_that_is_not_safe_is_not_made(project, code):
    assert project.fixed(f"{HEAD}{code}\n") == f"{HEAD}{code}\n"
    report = project.json(".")
    assert report["findings"] or report["accepted"] or report["guarded"]


@pytest.mark.parametrize(
    ("source", "code", "line", "why"),
    [
        (
            "2.15",
            "keras.optimizers.Adam(lr=1)",
            "keras.optimizers.Adam(learning_rate=1)",
            "ignored",
        ),
        ("2.15", "net.save_weights('a.h5')", "net.save_weights('a.weights.h5')", "file's name"),
        ("2.15", "net.save(f'{a}/b')", "net.save(f'{a}/b.keras')", "file's name"),
    ],
)
def test_the_finding_stays_with_the_edit_to_consider(project, source, code, line, why):
    file = project.write("a.py", HEAD + code)
    (finding,) = project.json(".", "--fix", move=(source, "2.22"))["findings"]
    assert file.read_text() == HEAD + code
    assert finding["edit"]["lines"] == [line]
    assert why in finding["edit"]["doubt"]


def test_a_changed_default_is_written_out(project):
    new = project.fixed(f"{HEAD}keras.optimizers.Lion(\n    beta_1=1,\n)\n", move=("2.15", "2.22"))
    assert new == f"{HEAD}keras.optimizers.Lion(\n    beta_1=1,\n    learning_rate=0.0001,\n)\n"


def test_an_edit_does_not_hide_a_place_that_has_none(project):
    code = f"{HEAD}a = net.train_on_batch(x)\nb = [net.train_on_batch(x) for x in y]\n"
    assert project.fixed(code, move=("2.15", "2.17")) == code


def test_an_issue_does_not_hide_a_refused_keyword_of_the_same_call(project):
    new = project.fixed(
        f"{HEAD}a = net.train_on_batch(x, reset_metrics=True)\n", move=("2.15", "2.17")
    )
    assert new == f"{HEAD}net.reset_metrics()\na = net.train_on_batch(x)\n"


def test_each_call_on_a_line_is_mended(project):
    code = "a = net.train_on_batch(x) + other.train_on_batch(x)\n"
    new = project.fixed(HEAD + code, move=("2.15", "2.17"))
    assert new == f"{HEAD}net.reset_metrics()\nother.reset_metrics()\n{code}"


def test_an_import_that_another_module_takes_is_kept(project):
    project.write("b.py", "from a import *\nprint(np_utils)\n")
    assert (
        project.fixed("from keras.utils import np_utils\n") == "from keras.utils import np_utils\n"
    )


def test_graph_code_gets_all_of_tensorflow_1(project):
    body = "y = tf.nn.dropout(tf.placeholder(tf.float32), 0.9)\n"
    new = project.fixed(f"import os, tensorflow as tf\n{body}", move=TF1)
    assert new == f"import os\nimport tensorflow.compat.v1 as tf\ntf.disable_v2_behavior()\n{body}"


def test_other_code_gets_forms_that_work_on_both_stacks(project):
    new = project.fixed("import tensorflow as tf\ntf.nn.dropout(tf.log(x), a + b)\n", move=TF1)
    assert new == "import tensorflow as tf\ntf.nn.dropout(tf.math.log(x), rate=1 - (a + b))\n"


def test_eager_execution_is_not_turned_off_under_keras_3(project):
    code = "import tensorflow as tf\ntf.Session()\ntf.keras.Sequential()\n"
    assert project.fixed(code, move=("1.15", "2.22")) == code


def test_what_is_still_broken_under_its_new_name_is_still_found(project):
    project.write("a.py", "import tensorflow as tf\ntf.layers.dense(tf.placeholder(t), 1)\n")
    report = project.json(".", "--fix", move=("1.8", "2.22"))
    assert [each["line"] for each in report["findings"]] == [3]
