"""The recipes for all but layers and training."""

from collections.abc import Callable
from functools import partial

from tfrepro.sweep.case import Call, Recipe, Settings, Way, keywords
from tfrepro.sweep.layers import layer_recipe
from tfrepro.sweep.subjects import Subject, matches

Choices = dict[str, list[str]]
_FLAVOURS = ["zeros", "ties", "extreme", "tiny"]
_COMPILED: tuple[Way, ...] = ("function", "xla")
_PAIRS = (
    ("{sparse*,meaniou,iou,*generalized*}", "ids", "probs"),
    ("{categorical*,topk*,onehot*,f1*,fbeta*}", "onehot", "probs"),
    ("{kl*,kull*}", "soft", "probs"),
    ("{binary*,auc,*precision*,recall*,*tives,*specificity*,dice,tversky}", "binary", "unit"),
    ("*hinge", "binary", "real"),
    ("{poisson,*logarithmic*,msle}", "share", "positive"),
    ("accuracy", "ids", "ids"),
    ("{ctc,circle}", "ids", "real"),
    ("*", "target", "real"),
)
"""What a loss or a metric compares, by its name: the domains of its labels and its predictions."""
_SPARSE_ROWS = {"sparse": [2, 0, 1], "repeated": [1, 0, 1, 2], "some-rows": [2, 0]}


def recipe_for(subject: Subject) -> Recipe | None:
    """None if a required argument has no known value, or the result is random by design."""
    if not (arguments := subject.arguments()):
        return None
    random = subject.module.startswith("tf.") and subject.signature.has("seed")
    if (random and not subject.is_("dropout")) or subject.is_("*_fn"):
        return None
    return _BY_MODULE.get(subject.module, _function)(subject, *arguments)


def _function(subject: Subject, base: Settings, choices: Choices) -> Recipe:
    if subject.module == "keras.activations":
        base = {"x": "<real 3,4>", **base}
        choices["x"] = ["<real 2,3,4>"]
    if any(domain in "".join(base.values()) for domain in ("<real", "<unit", "<positive")):
        choices["inputs:"] = _FLAVOURS
        choices["dtype:"] = ["float64", "int32"]
    if subject.module == "tf.image" and not subject.is_("*suppression*"):
        choices["dtype:"] = ["uint8"]

    def write(settings: Settings) -> Call:
        rest = dict(settings)
        required = subject.signature.required
        # As users write it, so that a change in what a position means is seen.
        given = [rest.pop(name) for name in required if not subject.is_("*with_logits")]
        use = f"{subject.name}({', '.join(filter(None, [*given, keywords(rest)]))})"
        use = use.replace("<unit", "<pixel") if settings.get("dtype:") == "uint8" else use
        probe = "sample" if subject.signature.has("seed") else "call"
        return Call(probe, ["lambda: None", f"lambda it, x: {use}"])

    ways = () if subject.module in ("keras.utils", "tf.strings") else _COMPILED
    return Recipe(subject.name, write, base, choices, ways)


def _batch(subject: Subject, settings: Settings) -> list[str]:
    """Labels, predictions and perhaps weights."""
    word = subject.word.lower().replace("_", "")
    labels, predictions = next(pair for pattern, *pair in _PAIRS if matches(word, [pattern]))
    if word in ("meaniou", "iou") and settings.get("sparse_y_pred") != "False":
        predictions = "ids"
    if settings.get("from_logits") == "True" or settings.get("predictions:") or word == "ctc":
        predictions = "real"
    mask, shape = settings.get("mask:"), settings.get("shape:", "")
    rows = "3,3" if mask or shape == "sequence" or word == "ctc" else "4"
    sparse = labels == "ids" and predictions != "ids"
    sizes = [rows if sparse else f"{rows},3", f"{rows},3"]
    if not mask:
        sizes = {
            "vectors": [rows, rows],
            "columns": [f"{rows},1", sizes[1] if sparse else f"{rows},1"],
            "vector-and-column": [rows, f"{rows},1"],
        }.get(shape, sizes)
    true = {"soft": "<share {}>", "signs": "2 * <binary {}> - 1", "integers": "<ids {}>"}.get(
        settings.get("labels:", ""), f"<{labels} {{}}>"
    )
    predicted = f"<{predictions} {sizes[1]}{' padded' * bool(mask)}>"
    if activation := settings.get("predictions:"):
        predicted = f"keras.activations.{activation}({predicted})"
    batch = [true.format(sizes[0]), f"masked({predicted})" if mask else predicted]
    if word in ("mean", "sum", "meantensor"):
        del batch[0]
    weights = {"each": f"<weight {rows}>", "scalar": "2.5", "column": f"<weight {rows},1>"}
    weights["zeros"] = f"0 * <weight {rows}>"
    return batch + ([weights[settings["weights:"]]] if "weights:" in settings else [])


def _scoring(subject: Subject, base: Settings, choices: Choices) -> Recipe:
    is_class, is_metric = subject.word[0].isupper(), subject.module == "keras.metrics"
    word = subject.word.lower()
    choices["shape:"] = ["sequence", "columns"]
    if not matches(word, ["*{categorical,iou,score,kl,ctc,circle}*"]):
        choices["shape:"] += ["vectors", "vector-and-column"]
    if is_class:
        choices |= {"inputs:": _FLAVOURS, "mask:": ["right"]}
        choices["weights:"] = ["each", "scalar", "column", "zeros"]
        choices["dtype:"] = ["float16"]
        if "<binary" in _batch(subject, base)[0]:
            choices["labels:"] = ["soft", "signs"] if "hinge" in word else ["soft"]
        elif "<target" in _batch(subject, base)[0]:
            choices["labels:"] = ["integers"]
        if "crossentropy" in word:
            choices["predictions:"] = ["sigmoid" if "binary" in word else "softmax"]
    else:  # the class has the rest
        choices = {"shape:": choices["shape:"]}

    def write(settings: Settings) -> Call:
        batch = ", ".join(_batch(subject, settings))
        if not is_class:
            return Call("call", ["lambda: None", f"lambda it, x: {subject.name}({batch})"])
        use = f"measured(it, [{batch}], [{batch}])" if is_metric else f"it({batch})"
        return Call("call", [_make(subject, settings), f"lambda it, x: {use}"])

    return Recipe(subject.name, write, base, choices, (*_COMPILED, "config") if is_class else ())


def _optimizer(subject: Subject, base: Settings, choices: Choices) -> Recipe:
    choices |= {"gradient:": list(_SPARSE_ROWS), "inputs:": ["zeros", "tiny"]}
    if subject.is_("SGD", "Adam"):
        choices["constraint:"] = ["max_norm"]
        choices |= {"lr": ["0.3"], "decay": ["0.5"]}  # they were never in a signature
    else:  # the base class applies these
        for name in ("clipvalue", "global_clipnorm", "use_ema", "loss_scale_factor"):
            choices.pop(name, None)
    choices.pop("ema_momentum", None)

    def write(settings: Settings) -> Call:
        if "ema_overwrite_frequency" in settings:
            settings = {**settings, "use_ema": "True", "ema_momentum": "0.5"}
        arguments = [_make(subject, settings), "<real 4,5,2>"]
        if rows := settings.get("gradient:"):
            arguments.append(f"rows={_SPARSE_ROWS[rows]}")
        if "constraint:" in settings:
            arguments.append("constraint=keras.constraints.MaxNorm(0.5)")
        return Call("optimize", arguments)

    return Recipe(subject.name, write, base, choices, ("function", "config", "dense"))


def _applied(use: str, subject: Subject, base: Settings, choices: Choices) -> Recipe:
    """A schedule, a regularizer or a constraint."""
    if "<" in use:
        choices["inputs:"] = _FLAVOURS
        use = use.replace("4,3", "3,3,2,2") if subject.is_("Radial*") else use

    def write(settings: Settings) -> Call:
        return Call("call", [_make(subject, settings), f"lambda it, x: {use}"])

    return Recipe(subject.name, write, base, choices, ("function", "config"))


def _initializer(subject: Subject, base: Settings, choices: Choices) -> Recipe:
    choices["shape:"] = ["(3, 3, 8, 20)", "(900,)"]

    def write(settings: Settings) -> Call:
        return Call("initialize", [_make(subject, settings), settings.get("shape:", "(24, 50)")])

    return Recipe(subject.name, write, base, choices, ("config",))


def _make(subject: Subject, settings: Settings) -> str:
    return f"lambda: {subject.name}({keywords(settings)})"


_BY_MODULE: dict[str, Callable[[Subject, Settings, Choices], Recipe]] = {
    "keras.layers": layer_recipe,
    "keras.losses": _scoring,
    "keras.metrics": _scoring,
    "keras.optimizers": _optimizer,
    "keras.optimizers.schedules": partial(_applied, "[it(n) for n in (0, 1, 2, 3, 4, 5, 9, 20)]"),
    "keras.regularizers": partial(_applied, "it(<real 4,3>)"),
    "keras.constraints": partial(_applied, "it(<real 4,3>)"),
    "keras.initializers": _initializer,
}
