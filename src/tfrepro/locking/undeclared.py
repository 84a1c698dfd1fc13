"""What packages need without declaring it, since it used to be there anyway."""

from collections.abc import Collection

from tfrepro.locking.wanted import Wanted
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.releases import minor, minor_name


def providers(errors: Collection[str], lock: Lock) -> list[Wanted]:
    """The requirements whose absence these errors show."""
    release = lock.tensorflow.version
    known = {
        "No module named 'distutils'": Wanted("setuptools"),
        "No module named 'pkg_resources'": Wanted("setuptools", range="<81"),
        "No module named 'importlib_resources'": Wanted("importlib-resources"),
        "No module named 'tensorboard'": Wanted("tensorboard"),
        "Descriptors cannot": Wanted("protobuf", range="<3.21"),
        "__sklearn_tags__": Wanted("scikit-learn", range="<1.6"),
    }
    if minor(release) >= (2, 15):
        legacy = Wanted("tf-keras", range=f"=={minor_name(release)}.*")
        known |= dict.fromkeys(("No module named 'tf_keras'", "Keras cannot be imported"), legacy)
    missed = (known[said] for said in known if any(said in error for error in errors))
    return list({each.name: each for each in missed}.values())
