"""Every case of a sweep. They depend on the census and the seed, and not on the stacks swept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from hypothesis import strategies

from tfrepro.census.api import Api, api_of
from tfrepro.census.history import age
from tfrepro.census.store import Census
from tfrepro.stacks.lines import Line
from tfrepro.stacks.stack import Stack
from tfrepro.sweep import draws
from tfrepro.sweep.case import Case, Recipe, Way
from tfrepro.sweep.recipes import recipe_for
from tfrepro.sweep.subjects import Subject, census_name, matches, subjects
from tfrepro.sweep.training import training_recipes

FIRST_RELEASE = (1, 15)
"""The probes need eager execution and `tf.function`."""

_MIXTURES = 3
_NEVER_MIXED = ("dtype:", "inputs:", "masks:", "lr", "decay")
_TOGETHER = {
    ("mask:", "right"): ("weights:", "return_sequences", "go_backwards", "reduction", "call:"),
    ("gradient:", "repeated"): ("momentum", "amsgrad", "centered", "clipnorm", "clipvalue"),
    ("gradient:", "some-rows"): ("momentum", "weight_decay"),
    ("inputs:", "extreme"): ("predictions:", "from_logits"),
    ("inputs:", "ties"): ("top_k", "thresholds"),
    ("weights:", "each"): ("ignore_class",),
}
"""Settings that meet in the code, and so are always tried together. Hypothesis draws more."""
_ONE_IN: dict[Way, int] = {"function": 40, "xla": 40, "saved": 25}
"""Tracing, compiling and saving each cost as much as ten eager cases."""


@dataclass(frozen=True)
class Plan:
    census: Census
    stacks: Sequence[Stack]
    """The matrix."""
    seed: int = 0
    only: Sequence[str] = ()
    """Patterns of the subjects to keep."""

    @cached_property
    def subjects(self) -> list[Subject]:
        return [each for each in self._all_subjects if self._keeps(each.name)]

    @cached_property
    def _all_subjects(self) -> list[Subject]:
        taken = (s for s in self.stacks if s.id in self.census.columns)
        usual = [s for s in taken if s.axis in ("tensorflow", "keras")]
        recent = [s for s in usual if s.release_of("tensorflow") >= FIRST_RELEASE]
        newest_first = [s.id for s in sorted(recent, key=age, reverse=True)]
        return list(subjects(self.census, newest_first)) if newest_first else []

    @cached_property
    def cases(self) -> list[Case]:
        recipes = [recipe for recipe in map(recipe_for, self.subjects) if recipe]
        if self._all_subjects:
            recipes += [recipe for recipe in training_recipes() if self._keeps(recipe.subject)]
        return [case for recipe in recipes for case in cases_of(recipe, self.seed)]

    def on(self, stack: Stack) -> list[Case]:
        """Without those that the census knows the stack to lack."""
        api = api_of(stack, self.stacks, self.census)
        return [case for case in self.cases if _can_express(api, case)]

    def subjects_on(self, stack: Stack) -> list[str]:
        api = api_of(stack, self.stacks, self.census)
        return [each.name for each in self.subjects if _has(api, each.name)]

    def _keeps(self, subject: str) -> bool:
        return not self.only or matches(subject, [f"{{,*.}}{each}" for each in self.only])


def can_sweep(stack: Stack) -> bool:
    return stack.request.device == "cpu" and stack.release_of("tensorflow") >= FIRST_RELEASE


def neighbouring_releases(lines: Sequence[Line]) -> list[tuple[Stack, Stack]]:
    """Along TensorFlow, Keras 3 and tf-keras. The last two each follow the last bundled Keras."""
    rows = {line.axis: list(filter(can_sweep, line.stacks)) for line in lines}
    releases = rows.get("tensorflow", [])
    bundled = [stack for stack in releases if stack.flavour == "bundled"][-1:]
    others = (bundled + rows.get(axis, []) for axis in ("keras", "tf-keras"))
    return [pair for row in (releases, *others) for pair in pairwise(row)]


def cases_of(recipe: Recipe, seed: int) -> Iterator[Case]:
    """The base, each choice alone, a few mixtures, and some of these in other ways."""
    choices = {name: values for name, values in recipe.choices.items() if values}
    single = [((name, value),) for name, values in choices.items() for value in values]
    for varied in dict.fromkeys([(), *single, *_mixtures(recipe, seed)]):
        case = Case(recipe, varied, seed=seed)
        yield case
        yield from (replace(case, way=way) for way in recipe.ways if _is_checked(case, way))


def _mixtures(recipe: Recipe, seed: int) -> Iterator[tuple[tuple[str, str], ...]]:
    choices = {name: values for name, values in recipe.choices.items() if values}
    arguments = [name for name in choices if not name.endswith(":")]
    for (condition, value), others in _TOGETHER.items():
        if value in choices.get(condition, ()):
            for name in filter(choices.__contains__, others):
                yield (name, choices[name][0]), (condition, value)
    if len(arguments) < 2 or recipe.subject.startswith("keras.Model."):
        return
    names = [name for name in choices if name not in _NEVER_MIXED]
    picks = strategies.permutations(names).flatmap(
        lambda order: strategies.fixed_dictionaries(
            {name: strategies.sampled_from(choices[name]) for name in order[:3]}
        )
    )
    count = _MIXTURES if recipe.subject.startswith("keras.") else 1
    for drawn in draws.examples(picks, count, draws.number_of(recipe.subject, seed)):
        yield tuple((name, drawn[name]) for name in names if name in drawn)


def _is_checked(case: Case, way: Way) -> bool:
    if way == "dense":
        return case.settings.get("gradient:") in ("sparse", "repeated")
    on_arguments = not any(name.endswith(":") for name, _ in case.varied)
    if way == "config":
        firsts = all(case.recipe.choices[name][0] == value for name, value in case.varied)
        shared = matches(case.subject, ["*Cell", "*LSTM[13]D"])
        adapted = "adapted(" in case.call.arguments[0]  # what it learnt is no part of a config
        return on_arguments and len(case.varied) <= 1 and firsts and not shared and not adapted
    if way == "saved" and (not on_arguments or case.settings.keys() & {"training:", "stateful"}):
        return False
    if case.call.probe == "sample":
        return False
    return draws.number_of(str(case), way, case.seed) % _ONE_IN[way] == 0


def _has(api: Api, subject: str) -> bool:
    name = census_name(subject)
    return subject.startswith("keras.Model.") or not api.covers(name) or bool(api.fact(name).how)


def _can_express(api: Api, case: Case) -> bool:
    if not _has(api, case.subject):
        return False
    fact = api.fact(census_name(case.subject))
    optional = (name for name, _ in case.varied if name in case.settings and name[-1] != ":")
    named = (name for name in optional if f"{name}=" in "".join(case.call.arguments))
    return not any(fact.keyword(name) == "refused" for name in named)
