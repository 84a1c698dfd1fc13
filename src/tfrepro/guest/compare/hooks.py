"""Which function of which release gets which hook. A name that a release lacks is passed over."""

import atexit
import sys

from . import batches, calls, draws, frames, gradients, graphs, models, registry, rounds

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_TENSORFLOW = ("tensorflow.python.", "tensorflow_core.python.")
_KERAS = tuple(each + "keras." for each in _TENSORFLOW) + tuple(
    package + inner for package in ("keras.", "tf_keras.") for inner in ("", "src.")
)
_OPTIMIZER = {
    "__init__": gradients.on_optimizer_made,
    "apply_gradients": gradients.on_apply_gradients,
    "apply": gradients.on_apply,
}  # type: Any
_INFERENCE = "predict predict_on_batch predict_generator evaluate test_on_batch evaluate_generator"
_MODEL = dict(
    dict.fromkeys(_INFERENCE.split(), models.on_inference),
    compile=models.on_compile,
    fit=models.on_fit,
    fit_generator=models.on_fit,
    train_on_batch=models.on_train_on_batch,
    save=models.on_save,
    save_weights=models.on_save,
    export=models.on_save,
    _make_train_function=graphs.on_make_function,
    _make_fit_function=graphs.on_make_function,
)  # type: Any
_HOOKS = [
    (
        _KERAS,
        "engine.base_layer:Layer engine.base_layer_v1:Layer layers.layer:Layer",
        {
            "__init__": registry.on_layer_made,
            "__call__": calls.on_call,
            "add_weight": calls.on_weight_made,
        },
    ),
    (_KERAS, "engine.network:Network", {"__init__": registry.on_layer_made}),
    (_KERAS, "engine.training:Model engine.training_v1:Model models.model:Model", _MODEL),
    (_KERAS, "engine.training_eager:", {"train_on_batch": models.on_early_step}),
    (
        _KERAS,
        "losses:Loss losses.loss:Loss",
        {"__init__": gradients.on_loss_made, "__call__": gradients.on_loss_called},
    ),
    (
        _KERAS,
        "optimizers:Optimizer optimizer_v2.optimizer_v2:OptimizerV2 "
        "optimizers.optimizer_v2.optimizer_v2:OptimizerV2 "
        "optimizers.legacy.optimizer_v2:OptimizerV2 "
        "optimizer_experimental.optimizer:Optimizer "
        "optimizers.optimizer_experimental.optimizer:Optimizer optimizers.optimizer:Optimizer "
        "optimizers.base_optimizer:BaseOptimizer "
        "mixed_precision.loss_scale_optimizer:LossScaleOptimizer "
        "mixed_precision.loss_scale_optimizer:LossScaleOptimizerV3 "
        "optimizers.loss_scale_optimizer:LossScaleOptimizer",
        _OPTIMIZER,
    ),
    (_TENSORFLOW, "training.optimizer:Optimizer", _OPTIMIZER),
    (
        _TENSORFLOW,
        "eager.backprop:GradientTape",
        {
            "__enter__": gradients.on_tape_entered,
            "__exit__": gradients.on_tape_left,
            "gradient": gradients.on_gradient,
        },
    ),
    (
        _TENSORFLOW,
        "ops.gradients_util: ops.gradients_impl:",
        {"_GradientsHelper": graphs.on_gradients},
    ),
    (
        _TENSORFLOW,
        "ops.resource_variable_ops:ResourceVariable ops.variables:RefVariable",
        {"__init__": calls.on_variable_made},
    ),
    (_TENSORFLOW, "ops.script_ops:", {"_internal_py_func": batches.on_python_op}),
    (_TENSORFLOW, "ops.gen_nn_ops:", {"softmax": gradients.on_squashed}),
    (_TENSORFLOW, "ops.gen_math_ops:", {"sigmoid": gradients.on_squashed}),
    (
        _TENSORFLOW,
        "data.ops.iterator_ops:OwnedIterator data.ops.iterator_ops:IteratorV2",
        {"__next__": batches.on_next},
    ),
    (
        _TENSORFLOW,
        "data.ops.dataset_ops:DatasetV2 data.ops.dataset_ops:DatasetV1",
        {"shuffle": batches.on_shuffle},
    ),
]  # type: Any
_RANDOM = (
    "gen_random_ops gen_stateless_random_ops gen_stateless_random_ops_v2 gen_stateful_random_ops"
)
_done = set()  # type: Any
atexit.register(rounds.at_exit)


def attach():
    # type: () -> None
    """It is called again whenever more of a library has been imported."""
    for packages, targets, hooks in _HOOKS:
        for target in targets.split():
            for owner in _new(packages, *target.split(":")):
                for name, hook in hooks.items():
                    frames.wrap(owner, name, hook)
    for module in _RANDOM.split():
        for owner in _new(_TENSORFLOW, "ops." + module, ""):
            for name in list(filter(draws.OPS.match, vars(owner))):
                frames.wrap(owner, name, draws.on_draw)
    calls.run_eagerly()


def _new(packages, module, cls):
    # type: (Any, str, str) -> Any
    for package in packages:
        owner = sys.modules.get(package + module)
        owner = vars(owner).get(cls) if owner and cls else owner
        if owner is not None and (package + module, cls) not in _done:
            _done.add((package + module, cls))
            yield owner
