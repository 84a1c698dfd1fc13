"""The probes that a case of the sweep calls. Each returns arrays, by the name of what they are.

The host copies into a script only the functions that its cases need, so that editing one probe
keeps the cached outcomes of the others, and so that a draft's repro stands alone.
"""

import random
from typing import Any  # noqa: F401

import numpy as np
import tensorflow as tf
from tensorflow import keras


def start():
    # type: () -> None
    if not tf.executing_eagerly():
        tf.compat.v1.enable_eager_execution()
    random.seed(1)
    np.random.seed(1)
    # This one empties the cache of kernels, which costs more than most cases do.
    if not getattr(start, "seeded", False):
        tf.compat.v1.set_random_seed(1)
        start.seeded = True  # type: ignore[attr-defined]


def wave(shape, phase=0):
    # type: (Any, int) -> Any
    """Fixed values between -0.8 and 0.8, where a stack's own random numbers would differ."""
    shape = tuple(int(size) for size in shape)
    return 0.8 * np.sin(1.0 + phase + 2.4 * np.arange(np.prod(shape, dtype=int))).reshape(shape)


def as_array(value):
    # type: (Any) -> Any
    if isinstance(value, tf.SparseTensor):
        value = tf.sparse.to_dense(tf.sparse.reorder(value))
    elif isinstance(value, tf.RaggedTensor):
        value = value.to_tensor()
    elif isinstance(value, tf.IndexedSlices):
        value = tf.convert_to_tensor(value)
    array = np.array(value.numpy() if hasattr(value, "numpy") else value)
    if array.dtype.kind in "OS":
        texts = [ascii(bytes(each)) for each in array.flat]
        return np.array(texts, "U").reshape(array.shape)
    return array.astype("float32") if array.dtype.kind == "V" else array


def named(what, values):
    # type: (str, Any) -> Any
    present = [each for each in tf.nest.flatten(values) if each is not None]
    return {"%s %d" % (what, at): as_array(each) for at, each in enumerate(present)}


def masked(x):
    # type: (Any) -> Any
    return keras.layers.Masking()(x)


def measured(metric, *batches):
    # type: (Any, Any) -> Any
    for batch in batches:
        metric.update_state(*batch)
    return metric.result()


def adapted(layer, data):
    # type: (Any, Any) -> Any
    layer.adapt(data)
    return layer


def rebuilt(made, way):
    # type: (Any, str) -> Any
    return type(made).from_config(made.get_config()) if way == "config" else made


def compiled(function, way):
    # type: (Any, str) -> Any
    if way == "xla":
        modern = tuple(map(int, tf.__version__.split(".")[:2])) >= (2, 5)
        return tf.function(function, **{"jit_compile" if modern else "experimental_compile": True})
    return tf.function(function) if way == "function" else function


def by_shape(weights):
    # type: (Any) -> Any
    """In an order that releases agree on, though they name and list weights differently."""
    floats = [each for each in weights if "float" in str(each.dtype) and len(each.shape)]
    return sorted(floats, key=lambda each: tuple(int(size) for size in each.shape))


def set_weights(layer):
    # type: (Any) -> None
    for at, weight in enumerate(by_shape(layer.trainable_weights)):
        weight.assign(wave(weight.shape, at).astype(weight.numpy().dtype))
    for at, weight in enumerate(by_shape(layer.non_trainable_weights)):
        if not type(layer).__name__.endswith(("Lookup", "Vectorization", "Spectrogram")):
            weight.assign((1 + wave(weight.shape, at)).astype(weight.numpy().dtype))
    if getattr(layer, "stateful", False) and hasattr(layer, "return_sequences"):
        layer.reset_states()


def prepared(make, use, x, way, weights):
    # type: (Any, Any, Any, str, bool) -> Any
    made = rebuilt(make(), way)
    if weights:
        use(made, x)
        set_weights(made)
    return made


def through_a_file(made, use, x):
    # type: (Any, Any, Any) -> Any
    inputs = [keras.Input(batch_shape=tuple(each.shape), dtype=each.dtype.name) for each in x]
    keras.Model(inputs, use(made, inputs)).save("model.keras")
    return keras.models.load_model("model.keras")(x, training=False)


def gradients(tape, output, sources):
    # type: (Any, Any, Any) -> Any
    ends = [y for y in tf.nest.flatten(output) if isinstance(y, tf.Tensor) and y.dtype.is_floating]
    slopes = [tf.constant(1 + wave(y.shape, at), y.dtype) for at, y in enumerate(ends)]
    try:
        found = tape.gradient(ends, sources, slopes) if ends and sources else []
    except (LookupError, NotImplementedError, TypeError, ValueError, tf.errors.OpError):
        return {}  # not having a gradient is no silent change
    zeros = (np.zeros(tuple(each.shape), "float32") for each in sources)
    return named("gradient", [zero if each is None else each for each, zero in zip(found, zeros)])


def call(make, use, inputs, watch=(), weights=False, way="eager"):
    # type: (Any, Any, Any, Any, bool, str) -> Any
    """Make a layer, loss, metric or function, and use it once."""
    x = [tf.constant(each) for each in inputs]
    made = prepared(make, use, x, way, weights)
    if way == "saved":
        return named("output", through_a_file(made, use, x))
    sources = [x[at] for at in watch]
    with tf.GradientTape() as tape:
        tape.watch(sources)
        output = compiled(lambda x: use(made, x), way)(x)
    seen = named("output", output)
    if weights:
        seen.update(named("state", by_shape(made.non_trainable_weights)))
        sources += [
            each if isinstance(each, tf.Variable) else each.value
            for each in by_shape(made.trainable_weights)
        ]
    if way == "eager" and isinstance(made, keras.layers.Layer) and not hasattr(made, "result"):
        mask = getattr(tf.nest.flatten(output)[0], "_keras_mask", None)
        seen["mask"] = np.zeros(0, bool) if mask is None else as_array(mask)
        seen["penalty"] = np.float32(sum(float(each) for each in made.losses))
    if way in ("eager", "function"):
        seen.update(gradients(tape, output, sources))
    return seen


def statistics(array):
    # type: (Any) -> Any
    array = array.astype("float64")
    half = len(array) // 2
    return {
        "mean": array.mean(),
        "deviation": array.std(),
        "zeros": (array == 0).mean(),
        "spread": np.abs(array[:half] - array[half : 2 * half]).mean(),
    }


def sample(make, use, inputs, weights=False, way="eager"):
    # type: (Any, Any, Any, bool, str) -> Any
    """For what is random: statistics of several calls, each on many copies of the batch."""
    x = [tf.constant(np.concatenate([each] * 16)) for each in inputs]
    made = prepared(make, use, x, way, weights)
    function = compiled(lambda x: use(made, x), way)
    outputs = [as_array(tf.nest.flatten(function(x))[0]) for _ in range(6)]
    rows = [statistics(output) for output in outputs]
    for at, output in enumerate(outputs):
        for key, other in (("change", x[0].numpy()), ("renewal", outputs[at - 1])):
            alike = output.shape == other.shape
            rows[at][key] = np.abs(output - other.astype("float64")).mean() if alike else 0.0
    return {"sample " + key: np.array([row[key] for row in rows]) for key in rows[0]}


def initialize(make, shape, way="eager"):
    # type: (Any, Any, str) -> Any
    rows = [statistics(as_array(rebuilt(make(), way)(shape))) for _ in range(6)]
    seen = {"sample " + key: np.array([row[key] for row in rows]) for key in rows[0]}
    made = rebuilt(make(), way)
    seen["repeats"] = np.array(np.array_equal(made(shape), made(shape)))
    return seen


def optimize(make, steps, rows=None, constraint=None, way="eager"):
    # type: (Any, Any, Any, Any, str) -> Any
    """Apply gradients to a table and a vector. With `rows`, the table's gradient is sparse."""
    optimizer = rebuilt(make(), way)
    holder = keras.layers.Dense(2, kernel_constraint=constraint)
    holder.build((None, 3))
    set_weights(holder)
    variables = [holder.kernel, holder.bias]
    before = [as_array(each) for each in variables]

    def step(gradient):
        # type: (Any) -> None
        table = gradient[:3]
        if rows:
            table = tf.IndexedSlices(gradient[: len(rows)], tf.constant(rows), tf.constant([3, 2]))
        table = tf.convert_to_tensor(table) if way == "dense" else table
        optimizer.apply_gradients(list(zip([table, gradient[-1]], variables)))

    function = compiled(step, way)
    for gradient in steps:
        function(tf.constant(gradient))
    return named("update", [as_array(now) - old for now, old in zip(variables, before)])


def network(shape, heads, mask=False, middle=None, keyed=False):
    # type: (Any, Any, bool, Any, bool) -> Any
    """`heads` has the name, the size and the activation of each output."""
    x = inputs = keras.Input(shape)
    x = masked(x) if mask else x
    x = middle(x) if middle else x
    outputs = [keras.layers.Dense(size, last, name=name)(x) for name, size, last in heads]
    if keyed:
        model = keras.Model(inputs, {head[0]: output for head, output in zip(heads, outputs)})
    else:
        model = keras.Model(inputs, outputs if len(outputs) > 1 else outputs[0])
    for layer in model.layers:
        set_weights(layer)
    return model


def train(make, settings, use, inputs, way="eager"):
    # type: (Any, Any, Any, Any, str) -> Any
    """Compile a model, and call `fit`, `evaluate` or one of their kin."""
    model = make()
    model.compile(**settings())
    result = use(model, inputs)
    if hasattr(result, "history"):
        losses = {key: result.history[key] for key in ("loss", "val_loss") if key in result.history}
        seen = {"history " + key: np.array(values) for key, values in losses.items()}
    else:
        values = [float(each) for each in tf.nest.flatten(result)]
        seen = {"loss": np.array(values[0]), "metrics": np.array(values[1:])}
    seen.update(named("weights", [by_shape(layer.weights) for layer in model.layers]))
    return seen


def given_weights(layer, x):
    # type: (Any, Any) -> Any
    """Through the layer's own `set_weights`, after which it may have more to do."""
    layer(x)
    old = layer.get_weights()
    layer.set_weights([1 + wave(w.shape, at) if w.ndim else w for at, w in enumerate(old)])
    return layer


def two_inputs():
    # type: () -> Any
    first, second = keras.Input((3,), name="z"), keras.Input((3,), name="a")
    dense = keras.layers.Dense(2)
    model = keras.Model([first, second], dense(keras.layers.Subtract()([first, second])))
    set_weights(dense)
    return model
