"""From the values that differ to their causes.

The replay goes on from the recorded value at every layer, so most values that differ are causes.
The rules here are for the rest: a layer with another output has other gradients too.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from tfrepro.compare.differences import Difference, Source, What, changed, once_each
from tfrepro.compare.gaps import Gaps, scalar_gap
from tfrepro.compare.pairs import Pairs
from tfrepro.compare.recording import Call, Key, Lines, Loss, Recording, Update, call_of
from tfrepro.compare.starts import other_shapes, twins
from tfrepro.numerics.arrays import Gap

_LOSS, _METRICS = "loss", "metrics"


def causes(pairs: Pairs, gaps: Gaps) -> list[Difference]:
    by_round: dict[int, dict[Key, Gap]] = defaultdict(dict)
    for key, gap in gaps.wide.items():
        by_round[key.round][key] = gap
    found = [*other_shapes(pairs), *twins(pairs)]
    blamed = set(pairs.with_other_weights)
    for number in sorted({*by_round, *pairs.rounds}):
        found += _Round(pairs, number, by_round[number], blamed).causes()
    if any(each.source in ("layer", "mask", "ops") and each.what == "output" for each in found):
        # A batch may be another model's prediction.
        found = [each for each in found if each.source != "data" or not pairs.has_predicted]
    return once_each(found)


class _Round:
    def __init__(self, pairs: Pairs, number: int, gaps: dict[Key, Gap], blamed: set[str]) -> None:
        """`blamed` has the layers whose output is known to differ. It grows."""
        self._pairs, self._old, self._new = pairs, pairs.old, pairs.new
        self._number, self._gaps, self._blamed = number, gaps, blamed
        self._round = pairs.new.rounds.get(number)
        self._follows = pairs.has_own_values(number)
        """Whether something has differed that the loss or the ops between layers may show again."""

    def causes(self) -> Iterator[Difference]:
        for key, gap in self._of("batch", "labels", "input", "output", "result"):
            yield from self._forward(key, gap)
            if gap.reshaped and not self._new.values[key].replaced:
                return  # nothing after it had the recorded inputs
        yield from self._losses()
        yield from self._gradients()
        yield from self._untrained()
        yield from self._changes()
        yield from self._logs()

    def _of(self, *kinds: str) -> list[tuple[Key, Gap]]:
        return [(key, gap) for key, gap in self._gaps.items() if key.kind in kinds]

    def _forward(self, key: Key, gap: Gap) -> Iterator[Difference]:
        if key.kind in ("batch", "labels"):
            values = self._old.values[key], self._new.values[key]
            if not any(value.is_random for value in values):
                detail = f"the script makes other {key.call if key.kind == 'batch' else 'labels'}"
                name = "batch" if key.kind == "batch" else "labels"
                data = Difference(name, "output", gap.size, "data", f"{detail}: {gap}", name)
                yield replace(data, step=self._step, place=values[1].place)
            return
        call, other = self._new.calls.get(call_of(key)), self._old.calls.get(call_of(key))
        if not (call and other) or (key.kind == "output" and key.owner in self._blamed):
            return
        if key.kind != "output":
            is_users_own = call.parent is None and key.call.startswith("idle")
            if not (is_users_own or self._pairs.has_own_values(self._number)):
                yield self._ops(key, gap, call)
                self._follows = True
        elif self._pairs.is_comparable(call.key) or gap.reshaped:
            self._blamed.add(key.owner)
            if call.uses_mask == other.uses_mask:
                detail = str(gap)
                if bool(call.randomness) != bool(other.randomness):
                    detail += (
                        f"; it is random on the {'new' if call.randomness else 'old'} stack only"
                    )
                yield self._layer(key.owner, "output", gap, detail, related=(call.place,))
            else:
                yield self._mask(call, gap, self._pairs.name(key.owner))

    def _ops(self, key: Key, gap: Gap, call: Call) -> Difference:
        """The code that leads up to a layer, or on from a model's last one."""
        name, is_input = self._pairs.name(key.owner), key.kind == "input"
        detail = f"the code {'before' if is_input else 'after'} {name} computes otherwise: {gap}"
        if is_input and (added := self._pairs.added_before(call.key)):
            detail = f"it is in the new source only, and changes what reaches {name}: {gap}"
            return self._layer(added, "output", gap, detail)
        if call.parent:
            self._blamed.add(call.parent)
            return self._layer(call.parent, "output", gap, detail)
        related = (call.place, self._round.place if self._round else None)
        found = self._layer(key.owner, "output", gap, detail, "ops", related)
        return replace(found, identity=f"{key.kind} {key.owner}", settings={})

    def _mask(self, call: Call, gap: Gap, victim: str) -> Difference:
        """Blames the layer that has a mask and passes it on with one stack only."""
        is_lost = not (call.uses_mask if victim != "the loss" else call.gives_mask)
        lacking, having = (self._new, self._old) if is_lost else (self._old, self._new)
        before = [*lacking.calls][: [*lacking.calls].index(call.key) + 1]
        culprits = (
            key.owner
            for key in reversed(before)
            if key.round == self._number and key in having.calls
            if lacking.calls[key].gets_mask and lacking.calls[key].gives_mask is False
            if having.calls[key].gives_mask is not False
            if key != call.key or victim == "the loss"
        )
        stack = "new" if is_lost else "old"
        detail = f"on the {stack} stack no mask reaches {victim}, where {gap}"
        return self._layer(next(culprits, call.key.owner), "output", gap, detail, "mask")

    def _losses(self) -> Iterator[Difference]:
        penalties = dict(self._of("penalty"))
        parents = {self._pairs.parent(key.owner) for key in penalties}
        for key, gap in penalties.items():
            is_own = key.owner not in parents and not (
                key.owner in self._blamed and self._new.layers[key.owner].role == "custom"
            )
            if is_own and key.owner in self._new.layers:
                old, new = (self._scalar(each, key) for each in (self._old, self._new))
                detail = f"what it adds to the loss is {new}, not {old}"
                yield self._layer(key.owner, "loss", gap, detail)
        totals = self._of("loss")
        if totals and not self._follows:
            terms = list(self._terms())
            last = [call for call in self._new.calls.values() if call.key.round == self._number][
                -1:
            ]
            other = last and self._old.calls.get(last[0].key)
            if other and {other.gives_mask, last[0].gives_mask} == {True, False}:
                self._blamed.add(_METRICS)
                yield self._mask(last[0], totals[0][1], "the loss")
            elif terms:
                yield from terms
            elif not penalties:
                key, gap = totals[0]
                old, new = (self._scalar(each, key) for each in (self._old, self._new))
                yield self._loss(gap, "loss", f"the loss is {new}, not {old}", key)
        self._follows |= bool(totals or penalties)

    def _terms(self) -> Iterator[Difference]:
        """By value, since releases go through a model's outputs in different orders."""
        theirs = list(self._old.find("term", self._number))
        unmatched = []
        for term in self._new.find("term", self._number):
            if twin := next((each for each in theirs if not scalar_gap(each, term)), None):
                theirs.remove(twin)
            else:
                unmatched.append(term)
        for old, new in zip(theirs, unmatched, strict=False):
            detail = f"it is {float(new.read()):.6g}, not {float(old.read()):.6g}"
            before, now = (
                next(each for each in self._named(run.all(Loss)) if each.call == term.key.call)
                for run, term in ((self._old, old), (self._new, new))
            )
            same = before.name == now.name
            detail += "" if same else f", and takes the place of {before.name}"
            found = Difference(
                now.name, "loss", scalar_gap(old, new).size, "loss", detail, f"loss {before.name}"
            )
            settings = changed(before.settings, now.settings) if same else {}
            yield replace(
                found, step=self._step, place=now.place, related=(now.body,), settings=settings
            )

    def _named(self, losses: list[Loss]) -> list[Loss]:
        return [each for each in losses if each.round == self._number]

    def _loss(self, gap: Gap, what: What, detail: str, key: Key | None = None) -> Difference:
        """The loss object, if the round has one sort only and something speaks for it."""
        losses = {each.name: each for each in self._named(self._new.all(Loss))}
        totals = [self._new.values[key]] if key else self._new.find("loss", self._number)
        place = totals[0].place if totals else None
        found = Difference("loss", what, gap.size, "loss", detail, "loss", self._step, place=place)
        has_terms = all(run.find("term", self._number) for run in (self._old, self._new))
        if len(losses) != 1 or (what == "loss" and has_terms):
            return replace(found, related=tuple(each.place for each in losses.values()))
        (loss,) = losses.values()
        before = {each.name: each.settings for each in self._named(self._old.all(Loss))}
        settings = changed(before.get(loss.name, {}), loss.settings)
        found = replace(found, name=loss.name, identity=f"loss {loss.name}", settings=settings)
        return replace(found, place=loss.place, related=(loss.body, place))

    def _gradients(self) -> Iterator[Difference]:
        kinds = ("input-gradient", "output-gradient", "result-gradient", "gradient")
        penalized = {key.owner for key, _ in self._of("penalty")}
        for key, gap in self._of(*kinds):
            call = self._new.calls.get(call_of(key))
            owner: str | None = key.owner
            detail = f"the gradient that it passes back differs: {gap}"
            if key.kind == "gradient":
                detail = f"the gradient of {self._new.weights[key.owner, key.slot].name}: {gap}"
            elif key.kind != "input-gradient" and "before activation" not in key.slot:
                owner = call.parent if call else None
            if {owner, key.owner} & penalized or owner in self._blamed:
                continue
            if owner and not self._pairs.is_comparable_layer(owner):
                continue
            if owner and self._had_recorded_gradient(owner):
                if self._new.layers[owner].role == "builtin" or not self._follows:
                    yield self._layer(owner, "gradient", gap, detail)
            elif not self._follows:
                self._follows = True
                yield self._loss(gap, "gradient", f"its gradient differs: {gap}")

    def _had_recorded_gradient(self, owner: str) -> bool:
        arrived = self._new.find("output-gradient", self._number, owner)
        outer = [each for each in arrived if "before activation" not in each.key.slot]
        return bool(outer) and all(each.replaced for each in outer)

    @cached_property
    def _trained_by_one(self) -> dict[tuple[str, str], str]:
        """Each weight that only one stack trains, and that stack."""
        old, new = (self._pairs.trained(run, self._number) for run in (self._old, self._new))
        paired = (each for each in old ^ new if self._pairs.is_paired(each))
        return {each: "old" if each in old else "new" for each in sorted(paired)}

    def _untrained(self) -> Iterator[Difference]:
        if self._number not in self._pairs.rounds or not self._trained_by_one:
            return
        found = []
        for (owner, slot), stack in self._trained_by_one.items():
            weight = self._new.weights[owner, slot]
            detail = f"only the {stack} stack trains its {weight.name}"
            each = self._layer(owner, "update", None, detail, "training")
            if weight.place:
                name = each.name if weight.name == "Variable" else weight.name
                each = replace(each, name=name, place=weight.place, identity=f"{owner} {slot}")
            found.append(each)
        if self._round and self._round.model and not self._pairs.trained(self._new, self._number):
            names = tuple(dict.fromkeys(each.name for each in found))
            model = Difference(
                self._round.model, "update", 1, "training", "only the old stack trains it", ""
            )
            identity = f"training {min(self._trained_by_one)}"
            found = [replace(model, identity=identity, place=self._round.model_place, also=names)]
        yield from (replace(each, step=self._step, settings={}) for each in found)

    def _changes(self) -> Iterator[Difference]:
        for key, gap in self._of("after"):
            weight = self._new.weights[key.owner, key.slot]
            if (key.owner, key.slot) in self._trained_by_one:
                continue
            gradients = self._new.find("gradient", self._number, key.owner)
            own = [each for each in gradients if each.key.slot == key.slot]
            if any(each.key in self._gaps and not each.replaced for each in own):
                continue
            detail = f"the change of {weight.name}: {gap}"
            if key in self._new.values and self._new.values[key].by:
                yield self._optimizer(key, gap, f"in {self._pairs.name(key.owner)}, {detail}")
            elif own or key.owner not in self._blamed:
                yield self._layer(key.owner, "update" if own else "state", gap, detail)

    def _optimizer(self, key: Key, gap: Gap, detail: str) -> Difference:
        old, new = (
            next((u for u in run.all(Update) if value and u.optimizer == value.by), None)
            for run, value in ((run, run.values.get(key)) for run in (self._old, self._new))
        )
        assert new
        identity = f"optimizer {(old or new).optimizer}"
        found = Difference(new.name, "update", gap.size, "optimizer", detail, identity, self._step)
        return replace(
            found, place=new.place, settings=changed(old.settings if old else {}, new.settings)
        )

    def _logs(self) -> Iterator[Difference]:
        if self._follows:
            self._blamed.add(_LOSS)  # a logged mean remembers earlier steps
        if _METRICS in self._blamed or self._pairs.has_own_values(self._number):
            return
        is_explained = _LOSS in self._blamed
        for old, new in self._pairs.logs(self._number):
            name, gap = new.key.slot, scalar_gap(old, new)
            is_noise = old.key == new.key and new.key not in self._gaps
            if gap and not is_noise and not (is_explained and "loss" in name):
                detail = f"it is logged as {new.read().mean():.6g}, not {old.read().mean():.6g}"
                what: What = "loss" if "loss" in name else "output"
                found = Difference(name, what, gap.size, "metric", detail, f"log {old.key.slot}")
                yield replace(found, step=self._step, place=new.place)

    def _layer(
        self,
        owner: str,
        what: What,
        gap: Gap | None,
        detail: str,
        source: Source = "layer",
        related: tuple[Lines | None, ...] = (),
    ) -> Difference:
        found = self._pairs.blame(owner, what, detail, source)
        size = gap.size if gap is not None else 1
        return replace(found, size=size, step=self._step, related=(*found.related, *related))

    @property
    def _step(self) -> int:
        return min((r.step for n, r in self._new.rounds.items() if n >= self._number), default=1)

    @staticmethod
    def _scalar(run: Recording, key: Key) -> str:
        return f"{float(run.values[key].read()):.6g}" if key in run.values else "0"
