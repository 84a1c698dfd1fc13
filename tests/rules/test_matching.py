"""Each case is a small project. The lines that end in `#!` are those that must match."""

import tomllib
from textwrap import dedent

import msgspec
import pytest

from tfrepro.catalogue.trigger import Trigger
from tfrepro.rules.installed import installed
from tfrepro.rules.scan import Search, scan
from tfrepro.workspace import Workspace

LR = 'call = "<keras>.optimizers.{Adam,SGD}"\nargs = [{ name = "lr" }]'
SAVE = 'call = "<model>.save"\nargs = [{ name = "filepath", at = 0, not_ending = [".keras"] }]'
ENGINE = 'use = "keras.engine"'


ON_2_15 = installed(Workspace().stacks_by_id["tf2.15.1-py3.11"], ())


def guard(hit):
    if hit.on_target in (False, "unclear"):
        return "unclear" if hit.on_target else "version"
    return "fallback" if hit.only_as_fallback else "try" if hit.catches else ""


@pytest.fixture
def check(tmp_path):
    def check(trigger, main, **others):
        files = {f"{name.replace('__', '/')}.py": text for name, text in others.items()}
        for name, text in (files | {"app/main.py": main}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(dedent(text))
        triggers = {"slug": [msgspec.convert(tomllib.loads(trigger), Trigger)]}
        result = scan([tmp_path / "app/main.py"], Search(triggers, target=ON_2_15))
        assert not result.unread
        lines = enumerate(main.split("\n"), 1)
        marked = {n: line.rpartition("#!")[2] for n, line in lines if "#!" in line}
        assert {hit.place.line: guard(hit) for hit in result.hits} == marked

    return check


@pytest.mark.parametrize(
    "code",
    [
        "import tensorflow as tf\ntf.keras.optimizers.Adam(lr=1) #!",
        "import tensorflow.keras as k\nk.optimizers.SGD(lr=1) #!",
        "import tensorflow.keras.optimizers\ntensorflow.keras.optimizers.SGD(lr=1) #!",
        "import tensorflow.compat.v2 as tf\ntf.keras.optimizers.Adam(lr=1) #!",
        "from keras.optimizers import Adam as A\nA(lr=1) #!",
        "from keras.optimizers import *\nfrom numpy import *\nAdam(lr=1) #!",
        "import tf_keras\nmake = tf_keras.optimizers.Adam\nmake(lr=1) #!",
        "def f():\n    return Adam(lr=1) #!\nfrom keras.optimizers import Adam",
        "import keras\noptions = {'lr': 1}\nkeras.optimizers.Adam(**options) #!",
        "import keras\nkeras.optimizers.Adam(**dict(lr=1)) #!",
        "import keras\nmade = [keras.optimizers.Adam(lr=r) for r in rates] #!",
        "import keras\nmake = lambda: keras.optimizers.Adam(lr=1) #!",
        "from keras.optimizers import Adam, SGD\n{'a': Adam, 's': SGD}[name](lr=1) #!",
        "import keras\nclass Mine(keras.optimizers.Adam): pass\nMine(lr=1) #!",
        "import keras\nclass Mine(keras.optimizers.Adam):\n"
        "    def __init__(self, lr): super().__init__(lr=lr) #!\nMine(lr=1)",
        "import keras\nfrom torch.optim import Adam\nAdam(lr=1)",
        "from keras.optimizers import Adam\nfrom torch.optim import Adam\nAdam(lr=1)",
        "from keras.optimizers import Adam\ndef f(Adam): Adam(lr=1)",
        "from keras.optimizers import Adam\n[Adam(lr=1) for Adam in others]",
        "from keras.optimizers import *\ndef Adam(lr): pass\nAdam(lr=1)",
        "import keras\nkeras.optimizers.legacy.Adam(lr=1)",
        "import keras\nlr = 1\nkeras.optimizers.Adam(learning_rate=lr)",
        "import keras\n'keras.optimizers.Adam(lr=1)'  # keras.optimizers.Adam(lr=1)",
        "Adam(lr=1)",
    ],
)
def test_imports_and_aliases_are_resolved(check, code):
    check(LR, code)


def test_names_are_followed_through_the_users_modules(check):
    code = """
        from .compat import keras
        from app.everything import *
        from . import nets
        from .torchy import Adam
        keras.optimizers.SGD(lr=1) #!
        SGD(lr=1) #!
        nets.optimizer_class()(lr=1) #!
        Adam(lr=1)
    """
    check(
        LR,
        code,
        app__compat="from tensorflow import keras",
        app__everything="from .main import *\nfrom keras.optimizers import SGD",
        app__nets="from .compat import *\ndef optimizer_class(): return keras.optimizers.Adam",
        app__torchy="from torch.optim import Adam",
    )


def test_a_path_is_judged_only_where_its_ending_is_known(check):
    code = """
        import os, keras
        from pathlib import Path
        FOLDER = "out"
        def train(path, other="last"):
            net = keras.Sequential()
            net.save("trained") #!
            net.save(filepath=FOLDER) #!
            net.save(other) #!
            net.save(f"{path}/final") #!
            net.save(os.path.join(path, "final")) #!
            net.save(Path(path) / "final") #!
            net.save(path)
            net.save(path + other)
            net.save(f"run-{path}")
            net.save("%s.keras" % path)
            net.save("run-{}".format(path))
            net.save(path + ".keras")
            name = "best"
            name += ".keras"
            net.save(name)
    """
    check(SAVE, code)


def test_models_are_told_from_other_things(check):
    code = """
        import keras, gensim
        from PIL import Image
        def build():
            return keras.Model(x, y)
        class Net(keras.Model):
            def dump(self): self.save("a") #!
        class Own(keras.Model):
            def save(self, path): pass
        class Trainer:
            def __init__(self): self.net = build()
            def dump(self): self.net.save("a") #!
        def f(model, image, typed: keras.Model):
            model.save("a") #!
            typed.save("a") #!
            image.save("a")
        Net().save("a") #!
        Own().save("a")
        Image.open("x").save("a")
        model = gensim.models.Word2Vec()
        model.save("a")
    """
    check(SAVE, code)


def test_a_model_is_not_guessed_in_a_file_that_is_not_about_keras(check):
    check(SAVE, "def f(model): model.save('a')")


def test_guards_are_told(check):
    code = """
        import keras
        from keras.engine.base import Layer #!
        Layer()
        keras.engine.Layer #!
        try:
            from keras import Layer
        except ImportError:
            from keras.engine import Layer #!try
        try:
            import keras.engine #!
        except ImportError:
            raise SystemExit("install Keras")
        if keras.__version__ < "2.13":
            import keras.engine #!version
        if hasattr(keras, "engine"):
            import keras.engine #!try
        if hasattr(self, "conversion"):
            import keras.engine #!
        if NEW:
            from keras import Layer
        else:
            from keras.engine import Layer #!
        if TYPE_CHECKING:
            import keras.engine
    """
    check(ENGINE, code)


def test_a_name_that_a_shim_may_take_from_elsewhere_is_guarded(check):
    shim = "try: {}\nexcept ImportError: {}\ntf.Session() #!{}"
    plain, v1 = "import tensorflow as tf", "import tensorflow.compat.v1 as tf"
    check('use = "tensorflow.Session"', shim.format(v1, plain, "fallback"))
    check('use = "tensorflow.Session"', shim.format(plain, "tf = None", ""))


@pytest.mark.parametrize(
    ("test", "mark"),
    [
        ("tf.__version__ >= '1.4'", ""),
        ("tf.__version__ < '2'", "version"),
        ("tf.__version__.startswith('1.')", "version"),
        ("not tf.version.VERSION.startswith(('1.', '0.'))", ""),
        ("int(tf.__version__.split('.')[0]) == 1", "version"),
        ("tuple(map(int, tf.__version__.split('.')[:2])) >= (2, 9)", ""),
        ("[int(n) for n in tf.__version__.split('.')] < [2, 9]", "version"),
        ("version.parse(tf.__version__) < version.parse('2.9')", "version"),
        ("LooseVersion(tf.keras.__version__) >= '2.9'", ""),
        ("sys.version_info[0] >= 3", ""),
        ("sys.version_info < (3, 0)", "version"),
        ("sys.version_info.minor == 6", "version"),
        ("IS_OLD", "version"),
        ("compat.IS_OLD", "version"),
        ("compat.at_least('2.16')", "version"),
        ("args.fast and IS_OLD", "version"),
        ("args.fast or IS_OLD", ""),
        ("args.model_version == 2", ""),
        ("np.__version__ < '1'", ""),
        ("False", ""),
        ("tf.__version__ < args.limit", "unclear"),
        ("re.match('1', tf.__version__)", "unclear"),
    ],
)
def test_a_test_of_a_version_is_worked_out_and_no_other_is_a_guard(check, test, mark):
    imports = """
        import re, sys, numpy as np, tensorflow as tf
        from distutils.version import LooseVersion
        from packaging import version
        from . import compat
        from .compat import IS_OLD
    """
    compat = """
        import tensorflow as tf
        from packaging.version import Version
        if tf.__version__[0] == "1":
            IS_OLD = True
        else:
            IS_OLD = False
        def at_least(wanted):
            return Version(tf.__version__) >= Version(wanted)
    """
    code = f"{dedent(imports)}def f(args):\n    if {test}:\n        tf.Session() #!{mark}"
    check('use = "tensorflow.Session"', code, app__compat=compat)


def test_a_version_chooses_among_imports_and_ends_a_function(check):
    code = """
        import tensorflow as tf
        if tf.__version__ >= "2":
            import tensorflow.compat.v1 as v1
        else:
            import tensorflow as v1
        v1.Session()
        def f():
            if tf.__version__ >= "2":
                return
            tf.Session() #!version
    """
    check('use = "tensorflow.Session"', code)


def test_a_use_has_its_exact_span(tmp_path):
    (tmp_path / "a.py").write_text("import keras\né = [keras.optimizers.SGD(\n  lr=1)]\n")
    triggers = {"slug": [msgspec.convert(tomllib.loads(LR), Trigger)]}
    assert [hit.span for hit in scan([tmp_path / "a.py"], Search(triggers)).hits] == [(2, 6, 3, 7)]


def test_symbolic_tensors_are_followed_through_layers(check):
    code = """
        import tensorflow as tf
        from tensorflow.keras import Input, layers
        x = Input((3,))
        x = layers.Dense(2)(x)
        tf.abs(x[:, 0] * 2) #!
        tf.abs(layers.Dense(2)(tf.ones((1, 3))))
        layers.Lambda(lambda x: tf.abs(x))(x)
        x = tf.ones(3)
        tf.abs(x)
    """
    check('call = "tensorflow.abs"\nargs = [{ value = "<symbolic>" }]', code)


def test_after_wants_the_same_variable(check):
    code = """
        import keras
        a, b = keras.Sequential(), keras.Sequential()
        a.trainable = False
        a.compile()
        b.trainable = False
        a.trainable = False #!
    """
    check('assign = "<model>.trainable"\nafter = { call = "<model>.compile" }', code)


def test_an_absent_argument_may_be_hidden_in_a_star(check):
    code = "from keras.layers import GRU\nGRU(2) #!\nGRU(2, reset=1)\nGRU(2, **more)"
    check('call = "<keras>.layers.GRU"\nargs = [{ name = "reset", absent = true }]', code)


def test_needs_unless_and_result_used(check):
    trigger = 'call = "keras.a"\nresult_used = true\nneeds = [{ use = "keras.b" }]\n'
    trigger += 'unless = [{ call = "keras.c" }]'
    check(trigger, "import keras\nx = keras.a() #!\nkeras.a()\nkeras.b")
    check(trigger, "import keras\nx = keras.a()")
    check(trigger, "import keras\nx = keras.a()\nkeras.b\nkeras.c()")


def test_a_parameter_is_known_by_the_method_that_it_overrides(check):
    code = """
        import keras
        class Mine(keras.layers.Layer):
            def build(self, shape):
                shape.as_list() #!
            def other(self, shape):
                shape.as_list()
        class Plain:
            def build(self, shape):
                shape.as_list()
    """
    check('call = "<layer>.build(1).as_list"', code)


def test_long_chains_and_cycles_end(check):
    chain = "".join(f"x{n + 1} = x{n}\n" for n in range(3000))
    cycles = "def f(): return g()\ndef g(): return f()\nclass A(A): pass\n"
    check(SAVE, f"import keras\n{chain}{cycles}x3000.save(f())\nf().save('a')\nA().save('a')")
    check(SAVE, f"import keras\nx0 = keras.Model()\n{chain}x3000.save('a') #!")


def test_no_number_of_choices_hides_one(check):
    table = ", ".join(f"'{n}': other.f{n}" for n in range(100))
    branches = "".join(f"if c{n}: make = other.f{n}\n" for n in range(100))
    code = f"import keras, other\nmake = keras.optimizers.SGD\n{branches}make(lr=1) #!\n"
    check(LR, code + f"{{{table}, 'z': keras.optimizers.SGD}}[name](lr=1) #!")
