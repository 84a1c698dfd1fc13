"""What the gate says of code that took only half of an issue's fix, or that has no old weights."""

import json

import pytest

from tfrepro.cli import main


@pytest.mark.parametrize(
    ("code", "slug"),
    [
        ("tf.layers.dense(x, 1)", "api-tensorflow-compat-v1-layers-dense"),
        ("tf.nn.rnn_cell.LSTMCell(1)", "session-api-removed"),
        ("keras.layers.LSTM(1)", "api-tensorflow-keras-layers-lstm-recurrent-activation"),
    ],
)
def test_the_gate_still_reports_it(tmp_path, capsys, code, slug):
    head = "import tensorflow.compat.v1 as tf\nfrom tensorflow import keras\n"
    (script := tmp_path / "a.py").write_text(head + code)
    main(["gate", "--from", "1.15", "--to", "2.22", "--format", "json", str(script)])
    assert slug in [each["slug"] for each in json.loads(capsys.readouterr().out)["findings"]]
