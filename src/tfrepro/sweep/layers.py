"""The recipe for a layer. Its name and its arguments say what input it takes."""

import re
from functools import partial

from tfrepro.sweep.case import Call, Recipe, Settings, Way, keywords
from tfrepro.sweep.subjects import Subject

_MERGING = ("{Add,Average,Concatenate,Dot,Maximum,Minimum,Multiply,Subtract}",)
_RECURRENT = ("*{RNN,LSTM,GRU}*", "Bidirectional")
_IMAGES = ("Random*", "Rand[A-Z]*", "*Crop", "Resizing", "*Mix*", "Mosaic")
_SLOW = ("RandAugment", "AugMix", "RandomElasticTransform")
"""A case takes over a second, so they are run with their defaults only."""
_ADAPTING = ("Normalization", "TextVectorization")
_WITHOUT_WEIGHTS = (
    *_MERGING,
    *_IMAGES,
    *_ADAPTING,
    "*{Pooling,Padding,Cropping,Sampling,Dropout,Lookup,Spectrogram}*",
)
_INPUTS = {
    "*Embedding": "<ids 2,4>",
    "CategoryEncoding": "<ids 2,4>",
    "IntegerLookup": "<integer 2,4>",
    "Hashing": "<integer 2,4>",
    "HashedCrossing": "(<integer 4>, <integer 4>)",
    "StringLookup": "<word 2,4>",
    "TextVectorization": "<text 8>",
    "*Spectrogram": "<real 2,16>",
    "STFTSpectrogram": "<real 2,16,1>",
    "{EinsumDense,RepeatVector}": "<real 2,4>",
}
_GRIDS = {"1": "2,5,4", "2": "2,5,4,2", "3": "2,3,4,3,2"}


def layer_recipe(subject: Subject, base: Settings, choices: dict[str, list[str]]) -> Recipe:
    plain = _input(subject, {})
    if re.search("<(real|pixel)", plain):
        choices["inputs:"] = ["ties", "extreme"]
        choices["dtype:"] = ["uint8"] if "pixel" in plain else []
        if not subject.is_("*[123]D*", *_RECURRENT, *_IMAGES):
            choices["inputs:"] += ["zeros", "tiny"]
            choices["dtype:"] += ["int32", "float16"]
    if "<real 2,4,4>" in plain or subject.is_("*1D"):
        several = subject.is_(*_RECURRENT, *_MERGING, "*Attention", "Global*", "Softmax")
        choices["mask:"] = ["right", *["left", "gap", "row"] * several]
        choices["mask:"] += ["first", "second"] * subject.is_(*_MERGING, "*Attention")
    if subject.is_("*Normalization", "Dense", "Softmax", "PReLU", "Flatten", "Dot", "Discret*"):
        choices["rank:"] = ["2", "4"]
    if subject.is_("*Lookup", "Hashing", "CategoryEncoding", "*Embedding"):
        choices["rank:"] = ["1", "column"]
    if "pixel" in plain and not _is_random(subject):
        choices["rank:"] = ["3"]
    if subject.is_("Normalization", "*Lookup", "Discretization"):
        choices["adapt:"] = ["yes"]
    if subject.is_("Normalization"):
        choices["statistics:"] = ["assigned"]
    if subject.is_("*Attention"):
        choices["call:"] = ["use_causal_mask=True", "return_attention_scores=True"]
    if subject.is_("Resizing", "CenterCrop"):
        choices["masks:"] = ["segmentation"]
    if subject.is_("BatchNormalization"):
        choices["trainable"] = ["False"]
    if not subject.is_("Dense", "Conv1D", "LSTM", "Embedding"):
        choices = {name: each for name, each in choices.items() if "regularizer" not in name}
    if subject.is_("ConvLSTM[13]D", "{Sep,Depth,}*Conv*3D*"):
        # They share their code with the 2D layer, and are slow.
        choices = {name: values[:1] for name, values in choices.items() if name[-1] != ":"}
    if subject.is_("ConvLSTM*"):
        del choices["data_format"]  # on a CPU, Keras 3 then compiles each step with XLA
    if subject.is_(*_SLOW):
        choices = {}
    if _is_random(subject) or subject.is_("Batch*", "Spectral*", "TimeDistributed"):
        base = {**base, "training:": "True"}
        choices["training:"] = ["False"]
    ways: tuple[Way, ...] = () if subject.is_(*_SLOW) else ("function", "config", "saved")
    ways += () if subject.is_(*_IMAGES, "*Equalization") else ("xla",)
    return Recipe(subject.name, partial(_write, subject), base, choices, ways)


def _is_random(subject: Subject) -> bool:
    return subject.signature.has("seed") and not subject.signature.has("dropout")


def _input(subject: Subject, settings: Settings) -> str:
    found = [text for pattern, text in _INPUTS.items() if subject.is_(pattern)]
    if found:
        text = found[-1]
    elif grid := re.search(r"([123])D", subject.word):
        text = f"<real {_GRIDS[grid[1]].replace('2,', '2,3,', subject.is_('ConvLSTM*'))}>"
    elif subject.is_(*_IMAGES) or subject.signature.has("value_range"):
        text = "<pixel 2,6,5,3>"
    else:
        text = "<real 2,4,4>"
    ranks = {"1": "4", "column": "4,1", "2": "3,4", "3": "6,5,3", "4": "2,4,2,4"}
    if rank := settings.get("rank:"):
        text = re.sub(r"[\d,]+>", f"{ranks[rank]}>", text)
    if settings.get("data_format") == "'channels_first'":
        text = re.sub(r" (\d),(\d,[\d,]+),(\d)>", r" \1,\3,\2>", text)
        if subject.is_("{Average,Max}Pooling2D"):
            # After a channels_last pooling of the same sizes, TensorFlow 2.15 pools this format
            # wrongly on a CPU. With other sizes a case does not depend on those before it.
            text = text.replace(" 2,", " 3,")
    return text


def _write(subject: Subject, settings: Settings) -> Call:
    first = second = plain = _input(subject, settings)
    if mask := settings.get("mask:"):
        padded = f"masked({plain[:-1]} padded>)"
        first, second = (plain if mask == other else padded for other in ("second", "first"))
    if subject.is_(*_MERGING, "Attention", "AdditiveAttention"):
        given = [f"[{first}, {second}]"]
    else:
        given = [first, second] if subject.is_("*Attention") else [first]
    drops = "dropout" in settings or "recurrent_dropout" in settings
    training = settings.get("training:", "True" * drops)
    given += filter(None, [settings.get("call:"), training and f"training={training}"])

    adapts = settings.get("adapt:", "yes" * subject.is_("TextVectorization")) == "yes"
    if adapts and subject.is_("Discretization", "*Lookup"):
        settings = {k: v for k, v in settings.items() if k not in ("vocabulary", "bin_boundaries")}
        settings |= {"num_bins": "3"} if subject.is_("Discretization") else {}
    assigned = "statistics:" in settings
    if subject.is_("Normalization") and not adapts and not assigned:
        settings = {**settings, "mean": "0.5", "variance": "4.0"}
    make = f"{subject.name}({keywords(settings)})"
    if adapts:
        make = f"adapted({make}, tf.constant({plain}))"
    if subject.is_("*Cell", "*Cells"):
        make = f"keras.layers.RNN({make})"
    if "masks:" in settings:
        given[0] = f"{{'images': {plain}, 'segmentation_masks': 3.0 * <binary 2,6,5,1>}}"
    use = f"it({', '.join(given)})"
    if assigned:
        use = f"given_weights(it, {plain})({', '.join(given)})"
    if settings.get("stateful") == "True":
        use = f"[{use}, {use}]"
    random = training == "True" and (drops or _is_random(subject))
    arguments = [f"lambda: {make}", f"lambda it, x: {use}"]
    arguments += ["weights=True"] * (not subject.is_(*_WITHOUT_WEIGHTS))
    return Call("sample" if random else "call", arguments)
