"""`python -m benchmarks.own_pins FOLDER`: do public projects' requirements files build?

FOLDER has each file of SAMPLE as `OWNER+NAME.txt`. The packages are installed and imported, in a
cache inside FOLDER, and each file's environments are deleted before the next is tried.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from packaging.utils import canonicalize_name

from benchmarks.truth import share
from tfrepro.environments import store
from tfrepro.stacks.reading import TENSORFLOW_BUILDS


class File(NamedTuple):
    year: int
    repository: str
    """On GitHub."""
    commit: str
    path: str = "requirements.txt"
    main: str = ""
    """In a file of over 25 packages, those that the project imports. Otherwise all count."""


SAMPLE = (
    File(2017, "mubaris/tensorflow-101", "43aa73f876a0"),
    File(2017, "silburt/DeepMoon", "e3aff45a4978"),
    File(2018, "bjherger/keras-pandas", "623d31d63927"),
    File(2018, "deeppavlov/ner", "2e8e82e2dbcf"),
    File(2019, "TensorPy/TensorPy", "90b654c74cc4"),
    File(
        2019,
        "cs230-stanford/cs230-code-examples",
        "c1eb2dbdd87e",
        path="tensorflow/nlp/requirements.txt",
    ),
    File(2019, "larq/larq", "223c9678b17f"),
    File(2020, "broadinstitute/SpliceAI-lookup", "d6b435a480da"),
    File(
        2020,
        "q-optimize/c3",
        "103762f742e8",
        main="adaptive cma hjson numpy scipy tensorflow-probability",
    ),
    File(2021, "datasciencecampus/chrono_lens", "1fff98e808aa", path="requirements-localhost.txt"),
    File(
        2021,
        "uktrade/data-workspace-frontend",
        "31cebefa435d",
        path="tools/requirements.txt",
        main="bleach markdown markupsafe notebook pandas psycopg2-binary python-dateutil pytz "
        "requests sentry-sdk six sqlalchemy sqlparse werkzeug",
    ),
    File(2022, "everythingishacked/Truthsayer", "3a7c24db3313"),
    File(2022, "gmodena/tensor-fm", "5532347d4cd9"),
    File(
        2023,
        "Steinbeck-Lab/cheminformatics-microservice",
        "355eda4754b0",
        main="chembl-structure-pipeline fastapi fastapi-versioning hose-code-generator jpype1 "
        "opencv-python pandas pillow prometheus-fastapi-instrumentator pystow selfies",
    ),
    File(
        2023,
        "alisw/MachineLearningHEP",
        "c025c0a3dac7",
        main="hyperopt keras lz4 matplotlib munch numba numpy pandas pyyaml scikit-learn seaborn"
        " shap uproot xgboost",
    ),
    File(2024, "2024-AI-EXPO/AI-testv_1", "cb9d661efc8f"),
    File(
        2024,
        "22je0913/devnagari_alphabet_classifier",
        "a9b639ee65c7",
        main="keras matplotlib numpy",
    ),
    File(2024, "vivekoommen/NPJCOMPUMATS-03747", "57b2c166bd17"),
    File(2025, "AXAStudio/FinanceNewsAI", "aba18482777a"),
    File(2025, "Abhaypandy/ANN-classification-churn-prediction", "93b4e0f62f72"),
)
AS_PINNED, NEAREST = "built as pinned", "only the nearest set builds"
LACKING, UNBUILT = "a main package is absent or does not import", "nothing builds"


def names_in(requirements: str) -> set[str]:
    names = map(canonicalize_name, re.findall(r"(?m)^\w[\w.-]*", requirements))
    return {"tensorflow" if name in TENSORFLOW_BUILDS else name for name in names}


def tried(file: File, path: Path) -> tuple[str, list[str]]:
    """The result, and what tfrepro had to say."""
    command = [sys.executable, "-m", "tfrepro", "stack", path.name, "--build", "--format", "json"]
    done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, check=False)
    for slot in store.all_slots():
        store.remove(slot)
    path.with_suffix(".log").write_text(done.stdout + done.stderr)
    if done.returncode > 1 or not done.stdout:
        return UNBUILT, done.stderr.splitlines()[-1:]
    answer, content = json.loads(done.stdout), path.read_bytes()
    text = content.decode("utf-16" if content.startswith(b"\xff\xfe") else "utf-8-sig")
    main = {"tensorflow", *(file.main.split() or names_in(text))}
    problems = answer["problems"]
    broken = {each.partition(" does not import: ")[0] for each in problems}
    if main - (names_in(answer["requirements"]) - broken):
        result = LACKING
    else:
        result = NEAREST if any(" is in the way: " in each for each in problems) else AS_PINNED
    return result, [*problems, *answer["notes"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", metavar="OWNER/NAME")
    options, counts = parser.parse_args(), Counter[str]()
    os.environ["TFREPRO_CACHE"] = str(options.folder.resolve() / "cache")
    files = [file for file in SAMPLE if not options.only or file.repository in options.only]
    paths = [options.folder / f"{file.repository.replace('/', '+')}.txt" for file in files]
    for file, path in zip(files, paths, strict=True):
        if not path.exists():
            sys.exit(f"{path} is missing: it is {file.path} of {file.repository} at {file.commit}")
    for file, path in zip(files, paths, strict=True):
        result, said = tried(file, path)
        counts[result] += 1
        print(f"{file.year} {file.repository}: {result}", *said, sep="\n    ", flush=True)
    for result in (AS_PINNED, NEAREST, LACKING, UNBUILT):
        print(f"{result}: {share(counts[result], len(files))}")


if __name__ == "__main__":
    main()
