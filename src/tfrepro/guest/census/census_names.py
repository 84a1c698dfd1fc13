"""Which names exist: by walking the libraries, and by asking for those that other stacks have."""

import importlib
import pkgutil
import re
import sys
import types

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

# Keras comes first: in 2.6, touching `tf.keras` gives `keras` attributes that it lacks alone.
ROOTS = ("keras", "tensorflow", "tf_keras", "numpy")
PRIVATE_ROOTS = ("keras", "tf_keras", "tensorflow.python.keras")
MISSING = object()

_TOP = re.compile(r"(tensorflow(\.compat\.v\d)?(\.keras)?|keras|tf_keras|tensorflow\.contrib)$")
_NOT_ENTERED = re.compile(
    r"tensorflow\.(python|pywrap_tensorflow|core|tools|compiler|dtensor|tsl)$"
    r"|numpy\.|.*\.compat\..*\.compat\.v\d$"
    r"|tensorflow\.contrib\.\w+\.|(tf_)?keras\.(src|api|_tf_keras)$"
)
_NOT_IMPORTED = re.compile(
    r"test|benchmark|\.api\b|\._|jax|torch|openvino|theano|cntk|\.numpy|tools|protobuf"
)
_ONLY_IMPORTED = [
    "tensorflow.python",
    "tensorflow.examples",
    "tensorflow.examples.tutorials",
    "tensorflow.examples.tutorials.mnist",
    "tensorflow.examples.tutorials.mnist.input_data",
]
_INTERNAL = re.compile(r"tensorflow\.python(\.[a-z]\w*){1,2}$")


def attribute(owner, word):
    # type: (Any, str) -> Any
    try:
        return getattr(owner, word)
    except Exception:
        return MISSING


def imported(name):
    # type: (str) -> Any
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit):
        return MISSING


def is_module(value):
    # type: (Any) -> bool
    return issubclass(type(value), types.ModuleType)


def public_words(owner):
    # type: (Any) -> Any
    try:
        return [
            word for word in dir(owner) if re.match(r"[A-Za-z]\w*$|__(version|internal)__$", word)
        ]
    except Exception:
        return []


class Names(object):
    def __init__(self, asked, asked_modules):
        # type: (Any, Any) -> None
        """`asked` has the words that other stacks have, by the name before them."""
        self.asked = asked
        self.values = {}  # type: Any
        self.how = {}  # type: Any
        """As `Fact.how` in `census/facts.py`."""
        roots = [(root, imported(root)) for root in ROOTS]
        for root, module in roots:
            if module is not MISSING:
                self._add(root, module, "ai")
                self._walk(root, module, [module], True)
        public = [name for name, value in self.values.items() if is_module(value)]
        internal = [name for name in list(sys.modules) if _INTERNAL.match(name)]
        for name in sorted(set(public + internal + asked_modules + _ONLY_IMPORTED)):
            self._import(name)
        for root in PRIVATE_ROOTS:
            self._import_all(root)

    def _add(self, name, value, how):
        # type: (str, Any, str) -> None
        self.values.setdefault(name, value)
        self.how[name] = "".join(sorted(set(self.how.get(name, "") + how)))

    def _walk(self, name, owner, above, explore):
        # type: (str, Any, Any, bool) -> None
        """Modules import each other under public names, so only a module's own home is explored."""
        listed = public_words(owner) if explore else []
        for word in sorted(set(listed + self.asked.get(name, []))):
            value, path = attribute(owner, word), name + "." + word
            if value is MISSING or (word in listed and name != "numpy" and _is_foreign(value)):
                if value is not MISSING and word in self.asked.get(name, []):
                    self._add(path, value, "a")
                continue
            self._add(path, value, "a")
            if is_module(value):
                at_home = word in listed and _is_at_home(name, word, value)
                fresh = not any(value is each for each in above)
                enter = at_home and fresh and not _NOT_ENTERED.match(path)
                self._walk(path, value, above + [value], enter)
            elif path in self.asked:
                self._walk(path, value, above, False)

    def _import(self, name):
        # type: (str) -> Any
        parent = name.rpartition(".")[0]
        if parent and "i" not in self.how.get(parent, ""):
            return MISSING
        module = imported(name)
        if module is not MISSING and module is not None:
            self._add(name, module, "i")
            private = name.startswith(PRIVATE_ROOTS)
            for word in public_words(module) if private else ():
                value = attribute(module, word)
                # A package offers all that it gathers, and a plain module what it defines.
                home = str(attribute(value, "__module__"))
                if "keras" in home and (home == name or hasattr(module, "__path__")):
                    self._add(name + "." + word, value, "a")
            for word in self.asked.get(name, []):
                value = attribute(module, word)
                if value is not MISSING and not (
                    is_module(value) and name + "." + word in sys.modules
                ):
                    # A lazy loader may stand in the module's place, and refuse what that has.
                    hidden = attribute(self.values[name], word) is MISSING
                    self._add(name + "." + word, value, "f" if hidden else "a")
                    self._walk(name + "." + word, value, [], False)
        return module

    def _import_all(self, name):
        # type: (str) -> None
        module = self._import(name)
        folders = attribute(module, "__path__")
        for _, word, _ in (
            sorted(pkgutil.iter_modules(list(folders)), key=lambda m: m[1])
            if folders is not MISSING
            else ()
        ):
            if not _NOT_IMPORTED.search(name + "." + word):
                self._import_all(name + "." + word)


def _own_name(module):
    # type: (Any) -> str
    return str(attribute(module, "__name__"))


def _is_foreign(module):
    # type: (Any) -> bool
    """Such as `os`, which a module merely imported."""
    own = r"tensor|keras|tf_keras|numpy\.|contrib|estimator|absl"
    return is_module(module) and not re.match(own, _own_name(module))


def _is_at_home(parent, word, module):
    # type: (str, str, Any) -> bool
    name = _own_name(module)
    generated = re.search(r"\b_?api\b|_tf_keras|\.lite\b", name)
    same_end = name.split(".")[-2:] == [parent.rpartition(".")[2], word]
    return bool(
        generated
        or same_end
        or (_TOP.match(parent) and word.islower() and not name.startswith("numpy"))
    )
