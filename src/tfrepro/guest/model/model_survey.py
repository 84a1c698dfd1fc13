"""Reads a saved model without loading it: is it whole, and does it hold code?

The argument names a JSON file with `path`, `format`, `objects`, the `harmless` ops, whether to
`list_arrays`, the `guest` folder, and `result`, the file to write.
"""

import json
import os
import re
import sys
import zipfile

import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

CODE_CLASSES = ("Lambda", "__lambda__", "TorchModuleWrapper", "TFSMLayer")
# What is not on one of these lists, or among the job's harmless ops, counts as code.
HARMLESS_MODULES = re.compile(
    r"__main__$|(tf_|tensorflow\.(python\.)?)?keras($|(\.src|\.legacy)*\.(layers|models|engine"
    r"|activations|initializers|regularizers|constraints|losses|metrics|optimizers|ops|backend"
    r"|dtype_policies|mixed_precision|quantizers|preprocessing|applications|experimental)\b)"
    r"|tensorflow\.python\.(framework\.(dtypes|tensor\w*)|ops\.(gen_)?(nn|math|array|init)\w*)$"
)
HARMLESS_FUNCTIONS = re.compile(
    r"(compat\.v[12]\.)?((__operators__|math|nn|linalg|image|signal|strings|bitwise|sparse|ragged"
    r"|random|dtypes)\.\w+|broadcast_to|boolean_mask|clip_by_(value|norm)|convert_to_tensor|einsum"
    r"|gather(_nd)?|(un)?stack|repeat|norm|ones|zeros|eye|sort|argsort|tensordot|meshgrid)$"
)
RESTORING_OPS = ("Restore", "RestoreV2", "RestoreSlice")
READING_ASSETS = ("InitializeTableFromTextFile", "InitializeTableFromTextFileV2")
CONTIGUOUS, VIRTUAL = 1, 3  # HDF5's layouts

code = set()  # type: Any
vocabularies = []  # type: Any
activations = set()  # type: Any
unsafe_weights = set()  # type: Any
survey = {}  # type: Any


def is_harmless_function(name):
    # type: (str) -> bool
    plain = re.sub(r"^compat\.v[12]\.", "", name)
    return bool(HARMLESS_FUNCTIONS.match(name)) or plain.title().replace("_", "") in job["harmless"]


def note(item):
    # type: (Any) -> Any
    name, config = item.get("class_name"), item.get("config")
    settings = config if isinstance(config, dict) else {}
    if name in CODE_CLASSES:
        code.add("a %s layer" % name if name != "__lambda__" else "a lambda")
    if (
        "function" in settings
        and name != "Lambda"
        and not is_harmless_function(str(settings["function"]))
    ):
        code.add("a layer that calls tf.%s" % settings["function"])
    if name == "TensorFlowOpLayer" and settings["node_def"]["op"] not in job["harmless"]:
        code.add("a %s op" % settings["node_def"]["op"])
    if isinstance(settings.get("vocabulary"), type(b"".decode())):
        code.add("a layer that reads the file %s" % settings["vocabulary"])
    module = str(item.get("module") or "keras")
    # Keras files its own functions, and registered ones, under `builtins`.
    named = module == "builtins" and not hasattr(sys.modules[len.__module__], str(config))
    if name and not (
        named or HARMLESS_MODULES.match(module) or module.split(".")[0] == job["objects"]
    ):
        code.add("an import of %s (name it with --objects if it is yours)" % module)
    activations.update(str(item[key]) for key in item if key.endswith("activation"))
    if name == "Embedding" and "input_dim" in settings:
        vocabularies.append(settings["input_dim"])
    return item


def reached(graph, roots):
    # type: (Any, Any) -> Any
    """The nodes that run for some of a graph's nodes or functions."""
    nodes = dict((node.name, [node]) for node in graph.node)  # noqa: C402
    functions = dict((f.signature.name, f.node_def) for f in graph.library.function)  # noqa: C402
    found, seen, waiting = [], set(), list(roots)  # type: Any, Any, Any
    while waiting:
        name = waiting.pop().lstrip("^").partition(":")[0]
        if name in seen:
            continue
        seen.add(name)
        for node in nodes.get(name, []):
            waiting += node.input
        for node in nodes.get(name, []) + list(functions.get(name, [])):
            waiting += [f.name for a in node.attr.values() for f in [a.func] + list(a.list.func)]
            if node.op in functions:
                waiting.append(node.op)
            else:
                found.append(node)
    return found


def note_ops(meta):
    # type: (Any) -> None
    """Every SavedModel can also save itself, but neither loading nor predicting runs that part."""
    roots = [
        tensor.name for each in meta.signature_def.values() for tensor in each.outputs.values()
    ]
    for key, collection in meta.collection_def.items():
        roots += collection.node_list.value if re.search("init|main_op", key) else []
    roots += meta.object_graph_def.concrete_functions if hasattr(meta, "object_graph_def") else []
    if any(
        t.WhichOneof("encoding") != "name"
        for s in meta.signature_def.values()
        for t in s.outputs.values()
        if t.ByteSize()
    ):
        roots += [node.name for node in meta.graph_def.node if "save" not in node.name.lower()]
    has_assets = meta.asset_file_def or "saved_model_assets" in meta.collection_def
    harmless = set(job["harmless"]).union(READING_ASSETS if has_assets else ())
    restoring = reached(meta.graph_def, [meta.saver_def.restore_op_name])
    for node in reached(meta.graph_def, roots) + [
        n for n in restoring if n.op not in RESTORING_OPS
    ]:
        to_file = node.op == "PrintV2" and node.attr["output_stream"].s.startswith(b"file:")
        if to_file or node.op not in harmless:
            code.add("a %s op" % node.op + " that writes a file" * to_file)


def read_config(text):
    # type: (Any) -> None
    json.loads(text.decode("utf-8") if isinstance(text, bytes) else text, object_hook=note)


def is_stored_elsewhere(dataset):
    # type: (Any) -> bool
    properties = dataset.id.get_create_plist()
    if hasattr(properties, "get_external_count"):
        external = properties.get_external_count()
    else:  # before h5py 2.9, all that shows is that its values have no place in this file
        in_one_piece = properties.get_layout() == CONTIGUOUS
        external = in_one_piece and dataset.size and dataset.id.get_offset() is None
    return bool(external) or properties.get_layout() == VIRTUAL


def read_hdf5(path):
    # type: (Any) -> Any
    import h5py

    def read(_, item):
        # type: (Any, Any) -> None
        if isinstance(item, h5py.Dataset):
            if is_stored_elsewhere(item):
                unsafe_weights.add("weights that are read from another file")
            else:
                item[()]

    with h5py.File(path, "r") as stream:
        if "model_config" in stream.attrs:
            read_config(stream.attrs["model_config"])
        else:
            survey["weights_only"] = True
        stream.visititems(read)


def read_archive(path):
    # type: (Any) -> Any
    if os.path.isdir(path):
        names = os.listdir(path)
        with open(os.path.join(path, "config.json"), "rb") as stream:
            read_config(stream.read())
    else:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            read_config(archive.read("config.json"))
    if "model.weights.npz" in names:
        unsafe_weights.add("weights that may be pickled")


def read_saved_model(path):
    # type: (Any) -> Any
    with open(os.path.join(path, "saved_model.pb"), "rb") as stream:
        saved = saved_model_pb2.SavedModel.FromString(stream.read())
    if not saved.meta_graphs:
        return "is damaged: saved_model.pb holds no graph"
    ops = set()  # type: Any
    for graph in saved.meta_graphs:
        ops.update(node.op for node in graph.graph_def.node)
        note_ops(graph)
        # Before 2.5, Keras kept its configs here.
        for node in graph.object_graph_def.nodes if hasattr(graph, "object_graph_def") else ():
            read_config(node.user_object.metadata or "{}")

    metadata = os.path.join(path, "keras_metadata.pb")
    if os.path.exists(metadata):
        # This message's class moves between releases, so the JSON is picked out of the bytes.
        with open(metadata, "rb") as stream:
            text = stream.read().decode("latin-1")
        decoder, end = json.JSONDecoder(object_hook=note), 0
        for start in (found.start() for found in re.finditer(r'\{\s*"', text)):
            try:
                end = decoder.raw_decode(text, start)[1] if start >= end else end
            except ValueError:
                pass  # a length that happens to look like a brace

    if ops.intersection(("VarHandleOp", "VariableV2")):
        reader = tf.train.load_checkpoint(os.path.join(path, "variables", "variables"))
        for name, dtype in reader.get_variable_to_dtype_map().items():
            if dtype.is_floating:
                reader.get_tensor(name)


with open(sys.argv[1]) as stream:
    job = json.load(stream)
sys.dont_write_bytecode = True
sys.path.insert(0, job["guest"])
import tfrepro_stored  # noqa: E402

readers = {"hdf5": read_hdf5, "keras": read_archive, "savedmodel": read_saved_model}
try:
    problem = readers[job["format"]](job["path"]) if job["format"] in readers else None
    if job["list_arrays"] and not problem and not unsafe_weights:
        survey["arrays"] = tfrepro_stored.digests(job["path"], job["format"])
except ImportError:
    raise  # the stack's fault, not the model's
except Exception as error:
    problem = "is damaged: %s" % (str(error).strip().split("\n")[0] or type(error).__name__)
survey.update(
    problem=problem,
    code=sorted(code),
    unsafe_weights=sorted(unsafe_weights),
    vocabulary=min(vocabularies or [0]),
    activations=sorted(activations),
)
with open(job["result"], "w") as stream:
    json.dump(survey, stream)
