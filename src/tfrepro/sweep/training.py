"""The recipes for `fit`, `evaluate` and `train_on_batch`, on a model of one or two layers."""

from functools import partial

from tfrepro.sweep.case import Call, Recipe, Settings, keywords

_TASKS = {
    "regression": (2, None, "'mse'", "'mae'", "<target {},2>"),
    "binary": (1, "sigmoid", "'binary_crossentropy'", "'accuracy'", "<binary {},1>"),
    "multi-label": (3, "sigmoid", "'binary_crossentropy'", "'accuracy'", "<binary {},3>"),
    "one-hot": (3, "softmax", "'categorical_crossentropy'", "'accuracy'", "<onehot {},3>"),
    "sparse": (3, "softmax", "'sparse_categorical_crossentropy'", "'accuracy'", "<ids {}>"),
}
"""The output's size and activation, the loss, the metric and the labels."""
_MIDDLES = {
    "kernel-penalty": "keras.layers.Dense(3, kernel_regularizer=keras.regularizers.l2(0.1))",
    "activity-penalty": "keras.layers.Dense(3, activity_regularizer=keras.regularizers.l2(0.1))",
    "batch-norm": "keras.layers.BatchNormalization(momentum=0.5)",
    "always-training": "lambda x: keras.layers.BatchNormalization()(x, training=True)",
}
_CALLBACKS = [
    f"[keras.callbacks.{each}]"
    for each in (
        "EarlyStopping('loss', min_delta=9, patience=2)",
        "EarlyStopping('loss', min_delta=9, patience=0)",
        "EarlyStopping('loss', mode='max', patience=1, restore_best_weights=True)",
        "EarlyStopping('loss', mode='max', patience=9, restore_best_weights=True)",
        "EarlyStopping('loss', baseline=0.0, patience=2, restore_best_weights=True)",
        "ReduceLROnPlateau('loss', 0.5, patience=1, min_delta=9, cooldown=2)",
        "LearningRateScheduler(lambda epoch, rate: float(rate) / (1 + epoch))",
    )
]


def training_recipes() -> list[Recipe]:
    evaluate = {
        "task:": list(_TASKS)[1:],
        "batch_size": ["4"],
        "weights:": ["samples"],
        "mask:": ["right", "weighted"],
        "outputs:": ["list", "weighted", "by-name", "dict", "losses-by-name"],
        "features:": ["by-name"],
        "middle:": ["kernel-penalty", "activity-penalty", "always-training"],
    }
    fit = {
        "batch_size": ["4"],
        "weights:": ["samples", "classes", "classes-one-hot", "classes-multi-label"],
        "mask:": ["right"],
        "outputs:": ["weighted"],
        "middle:": ["batch-norm"],
        "validation_split": ["0.3"],
        "steps_per_execution:": ["3"],
        "callbacks": _CALLBACKS,
        "checkpoint:": ["loss", "auc"],
        "frozen:": ["after-compile"],
    }
    batches = {"batch_size": "3", "verbose": "0"}
    epochs = {**batches, "epochs": "4", "shuffle": "False"}
    return [
        Recipe("keras.Model.evaluate", partial(_write, "evaluate"), batches, evaluate),
        Recipe("keras.Model.fit", partial(_write, "fit"), epochs, fit),
        Recipe("keras.Model.train_on_batch", partial(_write, "train_on_batch")),
    ]


def _write(method: str, settings: Settings) -> Call:
    weights, mask, outputs = (settings.get(key, "") for key in ("weights:", "mask:", "outputs:"))
    monitor = settings.get("checkpoint:")
    task = settings.get("task:", "multi-label" if monitor else "regression")
    if weights.startswith("classes"):
        task = weights.partition("-")[2] or "sparse"
    size, activation, loss, metric, labels = _TASKS[task]
    rows = "6,3" if mask else "6"
    labels = labels.format(rows)
    heads = [("z", size, activation)]
    compiled = {"optimizer": "keras.optimizers.SGD(0.125)", "loss": loss, "metrics": f"[{metric}]"}
    given = [keywords(settings)]
    if outputs:
        # The names are not in alphabetical order, as a user's seldom are.
        heads.append(("a", size, activation))
        named = outputs in ("by-name", "dict")
        pair = "{{'z': {}, 'a': {}}}" if named else "[{}, {}]"
        compiled |= {"loss": pair.format(loss, "'mae'"), "metrics": "None"}
        compiled |= {"loss_weights": "[2.0, 0.5]"} if outputs == "weighted" else {}
        labels = pair.format(labels, labels)
        if outputs == "losses-by-name":
            compiled["loss"] = f"{{'z': {loss}, 'a': 'mae'}}"
    if monitor:
        compiled["optimizer"] = "keras.optimizers.SGD(1.0)"
        compiled["metrics"] = "[keras.metrics.AUC(name='auc')]"
        best = f"'best.weights.h5', '{monitor}', save_best_only=True, save_weights_only=True"
        given.append(f"callbacks=[keras.callbacks.ModelCheckpoint({best})]")
    if weights == "samples" or mask == "weighted":
        given.append(f"sample_weight=<weight {rows}>")
        compiled |= {} if outputs else {"weighted_metrics": "['mse']"}
    elif weights:
        given.append("class_weight={0: 0.5, 1: 1.0, 2: 3.0}")
    if steps := settings.get("steps_per_execution:"):
        compiled["steps_per_execution"] = steps
    model = [str((3, 3) if mask else (3,)), str(heads), f"mask={bool(mask)}"]
    model += [f"middle={_MIDDLES[settings['middle:']]}"] if "middle:" in settings else []
    model += ["keyed=True"] * (outputs == "dict")
    data = [f"<real {rows},3{' padded' * bool(mask)}>", labels]
    make = f"network({', '.join(model)})"
    if "features:" in settings:
        make, data[0] = "two_inputs()", f"{{'z': {data[0]}, 'a': {data[0]}}}"
    use = f"it.{method}({', '.join(filter(None, data + given))})"
    if method == "train_on_batch":
        use = f"[{use}, {use}]"
    elif monitor:
        use = f"[{use}, it.load_weights('best.weights.h5')][0]"
    elif "frozen:" in settings:
        use = f"[setattr(it, 'trainable', False), {use}][1]"
    compiling = f"lambda: dict({keywords(compiled)})"
    return Call("train", [f"lambda: {make}", compiling, f"lambda it, x: {use}"])
