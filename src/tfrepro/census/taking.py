"""Taking the census: the host's side of `guest/census/`.

No stack lists all that works on it, so each is first walked, and then asked about every name and
keyword that any stack has.
"""

import re
import shutil
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import msgspec

from tfrepro.census.facts import Fact
from tfrepro.environments import host
from tfrepro.errors import CouldNotTest
from tfrepro.running.outcome import Limits
from tfrepro.running.runner import Runner
from tfrepro.running.server import guest_script
from tfrepro.scratch import scratch
from tfrepro.stacks.stack import Stack
from tfrepro.storage import cache, fingerprint, write_atomically

_GUEST = guest_script("census")
_LIMITS = Limits(seconds=900, memory_mb=8000, output_mb=100)
_KERAS = re.compile(r"^(tensorflow\.keras|tf_keras)")


class Answer(Fact, frozen=True):
    identity: int | str | None = None
    """The same for two names of one object. For a builtin, its name."""
    family: str = ""


Answers = dict[str, Answer]


class Questions:
    def __init__(self) -> None:
        self._words: dict[str, set[str]] = defaultdict(set)
        self._modules: set[str] = set()
        self._keywords: dict[str, set[str]] = defaultdict(set)
        self._members: dict[str, set[str]] = defaultdict(set)
        self._learnt: set[object] = set()

    def learn(self, facts: Iterable[tuple[str, Fact]]) -> None:
        for name, fact in facts:
            parent, _, word = name.rpartition(".")
            self._words[parent].add(word)
            self._modules |= {name} if "i" in fact.how else set()
            if (signature := fact.parameters) and (name, fact.signature) not in self._learnt:
                self._learnt.add((name, fact.signature))
                key = _KERAS.sub("keras", re.sub(r"\.compat\.v\d", "", name))
                self._keywords[key].update(signature.defaults, signature.required)
            for text in fact.instance if isinstance(fact, Answer) else ():
                if isinstance(fact, Answer) and (fact.family, text) not in self._learnt:
                    self._learnt.add((fact.family, text))
                    self._members[fact.family].update(text.split())

    def encoded(self, calls: bool) -> bytes:
        asked = {"words": self._words, "keywords": self._keywords, "members": self._members}
        plain = {key: {k: sorted(v) for k, v in table.items()} for key, table in asked.items()}
        document = {**plain, "modules": sorted(self._modules), "calls": calls}
        return msgspec.json.encode(document, order="sorted")


def take(
    stacks: Sequence[Stack], questions: Questions, progress: Callable[[str], None]
) -> Iterator[tuple[Stack, Answers]]:
    """`questions` holds what the stored census knows. A run that is cut short resumes."""

    def each_stack(asked: bytes, verb: str) -> Iterator[tuple[Stack, Answers]]:
        pool, problems = ThreadPoolExecutor(host.cores()), []
        try:
            for stack, work in [(s, pool.submit(_answers, s, asked)) for s in stacks]:
                try:
                    data = zlib.decompress(work.result())
                except CouldNotTest as problem:  # the others still run, and are kept for next time
                    problems.append(str(problem))
                    continue
                progress(f"{verb} {stack.id}")
                yield stack, msgspec.json.decode(data, type=Answers)
        finally:
            pool.shutdown(cancel_futures=True)
        if problems:
            raise CouldNotTest("\n".join(problems))

    for _, answers in each_stack(Questions().encoded(calls=False), "walked"):
        questions.learn(answers.items())
    yield from each_stack(questions.encoded(calls=True), "asked")


def _answers(stack: Stack, questions: bytes) -> bytes:
    sources: Mapping[str, bytes] = {
        path.name: path.read_bytes() for path in sorted(_GUEST.glob("*.py"))
    }
    key = fingerprint(stack.lock.fingerprint, repr(stack.variables), questions, *sources.values())
    path = cache("census") / f"{stack.id}-{key}.json.z"
    with suppress(FileNotFoundError, zlib.error):
        zlib.decompress(data := path.read_bytes())
        return data
    with Runner() as runner, scratch() as given, scratch() as written:
        for name in sources:
            shutil.copy(_GUEST / name, given)
        (given / "questions.json").write_bytes(questions)
        script = _GUEST / "census_take.py"
        run = runner.run_script(stack, script, limits=_LIMITS, inputs=given, keep=written)
        if run.outcome.status != "passed":
            raise CouldNotTest(f"could not take the census of {stack.id}: {run.outcome}")
        data = zlib.compress((written / "answers.json").read_bytes())
    write_atomically(path, data)
    return data
